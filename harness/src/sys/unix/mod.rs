//! The calls that every Unix has.

// Thin wrappers of system calls.
pub mod cancel;
pub mod files;
pub mod io;
pub mod keys;
pub mod machine;
pub mod signals;

// How the judge and a launcher talk.
pub mod channel;
pub mod wire;

// Starting and watching one program.
pub mod exec;
pub mod plain;
pub mod platform;
#[cfg(not(target_os = "macos"))]
pub mod ps;
