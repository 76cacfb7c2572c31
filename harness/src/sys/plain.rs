//! The plain path, for any Unix: `fork`, a process group, and `ps`.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::process::Command;
use std::time::Duration;

use rustix::process::{Pid, WaitOptions, waitpid};

use super::exec::{Exec, only_sigchld};
use super::io::fork;
use super::message::Request;
use super::platform::{Platform, Sample};

pub struct Plain {
    child_events: UnixStream,
    handler: signal_hook::SigId,
}

impl Plain {
    pub fn new() -> io::Result<Self> {
        let (child_events, ringer) = UnixStream::pair()?;
        child_events.set_nonblocking(true)?;
        let handler = signal_hook::low_level::pipe::register(libc::SIGCHLD, ringer)?;
        // SAFETY: the set is valid, and the old mask is not asked for.
        unsafe { libc::sigprocmask(libc::SIG_UNBLOCK, &only_sigchld(), std::ptr::null_mut()) };
        Ok(Self { child_events, handler })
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

    fn spawn(&mut self, request: &Request, exec: &mut Exec) -> io::Result<Pid> {
        if request.readable.is_some() {
            return Err(io::ErrorKind::Unsupported.into());
        }
        // This closes by itself when the program starts, so anything read from it is a failure.
        let (mut failure, mut reporter) = io::pipe()?;
        let Some(child) = fork()? else {
            _ = reporter.write_all(&exec.replace_this_process().to_ne_bytes());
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

    fn sample(&mut self, program: Pid) -> io::Result<Sample> {
        let listing =
            Command::new("ps").args(["-A", "-o", "pgid=", "-o", "rss=", "-o", "state=", "-o", "time="]).output();
        let listing =
            listing.map_err(|error| io::Error::other(format!("`ps` is needed to hold it to its limits: {error}")))?;
        Ok(sum_group(&String::from_utf8_lossy(&listing.stdout), &program.as_raw_pid().to_string()))
    }

    fn tick(&self) -> Duration {
        Duration::from_millis(50)
    }

    /// Orphans go to `init` here, so the process group is all that can be reached.
    fn children(&self) -> Vec<Pid> {
        Vec::new()
    }
}

fn sum_group(listing: &str, group: &str) -> Sample {
    let mut sample = Sample::default();
    for line in listing.lines() {
        if let [pgid, kib, state, time] = line.split_whitespace().collect::<Vec<_>>()[..]
            && pgid == group
        {
            let seconds = time.split(':').fold(0.0, |total, part| total * 60.0 + part.parse().unwrap_or(0.0));
            sample.cpu += Duration::try_from_secs_f64(seconds).unwrap_or_default();
            sample.memory += kib.parse().unwrap_or(0) * 1024;
            sample.runnable |= state.starts_with('R');
        }
    }
    sample
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_styles_of_ps_are_summed() {
        let sample = sum_group("  7 100 S 00:01:02\n 70 999 R 00:00:09\n  7  24 R+ 0:00.50\n", "7");
        assert_eq!((sample.cpu, sample.memory, sample.runnable), (Duration::from_millis(62_500), 124 * 1024, true));
    }
}
