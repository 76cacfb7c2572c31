//! A puzzle, in the one shape that every layout is read into.

mod case;
pub mod case_names;
pub mod constants;
pub mod define;
pub mod grader;
pub mod named_files;
mod source;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::compare::comparison::{Comparison, Decoding};
use crate::scoring::expectation::{Expectation, Rule};
use crate::scoring::points::Worth;
use crate::scoring::verdict::Verdict;
use crate::scoring::{Aggregation, Objective, Scoring};
use crate::text::escape;
use crate::text::names::without_ending;
use crate::text::units::{GIB, MIB};
use case_names::CaseNames;
use define::Define;
use named_files::NamedFiles;

pub use case::{Case, CaseOptions, Embedded, Generation, Making, Probe, ValidatorArgs};
pub use source::{Customs, Helper, Protocol, Recipe, Source, Validator};

#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    pub name: String,
    pub title: Option<String>,
    pub limits: Limits,
    /// Set while the time limit is still to be worked out from the solutions.
    pub inference: Option<Inference>,
    pub margins: Margins,
    pub helper_limits: HelperLimits,
    /// What a solution writes to stderr counts towards the output limit.
    pub counts_stderr: bool,
    /// The time that a solution sleeps counts towards the time limit.
    pub counts_sleep: bool,
    /// Texts that `expect` looks for in what the checker says, however much that is.
    pub sought_messages: Vec<String>,
    pub decoding: Decoding,
    /// As configured; [`Self::named_files`] fills them in.
    pub file_names: NamedFiles,
    /// For the solutions alone.
    pub defines: Vec<Define>,
    pub sandbox: bool,
    /// Solutions are built with run-time checks.
    pub debug: bool,
    /// The time limit is well beyond the real one, so a run that passes it is slow whatever ran beside it.
    pub has_raised_limit: bool,
    pub comparison: Comparison,
    /// They replace the comparison, and all must accept.
    pub checkers: Vec<Helper>,
    pub interactor: Option<Helper>,
    /// How often a solution may be run on one case, if more than once.
    pub passes: Option<usize>,
    /// judge.toml's, from which `scoring` is made once the cases are known.
    pub subtasks: Vec<Subtask>,
    /// judge.toml's: the checker's number is the score.
    pub objective: Option<Objective>,
    pub scoring: Option<Arc<Scoring>>,
    /// Of each case that has none of its own.
    pub worth: Worth,
    /// A package's program that works out the scores of groups.
    pub group_grader: Option<Source>,
    pub generator: Option<Source>,
    /// Where there is no `generator`: calls of a package's own that give another input for each `{seed}`.
    pub variations: Vec<Generation>,
    /// Each input must pass them all.
    pub validators: Vec<Validator>,
    /// A package's are for inputs that are new, and for `verify`. Its own cases are taken on trust.
    pub package_validators: Vec<Validator>,
    pub probes: Vec<Probe>,
    pub reference: Option<String>,
    /// The reference, which answers the cases that are made even if it is not selected.
    pub answerer: Option<Solution>,
    /// judge.toml's, which join the others once those are read.
    pub generated_cases: Vec<Case>,
    /// For an input that is none of its cases.
    pub usual_options: Option<Arc<CaseOptions>>,
    /// Where its cases are, and where a new one goes.
    pub cases_dir: PathBuf,
    /// In a project: the folders, zips and cargo-compete files that its cases are read from, once it is selected.
    pub case_places: Vec<PathBuf>,
    pub case_names: Option<CaseNames>,
    pub cases: Vec<Case>,
    /// Each stands for test data or a setting that cannot be used. They join the cases once the puzzle is selected.
    pub faults: Vec<Case>,
    /// Files among the cases that belong to none.
    pub strays: Vec<PathBuf>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    pub solutions: Vec<Solution>,
    /// How a solution from outside is built, all but its path.
    pub for_guests: Source,
    /// Why the puzzle cannot be judged at all. Every solution is then JE.
    pub unsupported: Option<String>,
    /// What the user should know whenever the puzzle is selected.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// CPU time.
    pub time: Duration,
    /// Peak resident bytes.
    pub memory: u64,
    pub output: Option<u64>,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 256 * MIB, output: None }
    }
}

impl Limits {
    pub fn output_for(&self, answer_size: u64) -> u64 {
        self.output.unwrap_or((64 * MIB).max(2 * answer_size))
    }

    /// The deadline for a program that waits instead of computing.
    pub fn wall(&self) -> Duration {
        2 * self.time + Duration::from_secs(1)
    }
}

/// Limits for what runs on the judge's behalf.
#[derive(Clone, Copy, Debug)]
pub struct HelperLimits {
    pub compile_time: Duration,
    /// For checkers, interactors, validators and generators.
    pub run: Limits,
}

impl Default for HelperLimits {
    fn default() -> Self {
        let run = Limits { time: Duration::from_secs(10), memory: 2 * GIB, output: Some(GIB) };
        Self { compile_time: Duration::from_secs(60), run }
    }
}

/// How far from the time limit the solutions should stay.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// A right one could take this many times as long.
    pub of_right: f64,
    /// A slow one takes this many times the limit.
    pub of_slow: f64,
}

impl Default for Margins {
    fn default() -> Self {
        Self { of_right: 2.0, of_slow: 1.5 }
    }
}

/// The time limit is the slowest run that must be in time, multiplied and rounded up.
#[derive(Clone, Copy, Debug)]
pub struct Inference {
    pub multiplier: f64,
    pub resolution: Duration,
}

/// A group as judge.toml has it.
#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    /// As `--case` takes them.
    pub cases: Vec<String>,
    pub points: f64,
    pub aggregation: Aggregation,
    /// The places of earlier ones.
    pub needs: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub name: String,
    pub source: Source,
    pub expect: Vec<Rule>,
    /// Why it is not run.
    pub skip: Option<String>,
    /// Why it should be run and cannot be. It is then JE.
    pub fault: Option<String>,
    /// A package's submission: skipped, not JE, when its language is not installed.
    pub optional: bool,
    /// From outside the project or package, by its path.
    pub guest: bool,
    /// Patterns for the cases on which its times count towards an inferred limit.
    pub sets_time_limit: Vec<String>,
}

impl Solution {
    /// Whether `expect` allows it this verdict on an input that is in none of its rules' groups.
    pub fn may_get(&self, verdict: Verdict) -> bool {
        Expectation::new(&self.expect).permits("", verdict)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || without_ending(&self.name) == name
    }
}

impl Puzzle {
    /// Makes the puzzle JE because of a file or a folder. The message names it, and gives the cause and the way out.
    pub fn add_fault(&mut self, path: &Path, message: String) {
        let among_cases = path.strip_prefix(&self.cases_dir).ok().filter(|name| !name.as_os_str().is_empty());
        let name = among_cases.or(path.file_name().map(Path::new)).unwrap_or(path);
        self.faults.push(Case::faulty(escape::path(name), path.to_owned(), message));
    }

    /// The programs besides a solution that have a say in its verdict.
    pub fn helper_sources(&self) -> impl Iterator<Item = &Source> {
        let helpers = self.checkers.iter().chain(&self.interactor).map(|helper| &helper.source);
        helpers.chain(self.validators.iter().map(|validator| &validator.source)).chain(&self.group_grader)
    }

    /// From now on, each input must pass the package's validators too.
    pub fn validate_every_input(&mut self) {
        self.validators.append(&mut self.package_validators);
    }

    pub fn reference_solution(&self) -> Option<&Solution> {
        self.solutions.iter().find(|solution| Some(&solution.name) == self.reference.as_ref())
    }

    /// The files and folders of all its programs but the solutions.
    pub fn helper_paths(&self) -> impl Iterator<Item = &PathBuf> {
        let sources = self.helper_sources().chain(&self.generator).map(|source| &source.path);
        sources.chain(self.for_guests.grader.iter().flat_map(|grader| grader.paths()))
    }

    /// That of a case with these options.
    pub fn worth_of(&self, options: Option<&CaseOptions>) -> Worth {
        options.and_then(|options| options.worth).unwrap_or(self.worth)
    }

    pub fn named_files(&self) -> NamedFiles {
        self.file_names.for_puzzle(&self.name)
    }

    pub fn label(&self, solution: &Solution) -> String {
        format!("{}/{}", self.name, solution.name)
    }

    /// A checker or an interactor takes the place of the comparison.
    pub fn compares_outputs(&self) -> bool {
        self.checkers.is_empty() && self.interactor.is_none()
    }

    /// How outputs are judged, in a few words.
    pub fn check_name(&self) -> String {
        match (&self.interactor, self.checkers.is_empty()) {
            (Some(_), _) => "interactor".to_owned(),
            (None, false) => "checker".to_owned(),
            (None, true) => self
                .cases
                .last()
                .and_then(|case| case.options.as_ref()?.comparison)
                .unwrap_or(self.comparison)
                .to_string(),
        }
    }

    /// Whether a solution's output may be taken for an answer: that of the reference or, with none, of any
    /// solution that is not allowed to be wrong.
    pub fn trusts(&self, solution: &Solution) -> bool {
        match &self.reference {
            Some(reference) => solution.name == *reference,
            None => !solution.may_get(Verdict::Wa) || solution.expect.iter().any(|rule| rule.full_score == Some(true)),
        }
    }

    /// An interactor alone gives the verdict without one, as does the checker of a score or of several passes.
    pub fn needs_answers(&self) -> bool {
        if self.checkers.is_empty() {
            self.interactor.is_none()
        } else {
            self.objective.is_none() && self.passes.is_none()
        }
    }
}
