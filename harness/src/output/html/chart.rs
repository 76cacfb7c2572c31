//! Each solution's time on each case, against the limit.
//!
//! Positions are percentages, so the chart fits any width while its text and dots keep their size.

use maud::{Markup, html};

use crate::model::report::{CaseResult, PuzzleReport, SolutionReport};
use crate::model::units::{count, show_limit_ms, show_ms};

/// With more cases than this, neighbours share a column, which shows the slowest of them.
const MOST_COLUMNS: usize = 200;

/// As many as style.css has.
const COLOURS: usize = 8;

pub fn chart(puzzle: &PuzzleReport, solutions: &[&SolutionReport]) -> Markup {
    let times = || {
        solutions.iter().flat_map(|solution| &solution.cases).filter(|result| result.ran).map(|result| result.cpu_ms)
    };
    let Some(quickest) = times().reduce(f64::min) else { return html! {} };
    let limit = puzzle.time_limit_ms.max(1.0);
    // A logarithmic scale, since times run from microseconds to the limit.
    let bottom = quickest.clamp(0.1, limit / 10.0 + 0.1).log10().floor();
    let top = (times().fold(limit, f64::max) * 1.5).log10();
    let y = |ms: f64| format!("{:.2}%", 100.0 * (top - ms.log10().max(bottom)) / (top - bottom));

    let cases = solutions[0].cases.len();
    let per_column = cases.div_ceil(MOST_COLUMNS).max(1);
    let columns = cases.div_ceil(per_column);
    // Solutions stand side by side within a column, so that equal times do not hide each other.
    let x = |column: usize, series: usize| {
        format!(
            "{:.2}%",
            100.0 * (column as f64 + 0.25 + 0.5 * (series as f64 + 0.5) / solutions.len() as f64) / columns as f64
        )
    };
    let radius = if columns > 60 { 2 } else { 4 };
    let colour = |series: usize| format!("series-{}", series % COLOURS);
    html! {
        h3 { "CPU time by case " @if per_column > 1 { small { "each dot is the slowest of " (count(per_column, "case")) } } }
        ul.legend { @for (series, solution) in solutions.iter().enumerate() { li class=(colour(series)) { (solution.solution) } } }
        .chart { svg role="img" aria-label={ "CPU time of each solution on each case of " (puzzle.name) } {
            @for ms in (bottom as i32..=top as i32).map(|power| 10f64.powi(power)) {
                line.rule x1="0" x2="100%" y1=(y(ms)) y2=(y(ms)) {}
                text x="-6" y=(y(ms)) dy="4" text-anchor="end" { (show_limit_ms(ms)) }
            }
            line.limit x1="0" x2="100%" y1=(y(limit)) y2=(y(limit)) {}
            text.limit x="100%" y=(y(limit)) dy="-5" text-anchor="end" { "limit " (show_limit_ms(limit)) }
            @for (series, solution) in solutions.iter().enumerate() { g class=(colour(series)) {
                @for (column, result) in solution.cases.chunks(per_column).enumerate().filter_map(|(column, group)| Some((column, slowest(group)?))) {
                    circle.failed[result.verdict.is_failure()] cx=(x(column, series)) cy=(y(result.cpu_ms)) r=(radius) {
                        title { (solution.solution) " on " (result.case) ": " (result.verdict.to_string()) ", " (show_ms(result.cpu_ms)) }
                    }
                }
            } }
        } }
        p.axis { @for result in [solutions[0].cases.first(), solutions[0].cases.last().filter(|_| cases > 1)].into_iter().flatten() { span { (result.case) } } }
        p.dim { "Cases run from left to right as in the grid below. A hollow dot did not get AC." }
    }
}

fn slowest(results: &[CaseResult]) -> Option<&CaseResult> {
    results.iter().filter(|result| result.ran).max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
}
