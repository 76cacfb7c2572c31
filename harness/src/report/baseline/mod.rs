//! Compares a run with an earlier report.

mod worse;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::{CaseResult, Change, ChangeKind, Measure, Report, SolutionReport};
use crate::cache::Digest;
use crate::process::Machine;
use crate::scoring::{Expectation, Verdict};
use crate::text::{milliseconds, natural_order};

/// Noise only ever adds time, so a slowdown must show in every one of these runs.
const REMEASUREMENTS: usize = 5;

/// A case counts as slower only if it exceeds both thresholds.
#[derive(Clone, Copy)]
pub struct Thresholds {
    pub ratio: f64,
    pub floor: Duration,
}

pub struct Baseline {
    pub report: Report,
    pub thresholds: Thresholds,
    /// Everything was selected, so a solution that is missing from the run is gone.
    pub everything_selected: bool,
}

fn measure(result: &CaseResult) -> Option<Measure> {
    Some(Measure { verdict: result.verdict, time_ms: (result.own_ms() * 1e3).round() / 1e3, score: result.score })
}

fn change(kind: ChangeKind, of: &SolutionReport, before: Option<&CaseResult>, after: Option<&CaseResult>) -> Change {
    Change {
        kind,
        puzzle: of.puzzle.clone(),
        solution: of.solution.clone(),
        case: before.or(after).map(|result| result.case.clone()),
        before: before.and_then(measure),
        after: after.and_then(measure),
    }
}

/// What a comparison needs from the run, besides its report.
pub trait CurrentRun {
    /// Judges a case again with nothing else running. The numbers are indexes into the report. `None` if cancelled.
    fn judge_alone(&self, solution: usize, case: usize) -> Option<CaseResult>;
    /// The names of a puzzle's cases that other shards run. `None` if only some of its cases were selected.
    fn cases_in_other_shards(&self, puzzle: &str) -> Option<&[String]>;
}

impl Baseline {
    /// Adds the changes to `report`, which must then be settled again.
    pub fn apply(&self, report: &mut Report, run: &dyn CurrentRun) {
        let describe =
            |machine: &Machine| format!("{}, {} cores, {} {}", machine.cpu, machine.cores, machine.os, machine.arch);
        let machines = self.report.machine.as_ref().zip(report.machine.as_ref());
        if let Some((then, now)) = machines.filter(|(then, now)| then != now) {
            let (then, now) = (describe(then), describe(now));
            report.warnings.push(format!(
                "the baseline came from another kind of machine ({then}; this is {now}), so its times may mislead"
            ));
        }
        if let Some(shard) = &mut report.shard {
            // Shards that were compared with different baselines must not merge.
            let Thresholds { ratio, floor } = self.thresholds;
            shard.plan = Digest::default().add(&shard.plan).add_json(&(&self.report, ratio, floor)).finish();
        }
        let mut earlier: HashMap<_, _> =
            self.report.solutions.iter().map(|solution| (solution.label(), solution)).collect();
        let (mut changes, mut undecided) = (Vec::new(), Vec::new());
        for (number, now) in report.solutions.iter().enumerate() {
            let Some(then) = earlier.remove(&now.label()) else {
                changes.push(change(ChangeKind::New, now, None, None));
                continue;
            };
            let remeasure = |case| run.judge_alone(number, case);
            changes.extend(self.changes_in_cases(then, now, remeasure));
            undecided
                .extend(report.scoring_of(now).into_iter().flat_map(|scoring| worse::candidates(scoring, then, now)));
            let Some(elsewhere) = run.cases_in_other_shards(&now.puzzle) else { continue };
            let present: HashSet<_> = now.cases.iter().map(|result| &result.case).chain(elsewhere).collect();
            let gone = then.cases.iter().filter(|result| !present.contains(&result.case));
            changes.extend(gone.map(|result| change(ChangeKind::Gone, now, Some(result), None)));
            if then.ok && !now.expect.is_empty() {
                undecided.push(change(ChangeKind::NewlyFailing, now, None, None));
            } else if then.unmet.is_some() {
                undecided.push(change(ChangeKind::Fixed, now, None, None));
            }
        }
        if self.everything_selected {
            changes.extend(earlier.into_values().map(|solution| change(ChangeKind::Gone, solution, None, None)));
        }
        join(report.baseline.get_or_insert_default(), changes);
        match &mut report.shard {
            Some(shard) => shard.undecided = undecided,
            None => decide(report, undecided),
        }
    }

    fn changes_in_cases(
        &self,
        then: &SolutionReport,
        now: &SolutionReport,
        remeasure: impl Fn(usize) -> Option<CaseResult>,
    ) -> Vec<Change> {
        let earlier: HashMap<_, _> = then.cases.iter().map(|result| (&result.case, result)).collect();
        let (expected_then, expected_now) = (Expectation::new(&then.expect), Expectation::new(&now.expect));
        let compare = |(index, after): (usize, &CaseResult)| {
            let Some(&before) = earlier.get(&after.case) else {
                return Some(change(ChangeKind::New, now, None, Some(after)));
            };
            let was_ok = expected_then.permits(&before.case, before.verdict);
            let kind = match (was_ok, expected_now.permits(&after.case, after.verdict)) {
                (true, false) => ChangeKind::NewlyFailing,
                (false, true) if after.verdict != Verdict::Skip => ChangeKind::Fixed,
                _ => {
                    let best = self.still_slower(before, after, || remeasure(index))?;
                    return Some(change(ChangeKind::Slower, now, Some(before), Some(&best)));
                }
            };
            Some(change(kind, now, Some(before), Some(after)))
        };
        now.cases.iter().enumerate().filter_map(compare).collect()
    }

    /// Runs a slow case again alone. Returns the fastest run, if even that one is too slow.
    fn still_slower(
        &self,
        before: &CaseResult,
        after: &CaseResult,
        remeasure: impl Fn() -> Option<CaseResult>,
    ) -> Option<CaseResult> {
        let (Thresholds { ratio, floor }, before_ms) = (self.thresholds, before.own_ms());
        let is_slower =
            |now: &CaseResult| now.own_ms() > before_ms * ratio && now.own_ms() - before_ms > milliseconds(floor);
        if (before.verdict, after.verdict) != (Verdict::Ac, Verdict::Ac) || !is_slower(after) {
            return None;
        }
        log::debug!("{} is run again alone: it was slower than in the baseline", after.case);
        let again: Option<Vec<_>> = (0..REMEASUREMENTS).map(|_| remeasure().filter(is_slower)).collect();
        again?.into_iter().min_by(|a, b| a.own_ms().total_cmp(&b.own_ms()))
    }
}

/// Adds to a list of changes, keeping it in order and free of repeats.
pub fn join(changes: &mut Vec<Change>, more: Vec<Change>) {
    let order = |a: &Change, b: &Change| {
        let case = |change: &Change| change.case.clone().unwrap_or_default();
        a.kind
            .cmp(&b.kind)
            .then_with(|| natural_order(&a.puzzle, &b.puzzle))
            .then_with(|| natural_order(&a.solution, &b.solution))
            .then_with(|| natural_order(&case(a), &case(b)))
    };
    changes.extend(more);
    changes.sort_by(order);
    changes.dedup_by(|a, b| order(a, b).is_eq());
}

/// Keeps the `undecided` changes that really happened: to a score, or to whether `expect` is met. This needs the
/// results of a whole run.
pub fn decide(report: &mut Report, undecided: Vec<Change>) {
    let (score_changes, mut undecided): (Vec<_>, Vec<_>) =
        undecided.into_iter().partition(|change| change.kind == ChangeKind::Worse);
    undecided.retain(|change| {
        let has_happened =
            |now: &SolutionReport| if change.kind == ChangeKind::Fixed { now.ok } else { now.unmet.is_some() };
        report.solutions.iter().any(|now| change.is_of(now) && has_happened(now))
    });
    undecided.extend(worse::decide(report, &score_changes));
    if let Some(changes) = &mut report.baseline {
        join(changes, undecided);
    }
}

/// Drops the changes in cases that a shard ran but the whole run skips.
pub fn forget_skipped(report: &mut Report) {
    let mut skipped = HashMap::new();
    for solution in &report.solutions {
        let cases = solution.cases.iter().filter(|result| result.verdict == Verdict::Skip);
        skipped.extend(cases.map(|result| ((&solution.puzzle, &solution.solution, &result.case), measure(result))));
    }
    let Some(changes) = &mut report.baseline else { return };
    changes.retain_mut(|change| {
        let found = change.case.as_ref().and_then(|case| skipped.get(&(&change.puzzle, &change.solution, case)));
        let Some(&after) = found else { return true };
        change.after = after;
        change.kind == ChangeKind::New
    });
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    fn slower(before: f64, after: f64, alone: &[f64]) -> Option<f64> {
        let taking = |cpu_ms| CaseResult { cpu_ms, ..CaseResult::not_run("case", Verdict::Ac, None) };
        let thresholds = Thresholds { ratio: 1.5, floor: Duration::from_millis(20) };
        let baseline = Baseline { report: Report::default(), thresholds, everything_selected: true };
        let alone = RefCell::new(alone.iter());
        baseline
            .still_slower(&taking(before), &taking(after), || alone.borrow_mut().next().map(|&ms| taking(ms)))
            .map(|best| best.cpu_ms)
    }

    #[test]
    fn a_slowdown_must_exceed_both_thresholds_every_time() {
        assert_eq!(slower(50.0, 170.0, &[160.0, 150.0, 155.0, 190.0, 151.0]), Some(150.0));
        assert_eq!(slower(50.0, 170.0, &[160.0, 150.0, 155.0, 190.0, 60.0]), None);
        assert_eq!(slower(1.0, 15.0, &[15.0; 5]), None);
        assert_eq!(slower(500.0, 700.0, &[700.0; 5]), None);
    }
}
