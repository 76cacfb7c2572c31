//! The sandbox's seccomp half: what Landlock does not cover.
//!
//! Installing a filter is slow, so a confined launcher installs it once, on itself, and its
//! programs inherit it. The filter refers each new process or thread to the launcher, which
//! counts them: unlike `RLIMIT_NPROC`, that holds for root and ignores the user's other processes.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, FromRawFd, OwnedFd};

use libc::{c_long, sock_filter};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities, set_no_new_privs};

use super::tree;
use crate::sys::io::checked;

const MOST_PROCESSES: usize = 16;
const MOST_THREADS: usize = 512;

/// The kernel's `AUDIT_ARCH_*` for the systems whose calls are listed here.
const ARCHITECTURE: Option<u32> = if cfg!(target_arch = "x86_64") {
    Some(0xc000_003e)
} else if cfg!(all(target_arch = "aarch64", target_endian = "little")) {
    Some(0xc000_00b7)
} else {
    None
};

/// Calls from `fchmodat2` on are too new to have been weighed, and so are x32's. Programs fall back
/// from them as they would on an older kernel.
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
    libc::SYS_memfd_create, libc::SYS_fallocate, libc::SYS_mq_open, libc::SYS_mq_unlink,
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl,
    libc::SYS_msgget, libc::SYS_msgsnd, libc::SYS_msgrcv, libc::SYS_msgctl,
    libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop, libc::SYS_semctl,
    libc::SYS_add_key, libc::SYS_request_key, libc::SYS_keyctl,
    // Other processes, and the kernel.
    libc::SYS_ptrace, libc::SYS_setpriority, libc::SYS_ioprio_set, libc::SYS_unshare, libc::SYS_setns,
    libc::SYS_bpf, libc::SYS_perf_event_open, libc::SYS_userfaultfd, libc::SYS_syslog,
];

/// These seem to succeed but do nothing, so that a build script may `chmod +x` what it made.
const IGNORED: &[c_long] = &[libc::SYS_fchmod, libc::SYS_fchmodat];

/// Calls whose first argument is a process, which must be the caller.
const ONLY_ON_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setaffinity,
    libc::SYS_sched_setscheduler,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setattr,
];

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

// Offsets into `seccomp_data`.
const CALL: u32 = 0;
const ARCH: u32 = 4;

const fn low_half_of_argument(index: u32) -> u32 {
    16 + 8 * index
}

fn load(offset: u32) -> sock_filter {
    sock_filter { code: (libc::BPF_LD | libc::BPF_W | libc::BPF_ABS) as u16, jt: 0, jf: 0, k: offset }
}

fn give(action: u32) -> sock_filter {
    sock_filter { code: libc::BPF_RET as u16, jt: 0, jf: 0, k: action }
}

fn fail(error: i32) -> sock_filter {
    give(libc::SECCOMP_RET_ERRNO | error as u32)
}

/// Runs `body` if the loaded word passes the test, and skips it otherwise.
fn when(test: u32, value: u32, body: &[sock_filter]) -> Vec<sock_filter> {
    [&[sock_filter { code: (libc::BPF_JMP | test) as u16, jt: 0, jf: body.len() as u8, k: value }], body].concat()
}

fn program(architecture: u32, pass: u64) -> Vec<sock_filter> {
    let allow = give(libc::SECCOMP_RET_ALLOW);
    let ask = give(libc::SECCOMP_RET_USER_NOTIF);
    let on = |call: &c_long, body: &[sock_filter]| when(libc::BPF_JEQ, *call as u32, body);
    let word_is = |offset, value, body: &[sock_filter]| [vec![load(offset)], when(libc::BPF_JEQ, value, body)].concat();

    let mut rules = vec![load(CALL)];
    rules.extend(when(libc::BPF_JGE, FIRST_UNKNOWN_CALL, &[fail(libc::ENOSYS)]));
    // Its flags are out of a filter's sight; C libraries fall back to `clone`.
    rules.extend(on(&libc::SYS_clone3, &[fail(libc::ENOSYS)]));
    let own_spawn = word_is(
        low_half_of_argument(3),
        pass as u32,
        &word_is(low_half_of_argument(3) + 4, (pass >> 32) as u32, &[allow]),
    );
    rules.extend(on(&libc::SYS_clone, &[own_spawn, vec![ask]].concat()));
    rules.extend(old::FORKS.iter().flat_map(|call| on(call, &[ask])));
    rules.extend(FORBIDDEN.iter().chain(old::FORBIDDEN).flat_map(|call| on(call, &[fail(libc::EPERM)])));
    rules.extend(IGNORED.iter().chain(old::IGNORED).flat_map(|call| on(call, &[fail(0)])));
    let only_itself = [word_is(low_half_of_argument(0), 0, &[allow]), vec![fail(libc::EPERM)]].concat();
    rules.extend(ONLY_ON_ITSELF.iter().flat_map(|call| on(call, &only_itself)));
    // Datagram pairs (types 2 and 3) can send to any named socket; stream pairs (1 and 5) cannot.
    let only_streams =
        [vec![load(low_half_of_argument(1))], when(libc::BPF_JSET, 2, &[fail(libc::EPERM)]), vec![allow]];
    rules.extend(on(&libc::SYS_socketpair, &only_streams.concat()));
    rules.push(allow);
    [word_is(ARCH, architecture, &rules), vec![give(libc::SECCOMP_RET_KILL_PROCESS)]].concat()
}

pub fn check() -> Result<(), String> {
    ARCHITECTURE.ok_or("it needs an x86-64 or AArch64 processor")?;
    // SAFETY: the kernel only reads the action.
    let available =
        unsafe { libc::syscall(libc::SYS_seccomp, libc::SECCOMP_GET_ACTION_AVAIL, 0, &libc::SECCOMP_RET_USER_NOTIF) };
    checked(available).map(drop).map_err(|error| format!("it needs seccomp: {error}"))
}

pub struct Filter {
    requests: OwnedFd,
    /// A secret that exempts the launcher's own `clone`: nobody would be there to answer it.
    pass: u64,
    /// Upper bounds, counted afresh only when they reach the limit.
    processes: usize,
    threads: usize,
}

impl Filter {
    pub fn install() -> io::Result<Self> {
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        set_no_new_privs(true)?;
        let pass = RandomState::new().hash_one(std::process::id());
        let mut program = program(ARCHITECTURE.ok_or(io::ErrorKind::Unsupported)?, pass);
        let program = libc::sock_fprog { len: program.len() as u16, filter: program.as_mut_ptr() };
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV;
        // SAFETY: the program outlives the call, and the new descriptor is ours alone.
        let requests = unsafe {
            OwnedFd::from_raw_fd(checked(libc::syscall(
                libc::SYS_seccomp,
                libc::SECCOMP_SET_MODE_FILTER,
                flags,
                &program,
            ))? as i32)
        };
        Ok(Self { requests, pass, processes: 0, threads: 0 })
    }

    /// Returns the pass for starting the program.
    pub fn start_run(&mut self) -> u64 {
        (self.processes, self.threads) = (1, 1);
        self.pass
    }

    pub fn answer(&mut self) {
        // SAFETY: the kernel wants a zeroed record, and fills it in.
        let request = unsafe {
            let mut request: libc::seccomp_notif = std::mem::zeroed();
            if libc::ioctl(self.requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request) < 0 {
                return;
            }
            request
        };
        let flags = if c_long::from(request.data.nr) == libc::SYS_clone { request.data.args[0] } else { 0 };
        let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags: 0 };
        if flags & libc::CLONE_NEWUSER as u64 != 0 {
            response.error = -libc::EPERM;
        } else if self.admit(flags & libc::CLONE_THREAD as u64 == 0) {
            response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        } else {
            response.error = -libc::EAGAIN;
        }
        // SAFETY: the kernel only reads the record. It fails harmlessly if the asker has died.
        unsafe { libc::ioctl(self.requests.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response) };
    }

    fn admit(&mut self, is_process: bool) -> bool {
        let is_full =
            |filter: &Self| filter.threads >= MOST_THREADS || is_process && filter.processes >= MOST_PROCESSES;
        if is_full(self) {
            let family = tree::descendants();
            self.processes = family.len();
            self.threads = family.iter().map(|(_, status)| status.threads).sum();
            if is_full(self) {
                return false;
            }
        }
        self.threads += 1;
        self.processes += usize::from(is_process);
        true
    }
}

impl AsFd for Filter {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.requests.as_fd()
    }
}
