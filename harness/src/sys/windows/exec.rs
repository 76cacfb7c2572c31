//! Starting a program.

use std::ffi::OsStr;
use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, RtlNtStatusToDosError};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use super::files::once_readable;
use super::job::JobObject;
use super::signals::{ending, shell_code_for};
use crate::sys::environment;
use crate::sys::message::{Ending, Request};

// The standard library does not give out the first thread's handle, which `ResumeThread` needs.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// Creates the program's process in `job`. It runs no code until [`resume`], so it cannot start anything outside the
/// job.
///
/// The standard library creates it: it quotes the arguments, even for a batch file, and keeps a program from inheriting
/// the streams of another that starts at the same time.
pub(super) fn start_suspended(request: &Request, stdio: [OwnedHandle; 3], job: &JobObject) -> io::Result<Child> {
    if request.readable.is_some() {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let [input, output, errors] = stdio;
    let mut command = Command::new(&request.argv[0]);
    command
        .args(&request.argv[1..])
        .env_clear()
        .envs(environment::for_request(request).iter().filter_map(|entry| name_and_value(entry)));
    // In its own group the program does not receive Ctrl-C, which would look like a crash.
    command.current_dir(&request.folder).creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
    command.stdin(input).stdout(output).stderr(errors);
    let mut child = once_readable(|| command.spawn())?;
    job.add(child.as_raw_handle()).inspect_err(|_| _ = child.kill())?;
    Ok(child)
}

pub(super) fn resume(child: &Child) -> io::Result<()> {
    // SAFETY: the handle is open, and the second call only looks a number up.
    match unsafe { NtResumeProcess(child.as_raw_handle()) } {
        0.. => Ok(()),
        failure => Err(io::Error::from_raw_os_error(unsafe { RtlNtStatusToDosError(failure) } as i32)),
    }
}

fn name_and_value(entry: &OsStr) -> Option<(&OsStr, &OsStr)> {
    let bytes = entry.as_encoded_bytes();
    let at = memchr::memchr(b'=', bytes)?;
    // SAFETY: both are cut next to an ASCII character.
    Some(unsafe {
        (OsStr::from_encoded_bytes_unchecked(&bytes[..at]), OsStr::from_encoded_bytes_unchecked(&bytes[at + 1..]))
    })
}

/// Runs a command as the judge's own child, with the stack size from its file. Returns its exit code as a shell would.
pub fn run_in_foreground(command: &mut Command, _stack: u64) -> io::Result<u8> {
    Ok(match ending(command.status()?.code().unwrap_or(1) as u32)? {
        Ending::Exited(code) => (code as u8).max(u8::from(code != 0)),
        Ending::Signalled(code) => shell_code_for(code),
        _ => 1,
    })
}
