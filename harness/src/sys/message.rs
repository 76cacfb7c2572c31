//! What the judge and a launcher say to each other.
//!
//! The encoding is by hand because every page of code that a launcher touches raises the smallest
//! peak memory that it can report. Both ends are one binary, so frames are always well formed.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The first is an absolute path.
    pub argv: Vec<OsString>,
    /// `NAME=value`, laid over the caller's environment, or alone in a sandbox.
    pub environment: Vec<OsString>,
    pub folder: PathBuf,
    /// The one folder that a sandboxed program may write in.
    pub writable: PathBuf,
    /// All else that it may read. `None` is no sandbox.
    pub readable: Option<Vec<PathBuf>>,
    pub budget: Budget,
    /// Whether to send a [`Pulse`] at each look at the program.
    pub pulses: bool,
}

/// The figures at which the launcher kills a program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    pub cpu: Duration,
    /// Time spent computing or asleep. Time spent waiting for a free core is not counted.
    pub wall: Duration,
    pub memory: u64,
    pub stack: u64,
}

#[derive(Debug, PartialEq)]
pub enum Order {
    Start(Request),
    Stop,
    ExtendDeadline(Duration),
    /// Forgives the sleep so far.
    RestartDeadline,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Pulse(Pulse),
    /// The program and everything it started are gone.
    Ended(Usage),
    /// The fault is the judge's or the machine's.
    Failed(String),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pulse {
    pub cpu: Duration,
    /// No thread could run, and none has run since the last pulse.
    pub asleep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` for which it was seen asleep.
    pub idle: Duration,
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(i32),
    Signalled(i32),
    OutOfCpu,
    OutOfWall,
    OutOfMemory,
    /// It wrote a file past the size limit.
    OutOfFileSize,
    /// On the judge's order.
    Stopped,
}

#[derive(Default)]
struct Writer(Vec<u8>);

impl Writer {
    fn number(mut self, number: u64) -> Self {
        self.0.extend_from_slice(&number.to_ne_bytes());
        self
    }

    fn time(self, time: Duration) -> Self {
        self.number(time.as_micros() as u64)
    }

    fn text(self, text: impl AsRef<OsStr>) -> Self {
        let mut writer = self.number(text.as_ref().len() as u64);
        writer.0.extend_from_slice(text.as_ref().as_bytes());
        writer
    }

    fn list(self, list: &[impl AsRef<OsStr>]) -> Self {
        list.iter().fold(self.number(list.len() as u64), Self::text)
    }
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn number(&mut self) -> u64 {
        let (number, rest) = self.0.split_first_chunk().expect("a whole frame");
        self.0 = rest;
        u64::from_ne_bytes(*number)
    }

    fn time(&mut self) -> Duration {
        Duration::from_micros(self.number())
    }

    fn text<T: From<OsString>>(&mut self) -> T {
        let length = self.number() as usize;
        let (text, rest) = self.0.split_at(length);
        self.0 = rest;
        OsStr::from_bytes(text).to_owned().into()
    }

    fn list<T: From<OsString>>(&mut self) -> Vec<T> {
        (0..self.number()).map(|_| self.text()).collect()
    }
}

impl Order {
    pub fn encode(&self) -> Vec<u8> {
        let writer = Writer::default();
        let writer = match self {
            Self::Stop => writer.number(0),
            Self::ExtendDeadline(time) => writer.number(1).time(*time),
            Self::RestartDeadline => writer.number(3),
            Self::Start(Request { argv, environment, folder, writable, readable, budget, pulses }) => {
                let writer = writer.number(2).list(argv).list(environment).text(folder).text(writable);
                let writer =
                    readable.iter().fold(writer.number(readable.is_some().into()), |writer, list| writer.list(list));
                writer
                    .time(budget.cpu)
                    .time(budget.wall)
                    .number(budget.memory)
                    .number(budget.stack)
                    .number((*pulses).into())
            }
        };
        writer.0
    }

    pub fn decode(frame: &[u8]) -> Self {
        let mut reader = Reader(frame);
        match reader.number() {
            0 => Self::Stop,
            1 => Self::ExtendDeadline(reader.time()),
            3 => Self::RestartDeadline,
            _ => Self::Start(Request {
                argv: reader.list(),
                environment: reader.list(),
                folder: reader.text(),
                writable: reader.text(),
                readable: (reader.number() == 1).then(|| reader.list()),
                budget: Budget {
                    cpu: reader.time(),
                    wall: reader.time(),
                    memory: reader.number(),
                    stack: reader.number(),
                },
                pulses: reader.number() == 1,
            }),
        }
    }
}

impl Event {
    pub(super) fn encode(&self) -> Vec<u8> {
        let writer = Writer::default();
        let writer = match self {
            Self::Pulse(pulse) => writer.number(0).time(pulse.cpu).number(pulse.asleep.into()),
            Self::Failed(cause) => writer.number(1).text(cause),
            Self::Ended(usage) => {
                let (kind, code) = match usage.ending {
                    Ending::Exited(code) => (0, code),
                    Ending::Signalled(signal) => (1, signal),
                    Ending::OutOfCpu => (2, 0),
                    Ending::OutOfWall => (3, 0),
                    Ending::OutOfMemory => (4, 0),
                    Ending::OutOfFileSize => (5, 0),
                    Ending::Stopped => (6, 0),
                };
                writer
                    .number(2)
                    .number(kind)
                    .number(code as u64)
                    .time(usage.cpu)
                    .time(usage.wall)
                    .time(usage.idle)
                    .number(usage.memory)
            }
        };
        writer.0
    }

    pub(super) fn decode(frame: &[u8]) -> Self {
        let mut reader = Reader(frame);
        match reader.number() {
            0 => Self::Pulse(Pulse { cpu: reader.time(), asleep: reader.number() == 1 }),
            1 => Self::Failed(reader.text::<OsString>().to_string_lossy().into_owned()),
            _ => {
                let ending = match (reader.number(), reader.number() as i32) {
                    (0, code) => Ending::Exited(code),
                    (1, signal) => Ending::Signalled(signal),
                    (2, _) => Ending::OutOfCpu,
                    (3, _) => Ending::OutOfWall,
                    (4, _) => Ending::OutOfMemory,
                    (5, _) => Ending::OutOfFileSize,
                    _ => Ending::Stopped,
                };
                Self::Ended(Usage {
                    ending,
                    cpu: reader.time(),
                    wall: reader.time(),
                    idle: reader.time(),
                    memory: reader.number(),
                })
            }
        }
    }
}
