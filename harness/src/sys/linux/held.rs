//! System calls that a filter holds until the launcher has handled them.

use std::ffi::c_void;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};

use rustix::process::Pid;

use super::bpf::{self, Code};

/// Makes the kernel switch directly from the program to the launcher and back (Linux 6.6).
const SYNC_WAKE_UP: libc::c_ulong = 1;

/// The launcher's own requests, which its filter must let through.
pub const CONTROLS: [u32; 3] = [
    libc::SECCOMP_IOCTL_NOTIF_RECV as u32,
    libc::SECCOMP_IOCTL_NOTIF_SEND as u32,
    libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS as u32,
];

pub struct Listener(OwnedFd);

pub struct HeldCall {
    id: u64,
    pub thread: Pid,
    /// `None` for a call of another architecture, whose numbers mean other things.
    pub number: Option<libc::c_long>,
    pub arguments: [u64; 6],
}

impl Listener {
    pub fn new(descriptor: OwnedFd) -> Self {
        // SAFETY: the request takes a plain number. Older kernels refuse it, and are only slower.
        unsafe { libc::ioctl(descriptor.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP) };
        Self(descriptor)
    }

    /// `None` if the caller has died or been interrupted.
    pub fn receive(&self) -> Option<HeldCall> {
        // SAFETY: the kernel wants a zeroed record, and fills it in.
        let call = unsafe {
            let mut call: libc::seccomp_notif = std::mem::zeroed();
            (libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut call) == 0).then_some(call)?
        };
        let number = (Some(call.data.arch) == bpf::ARCHITECTURE).then_some(call.data.nr.into());
        Some(HeldCall { id: call.id, thread: Pid::from_raw(call.pid as i32)?, number, arguments: call.data.args })
    }

    /// Lets the call go on, or makes it fail with an error number.
    pub fn release(&self, call: &HeldCall, outcome: Result<(), i32>) {
        let (error, flags) = match outcome {
            Ok(()) => (0, libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32),
            Err(error) => (-error, 0),
        };
        let mut response = libc::seccomp_notif_resp { id: call.id, val: 0, error, flags };
        // SAFETY: the kernel only reads the record. It fails harmlessly if the caller has died.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    /// Whether every process under the filter has ended.
    pub fn is_unused(&self) -> bool {
        let mut entry = libc::pollfd { fd: self.0.as_raw_fd(), events: 0, revents: 0 };
        // SAFETY: one record, which outlives the call.
        unsafe { libc::poll(&mut entry, 1, 0) };
        entry.revents & libc::POLLHUP != 0
    }
}

impl AsFd for Listener {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

impl HeldCall {
    /// Reads the caller's memory, up to the first unmapped page.
    pub fn read(&self, address: u64, buffer: &mut [u8]) -> std::io::Result<usize> {
        let ours = libc::iovec { iov_base: buffer.as_mut_ptr().cast(), iov_len: buffer.len() };
        let theirs = libc::iovec { iov_base: address as *mut c_void, iov_len: buffer.len() };
        // SAFETY: the kernel writes only into `buffer`, and checks the other process's address.
        let length = unsafe { libc::process_vm_readv(self.thread.as_raw_pid(), &ours, 1, &theirs, 1, 0) };
        crate::sys::unix::io::checked(length).map(|length| length as usize)
    }

    /// Adds `SA_RESTART` to the handler that this call sets. Without that flag, a signal that comes while a call is
    /// held makes the call fail with EINTR, which no program expects of `fork` or `kill`.
    pub fn make_handler_restart(&self) {
        // In the kernel's `sigaction`, the flags follow the handler.
        let address = self.arguments[1].wrapping_add(size_of::<usize>() as u64);
        let mut flags = [0; size_of::<u64>()];
        if self.arguments[1] == 0 || self.read(address, &mut flags).ok() != Some(flags.len()) {
            return;
        }
        flags = (u64::from_ne_bytes(flags) | libc::SA_RESTART as u64).to_ne_bytes();
        let ours = libc::iovec { iov_base: flags.as_mut_ptr().cast(), iov_len: flags.len() };
        let theirs = libc::iovec { iov_base: address as *mut c_void, iov_len: flags.len() };
        // SAFETY: the kernel only reads `flags`, and checks the other process's address.
        unsafe { libc::process_vm_writev(self.thread.as_raw_pid(), &ours, 1, &theirs, 1, 0) };
    }
}

/// The rule that [`HeldCall::make_handler_restart`] needs in the sandbox, where any signal could interrupt a held call.
pub fn hold_all_handlers() -> Code {
    bpf::on_call(libc::SYS_rt_sigaction, [bpf::if_argument_is_null(1, bpf::allow()), bpf::hold()].concat())
}

/// The same rule for a program that is only traced. A shell gives up if its handler for SIGCHLD interrupts a call.
pub fn hold_sigchld_handlers() -> Code {
    bpf::on_call(libc::SYS_rt_sigaction, bpf::if_argument_is(0, libc::SIGCHLD as u32, bpf::hold()))
}
