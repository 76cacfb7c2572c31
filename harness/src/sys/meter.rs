//! Checks samples of a running program against its budget.

use std::time::Duration;

use super::message::{Budget, Ending};

/// A longer gap between samples means that the launcher was frozen, and the program may have been too.
const LONGEST_INTERVAL: Duration = Duration::from_millis(500);

/// One measurement of a running program and its descendants.
#[derive(Default)]
pub struct Sample {
    /// The CPU time so far, including that of processes that have ended.
    pub cpu: Duration,
    pub memory: u64,
    /// Some thread is running, or waiting for a core.
    pub runnable: bool,
}

/// The totals of the samples so far.
#[derive(Default)]
pub struct Meter {
    pub cpu: Duration,
    pub memory: u64,
    pub asleep: Duration,
}

/// The part of the time since the last sample that counts against the program.
pub fn counted(interval: Duration) -> Duration {
    interval.min(LONGEST_INTERVAL)
}

impl Meter {
    /// Sleep does not count while the program waits for the judge to read what it has printed.
    pub fn add(&mut self, sample: &Sample, interval: Duration, is_waiting_for_judge: impl FnOnce() -> bool) {
        let progress = sample.cpu.saturating_sub(self.cpu);
        self.cpu += progress;
        self.memory = self.memory.max(sample.memory);
        if !sample.runnable && !is_waiting_for_judge() {
            self.asleep += interval.saturating_sub(progress);
        }
    }

    /// The limit that the program has exceeded, if any.
    pub fn overrun(&self, budget: Budget) -> Option<Ending> {
        if self.memory > budget.memory {
            Some(Ending::OutOfMemory)
        } else if self.cpu > budget.cpu {
            Some(Ending::OutOfCpu)
        } else if budget.wall.is_some_and(|wall| self.cpu + self.asleep > wall) {
            Some(Ending::OutOfWall)
        } else {
            None
        }
    }
}
