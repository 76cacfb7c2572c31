//! Charts with a dot for each solution on each case.
//!
//! Positions are percentages, so a chart fits any width while its text and dots keep their size.

use std::ops::Range;

use maud::{Markup, html};

use crate::report::{PuzzleReport, SolutionReport};
use crate::text::{count, show_limit_ms, show_ms};

/// With more cases than this, neighbouring cases share a column, which shows one of them.
const MOST_COLUMNS: usize = 200;

/// The number of series colours in style.css.
const COLOURS: usize = 8;

/// Heights run from 0 at the bottom to 1.
pub struct Plot<'a> {
    pub title: &'a str,
    pub puzzle: &'a str,
    pub solutions: &'a [&'a SolutionReport],
    /// The grid lines, each with its height and its label.
    pub lines: Vec<(f64, String)>,
    pub limit: Option<(f64, String)>,
    /// A word for the case that each column shows, such as "slowest".
    pub chosen: &'a str,
}

pub struct Dot {
    pub case: usize,
    pub height: f64,
    pub figure: String,
}

/// Each solution's time on each case, against the limit.
pub fn times(puzzle: &PuzzleReport, solutions: &[&SolutionReport]) -> Markup {
    let times = || {
        solutions.iter().flat_map(|solution| &solution.cases).filter(|result| result.ran).map(|result| result.cpu_ms)
    };
    let Some(quickest) = times().reduce(f64::min) else { return html! {} };
    let limit = puzzle.time_limit_ms.max(1.0);
    // A logarithmic scale, since times run from microseconds to the limit.
    let bottom = quickest.clamp(0.1, limit / 10.0 + 0.1).log10().floor();
    let top = (times().fold(limit, f64::max) * 1.5).log10();
    let height = |ms: f64| (ms.log10().max(bottom) - bottom) / (top - bottom);
    let lines = (bottom as i32..=top as i32).map(|power| 10f64.powi(power)).map(|ms| (height(ms), show_limit_ms(ms)));
    let slowest = |solution: &SolutionReport, cases: Range<usize>| {
        let ran = cases.filter_map(|case| Some((case, solution.cases.get(case).filter(|result| result.ran)?.cpu_ms)));
        ran.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(case, ms)| Dot { case, height: height(ms), figure: show_ms(ms) })
    };
    let limit = Some((height(limit), format!("limit {}", show_limit_ms(limit))));
    let (title, lines) = ("CPU time by case", lines.collect());
    let plot = Plot { title, puzzle: &puzzle.name, solutions, lines, limit, chosen: "slowest" };
    html! {
        (plot.draw(&slowest))
        p.dim { "Cases run from left to right as in the grid below. A hollow dot did not get AC." }
    }
}

pub fn y(height: f64) -> String {
    format!("{:.2}%", 100.0 * (1.0 - height))
}

pub fn colour(series: usize) -> String {
    format!("series-{}", series % COLOURS)
}

/// The lines across a chart, each with its height and its label.
pub fn rules(lines: &[(f64, String)], limit: Option<&(f64, String)>) -> Markup {
    html! {
        @for (height, label) in lines {
            line.rule x1="0" x2="100%" y1=(y(*height)) y2=(y(*height)) {}
            text x="-6" y=(y(*height)) dy="4" text-anchor="end" { (label) }
        }
        @if let Some((height, label)) = limit {
            line.limit x1="0" x2="100%" y1=(y(*height)) y2=(y(*height)) {}
            text.limit x="100%" y=(y(*height)) dy="-5" text-anchor="end" { (label) }
        }
    }
}

impl Plot<'_> {
    /// `dot` chooses which of a column's cases is shown.
    pub fn draw(&self, dot: &dyn Fn(&SolutionReport, Range<usize>) -> Option<Dot>) -> Markup {
        let Self { title, solutions, .. } = *self;
        let cases = &solutions[0].cases;
        let per_column = cases.len().div_ceil(MOST_COLUMNS).max(1);
        let columns = cases.len().div_ceil(per_column);
        // Solutions stand side by side within a column, so that equal values do not hide each other.
        let x = |column: usize, series: usize| {
            let within = 0.25 + 0.5 * (series as f64 + 0.5) / solutions.len() as f64;
            format!("{:.2}%", 100.0 * (column as f64 + within) / columns as f64)
        };
        let radius = if columns > 60 { 2 } else { 4 };
        let widest = self.lines.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        html! {
            h3 { (title) " " @if per_column > 1 { small { "each dot is the " (self.chosen) " of " (count(per_column, "case")) } } }
            ul.legend { @for (series, solution) in solutions.iter().enumerate() { li class=(colour(series)) { (solution.solution) } } }
            .chart.long-labels[widest > 7] { svg role="img" aria-label={ (title) ", for each solution of " (self.puzzle) } {
                (rules(&self.lines, self.limit.as_ref()))
                @for (series, solution) in solutions.iter().enumerate() { g class=(colour(series)) {
                    @for column in 0..columns { @if let Some(dot) = dot(solution, column * per_column..(column + 1) * per_column) {
                        @let result = &solution.cases[dot.case];
                        circle.failed[result.verdict.is_failure()] cx=(x(column, series)) cy=(y(dot.height)) r=(radius) {
                            title { (solution.solution) " on " (result.case) ": " (result.verdict.to_string()) ", " (dot.figure) }
                        }
                    } }
                } }
            } }
            p.axis { @for result in [cases.first(), cases.last().filter(|_| cases.len() > 1)].into_iter().flatten() { span { (result.case) } } }
        }
    }
}
