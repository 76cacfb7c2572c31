//! The tuned path: `vfork`-style spawning, a subreaper, `/proc`, Landlock and seccomp.

mod files;
mod footprint;
mod syscalls;
mod tree;

use std::ffi::c_void;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd, RawFd};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitOptions, getpid, set_child_subreaper, set_parent_process_death_signal, waitpid,
};

use super::exec::{Exec, only_sigchld};
use super::io::checked;
use super::message::Request;
use super::platform::{Platform, Sample};
use footprint::Code;

const TICK: Duration = Duration::from_millis(10);

/// Sampling slows down rather than take more than one part in this many of a core.
const SAMPLING_SHARE: u32 = 20;

pub struct Linux {
    child_events: OwnedFd,
    rulesets: files::Rulesets,
    filter: Option<syscalls::Filter>,
    child_stack: Vec<u128>,
    sampler: tree::Sampler,
    tick: Duration,
    code: Code,
}

pub fn check_sandbox() -> Result<(), String> {
    syscalls::check()?;
    files::check()
}

impl Linux {
    pub fn new(confined: bool) -> io::Result<Self> {
        // Whatever a program leaves behind becomes our child, even from a session of its own.
        set_child_subreaper(Some(getpid()))?;
        // So that `pkill -9 judge` leaves those who clean up after it.
        rustix::thread::set_name(c"launcher")?;
        // SAFETY: the set is valid, and the new descriptor is ours alone.
        let child_events = unsafe {
            OwnedFd::from_raw_fd(checked(libc::signalfd(-1, &only_sigchld(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK))?)
        };
        Ok(Self {
            child_events,
            rulesets: files::Rulesets::default(),
            filter: confined.then(syscalls::Filter::install).transpose()?,
            child_stack: Vec::with_capacity(4096),
            sampler: tree::Sampler::default(),
            tick: TICK,
            code: Code::find(),
        })
    }
}

/// Shared with the child, which runs in our memory until its program starts.
struct Birth<'a> {
    exec: &'a Exec,
    ruleset: Option<RawFd>,
    error: i32,
}

extern "C" fn child_main(birth: *mut c_void) -> libc::c_int {
    // SAFETY: `spawn` passes its `Birth`, and is suspended until this process execs or exits.
    let birth = unsafe { &mut *birth.cast::<Birth>() };
    // Sound here, as it is not from a thread pool: the launcher's one thread lives as long as it does.
    _ = set_parent_process_death_signal(Some(Signal::KILL));
    birth.error = match birth.ruleset.map_or(Ok(()), files::enter) {
        Ok(()) => birth.exec.replace_this_process(),
        Err(error) => error.raw_os_error().unwrap_or(libc::EPERM),
    };
    127
}

impl Platform for Linux {
    fn child_events(&self) -> BorrowedFd<'_> {
        self.child_events.as_fd()
    }

    fn acknowledge_child_events(&self) {
        _ = rustix::io::read(&self.child_events, &mut [0; size_of::<libc::signalfd_siginfo>()]);
    }

    fn prepare_for_launchers(&self) {
        self.code.cut_up();
    }

    fn spawn(&mut self, request: &Request, exec: &mut Exec) -> io::Result<Pid> {
        (self.sampler, self.tick) = (tree::Sampler::default(), TICK);
        let ruleset =
            request.readable.as_ref().map(|readable| self.rulesets.get(readable, &request.writable)).transpose()?;
        self.code.keep_small();
        let mut birth = Birth { exec, ruleset: ruleset.map(|ruleset| ruleset.as_raw_fd()), error: 0 };
        let pass = self.filter.as_mut().map_or(0, syscalls::Filter::start_run);
        let stack_top = self.child_stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the child has a stack of its own and does not allocate; we are suspended until it
        // is done with our memory. With these flags the kernel ignores the last three arguments.
        let child = checked(unsafe {
            libc::clone(child_main, stack_top.cast(), flags, (&raw mut birth).cast(), pass, pass, pass)
        })?;
        let child = Pid::from_raw(child).expect("the parent is given the child's id");
        if birth.error == 0 {
            return Ok(child);
        }
        _ = waitpid(Some(child), WaitOptions::empty());
        Err(io::Error::from_raw_os_error(birth.error))
    }

    fn sample(&mut self, _: Pid) -> io::Result<Sample> {
        let started = Instant::now();
        let sample = self.sampler.sample();
        self.tick = (started.elapsed() * SAMPLING_SHARE).clamp(TICK, 5 * TICK);
        Ok(sample)
    }

    fn tick(&self) -> Duration {
        self.tick
    }

    fn children(&self) -> Vec<Pid> {
        tree::children(getpid())
    }

    fn fork_requests(&self) -> Option<BorrowedFd<'_>> {
        self.filter.as_ref().map(AsFd::as_fd)
    }

    fn answer_fork_request(&mut self) {
        if let Some(filter) = &mut self.filter {
            filter.answer();
        }
    }
}
