//! The report. Its JSON form is public, and every other format is drawn from it.
//!
//! A field added here needs a default, so that older reports still open. All text in a report has
//! been through [`crate::text::escape`].

pub mod baseline;
mod change;
pub mod formats;
pub mod saved;
mod settle;

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::compare::Mismatch;
use crate::error::Warnings;
use crate::judging::{Evidence, Judgement, Outcome};
use crate::process::{Machine, Usage};
use crate::scoring::{ExpectRule, Expectation, GraderResults, Objective, Score, Scoring, Verdict};
use crate::text::{KIB, milliseconds};

pub use change::{Change, ChangeKind, Comparison, Measure, Metric, Speed, to_three_decimals};

pub const VERSION: u32 = 1;

/// How many of a solution's failures of one verdict keep their evidence.
pub const EVIDENCE_KEPT: usize = 20;

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub ok: bool,
    #[serde(default)]
    pub elapsed_ms: f64,
    #[serde(default)]
    pub machine: Option<Machine>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub interrupted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub run_all: bool,
    /// The command line chose some of the puzzles, solutions or cases.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub selected: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    #[serde(default)]
    pub warnings: Warnings,
    #[serde(default)]
    pub puzzles: Vec<PuzzleReport>,
    pub solutions: Vec<SolutionReport>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Vec<Change>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
    /// The user's files that the solutions are known to read, with their digests.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The times come from repeated runs, so the summary does not count runs.
    #[serde(skip)]
    pub is_timed: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
    /// A fingerprint of everything that the shards must agree on.
    pub plan: String,
    /// The user's files that the programs read, with their digests. Shards must agree on the files that they share.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// Changes from the baseline that depend on the other shards: on a score, or on whether an expected failure occurs.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub undecided: Vec<Change>,
    /// Each puzzle's scoring, which `merge` needs to compute the scores.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub scoring: BTreeMap<String, Scoring>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PuzzleReport {
    pub name: String,
    pub title: Option<String>,
    pub time_limit_ms: f64,
    pub time_limit_inferred: bool,
    pub memory_limit_kib: u64,
    pub check: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub input_file: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output_file: String,
    /// Only some of the cases were selected, or the limits were raised.
    pub partial: bool,
    /// The maximum number of passes, in a multi-pass puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub passes: Option<usize>,
    /// Set only in a scored puzzle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub objective: Option<Objective>,
    #[serde(skip)]
    pub scoring: Option<Arc<Scoring>>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SolutionReport {
    pub puzzle: String,
    pub solution: String,
    pub verdict: Verdict,
    pub ok: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_score: Option<Score>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupReport>,
    #[serde(default)]
    pub path: String,
    /// A digest of the sources, commands and flags.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub program: Option<String>,
    /// The program and all that it reads are as they were in the earlier run, so its speed is not compared.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unchanged: bool,
    /// With `--against`: the old version did not do as expected either.
    #[serde(skip)]
    pub was_unmet: bool,
    /// Set if the language's `time_factor` makes the limit differ from the puzzle's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time_limit_ms: Option<f64>,
    /// The interpreter that ran a package's Python solution.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub interpreter: Option<String>,
    /// A message for all the cases: the compiler's error, or why the solution was not run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub expect: Vec<ExpectRule>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unmet: Option<String>,
    /// The command that judges the solution again.
    #[serde(default)]
    pub again: String,
    /// The command that shows the solution's whole output, when a case is added to it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub exec: String,
    /// The command that looks for the cause of a failure.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub why: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compiler_warnings: Option<String>,
    pub cases: Vec<CaseResult>,
    /// The number of skipped cases that `--run-all` would judge.
    #[serde(skip)]
    pub unneeded_cases: usize,
    #[serde(skip)]
    pub grader_results: GraderResults,
    /// The cases are sizes of generated inputs, which `--case` cannot name.
    #[serde(skip)]
    pub is_by_size: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GroupReport {
    pub group: String,
    pub verdict: Verdict,
    pub score: Option<Score>,
    pub max_score: Option<Score>,
    /// Why the group gets no points, whatever the results of its cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CaseResult {
    pub case: String,
    pub verdict: Verdict,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    /// Whether the solution ran. In JSON, a time of zero means that it did not.
    #[serde(skip)]
    pub ran: bool,
    /// The result was copied from another case with the same files.
    #[serde(skip)]
    pub is_shared: bool,
    #[serde(default)]
    pub cpu_ms: f64,
    #[serde(default)]
    pub wall_ms: f64,
    /// The part of the wall time in which the program was asleep.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub idle_ms: f64,
    #[serde(default)]
    pub memory_kib: u64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub reused: bool,
    /// With `--repeat`, how many times the case was run, and how many of those runs failed.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub runs: u32,
    #[serde(default, skip_serializing_if = "is_zero")]
    pub failed_runs: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input_digest: Option<u32>,
    /// With `--against`: the old version has this failure too, so it does not fail the run.
    #[serde(skip)]
    pub is_old_failure: bool,
    /// In a shard, the case's index among all the puzzle's selected cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Box<Evidence>>,
}

impl CaseResult {
    pub fn of(judgement: Judgement, case: &str) -> Self {
        let verdict = judgement.verdict();
        let message = match judgement.outcome {
            Outcome::Failed(failure) => Some(failure.to_string()),
            _ => judgement.message,
        };
        let in_pass = judgement.pass.map(|pass| format!("in pass {pass}"));
        let message = in_pass.into_iter().chain(message).reduce(|pass, text| format!("{pass}: {text}"));
        let mut result = Self { score: judgement.score.map(Score), ..Self::not_run(case, verdict, message) };
        (result.is_shared, result.runs, result.failed_runs) =
            (judgement.is_shared, judgement.runs, judgement.failed_runs);
        (result.reused, result.mismatch, result.evidence) = (judgement.reused, judgement.mismatch, judgement.evidence);
        if let Some(Usage { cpu, wall, idle, memory, .. }) = judgement.usage {
            [result.cpu_ms, result.wall_ms, result.idle_ms] = [cpu, wall, idle].map(milliseconds);
            (result.memory_kib, result.ran) = (memory / KIB, true);
        }
        result
    }

    pub fn not_run(case: &str, verdict: Verdict, message: Option<String>) -> Self {
        Self { case: case.to_owned(), verdict, message, ..Self::default() }
    }

    /// False if either digest is unknown.
    pub fn has_other_input_than(&self, other: &Self) -> bool {
        self.input_digest.zip(other.input_digest).is_some_and(|(own, other)| own != other)
    }

    /// Time spent computing or asleep: unlike wall time, it does not grow on a busy machine.
    pub fn own_ms(&self) -> f64 {
        self.cpu_ms + self.idle_ms
    }
}

impl SolutionReport {
    /// `Report::settle` sets the verdict and the score later.
    pub fn new(puzzle: &str, solution: &str, cases: Vec<CaseResult>) -> Self {
        Self { puzzle: puzzle.to_owned(), solution: solution.to_owned(), cases, ..Self::default() }
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.puzzle, self.solution)
    }

    pub fn count(&self, verdict: Verdict) -> usize {
        self.cases.iter().filter(|result| result.verdict == verdict).count()
    }

    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::Je || self.count(Verdict::Je) > 0
    }

    /// Whether the solution was not run at all, and that is no failure.
    pub fn is_skipped(&self) -> bool {
        self.verdict == Verdict::Skip && self.message.is_some()
    }

    /// Whether the solution fails the run. With `--against`, a failure that its old version has too does not.
    pub fn has_new_failure(&self) -> bool {
        !self.ok
            && (self.has_judge_error()
                || self.unmet.is_some() && !self.was_unmet
                || self.surprises().any(|result| !result.is_old_failure))
    }

    /// The results that `expect` does not allow.
    pub fn surprises(&self) -> impl Iterator<Item = &CaseResult> {
        let expectation = Expectation::new(&self.expect);
        self.cases.iter().filter(move |result| !expectation.permits(&result.case, result.verdict))
    }
}

impl Report {
    /// Whether the run was compared with an older revision, rather than with a baseline or with nothing.
    pub fn is_against(&self) -> bool {
        self.comparison.as_ref().is_some_and(|comparison| comparison.revision.is_some())
    }

    /// The changes that fail the run although no verdict does.
    pub fn declines(&self) -> impl Iterator<Item = &Change> {
        self.baseline.iter().flatten().filter(|change| change.is_decline())
    }

    pub fn declines_of(&self, solution: &SolutionReport) -> Vec<&Change> {
        self.declines().filter(|change| change.is_of(solution)).collect()
    }
    pub fn changes(&self, kind: ChangeKind) -> impl Iterator<Item = &Change> {
        self.baseline.iter().flatten().filter(move |change| change.kind == kind)
    }

    pub fn results(&self) -> impl Iterator<Item = &CaseResult> {
        self.solutions.iter().flat_map(|solution| &solution.cases)
    }

    /// An empty shard is normal, so it does not count.
    pub fn judged_nothing(&self) -> bool {
        self.shard.is_none() && self.results().all(|result| result.verdict == Verdict::Skip)
    }

    pub fn could_not_judge(&self) -> bool {
        self.judged_nothing() || self.solutions.iter().any(SolutionReport::has_judge_error)
    }

    fn scoring_of(&self, solution: &SolutionReport) -> Option<&Scoring> {
        self.puzzles.iter().find(|puzzle| puzzle.name == solution.puzzle)?.scoring.as_deref()
    }

    pub fn solutions_of(&self, puzzle: &PuzzleReport) -> Vec<&SolutionReport> {
        self.solutions.iter().filter(|solution| solution.puzzle == puzzle.name).collect()
    }
}
