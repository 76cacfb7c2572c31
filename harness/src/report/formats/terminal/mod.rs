//! The report for people: quiet on success, and complete on failure.

mod compiler;
mod failure;
mod problems;
mod scores;

use unicode_width::UnicodeWidthStr;

use super::page::Column::{Left, Name, Remark, Right};
use super::page::{BAD, BOLD, DIM, GOOD, NOTABLE, PLAIN, Page, Table, verdict_style};
use super::scores::Scores;
use super::wording::{self, COLUMNS, RANK_COLUMNS, Row};
use crate::commands::bench::growth::table::Growths;
use crate::report::{CaseResult, Change, ChangeKind, PuzzleReport, Ranking, Report, SolutionReport};
use crate::scoring::expectation::Expectation;
use crate::scoring::verdict::Verdict;
use crate::text::units::{count, show_ms};

pub use failure::plain;

const CHANGES_SHOWN_EACH: usize = 15;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Quiet,
    Normal,
    Verbose,
}

impl Page {
    pub fn report(&mut self, report: &Report, detail: Detail) {
        for puzzle in report.puzzles.iter().filter(|_| detail > Detail::Quiet) {
            if let Some(growths) = Growths::of(report, puzzle) {
                self.heading(&puzzle.name, &wording::terms(puzzle, &report.solutions_of(puzzle)));
                self.growths(&growths);
                self.blank();
                continue;
            }
            let ranking = report.bench.iter().flatten().find(|ranking| ranking.puzzle == puzzle.name);
            self.puzzle(puzzle, &report.solutions_of(puzzle), ranking, detail);
        }
        self.problems(report, detail);
        report
            .baseline
            .iter()
            .filter(|changes| detail > Detail::Quiet || !changes.is_empty())
            .for_each(|changes| self.changes(changes, detail));
        self.labelled("", PLAIN, &wording::summary(report), if report.ok { GOOD } else { BAD });
    }

    /// For `watch`: the solutions that a save did not affect.
    pub fn still_failing(&mut self, solutions: &[SolutionReport]) {
        let failing = solutions.iter().filter(|solution| !solution.ok);
        let failing: Vec<_> = failing.map(|solution| format!("{} ({})", solution.label(), solution.verdict)).collect();
        if !failing.is_empty() {
            self.labelled("still failing: ", BAD, &failing.join(", "), PLAIN);
        }
    }

    pub fn heading(&mut self, name: &str, terms: &str) {
        self.labelled(&format!("{name}  "), BOLD, terms, DIM);
    }

    fn puzzle(
        &mut self,
        puzzle: &PuzzleReport,
        solutions: &[&SolutionReport],
        ranking: Option<&Ranking>,
        detail: Detail,
    ) {
        if solutions.first().is_none_or(|solution| solution.cases.is_empty()) {
            return;
        }
        self.heading(&puzzle.name, &wording::terms(puzzle, solutions));
        match ranking {
            Some(ranking) => self.ranking(ranking),
            None => self.solutions(solutions),
        }
        for note in wording::notes(solutions) {
            self.indented(&note, DIM);
        }
        Scores::of(puzzle, solutions).iter().for_each(|scores| self.scores(scores, detail));
        if detail == Detail::Verbose {
            self.timings(solutions, ranking.is_some());
        }
        self.blank();
    }

    fn solutions(&mut self, solutions: &[&SolutionReport]) {
        let headings = COLUMNS[..4].iter().chain(&[""]).chain(&COLUMNS[4..]).copied();
        let mut table = Table::new([Name, Left, Right, Right, Remark, Right, Right]).headed(headings);
        for solution in solutions {
            let Row { verdict, passed, slowest, slowest_case, total, memory } = Row::of(solution);
            let verdict = (verdict, verdict_style(solution.verdict, solution.ok));
            table.row([
                (solution.solution.clone(), PLAIN),
                verdict,
                (passed, PLAIN),
                (slowest, PLAIN),
                (slowest_case.to_owned(), DIM),
                (total, PLAIN),
                (memory, PLAIN),
            ]);
        }
        self.table(&table);
    }

    /// Cases by solutions, as many solutions at a time as fit.
    fn timings(&mut self, solutions: &[&SolutionReport], is_ranked: bool) {
        let caption = if is_ranked { "median wall time" } else { "CPU time" };
        let time = |result: &CaseResult| show_ms(if is_ranked { result.wall_ms } else { result.cpu_ms });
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

    fn ranking(&mut self, ranking: &Ranking) {
        if !ranking.ranked.is_empty() {
            let mut table = Table::new([Name, Right, Right, Right, Right]).headed(RANK_COLUMNS);
            ranking.ranked.iter().for_each(|rank| table.row(wording::rank(rank).map(|cell| (cell, PLAIN))));
            self.table(&table);
            self.indented(&wording::rounds(ranking), DIM);
        }
        wording::findings(ranking).iter().for_each(|finding| self.indented(finding, PLAIN));
    }

    fn changes(&mut self, changes: &[Change], detail: Detail) {
        self.heading(
            "baseline",
            &if changes.is_empty() { wording::NO_CHANGES.to_owned() } else { count(changes.len(), "change") },
        );
        let mut table = Table::new([Left, Name, Left]);
        for alike in changes.chunk_by(|a, b| a.kind == b.kind) {
            let style = match alike[0].kind {
                ChangeKind::NewlyFailing | ChangeKind::Worse | ChangeKind::Slower => BAD,
                ChangeKind::Fixed => GOOD,
                ChangeKind::New | ChangeKind::Gone => NOTABLE,
            };
            let shown = if detail == Detail::Verbose { alike.len() } else { alike.len().min(CHANGES_SHOWN_EACH) };
            alike[..shown]
                .iter()
                .for_each(|change| table.row(wording::change(change).into_iter().zip([style, PLAIN, PLAIN])));
            if shown < alike.len() {
                table.row(
                    [String::new(), format!("… and {} more", alike.len() - shown), String::new()]
                        .map(|cell| (cell, DIM)),
                );
            }
        }
        self.table(&table);
        self.blank();
    }
}
