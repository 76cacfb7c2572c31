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

/// Readable, as a descriptor, for as long as it is set.
pub struct Cancel {
    signal: Arc<AtomicUsize>,
    outdated: AtomicBool,
    bell: UnixStream,
    ringer: UnixStream,
}

impl Cancel {
    pub fn on_signals() -> io::Result<Self> {
        let (bell, ringer) = UnixStream::pair()?;
        bell.set_nonblocking(true)?;
        ringer.set_nonblocking(true)?;
        let signal = Arc::new(AtomicUsize::new(0));
        for number in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            signal_hook::low_level::pipe::register(number, ringer.try_clone()?)?;
        }
        Ok(Self { signal, outdated: AtomicBool::new(false), bell, ringer })
    }

    /// The exit code that tells which signal came, if one did.
    pub fn exit_code(&self) -> Option<u8> {
        Some(self.signal.load(SeqCst) as u8).filter(|&signal| signal != 0).map(|signal| 128 + signal)
    }

    pub fn is_set(&self) -> bool {
        self.exit_code().is_some() || self.outdated.load(SeqCst)
    }

    pub fn outdate(&self) {
        self.outdated.store(true, SeqCst);
        self.ring();
    }

    /// Forgets [`Self::outdate`]. A signal is never forgotten.
    pub fn resume(&self) {
        self.outdated.store(false, SeqCst);
        while (&self.bell).read(&mut [0; 256]).is_ok_and(|length| length > 0) {}
        if self.is_set() {
            self.ring();
        }
    }

    /// Waits until this is set or the time is up, and tells whether it is set.
    pub fn wait(&self, time: Duration) -> bool {
        _ = wait_for([Interest::reading(Some(self))], Some(time));
        self.is_set()
    }

    /// Waits until this is set or someone calls, and tells whether someone has.
    pub fn wait_for_caller(&self, listener: &TcpListener) -> io::Result<bool> {
        let [called, _] = wait_for([Interest::reading(Some(listener)), Interest::reading(Some(self))], None)?;
        Ok(called)
    }

    fn ring(&self) {
        // A full socket is already ringing.
        _ = (&self.ringer).write(&[0]);
    }
}

impl AsFd for Cancel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.bell.as_fd()
    }
}
