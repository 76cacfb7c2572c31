//! The sandbox's seccomp half: its rules for what Landlock does not cover.

use std::io;

use libc::c_long;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::bpf::{self, BypassKey, Code, allow, fail, hold, if_argument_has, if_argument_is, on_call};
use super::held;
use crate::sys::unix::io::checked;

/// Calls from `fchmodat2` on, and x32 calls, have not been checked for safety. Programs fall back as they would on an
/// older kernel.
const FIRST_UNKNOWN_CALL: u32 = 452;

#[rustfmt::skip]
const FORBIDDEN: &[c_long] = &[
    // The network.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind, libc::SYS_io_uring_setup,
    // Changes to files that Landlock lets through.
    libc::SYS_fchown, libc::SYS_fchownat, libc::SYS_utimensat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr,
    // Memory and state that would go uncounted or outlive the run.
    libc::SYS_memfd_create, libc::SYS_mq_open, libc::SYS_mq_unlink,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl,
    libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // Other processes, and the kernel.
    libc::SYS_ptrace, libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_unshare, libc::SYS_setns,
    libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_syslog,
];

/// These seem to succeed but do nothing, so that a linker or a build script may `chmod +x` what it made.
const IGNORED: &[c_long] = &[libc::SYS_fchmod, libc::SYS_fchmodat];

/// Calls whose first argument is a process, which must be the caller.
const ONLY_ON_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

/// The only `ioctl`s allowed. They ask about a stream or set its mode; others can change a file's attributes.
const HARMLESS_CONTROLS: &[u32] = &[
    libc::TCGETS as u32,
    libc::TCGETS2 as u32,
    libc::TIOCGWINSZ as u32,
    libc::FIONREAD as u32,
    libc::FIONBIO as u32,
    libc::FIOCLEX as u32,
    libc::FIONCLEX as u32,
];

/// `F_SETLEASE` would block others who open the file, and `F_SET_RW_HINT` changes an attribute of the file.
const FORBIDDEN_FILE_COMMANDS: [u32; 2] = [libc::F_SETLEASE as u32, 1036];

/// Calls that newer architectures do not have.
#[cfg(target_arch = "x86_64")]
mod old {
    pub const FORBIDDEN: &[libc::c_long] =
        &[libc::SYS_chown, libc::SYS_lchown, libc::SYS_utime, libc::SYS_utimes, libc::SYS_futimesat];
    pub const IGNORED: &[libc::c_long] = &[libc::SYS_chmod];
    pub const FORKS: &[libc::c_long] = &[libc::SYS_fork, libc::SYS_vfork];
}

#[cfg(not(target_arch = "x86_64"))]
mod old {
    pub const FORBIDDEN: &[libc::c_long] = &[];
    pub const IGNORED: &[libc::c_long] = &[];
    pub const FORKS: &[libc::c_long] = &[];
}

pub fn is_fork(call: c_long) -> bool {
    call == libc::SYS_clone || old::FORKS.contains(&call)
}

pub fn rules(key: BypassKey) -> Code {
    let mut rules = vec![
        bpf::on_calls_from(FIRST_UNKNOWN_CALL, fail(libc::ENOSYS)),
        // A filter cannot read this call's flags. C libraries fall back to `clone`.
        on_call(libc::SYS_clone3, fail(libc::ENOSYS)),
        // This call could allocate space past the limit on file size. Linkers work without it.
        on_call(libc::SYS_fallocate, fail(libc::EOPNOTSUPP)),
        on_call(libc::SYS_clone, key.allow_if_given()),
        on_call(libc::SYS_clone, if_argument_has(0, libc::CLONE_NEWUSER as u32, fail(libc::EPERM))),
        on_call(libc::SYS_clone, hold()),
    ];
    rules.extend(old::FORKS.iter().map(|&call| on_call(call, hold())));
    rules.extend(FORBIDDEN.iter().chain(old::FORBIDDEN).map(|&call| on_call(call, fail(libc::EPERM))));
    rules.extend(IGNORED.iter().chain(old::IGNORED).map(|&call| on_call(call, fail(0))));
    let only_itself = [if_argument_is(0, 0, allow()), fail(libc::EPERM)].concat();
    rules.extend(ONLY_ON_ITSELF.iter().map(|&call| on_call(call, only_itself.clone())));

    let controls = HARMLESS_CONTROLS.iter().chain(&held::CONTROLS);
    let allowed_controls = controls.flat_map(|&control| if_argument_is(1, control, allow()));
    rules.push(on_call(libc::SYS_ioctl, allowed_controls.chain(fail(libc::ENOTTY)).collect()));
    let commands = FORBIDDEN_FILE_COMMANDS.map(|command| if_argument_is(1, command, fail(libc::EPERM)));
    rules.push(on_call(libc::SYS_fcntl, commands.concat()));
    // Datagram pairs (types 2 and 3) can send to any named socket; stream pairs (1 and 5) cannot.
    let only_local_streams =
        [if_argument_has(1, 2, fail(libc::EPERM)), if_argument_is(0, libc::AF_UNIX as u32, allow()), fail(libc::EPERM)];
    rules.push(on_call(libc::SYS_socketpair, only_local_streams.concat()));
    rules.concat()
}

/// Does not allocate.
pub fn drop_capabilities() -> io::Result<()> {
    let none = CapabilitySet::empty();
    Ok(set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?)
}

pub fn check() -> Result<(), String> {
    const WITHOUT_FILTER: &str = "it cannot keep a program from the network and from other processes";
    bpf::ARCHITECTURE.ok_or(format!("{WITHOUT_FILTER} on a processor other than x86-64 and AArch64"))?;
    // SAFETY: the kernel only reads the action.
    let available =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &libc::SECCOMP_RET_USER_NOTIF) };
    checked(available).map(drop).map_err(|error| format!("{WITHOUT_FILTER} without seccomp: {error}"))
}
