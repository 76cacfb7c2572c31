//! Running one program under limits, and the facts that come of it.

mod running;
pub mod sandbox;
mod tail;

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::model::error::{Context, Error, Result};
use crate::model::puzzle::Limits;
use crate::model::units::{GIB, KIB, MIB, show_size, show_time};
use crate::sys::{self, Budget, Ending, Host, Launcher, Request, Usage};
pub use running::Running;
pub use tail::Tail;

/// A program may run this much past its time limit, to tell a near miss from a clear one.
pub const OVERTIME: f64 = 1.25;

/// The most that the JVM takes as a thread's stack.
const LARGEST_RUNTIME_STACK: u64 = GIB;

/// Something that can be run.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// The first is an absolute path. `{memory_kib}` and `{stack_kib}` are filled in at each run.
    pub argv: Vec<OsString>,
    /// `NAME=value`.
    pub environment: Vec<OsString>,
    /// In a sandbox, all that it may read outside its working folder.
    pub readable: Option<Vec<PathBuf>>,
}

/// One run of a command.
pub struct Job<'a> {
    pub command: &'a Command,
    pub args: Vec<OsString>,
    pub limits: Limits,
    pub output_limit: u64,
    pub stack: u64,
    /// Where it starts, if not in its working folder.
    pub start_in: Option<&'a Path>,
    pub wiring: Wiring,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Wiring {
    Batch,
    /// Standard error goes where the output does.
    Merged,
    /// It talks with another program.
    Dialogue,
}

impl<'a> Job<'a> {
    pub fn new(command: &'a Command, limits: Limits) -> Self {
        Self {
            command,
            args: Vec::new(),
            limits,
            output_limit: limits.output_for(0),
            stack: limits.memory,
            start_in: None,
            wiring: Wiring::Batch,
        }
    }

    /// A compiler or the like. Each of its threads would take a stack as large as the memory limit.
    pub fn for_tool(command: &'a Command, limits: Limits, start_in: &'a Path) -> Self {
        Self { stack: 64 * MIB, start_in: Some(start_in), ..Self::new(command, limits) }
    }

    fn request(&self, folder: &Path) -> Request {
        let Limits { time, memory, .. } = self.limits;
        let fill = |word: &OsString| match word.to_str().filter(|word| word.contains("_kib}")) {
            None => word.clone(),
            Some(word) => {
                let stack = memory.min(LARGEST_RUNTIME_STACK);
                word.replace("{memory_kib}", &(memory / KIB).to_string())
                    .replace("{stack_kib}", &(stack / KIB).to_string())
                    .into()
            }
        };
        let mut environment = self.command.environment.clone();
        let names: &[&str] = if self.command.readable.is_some() { &["TMPDIR=", "HOME="] } else { &["TMPDIR="] };
        environment.extend(names.iter().map(|name| OsString::from_iter([name.as_ref(), folder.as_os_str()])));
        Request {
            argv: self.command.argv.iter().map(fill).chain(self.args.iter().cloned()).collect(),
            environment,
            folder: self.start_in.unwrap_or(folder).to_owned(),
            writable: folder.to_owned(),
            readable: self.command.readable.clone(),
            budget: Budget { cpu: time.mul_f64(OVERTIME), wall: self.limits.wall(), memory, stack: self.stack },
            pulses: self.wiring == Wiring::Dialogue,
        }
    }
}

/// The facts of a finished run.
#[derive(Debug)]
pub struct Execution {
    pub usage: Usage,
    pub limits: Limits,
    /// The output limit, if it was passed.
    pub output_exceeded: Option<u64>,
    pub stderr: Tail,
}

/// Why a run cannot count, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Breach {
    Output(u64),
    FileSize,
    Memory(u64),
    Cpu(Duration),
    Idle(Duration),
    Signal(i32),
    Stopped,
}

impl Execution {
    /// The exit code of a run that ended by itself within its limits.
    pub fn outcome(&self) -> Result<i32, Breach> {
        let Usage { ending, cpu, memory, .. } = self.usage;
        if let Some(limit) = self.output_exceeded {
            return Err(Breach::Output(limit));
        }
        match ending {
            _ if memory > self.limits.memory => Err(Breach::Memory(self.limits.memory)),
            Ending::OutOfMemory => Err(Breach::Memory(self.limits.memory)),
            _ if cpu > self.limits.time => Err(Breach::Cpu(self.limits.time)),
            Ending::OutOfCpu => Err(Breach::Cpu(self.limits.time)),
            Ending::OutOfWall => Err(Breach::Idle(self.limits.wall())),
            Ending::OutOfFileSize => Err(Breach::FileSize),
            Ending::Signalled(signal) => Err(Breach::Signal(signal)),
            Ending::Stopped => Err(Breach::Stopped),
            Ending::Exited(code) => Ok(code),
        }
    }
}

impl std::fmt::Display for Breach {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Output(limit) => write!(formatter, "printed more than the output limit of {}", show_size(limit)),
            Self::FileSize => write!(formatter, "wrote a file past the size limit"),
            Self::Memory(limit) => write!(formatter, "used more than the memory limit of {}", show_size(limit)),
            Self::Cpu(limit) => write!(formatter, "used more than the time limit of {}", show_time(limit)),
            Self::Idle(limit) => {
                write!(formatter, "was idle, asleep or waiting, at the wall deadline of {}", show_time(limit))
            }
            Self::Signal(signal) => write!(formatter, "was killed by {}", sys::signal_name(signal)),
            Self::Stopped => write!(formatter, "was stopped"),
        }
    }
}

/// Runs programs one after another, making a launcher when it first needs one.
pub struct Runner {
    /// The open one and the confined one. They go before the host, which waits for them.
    launchers: [Option<Launcher>; 2],
    pub host: Arc<Host>,
}

impl Runner {
    pub fn new(host: &Arc<Host>) -> Self {
        Self { launchers: [None, None], host: Arc::clone(host) }
    }

    /// An empty working folder, ready for `command`.
    pub fn stage_for(&mut self, command: &Command) -> Result<Stage<'_>> {
        self.stage(command.readable.is_some())
    }

    pub fn stage(&mut self, confined: bool) -> Result<Stage<'_>> {
        if self.host.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        let place = &mut self.launchers[usize::from(confined)];
        // A broken launcher, or one whose folder cannot be emptied, is replaced.
        let reusable = place.take().filter(Launcher::is_idle).filter(|launcher| launcher.clear_folder().is_ok());
        let launcher = place.insert(reusable.map_or_else(|| self.host.launcher(confined), Ok)?);
        Ok(Stage { host: &self.host, launcher })
    }
}

pub struct Stage<'a> {
    host: &'a Host,
    launcher: &'a mut Launcher,
}

impl<'a> Stage<'a> {
    pub fn folder(&self) -> &Path {
        self.launcher.folder()
    }

    pub fn start(self, job: &Job, input: BorrowedFd) -> Result<Running<'a>> {
        Running::start(self.launcher, &self.host.cancel, job, input)
    }

    /// Starts the job on a private copy of `input`.
    pub fn start_on(self, job: &Job, input: &mut dyn Read) -> Result<Running<'a>> {
        let mut copy = sys::input_file(self.host.scratch()).system("make a file for the input")?;
        io::copy(input, &mut copy).system("copy the input")?;
        self.start(job, sys::seal(copy).system("copy the input")?.as_fd())
    }

    /// Runs the job to its end, and keeps at most `keep` bytes of its output.
    pub fn capture(self, job: &Job, input: &mut dyn Read, keep: u64) -> Result<(Execution, Vec<u8>)> {
        let mut running = self.start_on(job, input)?;
        let mut output = Vec::new();
        let read = running.by_ref().take(keep).read_to_end(&mut output);
        let execution = running.finish()?;
        read.system("keep a program's output")?;
        Ok((execution, output))
    }
}
