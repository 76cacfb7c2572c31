//! The steps between the creation of a child and the start of its program.

use std::ffi::{CString, OsStr, c_char};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::ptr;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::io::checked;
use super::message::Request;
use super::platform;
use crate::model::units::{GIB, MIB};

/// Keeps a program that writes files without end from filling the disk.
const LARGEST_FILE: u64 = GIB;

/// With less, a tiny memory limit would leave no room for the program's arguments.
const SMALLEST_STACK: u64 = MIB;

/// All that the child needs, made beforehand: it may share our memory, so it cannot allocate.
pub struct Exec {
    argv: CStrings,
    environment: CStrings,
    folder: CString,
    limits: Vec<(Resource, Rlimit)>,
    pub stdio: [RawFd; 3],
}

struct CStrings {
    pointers: Vec<*const c_char>,
    _owners: Vec<CString>,
}

impl CStrings {
    fn new(texts: impl IntoIterator<Item = impl AsRef<OsStr>>) -> io::Result<Self> {
        let owners: Vec<_> =
            texts.into_iter().map(|text| CString::new(text.as_ref().as_bytes())).collect::<Result<_, _>>()?;
        Ok(Self { pointers: owners.iter().map(|text| text.as_ptr()).chain([ptr::null()]).collect(), _owners: owners })
    }
}

/// The soft limit `wanted`, or as near to it as the caller's hard limit lets us come.
fn limit(resource: Resource, wanted: u64) -> (Resource, Rlimit) {
    let maximum = getrlimit(resource).maximum;
    (resource, Rlimit { current: Some(maximum.map_or(wanted, |maximum| maximum.min(wanted))), maximum })
}

impl Exec {
    pub fn new(request: &Request) -> io::Result<Self> {
        let mut environment = request.environment.clone();
        if request.readable.is_none() {
            for (mut entry, value) in std::env::vars_os() {
                entry.push("=");
                if !request.environment.iter().any(|ours| ours.as_bytes().starts_with(entry.as_bytes())) {
                    entry.push(value);
                    environment.push(entry);
                }
            }
        }
        let mut limits = vec![
            limit(Resource::Stack, request.budget.stack.max(SMALLEST_STACK)),
            limit(Resource::Fsize, LARGEST_FILE),
        ];
        // A backstop for where a launcher's death would not end its program. It is not for everywhere,
        // since on Linux it makes the program's own `clock()` as coarse as the scheduler's tick.
        if !platform::is_tuned() {
            limits.push(limit(Resource::Cpu, request.budget.cpu.as_secs() + 2));
        }
        Ok(Self {
            argv: CStrings::new(&request.argv)?,
            environment: CStrings::new(environment)?,
            folder: CString::new(request.folder.as_os_str().as_bytes())?,
            limits,
            stdio: [-1; 3],
        })
    }

    /// Turns the calling child into the program, or returns why it could not.
    pub fn replace_this_process(&self) -> i32 {
        let steps = || -> io::Result<libc::c_int> {
            // SAFETY: plain system calls on descriptors and strings that outlive them.
            unsafe {
                checked(libc::setpgid(0, 0))?;
                for (target, &source) in (0..).zip(&self.stdio) {
                    checked(libc::dup2(source, target))?;
                    libc::close(source);
                }
                checked(libc::chdir(self.folder.as_ptr()))?;
                for (resource, limit) in self.limits.iter().copied() {
                    setrlimit(resource, limit)?;
                }
                block_signals(false);
                checked(libc::execve(
                    self.argv.pointers[0],
                    self.argv.pointers.as_ptr(),
                    self.environment.pointers.as_ptr(),
                ))
            }
        };
        steps().err().and_then(|error| error.raw_os_error()).unwrap_or(libc::EINVAL)
    }
}

/// Blocks every signal, or none.
pub fn block_signals(all: bool) {
    // SAFETY: the set is initialised before it is used.
    unsafe {
        let mut set = std::mem::zeroed();
        if all {
            libc::sigfillset(&mut set)
        } else {
            libc::sigemptyset(&mut set)
        };
        libc::sigprocmask(libc::SIG_SETMASK, &set, ptr::null_mut());
    }
}

pub fn only_sigchld() -> libc::sigset_t {
    // SAFETY: the set is initialised before it is used.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, libc::SIGCHLD);
        set
    }
}
