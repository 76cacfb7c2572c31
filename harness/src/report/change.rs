//! How a run differs from an earlier one: a stored baseline, or an older revision of the sources.

use serde::{Deserialize, Serialize};

use super::{CaseResult, SolutionReport};
use crate::scoring::{Score, Verdict};

/// What the run was compared with. The differences themselves are in the report's `baseline`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Comparison {
    /// With `--against`, the revision as the user named it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// With `--against`, the merge base.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
    pub measure: Metric,
    /// The changed programs whose speed is `similar` or `unclear`.
    pub timings: Vec<Change>,
}

/// What is compared when speeds are compared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Metric {
    #[default]
    Time,
    Instructions,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Change {
    pub kind: ChangeKind,
    pub puzzle: String,
    pub solution: String,
    /// Absent when the change is to the whole solution.
    pub case: Option<String>,
    pub before: Option<Measure>,
    pub after: Option<Measure>,
    #[serde(flatten)]
    pub speed: Option<Speed>,
}

/// The order is that of the report: what fails the run comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ChangeKind {
    NewlyFailing,
    Worse,
    Slower,
    MoreMemory,
    StillFailing,
    /// Another verdict, which `expect` allows as it allowed the old one.
    Changed,
    Fixed,
    Faster,
    New,
    Gone,
    /// The measurements are too noisy to say whether the speed has changed.
    Unclear,
    /// The speed is within the limits.
    Similar,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Measure {
    pub verdict: Verdict,
    pub time_ms: f64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<Score>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub memory_kib: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instructions: Option<u64>,
}

/// The new cost divided by the old one, and the interval that the true ratio lies in.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Speed {
    pub ratio: f64,
    pub ratio_low: f64,
    pub ratio_high: f64,
    /// The ratio above which this is a slowdown. It is more than `--slowdown-ratio` if the floor decides.
    pub ratio_limit: f64,
}

impl Change {
    /// A change to the whole solution, with no figures.
    pub fn new(kind: ChangeKind, of: &SolutionReport) -> Self {
        let (puzzle, solution) = (of.puzzle.clone(), of.solution.clone());
        Self { kind, puzzle, solution, case: None, before: None, after: None, speed: None }
    }

    pub fn on_case(
        kind: ChangeKind,
        of: &SolutionReport,
        before: Option<&CaseResult>,
        after: Option<&CaseResult>,
    ) -> Self {
        let case = before.or(after).map(|result| result.case.clone());
        Self { case, before: before.map(Measure::of), after: after.map(Measure::of), ..Self::new(kind, of) }
    }

    pub fn is_of(&self, solution: &SolutionReport) -> bool {
        self.puzzle == solution.puzzle && self.solution == solution.solution
    }

    /// Whether the change fails a run in which every verdict is as expected.
    pub fn is_decline(&self) -> bool {
        let is_no_longer_judged = self.kind == ChangeKind::NewlyFailing
            && self.case.is_none()
            && self.after.is_some_and(|after| after.verdict == Verdict::Skip);
        self.kind.is_decline() || is_no_longer_judged
    }

    pub fn label(&self) -> String {
        format!("{}/{}", self.puzzle, self.solution)
    }
}

impl ChangeKind {
    /// Whether the kind is a worse score, speed or use of memory.
    pub fn is_decline(self) -> bool {
        matches!(self, Self::Worse | Self::Slower | Self::MoreMemory)
    }
}

impl Measure {
    pub fn of(result: &CaseResult) -> Self {
        Self {
            verdict: result.verdict,
            time_ms: to_three_decimals(result.own_ms()),
            score: result.score,
            ..Self::default()
        }
    }

    /// An accepted run, or the sum of several, that costs this much.
    pub fn of_cost(cost: f64, metric: Metric) -> Self {
        let accepted = Self { verdict: Verdict::Ac, ..Self::default() };
        match metric {
            Metric::Time => Self { time_ms: to_three_decimals(cost), ..accepted },
            Metric::Instructions => Self { instructions: Some(cost as u64), ..accepted },
        }
    }

    /// The number of instructions if they were counted, and otherwise the time.
    pub fn cost(&self) -> f64 {
        self.instructions.map_or(self.time_ms, |count| count as f64)
    }
}

pub fn to_three_decimals(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
