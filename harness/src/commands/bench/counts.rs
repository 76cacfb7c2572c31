//! Ranks each puzzle's accepted solutions by the number of instructions that they run.

use super::report::{BenchReport, Rank, Ranking};
use crate::build::Program;
use crate::engine::{BuiltPlan, Counter};
use crate::error::Result;
use crate::report::{Metric, Report, SolutionReport, to_three_decimals};
use crate::scoring::Verdict;

/// A second count shows whether the counts are steady.
const USUAL_ROUNDS: usize = 2;
/// A smaller difference can come from as little as the length of a file's name.
const SMALLEST_RATIO: f64 = 1.001;

/// `report` comes from an ordinary run, which shows which solutions are accepted.
pub fn rank(built: &BuiltPlan, report: &Report, rounds: Option<usize>) -> Result<BenchReport> {
    let (rounds, mut solutions) = (rounds.unwrap_or(USUAL_ROUNDS), report.solutions.iter());
    let mut rankings = Vec::new();
    for puzzle in &built.puzzles {
        let (counter, name) = (Counter::new(built.engine, puzzle.evaluator.puzzle)?, &puzzle.evaluator.puzzle.name);
        built.engine.progress.begin(&format!("counting {name}"), Some(puzzle.solutions.len()));
        let (mut counted, mut unranked) = (Vec::new(), Vec::new());
        for (one, solution) in puzzle.solutions.iter().zip(&mut solutions) {
            match one.program.as_ref().ok().filter(|_| solution.verdict == Verdict::Ac) {
                Some(program) => counted.push((totals(&counter, solution, program, rounds)?, solution)),
                None => unranked.push(solution.solution.clone()),
            }
            built.engine.progress.step(false);
        }
        counted.sort_by_key(|(totals, _)| totals[rounds / 2]);
        let rank = |(index, (totals, solution)): (usize, &(Vec<u64>, &SolutionReport))| Rank {
            solution: solution.solution.clone(),
            median_ms: to_three_decimals(solution.cases.iter().map(|result| result.wall_ms).sum()),
            spread_ms: 0.0,
            instructions: Some(totals[rounds / 2]),
            memory_kib: solution.cases.iter().map(|result| result.memory_kib).max().unwrap_or(0),
            ratio: to_three_decimals(totals[rounds / 2] as f64 / counted[0].0[rounds / 2] as f64),
            within_noise: index > 0 && (totals[0] as f64) < counted[index - 1].0[rounds - 1] as f64 * SMALLEST_RATIO,
        };
        let ranked = counted.iter().enumerate().map(rank).collect();
        rankings.push(Ranking {
            puzzle: name.clone(),
            rounds,
            measure: Metric::Instructions,
            ranked,
            unranked,
            flips: Vec::new(),
        });
    }
    Ok(BenchReport { bench: rankings })
}

/// The count over all the cases in each round, in ascending order.
fn totals(counter: &Counter, solution: &SolutionReport, program: &Program, rounds: usize) -> Result<Vec<u64>> {
    let (label, cases) = (solution.label(), solution.cases.len());
    Counter::check_language(&label, program)?;
    let runs = Vec::from_iter((0..rounds * cases).map(|run| (program, run % cases)));
    let mut totals = Vec::from_iter(counter.count_all(&label, &runs)?.chunks(cases).map(|round| round.iter().sum()));
    totals.sort_unstable();
    Ok(totals)
}
