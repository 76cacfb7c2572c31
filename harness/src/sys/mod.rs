//! All `unsafe` code, and all that depends on the operating system. Only the mechanisms use it.
//!
//! The files are listed from the bottom up, and each imports only from those before it.
//! docs/architecture.md says why there is a keeper and a launcher.

#![allow(unsafe_code)]

// Thin wrappers of system calls.
mod io;

mod cancel;
mod files;
mod machine;
mod signals;

// What the judge and a launcher say to each other.
mod message;

mod channel;
mod wire;

// Starting and watching one program, in two ways.
mod exec;
mod platform;

#[cfg(target_os = "linux")]
mod linux;
mod plain;

mod choice;
mod supervisor;

// The three kinds of process.
mod launcher;

mod keeper;

mod host;

pub use cancel::Cancel;
pub use choice::check_sandbox;
pub use exec::run_in_foreground;
pub use files::{
    Claims, Stamp, changed_at, check_writable, input_file, is_executable, is_null_device, is_same_file,
    is_short_of_room, leads_to, lock, make_executable, names_open_file, needs_privileges, open_without_waiting,
    os_string, seal,
};
pub use host::{Host, Launcher};
pub use io::{Interest, Pipe, pipe, wait_for};
pub use machine::{INSTALLED, SYSTEM_FILES, cores, inherited_limits, is_kernel_state, machine, terminal_size};
pub use message::{Activity, Budget, Ending, Event, Lookup, LookupKind, Pulse, Request, Usage};
pub use signals::{KILL, signal_name, survive_file_size_limit};
