//! How a run is judged: the limits, the input and output, and the check.

use std::sync::Arc;

use super::{CaseOptions, Define, Helper, HelperLimits, Limits, NamedFiles, Source, Validator};
use crate::compare::Comparison;
use crate::files::Decoding;
use crate::scoring::{Objective, PointsRule};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub limits: Limits,
    pub helper_limits: HelperLimits,
    pub sandbox: bool,
    /// Macros for the solutions. Checkers and other helpers do not get them.
    pub defines: Vec<Define>,
    /// How a solution from outside the project is built. Its `path` is empty.
    pub external_source: Source,

    pub decoding: Decoding,
    /// The names may contain `{puzzle}`, which [`super::Puzzle::named_files`] fills in.
    pub file_names: NamedFiles,
    /// A solution may use the streams instead. If there are no `file_names`, it may use the files that its source names.
    pub are_files_optional: bool,
    /// The options for an input that is not one of the puzzle's cases, such as a generated one.
    pub default_case_options: Option<Arc<CaseOptions>>,
    /// Each input must pass all of these.
    pub validators: Vec<Validator>,

    pub comparison: Comparison,
    /// Checkers replace the comparison, and all of them must accept.
    pub checkers: Vec<Helper>,
    pub interactor: Option<Helper>,
    /// How many times a solution may be run on one case, if more than once.
    pub passes: Option<usize>,
    /// Texts that `expect` looks for in a checker's message. The whole message is searched, even if it is long.
    pub expected_messages: Vec<String>,

    /// Set if the checker's number is the score.
    pub objective: Option<Objective>,
    /// How a checker's number becomes points, unless the case overrides it.
    pub default_points_rule: PointsRule,
    /// A package's program that computes the scores of groups.
    pub group_grader: Option<Source>,
}

impl Rules {
    /// The kind of program that decides whether an output is right, if the comparison does not.
    pub fn judging_program(&self) -> Option<&'static str> {
        match self.interactor {
            Some(_) => Some("interactor"),
            None => (!self.checkers.is_empty()).then_some("checker"),
        }
    }

    pub fn compares_outputs(&self) -> bool {
        self.judging_program().is_none()
    }

    /// An interactor with no checker needs no answers. Nor does a checker that gives a score or runs several passes.
    pub fn needs_answers(&self) -> bool {
        if self.checkers.is_empty() {
            self.interactor.is_none()
        } else {
            self.objective.is_none() && self.passes.is_none()
        }
    }

    pub fn points_rule_of(&self, options: Option<&CaseOptions>) -> PointsRule {
        options.and_then(|options| options.points_rule).unwrap_or(self.default_points_rule)
    }
}
