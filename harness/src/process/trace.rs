//! Every path that the runs of a command have asked the system about.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};

use crate::sys::Lookup;

/// Each call takes some microseconds more when it is traced.
const COSTLY_CALLS: u64 = 5000;

#[derive(Default)]
pub struct Trace(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    lookups: HashSet<Lookup>,
    has_gaps: bool,
    /// In one run.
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

    /// A run has ended without a full account, as every run does on the plain path.
    pub(super) fn note_gap(&self) {
        self.seen().has_gaps = true;
    }

    /// `None` unless they are known to be all.
    pub fn lookups(&self) -> Option<Vec<Lookup>> {
        let seen = self.seen();
        (!seen.has_gaps).then(|| seen.lookups.iter().cloned().collect())
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().expect("storing does not panic")
    }
}
