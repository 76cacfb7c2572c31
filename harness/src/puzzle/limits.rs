//! Limits on time, memory and output.

use std::time::Duration;

use crate::text::{GIB, MIB};

#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident memory, in bytes.
    pub memory: u64,
    pub output: Option<u64>,
    /// What the program writes to stderr counts towards the output limit.
    pub counts_stderr: bool,
    /// The time that the program sleeps counts towards the time limit.
    pub counts_sleep: bool,
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(Duration::from_secs(2), 256 * MIB, None)
    }
}

impl Limits {
    /// Sanitizers and overflow checks need about this many times as long.
    pub const CHECKED_TIME_FACTOR: u32 = 5;

    pub fn for_checked_build(self) -> Self {
        Self { time: self.time * Self::CHECKED_TIME_FACTOR, memory: self.memory * 4, ..self }
    }
    pub const fn new(time: Duration, memory: u64, output: Option<u64>) -> Self {
        Self { time, memory, output, counts_stderr: false, counts_sleep: false }
    }

    /// The output limit for a case whose answer has this size.
    pub fn output_for(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(2 * answer_size))
    }

    /// The deadline for a program that waits instead of computing.
    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }
}

/// Limits for compilers and helpers.
#[derive(Clone, Copy, Debug, Hash)]
pub struct HelperLimits {
    pub compile_time: Duration,
    /// The limits of checkers, interactors, validators and generators.
    pub run: Limits,
}

impl Default for HelperLimits {
    fn default() -> Self {
        let run = Limits::new(Duration::from_secs(10), 2 * GIB, Some(GIB));
        Self { compile_time: Duration::from_secs(60), run }
    }
}

/// How a time limit is inferred: the slowest run that must pass, times `multiplier`, rounded up to `resolution`.
#[derive(Clone, Copy, Debug)]
pub struct TimeLimitInference {
    pub multiplier: f64,
    pub resolution: Duration,
}
