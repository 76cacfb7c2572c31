//! Generated inputs with the original's answers, for the mutants that pass every case.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::bounds::Bounds;
use super::cross_check::Opinion;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{GeneratedInput, Outcome, Trial, Worker};
use crate::scoring::Verdict;
use crate::search::consensus::Consensus;
use crate::search::generators::Generators;
use crate::text::units::{MIB, count};

/// Its place among the solutions of the [`Consensus`].
pub const ORIGINAL: usize = 0;

/// Sizes grow from 1 to the largest over this many rounds, and then start again.
const ROUNDS_PER_SWEEP: usize = 50;
const MOST_ROUNDS: usize = 500;

/// Each mutant that is no bug takes as long on the inputs as the original does.
const MOST_RUNNING_TIME: Duration = Duration::from_millis(700);
const MOST_MAKING_TIME: Duration = Duration::from_secs(5);
const MOST_BYTES: u64 = 256 * MIB;

pub struct Sample {
    pub input: GeneratedInput,
    /// `None` where the puzzle needs none.
    pub answer: Option<Vec<u8>>,
    pub time: Duration,
    /// What the other solutions say of the answer, once they have been asked.
    pub opinion: OnceLock<Opinion>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flaw {
    Invalid,
    /// With this verdict.
    OriginalFails(Verdict),
}

impl Sample {
    pub fn of(worker: &mut Worker, consensus: &Consensus, input: Vec<u8>) -> Result<Result<Self, Flaw>> {
        let input = GeneratedInput::new(input);
        let agreement = consensus.ask_trusting(worker, input.trial(0), &[ORIGINAL], &|_| true)?;
        Ok(match agreement.failures.first() {
            Some((_, judgement)) if judgement.outcome == Outcome::InvalidInput => Err(Flaw::Invalid),
            Some((_, judgement)) => Err(Flaw::OriginalFails(judgement.verdict())),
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

/// The shortest first. `subject` stands for the original and its puzzle.
pub fn generate(engine: &Engine, consensus: &Consensus, bounds: &Bounds, subject: &str) -> Result<Vec<Arc<Sample>>> {
    let puzzle = consensus.evaluator.puzzle;
    if puzzle.authoring.generator.is_none() && puzzle.authoring.seeded_calls.is_empty() {
        return Ok(Vec::new());
    }
    let generators = Generators::build(engine, puzzle)?;
    // How many there are goes by the clock, so it is kept: a second run must not find more than the first.
    let record = engine.cache.record("inputs-for-mutants", (subject, bounds.seed, bounds.max_size));
    let (wanted, started) = (bounds.runs.or_else(|| record.load()), Instant::now());
    let sweep = wanted.unwrap_or(MOST_ROUNDS).min(ROUNDS_PER_SWEEP);
    let (mut samples, mut flaws, mut rounds) = (Vec::new(), BTreeMap::<_, Vec<_>>::new(), 0);

    engine.progress.begin("generating", wanted);
    while rounds < wanted.unwrap_or(MOST_ROUNDS) && !bounds.is_over() {
        let batch =
            (rounds..wanted.unwrap_or(MOST_ROUNDS)).take(sweep).map(|round| seed_and_size(bounds, round, sweep));
        let batch = Vec::from_iter(batch);
        let made = engine.workers.map(&batch, |worker, &(seed, size)| {
            engine.progress.step(false);
            match (!bounds.is_over()).then(|| generators.generate(worker, seed, size)) {
                None => Ok(None),
                Some(Err(Error::Message(_))) if !generators.are_for_stress() => Ok(None),
                Some(input) => Sample::of(worker, consensus, input?).map(Some),
            }
        })?;
        for (made, &round) in made.into_iter().zip(&batch) {
            match made? {
                Some(Ok(sample)) => samples.push(Arc::new(sample)),
                Some(Err(flaw)) => flaws.entry(flaw).or_default().push(round),
                None => {}
            }
        }
        rounds += batch.len();
        let is_enough = samples.iter().map(|sample| sample.time).sum::<Duration>() > MOST_RUNNING_TIME
            || started.elapsed() > MOST_MAKING_TIME;
        if wanted.is_none() && is_enough
            || samples.iter().map(|sample| sample.length() as u64).sum::<u64>() > MOST_BYTES
        {
            break;
        }
    }
    if wanted.is_none() && !bounds.is_over() {
        record.save(&rounds);
    }
    if let Some((flaw, rounds)) = flaws.first_key_value().filter(|_| samples.is_empty()) {
        return Err(Error::message(format!("no generated input can be used: {}", left_out(consensus, flaw, rounds))));
    }
    for (flaw, rounds) in flaws {
        engine.warn(left_out(consensus, &flaw, &rounds));
    }
    Ok(distinct(samples.into_iter()))
}

/// The shortest first, each once.
pub fn distinct(samples: impl Iterator<Item = Arc<Sample>>) -> Vec<Arc<Sample>> {
    let mut samples = Vec::from_iter(samples);
    samples.sort_by(|a, b| (a.length(), &a.input.bytes).cmp(&(b.length(), &b.input.bytes)));
    samples.dedup_by(|a, b| a.input.bytes == b.input.bytes);
    samples
}

fn seed_and_size(bounds: &Bounds, round: usize, sweep: usize) -> (u64, u64) {
    let along = (round % sweep + 1) as f64 / sweep as f64;
    (bounds.seed.wrapping_add(round as u64), (bounds.max_size as f64).powf(along).round() as u64)
}

fn left_out(consensus: &Consensus, flaw: &Flaw, rounds: &[(u64, u64)]) -> String {
    let why = match flaw {
        Flaw::Invalid => "the validator rejects them".to_owned(),
        Flaw::OriginalFails(verdict) => format!("{} gets {verdict} on them", consensus.solution(ORIGINAL).name),
    };
    let (inputs, (seed, size)) = (count(rounds.len(), "generated input"), rounds[0]);
    format!("the mutants are not tried on {inputs}, as {why}; the first has seed {seed} and size {size}")
}
