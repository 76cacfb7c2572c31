//! Every path that the runs of a command have asked the system about.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};

use crate::sys::Lookup;

#[derive(Default)]
pub struct Trace(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    lookups: HashSet<Lookup>,
    has_gaps: bool,
}

impl Trace {
    pub(super) fn add(&self, lookups: Vec<Lookup>) {
        self.seen().lookups.extend(lookups);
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
