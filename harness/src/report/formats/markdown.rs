//! Markdown for a job summary or a pull request: the conclusion, what needs attention, and then the rest, folded.

use std::collections::HashMap;
use std::io::{self, Write};

use super::changes::{self, ChangeRow};
use super::extension::Extension;
use super::scores::{ScoreTable, Scores};
use super::terminal::plain;
use super::wording::{self, COLUMNS, Problem, SolutionRow};
use crate::report::{ChangeKind, PuzzleReport, Report, SolutionReport};
use crate::scoring::Verdict;
use crate::text::{count, grouped};

/// GitHub allows 65,536 characters in a comment.
const SIZE_LIMIT: usize = 60_000;
/// Room for the headings, the links and the last line.
const RESERVED: usize = 3_000;
const FAILURES_SHOWN_EACH: usize = 3;
/// The most rows in the table of failures, and in that of changes. Further failures are only named.
const ROWS_SHOWN: usize = 50;
const WARNINGS_SHOWN: usize = 10;
const CASES_SHOWN: usize = 50;
/// With more puzzles that passed, each gets one row instead of a table.
const PASSING_TABLES: usize = 10;

/// The bytes that are left. A part that does not fit is left out, and a later, smaller one may still fit.
struct Room {
    left: usize,
    has_cut: bool,
}

impl Room {
    fn take(&mut self, part: String) -> Option<String> {
        let left = self.left.checked_sub(part.len() + 1);
        (self.left, self.has_cut) = (left.unwrap_or(self.left), self.has_cut || left.is_none());
        left.map(|_| part + "\n")
    }
}

/// The anchor of each solution whose details are shown, by the solution's label.
type Anchors = HashMap<String, String>;

pub fn write(report: &Report, extension: &dyn Extension, out: &mut dyn Write) -> io::Result<()> {
    let title = format!("## {} {}\n\n", if report.ok { "✅" } else { "❌" }, text(&wording::summary(report)));
    // The names are never cut, so they take their room first.
    let names = |anchors: &Anchors| failure_list(report, anchors) + &change_list(report, anchors);
    let used = title.len() + names(&Anchors::new()).len() + RESERVED;
    let (mut room, mut anchors) = (Room { left: SIZE_LIMIT.saturating_sub(used), has_cut: false }, Anchors::new());
    let mut details = failure_details(report, &mut room, &mut anchors);
    let warnings = report.warnings.iter().take(WARNINGS_SHOWN);
    let warnings = String::from_iter(warnings.filter_map(|warning| room.take(format!("> ⚠️ {}\n", text(warning)))));
    room.has_cut |= report.warnings.len() > WARNINGS_SHOWN;

    let (attention, passing) = wording::by_attention(report);
    for puzzle in attention {
        let anchor = format!("judge-puzzle-{}", details.len());
        if let Some(section) =
            room.take(format!("<a name=\"{anchor}\"></a>\n\n{}", puzzle_section(report, extension, puzzle)))
        {
            for solution in report.solutions_of(puzzle) {
                anchors.entry(solution.label()).or_insert_with(|| anchor.clone());
            }
            details += &section;
        }
    }
    let passing = passing_section(report, extension, &passing, &mut room);
    write!(out, "{title}{warnings}{}{details}{passing}", names(&anchors))?;
    if room.has_cut {
        writeln!(out, "Some details do not fit here. The HTML and JSON reports have it all.")?;
    }
    Ok(())
}

fn link(anchors: &Anchors, label: &str) -> String {
    anchors.get(label).map_or_else(String::new, |anchor| format!("[details](#{anchor})"))
}

/// Names every solution that fails the run.
fn failure_list(report: &Report, anchors: &Anchors) -> String {
    let failing = Vec::from_iter(report.solutions.iter().map(Problem::all_of).filter(|problems| !problems.is_empty()));
    if failing.is_empty() {
        return String::new();
    }
    let (listed, rest) = failing.split_at(failing.len().min(ROWS_SHOWN));
    let rows = listed.iter().map(|problems| {
        let label = problems[0].solution().label();
        [problems[0].verdict().to_string(), text(&label), text(&wording::failed_cases(problems)), link(anchors, &label)]
    });
    let rest = rest.iter().map(|problems| format!("{} ({})", problems[0].solution().label(), problems[0].verdict()));
    format!(
        "### Failures\n\n{}\n{}",
        table(["verdict", "solution", "cases", ""], 4, rows),
        also("failing", rest.collect())
    )
}

fn change_list(report: &Report, anchors: &Anchors) -> String {
    if report.baseline.is_none() {
        return String::new();
    }
    let rows = changes::rows(report, true);
    let (listed, rest) = rows.split_at(rows.len().min(ROWS_SHOWN));
    let mut list =
        format!("### Against {}\n\n{}\n\n", text(&changes::compared_with(report)), text(&changes::overview(report)));
    if !listed.is_empty() {
        let row = |ChangeRow { first, cells }: &ChangeRow| {
            Vec::from_iter(cells.iter().map(|cell| text(cell)).chain([link(anchors, &first.label())]))
        };
        list += &format!("{}\n", table(["change", "what", "how", ""], 4, listed.iter().map(row)));
    }
    for alike in rest.chunk_by(|a, b| a.first.kind == b.first.kind) {
        let (kind, mut labels) = (alike[0].first.kind, Vec::from_iter(alike.iter().map(|row| row.first.label())));
        labels.dedup();
        // A solution that newly fails is named among the failures.
        list += &match kind.is_decline() || kind == ChangeKind::StillFailing {
            true => also(changes::name_of(kind), labels),
            false => format!("… and {} more: {}\n\n", grouped(alike.len()), changes::name_of(kind)),
        };
    }
    list
}

fn also(what: &str, names: Vec<String>) -> String {
    if names.is_empty() { String::new() } else { format!("Also {what}: {}\n\n", text(&names.join(", "))) }
}

/// Every solution gets its first failure shown before any gets a second.
fn failure_details(report: &Report, room: &mut Room, anchors: &mut Anchors) -> String {
    let failing = Vec::from_iter(report.solutions.iter().map(Problem::all_of).filter(|problems| !problems.is_empty()));
    let mut sections = vec![String::new(); failing.len()];
    for turn in 0..FAILURES_SHOWN_EACH {
        for (index, (problems, section)) in failing.iter().zip(&mut sections).enumerate() {
            let Some(&problem) = problems.get(turn).filter(|_| turn == 0 || !section.is_empty()) else { continue };
            let (anchor, label) = (format!("judge-failure-{index}"), problem.solution().label());
            let heading =
                if turn == 0 { format!("#### <a name=\"{anchor}\"></a>{}\n\n", text(&label)) } else { String::new() };
            if let Some(part) = room.take(heading + &fenced("text", &plain(problem))) {
                *section += &part;
                anchors.insert(label, anchor);
            }
        }
    }
    sections.concat()
}

fn passing_section(report: &Report, extension: &dyn Extension, puzzles: &[&PuzzleReport], room: &mut Room) -> String {
    if puzzles.is_empty() {
        return String::new();
    }
    let body = if puzzles.len() <= PASSING_TABLES || report.is_timed {
        String::from_iter(puzzles.iter().filter_map(|puzzle| room.take(puzzle_section(report, extension, puzzle))))
    } else {
        let line = |puzzle: &&PuzzleReport| {
            format!("- {}: {}", text(&puzzle.name), text(&wording::passed(&report.solutions_of(puzzle))))
        };
        String::from_iter(puzzles.iter().map(line).filter_map(|line| room.take(line))) + "\n"
    };
    // The tables are what a benchmark is for, so they start open.
    let open = if report.is_timed { " open" } else { "" };
    format!("<details{open}><summary>{} as expected</summary>\n\n{body}</details>\n\n", count(puzzles.len(), "puzzle"))
}

fn sign(solution: &SolutionReport) -> &'static str {
    match solution.verdict {
        Verdict::Skip => "⏭️",
        _ if solution.ok => "✅",
        _ if solution.has_new_failure() => "❌",
        _ => "⚠️",
    }
}

fn puzzle_section(report: &Report, extension: &dyn Extension, puzzle: &PuzzleReport) -> String {
    let solutions = report.solutions_of(puzzle);
    let rows = solutions.iter().map(|solution| {
        let SolutionRow { verdict, passed, slowest, slowest_case, total, memory } = SolutionRow::of(solution);
        let slowest = format!("{slowest} {}", text(slowest_case));
        [text(&solution.solution), format!("{} {verdict}", sign(solution)), passed, slowest, total, memory]
    });
    let terms = wording::puzzle_summary(puzzle, &solutions);
    let mut section = format!("### {}\n\n{}\n\n{}", text(&puzzle.name), text(&terms), table(COLUMNS, 2, rows));
    let mut notes = wording::notes(&solutions);
    if let Some(scores) = Scores::of(puzzle, &solutions) {
        for ScoreTable { headings, rows } in scores.tables().into_iter().chain(scores.by_case(CASES_SHOWN)) {
            let rows = rows.iter().map(|row| row.iter().map(|(cell, _)| text(cell)));
            section += &format!("\n{}", table(headings.iter().map(|heading| text(heading)), 1, rows));
        }
        notes.extend((scores.cases() > CASES_SHOWN).then(|| format!("the first {CASES_SHOWN} cases are shown")));
        notes.extend(scores.notes());
    }
    if let Some((more, more_notes)) = extension.markdown(puzzle, &solutions) {
        section += &format!("\n{more}");
        notes.extend(more_notes);
    }
    if !notes.is_empty() {
        section += &notes.iter().fold("\n".to_owned(), |list, note| format!("{list}- {}\n", text(note)));
    }
    section
}

/// The first `textual` columns are aligned left, and the rest right.
pub fn table(
    headings: impl IntoIterator<Item = impl Into<String>>,
    textual: usize,
    rows: impl Iterator<Item = impl IntoIterator<Item = String>>,
) -> String {
    let headings = Vec::from_iter(headings.into_iter().map(Into::into));
    let rule = (0..headings.len()).map(|at| if at < textual { "---" } else { "---:" }.to_owned()).collect();
    let rows = [headings, rule].into_iter().chain(rows.map(Vec::from_iter));
    rows.map(|cells| format!("| {} |\n", cells.join(" | "))).collect()
}

/// Escapes text so that it is not read as Markdown or HTML.
pub fn text(plain: &str) -> String {
    let mut escaped = String::new();
    for c in plain.chars() {
        match c {
            '\n' => escaped.push(' '),
            '<' | '>' | '&' | '@' | '#' | ':' | '`' => escaped += &format!("&#{};", u32::from(c)),
            '\\' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// The fence is longer than any run of backticks in the text, so nothing can close it early.
pub fn fenced(language: &str, body: &str) -> String {
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat((longest + 1).max(3));
    format!("{fence}{language}\n{body}{fence}\n")
}
