//! Times a puzzle's solutions on inputs of growing size, and says how each scales.

mod crossings;
mod fit;
mod html;
mod print;
mod report;
mod results;
mod table;
mod terminal;
#[cfg(test)]
mod tests;
mod timing;

use super::sizes::two_figures;
use super::statistics::{median, spread};
use crate::engine::{Advice, BuiltPlan, BuiltPuzzle, Engine, Plan, ScheduleOptions};
use crate::error::{Error, Result};
use crate::report::Report;
use crate::report::to_three_decimals;
use crate::scoring::Verdict;
use crate::search::{Consensus, Generators};
use crate::text::{KIB, grouped, milliseconds};
use crossings::{Overtaking, Series, overtaking};
use fit::Fit;
use report::{Crossing, Growth, GrowthReport, Point};
use timing::{Runs, SolutionTimes, Timing};

/// `plan` must have one puzzle. In the report, each size is a case.
pub fn measure(
    engine: &Engine,
    plan: &mut Plan,
    sizes: &[u64],
    seeds: Option<usize>,
    advice: &dyn Advice,
) -> Result<(Report, GrowthReport)> {
    let puzzle = &mut plan.puzzles[0].puzzle;
    (puzzle.cases, puzzle.scoring) = (Vec::new(), None);
    if !Generators::build(engine, puzzle)?.take_a_size() {
        let cause = "its own generators take no size; give one that does with --generator FILE";
        return Err(Error::message(format!("{} cannot be timed by size: {cause}", puzzle.name)));
    }
    let mut built = BuiltPlan::new(engine, plan, engine.policy.for_new_inputs())?;
    let generators = Generators::build(engine, &built.plan.puzzles[0].puzzle)?;
    let mut report = built.judge(ScheduleOptions { run_all: true, ..ScheduleOptions::default() }, advice).report;
    let BuiltPuzzle { evaluator, solutions, .. } = built.puzzles.remove(0);
    let runnable = solutions.iter().filter_map(|one| Some((one.solution, one.program.as_ref().ok()?.clone())));
    let consensus = Consensus::new(evaluator, runnable.collect());
    let mut timing = Timing::new(engine, &consensus, &generators);
    match timing.run(sizes, seeds) {
        Err(Error::Cancelled) => report.interrupted = true,
        outcome => outcome?,
    }

    let size_cap = timing.size_cap();
    if let Some(size) = size_cap.map(grouped) {
        let cause = format!("the generator gives the same inputs from size {size} on");
        report.warnings.push(format!("{cause}, so the larger sizes are not fitted"));
    }
    let growth = growths(&consensus, &timing.records, size_cap);
    results::fill(engine, &mut report, &solutions, &consensus, &timing.records, sizes)?;
    Ok((report, GrowthReport { growth, sizes: sizes.to_vec() }))
}

/// `size_cap` is the size above which the generator's inputs stop changing.
fn growths(consensus: &Consensus, records: &[SolutionTimes], size_cap: Option<u64>) -> Vec<Growth> {
    let puzzle = consensus.evaluator.puzzle;
    let (mut growths, mut fitted) = (Vec::new(), Vec::new());
    for ((solution, program), record) in consensus.solutions.iter().zip(records) {
        let points = Vec::from_iter(record.by_size.iter().map(|(&size, runs)| point(size, runs, record.sleeps())));
        let mut measured =
            Vec::from_iter(points.iter().copied().filter(|point| size_cap.is_none_or(|size| point.size <= size)));
        let (fit, limit) = (Fit::of(&measured), milliseconds(program.language.time_limit(puzzle.rules.limits.time)));
        let timeout =
            record.stop.as_ref().filter(|stop| stop.judgement.verdict() == Verdict::Tle).map(|stop| stop.size);
        // The estimate must not contradict the measurements.
        let within_measured = |size| {
            let largest_in_time = measured.last().map_or(0, |point| point.size);
            let estimate = two_figures(f64::floor(size)).max(largest_in_time);
            if timeout.is_some_and(|size| size <= estimate) { largest_in_time } else { estimate }
        };
        growths.push(Growth {
            puzzle: puzzle.name.clone(),
            solution: solution.name.clone(),
            points,
            fit: fit.curve.clone().ok(),
            doubt: fit.curve.clone().err(),
            start_ms: fit.candidates.first().map(|best| to_three_decimals(best.start_ms)),
            estimated_size: fit.size_that_takes(limit).filter(|_| size_cap.is_none()).map(within_measured),
            overtakes: Vec::new(),
        });
        measured.extend(timeout.map(|size| Point { size, seeds: 1, median_ms: limit, ..Point::default() }));
        fitted.push((measured, fit));
    }

    let series = Vec::from_iter(fitted.iter().map(|(points, fit)| Series { points, fit }));
    for (growth, chaser) in growths.iter_mut().zip(&series) {
        for ((solution, _), leader) in consensus.solutions.iter().zip(&series) {
            let (size, estimated) = match overtaking(chaser, leader) {
                Some(Overtaking::Measured(size)) => (size, false),
                Some(Overtaking::Predicted(size)) if size_cap.is_none() => (size, true),
                _ => continue,
            };
            let size = two_figures(size.ceil());
            growth.overtakes.push(Crossing { solution: solution.name.clone(), size, estimated });
        }
    }
    growths
}

/// A busy machine disturbs CPU time less, but sleep shows exactly only in wall time.
fn point(size: u64, runs: &Runs, sleeps: bool) -> Point {
    let times =
        Vec::from_iter(runs.usages.iter().map(|usage| milliseconds(if sleeps { usage.wall } else { usage.cpu })));
    Point {
        size,
        seeds: times.len(),
        median_ms: to_three_decimals(median(&times)),
        spread_ms: to_three_decimals(spread(&times)),
        memory_kib: runs.usages.iter().map(|usage| usage.memory / KIB).max().unwrap_or(0),
        checked: runs.is_checked,
    }
}
