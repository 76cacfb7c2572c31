//! Runs the solutions on generated inputs of each size, one program at a time.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::cache::Digest;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{GeneratedInput, Judgement, Outcome, Worker};
use crate::process::Usage;
use crate::scoring::Verdict;
use crate::search::{Agreement, Consensus, Generators};
use crate::spec::Size;

const FEWEST_SEEDS: usize = 3;
const MOST_SEEDS: usize = 11;

/// Without `--runs`, as many seeds are used as fit in this time.
const USUAL_TIME: Duration = Duration::from_secs(30);

/// These verdicts mean that a size is too large for a solution, not that the solution is wrong.
pub const SIZE_TOO_LARGE: [Verdict; 2] = [Verdict::Tle, Verdict::Mle];

#[derive(Default)]
pub struct SolutionTimes {
    pub by_size: BTreeMap<u64, Runs>,
    /// The failure that stopped the solution. It is not run at that size or at larger sizes.
    pub stop: Option<StopCause>,
}

#[derive(Default)]
pub struct Runs {
    pub usages: Vec<Usage>,
    pub is_checked: bool,
    /// Whether an output was wrong, which `expect` allows.
    pub was_wrong: bool,
}

pub struct StopCause {
    pub size: u64,
    pub seed: u64,
    pub judgement: Judgement,
    /// The index of the solution whose output was taken as the answer.
    pub author: Option<usize>,
    /// The input, kept only if the failure was unexpected.
    pub input: Option<Vec<u8>>,
}

impl SolutionTimes {
    /// Whether the solution spends much of its time asleep.
    pub fn sleeps(&self) -> bool {
        self.by_size.values().any(|runs| runs.usages.iter().all(|usage| 4 * usage.idle > usage.cpu))
    }
}

pub struct Timing<'a> {
    engine: &'a Engine,
    consensus: &'a Consensus<'a>,
    generators: &'a Generators<'a>,
    /// One for each solution, in the same order.
    pub records: Vec<SolutionTimes>,
    /// The digests of the inputs, by size and then by seed.
    digests: BTreeMap<u64, Vec<String>>,
}

impl<'a> Timing<'a> {
    pub fn new(engine: &'a Engine, consensus: &'a Consensus<'a>, generators: &'a Generators<'a>) -> Self {
        let records = consensus.solutions.iter().map(|_| SolutionTimes::default()).collect();
        Self { engine, consensus, generators, records, digests: BTreeMap::new() }
    }

    /// Each seed goes through all the sizes, so that a period of high load affects all sizes equally.
    pub fn run(&mut self, sizes: &[u64], seeds: Option<usize>) -> Result<()> {
        let (engine, started) = (self.engine, Instant::now());
        for round in 1..=seeds.unwrap_or(MOST_SEEDS) {
            let began = started.elapsed();
            engine.progress.begin(&format!("timing seed {round}"), Some(sizes.len()));
            for &size in sizes {
                engine.workers.alone(|worker| self.time(worker, round as u64, size))?;
                engine.progress.step(false);
            }
            let end_of_next = 2 * started.elapsed() - began;
            if seeds.is_none() && round >= FEWEST_SEEDS && end_of_next > USUAL_TIME {
                break;
            }
        }
        Ok(())
    }

    fn time(&mut self, worker: &mut Worker, seed: u64, size: u64) -> Result<()> {
        let consensus = self.consensus;
        let mut asked = consensus.all_solutions();
        asked.retain(|&index| self.records[index].stop.as_ref().is_none_or(|stop| size < stop.size));
        if asked.is_empty() {
            return Ok(());
        }
        let input = GeneratedInput::new(self.generators.generate(worker, seed, Size::Exactly(size))?);
        self.digests.entry(size).or_default().push(Digest::default().add(&input.bytes).finish());
        // If no trusted solution is left, the others are compared with each other.
        let has_trusted = asked.iter().any(|&index| consensus.is_trusted(index));
        let is_trusted = |index| {
            if has_trusted { consensus.is_trusted(index) } else { !consensus.solution(index).may_get(Verdict::Wa) }
        };
        let agreement = consensus.ask_trusting(worker, input.trial(0), &asked, &is_trusted)?;
        if let Some(fault) = consensus.fault_in(&agreement) {
            return Err(Error::message(format!("with seed {seed} and size {size}, {fault}")));
        }
        asked.into_iter().for_each(|index| self.note(index, &agreement, (seed, size), &input.bytes));
        Ok(())
    }

    fn note(&mut self, index: usize, agreement: &Agreement, (seed, size): (u64, u64), input: &[u8]) {
        let (puzzle, record) = (self.consensus.evaluator.puzzle, &mut self.records[index]);
        let failure = agreement.failures.iter().find(|(failed, _)| *failed == index).map(|(_, judgement)| judgement);
        let may_get = |verdict| self.consensus.solution(index).may_get(verdict) || SIZE_TOO_LARGE.contains(&verdict);
        let author = agreement.answer.as_ref().map(|answer| answer.author);
        if let Some(judgement) =
            failure.filter(|judgement| judgement.outcome != Outcome::Rejected || !may_get(Verdict::Wa))
        {
            let input = (!may_get(judgement.verdict())).then(|| input.to_vec());
            // A wrong solution must not be excused by a timeout at a smaller size.
            if input.is_some() || record.stop.as_ref().is_none_or(|stop| stop.input.is_none()) {
                record.stop = Some(StopCause { size, seed, judgement: judgement.clone(), author, input });
                record.by_size.split_off(&size);
            }
            return;
        }
        let has_reference_answer =
            puzzle.authoring.reference.is_some() && author.is_some_and(|author| self.consensus.is_trusted(author));
        let runs = record.by_size.entry(size).or_default();
        runs.usages.extend(agreement.usages.get(&index));
        runs.is_checked |= !puzzle.rules.needs_answers()
            || has_reference_answer
            || agreement.accepted.iter().any(|&other| other != index);
        runs.was_wrong |= failure.is_some();
    }

    /// The size above which the generator's inputs stop changing, if there is one.
    pub fn size_cap(&self) -> Option<u64> {
        let (_, last) = self.digests.last_key_value()?;
        let is_same = |digests: &Vec<String>| digests.iter().zip(last).all(|(one, other)| one == other);
        let alike = Vec::from_iter(self.digests.iter().rev().take_while(|(_, digests)| is_same(digests)));
        alike.last().filter(|_| alike.len() > 1).map(|(size, _)| **size)
    }
}
