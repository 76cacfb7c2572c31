//! Tracing: notes each path that a program asks about, whether or not anything is there.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use libc::c_long;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::bpf::{self, BypassKey, Code, fail, hold, on_call};
use super::held::HeldCall;
use crate::sys::message::{Event, Lookup, LookupKind};
use crate::sys::stamp::Stamp;

/// Lookups go to the judge in batches of this size, so that the launcher stays small.
const BATCH: usize = 64;

/// With more paths than this, the trace is marked as incomplete.
const MOST_PATHS: usize = 50_000;

/// What a call does with its path.
#[derive(Clone, Copy)]
enum PathUse {
    Looks,
    Changes,
    /// The next argument holds the flags.
    Opens,
    /// The next argument points to the flags.
    OpensIndirectly,
}

/// Which argument holds the path.
#[derive(Clone, Copy)]
enum Argument {
    Plain(usize),
    /// The argument before it is the folder that the path starts from.
    At(usize),
}

use Argument::{At, Plain};
use PathUse::{Changes, Looks, Opens, OpensIndirectly};

const CALLS: &[(c_long, Argument, PathUse)] = &[
    (libc::SYS_openat, At(1), Opens),
    (libc::SYS_openat2, At(1), OpensIndirectly),
    (libc::SYS_newfstatat, At(1), Looks),
    (libc::SYS_statx, At(1), Looks),
    (libc::SYS_faccessat, At(1), Looks),
    (libc::SYS_faccessat2, At(1), Looks),
    (libc::SYS_readlinkat, At(1), Looks),
    (libc::SYS_execve, Plain(0), Looks),
    (libc::SYS_execveat, At(1), Looks),
    (libc::SYS_chdir, Plain(0), Looks),
    (libc::SYS_mkdirat, At(1), Changes),
    (libc::SYS_unlinkat, At(1), Changes),
    (libc::SYS_symlinkat, At(2), Changes),
    (libc::SYS_linkat, At(1), Looks),
    (libc::SYS_linkat, At(3), Changes),
    (libc::SYS_renameat2, At(1), Changes),
    (libc::SYS_renameat2, At(3), Changes),
    (libc::SYS_utimensat, At(1), Changes),
];

#[cfg(target_arch = "x86_64")]
const OLD_CALLS: &[(c_long, Argument, PathUse)] = &[
    (libc::SYS_open, Plain(0), Opens),
    (libc::SYS_stat, Plain(0), Looks),
    (libc::SYS_lstat, Plain(0), Looks),
    (libc::SYS_access, Plain(0), Looks),
    (libc::SYS_readlink, Plain(0), Looks),
    (libc::SYS_creat, Plain(0), Changes),
    (libc::SYS_mkdir, Plain(0), Changes),
    (libc::SYS_unlink, Plain(0), Changes),
    (libc::SYS_symlink, Plain(1), Changes),
    (libc::SYS_link, Plain(0), Looks),
    (libc::SYS_link, Plain(1), Changes),
    (libc::SYS_rename, Plain(0), Changes),
    (libc::SYS_rename, Plain(1), Changes),
    (libc::SYS_renameat, At(1), Changes),
    (libc::SYS_renameat, At(3), Changes),
];

#[cfg(not(target_arch = "x86_64"))]
const OLD_CALLS: &[(c_long, Argument, PathUse)] = &[];

pub fn rules(key: BypassKey) -> Code {
    let mut rules = vec![
        on_call(libc::SYS_execve, key.allow_if_given()),
        // io_uring would open files without being traced. Programs fall back as they would on an older kernel.
        on_call(libc::SYS_io_uring_setup, fail(libc::ENOSYS)),
        // This is how C libraries ask about a file that is already open.
        on_call(libc::SYS_newfstatat, bpf::if_argument_is(3, libc::AT_EMPTY_PATH as u32, bpf::allow())),
    ];
    rules.extend(CALLS.iter().chain(OLD_CALLS).map(|&(call, ..)| on_call(call, hold())));
    rules.concat()
}

#[derive(Default)]
pub struct Tracer {
    unsent: Vec<Lookup>,
    seen: HashSet<u64>,
    calls: u64,
    has_missed_any: bool,
}

impl Tracer {
    /// Returns a batch for the judge, when one is full.
    pub fn note(&mut self, call: &HeldCall) -> Option<Event> {
        self.calls += 1;
        self.has_missed_any |= call.number.is_none() || self.seen.len() > MOST_PATHS;
        for &(_, argument, usage) in CALLS.iter().chain(OLD_CALLS).filter(|row| Some(row.0) == call.number) {
            if !self.has_missed_any
                && let Err(error) = self.note_path(call, argument, usage)
            {
                // With a bad address or a dead caller, the call itself finds nothing either.
                self.has_missed_any =
                    ![libc::EFAULT, libc::ESRCH, libc::ENOENT].map(Some).contains(&error.raw_os_error());
            }
        }
        (self.unsent.len() >= BATCH).then(|| Event::Lookups {
            lookups: std::mem::take(&mut self.unsent),
            calls: self.calls,
            are_all: false,
        })
    }

    pub fn finish(self) -> Event {
        Event::Lookups { lookups: self.unsent, calls: self.calls, are_all: !self.has_missed_any }
    }

    fn note_path(&mut self, call: &HeldCall, argument: Argument, usage: PathUse) -> io::Result<()> {
        let Some(path) = path_in(call, argument)? else { return Ok(()) };
        let (Plain(index) | At(index)) = argument;
        let flags = match usage {
            Looks => libc::O_PATH,
            Changes => libc::O_WRONLY,
            Opens => call.arguments[index + 1] as i32,
            OpensIndirectly => {
                let mut flags = [0; size_of::<u64>()];
                call.read(call.arguments[index + 1], &mut flags)?;
                u64::from_ne_bytes(flags) as i32
            }
        };
        if !self.seen.insert(xxh3_64_with_seed(path.as_os_str().as_bytes(), flags as u64)) {
            return Ok(());
        }
        if flags & (libc::O_WRONLY | libc::O_RDWR | libc::O_CREAT) != 0 {
            self.unsent.push(Lookup { path: path.clone(), kind: LookupKind::Written, found: None });
        }
        if flags & libc::O_WRONLY == 0 {
            let found = LookupKind::Read.find(&path);
            self.unsent.push(if found == Some(Stamp::FOLDER) && flags & (libc::O_PATH | libc::O_RDWR) == 0 {
                Lookup { found: LookupKind::Listed.find(&path), path, kind: LookupKind::Listed }
            } else {
                Lookup { found, path, kind: LookupKind::Read }
            });
        }
        Ok(())
    }
}

/// The absolute path. `None` for an empty path, which means a file that is already open.
fn path_in(call: &HeldCall, argument: Argument) -> io::Result<Option<PathBuf>> {
    let (Plain(index) | At(index)) = argument;
    let mut bytes = [0; libc::PATH_MAX as usize];
    let length = call.read(call.arguments[index], &mut bytes)?;
    let path = Path::new(OsStr::from_bytes(bytes[..length].split(|&byte| byte == 0).next().unwrap_or_default()));
    if path.as_os_str().is_empty() {
        return Ok(None);
    } else if path.is_absolute() {
        return Ok(Some(path.to_owned()));
    }
    let start = match argument {
        At(index) if call.arguments[index - 1] as i32 != libc::AT_FDCWD => {
            format!("/proc/{}/fd/{}", call.thread, call.arguments[index - 1] as i32)
        }
        _ => format!("/proc/{}/cwd", call.thread),
    };
    Ok(Some(fs::read_link(start)?.join(path)))
}
