//! One built solution of a plan, and running it again after the plan has been judged.

use std::collections::BTreeSet;

use super::plan::case_digest;
use super::{BuiltPuzzle, BuiltSolution, Engine, SelectedPuzzle, seen_failures};
use crate::build::Program;
use crate::cache::{Fingerprints, Scope};
use crate::error::{Error, Result};
use crate::process::Command;
use crate::report::CaseResult;
use crate::scoring::Verdict;

/// A solution, with the puzzle that it is judged on.
#[derive(Clone, Copy)]
pub struct Entrant<'a> {
    pub selected: &'a SelectedPuzzle,
    pub puzzle: &'a BuiltPuzzle<'a>,
    pub solution: &'a BuiltSolution<'a>,
}

impl Entrant<'_> {
    pub fn label(&self) -> String {
        self.selected.puzzle.label(self.solution.solution)
    }

    pub fn fingerprints(&self, scope: &Scope) -> Fingerprints {
        Fingerprints { program: self.solution.fingerprint(scope), rules: self.puzzle.fingerprint_of_rules(scope) }
    }
}

impl Engine {
    /// Judges a program on one of the puzzle's cases, with nothing else running. Tracing would add to the time, so
    /// the run is not traced.
    pub fn judge_alone(
        &self,
        BuiltPuzzle { evaluator, .. }: &BuiltPuzzle,
        program: &Program,
        case: usize,
    ) -> Result<CaseResult> {
        let program = program.with_command(Command { trace: None, ..program.command.clone() });
        let judgement = self.workers.alone(|worker| evaluator.evaluate(worker, &program, &evaluator.trial(case)))?;
        Ok(self.result(judgement, &evaluator.puzzle.cases[case]))
    }

    /// Like [`Self::judge_alone`], for a solution that has been judged. A failure is remembered for `--incremental`.
    pub fn judge_again(&self, entrant: Entrant, case: usize) -> Result<CaseResult> {
        let program = entrant.solution.program.as_ref().map_err(|not_run| Error::message(&not_run.cause))?;
        let result = self.judge_alone(entrant.puzzle, program, case)?;
        self.remember_failures(entrant, [(case, &result)].into_iter());
        Ok(result)
    }

    /// Each result comes with the index of its case.
    pub(super) fn remember_failures<'r>(
        &self,
        entrant: Entrant,
        results: impl Iterator<Item = (usize, &'r CaseResult)>,
    ) {
        let failed = results.filter(|(_, result)| Verdict::REJECTIONS.contains(&result.verdict) && !result.reused);
        let cases: BTreeSet<_> =
            failed.filter_map(|(case, _)| case_digest(&entrant.selected.puzzle.cases[case]).ok()).collect();
        if !cases.is_empty() {
            seen_failures::add(
                &self.cache,
                &entrant.label(),
                &entrant.fingerprints(self.scope()),
                &self.scope().root,
                cases,
            );
        }
    }
}
