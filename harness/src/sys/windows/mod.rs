//! Windows. The files are listed from the bottom up.

// Thin wrappers of system calls.
mod handle;

pub mod cancel;
pub mod files;
pub mod keys;
pub mod machine;
pub mod signals;

// Pipes, and waiting for several things at once.
mod line_ends;
mod overlapped;

pub mod io;

// Starting and watching one program.
mod job;
mod process_table;

pub mod exec;

mod scratch;
mod supervisor;

mod host;

pub use host::{Host, Launcher, check_sandbox};
