//! The table, axes and sentences of `bench --sizes`, which all formats share.

use super::report::{Curve, Growth, GrowthReport};
use crate::report::{PuzzleReport, SolutionReport};
use crate::scoring::Verdict;
use crate::text::{count, grouped, show_kib, show_limit_ms, show_ms};

/// The times by size of one puzzle's solutions, except those that could not be run.
pub struct Growths<'a> {
    pub puzzle: &'a PuzzleReport,
    pub sizes: &'a [u64],
    pub solutions: Vec<(&'a Growth, &'a SolutionReport)>,
}

/// A logarithmic axis. Positions on it go from 0 to 1.
#[derive(Clone, Copy)]
pub struct Axis {
    pub low: f64,
    pub high: f64,
}

impl Axis {
    pub fn position_of(self, value: f64) -> f64 {
        if self.high > self.low { (value.max(self.low) / self.low).ln() / (self.high / self.low).ln() } else { 0.5 }
    }

    pub fn powers_of_ten(self) -> impl Iterator<Item = f64> {
        (self.low.log10().round() as i32..=self.high.log10().round() as i32).map(|power| 10f64.powi(power))
    }
}

impl<'a> Growths<'a> {
    pub fn of(report: &'a GrowthReport, puzzle: &'a PuzzleReport, all: &[&'a SolutionReport]) -> Option<Self> {
        let with_report =
            |growth: &'a Growth| Some((growth, *all.iter().find(|solution| solution.solution == growth.solution)?));
        let solutions = Vec::from_iter(report.growth.iter().filter_map(with_report));
        (!solutions.is_empty()).then_some(Self { puzzle, sizes: &report.sizes, solutions })
    }

    pub fn method(&self) -> String {
        let seeds = self.solutions.iter().flat_map(|(growth, _)| &growth.points).map(|point| point.seeds).max();
        format!("median time and peak memory over {}", count(seeds.unwrap_or(0), "seed"))
    }

    pub fn headings(&self) -> Vec<&'a str> {
        ["size"].into_iter().chain(self.solutions.iter().map(|(growth, _)| growth.solution.as_str())).collect()
    }

    /// Each row has the size, then each solution's time and memory, or its verdict if it failed.
    pub fn rows(&self) -> Vec<Vec<String>> {
        let row = |(at, &size): (usize, &u64)| {
            let cell =
                |(growth, solution): &(&Growth, &SolutionReport)| match (growth.at(size), solution.cases[at].verdict) {
                    (Some(point), _) => format!("{} {:>9}", show_ms(point.median_ms), show_kib(point.memory_kib)),
                    (None, Verdict::Skip) => "-".to_owned(),
                    (None, verdict) => verdict.to_string(),
                };
            [grouped(size)].into_iter().chain(self.solutions.iter().map(cell)).collect()
        };
        self.sizes.iter().enumerate().map(row).collect()
    }

    /// The axis of sizes and the axis of times. `None` if there is too little to draw.
    pub fn axes(&self) -> Option<(Axis, Axis)> {
        let points = || self.solutions.iter().flat_map(|(growth, _)| &growth.points);
        let sizes = Axis {
            low: points().map(|point| point.size).min()? as f64,
            high: points().map(|point| point.size).max()? as f64,
        };
        let powers = || points().map(|point| point.median_ms.max(0.1).log10());
        let low = powers().reduce(f64::min)?.floor();
        let high = powers().reduce(f64::max)?.ceil().max(low + 1.0);
        (sizes.high > sizes.low).then_some((sizes, Axis { low: 10f64.powf(low), high: 10f64.powf(high) }))
    }

    /// One sentence for each solution and for each crossing.
    pub fn findings(&self) -> Vec<String> {
        let crossings = self.solutions.iter().flat_map(|(growth, _)| {
            growth.overtakes.iter().map(|crossing| {
                let (own, other, size) = (&growth.solution, &crossing.solution, grouped(crossing.size));
                match crossing.estimated {
                    false => format!("{own} and {other} cross at about size {size}; from there {own} is faster"),
                    true => format!(
                        "{own} and {other} would cross at about size {size} (an estimate); from there {own} is faster"
                    ),
                }
            })
        });
        let summaries = self.solutions.iter().map(|(growth, solution)| self.summary_of(growth, solution));
        summaries.chain(crossings).collect()
    }

    fn summary_of(&self, growth: &Growth, solution: &SolutionReport) -> String {
        let start_ms = growth.start_ms.filter(|&ms| ms >= 0.05);
        let after_start = start_ms.map(|ms| format!(" after {} to start", show_ms(ms))).unwrap_or_default();
        let curve = growth.fit.map(|curve| match curve {
            Curve::Constant => "its time does not grow".to_owned(),
            Curve::Exponential => format!("grows exponentially{after_start}"),
            _ => format!("grows as {}{after_start}", curve.name()),
        });
        let limit = show_limit_ms(solution.time_limit_ms.unwrap_or(self.puzzle.time_limit_ms));
        let estimate =
            growth.estimated_size.map(|size| format!("up to size {} fits in {limit} (an estimate)", grouped(size)));
        let failures = || self.sizes.iter().zip(&solution.cases).filter(|(_, result)| result.verdict.is_failure());
        let stop = failures().find(|(size, _)| growth.at(**size).is_none());
        let stop = stop.map(|(size, result)| format!("{} at size {}, where it stops", result.verdict, grouped(size)));
        let wrong = failures().find(|(size, _)| growth.at(**size).is_some());
        let wrong = wrong.map(|(size, _)| format!("wrong from size {}, which `expect` allows", grouped(size)));
        let unchecked = growth.points.iter().find(|point| !point.checked);
        let unchecked = unchecked.map(|point| format!("nothing checked its output from size {}", grouped(point.size)));
        let facts = [curve, growth.doubt.clone(), estimate, stop, wrong, unchecked].into_iter().flatten();
        format!("{}: {}", growth.solution, Vec::from_iter(facts).join("; "))
    }
}
