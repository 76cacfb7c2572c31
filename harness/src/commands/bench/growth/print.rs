//! Puts the times by size into each report format.

use std::io::{self, Write};

use maud::Markup;

use super::report::GrowthReport;
use super::table::Growths;
use super::{html, terminal};
use crate::report::formats::{Detail, Extension, Page, json, markdown, wording};
use crate::report::{PuzzleReport, Report, SolutionReport};

impl Extension for GrowthReport {
    fn write_json(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        json::write_joined(report, self, out)
    }

    fn terminal(&self, page: &mut Page, puzzle: &PuzzleReport, solutions: &[&SolutionReport], _: Detail) -> bool {
        let Some(growths) = Growths::of(self, puzzle, solutions) else { return false };
        page.heading(&puzzle.name, &wording::puzzle_summary(puzzle, solutions));
        terminal::growths(page, &growths);
        page.blank();
        true
    }

    fn markdown(&self, puzzle: &PuzzleReport, solutions: &[&SolutionReport]) -> Option<(String, Vec<String>)> {
        let growths = Growths::of(self, puzzle, solutions)?;
        let table = markdown::table(growths.headings().into_iter().map(markdown::text), 0, growths.rows().into_iter());
        Some((format!("By size: {}\n\n{table}", growths.method()), growths.findings()))
    }

    fn html(&self, puzzle: &PuzzleReport, solutions: &[&SolutionReport]) -> Option<Markup> {
        Growths::of(self, puzzle, solutions).map(|growths| html::section(&growths))
    }
}
