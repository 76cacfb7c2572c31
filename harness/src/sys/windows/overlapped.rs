//! The judge's end of a pipe, with one transfer at a time going on in the background.
//!
//! An anonymous pipe allows only blocking calls, so these are named pipes.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::sync::{Arc, Weak};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{
    ERROR_BROKEN_PIPE, ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_NO_DATA, ERROR_OPERATION_ABORTED,
    ERROR_PIPE_NOT_CONNECTED, GENERIC_READ, GENERIC_WRITE, HANDLE,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_READ_ATTRIBUTES, FILE_WRITE_ATTRIBUTES,
    PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS, PeekNamedPipe};

use super::handle::{Flag, checked, is_error, owned, wide};

const CAPACITY: usize = 64 << 10;

const OTHER_END_GONE: [u32; 3] = [ERROR_BROKEN_PIPE, ERROR_NO_DATA, ERROR_PIPE_NOT_CONNECTED];

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    FromProgram,
    ToProgram,
}

pub enum Progress {
    Pending,
    /// A transfer of zero bytes does not mean that the pipe has closed.
    Moved(usize),
    Closed,
}

pub struct PipeEnd {
    pipe: Arc<OwnedHandle>,
    event: Flag,
    /// The system uses this during a transfer, so it has a fixed address and no reference to it is kept.
    shared: *mut Shared,
    state: State,
}

struct Shared {
    record: OVERLAPPED,
    bytes: [u8; CAPACITY],
}

#[derive(PartialEq)]
enum State {
    Idle,
    Busy,
    Closed,
}

impl PipeEnd {
    /// Also returns the program's end, which is an ordinary blocking handle.
    pub fn new(direction: Direction) -> io::Result<(Self, File)> {
        let name = format!(r"\\.\pipe\judge-{}-{:016x}", std::process::id(), RandomState::new().hash_one(()));
        let is_output = direction == Direction::FromProgram;
        let access = if is_output { PIPE_ACCESS_INBOUND } else { PIPE_ACCESS_OUTBOUND };
        // The pipe has one instance, so if another process connected first, opening it below would fail.
        let (mode, size) = (access | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE, CAPACITY as u32);
        let path = wide(&name);
        // SAFETY: the name outlives the call, and the handle is new.
        let pipe = unsafe {
            owned(CreateNamedPipeW(path.as_ptr(), mode, PIPE_REJECT_REMOTE_CLIENTS, 1, size, size, 0, ptr::null()))
        }?;
        let theirs = their_end(&name, is_output)?;
        let event = Flag::new()?;
        let shared = Box::into_raw(Box::new(Shared { record: OVERLAPPED::default(), bytes: [0; CAPACITY] }));
        Ok((Self { pipe: Arc::new(pipe), event, shared, state: State::Idle }, theirs))
    }

    /// Signalled when a transfer is over.
    pub fn handle(&self) -> HANDLE {
        self.event.handle()
    }

    pub fn probe(&self) -> PipeProbe {
        PipeProbe(Arc::downgrade(&self.pipe))
    }

    /// Starts to read, unless it is reading already. The bytes that it has moved are in [`Self::received`].
    pub fn read(&mut self) -> io::Result<Progress> {
        if self.state == State::Idle {
            // SAFETY: the record and the buffer last until the transfer is over, which `drop` waits for.
            self.begin(|pipe, bytes, record| unsafe {
                ReadFile(pipe, bytes, CAPACITY as u32, ptr::null_mut(), record)
            })?;
        }
        self.progress(false)
    }

    pub fn received(&self, length: usize) -> &[u8] {
        assert!(self.state != State::Busy);
        // SAFETY: no transfer is going on, and none can start during the borrow.
        unsafe { &(&(*self.shared).bytes)[..length] }
    }

    /// Starts to write the first of these bytes, unless it is writing them already.
    pub fn write(&mut self, offered: &[u8]) -> io::Result<Progress> {
        if self.state == State::Idle {
            let length = offered.len().min(CAPACITY);
            // SAFETY: as for reading, and the buffer has room for the copy.
            self.begin(|pipe, bytes, record| unsafe {
                ptr::copy_nonoverlapping(offered.as_ptr(), bytes, length);
                WriteFile(pipe, bytes, length as u32, ptr::null_mut(), record)
            })?;
        }
        self.progress(false)
    }

    /// Whether a transfer has begun and is not over.
    pub fn is_pending(&self) -> bool {
        self.state == State::Busy && self.result(false).is_err_and(|error| is_error(&error, &[ERROR_IO_INCOMPLETE]))
    }

    /// Waits for the transfer to be over.
    pub fn complete(&mut self) -> io::Result<Progress> {
        self.progress(true)
    }

    /// Cancels the transfer. It may have completed anyway.
    pub fn cancel(&mut self) -> io::Result<Progress> {
        if self.state == State::Busy {
            // SAFETY: the handle is open, and the record is that of its transfer.
            unsafe { CancelIoEx(self.pipe.as_raw_handle(), &raw const (*self.shared).record) };
        }
        self.progress(true)
    }

    fn begin(&mut self, call: impl FnOnce(HANDLE, *mut u8, *mut OVERLAPPED) -> i32) -> io::Result<()> {
        // SAFETY: no transfer is going on.
        let (bytes, record) = unsafe {
            (*self.shared).record = OVERLAPPED { hEvent: self.event.handle(), ..OVERLAPPED::default() };
            (&raw mut (*self.shared).bytes, &raw mut (*self.shared).record)
        };
        self.state = match checked(call(self.pipe.as_raw_handle(), bytes.cast(), record)) {
            Err(error) if is_error(&error, &OTHER_END_GONE) => State::Closed,
            Err(error) if !is_error(&error, &[ERROR_IO_PENDING]) => return Err(error),
            _ => State::Busy,
        };
        Ok(())
    }

    fn progress(&mut self, waits: bool) -> io::Result<Progress> {
        match self.state {
            State::Idle => return Ok(Progress::Moved(0)),
            State::Closed => return Ok(Progress::Closed),
            State::Busy => {}
        }
        let (state, progress) = match self.result(waits) {
            Ok(length) => (State::Idle, Ok(Progress::Moved(length))),
            Err(error) if is_error(&error, &[ERROR_IO_INCOMPLETE]) => (State::Busy, Ok(Progress::Pending)),
            Err(error) if is_error(&error, &[ERROR_OPERATION_ABORTED]) => (State::Idle, Ok(Progress::Moved(0))),
            Err(error) if is_error(&error, &OTHER_END_GONE) => (State::Closed, Ok(Progress::Closed)),
            Err(error) => (State::Closed, Err(error)),
        };
        self.state = state;
        progress
    }

    fn result(&self, waits: bool) -> io::Result<usize> {
        let (pipe, mut length) = (self.pipe.as_raw_handle(), 0);
        // SAFETY: the handle is open, and the record is that of its last transfer.
        checked(unsafe { GetOverlappedResult(pipe, &raw const (*self.shared).record, &mut length, waits.into()) })?;
        Ok(length as usize)
    }
}

impl Drop for PipeEnd {
    fn drop(&mut self) {
        _ = self.cancel();
        // SAFETY: it came from a box, and the system has let go of it.
        drop(unsafe { Box::from_raw(self.shared) });
    }
}

/// Runtimes query their pipe's type, and some set its mode, so this end has the rights for both.
fn their_end(name: &str, is_output: bool) -> io::Result<File> {
    let access = if is_output { GENERIC_WRITE | FILE_READ_ATTRIBUTES } else { GENERIC_READ | FILE_WRITE_ATTRIBUTES };
    File::options().access_mode(access).open(name)
}

/// Lets any thread check a program's pipe for unread bytes, without keeping the pipe open.
#[derive(Clone)]
pub struct PipeProbe(Weak<OwnedHandle>);

impl PipeProbe {
    pub fn has_unread_bytes(&self) -> bool {
        let Some(pipe) = self.0.upgrade() else { return false };
        let (mut unread, nowhere) = (0, ptr::null_mut());
        // SAFETY: the handle is open, and only the count is asked for.
        let peeked = unsafe { PeekNamedPipe(pipe.as_raw_handle(), ptr::null_mut(), 0, nowhere, &mut unread, nowhere) };
        peeked != 0 && unread > 0
    }
}
