//! The parts of a puzzle that only the commands that make or check cases need.

use std::path::PathBuf;

use super::{GeneratorCall, HelperTest, Solution, Source, Validator};

#[derive(Clone, Debug, Default)]
pub struct Authoring {
    /// A program, or a spec.
    pub generator: Option<Source>,
    /// The input.spec among the cases.
    pub spec: Option<PathBuf>,
    /// A validator that is known only by its name. It checks the inputs of `stress` and similar commands, and `verify`
    /// uses it. It never changes the verdicts of a plain run.
    pub usual_validator: Option<Validator>,
    /// Calls of a package's own generators that give a new input for each `{seed}`. Used if there is no `generator`.
    pub seeded_calls: Vec<GeneratorCall>,
    /// A package's validators. Its stored cases are trusted, so these check only new inputs, except in `verify`.
    pub package_validators: Vec<Validator>,
    pub helper_tests: Vec<HelperTest>,
    pub margins: Margins,
    /// The name of the solution whose output is the answer.
    pub reference: Option<String>,
    /// A copy of the reference solution. It answers the generated cases even if it is not selected.
    pub reference_solution: Option<Solution>,
}

/// How far from the time limit the solutions should stay.
#[derive(Clone, Copy, Debug)]
pub struct Margins {
    /// A correct solution should still pass if it took this many times as long.
    pub correct_factor: f64,
    /// A solution that is meant to be too slow should take at least this many times the limit.
    pub slow_factor: f64,
}

impl Default for Margins {
    fn default() -> Self {
        Self { correct_factor: 2.0, slow_factor: 1.5 }
    }
}
