//! The name, help and entry point of a command.

use clap::{ArgMatches, FromArgMatches};

use super::Context;
use super::status::Status;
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
#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Solving,
    SettingUp,
    MakingCases,
    Maintenance,
}

impl Group {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Solving => "If you solve problems",
            Self::SettingUp => "If you are setting up",
            Self::MakingCases => "If you make the cases",
            Self::Maintenance => "Other commands",
        }
    }
}

pub fn parse_args<Args: FromArgMatches>(matches: &ArgMatches) -> Args {
    Args::from_arg_matches(matches).unwrap_or_else(|error| error.exit())
}
