//! The steps between the creation of a child and the start of its program.

use std::ffi::{CString, OsStr, c_char};
use std::io;
use std::os::fd::RawFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Command;
use std::ptr;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::io::checked;
use super::signals;
use crate::sys::environment;
use crate::sys::message::Request;
use crate::text::units::MIB;

/// With a smaller stack, a tiny memory limit would leave no room for the program's arguments.
const SMALLEST_STACK: u64 = MIB;

/// Everything that the child needs, prepared in advance. The child may share our memory, so it cannot allocate.
pub struct Exec {
    argv: CStrings,
    environment: CStrings,
    folder: CString,
    limits: [(Resource, Rlimit); 2],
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

/// The soft limit `wanted`, or the caller's hard limit if that is lower.
fn limit(resource: Resource, wanted: u64) -> (Resource, Rlimit) {
    let maximum = getrlimit(resource).maximum;
    (resource, Rlimit { current: Some(maximum.map_or(wanted, |maximum| maximum.min(wanted))), maximum })
}

/// A limit that the program cannot raise again.
pub fn hard_limit(resource: Resource, wanted: u64) -> (Resource, Rlimit) {
    let (_, Rlimit { current, .. }) = limit(resource, wanted);
    (resource, Rlimit { current, maximum: current })
}

impl Exec {
    pub fn new(request: &Request) -> io::Result<Self> {
        Ok(Self {
            argv: CStrings::new(&request.argv)?,
            environment: CStrings::new(environment::for_request(request))?,
            folder: CString::new(request.folder.as_os_str().as_bytes())?,
            limits: [
                // Many solutions ask for more stack. They gain nothing, as it counts towards their memory.
                limit(Resource::Stack, request.budget.stack.max(SMALLEST_STACK)),
                hard_limit(Resource::Fsize, request.budget.file_size),
            ],
            stdio: [-1; 3],
        })
    }

    /// Gives the calling child the program's group, streams, folder and limits.
    pub fn set_up_this_process(&self) -> io::Result<()> {
        // SAFETY: plain system calls on descriptors and a string that outlive them.
        unsafe {
            checked(libc::setpgid(0, 0))?;
            for (target, &source) in (0..).zip(&self.stdio) {
                checked(libc::dup2(source, target))?;
                libc::close(source);
            }
            checked(libc::chdir(self.folder.as_ptr()))?;
        }
        for (resource, limit) in self.limits {
            setrlimit(resource, limit)?;
        }
        signals::block_none();
        Ok(())
    }

    /// What `execve` takes. The pointers live as long as `self`.
    pub fn execve_arguments(&self) -> (*const c_char, *const *const c_char, *const *const c_char) {
        (self.argv.pointers[0], self.argv.pointers.as_ptr(), self.environment.pointers.as_ptr())
    }
}

/// Runs a command as the judge's own child, with a stack of this size. Returns its exit code as a shell would.
pub fn run_in_foreground(command: &mut Command, stack: u64) -> io::Result<u8> {
    let (resource, stack) = limit(Resource::Stack, stack.max(SMALLEST_STACK));
    // SAFETY: the step is one system call, and does not allocate.
    let status = unsafe { command.pre_exec(move || Ok(setrlimit(resource, stack)?)) }.status()?;
    Ok(status.code().or(status.signal().map(|signal| 128 + signal)).unwrap_or(1) as u8)
}

/// The child's id in the parent, and `None` in the child.
///
/// # Safety
///
/// The process must have only one thread: the child would inherit the locks that others hold.
pub unsafe fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: passed on to the caller.
    checked(unsafe { libc::fork() }).map(Pid::from_raw)
}
