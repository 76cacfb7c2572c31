//! Groups of options that several commands take.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::compare::comparison::Spacing;
use crate::puzzle::define::Define;
use crate::puzzle::named_files::parse_file_name;
use crate::text::units::{parse_size, parse_time, parse_tolerance};

const MOST_SHARDS: usize = 1_000_000;

#[derive(Args)]
pub struct Selection {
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
    pub judging: Judging,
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
