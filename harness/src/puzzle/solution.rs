//! A solution, and what is expected of it.

use super::source::Source;
use crate::scoring::{Expectation, Rule, Verdict};
use crate::text::names::without_ending;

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
    pub is_external: bool,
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
