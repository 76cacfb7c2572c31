//! The name, help and entry point of a command, and how it ended.

use clap::{ArgMatches, FromArgMatches};

use super::Context;
use crate::error::Result;

pub struct Command {
    pub name: &'static str,
    pub group: Group,
    /// One line for `judge --help`.
    pub about: &'static str,
    pub examples: &'static [&'static str],
    pub add_args: fn(clap::Command) -> clap::Command,
    pub run: fn(&Context, &ArgMatches) -> Result<Status>,
}

/// The heading that a command is listed under in `judge --help`.
#[derive(PartialEq)]
pub struct Group(pub &'static str);

impl Group {
    pub const MOST_USED: Self = Self("Most people need only these");
    pub const SOLVING: Self = Self("More commands for solving");
    pub const SETTING: Self = Self("For problem setters");
    pub const OTHER: Self = Self("Other commands");
}

pub fn parse_args<Args: FromArgMatches>(matches: &ArgMatches) -> Args {
    Args::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected,
    Unexpected,
    CouldNotJudge,
    /// The exit code for a signal, or the exit code of the program that `exec` ran.
    Code(u8),
}

impl Status {
    pub fn of(ok: bool, could_not_judge: bool) -> Self {
        match ok {
            true => Self::AsExpected,
            false if could_not_judge => Self::CouldNotJudge,
            false => Self::Unexpected,
        }
    }

    pub fn exit_code(self) -> u8 {
        match self {
            Self::AsExpected => 0,
            Self::Unexpected => 1,
            Self::CouldNotJudge => 2,
            Self::Code(code) => code,
        }
    }
}
