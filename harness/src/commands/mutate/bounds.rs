//! The limits on how much work `mutate` does.

use std::time::{Duration, Instant};

pub struct Bounds {
    pub mutants: Option<usize>,
    pub deadline: Option<Instant>,
    /// These three are for the generator.
    pub seed: u64,
    pub runs: Option<usize>,
    pub max_size: u64,
}

impl Bounds {
    pub fn is_over(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// Where a mutant is stopped on an input that takes the original `time`.
pub fn cutoff_for(time: Duration) -> Duration {
    5 * time + Duration::from_millis(100)
}
