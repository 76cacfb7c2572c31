//! Runs programs under limits, and reports how they ended. No code above this module sees a descriptor, a process id or
//! a signal.

mod debug_log;
mod dialogue;
mod execution;
mod job;
mod runner;
mod running;
pub mod sandbox;
mod tail;
mod trace;
mod under;

pub use dialogue::{Dialogue, run_dialogue};
pub use execution::{AbnormalEnd, Execution, shell_exit_code};
pub use job::{Command, Job, OVERTIME};
pub use runner::Runner;
pub use sandbox::ReadPolicy;
pub use tail::Tail;
pub use trace::Trace;
pub use under::{Tool, run_under};

pub use crate::sys::{
    Cancel, Host, Machine, SingleKeys, Usage, cores, is_toolchain_variable, machine, survive_file_size_limit,
    terminal_size, terminal_takes_colour,
};
