//! `judge --help`, with the commands grouped by who needs them.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    ("If you solve problems", &["run", "test", "watch", "exec", "stress", "bench", "bundle"]),
    ("If you are setting up", &["init", "new", "listen", "list"]),
    ("If you make the cases", &["add", "bless", "verify", "mutate"]),
    ("If you run CI, or keep things tidy", &["merge", "clean", "completions"]),
];

/// clap can only give all the commands in one list.
pub fn with_groups(cli: Command) -> Command {
    let (heading, literal) = (cli.get_styles().get_header(), cli.get_styles().get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n".to_owned();
    for (title, names) in GROUPS {
        _ = writeln!(template, "\n{heading}{title}:{heading:#}");
        for name in names {
            let about = cli.find_subcommand(name).and_then(Command::get_about).expect("each is a command");
            _ = writeln!(template, "  {literal}{name:<11}{literal:#}  {about}");
        }
    }
    _ = write!(template, "\n{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    cli.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::args::Cli;

    #[test]
    fn every_command_is_in_one_group_and_the_help_fits_a_terminal() {
        let help = with_groups(Cli::command()).render_help().to_string();
        for command in Cli::command().get_subcommands() {
            assert_eq!(help.matches(&format!("\n  {:<12}", command.get_name())).count(), 1, "{}", command.get_name());
        }
        assert_eq!(help.lines().find(|line| line.len() > 80), None);
    }
}
