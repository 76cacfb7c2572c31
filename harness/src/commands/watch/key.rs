//! The key that asks why the first failure fails.

use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use crate::process::{Host, SingleKeys};

pub const KEY: char = 'w';

pub struct WhyKey {
    /// Set while the key has a use. At other times it must not stop the work in progress.
    is_offered: Arc<AtomicBool>,
    is_pressed: Arc<AtomicBool>,
    _terminal: SingleKeys,
}

impl WhyKey {
    /// `None` if there is no keyboard. The key ends the wait for a save, as a save does.
    pub fn new(host: &Arc<Host>) -> Option<Self> {
        let key = Self { is_offered: Arc::default(), is_pressed: Arc::default(), _terminal: SingleKeys::start()? };
        // The thread outlives the command, and must not keep the host from cleaning up.
        let (host, is_offered, is_pressed) = (Arc::downgrade(host), key.is_offered.clone(), key.is_pressed.clone());
        let listen = move || {
            for typed in io::stdin().lock().bytes().map_while(Result::ok) {
                if char::from(typed).eq_ignore_ascii_case(&KEY) && is_offered.swap(false, SeqCst) {
                    is_pressed.store(true, SeqCst);
                    host.upgrade().iter().for_each(|host| host.cancel.outdate());
                }
            }
        };
        std::thread::Builder::new().spawn(listen).ok().map(|_| key)
    }

    pub fn offer(&self, is_offered: bool) {
        self.is_offered.store(is_offered, SeqCst);
    }

    /// Whether the key was pressed since the last call.
    pub fn take(&self) -> bool {
        self.offer(false);
        self.is_pressed.swap(false, SeqCst)
    }
}
