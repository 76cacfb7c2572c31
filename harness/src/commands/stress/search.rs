//! Generates inputs, small ones first, until a solution fails on one.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard};
use std::time::{Duration, Instant};

use xxhash_rust::xxh3::xxh3_64;

use super::report::{Absence, Coverage, Round};
use super::sizes::{Bounds, size_of_round};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{GeneratedInput, Judgement, Outcome, Worker, head};
use crate::scoring::Verdict;
use crate::search::{Agreement, Consensus, Generators};
use crate::spec::{self, Size};

/// An input on which a solution fails in a way that `expect` does not allow.
pub struct FailingInput {
    pub input: Vec<u8>,
    pub solution: usize,
    pub judgement: Judgement,
    /// The index of the solution whose output was taken as the answer.
    pub author: Option<usize>,
    /// The answer, if it can be trusted.
    pub answer: Option<Vec<u8>>,
}

pub enum SearchEnd {
    Found(Round, Box<FailingInput>),
    Exhausted(Coverage),
}

pub struct StressSearch<'a> {
    engine: &'a Engine,
    consensus: &'a Consensus<'a>,
    generators: &'a Generators<'a>,
    bounds: Bounds,
    state: Mutex<SearchState>,
}

#[derive(Default)]
struct SearchState {
    /// A solution that times out as expected is not run in later rounds of that size or larger.
    expected_timeouts: Vec<(usize, Round)>,
    coverage: Coverage,
    /// The rounds that `coverage` has counted. If a failure is not confirmed, the rounds after it run twice.
    counted: HashSet<usize>,
    slowest_round: Duration,
}

/// Why a worker stopped taking rounds.
enum WorkerStop {
    OutOfTime,
    Failed(Round, Result<Box<FailingInput>>),
}

impl<'a> StressSearch<'a> {
    pub fn new(
        engine: &'a Engine,
        consensus: &'a Consensus<'a>,
        generators: &'a Generators<'a>,
        bounds: Bounds,
    ) -> Self {
        Self { engine, consensus, generators, bounds, state: Mutex::default() }
    }

    fn state(&self) -> MutexGuard<'_, SearchState> {
        self.state.lock().expect("counting does not panic")
    }

    pub fn run(&self) -> Result<SearchEnd> {
        let Self { engine, bounds, .. } = *self;
        let (started, mut first) = (Instant::now(), 0);
        engine.progress.begin("stressing", bounds.runs);
        loop {
            let rounds_left = bounds.runs.unwrap_or(usize::MAX) - first;
            let take_round = |worker: &mut Worker, offset| self.take_round(worker, first + offset, started);
            let stop = engine.workers.find_first(rounds_left, take_round);
            if engine.host.cancel.is_set() {
                return Err(Error::Cancelled);
            }
            let Some((_, WorkerStop::Failed(round, failing))) = stop else {
                return Ok(SearchEnd::Exhausted(std::mem::take(&mut self.state().coverage)));
            };
            let mut failing = Some(*failing?);
            // Run the round again, now that all earlier timeouts are known, to get the same result as with one job.
            if self.asked(round).len() < self.consensus.solutions.len() {
                failing = engine.workers.alone(|worker| self.run_round(worker, round))?;
            }
            match failing {
                Some(failing) => return Ok(SearchEnd::Found(round, Box::new(failing))),
                None => first = round.number + 1,
            }
        }
    }

    fn take_round(&self, worker: &mut Worker, number: usize, started: Instant) -> Option<WorkerStop> {
        let elapsed = started.elapsed();
        if self.bounds.duration.is_some_and(|duration| elapsed >= duration) {
            return Some(WorkerStop::OutOfTime);
        }
        self.engine.progress.step(false);
        // Only slow rounds count here, so that one delay does not change the sizes of quick rounds.
        let ahead = self.state().slowest_round.saturating_sub(self.bounds.duration.unwrap_or_default() / 10);
        let size = size_of_round(&self.bounds, number, elapsed + ahead);
        let round = Round { number, seed: self.bounds.seed.wrapping_add(number as u64), size };
        let outcome = self.run_round(worker, round).transpose();
        let mut state = self.state();
        state.slowest_round = state.slowest_round.max(started.elapsed() - elapsed);
        outcome.map(|outcome| WorkerStop::Failed(round, outcome.map(Box::new)))
    }

    fn asked(&self, round: Round) -> Vec<usize> {
        let mut asked = self.consensus.all_solutions();
        for (timed_out, then) in &self.state().expected_timeouts {
            // A brute force that is slow with large values may still be quick with many small ones.
            let is_as_hard = then.size <= round.size && self.has_large_values(*then) <= self.has_large_values(round);
            if then.number < round.number && is_as_hard {
                asked.retain(|index| index != timed_out);
            }
        }
        asked
    }

    fn has_large_values(&self, Round { seed, size, .. }: Round) -> bool {
        self.generators.generating_spec().is_some() && spec::has_large_values(seed, Size::UpTo(size))
    }

    fn run_round(&self, worker: &mut Worker, round: Round) -> Result<Option<FailingInput>> {
        let Round { number, seed, size } = round;
        let consensus = self.consensus;
        let input = match self.generate(worker, seed, size) {
            Err(Error::Message(_)) if self.generators.may_fail() => return Ok(self.skip(round, false)),
            Ok(None) => return Ok(self.skip(round, true)),
            Ok(Some(input)) => GeneratedInput::new(input),
            Err(error) => return Err(error),
        };
        let agreement = consensus.ask(worker, input.trial(number), &self.asked(round))?;
        if self.generators.may_fail()
            && agreement.failures.iter().any(|(_, judgement)| judgement.outcome == Outcome::InvalidInput)
        {
            return Ok(self.skip(round, false));
        }
        if let Some(fault) = consensus.fault_in(&agreement) {
            let start = head(&mut input.bytes.as_slice());
            return Err(Error::message(format!(
                "with seed {seed} and size {size}, {fault}\nthe input starts:\n{start}"
            )));
        }
        let is_expected_timeout = |(index, judgement): &&(usize, Judgement)| {
            judgement.verdict() == Verdict::Tle && consensus.may_get(*index, Verdict::Tle) && self.bounds.size.is_none()
        };
        let timeouts = agreement.failures.iter().filter(is_expected_timeout);
        self.state().expected_timeouts.extend(timeouts.map(|(index, _)| (*index, round)));
        match consensus.surprise(&agreement).cloned() {
            Some(failure) => Ok(Some(self.failing(input.bytes, failure, agreement))),
            None => {
                self.count(round, &input.bytes, &agreement);
                Ok(None)
            }
        }
    }

    /// Counts a round that has no usable input, and so finds no failure.
    fn skip(&self, round: Round, is_empty: bool) -> Option<FailingInput> {
        let SearchState { coverage, counted, .. } = &mut *self.state();
        if counted.insert(round.number) {
            coverage.rounds += 1;
            coverage.empty_inputs += usize::from(is_empty);
        }
        None
    }

    /// Adds a round that passed to the coverage.
    fn count(&self, round: Round, input: &[u8], agreement: &Agreement) {
        let consensus = self.consensus;
        let rejected = agreement.failures.iter().filter(|(_, judgement)| judgement.outcome == Outcome::Rejected);
        let rejected = Vec::from_iter(rejected.map(|(index, _)| *index));
        let gave_output = |index: &usize| {
            agreement.accepted.contains(index) || agreement.unchecked.contains(index) || rejected.contains(index)
        };
        let (with_output, absent): (Vec<_>, Vec<_>) = consensus.all_solutions().into_iter().partition(gave_output);
        let puzzle = consensus.evaluator.puzzle;
        let is_compared = match &agreement.answer {
            _ if !puzzle.rules.needs_answers() => !with_output.is_empty(),
            // A checker can reject an output even if that output is also the answer.
            Some(_) => with_output.len() > 1 || !puzzle.rules.checkers.is_empty() && absent.is_empty(),
            None => false,
        };

        let SearchState { coverage, counted, .. } = &mut *self.state();
        if !counted.insert(round.number) {
            return;
        }
        coverage.rounds += 1;
        coverage.largest_size = coverage.largest_size.max(round.size);
        if is_compared {
            let digest = xxh3_64(input);
            coverage.inputs_differ |= *coverage.first_input.get_or_insert(digest) != digest;
            coverage.has_input |= !input.trim_ascii().is_empty();
            coverage.has_answer |= !puzzle.rules.checkers.is_empty()
                || agreement.answer.as_ref().is_none_or(|answer| !answer.bytes.trim_ascii().is_empty());
            coverage.rounds_compared += 1;
            coverage.largest_size_compared = coverage.largest_size_compared.max(round.size);
        }
        for index in rejected {
            *coverage.expected_wrong_answers.entry(consensus.solution(index).name.clone()).or_default() += 1;
        }
        for index in absent {
            let first = Absence { rounds: 0, least_size: round.size };
            let absence = coverage.absences.entry(consensus.solution(index).name.clone()).or_insert(first);
            *absence = Absence { rounds: absence.rounds + 1, least_size: absence.least_size.min(round.size) };
        }
    }

    /// `None` if the generator printed nothing, and there is no validator to say whether that is an input.
    pub fn generate(&self, worker: &mut Worker, seed: u64, size: u64) -> Result<Option<Vec<u8>>> {
        let input = self.generators.generate(worker, seed, self.bounds.size.unwrap_or(Size::UpTo(size)))?;
        Ok((!input.is_empty() || self.has_validators()).then_some(input))
    }

    pub fn has_sizes(&self) -> bool {
        self.generators.take_a_size()
    }

    pub fn has_validators(&self) -> bool {
        self.consensus.evaluator.has_validators()
    }

    /// Returns the failure if `input` is valid, and the same solution fails on it in the same way.
    pub fn reproduce(&self, worker: &mut Worker, input: Vec<u8>, like: &FailingInput) -> Option<FailingInput> {
        let (consensus, input) = (self.consensus, GeneratedInput::new(input));
        let is_needed = |index: &usize| {
            *index == like.solution
                || Some(*index) == like.author
                || consensus.is_trusted(*index) && consensus.solution(*index).expect.is_empty()
        };
        let asked: Vec<_> = consensus.all_solutions().into_iter().filter(is_needed).collect();
        let agreement = consensus.ask(worker, input.trial(0), &asked).ok()?;
        // Two crashes are alike only if the program ended in the same way.
        let is_alike = |judgement: &Judgement| match judgement.verdict() {
            Verdict::Re => judgement.outcome == like.judgement.outcome,
            verdict => verdict == like.judgement.verdict(),
        };
        let failure =
            agreement.failures.iter().find(|(index, judgement)| *index == like.solution && is_alike(judgement))?;
        let failing = self.failing(input.bytes, failure.clone(), agreement);
        (failing.answer.is_some() || like.answer.is_none()).then_some(failing)
    }

    fn failing(&self, input: Vec<u8>, (solution, judgement): (usize, Judgement), agreement: Agreement) -> FailingInput {
        let consensus = self.consensus;
        let is_against = |(index, judgement): &&(usize, Judgement)| {
            judgement.outcome == Outcome::Rejected && consensus.is_trusted(*index)
        };
        let agreeing = agreement.accepted.iter().filter(|&&index| consensus.is_trusted(index)).count();
        // Without a reference, an answer needs a second solution that agrees, and a majority.
        let author = agreement.answer.as_ref().map(|answer| answer.author);
        let is_settled = author.is_some_and(|author| consensus.is_reference(author))
            || agreeing > agreement.failures.iter().filter(is_against).count().max(1);
        let answer = if is_settled && author != Some(solution) { agreement.answer } else { None };
        FailingInput { input, solution, judgement, author, answer: answer.map(|answer| answer.bytes) }
    }
}
