//! Stopping work early: on Ctrl-C, when the console closes, or because a newer save has outdated it.

use std::io;
use std::net::TcpListener;
use std::os::windows::io::AsRawSocket;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::SeqCst};
use std::time::Duration;

use windows_sys::Win32::Foundation::HANDLE;
use windows_sys::Win32::Networking::WinSock::{POLLRDNORM, SOCKET_ERROR, WSAPOLLFD, WSAPoll};
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

use super::handle::{Flag, Source, checked, first_signalled};

/// The exit codes that a Unix shell gives, so that they are the same on every system.
const INTERRUPTED: u8 = 130;
const TERMINATED: u8 = 143;

/// Windows ends a process whose console has closed after this long, or as soon as its handler returns.
const TIME_TO_CLEAN_UP: Duration = Duration::from_secs(5);

const CALLER_TICK_MS: i32 = 50;

// These are statics, because a console's handler takes no argument of ours.
static EXIT_CODE: AtomicU8 = AtomicU8::new(0);
static CANCELLED: OnceLock<Flag> = OnceLock::new();

extern "system" fn on_console_event(event: u32) -> i32 {
    let is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    EXIT_CODE.store(if is_key { INTERRUPTED } else { TERMINATED }, SeqCst);
    CANCELLED.get().into_iter().for_each(Flag::set);
    if !is_key {
        std::thread::sleep(TIME_TO_CLEAN_UP);
    }
    1
}

pub struct Cancel {
    outdated: AtomicBool,
    event: &'static Flag,
}

impl Cancel {
    pub fn on_signals() -> io::Result<Self> {
        let event = Flag::new()?;
        let event = CANCELLED.get_or_init(|| event);
        // SAFETY: the handler touches only statics.
        checked(unsafe { SetConsoleCtrlHandler(Some(on_console_event), 1) })?;
        Ok(Self { outdated: AtomicBool::new(false), event })
    }

    /// The exit code for the console event that arrived, if any.
    pub fn exit_code(&self) -> Option<u8> {
        Some(EXIT_CODE.load(SeqCst)).filter(|&code| code != 0)
    }

    pub fn is_set(&self) -> bool {
        self.exit_code().is_some() || self.outdated.load(SeqCst)
    }

    pub fn outdate(&self) {
        self.outdated.store(true, SeqCst);
        self.event.set();
    }

    /// Undoes [`Self::outdate`]. Ctrl-C cannot be undone.
    pub fn resume(&self) {
        self.outdated.store(false, SeqCst);
        self.event.reset();
        if self.is_set() {
            self.event.set();
        }
    }

    /// Waits until the flag is set or the time is up. Returns whether it is set.
    pub fn wait(&self, time: Duration) -> bool {
        _ = first_signalled(&[self.event.handle()], Some(time));
        self.is_set()
    }

    /// Waits until the flag is set or a client connects. Returns whether a client has connected.
    pub fn wait_for_caller(&self, listener: &TcpListener) -> io::Result<bool> {
        // Poll, because waiting on an event would make the socket, and all that it accepts, non-blocking.
        while !self.is_set() {
            let mut entry = WSAPOLLFD { fd: listener.as_raw_socket() as _, events: POLLRDNORM, revents: 0 };
            // SAFETY: there is one record, whose socket is borrowed for the call.
            match unsafe { WSAPoll(&mut entry, 1, CALLER_TICK_MS) } {
                SOCKET_ERROR => return Err(io::Error::last_os_error()),
                0 => {}
                _ => return Ok(true),
            }
        }
        Ok(false)
    }
}

impl Source for Cancel {
    fn is_ready(&self) -> io::Result<bool> {
        Ok(self.is_set())
    }

    fn handle(&self) -> HANDLE {
        self.event.handle()
    }
}
