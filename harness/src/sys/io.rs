//! Pipes, waiting, and the few file operations that the standard library lacks.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
use std::path::Path;
use std::time::Duration;

use rustix::fs::{FlockOperation, flock};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::Pid;

/// One end of a pipe.
pub struct Pipe(OwnedFd);

/// The reading end and the writing end.
pub fn pipe() -> io::Result<(Pipe, Pipe)> {
    let (reader, writer) = io::pipe()?;
    Ok((Pipe(reader.into()), Pipe(writer.into())))
}

impl Pipe {
    pub fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        Ok(retry_on_intr(|| rustix::io::read(&self.0, &mut *buffer))?)
    }

    /// Writes what fits. `None` means that the reader has gone.
    pub fn write(&self, bytes: &[u8]) -> io::Result<Option<usize>> {
        match rustix::io::write(&self.0, bytes) {
            Ok(length) => Ok(Some(length)),
            Err(Errno::AGAIN | Errno::INTR) => Ok(Some(0)),
            Err(Errno::PIPE) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }

    pub fn never_block(&self) -> io::Result<()> {
        Ok(rustix::io::ioctl_fionbio(&self.0, true)?)
    }

    /// Lets a program with much to say run further ahead of its reader, where that can be had.
    pub fn widen(&self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&self.0, 256 << 10);
    }
}

impl AsFd for Pipe {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

#[derive(Clone, Copy)]
pub enum Interest<'a> {
    Read(BorrowedFd<'a>),
    Write(BorrowedFd<'a>),
    Nothing,
}

impl<'a> Interest<'a> {
    pub fn reading(source: Option<&'a impl AsFd>) -> Self {
        source.map_or(Self::Nothing, |source| Self::Read(source.as_fd()))
    }
}

/// Waits until something is ready, and tells which. A signal or the timeout leaves all false.
pub fn wait_for<const N: usize>(interests: [Interest; N], timeout: Option<Duration>) -> io::Result<[bool; N]> {
    let mut entries = interests.map(|interest| {
        let (fd, events) = match interest {
            Interest::Read(fd) => (fd.as_raw_fd(), libc::POLLIN),
            Interest::Write(fd) => (fd.as_raw_fd(), libc::POLLOUT),
            Interest::Nothing => (-1, 0),
        };
        libc::pollfd { fd, events, revents: 0 }
    });
    let timeout = timeout.map_or(-1, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(i32::MAX));
    // SAFETY: `entries` holds `N` records, whose descriptors are borrowed for the call.
    match checked(unsafe { libc::poll(entries.as_mut_ptr(), N as libc::nfds_t, timeout) }) {
        Err(error) if error.kind() != io::ErrorKind::Interrupted => Err(error),
        _ => Ok(entries.map(|entry| entry.revents != 0)),
    }
}

pub(super) fn checked<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}

/// The child's id in the parent, and `None` in the child.
pub(super) fn fork() -> io::Result<Option<Pid>> {
    // SAFETY: the judge forks before it has a second thread, and its helpers never have one.
    checked(unsafe { libc::fork() }).map(Pid::from_raw)
}

/// A nameless file to copy an input into, so that a program never holds the case itself.
pub fn input_file(scratch: &Path) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if super::platform::is_tuned() {
        use rustix::fs::{MemfdFlags, memfd_create};
        return Ok(memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING)?.into());
    }
    tempfile::tempfile_in(scratch)
}

/// Makes a filled [`input_file`] ready to be read.
pub fn seal(mut file: File) -> io::Result<File> {
    // A file in memory must not become room that no limit counts. One on disk takes no seals.
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fcntl_add_seals(&file, rustix::fs::SealFlags::GROW | rustix::fs::SealFlags::WRITE);
    file.rewind().map(|()| file)
}

/// Opens a file for reading without hanging should it be a named pipe.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// Takes a lock that lasts until the file is closed. False if another process has it.
pub fn lock(file: &File) -> io::Result<bool> {
    match flock(file, FlockOperation::NonBlockingLockExclusive) {
        Err(Errno::WOULDBLOCK) => Ok(false),
        other => Ok(other.map(|()| true)?),
    }
}

/// Removes all that a folder holds, even what a program has taken the permissions from.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if fs::remove_dir_all(&path).is_err() {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
            empty_folder(&path)?;
            fs::remove_dir(path)?;
        }
    }
    Ok(())
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}
