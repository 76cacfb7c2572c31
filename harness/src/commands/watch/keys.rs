//! The keys that `watch` listens to.

use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use crate::process::{Host, SingleKeys};

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Why,
    RunAgain,
    ShowAll,
    Quit,
}

/// Each key, with its letter and what it does.
const KEYS: [(Key, u8, &str); 4] = [
    (Key::Why, b'w', "why"),
    (Key::RunAgain, b'r', "run again"),
    (Key::ShowAll, b'a', "show all"),
    (Key::Quit, b'q', "quit"),
];

pub struct Keyboard {
    pressed: Arc<Mutex<Option<Key>>>,
    _terminal: SingleKeys,
}

impl Keyboard {
    /// `None` if there is no keyboard. A key stops the work in progress or ends the wait, as a save does.
    pub fn new(host: &Arc<Host>) -> Option<Self> {
        let keyboard = Self { pressed: Arc::default(), _terminal: SingleKeys::start()? };
        // The thread outlives the command, and must not keep the host from cleaning up.
        let (host, pressed) = (Arc::downgrade(host), keyboard.pressed.clone());
        let listen = move || {
            for typed in io::stdin().lock().bytes().map_while(Result::ok) {
                // An arrow key sends a capital letter, so only small ones count.
                if let Some(&(key, ..)) = KEYS.iter().find(|(_, letter, _)| *letter == typed) {
                    *pressed.lock().expect("storing does not panic") = Some(key);
                    host.upgrade().iter().for_each(|host| host.cancel.outdate());
                }
            }
        };
        std::thread::Builder::new().spawn(listen).ok().map(|_| keyboard)
    }

    /// The last key that was pressed since the last call.
    pub fn take(&self) -> Option<Key> {
        self.pressed.lock().expect("storing does not panic").take()
    }

    pub fn help(has_failure: bool) -> String {
        let keys = KEYS.iter().filter(|(key, ..)| has_failure || *key != Key::Why);
        Vec::from_iter(keys.map(|(_, letter, action)| format!("{} {action}", char::from(*letter)))).join(" · ")
    }
}
