//! What a program and its descendants have used, from one look at `/proc` after another.

use std::collections::BTreeMap;
use std::time::Duration;

use rustix::process::Pid;

use super::procfs::{self, Status};
use crate::sys::message::Budget;
use crate::sys::meter::Sample;
use crate::sys::unix::platform::Reaped;

/// What was last seen of a process, living or gone.
#[derive(Default)]
struct Sighting {
    cpu: Duration,
    faults: u64,
    /// Stands for the time of those like it that came and went between two samples.
    allowance: Duration,
}

/// The kernel keeps no record of a child whose parent declines to wait for it, as by ignoring
/// SIGCHLD. For a program that is seen to lose children so, their time is estimated from the samples.
#[derive(Default)]
pub struct Sampler {
    sightings: BTreeMap<i32, Sighting>,
    /// In how many samples in a row the kernel's totals lacked something that had been seen.
    shortfalls: u32,
    loses_children: bool,
    last_shares: Vec<(Pid, u64)>,
    /// Up to this much together, the processes' shares are of no interest. They take milliseconds to read.
    harmless_memory: u64,
}

impl Sampler {
    pub fn new(budget: Budget) -> Self {
        Self { harmless_memory: if budget.ignores_peak { budget.memory } else { 0 }, ..Self::default() }
    }

    pub fn sample(&mut self, reaped: Reaped, interval: Duration) -> Sample {
        let processes = procfs::descendants();
        let running: Vec<_> =
            processes.iter().filter(|process| is_runnable(process)).map(|process| process.id).collect();
        self.record(&processes, &running, interval);
        self.look_for_losses(&processes, reaped);

        let on_record = reaped.cpu + processes.iter().map(|process| process.own_cpu + process.reaped_cpu).sum();
        let estimate = |sighting: &Sighting| sighting.cpu + sighting.allowance * u32::from(self.loses_children);
        Sample {
            cpu: on_record.max(self.sightings.values().map(estimate).sum()),
            memory: self.memory(processes),
            runnable: !running.is_empty(),
        }
    }

    fn record(&mut self, processes: &[Status], running: &[Pid], interval: Duration) {
        // With more of them running than there are cores, each had only a part of the interval.
        let share = match running.len() as u32 {
            0 | 1 => interval,
            crowd => {
                interval * crowd.min(rustix::thread::sched_getaffinity(None).map_or(1, |cores| cores.count())) / crowd
            }
        };
        for process in processes {
            let sighting = self.sightings.entry(process.id.as_raw_pid()).or_insert_with(|| {
                let ran_for = if running.contains(&process.id) { share } else { Duration::ZERO };
                Sighting { allowance: ran_for.saturating_sub(process.own_cpu), ..Sighting::default() }
            });
            (sighting.cpu, sighting.faults) = (process.own_cpu, process.own_faults);
        }
    }

    /// Page faults tell, because they are counted exactly and every process has some.
    fn look_for_losses(&mut self, processes: &[Status], reaped: Reaped) {
        let on_record: u64 = processes.iter().map(|process| process.own_faults + process.reaped_faults).sum();
        let seen: u64 = self.sightings.values().map(|sighting| sighting.faults).sum();
        // A child that is reaped while the sample is taken is missing from that one.
        self.shortfalls = if reaped.page_faults + on_record < seen { self.shortfalls + 1 } else { 0 };
        self.loses_children |= self.shortfalls > 2 || processes.iter().any(|process| process.ignores_sigchld);
    }

    fn memory(&mut self, processes: Vec<Status>) -> u64 {
        let holders: Vec<_> = processes.into_iter().map(thread_with_memory).collect();
        let largest = holders.iter().map(|holder| holder.resident).max().unwrap_or(0);
        if holders.len() < 2 || holders.iter().map(|holder| holder.resident).sum::<u64>() <= self.harmless_memory {
            return largest;
        }
        // A process can hide its map, and is then charged for all that it shares.
        let share = |holder: &Status| (holder.id, procfs::proportional_memory(holder.id).unwrap_or(holder.resident));
        let before = std::mem::replace(&mut self.last_shares, holders.iter().map(share).collect());
        // A process that is being started or is ending makes shared pages count twice for a moment, so
        // each is charged the lesser of two samples in a row.
        let earlier = |process: Pid| before.iter().find(|(other, _)| *other == process).map_or(0, |(_, share)| *share);
        largest.max(self.last_shares.iter().map(|&(process, share)| share.min(earlier(process))).sum())
    }
}

fn is_runnable(process: &Status) -> bool {
    process.state == b'R'
        || process.threads > 1 && procfs::thread_statuses(process.id).any(|thread| thread.state == b'R')
}

/// A main thread that has ended shows no memory, however much the others hold.
fn thread_with_memory(process: Status) -> Status {
    if process.resident > 0 || process.threads == 1 {
        return process;
    }
    procfs::thread_statuses(process.id).find(|thread| thread.resident > 0).unwrap_or(process)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// At the second look at two processes. No process has such an id, so each is charged its whole size.
    fn memory_of(sizes: [u64; 2], ignores_peak: bool) -> u64 {
        let process = |resident| {
            let mut status = procfs::status(rustix::process::getpid()).unwrap();
            (status.id, status.resident) = (Pid::from_raw(i32::MAX - resident as i32).unwrap(), resident);
            status
        };
        let mut sampler = Sampler::new(Budget { memory: 100, ignores_peak, ..Budget::default() });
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
