//! Finds the command among the arguments, and parses them.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use clap::{Arg, ArgMatches};

use super::definition;
use crate::commands;
use crate::context::Command;
use crate::text::{has_word, nearest};

const DEFAULT_COMMAND: &str = "run";

/// A request for help or for the version is returned as an error, as clap does.
pub fn parse(args: Vec<OsString>) -> Result<(&'static Command, ArgMatches), clap::Error> {
    let args = command_first(args);
    let cli = match command_named(&args[1]) {
        Some(command) => definition::without_commands().subcommand(definition::subcommand(command)),
        None => definition::with_all_commands(),
    };
    let (name, matches) = cli.try_get_matches_from(args)?.remove_subcommand().expect("a command is required");
    Ok((command_named(name.as_ref()).expect("clap knows only these commands"), matches))
}

fn command_named(word: &OsStr) -> Option<&'static Command> {
    commands::ALL.iter().find(|command| word == command.name)
}

/// The command that the first word looks like, if that word was taken for a selector and the `error` is about it.
pub fn misspelt_command(args: &[OsString], error: &str) -> Option<&'static str> {
    let word = args.get(1).filter(|word| !is_command(word) && !Path::new(word).exists())?.to_str()?;
    nearest(word, commands::ALL.iter().map(|command| command.name)).filter(|_| has_word(error, word))
}

fn is_command(word: &OsString) -> bool {
    word == "help" || command_named(word).is_some()
}

/// Moves the command before any options, or adds `run` if there is none. Otherwise clap would reject
/// `judge --sandbox run`, since that option belongs to the command.
fn command_first(mut args: Vec<OsString>) -> Vec<OsString> {
    let is_about_judge = |word: &OsString| ["-h", "--help", "-V", "--version"].iter().any(|option| word == option);
    let mut at = 1;
    // Looking options up is slow, and most command lines do not need it.
    if args.iter().skip(1).any(|word| is_command(word) || is_about_judge(word)) {
        while let Some(option) =
            args.get(at).and_then(|word| word.to_str()).filter(|word| word.starts_with('-') && *word != "--")
        {
            if is_about_judge(&args[at]) && at + 1 == args.len() {
                return [args[0].clone(), option.into()].into();
            }
            at += 1 + usize::from(takes_value(option));
        }
    }
    let command = if args.get(at).is_some_and(is_command) { args.remove(at) } else { DEFAULT_COMMAND.into() };
    args.insert(1.min(args.len()), command);
    args
}

/// Whether the next word is the value of this option, in any command.
fn takes_value(word: &str) -> bool {
    let is_named = |option: &&Arg| match word.strip_prefix("--") {
        Some(long) => option.get_long() == Some(long),
        None => option.get_short().is_some_and(|short| word.trim_start_matches(['-', 'v', 'q']).parse() == Ok(short)),
    };
    let mut definitions =
        [definition::without_commands()].into_iter().chain(commands::ALL.iter().map(definition::subcommand));
    definitions.any(|command| command.get_arguments().filter(is_named).any(|option| option.get_action().takes_values()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_command_is_found_among_the_options() {
        for (given, meant) in [
            ("judge", "judge run"),
            ("judge sum -v", "judge run sum -v"),
            ("judge --sandbox run sum", "judge run --sandbox sum"),
            ("judge -C list", "judge run -C list"),
            ("judge -vj 2 -C x list", "judge list -vj 2 -C x"),
            ("judge --json - --case test", "judge run --json - --case test"),
            ("judge -- list", "judge run -- list"),
            ("judge --help", "judge --help"),
        ] {
            let words = |line: &str| line.split(' ').map(OsString::from).collect::<Vec<_>>();
            assert_eq!(command_first(words(given)), words(meant));
        }
    }
}
