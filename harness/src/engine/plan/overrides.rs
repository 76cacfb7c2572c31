//! Settings from the command line, which override those in files.

use std::sync::Arc;
use std::time::Duration;

use crate::compare::{Comparison, Spacing, Tolerance};
use crate::error::{Error, Result};
use crate::puzzle::{Define, Puzzle};

/// Sanitizers and overflow checks need about this many times more.
const DEBUG_TIME_FACTOR: u32 = 5;
const DEBUG_MEMORY_FACTOR: u64 = 4;

#[derive(Clone, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub compare: Option<Spacing>,
    pub tolerance: Option<f64>,
    pub ignore_case: bool,
    pub defines: Vec<Define>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub sandbox: bool,
    pub debug: bool,
}

impl Overrides {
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
                "a tolerance of {error} is also relative, so it accepts 0 for any fraction; is 1e-{meant} meant?"
            ));
        }
        if self.debug {
            puzzle.rules.limits.time *= DEBUG_TIME_FACTOR;
            puzzle.rules.limits.memory *= DEBUG_MEMORY_FACTOR;
            puzzle.inference.iter_mut().for_each(|inference| inference.multiplier *= f64::from(DEBUG_TIME_FACTOR));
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
