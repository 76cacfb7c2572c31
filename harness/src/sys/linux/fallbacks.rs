//! Seccomp rules that replace what an older Landlock lacks. The rules for sockets and `ioctl` apply on every kernel.

use libc::c_long;
use rustix::process::Pid;

use super::bpf::{Code, fail, hold, if_argument_has, if_argument_is, on_call, unless_argument_has};
use super::held::HeldCall;
use super::landlock::Version;
use super::procfs;

/// The calls that open files, each with the index of its flags argument.
#[cfg(target_arch = "x86_64")]
const OPENS: &[(c_long, u32)] = &[(libc::SYS_openat, 2), (libc::SYS_open, 1)];
#[cfg(not(target_arch = "x86_64"))]
const OPENS: &[(c_long, u32)] = &[(libc::SYS_openat, 2)];

/// The calls that send signals. Their first argument is the target thread, process or group.
const SIGNALS: [c_long; 5] =
    [libc::SYS_kill, libc::SYS_tkill, libc::SYS_tgkill, libc::SYS_rt_sigqueueinfo, libc::SYS_rt_tgsigqueueinfo];

/// `F_SETOWN` and `F_SETOWN_EX`, after which the kernel signals the owner of a stream.
const OWNER_COMMANDS: [u32; 2] = [8, 15];

pub fn rules(version: Version) -> Code {
    let mut rules = Vec::new();
    if !version.guards_truncation() {
        rules.push(on_call(libc::SYS_truncate, fail(libc::EPERM)));
        // A filter cannot read this call's flags. Programs fall back to `openat`.
        rules.push(on_call(libc::SYS_openat2, fail(libc::ENOSYS)));
        rules.extend(OPENS.iter().map(|&(call, flags)| on_call(call, truncate_needs_write_access(flags))));
    }
    if !version.guards_signals() {
        rules.extend(SIGNALS.map(|call| on_call(call, hold())));
        rules.push(on_call(libc::SYS_setpgid, hold()));
        rules.push(on_call(libc::SYS_pidfd_send_signal, fail(libc::ENOSYS)));
        rules.push(on_call(
            libc::SYS_fcntl,
            OWNER_COMMANDS.map(|command| if_argument_is(1, command, fail(libc::EPERM))).concat(),
        ));
    }
    rules.concat()
}

/// Landlock asks for the right to write only where just one of the two bits for writing is set.
fn truncate_needs_write_access(flags: u32) -> Code {
    let (write_only, read_write) = (libc::O_WRONLY as u32, libc::O_RDWR as u32);
    let neither = unless_argument_has(flags, write_only | read_write, fail(libc::EACCES));
    let both = if_argument_has(flags, write_only, if_argument_has(flags, read_write, fail(libc::EACCES)));
    if_argument_has(flags, libc::O_TRUNC as u32, [neither, both].concat())
}

/// Allows a held call only if its target belongs to the run. `None` for a call that these rules do not hold.
pub fn admit(call: &HeldCall) -> Option<Result<(), i32>> {
    let [first, second] = [0, 1].map(|index| call.arguments[index] as i32);
    Some(match (call.number?, first) {
        // No process of the run can join a group outside it, so a signal to its own group is safe.
        (libc::SYS_setpgid, _) if second == 0 => Ok(()),
        (libc::SYS_setpgid, _) => own_group(second).map_err(|_| libc::EPERM),
        (libc::SYS_kill, 0) => Ok(()),
        (libc::SYS_kill, -1) => Err(libc::EPERM),
        (libc::SYS_kill, group @ ..0) => own_group(group.wrapping_neg()),
        (number, target) if SIGNALS.contains(&number) => own_process(target),
        _ => return None,
    })
}

fn own_process(id: i32) -> Result<(), i32> {
    let status = (id > 0).then(|| procfs::status(Pid::from_raw(id)?)).flatten().ok_or(libc::ESRCH)?;
    if status.is_of_descendant() { Ok(()) } else { Err(libc::EPERM) }
}

/// A group can outlive its leader.
fn own_group(id: i32) -> Result<(), i32> {
    if procfs::descendants().iter().any(|process| process.group == id) { Ok(()) } else { own_process(id) }
}
