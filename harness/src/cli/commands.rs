//! Each command's own arguments.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::args::number_in;
use crate::commands::bench::sizes::Sizes;
use crate::context::options::{
    Cases, Generating, Judging, OneSolution, Overwrite, Reports, RunOptions, Selection, Stopping, SummaryFiles,
};
use crate::puzzle::define::Define;
use crate::text::units::parse_time;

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
    /// The folder, zip or cargo-compete file of cases
    #[arg(long = "cases", value_name = "DIR", default_value = "test")]
    pub folder: PathBuf,
    #[command(flatten)]
    pub cases: Cases,
    #[command(flatten)]
    pub options: RunOptions,
}

#[derive(Args)]
pub struct Exec {
    #[command(flatten)]
    pub one: OneSolution,
    /// Run it on this case, and give the verdict
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    pub case: Option<String>,
    /// Run it on this file [default: stdin]
    #[arg(long, value_name = "FILE")]
    pub input: Option<PathBuf>,
    /// Start this tool, such as gdb, valgrind or 'perf record', on a build with symbols
    #[arg(long, value_name = "CMD")]
    pub under: Option<String>,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Bundle {
    #[command(flatten)]
    pub one: OneSolution,
    /// A macro that the site defines, such as ONLINE_JUDGE or N=5; may be repeated
    #[arg(long = "define", value_name = "NAME", value_parser = Define::parse)]
    pub defines: Vec<Define>,
    /// Confine the compiler and the runs that check the result (Linux 5.15 or later)
    #[arg(long)]
    pub sandbox: bool,
}

#[derive(Args)]
pub struct Init {
    /// Where to start it [default: here]
    #[arg(value_name = "DIR")]
    pub folder: Option<PathBuf>,
    /// Find how the solutions and cases there are laid out, and write only judge.toml
    #[arg(long)]
    pub adopt: bool,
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
    /// The puzzle, or PUZZLE/SOLUTION to hold just that one to the reference [default: the only puzzle]
    pub puzzle: Option<String>,
    /// Stop after this many rounds [default: 1000, or 60s if that is sooner]
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    pub runs: Option<usize>,
    /// Stop after this long
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub duration: Option<Duration>,
    #[command(flatten)]
    pub generating: Generating,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Verify {
    /// The puzzles to check [default: all]
    #[arg(value_name = "PUZZLE")]
    pub puzzles: Vec<String>,
    /// Fail on a warning too
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub summaries: SummaryFiles,
    #[command(flatten)]
    pub judging: Judging,
}

#[derive(Args)]
pub struct Mutate {
    /// The puzzle, to plant the bugs in its reference; or PUZZLE/SOLUTION [default: the only puzzle]
    #[arg(value_name = "PUZZLE[/SOLUTION]")]
    pub selector: Option<String>,
    /// Add the fewest cases that catch the bugs that were missed
    #[arg(long)]
    pub save: bool,
    /// Try only this many bugs, spread over the source
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    pub mutants: Option<usize>,
    /// Start nothing new after this long
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub duration: Option<Duration>,
    /// How many inputs to generate [default: 50 to 500, fewer for a slow solution]
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    pub runs: Option<usize>,
    /// Run the mutants unconfined, even where there is a sandbox
    #[arg(long, conflicts_with = "sandbox")]
    pub no_sandbox: bool,
    #[command(flatten)]
    pub generating: Generating,
    #[command(flatten)]
    pub summaries: SummaryFiles,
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
    /// File each problem under its contest, as CONTEST/PUZZLE
    #[arg(long)]
    pub by_contest: bool,
    #[command(flatten)]
    pub overwrite: Overwrite,
}

#[derive(Args)]
pub struct Bench {
    #[command(flatten)]
    pub selection: Selection,
    /// How many times to run each solution on each case, or at each size [default: as many as time allows]
    #[arg(long, value_name = "N", value_parser = number_in(3..=10_000))]
    pub runs: Option<usize>,
    /// Time one puzzle on generated inputs of these sizes, and fit the growth: 1000,2000,4000 or 1..8 or 1e3..1e6
    #[arg(long, value_name = "LIST", value_parser = Sizes::parse, conflicts_with = "globs")]
    pub sizes: Option<Sizes>,
    /// A program that is run as `generator SEED SIZE`, in place of the puzzle's own
    #[arg(long, value_name = "FILE", requires = "sizes")]
    pub generator: Option<PathBuf>,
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
