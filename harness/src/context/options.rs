//! Groups of options that several commands take.

use std::path::PathBuf;

use clap::builder::RangedU64ValueParser;
use clap::{Args, ColorChoice};

use crate::engine::{JudgingOptions, Selection};
use crate::error::{Error, Result};
use crate::files::Existing;
use crate::regression::RegressionOptions;
use crate::report::formats::{FORMATS, Format};
use crate::text::shell;

const MOST_JOBS: u64 = 1024;
const MOST_SHARDS: usize = 1_000_000;

#[derive(Args)]
pub struct Selectors {
    /// PUZZLE, PUZZLE/SOLUTION, a pattern such as 'abc*', or any source file [default: everything]
    #[arg(value_name = "SELECTOR")]
    pub names: Vec<String>,
    #[command(flatten)]
    pub cases: Cases,
}

#[derive(Args)]
pub struct Cases {
    /// Use only these cases: a name, a path, a folder, or a pattern such as 'big*'; may be repeated
    #[arg(long = "case", value_name = "GLOB")]
    pub globs: Vec<String>,
}

#[derive(Args)]
#[command(next_help_heading = "Judging")]
pub struct Stopping {
    /// Stop after the first failure
    #[arg(long)]
    pub fail_fast: bool,
    /// Run every case, even after three timeouts or when the score cannot change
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
    /// Use this spec or generator instead of the puzzle's; a generator is run as `generator SEED SIZE`
    #[arg(long, value_name = "FILE")]
    pub generator: Option<PathBuf>,
    /// The first seed; it increases by 1 for each input
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// The largest count in an input, or the largest SIZE that a generator is given
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    pub max_size: u64,
}

#[derive(Args)]
#[command(next_help_heading = "Regression checks")]
pub struct Workload {
    /// Run each case N times, to find a solution that fails only sometimes
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub repeat: Option<u32>,
    /// Do not run an accepted case again if nothing that affects it has changed
    #[arg(long)]
    pub incremental: bool,
    /// Split the work into N parts, and run only part M; `judge merge` joins their reports
    #[arg(long, value_name = "M/N", value_parser = parse_shard)]
    pub shard: Option<(usize, usize)>,
}

fn parse_shard(text: &str) -> Result<(usize, usize), String> {
    let parts = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
    parts
        .filter(|&(index, count)| (1..=count).contains(&index) && count <= MOST_SHARDS)
        .ok_or_else(|| "write M/N with M from 1 to N, such as 2/4".to_owned())
}

/// The options that `run` and `test` share.
#[derive(Args)]
pub struct RunOptions {
    #[command(flatten)]
    pub judging: JudgingOptions,
    #[command(flatten)]
    pub stopping: Stopping,
    #[command(flatten)]
    pub reports: Reports,
    #[command(flatten)]
    pub regression: RegressionOptions,
    #[command(flatten)]
    pub workload: Workload,
}

#[derive(Args)]
pub struct Reference {
    /// The solution whose output is the answer, instead of the one in judge.toml
    #[arg(long = "reference", value_name = "NAME")]
    reference: Option<String>,
}

impl Reference {
    /// Among loose files, the reference may be one more file.
    pub fn add_to(&self, selectors: &[String]) -> Vec<String> {
        let is_file = |path: &&String| std::path::Path::new(path).is_file();
        let are_files = !selectors.is_empty() && selectors.iter().all(|selector| is_file(&selector));
        selectors.iter().chain(self.reference.iter().filter(|path| are_files && is_file(path))).cloned().collect()
    }

    pub fn apply(&self, selection: &mut Selection) -> Result<()> {
        self.reference.as_ref().map_or(Ok(()), |name| selection.set_reference(name))
    }
}

#[derive(Args)]
pub struct Overwrite {
    /// Replace files that already exist
    #[arg(long)]
    overwrite: bool,
}

impl Overwrite {
    pub fn existing(&self) -> Existing {
        if self.overwrite { Existing::Replace } else { Existing::Keep }
    }
}

pub fn number_in(range: impl std::ops::RangeBounds<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

#[derive(Args)]
#[command(next_help_heading = "General")]
pub struct Common {
    /// The project's or package's folder [default: the nearest]
    #[arg(short = 'C', value_name = "DIR", global = true)]
    pub directory: Option<PathBuf>,
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N", global = true, value_parser = number_in(1..=MOST_JOBS))]
    pub jobs: Option<usize>,
    /// Show every case's time, and more about each failure
    #[arg(short, long, global = true, conflicts_with = "quiet")]
    pub verbose: bool,
    /// Show only failures and the summary
    #[arg(short, long, global = true)]
    pub quiet: bool,
    /// When to use colour: auto (the default), always or never
    #[arg(long, value_name = "WHEN", global = true, default_value = "auto")]
    #[arg(hide_default_value = true, hide_possible_values = true)]
    pub color: ColorChoice,
}

const SHELL: &str = if cfg!(windows) { "cmd /c" } else { "sh -c" };

/// Splits the value of `option` into words, as a shell would.
pub fn split(command: &str, option: &str) -> Result<Vec<String>> {
    let words = shell::split(command).filter(|words| !words.is_empty());
    let words = words.ok_or_else(|| Error::message(format!("{option} is empty, or has a quote that is not closed")))?;
    match words.iter().find(|word| ["|", "&&", "||", ";", "<", ">"].contains(&word.as_str())) {
        Some(operator) => Err(Error::message(format!(
            "no shell runs {option}, so `{operator}` has no special meaning; to use a shell, write {SHELL} '...'"
        ))),
        None => Ok(words),
    }
}
