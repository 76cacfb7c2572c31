//! What the judge and a launcher say to each other.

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
    /// The first is an absolute path.
    pub argv: Vec<OsString>,
    /// `NAME=value`. These win over the user's variables, of which a sandboxed program gets none.
    pub environment: Vec<OsString>,
    /// Of the user's variables, it gets only those that a compiler needs in order to start.
    pub has_clean_environment: bool,
    pub folder: PathBuf,
    /// The one folder that a sandboxed program may write in.
    pub writable: PathBuf,
    /// All else that it may read. A folder that ends in a slash may only be listed. `None` is no sandbox.
    pub readable: Option<Vec<PathBuf>>,
    /// Its system calls are held to the sandbox's rules too.
    pub filtered: bool,
    /// Each path that it asks for is reported, where that can be done.
    pub traced: bool,
    pub budget: Budget,
}

/// The figures at which the launcher kills a program.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Budget {
    pub cpu: Duration,
    /// Time spent computing or asleep, but not waiting for a core or for the judge. Without it, the
    /// launcher sends a [`Pulse`] at each look at the program, and the judge keeps the time.
    pub wall: Option<Duration>,
    pub memory: u64,
    /// Nobody wants its peak memory, so samples need only tell whether it is over the limit.
    pub ignores_peak: bool,
    pub stack: u64,
    /// Of any one file that it writes.
    pub file_size: u64,
    /// In the sandbox, how many it may have at once. One more is refused rather than fatal.
    pub processes: u64,
}

#[derive(Debug, PartialEq)]
pub enum Event {
    Pulse(Pulse),
    /// With `are_all`, no path was asked for but these and those that were sent before.
    #[cfg_attr(windows, expect(dead_code, reason = "nothing is traced there"))]
    Lookups {
        lookups: Vec<Lookup>,
        /// How many have been held so far.
        calls: u64,
        are_all: bool,
    },
    /// The program and everything it started are gone.
    Ended(Usage),
    /// The fault is the judge's or the machine's.
    Failed(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pulse {
    pub cpu: Duration,
    pub activity: Activity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    /// Or waiting for a core.
    Computing,
    /// Asleep until its stdin has something.
    AwaitingInput,
    /// Asleep, and not reading its stdin.
    Pausing,
    /// One of the last two.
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
    /// On Windows, by the exception with this code.
    Signalled(i32),
    OutOfCpu,
    OutOfWall,
    OutOfMemory,
    /// It wrote a file past the size limit.
    OutOfFileSize,
    /// On the judge's instruction.
    Stopped,
}
