//! Markdown for a job summary or a pull request.

use std::io::{self, Write};

use super::extension::Extension;
use super::scores::{ScoreTable, Scores};
use super::terminal::plain;
use super::wording::{self, COLUMNS, Problem, SolutionRow};
use crate::report::{PuzzleReport, Report};
use crate::scoring::Verdict;
use crate::text::count;

/// GitHub allows 65,536 characters in a comment.
const SIZE_LIMIT: usize = 60_000;
const FAILURES_SHOWN_EACH: usize = 3;
const CHANGES_SHOWN: usize = 50;
const CASES_SHOWN: usize = 50;

pub fn write(report: &Report, extension: &dyn Extension, out: &mut dyn Write) -> io::Result<()> {
    let mut sections = vec![format!("## {} {}\n", if report.ok { "✅" } else { "❌" }, wording::summary(report))];
    sections.extend(report.warnings.iter().map(|warning| format!("> ⚠️ {}\n", text(warning))));
    if let Some(changes) = &report.baseline {
        let rows = changes.iter().take(CHANGES_SHOWN).map(|change| wording::change(change).map(|cell| text(&cell)));
        let body = if changes.is_empty() {
            format!("{}\n", wording::NO_CHANGES)
        } else {
            table(["change", "what", "how"], 3, rows)
        };
        sections.push(format!("### Against the baseline\n\n{body}"));
        if changes.len() > CHANGES_SHOWN {
            sections.push(format!("… and {}\n", count(changes.len() - CHANGES_SHOWN, "more change")));
        }
    }
    sections.extend(report.puzzles.iter().map(|puzzle| puzzle_section(report, extension, puzzle)));
    for solution in &report.solutions {
        let problems = Problem::all_of(solution);
        sections.extend(problems.iter().take(FAILURES_SHOWN_EACH).map(|&problem| fenced("text", &plain(problem))));
        if problems.len() > FAILURES_SHOWN_EACH {
            let more = count(problems.len() - FAILURES_SHOWN_EACH, "more case");
            sections.push(format!("{} fails {more}.\n", text(&solution.label())));
        }
    }

    let mut size = 0;
    for section in sections {
        size += section.len() + 1;
        if size > SIZE_LIMIT {
            return writeln!(out, "The rest does not fit here. The HTML and JSON reports have it all.");
        }
        writeln!(out, "{section}")?;
    }
    Ok(())
}

fn puzzle_section(report: &Report, extension: &dyn Extension, puzzle: &PuzzleReport) -> String {
    let solutions = report.solutions_of(puzzle);
    let rows = solutions.iter().map(|solution| {
        let SolutionRow { verdict, passed, slowest, slowest_case, total, memory } = SolutionRow::of(solution);
        let sign = match solution.verdict {
            Verdict::Skip => "⏭️",
            _ if solution.ok => "✅",
            _ => "❌",
        };
        let slowest = format!("{slowest} {}", text(slowest_case));
        [text(&solution.solution), format!("{sign} {verdict}"), passed, slowest, total, memory]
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
