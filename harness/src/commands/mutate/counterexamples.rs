//! Looks for a small input on which a mutant is wrong.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::bounds::{Bounds, cutoff_for};
use super::cross_check::{self, Opinion};
use super::extra_cases::Sample;
use crate::build::Program;
use crate::engine::Engine;
use crate::error::Result;
use crate::judging::{Judgement, Worker};
use crate::scoring::Verdict;
use crate::search::consensus::Consensus;
use crate::search::shrink;

/// After this many runs that were slow but in time, only the largest input could still show anything.
const MOST_SLOW_RUNS: usize = 3;

const MOST_SHRINK_ATTEMPTS: usize = 600;
const MOST_SHRINK_TIME: Duration = Duration::from_secs(4);

/// Mutants of one program shrink through much the same inputs, so the answers to short ones are kept.
const LONGEST_REMEMBERED: usize = 4096;

pub struct Hunt<'a> {
    pub engine: &'a Engine,
    pub consensus: &'a Consensus<'a>,
    pub bounds: &'a Bounds,
    pub samples: Vec<Arc<Sample>>,
    pub remembered: Mutex<HashMap<String, Option<Arc<Sample>>>>,
}

/// An input on which a mutant fails under the puzzle's own limits.
#[derive(Clone)]
pub struct Proof {
    pub sample: Arc<Sample>,
    pub judgement: Judgement,
}

impl Hunt<'_> {
    pub fn find(&self, worker: &mut Worker, mutant: &Program) -> Result<Option<Proof>> {
        let mut slow_runs = 0;
        for sample in self.samples.iter().take_while(|_| !self.bounds.is_over()) {
            let Some(verdict) = self.quick_verdict(worker, mutant, sample)? else { continue };
            if let Some(proof) = self.prove(worker, mutant, sample)? {
                let smaller = self.shrunk(worker, sample, &[(mutant, verdict)]);
                return Ok(Some(self.prove(worker, mutant, &smaller)?.unwrap_or(proof)));
            }
            slow_runs += usize::from(verdict == Verdict::Tle);
            if slow_runs == MOST_SLOW_RUNS {
                return self.prove(worker, mutant, self.samples.last().unwrap_or(sample));
            }
        }
        Ok(None)
    }

    /// How the mutant fails, where a run that is cut off counts as a timeout.
    pub fn quick_verdict(&self, worker: &mut Worker, mutant: &Program, sample: &Sample) -> Result<Option<Verdict>> {
        let trial = sample.trial().cut_off_at(cutoff_for(sample.time));
        let verdict = self.consensus.evaluator.evaluate(worker, mutant, &trial)?.verdict();
        Ok((Verdict::REJECTIONS.contains(&verdict) && !self.is_disputed(worker, sample)).then_some(verdict))
    }

    pub fn prove(&self, worker: &mut Worker, mutant: &Program, sample: &Arc<Sample>) -> Result<Option<Proof>> {
        let judgement = self.consensus.evaluator.evaluate(worker, mutant, &sample.trial())?;
        let holds = Verdict::REJECTIONS.contains(&judgement.verdict()) && !self.is_disputed(worker, sample);
        Ok(holds.then(|| Proof { sample: Arc::clone(sample), judgement }))
    }

    fn is_disputed(&self, worker: &mut Worker, sample: &Sample) -> bool {
        cross_check::opinion(self.engine, self.consensus, worker, sample) == Opinion::Disputed
    }

    /// Whether the sample's answer is sure enough to be saved.
    pub fn is_confirmed(&self, worker: &mut Worker, sample: &Sample) -> bool {
        cross_check::opinion(self.engine, self.consensus, worker, sample) == Opinion::Confirmed
    }

    /// As small as it gets while each mutant fails on it, and none times out that did not. That takes a validator.
    pub fn shrunk(&self, worker: &mut Worker, sample: &Arc<Sample>, mutants: &[(&Program, Verdict)]) -> Arc<Sample> {
        let mut smallest = Arc::clone(sample);
        let text = String::from_utf8(sample.input.bytes.clone()).ok();
        let Some(text) = text.filter(|_| self.consensus.evaluator.has_validators()) else { return smallest };
        let started = Instant::now();
        shrink::shrink(text, MOST_SHRINK_ATTEMPTS, &mut |candidate| {
            if started.elapsed() > MOST_SHRINK_TIME || self.bounds.is_over() {
                return None;
            }
            let Some(smaller) = self.sample_of(worker, candidate).ok()? else { return Some(false) };
            for &(mutant, before) in mutants {
                match self.quick_verdict(worker, mutant, &smaller).ok()? {
                    Some(now) if now != Verdict::Tle || before == Verdict::Tle => {}
                    _ => return Some(false),
                }
            }
            smallest = smaller;
            Some(true)
        });
        smallest
    }

    fn sample_of(&self, worker: &mut Worker, input: &str) -> Result<Option<Arc<Sample>>> {
        let remembered = || self.remembered.lock().expect("storing does not panic");
        if let Some(known) = remembered().get(input) {
            return Ok(known.clone());
        }
        let sample = Sample::of(worker, self.consensus, input.into())?.ok().map(Arc::new);
        let answer = sample.as_ref().and_then(|sample| sample.answer.as_ref());
        if input.len() + answer.map_or(0, Vec::len) <= LONGEST_REMEMBERED {
            remembered().insert(input.to_owned(), sample.clone());
        }
        Ok(sample)
    }
}
