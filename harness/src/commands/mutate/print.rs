//! What `judge mutate` shows, in the terminal and as Markdown.

use std::io::{self, Write};

use super::report::MutantOutcome::{Caught, Missed, Unbuilt, Undecided};
use super::report::{Mutant, MutationReport};
use crate::report::formats::Column::{Left, Name, Remark, Right};
use crate::report::formats::markdown::{fenced, table};
use crate::report::formats::page::{clip_end, clip_start};
use crate::report::formats::wording::difference;
use crate::report::formats::{BAD, BOLD, DIM, Detail, GOOD, NOTABLE, PLAIN, Page, Table, text};
use crate::text::{count, grouped};

const MISSED_SHOWN: usize = 10;
const UNDECIDED_SHOWN: usize = 20;
const LONGEST_CHANGE: usize = 32;

/// `can_save` adds the advice to use `--save`.
pub fn mutants(page: &mut Page, report: &MutationReport, detail: Detail, can_save: bool) {
    if detail > Detail::Quiet {
        page.heading(&format!("{}/{}", report.puzzle, report.solution), &conditions(report));
        page.blank();
    }
    let most = |usual| if detail == Detail::Verbose { usize::MAX } else { usual };
    let missed = report.with(Missed);
    let (in_full, rest) = missed.split_at(missed.len().min(most(MISSED_SHOWN)));
    for mutant in in_full {
        show_missed(page, mutant);
        page.blank();
    }
    let mut list = |heading, mutants: &[&Mutant], most| list_of_mutants(page, &report.solution, heading, mutants, most);
    list(("also missed", "-v shows these in full"), rest, usize::MAX);
    if detail > Detail::Quiet {
        list(("undecided", why_undecided(report)), &report.with(Undecided), most(UNDECIDED_SHOWN));
    }
    if detail == Detail::Verbose {
        list(("caught", "each with its verdict and case"), &report.with(Caught), usize::MAX);
        list(("unbuilt", "these do not compile"), &report.with(Unbuilt), usize::MAX);
    }
    report.saved.iter().for_each(|path| page.labelled("saved ", GOOD, path, PLAIN));
    page.paragraph(&summary(report), if report.ok { GOOD } else { BAD });
    if can_save && missed.iter().any(|mutant| mutant.case.is_none()) {
        page.paragraph("--save adds the fewest cases that catch the missed ones", DIM);
    }
}

fn show_missed(page: &mut Page, mutant: &Mutant) {
    page.labelled("missed  ", BAD, &location(mutant), BOLD);
    page.labelled("  - ", GOOD, &mutant.before, PLAIN);
    page.labelled("  + ", BAD, &mutant.after, PLAIN);
    mutant.input.iter().for_each(|input| page.data("input", input));
    page.field("gets", &failure(mutant));
    mutant.case.iter().for_each(|case| page.field("saved", &format!("{case} catches it")));
}

fn list_of_mutants(page: &mut Page, solution: &str, (title, remark): (&str, &str), mutants: &[&Mutant], most: usize) {
    if mutants.is_empty() {
        return;
    }
    page.labelled(&format!("{title}  "), NOTABLE, remark, DIM);
    let has_files = mutants.iter().any(|mutant| !mutant.path.ends_with(solution));
    let mut table = Table::new([if has_files { Name } else { Right }, Left, Remark]);
    for mutant in mutants.iter().take(most) {
        let location = if has_files { format!("{}:{}", mutant.path, mutant.line) } else { mutant.line.to_string() };
        let context = match (mutant.verdict, &mutant.case) {
            (_, Some(case)) if mutant.cut_off => format!("cut off on {case}"),
            (Some(verdict), Some(case)) => format!("{verdict} on {case}"),
            _ if mutant.further_lines > 0 => "everywhere".to_owned(),
            _ if mutant.change.ends_with(&mutant.before) => String::new(),
            _ => mutant.after.clone(),
        };
        table.row([(location, DIM), (short_change(mutant), PLAIN), (format!(" {context}").trim_end().to_owned(), DIM)]);
    }
    page.table(&table);
    if mutants.len() > most {
        page.indented(&format!("… and {} more; -v shows them all", grouped(mutants.len() - most)), DIM);
    }
    page.blank();
}

pub fn write_markdown(report: &MutationReport, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## {} {}\n", if report.ok { "✅" } else { "❌" }, summary(report))?;
    writeln!(out, "{}/{}: {}\n", text(&report.puzzle), text(&report.solution), conditions(report))?;
    report.warnings.iter().try_for_each(|warning| writeln!(out, "> ⚠️ {}\n", text(warning)))?;
    for mutant in report.with(Missed) {
        let diff = fenced("diff", &format!("- {}\n+ {}\n", mutant.before, mutant.after));
        let input = fenced("text", &format!("{}\n", mutant.input.as_deref().unwrap_or_default()));
        let (location, failure) = (text(&location(mutant)), text(&failure(mutant)));
        writeln!(out, "### missed: {location}\n\n{diff}\nOn this input it gets {failure}\n\n{input}")?;
    }
    let undecided = report.with(Undecided);
    if !undecided.is_empty() {
        let row = |mutant: &&Mutant| [&location(mutant), &mutant.before, &mutant.after].map(|cell| text(cell));
        let rows = table(["where", "before", "after"], 3, undecided.iter().map(row));
        writeln!(out, "### undecided: {}\n\n{rows}", text(why_undecided(report)))?;
    }
    report.saved.iter().try_for_each(|path| writeln!(out, "- saved {}", text(path)))
}

fn conditions(report: &MutationReport) -> String {
    let confinement = if report.sandboxed { "in the sandbox" } else { "not sandboxed" };
    format!("{} · {} · {confinement}", count(report.cases, "case"), count(report.inputs, "generated input"))
}

fn short_change(mutant: &Mutant) -> String {
    match mutant.change.rsplit_once(" → ") {
        Some((old, new)) => [old, new].map(|side| clip_start(side, LONGEST_CHANGE / 2 - 2)).join(" → "),
        None => clip_end(&mutant.change, LONGEST_CHANGE),
    }
}

fn location(mutant: &Mutant) -> String {
    let further = (mutant.further_lines > 0).then(|| format!(", and {}", count(mutant.further_lines, "more line")));
    format!("{}:{}{}", mutant.path, mutant.line, further.unwrap_or_default())
}

fn failure(mutant: &Mutant) -> String {
    let difference = mutant.mismatch.as_deref().map(difference);
    let parts =
        mutant.verdict.map(|verdict| verdict.to_string()).into_iter().chain(difference.or(mutant.message.clone()));
    Vec::from_iter(parts).join(": ")
}

fn why_undecided(report: &MutationReport) -> &'static str {
    match report.inputs {
        0 => "these pass every case; generated inputs are needed to tell which are bugs",
        _ => "these pass the generated inputs too, so they may not be bugs",
    }
}

fn summary(report: &MutationReport) -> String {
    let tally = |(outcome, name)| format!("{} {name}", grouped(report.with(outcome).len()));
    let tallies = [(Caught, "caught"), (Missed, "missed"), (Undecided, "undecided"), (Unbuilt, "unbuilt")].map(tally);
    let parts = [
        Some(format!("{}: {}", count(report.mutants.len(), "mutant"), tallies.join(", "))),
        (report.untried > 0).then(|| format!("{} not tried", grouped(report.untried))),
        (!report.saved.is_empty()).then(|| format!("{} saved", count(report.saved.len(), "case"))),
        Some(format!("{:.1} s", report.elapsed_ms / 1e3)),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" · ")
}
