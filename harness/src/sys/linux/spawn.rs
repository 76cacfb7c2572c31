//! Starting a program as `vfork` would: the child runs in the launcher's memory until its `execve`.

use std::ffi::c_void;
use std::io::{self, IoSlice};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd};

use libc::sock_filter;
use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Pid, Signal, WaitOptions, set_parent_process_death_signal, waitpid};

use super::bpf::{self, BypassKey};
use super::{landlock, syscalls};
use crate::sys::unix::exec::Exec;
use crate::sys::unix::io::checked;

/// What the child does before its program starts.
pub struct ChildSetup<'a> {
    pub exec: &'a Exec,
    pub key: BypassKey,
    pub ruleset: Option<BorrowedFd<'a>>,
    pub filter: Option<OwnFilter<'a>>,
}

/// A filter for this one program.
pub struct OwnFilter<'a> {
    pub code: &'a [sock_filter],
    /// The filter has the sandbox's rules, so the program must not start without it.
    pub confines: bool,
    pub ignores_signals: bool,
    /// A socket on which to send the launcher the filter's listener.
    pub handover: BorrowedFd<'a>,
}

impl ChildSetup<'_> {
    /// `stack` is for the child.
    pub fn spawn(&self, stack: &mut [MaybeUninit<u128>]) -> io::Result<Pid> {
        let mut shared = (self, None::<io::Error>);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let (stack_top, key) = (stack.as_mut_ptr_range().end, self.key.0);
        // SAFETY: the child has a stack of its own and does not allocate; we are suspended until it
        // is done with our memory. With these flags the kernel ignores the last three arguments.
        let child = checked(unsafe {
            libc::clone(child_main, stack_top.cast(), flags, (&raw mut shared).cast(), key, key, key)
        })?;
        let child = Pid::from_raw(child).expect("the parent is given the child's id");
        let Some(error) = shared.1 else { return Ok(child) };
        _ = waitpid(Some(child), WaitOptions::empty());
        Err(error)
    }

    /// Returns only if it fails.
    fn become_program(&self) -> io::Result<()> {
        // This signal follows the parent thread. That is safe, because the launcher has only one thread.
        _ = set_parent_process_death_signal(Some(Signal::KILL));
        self.ruleset.map_or(Ok(()), landlock::enter)?;
        self.exec.set_up_this_process()?;
        self.filter.as_ref().map_or(Ok(()), OwnFilter::enter)?;
        let (program, argv, environment) = self.exec.execve_arguments();
        // SAFETY: `exec` keeps the strings alive. The kernel ignores the last argument.
        checked(unsafe { libc::syscall(libc::SYS_execve, program, argv, environment, self.key.0) }).map(drop)
    }
}

extern "C" fn child_main(shared: *mut c_void) -> libc::c_int {
    // SAFETY: `spawn` passes this pair, and is suspended until this process execs or exits.
    let (setup, error) = unsafe { &mut *shared.cast::<(&ChildSetup, Option<io::Error>)>() };
    *error = setup.become_program().err();
    127
}

impl OwnFilter<'_> {
    fn enter(&self) -> io::Result<()> {
        if self.confines {
            syscalls::drop_capabilities()?;
        }
        let listener = match bpf::install(self.code, self.ignores_signals) {
            Ok(listener) => listener,
            Err(error) if self.confines => return Err(error),
            // The kernel is too old, or the judge is under such a filter itself. The program goes untraced.
            Err(_) => return Ok(()),
        };
        let (descriptors, mut space) = ([listener.as_fd()], [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))]);
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
        sendmsg(self.handover, &[IoSlice::new(&[0])], &mut ancillary, SendFlags::empty())?;
        Ok(())
    }
}
