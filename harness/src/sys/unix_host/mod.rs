//! The three kinds of process that run programs on a Unix. docs/architecture.md says why each is there.

mod choice;
mod host;
mod keeper;
mod launcher;
mod supervisor;

pub use choice::check_sandbox;
pub use host::{Host, Launcher};
