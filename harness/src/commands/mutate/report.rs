//! What `mutate` says of the bugs that it planted. Its JSON form is public.

use serde::Serialize;

use crate::compare::Mismatch;
use crate::scoring::Verdict;

#[derive(Debug, Serialize)]
pub struct MutationReport {
    pub version: u32,
    pub ok: bool,
    pub elapsed_ms: f64,
    pub warnings: Vec<String>,
    pub puzzle: String,
    pub solution: String,
    pub sandboxed: bool,
    /// How many cases the mutants were judged on.
    pub cases: usize,
    /// How many generated inputs those that passed were tried on.
    pub inputs: usize,
    /// How many more mutants there are than the bounds allowed for.
    pub untried: usize,
    /// The inputs of the cases that were added.
    pub saved: Vec<String>,
    pub mutants: Vec<Mutant>,
}

#[derive(Debug, Serialize)]
pub struct Mutant {
    pub path: String,
    /// From 1.
    pub line: usize,
    pub before: String,
    pub after: String,
    /// The part of the line that differs, as `old → new`.
    pub change: String,
    /// How many later lines are changed in the same way.
    pub further_lines: usize,
    pub outcome: MutantOutcome,
    /// The case that caught it, or the one that was saved for it.
    pub case: Option<String>,
    /// It was stopped for being far slower than the original, and `--duration` left no time to run it to the limit.
    pub cut_off: bool,
    /// On that case, or on `input`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The start of an input that shows a missed one to be wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MutantOutcome {
    Caught,
    /// It passes every case, and is wrong on a generated input.
    Missed,
    /// It passes every case and every generated input, so it may be no bug.
    Undecided,
    Unbuilt,
}

impl MutantOutcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Caught => "caught",
            Self::Missed => "missed",
            Self::Undecided => "undecided",
            Self::Unbuilt => "unbuilt",
        }
    }
}

impl MutationReport {
    /// No mutant was run, or one could not be judged.
    pub fn could_not_judge(&self) -> bool {
        self.mutants.iter().all(|mutant| mutant.outcome == MutantOutcome::Unbuilt)
            || self.mutants.iter().any(|mutant| mutant.verdict == Some(Verdict::Je))
    }
    pub fn with(&self, outcome: MutantOutcome) -> Vec<&Mutant> {
        self.mutants.iter().filter(|mutant| mutant.outcome == outcome).collect()
    }
}
