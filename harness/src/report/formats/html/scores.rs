//! A puzzle's score tables and, if it has no full score, charts of each solution's score on each case.

use maud::{Markup, html};

use super::chart::{Dot, Plot};
use crate::report::formats::scores::{Scores, Tone, accepted_score};
use crate::report::{PuzzleReport, SolutionReport};
use crate::scoring::Score;

const STEPS: u8 = 4;

pub fn section(scores: &Scores, puzzle: &PuzzleReport, solutions: &[&SolutionReport]) -> Markup {
    let class_of = |tone| match tone {
        Tone::Plain => None,
        Tone::Full => Some("good"),
        Tone::Part => Some("expected"),
        Tone::Nothing => Some("bad"),
    };
    html! {
        h3 { "Scores" }
        @for table in scores.tables() { .scroll { table {
            thead { tr { @for heading in &table.headings { th { (heading) } } } }
            tbody { @for row in &table.rows { tr { @for (cell, tone) in row { td class=[class_of(*tone)] { (cell) } } } } }
        } } }
        @for note in scores.notes() { p.dim { (note) } }
        @if scores.cases() > 0 { .passing {
            (plot(puzzle, solutions, "Score by case", "", &|solution, case| Some(accepted_score(solution.cases.get(case)?)?.0)))
            @if solutions.len() > 1 {
                (plot(puzzle, solutions, "Share of the best score by case", "%", &|solution, case| Some(100.0 * scores.relative(solution, case)?)))
            }
        } }
    }
}

fn plot(
    puzzle: &PuzzleReport,
    solutions: &[&SolutionReport],
    title: &str,
    unit: &str,
    value: &dyn Fn(&SolutionReport, usize) -> Option<f64>,
) -> Markup {
    let values =
        || solutions.iter().flat_map(|solution| (0..solution.cases.len()).filter_map(|case| value(solution, case)));
    let (Some(least), Some(most)) = (values().reduce(f64::min), values().reduce(f64::max)) else { return html! {} };
    // The lines fall on round numbers.
    let rough = ((most - least) / f64::from(STEPS)).max(most.abs().max(1.0) * 1e-3);
    let power = 10f64.powf(rough.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= rough).unwrap_or(10.0 * power);
    let (bottom, top) = ((least / step).floor(), (most / step).ceil().max((least / step).floor() + 1.0));
    let height = |value: f64| (value / step - bottom) / (top - bottom);
    let line = |index: u8| (bottom + f64::from(index)) * step;
    let lines = (0..=(top - bottom) as u8).map(|index| (height(line(index)), format!("{}{unit}", Score(line(index)))));
    let dot = |solution: &SolutionReport, cases: std::ops::Range<usize>| {
        let (case, value) = cases.into_iter().find_map(|case| Some((case, value(solution, case)?)))?;
        Some(Dot { case, height: height(value), figure: format!("{}{unit}", Score(value)) })
    };
    Plot { title, puzzle: &puzzle.name, solutions, lines: lines.collect(), limit: None, chosen: "first" }.draw(&dot)
}
