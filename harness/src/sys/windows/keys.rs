//! Lets the judge read single keys from the console.

use std::io;
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{ENABLE_ECHO_INPUT, ENABLE_LINE_INPUT, GetConsoleMode, SetConsoleMode};

use super::handle::checked;

/// While this lives, a key reaches stdin at once, and is not shown. Ctrl-C works as usual.
pub struct SingleKeys(u32);

impl SingleKeys {
    /// `None` unless stdin is a console.
    pub fn start() -> Option<Self> {
        let mut usual = 0;
        // SAFETY: the mode outlives the call, which itself rejects a handle that is not a console's.
        checked(unsafe { GetConsoleMode(io::stdin().as_raw_handle(), &mut usual) }).ok()?;
        set_mode(usual & !(ENABLE_LINE_INPUT | ENABLE_ECHO_INPUT)).ok().map(|()| Self(usual))
    }
}

impl Drop for SingleKeys {
    fn drop(&mut self) {
        _ = set_mode(self.0);
    }
}

fn set_mode(mode: u32) -> io::Result<()> {
    // SAFETY: the call takes no pointer, and rejects a handle that is not a console's.
    checked(unsafe { SetConsoleMode(io::stdin().as_raw_handle(), mode) }).map(drop)
}
