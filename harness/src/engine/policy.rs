//! How one command builds and judges a puzzle, where that differs from a plain run.

use crate::build::{BuildRequest, Variant};
use crate::puzzle::{Limits, Puzzle, Solution, Source};

/// Whether to learn which files the programs read as they run. It costs a little time at each start.
#[derive(Clone, Copy, PartialEq)]
pub enum Tracing {
    Off,
    On,
}

/// The puzzle itself is never changed for a command. A command starts from [`super::Engine::policy`].
#[derive(Clone, Copy)]
pub struct Policy {
    /// Solutions are built with run-time checks.
    pub debug: bool,
    /// Solutions are built for a debugger or a profiler.
    pub variant: Option<Variant>,
    pub tracing: Tracing,
    /// The limits for the solutions.
    pub limits: fn(&Puzzle) -> Limits,
    /// The time limit is far above the real one, so a run that exceeds it needs no rerun.
    pub has_raised_limit: bool,
    pub validation: Validation,
    pub uses_checkers: bool,
    pub uses_interactor: bool,
    /// If false, only the runs matter: no group is graded, and a puzzle of an unsupported kind can still be run.
    pub gives_scores: bool,
}

/// Which validators an input must pass.
#[derive(Clone, Copy, PartialEq)]
pub enum Validation {
    None,
    /// The validators in judge.toml. A package's stored cases are trusted.
    Stored,
    /// A package's validators too.
    Configured,
    /// Also a validator that is known only by its name.
    All,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            debug: false,
            variant: None,
            tracing: Tracing::Off,
            limits: |puzzle| puzzle.rules.limits,
            has_raised_limit: false,
            validation: Validation::Stored,
            uses_checkers: true,
            uses_interactor: true,
            gives_scores: true,
        }
    }
}

impl Policy {
    pub fn helper_request<'a>(self, puzzle: &Puzzle, source: &'a Source) -> BuildRequest<'a> {
        BuildRequest {
            source,
            sandbox: puzzle.rules.sandbox,
            debug: false,
            variant: None,
            defines: &[],
            is_among_solutions: false,
            traced: self.tracing == Tracing::On,
            time_limit: puzzle.rules.helper_limits.compile_time,
        }
    }

    pub fn solution_request<'a>(self, puzzle: &'a Puzzle, solution: &'a Solution) -> BuildRequest<'a> {
        BuildRequest {
            debug: self.debug,
            variant: self.variant,
            defines: &puzzle.rules.defines,
            is_among_solutions: !solution.is_external,
            ..self.helper_request(puzzle, &solution.source)
        }
    }

    /// Builds with run-time checks, and raises the limits as `--debug` does.
    pub fn checked(self) -> Self {
        Self { debug: true, limits: |puzzle| puzzle.rules.limits.for_checked_build(), has_raised_limit: true, ..self }
    }

    /// A command that generates inputs must check them with every validator.
    pub fn for_new_inputs(self) -> Self {
        Self { validation: Validation::All, ..self }
    }
}
