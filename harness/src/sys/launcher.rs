//! The launcher: starts a program, watches it, kills what is left, and reports.

use std::io;
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::channel::Channel;
use super::exec::Exec;
use super::io::{Interest, wait_for};
use super::message::{Ending, Event, Order, Pulse, Request, Usage};
use super::platform::{self, Platform};

/// `ru_maxrss` is in bytes on macOS, and in KiB elsewhere.
const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

pub fn serve(mut channel: Channel, confined: bool) {
    let mut platform =
        fcntl_setfd(&channel, FdFlags::CLOEXEC).map_err(io::Error::from).and_then(|()| platform::new(confined));
    let mut last: Option<(Vec<u8>, Request, io::Result<Exec>)> = None;
    while let Ok(frame) = channel.wait_for_frame() {
        // Most requests repeat the one before, and need no preparing.
        let (frame, request, mut exec) = match last.take_if(|(last, ..)| *last == frame) {
            Some(prepared) => prepared,
            None => {
                // Any other order was meant for a program that had just ended.
                let Order::Start(request) = Order::decode(&frame) else { continue };
                let exec = Exec::new(&request);
                (frame, request, exec)
            }
        };
        // Holding the pipes until the report is sent spares the judge a wake-up at their end.
        let mut stdio = channel.take_descriptors();
        let event = match (&mut platform, &mut exec) {
            (Ok(platform), Ok(exec)) => run(&mut channel, platform.as_mut(), &request, exec, &mut stdio)
                .map_or_else(|error| Event::Failed(error.to_string()), Event::Ended),
            (Err(error), _) | (_, Err(error)) => Event::Failed(error.to_string()),
        };
        _ = channel.send(&event.encode(), &[]);
        last = Some((frame, request, exec));
    }
}

fn run(
    channel: &mut Channel,
    platform: &mut dyn Platform,
    request: &Request,
    exec: &mut Exec,
    stdio: &mut Vec<OwnedFd>,
) -> io::Result<Usage> {
    // The kernel drops descriptors that do not fit the receiver's limit.
    let [input, output, errors] = &stdio[..] else { return Err(io::Error::from_raw_os_error(libc::EMFILE)) };
    exec.stdio = [input, output, errors].map(AsRawFd::as_raw_fd);
    let started = Instant::now();
    let program = platform.spawn(request, exec)?;
    if request.pulses {
        // A dialogue needs to see the program close its end.
        stdio.clear();
    }
    let mut family = Family { program, ending: None, cpu: Duration::ZERO, memory: 0, childless: false };
    let mut seen = Seen::default();
    let cut_short = watch(channel, platform, request, &mut family, &mut seen);
    let wall = started.elapsed();
    family.kill_all(platform);
    let ending = cut_short?.or(family.ending).unwrap_or(Ending::Stopped);
    Ok(Usage { ending, cpu: family.cpu.max(seen.cpu), wall, idle: seen.asleep, memory: family.memory.max(seen.memory) })
}

/// What the samples have shown.
#[derive(Default)]
struct Seen {
    cpu: Duration,
    memory: u64,
    asleep: Duration,
}

/// Waits until the program ends, or returns why it must be killed.
fn watch(
    channel: &mut Channel,
    platform: &mut dyn Platform,
    request: &Request,
    family: &mut Family,
    seen: &mut Seen,
) -> io::Result<Option<Ending>> {
    let budget = request.budget;
    let mut deadline = budget.wall;
    let mut last_sample = Instant::now();
    loop {
        while let Some(frame) = channel.next_frame() {
            match Order::decode(&frame) {
                Order::ExtendDeadline(by) => deadline += by,
                Order::RestartDeadline => deadline = budget.wall + seen.asleep,
                _ => return Ok(Some(Ending::Stopped)),
            }
        }
        let forks = platform.fork_requests().map_or(Interest::Nothing, Interest::Read);
        let interests = [Interest::Read(platform.child_events()), Interest::Read(channel.as_fd()), forks];
        let [child_changed, ordered, forking] =
            wait_for(interests, Some(platform.tick().saturating_sub(last_sample.elapsed())))?;
        if child_changed {
            platform.acknowledge_child_events();
            while family.reap() {}
            if family.ending.is_some() {
                return Ok(None);
            }
        }
        if ordered {
            channel.receive()?;
        }
        if forking {
            platform.answer_fork_request();
        }
        let interval = last_sample.elapsed();
        if interval < platform.tick() {
            continue;
        }
        last_sample = Instant::now();
        let sample = platform.sample(family.program)?;
        let progress = (family.cpu + sample.cpu).max(sample.cpu_ever_seen).saturating_sub(seen.cpu);
        seen.cpu += progress;
        seen.memory = seen.memory.max(sample.memory);
        // On a busy machine a program waits for a core; only sleep counts against it.
        if !sample.runnable {
            seen.asleep += interval.saturating_sub(progress);
        }
        if seen.memory > budget.memory {
            return Ok(Some(Ending::OutOfMemory));
        } else if seen.cpu > budget.cpu {
            return Ok(Some(Ending::OutOfCpu));
        } else if seen.cpu + seen.asleep > deadline {
            return Ok(Some(Ending::OutOfWall));
        } else if request.pulses {
            let pulse = Pulse { cpu: seen.cpu, asleep: !sample.runnable && progress.is_zero() };
            channel.send(&Event::Pulse(pulse).encode(), &[])?;
        }
    }
}

/// A program and its descendants, with the usage of those that have been reaped.
struct Family {
    program: Pid,
    ending: Option<Ending>,
    cpu: Duration,
    memory: u64,
    childless: bool,
}

impl Family {
    /// Whether a child was reaped.
    fn reap(&mut self) -> bool {
        let mut status = 0;
        // SAFETY: all zeros is a valid `rusage`, and both places outlive the call.
        let (child, usage) = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            (libc::wait4(-1, &mut status, libc::WNOHANG, &mut usage), usage)
        };
        if child <= 0 {
            self.childless = child < 0 && io::Error::last_os_error().raw_os_error() == Some(libc::ECHILD);
            return false;
        }
        for time in [usage.ru_utime, usage.ru_stime] {
            self.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.memory = self.memory.max(usage.ru_maxrss as u64 * MAXRSS_UNIT);
        if child == self.program.as_raw_pid() {
            self.ending = Some(match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
                None => Ending::Exited(libc::WEXITSTATUS(status)),
                Some(libc::SIGXFSZ) => Ending::OutOfFileSize,
                Some(signal) => Ending::Signalled(signal),
            });
        }
        true
    }

    /// Each death can hand us more orphans, so this goes on until there is no child at all.
    fn kill_all(&mut self, platform: &dyn Platform) {
        _ = kill_process_group(self.program, Signal::KILL);
        if self.ending.is_none() {
            _ = kill_process(self.program, Signal::KILL);
        }
        while !self.childless {
            for child in platform.children() {
                _ = kill_process(child, Signal::KILL);
            }
            // A listing can miss a child that is changing parents, so never wait without end.
            _ = wait_for([Interest::Read(platform.child_events())], Some(platform.tick()));
            platform.acknowledge_child_events();
            while self.reap() {}
        }
    }
}
