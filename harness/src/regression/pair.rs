//! A changed program and its old version, on the cases that both pass.

use std::collections::HashMap;

use crate::build::Program;
use crate::engine::{Engine, Entrant};
use crate::error::Result;
use crate::report::{CaseResult, SolutionReport};
use crate::scoring::Verdict;

pub struct Pair<'a> {
    pub engine: &'a Engine,
    pub entrant: Entrant<'a>,
    /// `None` with a baseline, which has only the old results.
    pub old_program: Option<&'a Program>,
    pub now: &'a mut SolutionReport,
    pub cases: Vec<SharedCase<'a>>,
}

/// A case that both versions pass.
#[derive(Clone, Copy)]
pub struct SharedCase<'a> {
    /// The index among the puzzle's cases, and among the new results.
    pub index: usize,
    pub before: &'a CaseResult,
}

impl<'a> Pair<'a> {
    pub fn new(
        engine: &'a Engine,
        entrant: Entrant<'a>,
        then: &'a SolutionReport,
        old_program: Option<&'a Program>,
        now: &'a mut SolutionReport,
    ) -> Self {
        let earlier: HashMap<_, _> = then.cases.iter().map(|result| (&result.case, result)).collect();
        let shared = |(index, after): (usize, &CaseResult)| {
            let before = *earlier.get(&after.case)?;
            (before.verdict == Verdict::Ac && after.verdict == Verdict::Ac && !after.has_other_input_than(before))
                .then_some(SharedCase { index, before })
        };
        let cases = now.cases.iter().enumerate().filter_map(shared).collect();
        Self { engine, entrant, old_program, now, cases }
    }

    /// Runs the old and the new version once each, with nothing else running. `None` if either fails this time.
    /// A failure of the new version becomes the case's result.
    pub fn run(&mut self, case: SharedCase, old_goes_first: bool) -> Result<Option<[CaseResult; 2]>> {
        let run_old = || match self.old_program {
            Some(program) => self.engine.judge_alone(self.entrant.puzzle, program, case.index),
            None => Ok(case.before.clone()),
        };
        let before = old_goes_first.then(run_old).transpose()?;
        let after = self.engine.judge_again(self.entrant, case.index)?;
        let before = before.map_or_else(run_old, Ok)?;
        if after.verdict == Verdict::Ac {
            return Ok((before.verdict == Verdict::Ac).then_some([before, after]));
        }
        let result = &mut self.now.cases[case.index];
        *result = CaseResult { position: result.position, input_digest: result.input_digest, ..after };
        Ok(None)
    }
}
