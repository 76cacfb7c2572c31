//! The sandbox's limit on processes and threads. Unlike `RLIMIT_NPROC`, it also applies to root, and ignores the user's
//! other processes.

use std::time::{Duration, Instant};

use rustix::process::Pid;

use super::held::HeldCall;
use super::procfs;

const THREADS_EACH: usize = 32;

/// Every fork has finished after this long.
const SLOWEST_FORK: Duration = Duration::from_secs(1);

/// A fork that was allowed, and whose child may not be there yet to be counted.
struct Permit {
    thread: Pid,
    is_process: bool,
    given: Instant,
}

pub struct Forks {
    most_processes: usize,
    /// Upper bounds, which are counted again only when they reach the limit.
    processes: usize,
    threads: usize,
    permits: Vec<Permit>,
}

impl Forks {
    pub fn new(most_processes: usize) -> Self {
        Self { most_processes, processes: 1, threads: 1, permits: Vec::new() }
    }

    pub fn admit(&mut self, call: &HeldCall) -> Result<(), i32> {
        let is_process = call.number != Some(libc::SYS_clone) || call.arguments[0] & libc::CLONE_THREAD as u64 == 0;
        self.permits.retain(|permit| permit.thread != call.thread && permit.given.elapsed() < SLOWEST_FORK);
        if self.is_full(is_process) {
            self.count();
        }
        if self.is_full(is_process) {
            return Err(libc::EAGAIN);
        }
        self.threads += 1;
        self.processes += usize::from(is_process);
        self.permits.push(Permit { thread: call.thread, is_process, given: Instant::now() });
        Ok(())
    }

    fn is_full(&self, is_process: bool) -> bool {
        self.threads >= THREADS_EACH * self.most_processes || is_process && self.processes >= self.most_processes
    }

    fn count(&mut self) {
        // A thread that has gone to sleep or ended is done with its fork.
        self.permits.retain(|permit| procfs::status(permit.thread).is_some_and(|status| b"RD".contains(&status.state)));
        let processes = procfs::descendants();
        self.processes = processes.len() + self.permits.iter().filter(|permit| permit.is_process).count();
        self.threads = processes.iter().map(|process| process.threads).sum::<usize>() + self.permits.len();
    }
}
