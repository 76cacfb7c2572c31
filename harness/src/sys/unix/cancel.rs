//! Stopping work early: on Ctrl-C, on SIGTERM, or because a newer save has outdated it.

use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

use super::io::{Interest, wait_for};

/// A flag whose descriptor is readable while it is set.
pub struct Cancel {
    signal: Arc<AtomicUsize>,
    outdated: AtomicBool,
    reader: UnixStream,
    writer: UnixStream,
}

impl Cancel {
    pub fn on_signals() -> io::Result<Self> {
        let (reader, writer) = UnixStream::pair()?;
        reader.set_nonblocking(true)?;
        writer.set_nonblocking(true)?;
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            signal_hook::low_level::pipe::register(number, writer.try_clone()?)?;
        }
        Ok(Self { signal, outdated: AtomicBool::new(false), reader, writer })
    }

    /// The exit code for the signal that arrived, if any.
    pub fn exit_code(&self) -> Option<u8> {
        Some(self.signal.load(SeqCst) as u8).filter(|&signal| signal != 0).map(|signal| 128 + signal)
    }

    pub fn is_set(&self) -> bool {
        self.exit_code().is_some() || self.outdated.load(SeqCst)
    }

    pub fn outdate(&self) {
        self.outdated.store(true, SeqCst);
        self.wake();
    }

    /// Undoes [`Self::outdate`]. A signal cannot be undone.
    pub fn resume(&self) {
        self.outdated.store(false, SeqCst);
        while (&self.reader).read(&mut [0; 256]).is_ok_and(|length| length > 0) {}
        if self.is_set() {
            self.wake();
        }
    }

    /// Waits until the flag is set or the time is up. Returns whether it is set.
    pub fn wait(&self, time: Duration) -> bool {
        _ = wait_for([Interest::reading(Some(self))], Some(time));
        self.is_set()
    }

    /// Waits until the flag is set or a client connects. Returns whether a client has connected.
    pub fn wait_for_caller(&self, listener: &TcpListener) -> io::Result<bool> {
        let [called, _] = wait_for([Interest::reading(Some(listener)), Interest::reading(Some(self))], None)?;
        Ok(called)
    }

    fn wake(&self) {
        // A full socket is already readable.
        _ = (&self.writer).write(&[0]);
    }
}

impl AsFd for Cancel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }
}
