//! Measures a program and its descendants by sampling `/proc`.

use std::collections::BTreeMap;
use std::time::Duration;

use rustix::process::Pid;

use super::procfs::{self, ProcessStatus};
use crate::sys::message::Budget;
use crate::sys::meter::Sample;
use crate::sys::unix::platform::Reaped;

/// The last sample of a process, which may have ended since.
#[derive(Default)]
struct LastSeen {
    cpu: Duration,
    faults: u64,
    /// An estimate for similar processes that started and ended between two samples.
    unseen_cpu: Duration,
}

/// The kernel does not count a child whose parent does not wait for it, for example by ignoring SIGCHLD. If a program
/// loses children in this way, their time is estimated from the samples.
#[derive(Default)]
pub struct TreeSampler {
    last_seen: BTreeMap<i32, LastSeen>,
    /// For how many samples in a row the kernel's totals were lower than what had been seen.
    shortfalls: u32,
    loses_children: bool,
    last_shares: Vec<(Pid, u64)>,
    /// Up to this total, the processes' shares of memory are not needed. Reading them takes milliseconds.
    memory_threshold: u64,
}

impl TreeSampler {
    pub fn new(budget: Budget) -> Self {
        Self { memory_threshold: if budget.ignores_peak { budget.memory } else { 0 }, ..Self::default() }
    }

    pub fn sample(&mut self, reaped: Reaped, interval: Duration) -> Sample {
        let processes = procfs::descendants();
        let running: Vec<_> =
            processes.iter().filter(|process| is_runnable(process)).map(|process| process.id).collect();
        self.record(&processes, &running, interval);
        self.look_for_losses(&processes, reaped);

        let recorded = reaped.cpu + processes.iter().map(|process| process.own_cpu + process.reaped_cpu).sum();
        let estimate = |last: &LastSeen| last.cpu + last.unseen_cpu * u32::from(self.loses_children);
        Sample {
            cpu: recorded.max(self.last_seen.values().map(estimate).sum()),
            memory: self.memory(processes),
            runnable: !running.is_empty(),
        }
    }

    fn record(&mut self, processes: &[ProcessStatus], running: &[Pid], interval: Duration) {
        // With more of them running than there are cores, each had only a part of the interval.
        let share = match running.len() as u32 {
            0 | 1 => interval,
            count => {
                interval * count.min(rustix::thread::sched_getaffinity(None).map_or(1, |cores| cores.count())) / count
            }
        };
        for process in processes {
            let last = self.last_seen.entry(process.id.as_raw_pid()).or_insert_with(|| {
                let ran_for = if running.contains(&process.id) { share } else { Duration::ZERO };
                LastSeen { unseen_cpu: ran_for.saturating_sub(process.own_cpu), ..LastSeen::default() }
            });
            (last.cpu, last.faults) = (process.own_cpu, process.own_faults);
        }
    }

    /// Page faults reveal lost children, because they are counted exactly and every process has some.
    fn look_for_losses(&mut self, processes: &[ProcessStatus], reaped: Reaped) {
        let recorded: u64 = processes.iter().map(|process| process.own_faults + process.reaped_faults).sum();
        let seen: u64 = self.last_seen.values().map(|last| last.faults).sum();
        // A child that is reaped while the sample is taken is missing from that one.
        self.shortfalls = if reaped.page_faults + recorded < seen { self.shortfalls + 1 } else { 0 };
        self.loses_children |= self.shortfalls > 2 || processes.iter().any(|process| process.ignores_sigchld);
    }

    fn memory(&mut self, processes: Vec<ProcessStatus>) -> u64 {
        let holders: Vec<_> = processes.into_iter().map(thread_with_memory).collect();
        let largest = holders.iter().map(|holder| holder.resident).max().unwrap_or(0);
        if holders.len() < 2 || holders.iter().map(|holder| holder.resident).sum::<u64>() <= self.memory_threshold {
            return largest;
        }
        // A process can hide its map, and is then charged for all that it shares.
        let share =
            |holder: &ProcessStatus| (holder.id, procfs::proportional_memory(holder.id).unwrap_or(holder.resident));
        let before = std::mem::replace(&mut self.last_shares, holders.iter().map(share).collect());
        // A process that is being started or is ending makes shared pages count twice for a moment, so
        // each is charged the lesser of two samples in a row.
        let earlier = |process: Pid| before.iter().find(|(other, _)| *other == process).map_or(0, |(_, share)| *share);
        largest.max(self.last_shares.iter().map(|&(process, share)| share.min(earlier(process))).sum())
    }
}

fn is_runnable(process: &ProcessStatus) -> bool {
    process.state == b'R'
        || process.threads > 1 && procfs::thread_statuses(process.id).any(|thread| thread.state == b'R')
}

/// A main thread that has ended shows no memory, however much the others hold.
fn thread_with_memory(process: ProcessStatus) -> ProcessStatus {
    if process.resident > 0 || process.threads == 1 {
        return process;
    }
    procfs::thread_statuses(process.id).find(|thread| thread.resident > 0).unwrap_or(process)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The second sample of two processes. Their ids do not exist, so each is charged its whole size.
    fn memory_of(sizes: [u64; 2], ignores_peak: bool) -> u64 {
        let process = |resident| {
            let mut status = procfs::status(rustix::process::getpid()).unwrap();
            (status.id, status.resident) = (Pid::from_raw(i32::MAX - resident as i32).unwrap(), resident);
            status
        };
        let mut sampler = TreeSampler::new(Budget { memory: 100, ignores_peak, ..Budget::default() });
        sampler.memory(sizes.map(process).into());
        sampler.memory(sizes.map(process).into())
    }

    #[test]
    fn processes_are_added_up_if_the_peak_is_wanted_or_the_limit_may_be_passed() {
        assert_eq!(memory_of([30, 40], false), 70);
        assert_eq!(memory_of([30, 40], true), 40);
        assert_eq!(memory_of([60, 70], true), 130);
    }
}
