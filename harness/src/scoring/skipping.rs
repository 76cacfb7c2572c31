//! Which cases of a scored puzzle need not be run. Learning more results never takes a case off the list, so the
//! schedule, each shard and the final report agree.

use std::collections::HashMap;

use super::grading::{Cases, Passing};
use super::verdict::Verdict;
use super::{CaseGrade, Member, Scoring};

/// After this many timeouts, a solution's later cases are skipped.
pub const TIMEOUTS_BEFORE_SKIPPING: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    /// For a case in no group.
    AfterTimeouts,
    /// The score of its group is.
    Settled,
    NeedFailed,
}

impl Skip {
    pub fn reason(self) -> String {
        let cause = match self {
            Self::AfterTimeouts => format!("after {TIMEOUTS_BEFORE_SKIPPING} timeouts"),
            Self::Settled => "as the group's score is settled".to_owned(),
            Self::NeedFailed => "as a group that it needs has failed".to_owned(),
        };
        format!("{cause}; --run-all runs every case")
    }
}

impl Scoring {
    /// For each case, why it is skipped. One that is in several groups is run if any of them wants it.
    pub fn skips(&self, seen: &[CaseGrade]) -> Vec<Option<Skip>> {
        let cases = Cases::new(seen);
        let passing = self.passing(&cases);
        let mut of_grouped: HashMap<&str, Option<Skip>> = HashMap::new();
        for group in &self.groups {
            let is_barred = matches!(group.worst_need(&passing), Some((Passing::No, _)));
            let mut skip = is_barred.then_some(Skip::NeedFailed);
            for case in group.cases() {
                let for_all = of_grouped.entry(case).or_insert(skip);
                *for_all = skip.and(*for_all);
                if skip.is_none() && group.ends_at(cases.grade(case)) {
                    skip = Some(Skip::Settled);
                }
            }
        }
        let mut timeouts = 0;
        let of_case = |seen: &CaseGrade| {
            of_grouped.get(seen.case).copied().unwrap_or_else(|| {
                let skip = (timeouts >= TIMEOUTS_BEFORE_SKIPPING).then_some(Skip::AfterTimeouts);
                timeouts += usize::from(seen.grade.verdict == Verdict::Tle);
                skip
            })
        };
        seen.iter().map(of_case).collect()
    }

    /// For each case in a group, a rank that puts it after the cases that could spare it.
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
