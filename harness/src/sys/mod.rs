//! All `unsafe`, and all that depends on the operating system.
//!
//! ```text
//! judge ── keeper ─┬─ launcher ── a solution and whatever it starts
//!                  └─ launcher ── ...
//! ```
//!
//! The **keeper** is forked while the judge is still small and has one thread. It forks a
//! **launcher** for each worker. A launcher starts one program at a time, holds it to its limits,
//! kills whatever it leaves behind, and reports the facts. Two things need these extra processes:
//! a child's peak memory includes that of the process that started it, so the judge must not be
//! the parent; and someone has to clean up when the judge is killed. Both notice the judge's death
//! as the end of their socket.
//!
//! Programs' output never passes through a launcher: the judge sends it pipes to hand on.

#![allow(unsafe_code)]

mod cancel;
mod channel;
mod exec;
mod host;
mod io;
mod keeper;
mod launcher;
#[cfg(target_os = "linux")]
mod linux;
mod machine;
mod message;
mod plain;
mod platform;

pub use cancel::Cancel;
pub use host::{Host, Launcher};
pub use io::{Interest, Pipe, check_writable, input_file, lock, open_without_waiting, pipe, seal, wait_for};
pub use machine::{
    changed_at, is_executable, is_our_output, machine, make_executable, signal_name, stamp, terminal_width,
};
pub use message::{Budget, Ending, Event, Pulse, Request, Usage};
