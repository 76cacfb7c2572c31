//! Works out the changes between an earlier run's results and a report. Nothing here runs a program.

mod speed;
mod worse;

use std::collections::{HashMap, HashSet};

use super::{CaseResult, Change, ChangeKind, Measure, Report, SolutionReport};
use crate::scoring::{Expectation, Verdict};
use crate::text::natural_order;

/// How a case relates to the earlier run's case of the same name.
#[derive(Clone, Copy, PartialEq)]
pub enum CaseHistory {
    Same,
    Changed,
    New,
}

/// The changes found so far.
#[derive(Default)]
pub struct Differences {
    pub changes: Vec<Change>,
    /// Possible changes to a whole solution, which only the results of all the shards can settle.
    pub undecided: Vec<Change>,
}

impl Differences {
    /// Adds the changes of verdict and score between two results of one solution.
    pub fn add_verdicts(
        &mut self,
        report: &Report,
        then: &SolutionReport,
        now: &SolutionReport,
        history: impl Fn(&str) -> CaseHistory,
    ) {
        if (then.is_skipped() || now.is_skipped()) && then.verdict != now.verdict {
            let [before, after] = [then, now].map(|one| Some(Measure { verdict: one.verdict, ..Measure::default() }));
            // In the same job, only the change itself can be why a solution that passed is no longer judged.
            let is_lost = report.is_against() && then.verdict == Verdict::Ac;
            let kind = if is_lost { ChangeKind::NewlyFailing } else { ChangeKind::Changed };
            self.changes.push(Change { before, after, ..Change::new(kind, now) });
        }
        let earlier: HashMap<_, _> = then.cases.iter().map(|result| (&result.case, result)).collect();
        let (expected_then, expected_now) = (Expectation::new(&then.expect), Expectation::new(&now.expect));
        for after in &now.cases {
            let history = history(&after.case);
            let Some(&before) = earlier.get(&after.case).filter(|_| history != CaseHistory::New) else {
                self.changes.push(Change::on_case(ChangeKind::New, now, None, Some(after)));
                continue;
            };
            let was_ok = expected_then.permits(&before.case, before.verdict);
            let (kind, before) = match (was_ok, expected_now.permits(&after.case, after.verdict)) {
                (true, false) => (ChangeKind::NewlyFailing, Some(before)),
                // Nothing is known about a case that the old program could not be judged on, or that it only ran on.
                (false, false)
                    if [Verdict::Je, Verdict::NoAns].contains(&before.verdict) && after.verdict != before.verdict =>
                {
                    (ChangeKind::NewlyFailing, Some(before))
                }
                (false, false) if history == CaseHistory::Changed => (ChangeKind::NewlyFailing, None),
                (false, false) => (ChangeKind::StillFailing, Some(before)),
                _ if [before.verdict, after.verdict].contains(&Verdict::Skip) => continue,
                (false, true) => (ChangeKind::Fixed, Some(before)),
                (true, true) if before.verdict != after.verdict => (ChangeKind::Changed, Some(before)),
                (true, true) => continue,
            };
            self.changes.push(Change::on_case(kind, now, before, Some(after)));
        }
        self.undecided
            .extend(report.scoring_of(now).into_iter().flat_map(|scoring| worse::candidates(scoring, then, now)));
    }

    /// Adds the possible changes in whether a solution gets the failure or the score that `expect` requires.
    pub fn add_expectation(&mut self, now: &SolutionReport, was_unmet: bool) {
        let kinds: &[_] = match was_unmet {
            true => &[ChangeKind::Fixed, ChangeKind::StillFailing],
            false if now.expect.is_empty() => &[],
            false => &[ChangeKind::NewlyFailing],
        };
        self.undecided.extend(kinds.iter().map(|&kind| Change::new(kind, now)));
    }

    /// Adds the `earlier` results whose cases are neither in this run nor in `other_shards`.
    pub fn add_gone_cases(&mut self, earlier: &[CaseResult], now: &SolutionReport, other_shards: &[String]) {
        let present: HashSet<_> = now.cases.iter().map(|result| &result.case).chain(other_shards).collect();
        let gone = earlier.iter().filter(|result| !present.contains(&result.case));
        self.changes.extend(gone.map(|result| Change::on_case(ChangeKind::Gone, now, Some(result), None)));
    }

    /// Puts the changes into the report, which must then be settled again.
    pub fn add_to(self, report: &mut Report) {
        join(report.baseline.get_or_insert_default(), self.changes);
        match &mut report.shard {
            Some(shard) => shard.undecided = self.undecided,
            None => decide(report, self.undecided),
        }
    }
}

/// Adds to a list of changes, keeping it in order and free of repeats.
pub fn join(changes: &mut Vec<Change>, more: Vec<Change>) {
    let order = |a: &Change, b: &Change| {
        let [first, second] = [a, b].map(|change| change.case.as_deref().unwrap_or_default());
        a.kind
            .cmp(&b.kind)
            .then_with(|| natural_order(&a.puzzle, &b.puzzle))
            .then_with(|| natural_order(&a.solution, &b.solution))
            .then_with(|| natural_order(first, second))
    };
    changes.extend(more);
    changes.sort_by(order);
    changes.dedup_by(|a, b| order(a, b).is_eq());
}

/// Keeps the `undecided` changes that really happened: to a solution's speed, to its score, or to whether `expect` is
/// met. This needs the results of a whole run.
pub fn decide(report: &mut Report, mut undecided: Vec<Change>) {
    let totals = Vec::from_iter(undecided.extract_if(.., |change| change.speed.is_some()));
    let scores = Vec::from_iter(undecided.extract_if(.., |change| change.kind == ChangeKind::Worse));
    let by_label: HashMap<_, _> = report.solutions.iter().map(|solution| (solution.label(), solution)).collect();
    undecided.retain(|change| {
        let now = by_label.get(&change.label());
        now.is_some_and(|now| if change.kind == ChangeKind::Fixed { now.ok } else { now.unmet.is_some() })
    });
    undecided.extend(worse::decide(report, &scores));
    let mut totals = speed::decide(totals, report.is_against());
    // A baseline lists each case that is slower or faster, so the total of one case would say the same again.
    let has_one_case = |total: &Change| by_label.get(&total.label()).is_some_and(|now| now.cases.len() == 1);
    totals.retain(|total| match total.kind {
        _ if report.is_against() => true,
        // That is from a single run, which gives no interval.
        ChangeKind::Similar => false,
        kind => kind == ChangeKind::Unclear || !has_one_case(total),
    });
    undecided.extend(totals.extract_if(.., |total| total.kind < ChangeKind::Unclear));
    if let Some(comparison) = &mut report.comparison {
        join(&mut comparison.timings, totals);
    }
    if let Some(changes) = &mut report.baseline {
        join(changes, undecided);
    }
}

/// Drops the changes in cases that a shard ran but the whole run skips.
pub fn forget_skipped(report: &mut Report) {
    let mut skipped = HashMap::new();
    for solution in &report.solutions {
        let cases = solution.cases.iter().filter(|result| result.verdict == Verdict::Skip);
        skipped.extend(cases.map(|result| ((&solution.puzzle, &solution.solution, &result.case), Measure::of(result))));
    }
    let Some(changes) = &mut report.baseline else { return };
    changes.retain_mut(|change| {
        let found = change.case.as_ref().and_then(|case| skipped.get(&(&change.puzzle, &change.solution, case)));
        let Some(&after) = found else { return true };
        change.after = Some(after);
        change.kind == ChangeKind::New
    });
}
