//! The commands. Each has one folder with its arguments, its work, its result and its printing, and imports no other.

mod add;
mod bench;
mod bless;
mod bundle;
mod clean;
mod completions;
mod exec;
mod generate;
mod init;
mod list;
mod listen;
mod merge;
mod mutate;
mod new;
mod run;
mod stress;
mod test;
mod verify;
mod watch;
mod why;

use crate::context::Command;

/// In the order of `judge --help`.
pub const ALL: &[Command] = &[
    run::COMMAND,
    test::COMMAND,
    watch::COMMAND,
    why::COMMAND,
    exec::COMMAND,
    stress::COMMAND,
    bench::COMMAND,
    bundle::COMMAND,
    init::COMMAND,
    new::COMMAND,
    listen::COMMAND,
    list::COMMAND,
    add::COMMAND,
    generate::COMMAND,
    bless::COMMAND,
    verify::COMMAND,
    mutate::COMMAND,
    merge::COMMAND,
    clean::COMMAND,
    completions::COMMAND,
];
