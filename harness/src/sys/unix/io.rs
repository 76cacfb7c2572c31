//! Pipes, and waiting for several things at once.

use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::time::Duration;

use rustix::io::{Errno, retry_on_intr};

/// The judge's end of a pipe.
pub struct Pipe(OwnedFd);

/// What a program can have as its stdin, stdout or stderr.
pub type Stream<'a> = BorrowedFd<'a>;

pub trait AsStream: AsFd {
    fn as_stream(&self) -> Stream<'_> {
        self.as_fd()
    }
}

impl<T: AsFd> AsStream for T {}

/// Returns the judge's end, which reads, and the program's end. Unix needs no conversion of text.
pub fn output_pipe(_is_text: bool) -> io::Result<(Pipe, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    Ok((Pipe(reader.into()), writer.into()))
}

/// Returns the judge's end, which writes and never blocks, and the program's end.
pub fn input_pipe() -> io::Result<(Pipe, OwnedFd)> {
    let (reader, writer) = io::pipe()?;
    let ours = Pipe(writer.into());
    ours.never_block()?;
    Ok((ours, reader.into()))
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

    /// Enlarges the pipe where possible, so that a program with much output blocks less often.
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

    pub fn writing(pipe: Option<&'a Pipe>) -> Self {
        pipe.map_or(Self::Nothing, |pipe| Self::Write(pipe.as_fd()))
    }
}

/// Waits until something is ready, and returns which. After a signal or the timeout, all are false.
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

pub fn checked<T: PartialOrd + Default>(result: T) -> io::Result<T> {
    if result < T::default() { Err(io::Error::last_os_error()) } else { Ok(result) }
}
