//! One of the two programs in a dialogue.

use std::time::{Duration, Instant};

use super::backlog::Backlog;
use crate::error::{IoContext, Result};
use crate::process::execution::Execution;
use crate::process::job::Job;
use crate::process::runner::WorkingFolder;
use crate::process::running::Running;
use crate::puzzle::Limits;
use crate::sys::{Activity, Ending, Interest, Pipe};

/// A longer gap between pulses means that the judge was delayed, which counts against neither side.
const LONGEST_GAP: Duration = Duration::from_millis(100);

/// A side that still runs this long after its output closed is not just exiting. Exiting takes much longer on Windows.
const LONGEST_EXIT: Duration = Duration::from_millis(if cfg!(windows) { 500 } else { 30 });

pub struct Side<'a> {
    running: Running<'a>,
    input: Option<Pipe>,
    /// The other side's output, waiting to be written to `input`.
    pub backlog: Backlog<'a>,
    pub limits: Limits,
    pub execution: Option<Execution>,
    pub activity: Activity,
    /// How long the pulses have shown the same `activity`, with no new input in that time.
    pub steady_for: Option<Duration>,
    pub cpu: Duration,
    /// The sleep that counts towards its deadline.
    pub idle: Duration,
    /// Time spent computing or asleep, for any reason.
    pub age: Duration,
    age_at_closing: Option<Duration>,
    last_pulse: Instant,
    is_overdue: bool,
}

impl<'a> Side<'a> {
    pub fn start(folder: WorkingFolder<'a>, job: &Job) -> Result<Self> {
        let backlog = Backlog::new(folder.host.scratch());
        let (running, input) = folder.start_interactive(job)?;
        Ok(Self {
            running,
            input: Some(input),
            backlog,
            limits: job.limits,
            execution: None,
            activity: Activity::Computing,
            steady_for: None,
            cpu: Duration::ZERO,
            idle: Duration::ZERO,
            age: Duration::ZERO,
            age_at_closing: None,
            last_pulse: Instant::now(),
            is_overdue: false,
        })
    }

    /// What to wait for: stdout if `may_write`, stderr, the launcher, and room in stdin.
    pub fn interests(&self, may_write: bool) -> [Interest<'_>; 4] {
        let [output, errors, events] = self.running.interests();
        let room = Interest::writing(self.input.as_ref().filter(|_| !self.backlog.is_empty()));
        [if may_write { output } else { Interest::Nothing }, errors, events, room]
    }

    /// Reads this side's output, and forwards it to `other`.
    pub fn listen(
        &mut self,
        mut ready: [bool; 3],
        other: &mut Self,
        buffer: &mut [u8],
        mut record: impl FnMut(&[u8]),
    ) -> Result<()> {
        while ready.contains(&true) {
            let length = self.running.read_ready(ready, buffer)?;
            record(&buffer[..length]);
            other.backlog.push(&buffer[..length]).system("store a program's output")?;
            ready = self.running.unread_pipes();
        }
        other.deliver().system("send one program's output to the other")?;
        if self.running.has_closed_output() {
            self.age_at_closing.get_or_insert(self.age);
        }
        if self.running.is_over() && self.execution.is_none() {
            let mut execution = self.running.finish()?;
            if self.is_overdue && execution.usage.ending == Ending::Stopped {
                execution.usage.ending = Ending::OutOfWall;
            }
            (self.execution, self.input) = (Some(execution), None);
        }
        Ok(())
    }

    fn deliver(&mut self) -> std::io::Result<()> {
        if self.backlog.is_empty() {
            return Ok(());
        }
        let written = match &self.input {
            Some(pipe) => pipe.write(self.backlog.oldest()?)?,
            None => None,
        };
        match written {
            Some(0) => {}
            Some(length) => {
                self.backlog.consume(length);
                self.steady_for = None;
            }
            None => self.backlog.clear(),
        }
        Ok(())
    }

    /// Handles the latest pulse, if any. Returns how long the side has slept since the previous pulse.
    pub fn take_pulse(&mut self) -> Option<Duration> {
        let pulse = self.running.pulse.take()?;
        let gap = std::mem::replace(&mut self.last_pulse, Instant::now()).elapsed().min(LONGEST_GAP);
        let progress = pulse.cpu.saturating_sub(std::mem::replace(&mut self.cpu, pulse.cpu));
        let slept = if pulse.activity == Activity::Computing { Duration::ZERO } else { gap.saturating_sub(progress) };
        self.steady_for = match self.steady_for {
            Some(time) if pulse.activity == self.activity => Some(time + slept),
            _ => Some(Duration::ZERO),
        };
        self.activity = pulse.activity;
        self.age += progress + slept;
        Some(slept)
    }

    pub fn is(&self, activity: Activity) -> bool {
        self.execution.is_none() && self.activity == activity
    }

    pub fn may_be_awaiting_input(&self) -> bool {
        self.is(Activity::AwaitingInput) || self.is(Activity::Asleep)
    }

    pub fn runs_with_output_closed(&self) -> bool {
        self.execution.is_none() && self.age_at_closing.is_some_and(|then| self.age - then >= LONGEST_EXIT)
    }

    /// Closes the input if the backlog is empty. Returns whether this call closed it.
    pub fn close_input(&mut self) -> bool {
        self.backlog.is_empty() && self.input.take().is_some()
    }

    pub fn stop(&self) {
        if self.execution.is_none() {
            self.running.stop();
        }
    }

    /// Stops the side for missing its wall deadline. Returns true only the first time.
    pub fn stop_as_overdue(&mut self) -> bool {
        self.stop();
        !std::mem::replace(&mut self.is_overdue, true)
    }
}
