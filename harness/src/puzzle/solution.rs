//! A solution, and what is expected of it.

use super::source::Source;
use crate::scoring::{ExpectRule, Expectation, Verdict};
use crate::text::without_ending;

#[derive(Clone, Debug, Default)]
pub struct Solution {
    pub name: String,
    pub source: Source,
    pub expect: Vec<ExpectRule>,
    /// Why the solution is skipped.
    pub skip: Option<String>,
    /// The solution is skipped if its source is empty, or is an untouched template.
    pub is_skipped_if_unstarted: bool,
    /// Why the solution cannot be run although it should be. It is then JE.
    pub fault: Option<String>,
    /// If its language is not installed, the solution is skipped instead of JE. Set for a package's submissions.
    pub optional: bool,
    /// The solution was given by its path, and is outside the project or package.
    pub is_external: bool,
    /// Patterns for the cases whose running times are used to infer the time limit.
    pub sets_time_limit: Vec<String>,
}

impl Solution {
    /// Whether `expect` permits this verdict on an input that belongs to no group.
    pub fn may_get(&self, verdict: Verdict) -> bool {
        Expectation::new(&self.expect).permits("", verdict)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || without_ending(&self.name) == name
    }
}
