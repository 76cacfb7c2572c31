//! The limits on how much work `mutate` does.

use std::time::{Duration, Instant};

pub struct WorkBounds {
    pub mutants: Option<usize>,
    pub deadline: Option<Instant>,
    pub seed: u64,
    pub runs: Option<usize>,
    pub max_size: u64,
}

impl WorkBounds {
    pub fn is_over(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

/// When to stop a mutant, on an input that takes the original `time`.
pub fn cutoff_for(time: Duration) -> Duration {
    5 * time + Duration::from_millis(100)
}
