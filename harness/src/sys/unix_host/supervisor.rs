//! Starts one program, enforces its budget, and kills all that it leaves behind.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process, kill_process_group};

use crate::sys::message::{Activity, Budget, Ending, Event, Pulse, Request, Usage};
use crate::sys::meter::{self, Meter};
use crate::sys::unix::channel::Channel;
use crate::sys::unix::exec::Exec;
use crate::sys::unix::io::{Interest, wait_for};
use crate::sys::unix::platform::{Platform, Reaped};
use crate::sys::unix::wire;
use crate::text::units::show_size;

/// `ru_maxrss` is in bytes on macOS, and in KiB elsewhere.
const MAXRSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };

/// What a program may still use after its last signal, to print its stack trace.
const TIME_FOR_TRACE: Duration = Duration::from_millis(1500);
const MEMORY_FOR_TRACE: u64 = 512 << 20;

/// `stdio` holds the program's ends of its three streams.
pub fn run(
    channel: &mut Channel,
    platform: &mut dyn Platform,
    request: &Request,
    exec: &Exec,
    stdio: &mut Vec<OwnedFd>,
) -> io::Result<Usage> {
    let started = Instant::now();
    let program = platform.spawn(request, exec)?;
    let mut input = 0;
    if request.budget.wall.is_none() {
        input = rustix::fs::fstat(&stdio[0]).map_or(0, |pipe| pipe.st_ino);
        // A dialogue needs to see the program close its ends.
        stdio.clear();
    }
    let outputs = stdio.get(1..).unwrap_or_default();
    let tree = ProcessTree { program, ending: None, reaped: Reaped::default(), memory: 0, childless: false };
    let mut supervisor =
        Supervisor { channel, platform, budget: request.budget, input, outputs, tree, seen: Meter::default() };
    let reason_to_kill = supervisor.watch();
    if let Ok(Some(Ending::OutOfCpu | Ending::OutOfWall | Ending::OutOfMemory)) = reason_to_kill {
        // Whatever goes wrong here, the program is killed next.
        _ = supervisor.ask_for_trace();
    }
    let wall = started.elapsed();

    let Supervisor { mut tree, seen, .. } = supervisor;
    tree.kill_all(platform);
    if let Some(event) = platform.end_run() {
        channel.send(&wire::encode(&event), &[])?;
    }
    let ending = reason_to_kill?.or(tree.ending).unwrap_or(Ending::Stopped);
    if ending == Ending::OutOfFileSize
        && let Some(limit) = getrlimit(Resource::Fsize).maximum.filter(|&limit| limit < request.budget.file_size)
    {
        return Err(io::Error::other(format!("it needs a file larger than the {} of `ulimit -f`", show_size(limit))));
    }
    Ok(Usage {
        ending,
        cpu: tree.reaped.cpu.max(seen.cpu),
        wall,
        idle: seen.asleep,
        memory: tree.memory.max(seen.memory),
    })
}

struct Supervisor<'a> {
    channel: &'a mut Channel,
    platform: &'a mut dyn Platform,
    budget: Budget,
    /// In a dialogue, the inode of the program's stdin pipe.
    input: u64,
    /// Outside a dialogue, the program's stdout and stderr.
    outputs: &'a [OwnedFd],
    tree: ProcessTree,
    seen: Meter,
}

impl Supervisor<'_> {
    /// Waits until the program ends, or returns why it must be killed.
    fn watch(&mut self) -> io::Result<Option<Ending>> {
        let mut last_sample = Instant::now();
        loop {
            // While a program runs, the only instruction is to stop it.
            if self.channel.next_frame().is_some() {
                return Ok(Some(Ending::Stopped));
            }
            let calls = self.platform.held_calls().map_or(Interest::Nothing, Interest::Read);
            let interests = [Interest::Read(self.platform.child_events()), Interest::Read(self.channel.as_fd()), calls];
            let [child_changed, instructed, call_is_held] =
                wait_for(interests, Some(self.platform.tick().saturating_sub(last_sample.elapsed())))?;
            if child_changed {
                self.platform.acknowledge_child_events();
                while self.tree.reap() {}
                if self.tree.ending.is_some() {
                    return Ok(None);
                }
            }
            if instructed {
                self.channel.receive()?;
            }
            if call_is_held && let Some(event) = self.platform.release_call() {
                self.channel.send(&wire::encode(&event), &[])?;
            }
            let interval = last_sample.elapsed();
            if interval >= self.platform.tick() {
                last_sample = Instant::now();
                if let Some(ending) = self.sample(meter::counted(interval))? {
                    return Ok(Some(ending));
                }
            }
        }
    }

    /// Sends the last signal, if there is one, and lets the program go on for a moment.
    fn ask_for_trace(&mut self) -> io::Result<()> {
        let Some(signal) = self.budget.last_signal.and_then(Signal::from_named_raw) else { return Ok(()) };
        _ = kill_process(self.platform.busy_thread(self.tree.program), signal);
        let Meter { cpu, memory, asleep } = self.seen;
        self.budget = Budget {
            cpu: cpu + TIME_FOR_TRACE,
            wall: Some(cpu + asleep + TIME_FOR_TRACE),
            memory: memory + MEMORY_FOR_TRACE,
            ..self.budget
        };
        self.watch().map(drop)
    }

    /// Returns the limit that the program has exceeded, if any.
    fn sample(&mut self, interval: Duration) -> io::Result<Option<Ending>> {
        let sample = self.platform.sample(self.tree.program, self.tree.reaped, interval)?;
        // A full pipe means that the judge is suspended or slow, which is not the program's fault.
        self.seen.add(&sample, interval, || !self.outputs.iter().all(is_writable));
        let overrun = self.seen.overrun(self.budget);
        if overrun.is_some() || self.budget.wall.is_some() {
            return Ok(overrun);
        }
        // A suspended judge needs no pulses, and must not delay the next sample.
        if is_writable(self.channel) {
            let activity =
                if sample.runnable { Activity::Computing } else { self.platform.reason_for_sleep(self.input) };
            self.channel.send(&wire::encode(&Event::Pulse(Pulse { cpu: self.seen.cpu, activity })), &[])?;
        }
        Ok(None)
    }
}

fn is_writable(stream: &impl AsFd) -> bool {
    wait_for([Interest::Write(stream.as_fd())], Some(Duration::ZERO)).map_or(true, |[ready]| ready)
}

/// A program and its descendants, with the usage of those that have been reaped.
struct ProcessTree {
    program: Pid,
    ending: Option<Ending>,
    reaped: Reaped,
    memory: u64,
    childless: bool,
}

impl ProcessTree {
    /// Returns whether a child was reaped.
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
            self.reaped.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.reaped.page_faults += usage.ru_minflt as u64;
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

    /// Each killed process can leave us more orphans, so this repeats until there are no children.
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
