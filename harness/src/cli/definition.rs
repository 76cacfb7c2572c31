//! The command line as clap knows it, and its help.

use std::fmt::Write;

use clap::Args;

use crate::commands;
use crate::context::{Command, Common};

const ABOUT: &str = "Builds solutions, runs them on their cases, and shows what went wrong";

const AFTER_HELP: &str = "\
With no command, `judge` is `judge run`; `judge run --help` has its options.

Examples:
  judge a.cpp                judge one file on the cases that are next to it
  judge stress a.cpp b.cpp   find an input on which two solutions differ
  judge                      judge everything in this project
  judge --against main       check that nothing is worse than on the branch main

The exit code is 0 if all is well, 1 if a solution failed, and 2 if the judge
could not do its work.";

/// The options that every command takes.
pub fn without_commands() -> clap::Command {
    Common::augment_args(clap::Command::new("judge"))
        .bin_name("judge")
        .version(env!("CARGO_PKG_VERSION"))
        .about(ABOUT)
        .override_usage("judge [OPTIONS] [COMMAND] [ARGS]...")
        .after_help(AFTER_HELP)
        .subcommand_required(true)
        .args_override_self(true)
}

/// Only the help and the completions need every command. Defining them all would take a tenth of a short run.
pub fn with_all_commands() -> clap::Command {
    let cli = without_commands().subcommands(commands::ALL.iter().map(subcommand));
    let template = help_template(&cli);
    cli.help_template(template)
}

pub fn subcommand(command: &Command) -> clap::Command {
    let heading = if command.examples.len() == 1 { "Example" } else { "Examples" };
    (command.add_args)(clap::Command::new(command.name))
        .about(command.about)
        .long_about(None)
        .after_help(format!("{heading}:\n  {}", command.examples.join("\n  ")))
}

/// Lists the commands by group, which clap cannot do by itself.
fn help_template(cli: &clap::Command) -> String {
    let (heading, literal) = (cli.get_styles().get_header(), cli.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for group in commands::ALL.chunk_by(|a, b| a.group == b.group) {
        _ = writeln!(template, "\n{heading}{}:{heading:#}", group[0].group.0);
        for Command { name, about, .. } in group {
            _ = writeln!(template, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    template + &format!("\n{heading}Options:{heading:#}\n{{options}}{{after-help}}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_and_group_is_listed_once_and_the_help_fits_a_terminal() {
        let help = with_all_commands().render_help().to_string();
        for command in commands::ALL {
            assert_eq!(help.matches(&format!("\n  {:<12}", command.name)).count(), 1, "{}", command.name);
            assert_eq!(help.matches(command.group.0).count(), 1, "{}", command.name);
        }
        assert_eq!(help.lines().find(|line| line.len() > 80), None);
    }

    #[test]
    fn every_command_has_an_example() {
        with_all_commands().debug_assert();
        for Command { name, examples, .. } in commands::ALL {
            assert!(examples.iter().any(|example| example.contains(&format!("judge {name}"))), "{name}");
        }
    }
}
