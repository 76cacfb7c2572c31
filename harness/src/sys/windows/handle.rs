//! Handles, events, and the results of calls.

use std::ffi::OsStr;
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE, INVALID_HANDLE_VALUE, WAIT_FAILED, WAIT_TIMEOUT};
use windows_sys::Win32::System::Threading::{CreateEventW, INFINITE, ResetEvent, SetEvent, WaitForMultipleObjects};

pub fn checked(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

pub fn is_error(error: &io::Error, codes: &[u32]) -> bool {
    error.raw_os_error().is_some_and(|code| codes.contains(&(code as u32)))
}

/// # Safety
///
/// `handle` must be the result of the last call, which made it for the caller.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: passed on to the caller.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

pub fn wide(text: impl AsRef<OsStr>) -> Vec<u16> {
    text.as_ref().encode_wide().chain([0]).collect()
}

/// The first of the handles that is signalled, or `None` once the time is up.
pub fn first_signalled(handles: &[HANDLE], timeout: Option<Duration>) -> io::Result<Option<usize>> {
    let timeout = timeout.map_or(INFINITE, |time| time.as_micros().div_ceil(1000).try_into().unwrap_or(INFINITE - 1));
    // SAFETY: the call is given the length of the list, and itself rejects a handle that is not valid.
    match unsafe { WaitForMultipleObjects(handles.len() as u32, handles.as_ptr(), 0, timeout) } {
        WAIT_FAILED => Err(io::Error::last_os_error()),
        WAIT_TIMEOUT => Ok(None),
        index => Ok(Some(index as usize)),
    }
}

/// An event, which stays signalled until it is reset.
pub struct Flag(OwnedHandle);

impl Flag {
    pub fn new() -> io::Result<Self> {
        // SAFETY: the event is new, and has no name.
        unsafe { owned(CreateEventW(ptr::null(), 1, 0, ptr::null())) }.map(Self)
    }

    pub fn set(&self) {
        // SAFETY: the handle is open.
        unsafe { SetEvent(self.handle()) };
    }

    pub fn reset(&self) {
        // SAFETY: the handle is open.
        unsafe { ResetEvent(self.handle()) };
    }

    pub fn handle(&self) -> HANDLE {
        self.0.as_raw_handle()
    }
}

/// Something that can be waited for.
pub trait Source {
    /// If this is false, the handle is signalled when the answer may have changed.
    fn is_ready(&self) -> io::Result<bool>;

    fn handle(&self) -> HANDLE;
}
