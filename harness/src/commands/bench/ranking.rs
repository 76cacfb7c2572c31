//! Ranks each puzzle's accepted solutions over repeated runs.

use std::time::{Duration, Instant};

use super::report::{BenchReport, Flip, Rank, Ranking};
use super::statistics::{MANY_TESTS, ONE_TEST, is_clearly_faster, median, spread};
use crate::engine::BuiltPlan;
use crate::report::{CaseResult, Metric, Report, SolutionReport, to_three_decimals};
use crate::scoring::Verdict;

const USUAL_ROUNDS: usize = 15;
const FEWEST_ROUNDS: usize = 5;

/// Without `--runs`, a slow puzzle gets only as many rounds as fit in this time.
const USUAL_TIME: Duration = Duration::from_secs(20);

struct Contender {
    /// The solution's index in the report.
    solution: usize,
    /// The results by case, then by round.
    runs: Vec<Vec<CaseResult>>,
}

impl Contender {
    fn times(&self, case: usize) -> Vec<f64> {
        self.runs[case].iter().map(|run| run.wall_ms).collect()
    }

    fn totals(&self) -> Vec<f64> {
        (0..self.runs[0].len()).map(|round| self.runs.iter().map(|runs| runs[round].wall_ms).sum()).collect()
    }
}

/// `report` comes from a first run, which is the warm-up and shows which solutions are accepted.
pub fn rank(built: &BuiltPlan, report: &mut Report, rounds: Option<usize>) -> BenchReport {
    let mut rankings = Vec::new();
    for puzzle in &report.puzzles {
        let members: Vec<_> =
            (0..report.solutions.len()).filter(|&index| report.solutions[index].puzzle == puzzle.name).collect();
        let right = members.iter().filter(|&&index| report.solutions[index].verdict == Verdict::Ac);
        let mut contenders: Vec<_> = right
            .map(|&solution| Contender { solution, runs: vec![Vec::new(); report.solutions[solution].cases.len()] })
            .collect();
        let Some(rounds) = measure(built, &puzzle.name, &mut contenders, &mut report.solutions, rounds) else {
            report.interrupted = true;
            break;
        };
        contenders.sort_by(|a, b| median(&a.totals()).total_cmp(&median(&b.totals())));
        let unranked = members.iter().filter(|&&index| contenders.iter().all(|contender| contender.solution != index));
        rankings.push(Ranking {
            puzzle: puzzle.name.clone(),
            rounds,
            measure: Metric::Time,
            ranked: ranks(&contenders, &report.solutions),
            unranked: unranked.map(|&index| report.solutions[index].solution.clone()).collect(),
            flips: flips(&contenders, &report.solutions),
        });
        for contender in contenders {
            for (result, mut runs) in report.solutions[contender.solution].cases.iter_mut().zip(contender.runs) {
                runs.sort_by(|a, b| a.wall_ms.total_cmp(&b.wall_ms));
                *result = runs.swap_remove(runs.len() / 2);
            }
        }
    }
    report.settle();
    BenchReport { bench: rankings }
}

/// Returns the number of rounds, unless cancelled. A contender that fails even once drops out.
fn measure(
    built: &BuiltPlan,
    puzzle: &str,
    contenders: &mut Vec<Contender>,
    solutions: &mut [SolutionReport],
    wanted: Option<usize>,
) -> Option<usize> {
    let (progress, entrants) = (&built.engine.progress, built.entrants());
    let most = wanted.unwrap_or(USUAL_ROUNDS);
    let cases = contenders.first().map_or(0, |contender| contender.runs.len());
    progress.begin(&format!("timing {puzzle}"), Some(most));
    let started = Instant::now();
    for round in 0..most {
        if contenders.is_empty() || wanted.is_none() && round >= FEWEST_ROUNDS && started.elapsed() > USUAL_TIME {
            return Some(round);
        }
        for case in 0..cases {
            // The order changes each time, so that changes in the machine's load affect all solutions equally.
            let first = (round + case) % contenders.len().max(1);
            let (later, sooner) = contenders.split_at_mut(first);
            for contender in sooner.iter_mut().chain(later) {
                let result = built.engine.judge_again(entrants[contender.solution], case).ok()?;
                if result.verdict == Verdict::Ac {
                    contender.runs[case].push(result);
                } else {
                    solutions[contender.solution].cases[case] = result;
                }
            }
            contenders.retain(|contender| contender.runs[case].len() > round);
        }
        progress.step(false);
    }
    Some(most)
}

fn ranks(contenders: &[Contender], solutions: &[SolutionReport]) -> Vec<Rank> {
    let totals: Vec<_> = contenders.iter().map(Contender::totals).collect();
    let rank = |(index, contender): (usize, &Contender)| Rank {
        solution: solutions[contender.solution].solution.clone(),
        median_ms: to_three_decimals(median(&totals[index])),
        spread_ms: to_three_decimals(spread(&totals[index])),
        instructions: None,
        memory_kib: contender.runs.iter().flatten().map(|run| run.memory_kib).max().unwrap_or(0),
        ratio: to_three_decimals(median(&totals[index]) / median(&totals[0])),
        within_noise: index > 0 && !is_clearly_faster(&totals[index - 1], &totals[index], ONE_TEST),
    };
    contenders.iter().enumerate().map(rank).collect()
}

fn flips(contenders: &[Contender], solutions: &[SolutionReport]) -> Vec<Flip> {
    let mut flips = Vec::new();
    for (index, ahead) in contenders.iter().enumerate() {
        for behind in &contenders[index + 1..] {
            for case in (0..ahead.runs.len())
                .filter(|&case| is_clearly_faster(&behind.times(case), &ahead.times(case), MANY_TESTS))
            {
                flips.push(Flip {
                    case: ahead.runs[case][0].case.clone(),
                    faster: solutions[behind.solution].solution.clone(),
                    faster_ms: median(&behind.times(case)),
                    slower: solutions[ahead.solution].solution.clone(),
                    slower_ms: median(&ahead.times(case)),
                });
            }
        }
    }
    flips
}
