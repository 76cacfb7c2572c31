//! The report for people: quiet on success, and complete on failure.

mod compiler;
mod failure;
mod problems;
mod scores;

use unicode_width::UnicodeWidthStr;

use super::changes::{self, ChangeRow};
use super::extension::Extension;
use super::page::Column::{Left, Name, Remark, Right};
use super::page::{BAD, BOLD, DIM, Detail, GOOD, NOTABLE, PLAIN, Page, Table, verdict_style};
use super::scores::Scores;
use super::wording::{self, COLUMNS, SolutionRow};
use crate::report::{CaseResult, ChangeKind, PuzzleReport, Report, SolutionReport};
use crate::scoring::{Expectation, Verdict};
use crate::text::show_ms;

pub use failure::plain;

const CHANGES_SHOWN_EACH: usize = 15;

/// Which time `-v` shows for each case.
#[derive(Clone, Copy)]
pub struct CaseTimes {
    pub caption: &'static str,
    pub ms: fn(&CaseResult) -> f64,
}

impl Page {
    pub fn report(&mut self, report: &Report, extension: &dyn Extension, detail: Detail) {
        for puzzle in report.puzzles.iter().filter(|_| detail > Detail::Quiet) {
            let solutions = report.solutions_of(puzzle);
            if !extension.terminal(self, puzzle, &solutions, detail) {
                let times = CaseTimes { caption: "CPU time", ms: |result| result.cpu_ms };
                self.puzzle(puzzle, &solutions, detail, times, &|page| page.solutions(&solutions));
            }
        }
        self.problems(report, detail);
        if report.baseline.is_some() {
            self.changes(report, detail);
        }
        self.paragraph(&wording::summary(report), if report.ok { GOOD } else { BAD });
    }

    pub fn heading(&mut self, name: &str, terms: &str) {
        self.labelled(&format!("{name}  "), BOLD, terms, DIM);
    }

    /// `main_table` goes between the heading and the notes.
    pub fn puzzle(
        &mut self,
        puzzle: &PuzzleReport,
        solutions: &[&SolutionReport],
        detail: Detail,
        times: CaseTimes,
        main_table: &dyn Fn(&mut Self),
    ) {
        if solutions.first().is_none_or(|solution| solution.cases.is_empty()) {
            return;
        }
        self.heading(&puzzle.name, &wording::puzzle_summary(puzzle, solutions));
        main_table(self);
        for note in wording::notes(solutions) {
            self.indented(&note, DIM);
        }
        Scores::of(puzzle, solutions).iter().for_each(|scores| self.scores(scores, detail));
        if detail == Detail::Verbose {
            self.timings(solutions, times);
        }
        self.blank();
    }

    fn solutions(&mut self, solutions: &[&SolutionReport]) {
        let headings = COLUMNS[..4].iter().chain(&[""]).chain(&COLUMNS[4..]).copied();
        let mut table = Table::new([Name, Left, Right, Right, Remark, Right, Right]).headed(headings);
        for solution in solutions {
            let SolutionRow { verdict, passed, slowest, slowest_case, total, memory } = SolutionRow::of(solution);
            let cells = [solution.solution.clone(), verdict, passed, slowest, slowest_case.to_owned(), total, memory];
            let verdict_style = verdict_style(solution.verdict, solution.ok);
            table.row(cells.into_iter().zip([PLAIN, verdict_style, PLAIN, PLAIN, DIM, PLAIN, PLAIN]));
        }
        self.table(&table);
    }

    /// Shows each solution's time on each case, in as many tables as the width requires.
    fn timings(&mut self, solutions: &[&SolutionReport], CaseTimes { caption, ms }: CaseTimes) {
        let time = |result: &CaseResult| show_ms(ms(result));
        let widest =
            solutions.iter().map(|solution| solution.solution.width()).max().unwrap_or(0).max("NOANS 99.9 ms".len());
        for group in solutions.chunks((self.width().saturating_sub(20) / (widest + 2)).max(1)) {
            let headings = ["case"].into_iter().chain(group.iter().map(|solution| solution.solution.as_str()));
            let mut table = Table::new([vec![Name], vec![Right; group.len()]].concat()).headed(headings);
            let expectations: Vec<_> = group.iter().map(|solution| Expectation::new(&solution.expect)).collect();
            for (at, first) in group[0].cases.iter().enumerate() {
                let cells = group.iter().zip(&expectations).map(|(solution, expectation)| {
                    let Some(result) = solution.cases.get(at) else { return (String::new(), PLAIN) };
                    let style = verdict_style(result.verdict, expectation.permits(&result.case, result.verdict));
                    match result.verdict {
                        Verdict::Ac if result.reused => (format!("reused {}", time(result)), DIM),
                        Verdict::Ac => (time(result), PLAIN),
                        verdict if result.ran => (format!("{verdict} {}", time(result)), style),
                        verdict => (verdict.to_string(), style),
                    }
                });
                table.row([(first.case.clone(), PLAIN)].into_iter().chain(cells));
            }
            self.blank();
            self.table(&table);
        }
        self.indented(&format!("{caption} of each solution on each case"), DIM);
    }

    fn changes(&mut self, report: &Report, detail: Detail) {
        let mut rows = changes::rows(report, detail != Detail::Verbose);
        rows.retain(|row| detail > Detail::Quiet || row.first.kind != ChangeKind::Similar);
        if detail == Detail::Quiet && rows.is_empty() {
            return;
        }
        self.heading(&format!("against {}", changes::compared_with(report)), &changes::overview(report));
        for alike in rows.chunk_by(|a, b| a.first.kind == b.first.kind) {
            let style = match alike[0].first.kind {
                ChangeKind::NewlyFailing | ChangeKind::Worse | ChangeKind::Slower | ChangeKind::MoreMemory => BAD,
                ChangeKind::Fixed | ChangeKind::Faster => GOOD,
                ChangeKind::Similar => DIM,
                _ => NOTABLE,
            };
            let shown = if detail == Detail::Verbose { alike.len() } else { alike.len().min(CHANGES_SHOWN_EACH) };
            // A table would drop the figures on a narrow screen, so the rows wrap instead.
            let kind_width = rows.iter().map(|row| row.cells[0].len()).max().unwrap_or(0);
            let name_width = alike[..shown].iter().map(|row| row.cells[1].width()).max().unwrap_or(0);
            for ChangeRow { cells: [kind, what, how], .. } in &alike[..shown] {
                let line = format!("{what}{}  {how}", " ".repeat(name_width - what.width()));
                self.labelled(&format!("  {kind:<kind_width$}  "), style, line.trim_end(), PLAIN);
            }
            if shown < alike.len() {
                self.indented(&format!("… and {} more; -v lists them", alike.len() - shown), DIM);
            }
        }
        self.blank();
    }
}
