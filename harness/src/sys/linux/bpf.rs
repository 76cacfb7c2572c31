//! Builds and installs seccomp filters.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::{c_long, sock_filter};

use crate::sys::unix::io::checked;

/// The kernel's `AUDIT_ARCH_*` for the systems whose calls the filters know.
pub const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};

pub type Code = Vec<sock_filter>;

// Offsets into `seccomp_data`.
const CALL: u32 = 0;
const ARCH: u32 = 4;
const ARGUMENTS: u32 = 16;

/// The argument that carries a [`BypassKey`]. The calls that carry the key do not use this argument.
const KEY_ARGUMENT: u32 = 3;

/// A secret that lets the launcher's own calls through the filter. If they were held, nothing could release them.
#[derive(Clone, Copy)]
pub struct BypassKey(pub u64);

impl BypassKey {
    pub fn new() -> Self {
        Self(RandomState::new().hash_one(std::process::id()))
    }

    pub fn allow_if_given(self) -> Code {
        let low_half = ARGUMENTS + 8 * KEY_ARGUMENT;
        when(low_half, libc::BPF_JEQ, self.0 as u32, when(low_half + 4, libc::BPF_JEQ, (self.0 >> 32) as u32, allow()))
    }
}

fn give(action: u32) -> Code {
    vec![sock_filter { code: libc::BPF_RET as u16, jt: 0, jf: 0, k: action }]
}

pub fn allow() -> Code {
    give(libc::SECCOMP_RET_ALLOW)
}

/// The call waits until the launcher releases it.
pub fn hold() -> Code {
    give(libc::SECCOMP_RET_USER_NOTIF)
}

pub fn fail(error: i32) -> Code {
    give(libc::SECCOMP_RET_ERRNO | error as u32)
}

pub fn kill() -> Code {
    give(libc::SECCOMP_RET_KILL_PROCESS)
}

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

/// Runs `body` if the word at `offset` passes the test, and skips it otherwise.
fn when(offset: u32, test: u32, value: u32, body: Code) -> Code {
    let length = u8::try_from(body.len()).expect("a conditional jump skips at most 255 instructions");
    [vec![load(offset), sock_filter { code: (libc::BPF_JMP | test) as u16, jt: 0, jf: length, k: value }], body]
        .concat()
}

pub fn on_call(call: c_long, body: Code) -> Code {
    when(CALL, libc::BPF_JEQ, call as u32, body)
}

pub fn on_calls_from(first: u32, body: Code) -> Code {
    when(CALL, libc::BPF_JGE, first, body)
}

/// Only the argument's low half is tested, as the kernel does for an `int`.
pub fn if_argument_is(index: u32, value: u32, body: Code) -> Code {
    when(ARGUMENTS + 8 * index, libc::BPF_JEQ, value, body)
}

pub fn if_argument_is_null(index: u32, body: Code) -> Code {
    if_argument_is(index, 0, when(ARGUMENTS + 8 * index + 4, libc::BPF_JEQ, 0, body))
}

pub fn if_argument_has(index: u32, bits: u32, body: Code) -> Code {
    when(ARGUMENTS + 8 * index, libc::BPF_JSET, bits, body)
}

pub fn unless_argument_has(index: u32, bits: u32, body: Code) -> Code {
    let mut code = if_argument_has(index, bits, body);
    (code[1].jt, code[1].jf) = (code[1].jf, 0);
    code
}

/// A whole filter. Calls that no rule decides are allowed, and those of another architecture get `foreign`.
pub fn filter(foreign: Code, rules: Code) -> io::Result<Code> {
    let architecture = ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?;
    let length = u8::try_from(foreign.len()).map_err(io::Error::other)?;
    let test = sock_filter { code: (libc::BPF_JMP | libc::BPF_JEQ) as u16, jt: length, jf: 0, k: architecture };
    Ok([vec![load(ARCH), test], foreign, rules, allow()].concat())
}

/// Installs the filter permanently, and returns the descriptor where held calls arrive. Does not allocate. With
/// `ignores_signals`, a signal does not interrupt a call that the launcher is handling.
pub fn install(filter: &[sock_filter], ignores_signals: bool) -> io::Result<OwnedFd> {
    rustix::thread::set_no_new_privs(true)?;
    let len = u16::try_from(filter.len()).map_err(|_| io::ErrorKind::InvalidInput)?;
    let program = libc::sock_fprog { len, filter: filter.as_ptr().cast_mut() };
    // Without the last flag, some kernels would slow the program down to guard it against speculation.
    let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
        | if ignores_signals { libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV } else { 0 }
        | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
    // SAFETY: the kernel only reads the program, which outlives the call. The new descriptor is ours alone.
    unsafe {
        let listener = checked(libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program))?;
        Ok(OwnedFd::from_raw_fd(listener as i32))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[should_panic(expected = "at most 255")]
    fn a_jump_that_is_too_long_does_not_wrap() {
        on_call(libc::SYS_read, allow().repeat(256));
    }
}
