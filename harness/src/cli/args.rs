//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::commands::{
    Add, Bench, Bless, Bundle, Exec, Init, List, Listen, Merge, Mutate, New, Run, Stress, Test, Verify, Watch,
};
use super::help;

const MOST_JOBS: u64 = 1024;

pub fn number_in(range: impl std::ops::RangeBounds<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

/// Builds solutions, runs them on their cases, and shows what went wrong.
#[derive(Parser)]
#[command(name = "judge", bin_name = "judge", version, override_usage = "judge [OPTIONS] [COMMAND] [ARGS]...")]
#[command(after_help = "With no command, `judge` is `judge run`; `judge run --help` has its options.

Examples:
  judge                      judge everything in this project or package
  judge card-swap/dfs -v     one solution, with its time on each case
  judge test main.rs         one file against the cases in test/

Exit codes: 0 all as expected, 1 a solution was not, 2 could not judge.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct Common {
    /// The project or package [default: the nearest]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// Programs to run at once [default: one for each core]
    #[arg(short, long, value_name = "N", global = true, value_parser = number_in(1..=MOST_JOBS))]
    pub jobs: Option<usize>,
    /// Show every case's time, and more of the failures
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Show only failures and the summary
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// auto, always or never [default: auto]
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build the solutions and judge them on their cases (the default)
    #[command(
        after_help = "Examples:\n  judge run card-swap/dfs --case two-boards\n  judge run -C PACKAGE path/to/mine.rs\n  judge run --junit junit.xml --baseline main.json"
    )]
    Run(Run),
    /// Show the puzzles, solutions, cases and limits that were found
    #[command(after_help = "Example:\n  judge list 'planar-*'")]
    List(List),
    /// Judge one file or command on a folder of cases, with no project
    #[command(after_help = "Examples:\n  judge test main.rs\n  judge test --command 'python3 main.py' --cases samples")]
    Test(Test),
    /// Run one solution on any input, and show all that it prints
    #[command(
        after_help = "Examples:\n  echo 2 3 | judge exec sum/main\n  judge exec card-swap/dfs --case two-boards\n  judge exec card-swap/dfs --case two-boards --under gdb"
    )]
    Exec(Exec),
    /// Print a solution with its headers and modules, as one file
    #[command(after_help = "Example:\n  judge bundle maze/bfs > submit.rs")]
    Bundle(Bundle),
    /// Start a project, or adopt a repository of solutions
    #[command(after_help = "Examples:\n  judge init practice\n  judge init --adopt")]
    Init(Init),
    /// Start a puzzle or a solution from a template
    #[command(
        after_help = "Examples:\n  judge new maze\n  judge new maze/bfs.cpp\n\nA file templates/solution.ENDING in the project replaces the built-in template."
    )]
    New(New),
    /// Add a case
    #[command(
        after_help = "Examples:\n  echo 2 3 | judge add sum small\n  judge add sum large --input big.txt --answer big-answer.txt"
    )]
    Add(Add),
    /// Write missing answers, from the solutions that can be trusted
    #[command(after_help = "Example:\n  judge bless card-swap")]
    Bless(Bless),
    /// Find an input that a solution fails on, shrink it and save it
    #[command(after_help = "Example:\n  judge stress card-swap --seed 7 --duration 30s")]
    Stress(Stress),
    /// Check the cases, the checker and the time limit
    #[command(after_help = "Examples:\n  judge verify --strict\n  judge verify -C PACKAGE")]
    Verify(Verify),
    /// Plant bugs in a solution, and show those that the cases miss
    #[command(after_help = "Examples:\n  judge mutate card-swap\n  judge mutate card-swap/dfs --save --duration 2m")]
    Mutate(Mutate),
    /// Judge again on every save
    #[command(after_help = "Example:\n  judge watch card-swap")]
    Watch(Watch),
    /// Take problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --language cpp")]
    Listen(Listen),
    /// Compare the speed of solutions, or how it grows with the input
    #[command(after_help = "Examples:\n  judge bench planar-cube --runs 30\n  judge bench planar-cube --sizes 1..8")]
    Bench(Bench),
    /// Join the JSON reports of all of a run's shards
    #[command(after_help = "Example:\n  judge merge shard-*.json --html report.html")]
    Merge(Merge),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(judge completions bash)")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
    /// Empty the cache of builds and timings
    #[command(after_help = "Example:\n  judge clean")]
    Clean,
}

/// A line that names no command. Setting out the options of all the others would be a tenth of a short run.
#[derive(Parser)]
#[command(args_override_self = true)]
struct BareRun {
    #[command(flatten)]
    run: Run,
    #[command(flatten)]
    common: Common,
}

impl Cli {
    pub fn read(args: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let args = Vec::from_iter(args);
        let is_command = |word: &OsString| word == "help" || word.to_str().is_some_and(Command::has_subcommand);
        if !args.iter().skip(1).any(is_command)
            && let Ok(BareRun { run, common }) = BareRun::try_parse_from(&args)
        {
            return Ok(Self { command: Command::Run(run), common });
        }
        let command = help::with_groups(Self::command()).args_override_self(true);
        let args = command_first(args, &command);
        Self::from_arg_matches(&command.try_get_matches_from(args)?)
    }
}

/// Moves the command ahead of any options, and makes it `run` if there is none. Left to itself,
/// clap would take `judge --sandbox run` for a run without the sandbox, or for no run at all.
fn command_first(mut args: Vec<OsString>, cli: &clap::Command) -> Vec<OsString> {
    let takes_value = |word: &str| {
        let options = cli.get_arguments().chain(cli.get_subcommands().flat_map(clap::Command::get_arguments));
        options.filter(|option| option.get_action().takes_values()).any(|option| match word.strip_prefix("--") {
            Some(long) => option.get_long() == Some(long),
            None => word
                .trim_start_matches(['-', 'v', 'q'])
                .parse()
                .ok()
                .is_some_and(|short| option.get_short() == Some(short)),
        })
    };
    let mut at = 1;
    while let Some(option) =
        args.get(at).and_then(|word| word.to_str()).filter(|word| word.starts_with('-') && *word != "--")
    {
        if ["-h", "--help", "-V", "--version"].contains(&option) && at + 1 == args.len() {
            return [args[0].clone(), option.into()].into();
        }
        at += 1 + usize::from(takes_value(option));
    }
    let is_command = args.get(at).is_some_and(|word| word == "help" || cli.find_subcommand(word).is_some());
    let command = if is_command { args.remove(at) } else { "run".into() };
    args.insert(1.min(args.len()), command);
    args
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
            assert_eq!(command_first(words(given), &Cli::command()), words(meant));
        }
    }

    #[test]
    fn every_command_has_an_example() {
        Cli::command().debug_assert();
        for command in Cli::command().get_subcommands() {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            assert!(help.contains(&format!("judge {}", command.get_name())), "{}", command.get_name());
        }
    }
}
