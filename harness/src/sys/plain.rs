//! The plain path, for any Unix: `fork`, a process group, and `ps`.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, Resource, WaitOptions, setrlimit, waitpid};

use super::exec::{Exec, firm_limit, fork};
use super::message::{Activity, Request};
use super::platform::{Platform, Reaped, Sample};
use super::signals::only_sigchld;

/// Linux's `ps` cuts the column short unless it is given a width.
const WAIT_CHANNEL: &str = if cfg!(target_os = "linux") { "wchan:32=" } else { "wchan=" };

pub struct Plain {
    child_events: UnixStream,
    handler: signal_hook::SigId,
    /// As of the last sample.
    reason_for_sleep: Activity,
}

impl Plain {
    pub fn new() -> io::Result<Self> {
        let (child_events, ringer) = UnixStream::pair()?;
        child_events.set_nonblocking(true)?;
        let handler = signal_hook::low_level::pipe::register(libc::SIGCHLD, ringer)?;
        // SAFETY: the set is valid, and the old mask is not asked for.
        unsafe { libc::sigprocmask(libc::SIG_UNBLOCK, &only_sigchld(), std::ptr::null_mut()) };
        Ok(Self { child_events, handler, reason_for_sleep: Activity::Asleep })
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
        // This closes by itself when the program starts, so anything read from it is a failure.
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
        let columns = ["pgid=", "rss=", "state=", "time=", WAIT_CHANNEL].into_iter().flat_map(|column| ["-o", column]);
        let listing = Command::new("ps").arg("-A").args(columns).output();
        let listing =
            listing.map_err(|error| io::Error::other(format!("`ps` is needed to hold it to its limits: {error}")))?;
        let (sample, reason) = sum_group(&String::from_utf8_lossy(&listing.stdout), &program.to_string());
        self.reason_for_sleep = reason;
        Ok(Sample { cpu: sample.cpu + reaped.cpu, ..sample })
    }

    fn reason_for_sleep(&self, _: u64) -> Activity {
        self.reason_for_sleep
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(50)
    }

    /// Orphans go to `init` here, so the process group is all that can be reached.
    fn children(&self) -> Vec<Pid> {
        Vec::new()
    }
}

/// Returns only if that fails.
fn become_program(request: &Request, exec: &Exec) -> io::Error {
    // A backstop, since here a launcher's death does not end its program.
    let (resource, limit) = firm_limit(Resource::Cpu, request.budget.cpu.as_secs() + 2);
    if let Err(error) = exec.set_up_this_process().and_then(|()| Ok(setrlimit(resource, limit)?)) {
        return error;
    }
    let (program, argv, environment) = exec.execve_arguments();
    // SAFETY: `exec` keeps the strings alive.
    unsafe { libc::execve(program, argv, environment) };
    io::Error::last_os_error()
}

/// Also tells what the group is asleep for, which not every `ps` shows.
fn sum_group(listing: &str, group: &str) -> (Sample, Activity) {
    let (mut sample, mut reason) = (Sample::default(), Activity::Asleep);
    for line in listing.lines() {
        if let [pgid, kib, state, time, ref asleep_in @ ..] = line.split_whitespace().collect::<Vec<_>>()[..]
            && pgid == group
        {
            let seconds = time.split(':').fold(0.0, |total, part| total * 60.0 + part.parse().unwrap_or(0.0));
            sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            sample.memory += kib.parse().unwrap_or(0) * 1024;
            sample.runnable |= state.starts_with('R');
            let is_in = |places: [&str; 2]| asleep_in.iter().any(|place| places.iter().any(|end| place.ends_with(end)));
            if is_in(["pipe_read", "piperd"]) {
                reason = Activity::AwaitingInput;
            } else if is_in(["nanosleep", "nanslp"]) && reason == Activity::Asleep {
                reason = Activity::Pausing;
            }
        }
    }
    (sample, reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_styles_of_ps_are_summed() {
        let listing = "  7 100 S 00:01:02 do_wait\n 70 999 S 00:00:09 piperd\n  7  24 R+ 0:00.50\n";
        let (sample, reason) = sum_group(listing, "7");
        assert_eq!((sample.cpu, sample.memory, sample.runnable), (Duration::from_millis(62_500), 124 * 1024, true));
        assert_eq!([reason, sum_group(listing, "70").1], [Activity::Asleep, Activity::AwaitingInput]);
    }
}
