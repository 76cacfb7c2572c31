//! Messages as bytes.
//!
//! This avoids a serialisation library, because every page of code that a launcher touches raises the smallest peak
//! memory that it can report. Both ends are the same binary, so frames are always well formed.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

use crate::sys::message::{Activity, Budget, Ending, Event, Lookup, LookupKind, Pulse, Request, Usage};
use crate::sys::stamp::Stamp;

/// The frame that asks a launcher to stop its program. Every other frame from the judge is a [`Request`].
pub const STOP: &[u8] = &[];

pub fn encode(message: &impl Wire) -> Vec<u8> {
    let mut frame = Vec::new();
    message.put(&mut frame);
    frame
}

pub fn decode<T: Wire>(mut frame: &[u8]) -> T {
    take(&mut frame)
}

pub trait Wire {
    fn put(&self, frame: &mut Vec<u8>);
    fn take(frame: &mut &[u8]) -> Self;
}

fn take<T: Wire>(frame: &mut &[u8]) -> T {
    T::take(frame)
}

impl Wire for u64 {
    fn put(&self, frame: &mut Vec<u8>) {
        frame.extend_from_slice(&self.to_ne_bytes());
    }

    fn take(frame: &mut &[u8]) -> Self {
        let (number, rest) = frame.split_first_chunk().expect("a whole frame");
        *frame = rest;
        Self::from_ne_bytes(*number)
    }
}

impl Wire for OsString {
    fn put(&self, frame: &mut Vec<u8>) {
        (self.len() as u64).put(frame);
        frame.extend_from_slice(self.as_bytes());
    }

    fn take(frame: &mut &[u8]) -> Self {
        let length = u64::take(frame) as usize;
        let (text, rest) = frame.split_at(length);
        *frame = rest;
        OsStr::from_bytes(text).to_owned()
    }
}

impl<T: Wire> Wire for Vec<T> {
    fn put(&self, frame: &mut Vec<u8>) {
        (self.len() as u64).put(frame);
        self.iter().for_each(|item| item.put(frame));
    }

    fn take(frame: &mut &[u8]) -> Self {
        (0..u64::take(frame)).map(|_| take(frame)).collect()
    }
}

impl<T: Wire> Wire for Option<T> {
    fn put(&self, frame: &mut Vec<u8>) {
        self.is_some().put(frame);
        self.iter().for_each(|item| item.put(frame));
    }

    fn take(frame: &mut &[u8]) -> Self {
        bool::take(frame).then(|| take(frame))
    }
}

/// A type that is sent as another.
macro_rules! sent_as {
    ($type:ty, $other:ty, $to:expr, $from:expr) => {
        impl Wire for $type {
            fn put(&self, frame: &mut Vec<u8>) {
                let to: fn(&Self) -> $other = $to;
                to(self).put(frame);
            }

            fn take(frame: &mut &[u8]) -> Self {
                let from: fn($other) -> Self = $from;
                from(take(frame))
            }
        }
    };
}

sent_as!(bool, u64, |flag| u64::from(*flag), |number| number == 1);
sent_as!(i32, u64, |code| *code as u64, |number| number as i32);
sent_as!(Duration, u64, |time| time.as_micros() as u64, Duration::from_micros);
sent_as!(Stamp, u64, |stamp| stamp.0, Stamp);
sent_as!(PathBuf, OsString, |path| path.into(), PathBuf::from);
sent_as!(String, OsString, |text| text.into(), |text| text.to_string_lossy().into_owned());

/// A struct that is sent field by field.
macro_rules! sent_by_field {
    ($type:ident { $($field:ident),* }) => {
        impl Wire for $type {
            fn put(&self, frame: &mut Vec<u8>) {
                $(self.$field.put(frame);)*
            }

            fn take(frame: &mut &[u8]) -> Self {
                Self { $($field: take(frame)),* }
            }
        }
    };
}

sent_by_field!(Request {
    argv,
    environment,
    has_clean_environment,
    folder,
    writable,
    readable,
    filtered,
    traced,
    budget
});
sent_by_field!(Budget { cpu, wall, memory, ignores_peak, stack, file_size, processes, last_signal });
sent_by_field!(Pulse { cpu, activity });
sent_by_field!(Lookup { path, kind, found });
sent_by_field!(Usage { ending, cpu, wall, idle, memory });

/// An enum that is sent as its variant's tag, and then that variant's fields.
macro_rules! sent_by_variant {
    ($type:ident { $($tag:literal => $variant:ident $(($value:ident))? $({ $($field:ident),* })?),* }) => {
        impl Wire for $type {
            fn put(&self, frame: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($value))? $({ $($field),* })? => {
                        u64::put(&$tag, frame);
                        $($value.put(frame);)?
                        $($($field.put(frame);)*)?
                    })*
                }
            }

            fn take(frame: &mut &[u8]) -> Self {
                match u64::take(frame) {
                    $($tag => {
                        $(let $value = take(frame);)?
                        Self::$variant $(($value))? $({ $($field: take(frame)),* })?
                    })*
                    _ => unreachable!("frames are well formed"),
                }
            }
        }
    };
}

sent_by_variant!(LookupKind { 0 => Read, 1 => Listed, 2 => Written });
sent_by_variant!(Activity { 0 => Computing, 1 => AwaitingInput, 2 => Pausing, 3 => Asleep });
sent_by_variant!(Ending {
    0 => Exited(code), 1 => Signalled(signal), 2 => OutOfCpu, 3 => OutOfWall, 4 => OutOfMemory, 5 => OutOfFileSize,
    6 => Stopped
});
sent_by_variant!(Event {
    0 => Pulse(pulse), 1 => Lookups { lookups, calls, are_all }, 2 => Ended(usage), 3 => Failed(cause)
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_event_comes_back_as_it_was_sent() {
        let time = Duration::from_micros(1234);
        let mut events = vec![Event::Failed("no room".to_owned())];
        for activity in [Activity::Computing, Activity::AwaitingInput, Activity::Pausing, Activity::Asleep] {
            events.push(Event::Pulse(Pulse { cpu: time, activity }));
        }
        for kind in [LookupKind::Read, LookupKind::Listed, LookupKind::Written] {
            let lookup = |found| Lookup { path: "/a b".into(), kind, found };
            events.push(Event::Lookups {
                lookups: vec![lookup(None), lookup(Some(Stamp(7)))],
                calls: 9,
                are_all: true,
            });
        }
        for ending in [Ending::Exited(-1), Ending::Signalled(9), Ending::OutOfWall, Ending::Stopped] {
            events.push(Event::Ended(Usage { ending, cpu: time, wall: 2 * time, idle: 3 * time, memory: 4 }));
        }
        for event in events {
            assert_eq!(decode::<Event>(&encode(&event)), event);
        }
    }
}
