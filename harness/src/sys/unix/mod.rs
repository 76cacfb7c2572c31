//! What every Unix has. The files are listed from the bottom up.

// Thin wrappers of system calls.
pub mod io;

pub mod cancel;
pub mod files;
pub mod machine;
pub mod signals;

// How the judge and a launcher talk.
pub mod channel;
pub mod wire;

// Starting and watching one program.
pub mod exec;
pub mod platform;

pub mod plain;
#[cfg(not(target_os = "macos"))]
pub mod ps;
