//! Lets the judge read single keys from the terminal.

use std::io;

use rustix::termios::{LocalModes, OptionalActions, SpecialCodeIndex, Termios, tcgetattr, tcgetpgrp, tcsetattr};

/// While this lives, a key reaches stdin at once, and is not shown. Ctrl-C works as usual.
pub struct SingleKeys(Termios);

impl SingleKeys {
    /// `None` unless stdin is a terminal. A job in the background must leave the terminal alone, or it is stopped.
    pub fn start() -> Option<Self> {
        let usual = tcgetattr(io::stdin()).ok().filter(|_| is_in_foreground())?;
        let mut single = usual.clone();
        single.local_modes -= LocalModes::ICANON | LocalModes::ECHO;
        (single.special_codes[SpecialCodeIndex::VMIN], single.special_codes[SpecialCodeIndex::VTIME]) = (1, 0);
        tcsetattr(io::stdin(), OptionalActions::Now, &single).ok().map(|()| Self(usual))
    }
}

impl Drop for SingleKeys {
    fn drop(&mut self) {
        if is_in_foreground() {
            _ = tcsetattr(io::stdin(), OptionalActions::Now, &self.0);
        }
    }
}

fn is_in_foreground() -> bool {
    tcgetpgrp(io::stdin()).is_ok_and(|group| group == rustix::process::getpgrp())
}
