//! Puts the rankings into each report format.

use std::io::{self, Write};

use maud::{Markup, html};

use super::report::{BenchReport, Flip, Rank, Ranking};
use crate::report::formats::html::table as html_table;
use crate::report::formats::{CaseTimes, Column, DIM, Detail, Extension, PLAIN, Page, Table, json, markdown};
use crate::report::{Metric, PuzzleReport, Report, SolutionReport};
use crate::text::{count, grouped, show_kib, show_ms};

impl BenchReport {
    fn ranking_of(&self, puzzle: &str) -> Option<&Ranking> {
        self.bench.iter().find(|ranking| ranking.puzzle == puzzle)
    }
}

impl Extension for BenchReport {
    fn write_json(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        json::write_joined(report, self, out)
    }

    fn terminal(&self, page: &mut Page, puzzle: &PuzzleReport, solutions: &[&SolutionReport], detail: Detail) -> bool {
        let Some(ranking) = self.ranking_of(&puzzle.name) else { return false };
        let caption = if ranking.measure == Metric::Time { "median wall time" } else { "wall time" };
        let times = CaseTimes { caption, ms: |result| result.wall_ms };
        page.puzzle(puzzle, solutions, detail, times, &|page| show_ranking(page, ranking));
        true
    }

    fn markdown(&self, puzzle: &PuzzleReport, _: &[&SolutionReport]) -> Option<(String, Vec<String>)> {
        let ranking = self.ranking_of(&puzzle.name)?;
        let rows = ranking.ranked.iter().map(|one| rank(one).map(|cell| markdown::text(&cell)));
        let table = markdown::table(columns(ranking), 1, rows);
        Some((format!("Benchmark: {}\n\n{table}", rounds(ranking)), findings(ranking)))
    }

    fn html(&self, puzzle: &PuzzleReport, _: &[&SolutionReport]) -> Option<Markup> {
        let ranking = self.ranking_of(&puzzle.name)?;
        Some(html! {
            h3 { "Benchmark " small { (rounds(ranking)) } }
            (html_table(&columns(ranking), ranking.ranked.iter().map(rank)))
            ul { @for finding in findings(ranking) { li { (finding) } } }
        })
    }

    fn junit_properties(&self, solution: &SolutionReport) -> Vec<(&'static str, f64)> {
        let ranks = self.ranking_of(&solution.puzzle).into_iter().flat_map(|ranking| &ranking.ranked);
        let properties = |rank: &Rank| match rank.instructions {
            Some(count) => vec![("instructions", count as f64), ("ratio", rank.ratio)],
            None => vec![("median_ms", rank.median_ms), ("spread_ms", rank.spread_ms), ("ratio", rank.ratio)],
        };
        ranks.filter(|rank| rank.solution == solution.solution).flat_map(properties).collect()
    }
}

fn show_ranking(page: &mut Page, ranking: &Ranking) {
    if !ranking.ranked.is_empty() {
        let mut table = Table::new([Column::Name, Column::Right, Column::Right, Column::Right, Column::Right])
            .headed(columns(ranking));
        ranking.ranked.iter().for_each(|one| table.row(rank(one).map(|cell| (cell, PLAIN))));
        page.table(&table);
        page.indented(&rounds(ranking), DIM);
    }
    findings(ranking).iter().for_each(|finding| page.indented(finding, PLAIN));
}

fn columns(ranking: &Ranking) -> [&'static str; 5] {
    let [first, second] = if ranking.measure == Metric::Time { ["median", "spread"] } else { ["instructions", "time"] };
    ["solution", first, second, "memory", "ratio"]
}

fn rank(rank: &Rank) -> [String; 5] {
    let [first, second] = match rank.instructions {
        Some(count) => [grouped(count), show_ms(rank.median_ms)],
        None => [show_ms(rank.median_ms), format!("± {}", show_ms(rank.spread_ms))],
    };
    [rank.solution.clone(), first, second, show_kib(rank.memory_kib), format!("{:.2}×", rank.ratio)]
}

fn rounds(ranking: &Ranking) -> String {
    let what = if ranking.measure == Metric::Time { "wall time" } else { "instructions" };
    format!("{what} for all cases, over {}", count(ranking.rounds, "round"))
}

/// The conclusions from a ranking, as sentences.
fn findings(ranking: &Ranking) -> Vec<String> {
    const FLIPS_LISTED: usize = 10;
    let steps = ranking.ranked.windows(2).map(|pair| {
        let (faster, slower) = (&pair[0].solution, &pair[1].solution);
        if pair[1].within_noise {
            format!("the difference between {faster} and {slower} is within the noise")
        } else if let [Some(few), Some(many)] = [pair[0].instructions, pair[1].instructions] {
            format!("{slower} runs {:.2}× as many instructions as {faster}", many as f64 / few as f64)
        } else {
            format!("{faster} is {:.2}× as fast as {slower}", pair[1].median_ms / pair[0].median_ms)
        }
    });
    let flip = |Flip { case, faster, faster_ms, slower, slower_ms }: &Flip| {
        format!("the order flips on {case}: {faster} takes {}, {slower} {}", show_ms(*faster_ms), show_ms(*slower_ms))
    };
    let unlisted = ranking.flips.len().saturating_sub(FLIPS_LISTED);
    let more = (unlisted > 0).then(|| format!("and {}", count(unlisted, "more flip")));
    let unranked =
        ranking.unranked.iter().map(|solution| format!("{solution} is not ranked: it did not pass every case"));
    steps.chain(ranking.flips.iter().take(FLIPS_LISTED).map(flip)).chain(more).chain(unranked).collect()
}
