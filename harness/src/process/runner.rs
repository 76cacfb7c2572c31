//! Starts programs, each in an empty working folder.

use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use super::execution::Execution;
use super::job::{Command, Job};
use super::running::Running;
use crate::error::{Error, IoContext, Result};
use crate::sys::{self, AsStream, Host, Launcher, Pipe};

/// Runs programs one after another, making a launcher when it first needs one.
pub struct Runner {
    /// The unfiltered and the filtered launcher. They must be dropped before the host, which waits for them.
    launchers: [Option<Launcher>; 2],
    pub host: Arc<Host>,
}

impl Runner {
    pub fn new(host: &Arc<Host>) -> Self {
        Self { launchers: [None, None], host: Arc::clone(host) }
    }

    /// An empty folder in which any command can run.
    pub fn folder(&mut self) -> Result<WorkingFolder<'_>> {
        self.folder_of_launcher(false)
    }

    /// An empty folder for `command` only, with the launcher that starts it fastest.
    pub fn folder_for(&mut self, command: &Command) -> Result<WorkingFolder<'_>> {
        self.folder_of_launcher(command.filtered && command.trace.is_none())
    }

    fn folder_of_launcher(&mut self, filtered: bool) -> Result<WorkingFolder<'_>> {
        if self.host.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        let slot = &mut self.launchers[usize::from(filtered)];
        // A broken launcher, or one whose folder cannot be emptied, is replaced.
        let launcher = match slot.take() {
            Some(launcher) if launcher.is_idle() && launcher.clear_folder().is_ok() => launcher,
            _ => self.host.launcher(filtered)?,
        };
        Ok(WorkingFolder { host: &self.host, launcher: slot.insert(launcher) })
    }
}

/// The folder for one run. Its files remain until the runner is used again.
pub struct WorkingFolder<'a> {
    pub(super) host: &'a Host,
    launcher: &'a mut Launcher,
}

impl<'a> WorkingFolder<'a> {
    pub fn path(&self) -> &Path {
        self.launcher.folder()
    }

    /// Starts the job on a private copy of `input`.
    pub fn start(self, job: &Job, input: &mut dyn Read) -> Result<Running<'a>> {
        let mut copy = sys::input_file(self.host.scratch()).system("make a file for the input")?;
        io::copy(input, &mut copy).system("copy the input")?;
        let copy = sys::seal(copy).system("copy the input")?;
        let request = job.request(self.path());
        let mut running = Running::start(self.launcher, &self.host.cancel, job, request, copy.as_stream())?;
        running.input = Some(copy);
        Ok(running)
    }

    /// Starts the job with no wall deadline, and also returns the pipe to its stdin.
    pub(super) fn start_interactive(self, job: &Job) -> Result<(Running<'a>, Pipe)> {
        let (ours, theirs) = sys::input_pipe().system("make a pipe")?;
        let mut request = job.request(self.path());
        request.budget.wall = None;
        Ok((Running::start(self.launcher, &self.host.cancel, job, request, theirs.as_stream())?, ours))
    }

    /// Runs the job on the judge's own three streams. It may wait for a person, so it has no wall deadline.
    pub fn attach(self, job: &Job) -> Result<Execution> {
        let mut request = job.request(self.path());
        request.budget.wall = None;
        let (input, output, errors) = (io::stdin(), io::stdout(), io::stderr());
        let streams = [input.as_stream(), output.as_stream(), errors.as_stream()];
        Running::start_on(self.launcher, &self.host.cancel, job, request, streams)?.finish()
    }

    /// Runs the job to its end, and keeps at most `keep` bytes of its output.
    pub fn capture(self, job: &Job, input: &mut dyn Read, keep: u64) -> Result<(Execution, Vec<u8>)> {
        let mut running = self.start(job, input)?;
        let mut output = Vec::new();
        let read = running.by_ref().take(keep).read_to_end(&mut output);
        let execution = running.finish()?;
        read.system("keep a program's output")?;
        Ok((execution, output))
    }
}
