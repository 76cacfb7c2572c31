//! Which cases need not be run. More results never take a case off the list, so the schedule, each shard and the final
//! report agree.

use std::collections::HashMap;

use super::grading::{GradesByCase, Passing};
use super::{CaseGrade, Member, Scoring, Verdict};

/// After this many timeouts, a solution's later cases are skipped.
const TIMEOUTS_BEFORE_SKIPPING: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    /// The case is in no group, and the solution has had too many timeouts.
    AfterTimeouts,
    /// The score of the case's group can no longer change.
    Settled,
    NeedFailed,
}

impl Skip {
    pub fn reason(self) -> String {
        let cause = match self {
            Self::AfterTimeouts => format!("after {TIMEOUTS_BEFORE_SKIPPING} timeouts"),
            Self::Settled => "because the group's score can no longer change".to_owned(),
            Self::NeedFailed => "because a group that it needs has failed".to_owned(),
        };
        format!("{cause}; --run-all runs every case")
    }
}

impl Scoring {
    /// For each case, why it is skipped. A case in several groups is run if any of them needs its result.
    pub fn skips(&self, results: &[CaseGrade]) -> Vec<Option<Skip>> {
        let cases = GradesByCase::new(results);
        let passing = self.passing(&cases);
        let mut of_grouped: HashMap<&str, Option<Skip>> = HashMap::new();
        for group in &self.groups {
            let is_blocked = matches!(group.worst_need(&passing), Some((Passing::No, _)));
            let mut skip = is_blocked.then_some(Skip::NeedFailed);
            for case in group.cases() {
                let for_all = of_grouped.entry(case).or_insert(skip);
                *for_all = skip.and(*for_all);
                if skip.is_none() && group.ends_at(cases.grade(case)) {
                    skip = Some(Skip::Settled);
                }
            }
        }
        let mut timeouts = 0;
        let of_case = |result: &CaseGrade| {
            of_grouped.get(result.case).copied().unwrap_or_else(|| {
                let skip = (timeouts >= TIMEOUTS_BEFORE_SKIPPING).then_some(Skip::AfterTimeouts);
                timeouts += usize::from(result.grade.verdict == Verdict::Tle);
                skip
            })
        };
        results.iter().map(of_case).collect()
    }

    /// For each case in a group, a rank that puts it after the cases whose failure could cause it to be skipped.
    pub fn running_order(&self) -> HashMap<&str, u32> {
        let members = self.groups.iter().flat_map(|group| &group.members);
        let mut order = HashMap::new();
        for (rank, member) in (1..).zip(members) {
            if let Member::Case(name) = member {
                order.entry(name.as_str()).or_insert(rank);
            }
        }
        order
    }
}
