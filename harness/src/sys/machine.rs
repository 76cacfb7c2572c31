//! Facts about this computer and its files.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use crate::model::report::Machine;

pub fn machine() -> Machine {
    Machine {
        os: std::env::consts::OS.to_owned(),
        arch: std::env::consts::ARCH.to_owned(),
        cpu: cpu_model().unwrap_or_else(|| "unknown".to_owned()),
        cores: std::thread::available_parallelism().map_or(1, usize::from),
    }
}

fn cpu_model() -> Option<String> {
    use io::BufRead;
    let mut lines = io::BufReader::new(fs::File::open("/proc/cpuinfo").ok()?).lines().map_while(Result::ok);
    lines.find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim().to_owned()))
}

pub fn terminal_width() -> Option<usize> {
    rustix::termios::tcgetwinsize(io::stdout()).ok().map(|size| size.ws_col.into()).filter(|&width| width > 0)
}

/// `SIGSEGV (invalid memory access)`.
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

pub fn is_executable(status: &Metadata) -> bool {
    status.is_file() && status.mode() & 0o111 != 0
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

/// When a file last changed. Unlike the modification time, no program can set this back.
pub fn changed_at(status: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(status.ctime().max(0) as u64, status.ctime_nsec() as u32)
}

/// Text that changes whenever the file does, and that is had without reading it.
pub fn stamp(path: &Path) -> Option<String> {
    let status = fs::metadata(path).ok()?;
    Some(format!("{}:{}:{}.{}", status.ino(), status.len(), status.ctime(), status.ctime_nsec()))
}

/// Whether stdout or stderr has been sent to this file.
pub fn is_our_output(path: &Path) -> bool {
    let Ok(file) = rustix::fs::stat(path) else { return false };
    let streams = [rustix::fs::fstat(io::stdout()), rustix::fs::fstat(io::stderr())];
    streams.into_iter().flatten().any(|stream| (stream.st_dev, stream.st_ino) == (file.st_dev, file.st_ino))
}
