//! What a launcher needs of the operating system.

use std::io;
use std::os::fd::BorrowedFd;
use std::time::Duration;

use rustix::process::Pid;

use super::exec::Exec;
use crate::sys::message::{Activity, Event, Request};
use crate::sys::meter::Sample;

/// The total usage of the processes that the launcher has reaped.
#[derive(Clone, Copy, Default)]
pub struct Reaped {
    pub cpu: Duration,
    pub page_faults: u64,
}

pub trait Platform {
    /// Readable when a child has ended or stopped.
    fn child_events(&self) -> BorrowedFd<'_>;

    fn acknowledge_child_events(&self);

    /// Work that a launcher does once, before its first program.
    fn prepare_to_launch(&self) {}

    /// Starts the program as the leader of a new process group.
    fn spawn(&mut self, request: &Request, exec: &Exec) -> io::Result<Pid>;

    /// `interval` is the time since the last sample.
    fn sample(&mut self, program: Pid, reaped: Reaped, interval: Duration) -> io::Result<Sample>;

    /// Why the program was asleep at the last sample. `input` is the inode of its stdin.
    fn reason_for_sleep(&self, input: u64) -> Activity;

    /// The time between samples.
    fn tick(&self) -> Duration;

    /// This process's children, including orphans that it has inherited.
    fn children(&self) -> Vec<Pid>;

    /// The id for a signal that should reach the thread which is doing the work.
    fn busy_thread(&self, program: Pid) -> Pid {
        program
    }

    /// Readable when one of the program's system calls is waiting for the launcher.
    fn held_calls(&self) -> Option<BorrowedFd<'_>> {
        None
    }

    /// Handles one held call. Returns an event for the judge, if there is one.
    fn release_call(&mut self) -> Option<Event> {
        None
    }

    /// Returns the last event of a program that has ended, if there is one.
    fn end_run(&mut self) -> Option<Event> {
        None
    }
}
