//! Whether a changed program needs much more memory than its old version.

use std::cmp::Reverse;

use super::pair::{Pair, SharedCase};
use crate::error::Result;
use crate::report::{CaseResult, Change, ChangeKind, Measure};
use crate::text::{KIB, MIB};

const RATIO: f64 = 1.5;
const FLOOR_KIB: u64 = 8 * MIB / KIB;
/// A garbage collector's peak differs from run to run, so the growth must show in each of these runs.
const RUNS: usize = 3;
const CASES_TRIED: usize = 3;

/// A memory of zero means that an old report did not have it.
fn is_much_more(before: &CaseResult, after: &CaseResult) -> bool {
    let (old, new) = (before.memory_kib, after.memory_kib);
    old > 0 && new as f64 > old as f64 * RATIO && new - old > FLOOR_KIB
}

/// The change on the case where the memory grew most.
pub fn compare(pair: &mut Pair) -> Result<Option<Change>> {
    let after = |case: &SharedCase| &pair.now.cases[case.index];
    let mut suspects = Vec::from_iter(pair.cases.iter().copied().filter(|case| is_much_more(case.before, after(case))));
    suspects.sort_by_key(|case| Reverse(after(case).memory_kib - case.before.memory_kib));
    for case in suspects.into_iter().take(CASES_TRIED) {
        let runs: Option<Vec<_>> = (0..RUNS).map(|_| pair.run(case, true)).collect::<Result<_>>()?;
        let Some(runs) = runs.filter(|runs| runs.iter().all(|[before, after]| is_much_more(before, after))) else {
            continue;
        };
        let [before, after] = runs[0]
            .each_ref()
            .map(|result| Some(Measure { memory_kib: Some(result.memory_kib), ..Measure::of(result) }));
        return Ok(Some(Change {
            before,
            after,
            ..Change::on_case(ChangeKind::MoreMemory, pair.now, Some(case.before), None)
        }));
    }
    Ok(None)
}
