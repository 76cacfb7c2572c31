//! All `unsafe` code, and all code that depends on the operating system.
//!
//! Every system exports the same names. docs/architecture.md says how they differ inside.

#![allow(unsafe_code)]

// What the systems share.
mod environment;
mod machine;
mod message;
mod meter;
mod nameless;
mod stamp;

// `unix` has the system calls, `linux` and `macos` add to it, and `unix_host` has the processes that run programs.
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_os = "macos")]
mod macos;
#[cfg(unix)]
mod unix;
#[cfg(unix)]
mod unix_host;

#[cfg(windows)]
mod windows;

#[cfg(unix)]
use {unix as system, unix_host as host};
#[cfg(windows)]
use {windows as system, windows as host};

pub use environment::{inherited_variables, is_toolchain_variable};
pub use host::{Host, Launcher, check_sandbox};
pub use machine::{Machine, cores, machine};
pub use message::{Activity, Budget, Ending, Event, KILL, Lookup, LookupKind, Pulse, Request, Usage};
pub use nameless::NamelessFile;
pub use stamp::Stamp;
pub use system::cancel::Cancel;
pub use system::exec::run_in_foreground;
pub use system::files::{
    Claims, changed_at, check_writable, input_file, is_executable, is_low_on_disk_space, is_null_device, is_same_file,
    leads_to, lock, make_executable, make_link, make_private_folder, names_open_file, needs_privileges, open_lock,
    open_without_waiting, os_string, program_files, real_path, retry_while_busy, seal, touch,
};
pub use system::io::{AsStream, Interest, Pipe, Stream, input_pipe, output_pipe, wait_for};
pub use system::keys::SingleKeys;
pub use system::machine::{
    SYSTEM_FILES, home, inherited_limits, installed, is_kernel_state, terminal_size, terminal_takes_colour, user_cache,
};
pub use system::signals::{shell_code_for, signal_name, survive_file_size_limit};
