//! The plain path, for any Unix: `fork`, and a process group that is sampled.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::process::{Pid, Resource, WaitOptions, setrlimit, waitpid};

use super::exec::{Exec, fork, hard_limit};
use super::platform::{Platform, Reaped};
use super::signals::only_sigchld;
use crate::sys::message::{Activity, Request};
use crate::sys::meter::Sample;

/// A way to sample a process group.
pub struct Sampler {
    /// Also returns why the group is asleep.
    pub sample_group: fn(Pid) -> io::Result<(Sample, Activity)>,
    pub tick: Duration,
}

pub struct Plain {
    sampler: Sampler,
    child_events: UnixStream,
    handler: signal_hook::SigId,
    reason_for_sleep: Activity,
}

impl Plain {
    pub fn new(sampler: Sampler) -> io::Result<Self> {
        let (child_events, writer) = UnixStream::pair()?;
        child_events.set_nonblocking(true)?;
        let handler = signal_hook::low_level::pipe::register(libc::SIGCHLD, writer)?;
        // SAFETY: the set is valid, and the old mask is not asked for.
        unsafe { libc::sigprocmask(libc::SIG_UNBLOCK, &only_sigchld(), std::ptr::null_mut()) };
        Ok(Self { sampler, child_events, handler, reason_for_sleep: Activity::Asleep })
    }
}

impl Drop for Plain {
    fn drop(&mut self) {
        signal_hook::low_level::unregister(self.handler);
    }
}

impl Platform for Plain {
    fn child_events(&self) -> BorrowedFd<'_> {
        self.child_events.as_fd()
    }

    fn acknowledge_child_events(&self) {
        _ = (&self.child_events).read(&mut [0; 256]);
    }

    fn spawn(&mut self, request: &Request, exec: &Exec) -> io::Result<Pid> {
        if request.readable.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        // The pipe closes when the program starts, so anything read from it is an error code.
        let (mut failure, mut reporter) = io::pipe()?;
        // SAFETY: a launcher has one thread.
        let Some(child) = (unsafe { fork() })? else {
            let error = become_program(request, exec);
            _ = reporter.write_all(&error.raw_os_error().unwrap_or(libc::EINVAL).to_ne_bytes());
            // SAFETY: ends the child without running the launcher's exit handlers.
            unsafe { libc::_exit(127) }
        };
        drop(reporter);
        let mut code = [0; 4];
        if failure.read_exact(&mut code).is_err() {
            return Ok(child);
        }
        _ = waitpid(Some(child), WaitOptions::empty());
        Err(io::Error::from_raw_os_error(i32::from_ne_bytes(code)))
    }

    fn sample(&mut self, program: Pid, reaped: Reaped, _: Duration) -> io::Result<Sample> {
        let (sample, reason) = (self.sampler.sample_group)(program)?;
        self.reason_for_sleep = reason;
        Ok(Sample { cpu: sample.cpu + reaped.cpu, ..sample })
    }

    fn reason_for_sleep(&self, _: u64) -> Activity {
        self.reason_for_sleep
    }

    fn tick(&self) -> Duration {
        self.sampler.tick
    }

    /// Orphans go to `init` here, so the process group is all that can be reached.
    fn children(&self) -> Vec<Pid> {
        Vec::new()
    }
}

/// Returns only if the program cannot be started.
fn become_program(request: &Request, exec: &Exec) -> io::Error {
    // A fallback, because on the plain path a program survives its launcher's death.
    let (resource, limit) = hard_limit(Resource::Cpu, request.budget.cpu.as_secs() + 2);
    if let Err(error) = exec.set_up_this_process().and_then(|()| Ok(setrlimit(resource, limit)?)) {
        return error;
    }
    let (program, argv, environment) = exec.execve_arguments();
    // SAFETY: `exec` keeps the strings alive.
    unsafe { libc::execve(program, argv, environment) };
    io::Error::last_os_error()
}
