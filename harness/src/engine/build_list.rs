//! Which programs a puzzle needs under a policy, and how each is built.

use super::policy::{Policy, Validation};
use crate::build::BuildRequest;
use crate::puzzle::{Helper, Puzzle, Solution, Source, Validator};

/// Some of a puzzle's solutions, and the helpers that the policy asks for.
pub struct BuildList<'a> {
    pub puzzle: &'a Puzzle,
    pub solutions: Vec<&'a Solution>,
    pub policy: Policy,
}

impl<'a> BuildList<'a> {
    pub fn new(puzzle: &'a Puzzle, solutions: impl IntoIterator<Item = &'a Solution>, policy: Policy) -> Self {
        Self { puzzle, solutions: solutions.into_iter().collect(), policy }
    }

    /// Why nothing is built or run.
    pub fn unsupported(&self) -> Option<&'a String> {
        self.puzzle.unsupported.as_ref().filter(|_| self.policy.gives_scores)
    }

    pub fn checkers(&self) -> &'a [Helper] {
        if self.policy.uses_checkers { &self.puzzle.rules.checkers } else { &[] }
    }

    pub fn interactor(&self) -> Option<&'a Helper> {
        self.puzzle.rules.interactor.as_ref().filter(|_| self.policy.uses_interactor)
    }

    pub fn validators(&self) -> Vec<&'a Validator> {
        match self.policy.validation {
            Validation::None => Vec::new(),
            Validation::Stored => self.puzzle.rules.validators.iter().collect(),
            Validation::Configured => {
                self.puzzle.rules.validators.iter().chain(&self.puzzle.authoring.package_validators).collect()
            }
            Validation::All => self.puzzle.all_validators().collect(),
        }
    }

    pub fn group_grader(&self) -> Option<&'a Source> {
        self.puzzle.rules.group_grader.as_ref().filter(|_| self.policy.gives_scores)
    }

    pub fn helper_sources(&self) -> impl Iterator<Item = &'a Source> {
        let checks = self.checkers().iter().chain(self.interactor()).map(|helper| &helper.source);
        checks.chain(self.validators().into_iter().map(|validator| &validator.source)).chain(self.group_grader())
    }

    pub fn helper_request<'s>(&self, source: &'s Source) -> BuildRequest<'s> {
        self.policy.helper_request(self.puzzle, source)
    }

    pub fn requests(&self) -> Vec<BuildRequest<'a>> {
        if self.unsupported().is_some() {
            return Vec::new();
        }
        let helpers = self.helper_sources().map(|source| self.helper_request(source));
        let solutions = self.solutions.iter().filter(|solution| solution.skip.is_none() && solution.fault.is_none());
        helpers.chain(solutions.map(|solution| self.policy.solution_request(self.puzzle, solution))).collect()
    }
}
