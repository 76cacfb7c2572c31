//! The paths that a command's runs have opened or looked for.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};

use crate::sys::Lookup;

/// Tracing adds some microseconds to each call, so this many calls make a run measurably slower.
const COSTLY_CALLS: u64 = 5000;

#[derive(Default)]
pub struct Trace(Mutex<Collected>);

#[derive(Default)]
struct Collected {
    lookups: HashSet<Lookup>,
    has_gaps: bool,
    /// The most traced calls in any one run.
    most_calls: u64,
}

impl Trace {
    pub(super) fn add(&self, lookups: Vec<Lookup>, calls: u64) {
        let mut seen = self.seen();
        seen.lookups.extend(lookups);
        seen.most_calls = seen.most_calls.max(calls);
    }

    pub(super) fn is_costly(&self) -> bool {
        self.seen().most_calls >= COSTLY_CALLS
    }

    /// Records that a run was not fully traced, which is always so on the plain path.
    pub(super) fn note_gap(&self) {
        self.seen().has_gaps = true;
    }

    /// `None` if some lookups may be missing.
    pub fn lookups(&self) -> Option<Vec<Lookup>> {
        let seen = self.seen();
        (!seen.has_gaps).then(|| seen.lookups.iter().cloned().collect())
    }

    fn seen(&self) -> MutexGuard<'_, Collected> {
        self.0.lock().expect("storing does not panic")
    }
}
