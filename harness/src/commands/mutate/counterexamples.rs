//! Looks for a small input on which a mutant is wrong.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::bounds::{WorkBounds, cutoff_for};
use super::cross_check;
use super::extra_cases::{ExtraCase, Opinion};
use crate::build::Program;
use crate::engine::Engine;
use crate::error::Result;
use crate::judging::{Judgement, Worker};
use crate::scoring::Verdict;
use crate::search::{Consensus, shrink};
use crate::spec::Spec;

/// After this many runs that were slow but within the limit, only the largest input is still tried.
const MOST_SLOW_RUNS: usize = 3;

const MOST_SHRINK_ATTEMPTS: usize = 600;
const MOST_SHRINK_TIME: Duration = Duration::from_secs(4);

/// Shrinking tries many of the same inputs for each mutant, so the answers to short inputs are cached.
const LONGEST_CACHED: usize = 4096;

pub struct Finder<'a> {
    pub engine: &'a Engine,
    pub consensus: &'a Consensus<'a>,
    pub bounds: &'a WorkBounds,
    pub extras: Vec<Arc<ExtraCase>>,
    pub spec: Option<Spec>,
    pub cache: Mutex<HashMap<String, Option<Arc<ExtraCase>>>>,
}

/// An input on which a mutant fails under the puzzle's own limits.
#[derive(Clone)]
pub struct Counterexample {
    pub extra: Arc<ExtraCase>,
    pub judgement: Judgement,
}

impl Finder<'_> {
    pub fn find(&self, worker: &mut Worker, mutant: &Program) -> Result<Option<Counterexample>> {
        let mut slow_runs = 0;
        for extra in self.extras.iter().take_while(|_| !self.bounds.is_over()) {
            let Some(verdict) = self.quick_verdict(worker, mutant, extra)? else { continue };
            if let Some(failure) = self.full_run(worker, mutant, extra)? {
                let smaller = self.shrunk(worker, extra, &[(mutant, verdict)]);
                return Ok(Some(self.full_run(worker, mutant, &smaller)?.unwrap_or(failure)));
            }
            slow_runs += usize::from(verdict == Verdict::Tle);
            if slow_runs == MOST_SLOW_RUNS {
                return self.full_run(worker, mutant, self.extras.last().unwrap_or(extra));
            }
        }
        Ok(None)
    }

    /// The mutant's verdict if it fails. A run that is cut off counts as TLE.
    pub fn quick_verdict(&self, worker: &mut Worker, mutant: &Program, extra: &ExtraCase) -> Result<Option<Verdict>> {
        let trial = extra.trial().cut_off_at(cutoff_for(extra.time));
        let verdict = self.consensus.evaluator.evaluate(worker, mutant, &trial)?.verdict();
        Ok((Verdict::REJECTIONS.contains(&verdict) && !self.is_disputed(worker, extra)).then_some(verdict))
    }

    /// Runs the mutant with the full time limit.
    pub fn full_run(
        &self,
        worker: &mut Worker,
        mutant: &Program,
        extra: &Arc<ExtraCase>,
    ) -> Result<Option<Counterexample>> {
        let judgement = self.consensus.evaluator.evaluate(worker, mutant, &extra.trial())?;
        let holds = Verdict::REJECTIONS.contains(&judgement.verdict()) && !self.is_disputed(worker, extra);
        Ok(holds.then(|| Counterexample { extra: Arc::clone(extra), judgement }))
    }

    fn is_disputed(&self, worker: &mut Worker, extra: &ExtraCase) -> bool {
        cross_check::opinion(self.engine, self.consensus, worker, extra) == Opinion::Disputed
    }

    /// Whether the answer is certain enough to be saved.
    pub fn is_confirmed(&self, worker: &mut Worker, extra: &ExtraCase) -> bool {
        cross_check::opinion(self.engine, self.consensus, worker, extra) == Opinion::Confirmed
    }

    /// Shrinks the input while every mutant still fails on it, with no new TLE.
    pub fn shrunk(
        &self,
        worker: &mut Worker,
        extra: &Arc<ExtraCase>,
        mutants: &[(&Program, Verdict)],
    ) -> Arc<ExtraCase> {
        let mut smallest = Arc::clone(extra);
        let (started, has_validators) = (Instant::now(), self.consensus.evaluator.has_validators());
        shrink::shrink_input(
            &extra.input.bytes,
            self.spec.as_ref(),
            has_validators,
            MOST_SHRINK_ATTEMPTS,
            &mut |candidate| {
                if started.elapsed() > MOST_SHRINK_TIME || self.bounds.is_over() {
                    return None;
                }
                let Some(smaller) = self.with_answer(worker, candidate).ok()? else { return Some(false) };
                for &(mutant, before) in mutants {
                    match self.quick_verdict(worker, mutant, &smaller).ok()? {
                        Some(now) if now != Verdict::Tle || before == Verdict::Tle => {}
                        _ => return Some(false),
                    }
                }
                smallest = smaller;
                Some(true)
            },
        );
        smallest
    }

    fn with_answer(&self, worker: &mut Worker, input: &str) -> Result<Option<Arc<ExtraCase>>> {
        let cache = || self.cache.lock().expect("storing does not panic");
        if let Some(known) = cache().get(input) {
            return Ok(known.clone());
        }
        let extra = ExtraCase::of(worker, self.consensus, input.into())?.ok().map(Arc::new);
        let answer = extra.as_ref().and_then(|extra| extra.answer.as_ref());
        if input.len() + answer.map_or(0, Vec::len) <= LONGEST_CACHED {
            cache().insert(input.to_owned(), extra.clone());
        }
        Ok(extra)
    }
}
