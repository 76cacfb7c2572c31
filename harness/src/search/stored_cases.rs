//! Runs solutions on the stored cases before their output is used as an answer.

use super::consensus::{Consensus, Disagreement, StoredFailure};
use crate::engine::Engine;
use crate::error::Result;
use crate::judging::{Trial, Worker};
use crate::puzzle::Case;
use crate::scoring::Verdict;

/// A brute force may time out on most cases. After this many timeouts, it gets only a part of the time limit.
const FULL_TIMEOUTS: usize = 3;
const SHORT_LIMIT_DIVISOR: u32 = 10;

impl Consensus<'_> {
    /// Stops trusting each of the `solutions` that fails one of the `cases`.
    pub fn try_on_stored_cases(&mut self, engine: &Engine, solutions: &[usize], cases: &[Case]) -> Result<()> {
        let is_stored = |case: &&Case| case.recipe().is_none() && Trial::standalone(case).has_answer();
        let cases = Vec::from_iter(cases.iter().filter(is_stored));
        if cases.is_empty() || !self.evaluator.puzzle.rules.needs_answers() {
            return Ok(());
        }
        engine.progress.begin("judging the stored cases", Some(solutions.len() * cases.len()));
        let failures =
            engine.workers.map(solutions, |worker, &index| self.first_failure(engine, worker, index, &cases))?;
        for (&index, failure) in solutions.iter().zip(failures) {
            self.stored_failures.extend(failure?.map(|failure| (index, failure)));
        }
        Ok(())
    }

    /// TLE, MLE and a crash that `expect` allows do not count here: a brute force gets those on large cases, and is
    /// still right on small ones.
    fn first_failure(
        &self,
        engine: &Engine,
        worker: &mut Worker,
        index: usize,
        cases: &[&Case],
    ) -> Result<Option<StoredFailure>> {
        let (solution, program) = &self.solutions[index];
        let limit = program.language.time_limit(self.evaluator.puzzle.rules.limits.time);
        let mut timeouts = 0;
        for &case in cases {
            let cutoff = if timeouts < FULL_TIMEOUTS { limit } else { limit / SHORT_LIMIT_DIVISOR };
            let trial = Trial::standalone(case).cut_off_at(cutoff);
            let judgement = self.evaluator.evaluate(worker, program, &trial)?;
            let has_failed = match judgement.verdict() {
                Verdict::Wa => true,
                verdict @ (Verdict::Re | Verdict::Ole) => !solution.may_get(verdict),
                _ => false,
            };
            engine.progress.step(has_failed);
            if has_failed && self.evaluator.why_invalid(worker, &trial)?.is_none() {
                return Ok(Some(StoredFailure { case: case.clone(), judgement }));
            }
            timeouts += usize::from(judgement.verdict() == Verdict::Tle);
        }
        Ok(None)
    }

    pub fn first_stored_failure(&self, engine: &Engine) -> Option<Disagreement> {
        let (&index, StoredFailure { case, judgement }) = self.stored_failures.first_key_value()?;
        Some(self.disagreement(engine, (index, judgement.clone()), None, case))
    }
}
