//! Whether a solution's score is worse than the baseline's.

use std::collections::HashMap;

use crate::report::change::to_three_decimals;
use crate::report::{Change, ChangeKind, Measure, Report, SolutionReport};
use crate::scoring::{Score, Scoring, Verdict};

/// The baseline's scores that [`decide`] needs. A sum covers only the cases that both runs have, so a new case can
/// neither cause nor hide a worse score.
pub fn candidates(scoring: &Scoring, then: &SolutionReport, now: &SolutionReport) -> Vec<Change> {
    if !scoring.is_plain_sum() {
        return vec![Change { before: Some(overall(then)), ..Change::new(ChangeKind::Worse, now) }];
    }
    let earlier: HashMap<_, _> = then.cases.iter().map(|result| (&result.case, result)).collect();
    let pairs = now.cases.iter().filter_map(|after| Some((*earlier.get(&after.case)?, after)));
    pairs.map(|(before, after)| Change::on_case(ChangeKind::Worse, now, Some(before), Some(after))).collect()
}

/// Returns one change for each solution whose score is worse.
pub fn decide(report: &Report, candidates: &[Change]) -> Vec<Change> {
    let of_solution = |now: &SolutionReport| {
        let scoring = report.scoring_of(now)?;
        let own = Vec::from_iter(candidates.iter().filter(|change| change.is_of(now)));
        let (before, after) = match own.first()? {
            Change { case: None, before, .. } => ((*before)?, overall(now)),
            _ => {
                let pairs = own.iter().filter_map(|change| change.before.zip(change.after));
                let counts = |after: &Measure| after.score.is_some() || Verdict::REJECTIONS.contains(&after.verdict);
                let scored = pairs.filter(|(before, after)| before.score.is_some() && counts(after));
                scored.reduce(|sums, (before, after)| (add(sums.0, before), add(sums.1, after)))?
            }
        };
        let (before, after) = (Some(rounded(before)), Some(rounded(after)));
        let score_before = before?.score?;
        // If lower is better, a failure leaves no score at all.
        let is_worse =
            after?.score.map_or(scoring.is_plain_sum(), |score| scoring.objective.prefers(score_before, score));
        is_worse.then(|| Change { before, after, ..Change::new(ChangeKind::Worse, now) })
    };
    report.solutions.iter().filter_map(of_solution).collect()
}

fn overall(SolutionReport { verdict, score, cases, .. }: &SolutionReport) -> Measure {
    Measure {
        verdict: *verdict,
        time_ms: cases.iter().map(|result| result.own_ms()).sum(),
        score: *score,
        ..Measure::default()
    }
}

fn add(sum: Measure, more: Measure) -> Measure {
    Measure {
        verdict: sum.verdict.max(more.verdict),
        time_ms: sum.time_ms + more.time_ms,
        score: sum.score.zip(more.score).map(|(sum, more)| Score(sum.0 + more.0)),
        ..sum
    }
}

fn rounded(measure @ Measure { time_ms, score, .. }: Measure) -> Measure {
    Measure { time_ms: to_three_decimals(time_ms), score: score.map(|score| Score::rounded(score.0)), ..measure }
}
