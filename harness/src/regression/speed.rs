//! Whether a changed program is slower or faster than its old version.
//!
//! The two run in turn, so that a change in the machine's load reaches both. Each round gives one ratio for each case,
//! and one for their total. Rounds are added until the intervals around the median ratios give a clear answer.

use std::time::{Duration, Instant};

use serde::Serialize;

use super::interval::{SAMPLES_FOR_CONFIDENCE, around_median};
use super::pair::{Pair, SharedCase};
use crate::engine::Counter;
use crate::error::Result;
use crate::report::baseline::Differences;
use crate::report::{Change, ChangeKind, Measure, Metric, Speed, to_three_decimals};

/// After this long, a solution gets only the rounds that it must have.
const BUDGET: Duration = Duration::from_secs(10);
const FEWEST_ROUNDS: usize = 5;
const MOST_ROUNDS: usize = 300;
/// A second count shows whether the counts are steady.
const FEWEST_COUNTS: usize = 2;
/// The system may report a time of zero for a very short run.
const LEAST_COST: f64 = 0.01;

/// A slowdown must exceed both the ratio and the floor. The floors are in milliseconds or in instructions.
#[derive(Serialize)]
pub struct Thresholds {
    pub metric: Metric,
    pub ratio: f64,
    pub floor: f64,
    /// For a solution's total, this is added to the floor once for each case.
    pub floor_per_case: f64,
}

/// The old cost and the new cost.
type Sample = [f64; 2];

struct Timing<'a> {
    thresholds: &'a Thresholds,
    /// The cases that have passed in every run, each with its samples.
    cases: Vec<(SharedCase<'a>, Vec<Sample>)>,
    /// How many rounds have run every case.
    whole_rounds: usize,
    /// Whether the old program runs too. If not, each sample has the baseline's time.
    are_paired: bool,
    started: Instant,
}

/// Adds the solution's total, and the cases that stand out.
pub fn compare(pair: &mut Pair, thresholds: &Thresholds, differences: &mut Differences) -> Result<()> {
    let (label, are_paired) = (pair.now.label(), pair.old_program.is_some());
    let counter = (thresholds.metric == Metric::Instructions)
        .then(|| Counter::new(pair.engine, pair.entrant.puzzle.evaluator.puzzle));
    let counter = counter.transpose()?;
    // With a baseline, the run that was judged shows which cases are worth running again.
    let first_sample = |case: &SharedCase| [case.before, &pair.now.cases[case.index]].map(|result| result.own_ms());
    let cases = pair.cases.iter().map(|case| (*case, Vec::from_iter((!are_paired).then(|| first_sample(case)))));
    let mut timing = Timing {
        thresholds,
        cases: cases.collect(),
        whole_rounds: usize::from(!are_paired),
        are_paired,
        started: Instant::now(),
    };
    pair.engine.progress.begin(&format!("comparing {label} with its old version"), None);
    for round in 0.. {
        let (wanted, is_whole) = timing.next_round(round);
        if wanted.is_empty() {
            break;
        }
        let cases = Vec::from_iter(wanted.iter().map(|&at| timing.cases[at].0));
        let samples = match &counter {
            Some(counter) => count(pair, counter, &cases)?,
            None => time(pair, &cases, round)?,
        };
        timing.add_round(&wanted, samples, round);
        timing.whole_rounds = if is_whole { round + 1 } else { timing.whole_rounds };
        pair.engine.progress.step(false);
    }
    if !timing.cases.is_empty() {
        log::debug!("{label} and its old version ran on every case in {} rounds", timing.whole_rounds);
        timing.report(pair, differences);
    }
    Ok(())
}

fn time(pair: &mut Pair, cases: &[SharedCase], round: usize) -> Result<Vec<Option<Sample>>> {
    // The second of two runs finds the files in memory, so each version goes first in half of them.
    let runs = cases.iter().map(|&case| pair.run(case, (round + case.index).is_multiple_of(2)));
    runs.map(|run| Ok(run?.map(|results| results.map(|result| result.own_ms())))).collect()
}

fn count(pair: &Pair, counter: &Counter, cases: &[SharedCase]) -> Result<Vec<Option<Sample>>> {
    let (label, new_program) = (pair.now.label(), pair.entrant.solution.program.as_deref().ok());
    let programs = Vec::from_iter(pair.old_program.into_iter().chain(new_program));
    programs.iter().try_for_each(|program| Counter::check_language(&label, program))?;
    let runs = Vec::from_iter(cases.iter().flat_map(|case| programs.iter().map(|&program| (program, case.index))));
    Ok(counter.count_all(&label, &runs)?.chunks(2).map(|counts| Some([counts[0] as f64, counts[1] as f64])).collect())
}

impl Timing<'_> {
    /// The cases that need another run, and whether they are run for the total.
    fn next_round(&self, round: usize) -> (Vec<usize>, bool) {
        let (all, totals) = (0..self.cases.len(), self.totals());
        if totals.is_empty() || self.whole_rounds >= round && self.needs_more(&totals, all.len(), round) {
            return (all.collect(), true);
        }
        let total = self.speed(&totals, all.len());
        let is_wanted = |samples: &[Sample]| self.stands_out(samples, total) && self.needs_more(samples, 0, round);
        (all.filter(|&at| is_wanted(&self.cases[at].1)).collect(), false)
    }

    fn add_round(&mut self, wanted: &[usize], samples: Vec<Option<Sample>>, round: usize) {
        for (&at, sample) in wanted.iter().zip(samples).rev() {
            // The judged run was beside other programs, so it does not count once there is a better sample.
            if round == 0 {
                self.cases[at].1.clear();
            }
            match sample {
                Some(sample) => self.cases[at].1.push(sample),
                None => drop(self.cases.remove(at)),
            }
        }
    }

    fn totals(&self) -> Vec<Sample> {
        let rounds = self.cases.iter().map(|(_, samples)| samples.len()).min().unwrap_or(0).min(self.whole_rounds);
        let total = |round: usize| [0, 1].map(|side| self.cases.iter().map(|(_, samples)| samples[round][side]).sum());
        (0..rounds).map(total).collect()
    }

    /// `summed_cases` is the number of cases in a total, or 0 for the samples of one case.
    fn speed(&self, samples: &[Sample], summed_cases: usize) -> Speed {
        let ratios = samples.iter().map(|[old, new]| new.max(LEAST_COST) / old.max(LEAST_COST));
        let [ratio_low, ratio, ratio_high] = around_median(ratios).map(to_three_decimals);
        let floor = self.thresholds.floor + self.thresholds.floor_per_case * summed_cases as f64;
        let limit = 1.0 + floor / median_cost(samples, 0);
        Speed { ratio, ratio_low, ratio_high, ratio_limit: to_three_decimals(limit.max(self.thresholds.ratio)) }
    }

    /// Whether a case may be slower or faster in a way that the total does not show.
    fn stands_out(&self, samples: &[Sample], total: Speed) -> bool {
        let case = self.speed(samples, 0);
        let compared_with_total = Speed { ratio: case.ratio / total.ratio, ratio_limit: self.thresholds.ratio, ..case };
        case.is_outside_limits()
            && (!self.are_paired || !total.is_outside_limits() || compared_with_total.is_outside_limits())
    }

    fn needs_more(&self, samples: &[Sample], summed_cases: usize, rounds_done: usize) -> bool {
        let (kind, runs) = (self.speed(samples, summed_cases).clear_kind(), samples.len());
        let is_difference = matches!(kind, Some(ChangeKind::Slower | ChangeKind::Faster));
        if !self.are_paired {
            // Noise only ever adds time, so a slowdown must show in every run.
            return is_difference && rounds_done < FEWEST_ROUNDS;
        } else if self.thresholds.metric == Metric::Instructions {
            return runs < if kind.is_some() { FEWEST_COUNTS } else { SAMPLES_FOR_CONFIDENCE };
        }
        let has_time = self.started.elapsed() < BUDGET && rounds_done < MOST_ROUNDS;
        match kind {
            None => has_time || runs < SAMPLES_FOR_CONFIDENCE,
            Some(_) => runs < if is_difference && has_time { SAMPLES_FOR_CONFIDENCE } else { FEWEST_ROUNDS },
        }
    }

    fn report(&self, pair: &Pair, differences: &mut Differences) {
        let change = |kind, samples: &[Sample], speed| {
            let [before, after] =
                [0, 1].map(|side| Some(Measure::of_cost(median_cost(samples, side), self.thresholds.metric)));
            Change { before, after, speed: Some(speed), ..Change::new(kind, pair.now) }
        };
        let totals = self.totals();
        let total = self.speed(&totals, self.cases.len());
        differences.undecided.push(change(ChangeKind::Unclear, &totals, total));
        for (case, samples) in self.cases.iter().filter(|(_, samples)| self.stands_out(samples, total)) {
            let speed = self.speed(samples, 0);
            if let Some(kind) = speed.clear_kind() {
                differences
                    .changes
                    .push(Change { case: Some(case.before.case.clone()), ..change(kind, samples, speed) });
            }
        }
    }
}

/// `side` is 0 for the old version, and 1 for the new.
fn median_cost(samples: &[Sample], side: usize) -> f64 {
    around_median(samples.iter().map(|sample| sample[side]))[1].max(LEAST_COST)
}
