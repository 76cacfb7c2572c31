//! What `judge mutate` shows, in the terminal and as Markdown.

use std::io::{self, Write};

use super::report::{Mutant, MutantOutcome, MutationReport};
use crate::report::formats::markdown::{fenced, table, text};
use crate::report::formats::page::Column::{Left, Name, Remark, Right};
use crate::report::formats::page::{BAD, BOLD, DIM, Detail, GOOD, NOTABLE, PLAIN, Page, Table, clip_end, clip_start};
use crate::report::formats::wording::difference;
use crate::text::units::{count, grouped};

const MISSED_SHOWN: usize = 10;
const UNDECIDED_SHOWN: usize = 20;
const LONGEST_CHANGE: usize = 32;

/// With `can_save`, it suggests `--save` for the mutants that were missed.
pub fn mutants(page: &mut Page, report: &MutationReport, detail: Detail, can_save: bool) {
    if detail > Detail::Quiet {
        page.heading(&format!("{}/{}", report.puzzle, report.solution), &terms(report));
        page.blank();
    }
    let most = |usual| if detail == Detail::Verbose { usize::MAX } else { usual };
    let missed = report.with(MutantOutcome::Missed);
    let (in_full, rest) = missed.split_at(missed.len().min(most(MISSED_SHOWN)));
    for mutant in in_full {
        show_missed(page, mutant);
        page.blank();
    }
    list_of_mutants(page, &report.solution, ("also missed", "-v shows these in full"), rest, usize::MAX);
    if detail > Detail::Quiet {
        list_of_mutants(
            page,
            &report.solution,
            ("undecided", why_undecided(report)),
            &report.with(MutantOutcome::Undecided),
            most(UNDECIDED_SHOWN),
        );
    }
    if detail == Detail::Verbose {
        list_of_mutants(
            page,
            &report.solution,
            ("caught", "each with its verdict and case"),
            &report.with(MutantOutcome::Caught),
            usize::MAX,
        );
        list_of_mutants(
            page,
            &report.solution,
            ("unbuilt", "these do not compile"),
            &report.with(MutantOutcome::Unbuilt),
            usize::MAX,
        );
    }
    report.saved.iter().for_each(|path| page.labelled("saved ", GOOD, path, PLAIN));
    page.labelled("", PLAIN, &summary(report), if report.ok { GOOD } else { BAD });
    if can_save && missed.iter().any(|mutant| mutant.case.is_none()) {
        page.labelled("", PLAIN, "--save adds the fewest cases that catch the missed ones", DIM);
    }
}

fn show_missed(page: &mut Page, mutant: &Mutant) {
    page.labelled("missed  ", BAD, &place(mutant), BOLD);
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
        let place = if has_files { format!("{}:{}", mutant.path, mutant.line) } else { mutant.line.to_string() };
        let context = match (mutant.verdict, &mutant.case) {
            (_, Some(case)) if mutant.cut_off => format!("cut off on {case}"),
            (Some(verdict), Some(case)) => format!("{verdict} on {case}"),
            _ if mutant.further_lines > 0 => "throughout".to_owned(),
            _ if mutant.change.ends_with(&mutant.before) => String::new(),
            _ => mutant.after.clone(),
        };
        table.row([(place, DIM), (short_change(mutant), PLAIN), (format!(" {context}").trim_end().to_owned(), DIM)]);
    }
    page.table(&table);
    if mutants.len() > most {
        page.indented(&format!("… and {} more; -v shows them all", grouped(mutants.len() - most)), DIM);
    }
    page.blank();
}

pub fn write_markdown(report: &MutationReport, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## {} {}\n", if report.ok { "✅" } else { "❌" }, summary(report))?;
    writeln!(out, "{}/{}: {}\n", text(&report.puzzle), text(&report.solution), terms(report))?;
    report.warnings.iter().try_for_each(|warning| writeln!(out, "> ⚠️ {}\n", text(warning)))?;
    for mutant in report.with(MutantOutcome::Missed) {
        let diff = fenced("diff", &format!("- {}\n+ {}\n", mutant.before, mutant.after));
        let input = fenced("text", &format!("{}\n", mutant.input.as_deref().unwrap_or_default()));
        let (place, failure) = (text(&place(mutant)), text(&failure(mutant)));
        writeln!(out, "### missed: {place}\n\n{diff}\nOn this input it gets {failure}\n\n{input}")?;
    }
    let undecided = report.with(MutantOutcome::Undecided);
    if !undecided.is_empty() {
        let row = |mutant: &&Mutant| [&place(mutant), &mutant.before, &mutant.after].map(|cell| text(cell));
        let rows = table(["where", "before", "after"], 3, undecided.iter().map(row));
        writeln!(out, "### undecided: {}\n\n{rows}", text(why_undecided(report)))?;
    }
    report.saved.iter().try_for_each(|path| writeln!(out, "- saved {}", text(path)))
}

fn terms(report: &MutationReport) -> String {
    let confinement = if report.sandboxed { "in the sandbox" } else { "not sandboxed" };
    format!("{} · {} · {confinement}", count(report.cases, "case"), count(report.inputs, "generated input"))
}

fn short_change(mutant: &Mutant) -> String {
    match mutant.change.rsplit_once(" → ") {
        Some((old, new)) => [old, new].map(|side| clip_start(side, LONGEST_CHANGE / 2 - 2)).join(" → "),
        None => clip_end(&mutant.change, LONGEST_CHANGE),
    }
}

fn place(mutant: &Mutant) -> String {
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
        0 => "these pass every case; it takes a generator's inputs to tell which are bugs",
        _ => "these pass the generated inputs too, so they may be no bugs",
    }
}

fn summary(report: &MutationReport) -> String {
    let tally = |outcome: MutantOutcome| format!("{} {}", grouped(report.with(outcome).len()), outcome.name());
    let fates = [MutantOutcome::Caught, MutantOutcome::Missed, MutantOutcome::Undecided, MutantOutcome::Unbuilt]
        .map(tally)
        .join(", ");
    let parts = [
        Some(format!("{}: {fates}", count(report.mutants.len(), "mutant"))),
        (report.untried > 0).then(|| format!("{} not tried", grouped(report.untried))),
        (!report.saved.is_empty()).then(|| format!("{} saved", count(report.saved.len(), "case"))),
        Some(format!("{:.1} s", report.elapsed_ms / 1e3)),
    ];
    Vec::from_iter(parts.into_iter().flatten()).join(" · ")
}
