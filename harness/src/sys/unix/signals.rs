//! The names of signals, and a process's signal mask.

use std::ptr;

/// A signal's description, such as `SIGSEGV (invalid memory access)`.
pub fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal).map_or_else(|| format!("signal {signal}"), str::to_owned);
    match signal {
        libc::SIGSEGV | libc::SIGBUS => format!("{name} (invalid memory access)"),
        libc::SIGFPE => format!("{name} (arithmetic error, such as division by zero)"),
        libc::SIGABRT => format!("{name} (aborted)"),
        libc::SIGILL | libc::SIGTRAP => format!("{name} (illegal instruction, often undefined behaviour)"),
        _ => name,
    }
}

/// The exit code that a shell gives a program which this signal has killed.
pub fn shell_code_for(signal: i32) -> u8 {
    128 + signal as u8
}

/// Makes a write past `ulimit -f` fail with an error. By default it would kill the judge.
pub fn survive_file_size_limit() {
    // SAFETY: sets no handler.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

/// Without this, programs would inherit ignored signals.
pub fn restore_default_actions() {
    for signal in 1..32 {
        // SAFETY: sets no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
}

pub fn block_all() {
    // SAFETY: the set is initialised before it is used.
    unsafe {
        let mut all = std::mem::zeroed();
        libc::sigfillset(&mut all);
        libc::sigprocmask(libc::SIG_SETMASK, &all, ptr::null_mut());
    }
}

pub fn block_none() {
    // SAFETY: the set is initialised before it is used.
    unsafe {
        let mut none = std::mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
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
