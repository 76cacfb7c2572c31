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

/// Every command, in the order of `judge --help`.
pub const ALL: &[Command] = &[
    run::COMMAND,
    watch::COMMAND,
    why::COMMAND,
    stress::COMMAND,
    bench::COMMAND,
    init::COMMAND,
    new::COMMAND,
    test::COMMAND,
    exec::COMMAND,
    add::COMMAND,
    bless::COMMAND,
    generate::COMMAND,
    list::COMMAND,
    listen::COMMAND,
    bundle::COMMAND,
    verify::COMMAND,
    mutate::COMMAND,
    merge::COMMAND,
    clean::COMMAND,
    completions::COMMAND,
];
