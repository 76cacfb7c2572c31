//! Settings from the command line, which override those in files.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use crate::compare::{Comparison, Spacing, Tolerance};
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::{Define, Helper, Limits, Protocol, Puzzle, Rules, Source, parse_file_name};
use crate::text::escape;
use crate::text::{parse_size, parse_time, parse_tolerance, shell_word, show_size, show_time};

/// Settings from the command line, which override those in files.
#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Judging")]
pub struct JudgingOptions {
    /// The cases for a source file that is in no project: a folder, a zip, or the name that their files start with
    #[arg(long = "cases", id = "case_folder", value_name = "DIR")]
    pub cases: Option<PathBuf>,
    /// The CPU time limit for each case, such as 2s, 500ms or 1.5
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    pub time_limit: Option<Duration>,
    /// The memory limit, such as 256MiB or 1G; a number with no unit means MiB
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory_limit: Option<u64>,
    /// How outputs are compared with answers
    #[arg(long, value_name = "MODE")]
    pub compare: Option<Spacing>,
    /// Accept numbers within this absolute or relative error
    #[arg(long, value_name = "ERROR", value_parser = parse_tolerance)]
    pub tolerance: Option<f64>,
    /// Treat capital and small letters as equal, such as YES and yes
    #[arg(long)]
    pub ignore_case: bool,
    /// Let this program decide whether an output is right; it is run as `checker INPUT OUTPUT ANSWER`
    #[arg(long, value_name = "FILE", value_parser = existing_file)]
    pub checker: Option<PathBuf>,
    /// Let the solutions talk with this program, instead of reading the input
    #[arg(long, value_name = "FILE", value_parser = existing_file)]
    pub interactor: Option<PathBuf>,
    /// Define a macro for the solutions, such as ONLINE_JUDGE or N=5; may be repeated
    #[arg(long = "define", value_name = "NAME", value_parser = Define::parse)]
    pub defines: Vec<Define>,
    /// The solutions read their input from this file, instead of stdin
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub input_file: Option<String>,
    /// The solutions write their output to this file, instead of stdout
    #[arg(long, value_name = "NAME", value_parser = parse_file_name)]
    pub output_file: Option<String>,
    /// Build and run in a sandbox, for code that you do not trust (Linux 5.15 or later)
    #[arg(long)]
    pub sandbox: bool,
    /// Build with overflow checks, assertions and sanitizers, and raise the limits
    #[arg(long)]
    pub debug: bool,
}

fn existing_file(text: &str) -> Result<PathBuf, String> {
    files::real(text).map(|_| text.into()).map_err(|error| error.to_string())
}

impl JudgingOptions {
    pub fn names_files(&self) -> bool {
        self.input_file.is_some() || self.output_file.is_some()
    }

    pub fn helpers(&self) -> impl Iterator<Item = &PathBuf> {
        self.checker.iter().chain(&self.interactor)
    }

    /// Each replaces the puzzle's own, and is called as in testlib.
    pub fn set_helpers(&self, rules: &mut Rules) {
        let helper = |path: &PathBuf| Helper { source: Source::at(files::resolved(path)), protocol: Protocol::Testlib };
        self.checker.iter().for_each(|path| rules.checkers = vec![helper(path)]);
        self.interactor.iter().for_each(|path| rules.interactor = Some(helper(path)));
    }

    /// The options as they could be typed again, each after a space.
    pub fn flags(&self) -> String {
        let exact_size = |bytes: u64| {
            Some(show_size(bytes)).filter(|size| !size.contains(['.', ','])).unwrap_or(format!("{bytes}B"))
        };
        let path = |name, path: &Option<PathBuf>| {
            path.as_ref().map(|path| format!(" --{name} {}", shell_word(&escape::path(path))))
        };
        let flags = [
            path("cases", &self.cases),
            path("checker", &self.checker),
            path("interactor", &self.interactor),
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

    /// An option that applies to none of the selected puzzles is an error.
    pub fn check<'a>(&self, mut selected: impl Iterator<Item = &'a Puzzle> + Clone) -> Result<()> {
        match selected.clone().next().and_then(|first| self.why_unused(first)) {
            Some(cause) if selected.all(|puzzle| self.why_unused(puzzle).is_some()) => Err(Error::Message(cause)),
            _ => Ok(()),
        }
    }

    fn changes_comparison(&self) -> bool {
        self.compare.is_some() || self.tolerance.is_some() || self.ignore_case
    }

    fn why_unused(&self, puzzle: &Puzzle) -> Option<String> {
        (self.changes_comparison() && !puzzle.rules.compares_outputs()).then(|| {
            let options = if self.ignore_case { "--ignore-case, --compare" } else { "--compare" };
            let (name, check) = (&puzzle.name, puzzle.check_name());
            format!("{name} is judged by its {check}, so {options} and --tolerance do not apply")
        })
    }

    pub fn apply(&self, puzzle: &mut Puzzle) {
        let change = |comparison: &mut Comparison| {
            comparison.spacing = self.compare.unwrap_or(comparison.spacing);
            // An exact comparison never ignores case, even if the package does.
            comparison.ignore_case &= self.compare != Some(Spacing::Exact);
            comparison.ignore_case |= self.ignore_case;
            comparison.tolerance = self.tolerance.map(Tolerance::either).or(comparison.tolerance);
        };
        if self.changes_comparison() {
            change(&mut puzzle.rules.comparison);
            let options = puzzle.cases.iter_mut().filter_map(|case| case.options.as_mut());
            options.filter_map(|options| Arc::make_mut(options).comparison.as_mut()).for_each(change);
            puzzle.warnings.extend(self.why_unused(puzzle));
        }
        if let Some(tolerance) = puzzle.rules.comparison.tolerance.filter(|tolerance| tolerance.relative >= 1.0) {
            let (error, power) = (tolerance.relative, tolerance.relative.log10());
            let meant = if power >= 2.0 { power.round() } else { error.min(15.0).round() };
            puzzle.warnings.push(format!(
                "a tolerance of {error} accepts almost any number, since it is a relative error too; did you mean 1e-{meant}?"
            ));
        }
        if self.debug {
            puzzle.rules.limits = puzzle.rules.limits.for_checked_build();
            puzzle
                .inference
                .iter_mut()
                .for_each(|inference| inference.multiplier *= f64::from(Limits::CHECKED_TIME_FACTOR));
        }
        if let Some(time) = self.time_limit {
            (puzzle.rules.limits.time, puzzle.inference) = (time, None);
        }
        puzzle.rules.limits.memory = self.memory_limit.unwrap_or(puzzle.rules.limits.memory);
        self.input_file.iter().for_each(|name| puzzle.rules.file_names.input.clone_from(name));
        self.output_file.iter().for_each(|name| puzzle.rules.file_names.output.clone_from(name));
        puzzle.rules.defines.retain(|define| self.defines.iter().all(|given| given.name != define.name));
        puzzle.rules.defines.extend(self.defines.iter().cloned());
        puzzle.rules.sandbox |= self.sandbox;
    }
}
