//! A running program. Reading from it returns its stdout, and also drains its stderr.

use std::fs::File;
use std::io::{self, IsTerminal, Read, Seek, Write};
use std::path::PathBuf;
use std::sync::Arc;

use super::debug_log;
use super::execution::Execution;
use super::job::Job;
use super::tail::Tail;
use super::trace::Trace;
use crate::error::{Error, IoContext, Result};
use crate::puzzle::Limits;
use crate::sys::{self, AsStream, Cancel, Event, Interest, Launcher, Pipe, Pulse, Request, Stream, Usage, wait_for};

/// A program that has printed this much is likely to print much more.
const LARGE_OUTPUT: u64 = 32 << 10;

/// Enough of the end of stdout to show what came before a crash.
const OUTPUT_KEPT: usize = 1 << 10;

pub struct Running<'a> {
    launcher: &'a mut Launcher,
    cancel: &'a Cancel,
    program: PathBuf,
    number_in_log: u64,
    limits: Limits,
    is_interactive: bool,
    /// The command's trace, until the launcher reports that it has sent every path.
    unfinished_trace: Option<Arc<Trace>>,
    output_limit: u64,
    /// The input file, which shares its read position with the program's stdin.
    pub(super) input: Option<File>,
    stdout: Option<Pipe>,
    stderr: Option<Pipe>,
    printed: u64,
    is_shown: bool,
    last_output: Tail,
    tail: Tail,
    pub(super) pulse: Option<Pulse>,
    usage: Option<Usage>,
    /// An error that happened inside `Read::read`, kept for `finish` to return.
    failure: Option<Error>,
}

impl<'a> Running<'a> {
    pub(super) fn start(
        launcher: &'a mut Launcher,
        cancel: &'a Cancel,
        job: &Job,
        request: Request,
        input: Stream,
    ) -> Result<Self> {
        let (stdout, their_stdout) = sys::output_pipe(job.prints_text).system("make a pipe")?;
        let (stderr, their_stderr) =
            (!job.merges_errors).then(|| sys::output_pipe(true)).transpose().system("make a pipe")?.unzip();
        let streams = [input, their_stdout.as_stream(), their_stderr.as_ref().unwrap_or(&their_stdout).as_stream()];
        let mut running = Self::start_on(launcher, cancel, job, request, streams)?;
        (running.stdout, running.stderr) = (Some(stdout), stderr);
        Ok(running)
    }

    /// Starts the program on streams that the judge does not read.
    pub(super) fn start_on(
        launcher: &'a mut Launcher,
        cancel: &'a Cancel,
        job: &Job,
        request: Request,
        streams: [Stream; 3],
    ) -> Result<Self> {
        let is_interactive = request.budget.wall.is_none();
        let program = PathBuf::from(&request.argv[0]);
        let number_in_log = debug_log::started(job, &request);
        launcher.start(request, streams).file("run", &program)?;
        Ok(Self {
            launcher,
            cancel,
            program,
            number_in_log,
            limits: job.limits,
            is_interactive,
            unfinished_trace: job.command.trace.clone(),
            output_limit: job.output_limit,
            input: None,
            stdout: None,
            stderr: None,
            printed: 0,
            is_shown: job.is_shown,
            last_output: Tail::keeping(OUTPUT_KEPT),
            tail: Tail::keeping(job.errors_kept),
            pulse: None,
            usage: None,
            failure: None,
        })
    }

    /// Whether the program's stdin is a file, and it has read none of it.
    pub fn has_ignored_input(&self) -> bool {
        self.input.as_ref().is_some_and(|mut input| input.stream_position().is_ok_and(|position| position == 0))
    }

    pub fn has_printed(&self) -> bool {
        self.printed > 0
    }

    /// What to wait for before [`Self::read_ready`]: stdout, stderr and the launcher.
    pub(super) fn interests(&self) -> [Interest<'_>; 3] {
        let launcher = Some(&*self.launcher).filter(|_| self.usage.is_none());
        [Interest::reading(self.stdout.as_ref()), Interest::reading(self.stderr.as_ref()), Interest::reading(launcher)]
    }

    /// Reads the sources that are ready. Returns how many bytes of stdout are in `buffer`.
    pub(super) fn read_ready(&mut self, [output, errors, events]: [bool; 3], buffer: &mut [u8]) -> Result<usize> {
        if errors {
            let mut chunk = [0; 16 << 10];
            let length = read_or_close(&mut self.stderr, &mut chunk)?;
            self.tail.push(&chunk[..length]);
            if self.is_shown {
                show(io::stderr(), &chunk[..length]);
            }
        }
        if events {
            self.receive_events()?;
        }
        let length = if output { read_or_close(&mut self.stdout, buffer)? } else { 0 };
        self.last_output.push(&buffer[..length]);
        if self.is_shown && !self.is_interactive {
            show(io::stdout(), &buffer[..length]);
        }
        let before = self.printed;
        self.printed += length as u64;
        if self.printed > self.output_limit {
            self.stop();
            self.stdout = None;
        } else if !self.is_interactive && before < LARGE_OUTPUT && self.printed >= LARGE_OUTPUT {
            self.stdout.iter().for_each(Pipe::widen);
        }
        Ok(length)
    }

    fn receive_events(&mut self) -> Result<()> {
        self.launcher.receive().file("run", &self.program)?;
        while let Some(event) = self.launcher.next_event() {
            match event {
                Event::Pulse(pulse) => self.pulse = Some(pulse),
                Event::Lookups { lookups, calls, are_all } => {
                    if let Some(trace) = &self.unfinished_trace {
                        trace.add(lookups, calls);
                    }
                    if are_all {
                        self.unfinished_trace = None;
                    }
                }
                Event::Ended(usage) => {
                    debug_log::ended(self.number_in_log, &usage);
                    self.usage = Some(usage);
                    if let Some(trace) = self.unfinished_trace.take() {
                        trace.note_gap();
                    }
                }
                Event::Failed(cause) => {
                    log::debug!("run {} failed: {cause}", self.number_in_log);
                    return Err(io::Error::other(cause)).file("run", &self.program);
                }
            }
        }
        if self.usage.is_some() {
            // All the program's output is in the pipes by now. They may never close, if an escaped process still has
            // them open.
            [&self.stdout, &self.stderr].into_iter().flatten().try_for_each(Pipe::never_block).system("read a pipe")?;
        }
        Ok(())
    }

    /// Which of [`Self::interests`] can be read without waiting, because the program has ended.
    pub(super) fn unread_pipes(&self) -> [bool; 3] {
        let ended = self.usage.is_some();
        [ended && self.stdout.is_some(), ended && self.stderr.is_some(), false]
    }

    fn next_output(&mut self, buffer: &mut [u8]) -> Result<usize> {
        while !self.is_over() {
            let mut ready = self.unread_pipes();
            if self.usage.is_none() {
                let [output, errors, events] = self.interests();
                let [waited @ .., _] = wait_for([output, errors, events, Interest::reading(Some(self.cancel))], None)
                    .system("wait for a program")?;
                ready = waited;
            }
            if self.cancel.is_set() {
                return Err(Error::Cancelled);
            }
            match self.read_ready(ready, buffer)? {
                0 => {}
                length => return Ok(length),
            }
        }
        Ok(0)
    }

    /// Whether the program has ended, and all its output has been read.
    pub(super) fn is_over(&self) -> bool {
        self.usage.is_some() && self.stdout.is_none() && self.stderr.is_none()
    }

    pub(super) fn has_closed_output(&self) -> bool {
        self.stdout.is_none()
    }

    pub(super) fn stop(&self) {
        self.launcher.stop();
    }

    /// Discards the rest of the output, and waits for the end.
    pub fn finish(&mut self) -> Result<Execution> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        if !self.is_over() {
            let mut discarded = vec![0; 64 << 10];
            while self.next_output(&mut discarded)? > 0 {}
        }
        let written = self.printed + if self.limits.counts_stderr { self.tail.total() } else { 0 };
        Ok(Execution {
            usage: self.usage.expect("the output ends only after the program has"),
            limits: self.limits,
            output_exceeded: (written > self.output_limit).then_some(self.output_limit),
            stdout: std::mem::take(&mut self.last_output),
            stderr: std::mem::take(&mut self.tail),
        })
    }
}

/// Ignores errors: a closed stream is no reason to stop the program.
pub(super) fn show(mut stream: impl Write + IsTerminal, bytes: &[u8]) {
    // A console on Windows refuses all that follows a byte which is not UTF-8.
    let is_refused = cfg!(windows) && stream.is_terminal() && str::from_utf8(bytes).is_err();
    let text = is_refused.then(|| String::from_utf8_lossy(bytes));
    let bytes = text.as_deref().map_or(bytes, str::as_bytes);
    _ = stream.write_all(bytes).and_then(|()| stream.flush());
}

fn read_or_close(pipe: &mut Option<Pipe>, buffer: &mut [u8]) -> Result<usize> {
    let length = match pipe.as_ref().map_or(Ok(0), |pipe| pipe.read(buffer)) {
        Err(error) if error.kind() == io::ErrorKind::WouldBlock => 0,
        other => other.system("read a pipe")?,
    };
    if length == 0 {
        *pipe = None;
    }
    Ok(length)
}

impl Read for Running<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        self.next_output(buffer).map_err(|error| io::Error::other(self.failure.insert(error).to_string()))
    }
}

impl Drop for Running<'_> {
    fn drop(&mut self) {
        // An abandoned program must be gone before anything else is measured.
        if self.usage.is_none() {
            self.stop();
            while self.launcher.is_running() && self.receive_events().is_ok() {}
        }
    }
}
