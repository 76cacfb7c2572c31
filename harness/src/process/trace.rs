//! The paths that a command's runs have opened or looked for.

use std::collections::HashSet;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::sys::Lookup;

/// Tracing adds some microseconds to each call, so this many calls make a run measurably slower.
const COSTLY_CALLS: u64 = 5000;

#[derive(Default)]
pub struct Trace {
    lookups: Mutex<HashSet<Lookup>>,
    has_gaps: AtomicBool,
    is_costly: AtomicBool,
}

impl Trace {
    pub(super) fn add(&self, lookups: Vec<Lookup>, calls: u64) {
        self.lookups.lock().expect("storing does not panic").extend(lookups);
        self.is_costly.fetch_or(calls >= COSTLY_CALLS, SeqCst);
    }

    pub(super) fn is_costly(&self) -> bool {
        self.is_costly.load(SeqCst)
    }

    /// Records that a run was not fully traced, which is always so on the plain path.
    pub(super) fn note_gap(&self) {
        self.has_gaps.store(true, SeqCst);
    }

    /// `None` if some lookups may be missing.
    pub fn lookups(&self) -> Option<Vec<Lookup>> {
        let lookups = self.lookups.lock().expect("storing does not panic");
        (!self.has_gaps.load(SeqCst)).then(|| lookups.iter().cloned().collect())
    }
}
