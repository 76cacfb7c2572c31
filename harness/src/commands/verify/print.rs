//! What `judge verify` shows, in the terminal and as Markdown.

use std::io::{self, Write};

use super::finding::{Finding, Level, Verification};
use crate::report::formats::markdown::table;
use crate::report::formats::{BAD, BOLD, DIM, Detail, GOOD, NOTABLE, PLAIN, Page, text};
use crate::text::count;

/// The most findings shown for each level of each puzzle.
const SHOWN: usize = 20;

pub fn verification(page: &mut Page, verification: &Verification, detail: Detail) {
    let is_shown = |finding: &&Finding| detail > Detail::Quiet || finding.level != Level::Note;
    let findings = Vec::from_iter(verification.findings.iter().filter(is_shown));
    for of_puzzle in findings.chunk_by(|a, b| a.puzzle == b.puzzle) {
        page.paragraph(&of_puzzle[0].puzzle, BOLD);
        for alike in of_puzzle.chunk_by(|a, b| a.level == b.level) {
            let level = alike[0].level;
            let style = match level {
                Level::Error => BAD,
                Level::Warning => NOTABLE,
                Level::Note => DIM,
            };
            let shown = if detail == Detail::Verbose { alike.len() } else { alike.len().min(SHOWN) };
            for finding in &alike[..shown] {
                let text = subject(finding)
                    .map_or(finding.message.clone(), |subject| format!("{subject}: {}", finding.message));
                page.labelled(&format!("  {:<9}", level.name()), style, &text, PLAIN);
            }
            if shown < alike.len() {
                let more = count(alike.len() - shown, &format!("more {}", level.name()));
                page.indented(&format!("… and {more}; -v shows them all"), DIM);
            }
        }
        page.blank();
    }
    page.paragraph(&summary(verification), if verification.ok { GOOD } else { BAD });
}

pub fn write_markdown(verification: &Verification, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "## {} {}\n", if verification.ok { "✅" } else { "❌" }, summary(verification))?;
    verification.warnings.iter().try_for_each(|warning| writeln!(out, "> ⚠️ {}\n", text(warning)))?;
    for of_puzzle in verification.findings.chunk_by(|a, b| a.puzzle == b.puzzle) {
        let row = |finding: &Finding| {
            [finding.level.name(), subject(finding).unwrap_or_default(), &finding.message].map(text)
        };
        let table = table(["level", "of", "finding"], 3, of_puzzle.iter().map(row));
        writeln!(out, "### {}\n\n{table}", text(&of_puzzle[0].puzzle))?;
    }
    Ok(())
}

fn subject(finding: &Finding) -> Option<&str> {
    finding.solution.as_deref().or(finding.case.as_deref())
}

fn summary(verification: &Verification) -> String {
    let number = |level| verification.findings.iter().filter(|finding| finding.level == level).count();
    let counts = [Level::Error, Level::Warning, Level::Note].map(|level| count(number(level), level.name()));
    let puzzles = count(verification.puzzles.len(), "puzzle");
    format!("{puzzles} checked · {} · {:.2} s", counts.join(", "), verification.elapsed_ms / 1e3)
}
