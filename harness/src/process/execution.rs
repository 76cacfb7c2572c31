//! The result of a finished run.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::tail::Tail;
use crate::puzzle::Limits;
use crate::sys::{self, Ending, Usage};
use crate::text::{show_size, show_time};

#[derive(Debug)]
pub struct Execution {
    pub usage: Usage,
    pub limits: Limits,
    /// The output limit, if the program exceeded it.
    pub output_exceeded: Option<u64>,
    pub stdout: Tail,
    pub stderr: Tail,
}

/// Why a run failed, whatever it printed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum AbnormalEnd {
    Output(u64),
    FileSize,
    Memory(u64),
    Cpu(Duration),
    Idle(Duration),
    Signal(i32),
    /// Killed from outside, for example because the machine ran out of memory.
    Killed,
    /// Stopped by the judge.
    Stopped,
}

impl Execution {
    /// The exit code of a run that ended by itself within its limits.
    pub fn exit_code(&self) -> Result<i32, AbnormalEnd> {
        let Usage { ending, cpu, memory, .. } = self.usage;
        if let Some(limit) = self.output_exceeded {
            return Err(AbnormalEnd::Output(limit));
        }
        match ending {
            _ if memory > self.limits.memory => Err(AbnormalEnd::Memory(self.limits.memory)),
            Ending::OutOfMemory => Err(AbnormalEnd::Memory(self.limits.memory)),
            _ if cpu > self.limits.time => Err(AbnormalEnd::Cpu(self.limits.time)),
            Ending::OutOfCpu => Err(AbnormalEnd::Cpu(self.limits.time)),
            Ending::OutOfWall => Err(AbnormalEnd::Idle(self.limits.wall())),
            Ending::OutOfFileSize => Err(AbnormalEnd::FileSize),
            Ending::Signalled(sys::KILL) => Err(AbnormalEnd::Killed),
            Ending::Signalled(signal) => Err(AbnormalEnd::Signal(signal)),
            Ending::Stopped => Err(AbnormalEnd::Stopped),
            Ending::Exited(code) => Ok(code),
        }
    }

    pub fn succeeded(&self) -> bool {
        self.exit_code() == Ok(0)
    }
}

/// The exit code that a shell would report for this run.
pub fn shell_exit_code(usage: &Usage) -> u8 {
    match usage.ending {
        // Windows has wider codes, and a failure must not be cut down to 0.
        Ending::Exited(code) => (code as u8).max(u8::from(code != 0)),
        Ending::Signalled(signal) => sys::shell_code_for(signal),
        _ => 128 + sys::KILL as u8,
    }
}

impl AbnormalEnd {
    /// Whether other programs on the machine could have caused this end.
    pub fn could_be_crowding(self) -> bool {
        matches!(self, Self::Cpu(_) | Self::Idle(_) | Self::Killed)
    }
}

impl fmt::Display for AbnormalEnd {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Output(limit) => write!(formatter, "printed more than the output limit of {}", show_size(limit)),
            Self::FileSize => write!(formatter, "wrote a file past the size limit"),
            Self::Memory(limit) => write!(formatter, "used more than the memory limit of {}", show_size(limit)),
            Self::Cpu(limit) => write!(formatter, "used more than the time limit of {}", show_time(limit)),
            Self::Idle(limit) => {
                write!(formatter, "was idle, asleep or waiting, at the wall deadline of {}", show_time(limit))
            }
            Self::Signal(signal) => write!(formatter, "was killed by {}", sys::signal_name(signal)),
            Self::Killed => write!(formatter, "was killed by {}", sys::signal_name(sys::KILL)),
            Self::Stopped => write!(formatter, "was stopped"),
        }
    }
}
