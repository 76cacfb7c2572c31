//! Groups of options that several commands take.

use std::path::PathBuf;
use std::time::Duration;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice};

use crate::compare::Spacing;
use crate::engine::plan::Overrides;
use crate::error::{Error, Result};
use crate::puzzle::{Define, parse_file_name};
use crate::report::formats::{FORMATS, Format};
use crate::text::escape::shell_word;
use crate::text::shell;
use crate::text::units::{parse_size, parse_time, parse_tolerance, show_size, show_time};

const MOST_SHARDS: usize = 1_000_000;

#[derive(Args)]
pub struct Selectors {
    /// PUZZLE, PUZZLE/SOLUTION, a glob of those, or a solution's path [default: everything]
    #[arg(value_name = "SELECTOR")]
    pub selectors: Vec<String>,
    #[command(flatten)]
    pub cases: Cases,
}

#[derive(Args)]
pub struct OneSolution {
    /// PUZZLE/SOLUTION, a puzzle that has one solution, or any source file
    #[arg(value_name = "SELECTOR")]
    pub selector: String,
    /// Take the file's cases from here, as `judge test` does [default with no project: test]
    #[arg(long = "cases", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

#[derive(Args)]
pub struct Cases {
    /// Only the cases with this name or path, in this folder or matching this glob; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub globs: Vec<String>,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Judging")]
pub struct JudgingOptions {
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
    /// Accept letters in either case, such as yes for YES
    #[arg(long)]
    pub ignore_case: bool,
    /// Define a macro for the solutions, such as ONLINE_JUDGE or N=5; may be repeated
    #[arg(long = "define", value_name = "NAME", value_parser = Define::parse)]
    pub defines: Vec<Define>,
    /// Give the input as this file, in place of stdin
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    /// Take the output from this file, in place of stdout
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub output_file: Option<String>,
    /// Confine code that someone else wrote (Linux 5.15 or later)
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
    /// Run every case, even after three timeouts, or where the score is settled
    #[arg(long)]
    pub run_all: bool,
}

/// The report files that were asked for. There is one option for each of the [`FORMATS`].
pub struct Reports(pub Vec<(&'static Format, PathBuf)>);

impl Args for Reports {
    fn augment_args(command: clap::Command) -> clap::Command {
        let option = |&Format { option, help, .. }| {
            clap::Arg::new(option).long(option).value_name("FILE").value_parser(clap::value_parser!(PathBuf)).help(help)
        };
        command.next_help_heading("Reports (FILE may be - for stdout)").args(FORMATS.iter().map(option))
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Reports {
    fn from_arg_matches(matches: &clap::ArgMatches) -> Result<Self, clap::Error> {
        let path_for = |format: &'static Format| Some((format, matches.get_one::<PathBuf>(format.option)?.clone()));
        Ok(Self(FORMATS.iter().filter_map(path_for).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &clap::ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|reports| *self = reports)
    }
}

#[derive(Args)]
pub struct SummaryFiles {
    /// Write the result as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the result as Markdown
    #[arg(long, value_name = "FILE")]
    pub markdown: Option<PathBuf>,
}

#[derive(Args)]
pub struct Generating {
    /// A program that is run as `generator SEED SIZE`, in place of the puzzle's own
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// The first seed; each input takes the next
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The largest SIZE that the generator is given
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_size: u64,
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
    pub judging: JudgingOptions,
    #[command(flatten)]
    pub stopping: Stopping,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub regression: Regression,
}

#[derive(Args)]
pub struct Overwrite {
    /// Replace files that are already there
    #[arg(long)]
    pub overwrite: bool,
}

const MOST_JOBS: u64 = 1024;

pub fn number_in(range: impl std::ops::RangeBounds<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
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

const SHELL: &str = if cfg!(windows) { "cmd /c" } else { "sh -c" };

/// The words of the command that is given to an `option`.
pub fn split(command: &str, option: &str) -> Result<Vec<String>> {
    let words = shell::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::message(format!("{option} is empty, or has a quote that is not closed")))?;
    match words.iter().find(|word| ["|", "&&", "||", ";", "<", ">"].contains(&word.as_str())) {
        Some(operator) => Err(Error::message(format!(
            "no shell runs {option}, so `{operator}` would be a plain argument; write {SHELL} '...' to have one"
        ))),
        None => Ok(words),
    }
}

impl JudgingOptions {
    pub fn overrides(&self) -> Overrides {
        let Self {
            time_limit,
            memory_limit,
            compare,
            tolerance,
            ignore_case,
            defines,
            input_file,
            output_file,
            sandbox,
            debug,
        } = self.clone();
        Overrides {
            time_limit,
            memory_limit,
            compare,
            tolerance,
            ignore_case,
            defines,
            input_file,
            output_file,
            sandbox,
            debug,
        }
    }

    /// The options as they could be typed again, each after a space.
    pub fn flags(&self) -> String {
        let exact_size = |bytes: u64| {
            Some(show_size(bytes)).filter(|size| !size.contains(['.', ','])).unwrap_or(format!("{bytes}B"))
        };
        let flags = [
            self.time_limit.map(|time| format!(" --time-limit {}", show_time(time).replace(' ', ""))),
            self.memory_limit.map(|size| format!(" --memory-limit {}", exact_size(size).replace(' ', ""))),
            self.compare.map(|spacing| format!(" --compare {spacing:?}").to_lowercase()),
            self.tolerance.map(|error| format!(" --tolerance {error:e}")),
            self.ignore_case.then(|| " --ignore-case".to_owned()),
            Some(self.defines.iter().map(|define| format!(" --define {}", shell_word(&define.to_string()))).collect()),
            self.input_file.as_ref().map(|name| format!(" --input-file={}", shell_word(name))),
            self.output_file.as_ref().map(|name| format!(" --output-file={}", shell_word(name))),
            self.sandbox.then(|| " --sandbox".to_owned()),
            self.debug.then(|| " --debug".to_owned()),
        ];
        flags.into_iter().flatten().collect()
    }
}
