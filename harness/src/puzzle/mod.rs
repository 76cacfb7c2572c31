//! A puzzle: its rules, its cases and its solutions. Every layout and package format is read into this one shape.

mod authoring;
mod case;
mod case_names;
mod constants;
mod define;
mod draft;
mod files;
mod grader;
mod limits;
mod named_files;
mod rules;
mod solution;
mod source;

use std::path::Path;
use std::sync::Arc;

use crate::error::Warnings;
use crate::scoring::{Scoring, Verdict};
use crate::spec;

pub use authoring::{Authoring, Margins};
pub use case::{Case, CaseOptions, CaseRecipe, EmbeddedCase, GeneratorCall, HelperTest, ValidatorArgs};
pub use case_names::CaseNames;
pub use constants::{Constants, LONGEST_NAME};
pub use define::{Define, ONLINE_JUDGE};
pub use draft::{PuzzleDraft, Subtask};
pub use files::{CaseFolder, NewCases, PuzzleFiles};
pub use grader::Grader;
pub use limits::{HelperLimits, Limits, TimeLimitInference};
pub use named_files::{FilesInSource, NamedFiles, is_input_name, is_output_name, parse_file_name};
pub use rules::Rules;
pub use solution::Solution;
pub use source::{BuildOptions, Helper, Protocol, Recipe, Source, Validator};

/// A puzzle whose cases have been read. [`PuzzleDraft::finish`] makes one.
#[derive(Clone, Debug, Default)]
pub struct Puzzle {
    pub name: String,
    pub title: Option<String>,
    pub rules: Rules,
    /// Set if the time limit is inferred from the solutions' times.
    pub inference: Option<TimeLimitInference>,
    pub scoring: Option<Arc<Scoring>>,
    pub cases: Vec<Case>,
    pub case_folder: CaseFolder,
    pub solutions: Vec<Solution>,
    pub authoring: Authoring,
    /// Why the puzzle cannot be judged at all. Every solution is then JE.
    pub unsupported: Option<String>,
    /// Warnings that are shown whenever the puzzle is selected.
    pub warnings: Warnings,
}

impl Puzzle {
    pub fn files(&self) -> PuzzleFiles<'_> {
        let Self { rules, authoring, solutions, case_folder, .. } = self;
        PuzzleFiles { rules, authoring, solutions, case_folder }
    }

    /// The validators that a new input must pass.
    pub fn all_validators(&self) -> impl Iterator<Item = &Validator> {
        self.rules.validators.iter().chain(&self.authoring.package_validators).chain(&self.authoring.usual_validator)
    }

    /// The spec that is named as the generator, or else the one among the cases.
    pub fn spec_path(&self) -> Option<&Path> {
        let named = self.authoring.generator.as_ref().map(|source| source.path.as_path());
        named.filter(|path| spec::is_spec(path)).or(self.authoring.spec.as_deref())
    }

    /// Replaces `{puzzle}` with the last part of the puzzle's name.
    pub fn named_files(&self) -> NamedFiles {
        let last = self.name.rsplit('/').next().unwrap_or(&self.name);
        let NamedFiles { input, output } = &self.rules.file_names;
        NamedFiles { input: input.replace("{puzzle}", last), output: output.replace("{puzzle}", last) }
    }

    pub fn label(&self, solution: &Solution) -> String {
        format!("{}/{}", self.name, solution.name)
    }

    /// How outputs are judged, in a few words.
    pub fn check_name(&self) -> String {
        let of_last_case = self.cases.last().and_then(|case| case.options.as_ref()?.comparison);
        match self.rules.judging_program() {
            Some(program) => program.to_owned(),
            None => of_last_case.unwrap_or(self.rules.comparison).to_string(),
        }
    }

    /// Whether a solution's output may be used as an answer. If there is a reference, only the reference is trusted.
    /// Otherwise, every solution that is not allowed to be wrong is trusted.
    pub fn trusts(&self, solution: &Solution) -> bool {
        match &self.authoring.reference {
            Some(reference) => solution.name == *reference,
            None => !solution.may_get(Verdict::Wa) || solution.expect.iter().any(|rule| rule.full_score == Some(true)),
        }
    }
}
