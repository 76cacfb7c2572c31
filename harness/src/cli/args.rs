//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::model::comparison::Spacing;
use crate::model::units::{parse_size, parse_time, parse_tolerance};

const MOST_JOBS: u64 = 1024;
const MOST_SHARDS: usize = 1_000_000;

fn number_in(range: impl std::ops::RangeBounds<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

/// Builds solutions, runs them on their cases in parallel, and shows what went wrong.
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
    /// The project, package or folder of packages [default: found upward from here]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// How many programs to run at once [default: the number of cores]
    #[arg(short, long, value_name = "N", global = true, value_parser = number_in(1..=MOST_JOBS))]
    pub jobs: Option<usize>,
    /// Show every case's time, and more of the failures
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Show only failures and the summary
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour; `auto` honours NO_COLOR
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    pub color: ColorChoice,
}

#[derive(Subcommand)]
pub enum Command {
    /// Build the solutions, run them on their cases, and report (the default)
    #[command(
        after_help = "Examples:\n  judge run card-swap/dfs --case two-boards\n  judge run -C PACKAGE path/to/mine.rs\n  judge run --junit junit.xml --baseline main.json"
    )]
    Run(Run),
    /// Show the puzzles, solutions, cases and limits that were found
    #[command(after_help = "Example:\n  judge list 'planar-*'")]
    List(List),
    /// Judge one source file or command against a folder of cases, with no project
    #[command(after_help = "Examples:\n  judge test main.rs\n  judge test --command 'python3 main.py' --cases samples")]
    Test(Test),
    /// Start a project, with one small puzzle that passes
    #[command(after_help = "Example:\n  judge init practice")]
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
    /// Write the missing answers that the reference gives, or that the solutions agree on
    #[command(after_help = "Example:\n  judge bless card-swap")]
    Bless(Bless),
    /// Hunt for an input that a solution fails on, shrink it, and save it as a case
    #[command(after_help = "Example:\n  judge stress card-swap --seed 7 --duration 30s")]
    Stress(Stress),
    /// Judge again on every save
    #[command(after_help = "Example:\n  judge watch card-swap")]
    Watch(Watch),
    /// Take problems from the Competitive Companion browser extension
    #[command(after_help = "Example:\n  judge listen --language cpp")]
    Listen(Listen),
    /// Compare the speed of right solutions over repeated runs
    #[command(after_help = "Example:\n  judge bench planar-cube --runs 30")]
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

#[derive(Args)]
pub struct Selection {
    /// PUZZLE, PUZZLE/SOLUTION, a glob of those, or a solution's path [default: everything]
    #[arg(value_name = "SELECTOR")]
    pub selectors: Vec<String>,
    #[command(flatten)]
    pub cases: Cases,
}

#[derive(Args)]
pub struct Cases {
    /// Only the cases with this name, in this folder or matching this glob; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub globs: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct Judging {
    /// CPU time for each case: 2s, 500ms, 1.5
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// Peak resident memory: 256MiB, 1G; a bare number is MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// How outputs are compared with answers
    #[arg(long, value_name = "MODE")]
    pub compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// Confine code that someone else wrote (Linux 6.12 or later)
    #[arg(long)]
    pub sandbox: bool,
    /// Build with overflow checks, assertions and sanitizers, and relax the limits
    #[arg(long)]
    pub debug: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct Stopping {
    /// Start nothing new after the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Run every case, even for a solution that has timed out three times
    #[arg(long)]
    pub run_all: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Reports (FILE may be - for stdout)")]
pub struct Reports {
    /// Write the JSON report
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write Markdown, for a job summary or a pull request
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
    /// Write a self-contained web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "Regression checks")]
pub struct Regression {
    /// Compare with an earlier JSON report, and fail on a slowdown
    #[arg(long, value_name = "REPORT")]
    pub baseline: Option<PathBuf>,
    /// A slowdown takes more than this many times as long...
    #[arg(long, value_name = "RATIO", default_value = "1.5", value_parser = parse_ratio, requires = "baseline")]
    pub slowdown_ratio: f64,
    /// ...and more than this much longer
    #[arg(long, value_name = "TIME", default_value = "25ms", value_parser = parse_floor, requires = "baseline")]
    pub slowdown_floor: Duration,
    /// Reuse accepted results for which nothing has changed
    #[arg(long)]
    pub incremental: bool,
    /// Run only part M of N; `judge merge` joins the parts
    #[arg(long, value_name = "M/N", value_parser = parse_shard)]
    pub shard: Option<(usize, usize)>,
}

fn parse_ratio(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|ratio: &f64| ratio.is_finite() && *ratio >= 1.0)
        .ok_or_else(|| "write a number of at least 1, such as 1.5".to_owned())
}

fn parse_floor(text: &str) -> Result<Duration, String> {
    if text.trim_end_matches(['m', 's', ' ']) == "0" { Ok(Duration::ZERO) } else { parse_time(text) }
}

fn parse_shard(text: &str) -> Result<(usize, usize), String> {
    let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parts
        .filter(|&(index, count)| (1..=count).contains(&index) && count <= MOST_SHARDS)
        .ok_or_else(|| "write M/N with M from 1 to N, such as 2/4".to_owned())
}

/// What `run` and `test` share.
#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub stopping: Stopping,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub regression: Regression,
}

#[derive(Args)]
pub struct Run {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(Args)]
pub struct List {
    #[command(flatten)]
    pub selection: Selection,
    /// Write the list as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Test {
    /// The file to build and judge
    #[arg(required_unless_present = "command", conflicts_with = "command")]
    pub source: Option<PathBuf>,
    /// A command to judge instead; it is split as a shell would, but no shell runs it
    #[arg(long, value_name = "CMD")]
    pub command: Option<String>,
    /// The folder of cases
    #[arg(long = "cases", value_name = "DIR", default_value = "test")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub cases: Cases,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(Args)]
pub struct Overwrite {
    /// Replace files that are already there
    #[arg(long)]
    pub overwrite: bool,
}

#[derive(Args)]
pub struct Init {
    /// Where to start it [default: here]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Args)]
pub struct New {
    /// The puzzle, and the solution's file [default file: main.rs]
    #[arg(value_name = "PUZZLE[/FILE]")]
    pub target: String,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Args)]
pub struct Add {
    /// The puzzle to add it to
    pub puzzle: String,
    /// The case's name, which may have folders in it
    pub name: String,
    /// The input [default: stdin]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// The answer; without it, `judge bless` can write one
    #[arg(long, value_name = "FILE")]
    pub answer: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Args)]
pub struct Bless {
    /// The puzzles to write answers for [default: all]
    #[arg(value_name = "PUZZLE")]
    pub puzzles: Vec<String>,
    #[command(flatten)]
    pub cases: Cases,
    #[command(flatten)]
    pub overwrite: Overwrite,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Stress {
    /// The puzzle, or PUZZLE/SOLUTION to hold just that one to the reference
    pub puzzle: String,
    /// The first seed; each round takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// Stop after this many rounds [default: 1000, or 60s if that is sooner]
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    pub runs: Option<usize>,
    /// Stop after this long
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub duration: Option<Duration>,
    /// The largest SIZE that the generator is given
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_size: u64,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Watch {
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub stopping: Stopping,
}

#[derive(Args)]
pub struct Listen {
    /// The port on this computer; the extension tries the default by itself
    #[arg(long, value_name = "N", default_value_t = 27121)]
    pub port: u16,
    /// The file ending of the solutions to start [default: that of the project's one template, or rs]
    #[arg(long, value_name = "ENDING")]
    pub language: Option<String>,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    pub selection: Selection,
    /// How many times to run each solution on each case [default: 15, or 5 for a slow puzzle]
    #[arg(long, value_name = "N", value_parser = number_in(3..=10_000))]
    pub runs: Option<usize>,
    #[command(flatten)]
    pub judging: Judging,
    #[command(flatten)]
    pub reports: Reports,
}

#[derive(Args)]
pub struct Merge {
    /// The JSON report of each shard
    #[arg(value_name = "REPORT", required = true)]
    pub shards: Vec<PathBuf>,
    #[command(flatten)]
    pub reports: Reports,
}

impl Cli {
    pub fn read(args: impl IntoIterator<Item = OsString>) -> Result<Self, clap::Error> {
        let command = Self::command().args_override_self(true);
        let args = command_first(args.into_iter().collect(), &command);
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
