//! The messages between the judge and a launcher.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stamp::Stamp;

/// The number of SIGKILL on every Unix.
pub const KILL: i32 = 9;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The program's absolute path, then its arguments.
    pub argv: Vec<OsString>,
    /// `NAME=value` entries, which override the user's variables. A sandboxed program inherits none of the user's.
    pub environment: Vec<OsString>,
    /// The program inherits only the variables that a compiler needs in order to start.
    pub has_clean_environment: bool,
    pub folder: PathBuf,
    /// The one folder that a sandboxed program may write in.
    pub writable: PathBuf,
    /// The other paths that it may read. A folder that ends in a slash may only be listed. `None` means no sandbox.
    pub readable: Option<Vec<PathBuf>>,
    /// The sandbox also restricts the program's system calls.
    pub filtered: bool,
    /// The launcher reports each path that the program looks up, if the system allows that.
    pub traced: bool,
    pub budget: Budget,
}

/// The limits at which the launcher kills a program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    pub cpu: Duration,
    /// Time spent computing or asleep, but not waiting for a core or for the judge. If this is `None`, the launcher
    /// sends a [`Pulse`] at each sample, and the judge enforces the deadline.
    pub wall: Option<Duration>,
    pub memory: u64,
    /// The peak memory is not reported, so samples need only show whether it is over the limit.
    pub ignores_peak: bool,
    pub stack: u64,
    /// The largest file that the program may write.
    pub file_size: u64,
    /// How many processes a sandboxed program may have at once. A further fork fails, and the program continues.
    pub processes: u64,
    /// A program that exceeds a limit first gets this signal, and a moment to say where it is. Windows has no signals.
    pub last_signal: Option<i32>,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Pulse(Pulse),
    /// A batch of traced paths. `are_all` means that it is the last batch, and that no path was missed.
    #[cfg_attr(windows, expect(dead_code, reason = "nothing is traced there"))]
    Lookups {
        lookups: Vec<Lookup>,
        /// How many system calls have been traced so far.
        calls: u64,
        are_all: bool,
    },
    /// The program and everything it started are gone.
    Ended(Usage),
    /// The program could not be run, because of the judge or the machine.
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulse {
    pub cpu: Duration,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Running, or waiting for a core.
    Computing,
    /// Asleep until its stdin has something.
    AwaitingInput,
    /// Asleep, and not reading its stdin.
    Pausing,
    /// Asleep for an unknown reason.
    Asleep,
}

/// A path that a program asked the system about, and what was there at that moment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lookup {
    pub path: PathBuf,
    pub kind: LookupKind,
    pub found: Option<Stamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LookupKind {
    Read,
    /// A folder was opened, so the names in it may matter.
    Listed,
    Written,
}

impl LookupKind {
    /// What such a lookup of `path` finds now.
    pub fn find(self, path: &Path) -> Option<Stamp> {
        let status = fs::metadata(path).ok()?;
        Some(if status.is_dir() && self != Self::Listed { Stamp::FOLDER } else { Stamp::of(path, &status) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Usage {
    pub ending: Ending,
    pub cpu: Duration,
    pub wall: Duration,
    /// The part of `wall` for which it was seen asleep.
    pub idle: Duration,
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// Killed by this signal or, on Windows, by the exception with this code.
    Signalled(i32),
    OutOfCpu,
    OutOfWall,
    OutOfMemory,
    OutOfFileSize,
    /// Killed at the judge's request.
    Stopped,
}
