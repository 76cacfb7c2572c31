//! Generates inputs, small ones first, until a solution fails on one.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use super::Bounds;
use crate::build::Program;
use crate::judging::{Station, Trial, head};
use crate::model::error::{Error, Result};
use crate::model::puzzle::Limits;
use crate::model::report::CaseResult;
use crate::model::units::MIB;
use crate::model::verdict::Verdict;
use crate::process::Job;
use crate::work::Workshop;
use crate::work::consensus::{Panel, Poll};

/// Sizes grow from 1 to the largest over this many rounds, or over all if there are fewer, and then
/// start again.
const ROUNDS_PER_SWEEP: usize = 250;

const LARGEST_INPUT: u64 = 256 * MIB;

/// A failure that `expect` does not allow.
pub struct Catch {
    pub input: Vec<u8>,
    pub member: usize,
    pub result: CaseResult,
    pub leader: Option<usize>,
    /// Only if there is good reason to believe it.
    pub answer: Option<Vec<u8>>,
}

/// An expected timeout. Its solution is spared the later rounds that are at least as large.
struct Excuse {
    member: usize,
    round: usize,
    size: u64,
}

pub struct Hunt<'a> {
    workshop: &'a Workshop,
    panel: &'a Panel<'a>,
    generator: &'a Program,
    bounds: Bounds,
    excuses: Mutex<Vec<Excuse>>,
}

impl<'a> Hunt<'a> {
    pub fn new(workshop: &'a Workshop, panel: &'a Panel<'a>, generator: &'a Program, bounds: Bounds) -> Self {
        Self { workshop, panel, generator, bounds, excuses: Mutex::default() }
    }

    /// A round's seed and size. They depend only on the bounds, and so does the finding.
    pub fn arguments(&self, round: usize) -> (u64, u64) {
        let sweep = self.bounds.runs.map_or(ROUNDS_PER_SWEEP, |runs| runs.min(ROUNDS_PER_SWEEP));
        let along = if sweep == 1 { 1.0 } else { (round % sweep) as f64 / (sweep - 1) as f64 };
        (self.bounds.seed.wrapping_add(round as u64), (self.bounds.max_size as f64).powf(along).round() as u64)
    }

    /// The largest size in the first so many rounds.
    pub fn reach(&self, rounds: usize) -> u64 {
        (0..rounds.min(ROUNDS_PER_SWEEP)).map(|round| self.arguments(round).1).max().unwrap_or(0)
    }

    /// The first round that fails, or the number of rounds that passed.
    pub fn search(&self) -> Result<Result<(usize, Catch), usize>> {
        let workshop = self.workshop;
        let (started, passed) = (Instant::now(), AtomicUsize::new(0));
        let mut from = 0;
        workshop.progress.begin("stressing", self.bounds.runs);
        loop {
            let stopped = workshop.crew.find_first(self.bounds.runs.unwrap_or(usize::MAX) - from, |station, offset| {
                if self.bounds.duration.is_some_and(|duration| started.elapsed() >= duration) {
                    return Some(None);
                }
                workshop.progress.step(false);
                let outcome = self.play(station, from + offset).transpose();
                passed.fetch_add(outcome.is_none().into(), Relaxed);
                outcome.map(Some)
            });
            if workshop.host.cancel.is_set() {
                return Err(Error::Cancelled);
            }
            let Some((offset, Some(outcome))) = stopped else { return Ok(Err(passed.into_inner())) };
            let (round, catch) = (from + offset, outcome?);
            // Played again, alone and knowing of all earlier rounds, it goes as it would with one job.
            let in_doubt = catch.result.verdict == Verdict::Tle || self.asked(round).len() < self.panel.members.len();
            match if in_doubt { workshop.crew.alone(|station| self.play(station, round))? } else { Some(catch) } {
                Some(catch) => return Ok(Ok((round, catch))),
                None => from = round + 1,
            }
            passed.store(from, Relaxed);
        }
    }

    fn asked(&self, round: usize) -> Vec<usize> {
        let (_, size) = self.arguments(round);
        let excuses = self.excuses.lock().expect("pushing does not panic");
        let is_excused = |member: &usize| {
            excuses.iter().any(|excuse| excuse.member == *member && excuse.round < round && excuse.size <= size)
        };
        (0..self.panel.members.len()).filter(|member| !is_excused(member)).collect()
    }

    fn play(&self, station: &mut Station, round: usize) -> Result<Option<Catch>> {
        let (seed, size) = self.arguments(round);
        let input = self.generate(station, (seed, size))?;
        let trial = Trial::generated(&input);
        let blame = |fault: &str, cause: &str| {
            Error::message(format!(
                "with seed {seed} and size {size}, {fault}: {cause}\nthe input starts:\n{}",
                head(&mut input.as_slice())
            ))
        };
        if let Some(objection) = self.panel.kit.objection(station, trial.input)? {
            return Err(blame("the generator printed an input that is not valid", &objection));
        }
        let poll = self.panel.poll(station, &trial, &self.asked(round))?;
        if let Some((member, result)) = poll.failures.iter().find(|(_, result)| result.verdict == Verdict::Je) {
            return Err(blame(
                &format!("{} could not be judged", self.panel.name(*member)),
                result.message.as_deref().unwrap_or_default(),
            ));
        }
        let timeouts = poll.failures.iter().filter(|(member, result)| {
            result.verdict == Verdict::Tle && self.panel.members[*member].may_get(Verdict::Tle)
        });
        self.excuses.lock().expect("pushing does not panic").extend(timeouts.map(|&(member, _)| Excuse {
            member,
            round,
            size,
        }));
        let surprise = self.panel.surprise(&poll).cloned();
        Ok(surprise.map(|failure| self.catch(input, failure, poll)))
    }

    pub fn generate(&self, station: &mut Station, (seed, size): (u64, u64)) -> Result<Vec<u8>> {
        let limits = Limits { output: Some(LARGEST_INPUT), ..self.panel.kit.puzzle.helper_limits.run };
        let job = Job {
            args: vec![seed.to_string().into(), size.to_string().into()],
            ..Job::new(&self.generator.command, limits)
        };
        let (execution, input) =
            station.helper.stage_for(job.command)?.capture(&job, &mut std::io::empty(), u64::MAX)?;
        let fault = match execution.outcome() {
            Ok(0) => return Ok(input),
            Ok(code) => format!("ended with exit code {code}"),
            Err(breach) => breach.to_string(),
        };
        let said = execution.stderr.show(&self.generator.language.crash).unwrap_or_default();
        Err(Error::message(format!("with seed {seed} and size {size}, the generator {fault}\n{said}")))
    }

    /// The same solution failing in the same way on `input`, if that is valid.
    pub fn reproduce(&self, station: &mut Station, input: Vec<u8>, like: &Catch) -> Option<Catch> {
        let trial = Trial::generated(&input);
        if self.panel.kit.objection(station, trial.input).ok()?.is_some() {
            return None;
        }
        let is_needed = |member: &usize| {
            *member == like.member
                || Some(*member) == like.leader
                || self.panel.reference.is_none() && self.panel.members[*member].solution.expect.is_empty()
        };
        let poll = self
            .panel
            .poll(station, &trial, &(0..self.panel.members.len()).filter(is_needed).collect::<Vec<_>>())
            .ok()?;
        // How a program ended tells one crash from another.
        let is_alike = |result: &CaseResult| {
            result.verdict == like.result.verdict
                && (result.verdict != Verdict::Re || result.message == like.result.message)
        };
        let failure = poll.failures.iter().find(|(member, result)| *member == like.member && is_alike(result))?.clone();
        Some(self.catch(input, failure, poll)).filter(|catch| catch.answer.is_some() || like.answer.is_none())
    }

    fn catch(&self, input: Vec<u8>, (member, result): (usize, CaseResult), poll: Poll) -> Catch {
        let dissenters = poll.failures.iter().filter(|(member, result)| {
            result.verdict == Verdict::Wa && !self.panel.members[*member].may_get(Verdict::Wa)
        });
        // One word against another settles nothing.
        let is_settled = self.panel.reference.is_some() || poll.votes > dissenters.count();
        let (leader, answer) = poll.leader.unzip();
        Catch { input, member, result, leader, answer: answer.filter(|_| is_settled && leader != Some(member)) }
    }
}
