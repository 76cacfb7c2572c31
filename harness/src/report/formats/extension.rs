//! What a command adds to a report, so that the formats need not know the command.

use std::io::{self, Write};

use maud::Markup;

use super::{Detail, Page, json};
use crate::report::{PuzzleReport, Report, SolutionReport};

/// A command's own results, such as the rankings of `bench`, in each format. By default nothing is added.
pub trait Extension {
    /// Writes the whole JSON report.
    fn write_json(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        json::write_value(report, out)
    }

    /// May show a puzzle instead of its usual table. Returns whether it did.
    fn terminal(&self, _: &mut Page, _: &PuzzleReport, _: &[&SolutionReport], _: Detail) -> bool {
        false
    }

    /// More Markdown for a puzzle's section, and more notes in plain text.
    fn markdown(&self, _: &PuzzleReport, _: &[&SolutionReport]) -> Option<(String, Vec<String>)> {
        None
    }

    fn html(&self, _: &PuzzleReport, _: &[&SolutionReport]) -> Option<Markup> {
        None
    }

    fn junit_properties(&self, _: &SolutionReport) -> Vec<(&'static str, f64)> {
        Vec::new()
    }
}

pub struct NoExtension;

impl Extension for NoExtension {}
