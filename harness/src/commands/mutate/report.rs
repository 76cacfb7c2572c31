//! The result of `mutate`. Its JSON form is public.

use serde::Serialize;

use crate::compare::Mismatch;
use crate::scoring::Verdict;

#[derive(Default, Serialize)]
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
    /// How many generated inputs were tried on the mutants that passed every case.
    pub inputs: usize,
    /// How many mutants were not tried because of `--mutants` or `--duration`.
    pub untried: usize,
    /// The inputs of the cases that were added.
    pub saved: Vec<String>,
    pub mutants: Vec<Mutant>,
}

#[derive(Default, Serialize)]
pub struct Mutant {
    pub path: String,
    /// The line number, counted from 1.
    pub line: usize,
    pub before: String,
    pub after: String,
    /// The part of the line that differs, as `old → new`.
    pub change: String,
    /// How many later lines are changed in the same way.
    pub further_lines: usize,
    pub outcome: MutantOutcome,
    /// The case that caught the mutant, or that was saved to catch it.
    pub case: Option<String>,
    /// The mutant was stopped as far slower than the original, and `--duration` left no time for a full run.
    pub cut_off: bool,
    /// The verdict on `case`, or on `input`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
    /// The start of an input on which a missed mutant is wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mismatch: Option<Box<Mismatch>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MutantOutcome {
    Caught,
    /// The mutant passes every case, but is wrong on a generated input.
    Missed,
    /// The mutant passes every case and every generated input, so it may be correct.
    #[default]
    Undecided,
    Unbuilt,
}

impl MutationReport {
    /// Whether no mutant ran, or some mutant could not be judged.
    pub fn could_not_judge(&self) -> bool {
        self.mutants.iter().all(|mutant| mutant.outcome == MutantOutcome::Unbuilt)
            || self.mutants.iter().any(|mutant| mutant.verdict == Some(Verdict::Je))
    }

    pub fn with(&self, outcome: MutantOutcome) -> Vec<&Mutant> {
        self.mutants.iter().filter(|mutant| mutant.outcome == outcome).collect()
    }
}
