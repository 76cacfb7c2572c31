//! Generated inputs with the original's answers, for the mutants that pass every case.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::bounds::WorkBounds;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{GeneratedInput, Outcome, Trial, Worker};
use crate::scoring::Verdict;
use crate::search::{Consensus, Generators};
use crate::spec::Size;
use crate::text::{MIB, count};

/// The original's index among the solutions of the [`Consensus`].
pub const ORIGINAL: usize = 0;

/// Sizes grow from 1 to the largest over this many rounds, and then start again.
const ROUNDS_PER_SWEEP: usize = 50;
const MOST_ROUNDS: usize = 500;

/// The original's total time on the inputs is limited, because each correct mutant takes that long too.
const MOST_RUNNING_TIME: Duration = Duration::from_millis(700);
const MOST_GENERATING_TIME: Duration = Duration::from_secs(5);
const MOST_BYTES: u64 = 256 * MIB;

pub struct ExtraCase {
    pub input: GeneratedInput,
    /// `None` if the puzzle needs no answers.
    pub answer: Option<Vec<u8>>,
    pub time: Duration,
    /// The other solutions' opinion of the answer, once they have been asked.
    pub opinion: OnceLock<Opinion>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Opinion {
    Confirmed,
    Unconfirmed,
    /// More solutions disagree with the answer than agree with it.
    Disputed,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unusable {
    Invalid,
    OriginalFails(Verdict),
}

impl ExtraCase {
    pub fn of(worker: &mut Worker, consensus: &Consensus, input: Vec<u8>) -> Result<Result<Self, Unusable>> {
        let input = GeneratedInput::new(input);
        let agreement = consensus.ask_trusting(worker, input.trial(0), &[ORIGINAL], &|_| true)?;
        Ok(match agreement.failures.first() {
            Some((_, judgement)) if judgement.outcome == Outcome::InvalidInput => Err(Unusable::Invalid),
            Some((_, judgement)) => Err(Unusable::OriginalFails(judgement.verdict())),
            None => Ok(Self {
                time: agreement.usages.values().map(|usage| usage.cpu + usage.idle).sum(),
                answer: agreement.answer.map(|answer| answer.bytes),
                input,
                opinion: OnceLock::new(),
            }),
        })
    }

    pub fn trial(&self) -> Trial<'_> {
        self.answer.as_ref().map_or(self.input.trial(0), |answer| self.input.trial(0).answered(answer))
    }

    pub fn length(&self) -> usize {
        self.input.bytes.len()
    }
}

/// Returns the shortest input first. `subject` identifies the original and its puzzle in the cache.
pub fn generate(
    engine: &Engine,
    consensus: &Consensus,
    bounds: &WorkBounds,
    subject: &str,
) -> Result<Vec<Arc<ExtraCase>>> {
    let puzzle = consensus.evaluator.puzzle;
    if puzzle.authoring.generator.is_none() && puzzle.authoring.seeded_calls.is_empty() {
        return Ok(Vec::new());
    }
    let generators = Generators::build(engine, puzzle)?;
    // The number of inputs depends on timing. It is cached, so that a second run finds the same bugs as the first.
    let record = engine.cache.record("inputs-for-mutants", (subject, bounds.seed, bounds.max_size));
    let (wanted, started) = (bounds.runs.or_else(|| record.load()), Instant::now());
    let most_rounds = wanted.unwrap_or(MOST_ROUNDS);
    let sweep = most_rounds.min(ROUNDS_PER_SWEEP);
    let (mut extras, mut unusable, mut rounds) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), 0);

    engine.progress.begin("generating", wanted);
    while rounds < most_rounds && !bounds.is_over() {
        let batch = Vec::from_iter((rounds..most_rounds).take(sweep).map(|round| seed_and_size(bounds, round, sweep)));
        let made = engine.workers.map(&batch, |worker, &(seed, size)| {
            engine.progress.step(false);
            match (!bounds.is_over()).then(|| generators.generate(worker, seed, Size::UpTo(size))) {
                None => Ok(None),
                Some(Err(Error::Message(_))) if generators.may_fail() => Ok(None),
                Some(input) => ExtraCase::of(worker, consensus, input?).map(Some),
            }
        })?;
        for (made, &round) in made.into_iter().zip(&batch) {
            match made? {
                Some(Ok(extra)) => extras.push(Arc::new(extra)),
                Some(Err(reason)) => unusable.entry(reason).or_default().push(round),
                None => {}
            }
        }
        rounds += batch.len();
        let is_enough = extras.iter().map(|extra| extra.time).sum::<Duration>() > MOST_RUNNING_TIME
            || started.elapsed() > MOST_GENERATING_TIME;
        let bytes = extras.iter().map(|extra| extra.length() as u64).sum::<u64>();
        if wanted.is_none() && is_enough || bytes > MOST_BYTES {
            break;
        }
    }
    if wanted.is_none() && !bounds.is_over() {
        record.save(&rounds);
    }
    if let Some((reason, rounds)) = unusable.first_key_value().filter(|_| extras.is_empty()) {
        return Err(Error::message(format!("no generated input can be used: {}", left_out(consensus, reason, rounds))));
    }
    for (reason, rounds) in unusable {
        engine.warn(left_out(consensus, &reason, &rounds));
    }
    Ok(distinct(extras.into_iter()))
}

/// Sorts by length, and removes duplicates.
pub fn distinct(extras: impl Iterator<Item = Arc<ExtraCase>>) -> Vec<Arc<ExtraCase>> {
    let mut extras = Vec::from_iter(extras);
    extras.sort_by(|a, b| (a.length(), &a.input.bytes).cmp(&(b.length(), &b.input.bytes)));
    extras.dedup_by(|a, b| a.input.bytes == b.input.bytes);
    extras
}

fn seed_and_size(bounds: &WorkBounds, round: usize, sweep: usize) -> (u64, u64) {
    let along = (round % sweep + 1) as f64 / sweep as f64;
    (bounds.seed.wrapping_add(round as u64), (bounds.max_size as f64).powf(along).round() as u64)
}

fn left_out(consensus: &Consensus, reason: &Unusable, rounds: &[(u64, u64)]) -> String {
    let why = match reason {
        Unusable::Invalid => "the validator rejects them".to_owned(),
        Unusable::OriginalFails(verdict) => format!("{} gets {verdict} on them", consensus.solution(ORIGINAL).name),
    };
    let (inputs, (seed, size)) = (count(rounds.len(), "generated input"), rounds[0]);
    format!("the mutants are not tried on {inputs}, because {why}; the first has seed {seed} and size {size}")
}
