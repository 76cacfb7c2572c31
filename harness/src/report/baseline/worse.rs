//! Whether a solution's score is worse than the baseline's.

use std::collections::HashMap;

use super::change;
use crate::report::{Change, ChangeKind, Measure, Report, SolutionReport};
use crate::scoring::{Score, Scoring, Verdict};

/// What [`decide`] needs of the baseline. A sum is compared over the cases that both runs have, so that a new case is
/// neither a change for the worse nor a cover for one.
pub fn candidates(scoring: &Scoring, then: &SolutionReport, now: &SolutionReport) -> Vec<Change> {
    if !scoring.is_plain_sum() {
        let before = Some(overall(then));
        return vec![Change { before, ..change(ChangeKind::Worse, now, None, None) }];
    }
    let earlier: HashMap<_, _> = then.cases.iter().map(|result| (&result.case, result)).collect();
    let pairs = now.cases.iter().filter_map(|after| Some((*earlier.get(&after.case)?, after)));
    pairs.map(|(before, after)| change(ChangeKind::Worse, now, Some(before), Some(after))).collect()
}

/// At most one change for each solution.
pub fn decide(report: &Report, candidates: &[Change]) -> Vec<Change> {
    let of_solution = |now: &SolutionReport| {
        let scoring = report.puzzles.iter().find(|puzzle| puzzle.name == now.puzzle)?.scoring.as_ref()?;
        let own = Vec::from_iter(candidates.iter().filter(|change| change.is_of(now)));
        let (before, after) = match own.first()? {
            Change { case: None, before, .. } => ((*before)?, overall(now)),
            _ => {
                let pairs = Vec::from_iter(own.iter().filter_map(|change| change.before.zip(change.after)));
                let scored = pairs
                    .into_iter()
                    .filter(|(before, after)| before.score.is_some() && (after.score.is_some() || has_failed(after)));
                scored.reduce(|sums, (before, after)| (add(sums.0, before), add(sums.1, after)))?
            }
        };
        let (before, after) = (Some(rounded(before)), Some(rounded(after)));
        let score_before = before?.score?;
        // Where less is better, a failure leaves no score at all.
        let is_worse =
            after?.score.map_or(scoring.is_plain_sum(), |score| scoring.objective.prefers(score_before, score));
        is_worse.then(|| Change { before, after, ..change(ChangeKind::Worse, now, None, None) })
    };
    report.solutions.iter().filter_map(of_solution).collect()
}

fn has_failed(measure: &Measure) -> bool {
    Verdict::REJECTIONS.contains(&measure.verdict)
}

fn overall(SolutionReport { verdict, score, cases, .. }: &SolutionReport) -> Measure {
    Measure { verdict: *verdict, time_ms: cases.iter().map(|result| result.own_ms()).sum(), score: *score }
}

fn add(sum: Measure, more: Measure) -> Measure {
    Measure {
        verdict: sum.verdict.max(more.verdict),
        time_ms: sum.time_ms + more.time_ms,
        score: sum.score.zip(more.score).map(|(sum, more)| Score(sum.0 + more.0)),
    }
}

fn rounded(Measure { verdict, time_ms, score }: Measure) -> Measure {
    Measure { verdict, time_ms: (time_ms * 1e3).round() / 1e3, score: score.map(|score| Score::rounded(score.0)) }
}
