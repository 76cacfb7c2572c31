//! What a launcher needs of the operating system, and the choice between the two ways to get it.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::process::Pid;

use super::exec::Exec;
use super::message::Request;
use super::plain::Plain;

/// A look at a running program and all that it has started.
#[derive(Default)]
pub struct Sample {
    /// Of the living, and of the children that they have reaped.
    pub cpu: Duration,
    /// Of each process when it was last seen. This keeps children that nobody waited for.
    pub cpu_ever_seen: Duration,
    pub memory: u64,
    /// Some thread is running, or waiting for a core.
    pub runnable: bool,
}

pub trait Platform {
    /// Readable when a child has ended or stopped.
    fn child_events(&self) -> BorrowedFd<'_>;

    fn acknowledge_child_events(&self);

    /// Work that the keeper does once, for all the launchers that it will fork.
    fn prepare_for_launchers(&self) {}

    /// Starts the program as the leader of a new process group.
    fn spawn(&mut self, request: &Request, exec: &mut Exec) -> io::Result<Pid>;

    fn sample(&mut self, program: Pid) -> io::Result<Sample>;

    /// The time between samples.
    fn tick(&self) -> Duration;

    /// This process's children, including orphans that it has inherited.
    fn children(&self) -> Vec<Pid>;

    /// Readable when a confined program asks to start a process or a thread.
    fn fork_requests(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    fn answer_fork_request(&mut self) {}
}

/// `JUDGE_PLATFORM=plain` makes Linux take the path of other Unixes, so that it can be tested.
pub fn is_tuned() -> bool {
    cfg!(target_os = "linux") && std::env::var_os("JUDGE_PLATFORM").is_none_or(|choice| choice != "plain")
}

pub fn new(confined: bool) -> io::Result<Box<dyn Platform>> {
    #[cfg(target_os = "linux")]
    if is_tuned() {
        return Ok(Box::new(super::linux::Linux::new(confined)?));
    }
    if confined { Err(io::ErrorKind::Unsupported.into()) } else { Ok(Box::new(Plain::new()?)) }
}

pub fn check_sandbox() -> Result<(), String> {
    #[cfg(target_os = "linux")]
    if is_tuned() {
        return super::linux::check_sandbox();
    }
    Err("it needs Linux and its tuned path".to_owned())
}
