//! A puzzle, in the one shape that every layout is read into.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;

use super::case_names::CaseNames;
use super::comparison::{Comparison, Decoding};
use super::constants::Constants;
use super::define::Define;
use super::expectation::{Expectation, Rule};
use super::grader::Grader;
use super::named_files::NamedFiles;
use super::names::without_ending;
use super::scoring::{Aggregation, Objective, Scoring, Worth};
use super::units::{GIB, MIB};
use super::verdict::Verdict;

#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    pub name: String,
    pub title: Option<String>,
    pub limits: Limits,
    /// Set while the time limit is still to be worked out from the solutions.
    pub inference: Option<Inference>,
    pub helper_limits: HelperLimits,
    pub decoding: Decoding,
    /// As configured; [`Self::named_files`] fills them in.
    pub file_names: NamedFiles,
    /// For the solutions alone.
    pub defines: Vec<Define>,
    pub sandbox: bool,
    /// Solutions are built with run-time checks.
    pub debug: bool,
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
    pub validator: Option<Source>,
    pub reference: Option<String>,
    /// Where its cases are, and where a new one goes.
    pub cases_dir: PathBuf,
    /// In a project: the folders, zips and cargo-compete files that its cases are read from, once it is selected.
    pub case_places: Vec<PathBuf>,
    pub case_names: Option<CaseNames>,
    pub cases: Vec<Case>,
    /// Files among the cases that belong to none.
    pub strays: Vec<PathBuf>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
    pub solutions: Vec<Solution>,
    /// How a solution from outside is built, all but its path.
    pub for_guests: Source,
    /// Why the puzzle cannot be judged at all.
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
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub options: Option<Arc<CaseOptions>>,
}

impl Case {
    /// One that stands for a file which could not be read, so that no run passes without it.
    pub fn faulty(name: String, path: PathBuf, fault: String) -> Self {
        let options = CaseOptions { fault: Some(fault), ..CaseOptions::default() };
        Self { name, input: path, answer: None, options: Some(Arc::new(options)) }
    }

    pub fn set_worth(&mut self, worth: Worth) {
        Arc::make_mut(self.options.get_or_insert_default()).worth = Some(worth);
    }

    pub fn fault(&self) -> Option<&String> {
        self.options.as_ref()?.fault.as_ref()
    }

    pub fn embedded(&self) -> Option<&Embedded> {
        self.options.as_ref()?.embedded.as_ref()
    }

    /// Its input, its answer and its folder of files.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input].into_iter().chain(&self.answer).chain(self.options.iter().flat_map(|options| &options.files))
    }
}

/// What only a few cases have, kept apart so that the rest stay small.
#[derive(Clone, Debug, Default)]
pub struct CaseOptions {
    pub comparison: Option<Comparison>,
    pub worth: Option<Worth>,
    pub checker_args: Arc<[String]>,
    pub args: Arc<[String]>,
    /// A folder whose files are put in the solution's working folder.
    pub files: Option<PathBuf>,
    /// Why the case cannot be judged.
    pub fault: Option<String>,
    /// Its paths then lead to the file that holds it among others.
    pub embedded: Option<Embedded>,
}

#[derive(Clone, Debug)]
pub struct Embedded {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub name: String,
    pub source: Source,
    pub expect: Vec<Rule>,
    /// Why it is not run.
    pub skip: Option<String>,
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

/// What a program is made from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// A file, or a folder of files.
    pub path: PathBuf,
    pub recipe: Recipe,
    /// The file or class to start from, where a folder has several.
    pub entry: Option<String>,
    pub grader: Option<Arc<Grader>>,
    pub constants: Arc<Constants>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Recipe {
    /// The file endings tell the language.
    #[default]
    Detect,
    Language(String),
    /// A folder with a `run` script, or a `build` script that makes one.
    Scripts,
    /// Nothing to build; `path` is only a label.
    Command(Vec<String>),
}

impl Source {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Helper {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    Atcoder,
}

impl Puzzle {
    /// The programs besides a solution that have a say in its verdict.
    pub fn helper_sources(&self) -> impl Iterator<Item = &Source> {
        let helpers = self.checkers.iter().chain(&self.interactor).map(|helper| &helper.source);
        helpers.chain(&self.validator).chain(&self.group_grader)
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
            None => !solution.may_get(Verdict::Wa),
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
