//! Finds an input's answer, and who disagrees with it, where no answer is stored.

use std::sync::Arc;

use super::Workshop;
use crate::build::Program;
use crate::judging::{Kit, Station, Trial};
use crate::model::error::{Error, Result};
use crate::model::expectation::Expectation;
use crate::model::puzzle::{Puzzle, Solution};
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;

/// A puzzle's solutions, built.
pub struct Panel<'a> {
    pub kit: Kit<'a>,
    pub members: Vec<Member<'a>>,
    /// Among the members.
    pub reference: Option<usize>,
}

pub struct Member<'a> {
    pub solution: &'a Solution,
    pub program: Arc<Program>,
}

impl Member<'_> {
    pub fn may_get(&self, verdict: Verdict) -> bool {
        Expectation::new(&self.solution.expect).permits("", verdict)
    }
}

/// The outcome of asking some members about one input.
#[derive(Default)]
pub struct Poll {
    /// Whose output the others were held to, and that output.
    pub leader: Option<(usize, Vec<u8>)>,
    /// How many gave an output that agrees with it, the leader included.
    pub votes: usize,
    /// Each member that was asked and did not get AC.
    pub failures: Vec<(usize, CaseResult)>,
}

/// A solution that does not compile.
pub struct Broken {
    pub label: String,
    pub message: String,
}

impl<'a> Panel<'a> {
    pub fn convene(workshop: &Workshop, puzzle: &'a Puzzle) -> Result<Result<Self, Broken>> {
        let prepared = workshop.prepare(&[puzzle])?.remove(0);
        let mut members = Vec::new();
        for (solution, program) in puzzle.solutions.iter().zip(prepared.programs) {
            match program {
                Ok(program) => members.push(Member { solution, program }),
                Err((verdict, _)) if Expectation::new(&solution.expect).permits("", verdict) => {}
                Err((Verdict::Ce, message)) => {
                    return Ok(Err(Broken { label: format!("{}/{}", puzzle.name, solution.name), message }));
                }
                Err((_, cause)) => return Err(Error::Message(cause)),
            }
        }
        if members.is_empty() {
            return Err(Error::message(format!("{} has no solution to run", puzzle.name)));
        }
        let reference = members.iter().position(|member| Some(&member.solution.name) == puzzle.reference.as_ref());
        Ok(Ok(Self { kit: prepared.kit, members, reference }))
    }

    /// Asks the members in `asked`, which holds the reference if that is to be heard.
    pub fn poll(&self, station: &mut Station, trial: &Trial, asked: &[usize]) -> Result<Poll> {
        let mut poll = Poll::default();
        if self.kit.interactor.is_some() {
            for &member in asked {
                let result = self.kit.judge(station, &self.members[member].program, trial).ok_or(Error::Cancelled)?;
                poll.failures.extend((result.verdict != Verdict::Ac).then_some((member, result)));
            }
            return Ok(poll);
        }

        let mut outputs = Vec::new();
        for &member in asked {
            match self.kit.capture(station, &self.members[member].program, trial)? {
                (result, output) if result.verdict == Verdict::Ac => outputs.push((member, result, output)),
                (result, _) => poll.failures.push((member, result)),
            }
        }
        let can_lead = |member: usize| {
            self.reference.map_or(!self.members[member].may_get(Verdict::Wa), |reference| member == reference)
        };
        let mut best: Option<(usize, Vec<(usize, CaseResult)>)> = None;
        for (at, (_, _, answer)) in outputs.iter().enumerate().filter(|(_, (member, ..))| can_lead(*member)) {
            let mut dissent = Vec::new();
            for (member, ran, output) in &outputs {
                let result = self.kit.check(station, ran, output, &trial.answered(answer))?;
                dissent.extend((result.verdict != Verdict::Ac).then_some((*member, result)));
            }
            // A checker that faults the answer is telling us that this one should not lead.
            let weight = |dissent: &[(usize, CaseResult)]| {
                let unexpected =
                    dissent.iter().filter(|(member, result)| !self.members[*member].may_get(result.verdict));
                (dissent.iter().any(|(_, result)| result.verdict == Verdict::Je), unexpected.count())
            };
            let is_unanimous = weight(&dissent) == (false, 0);
            if best.as_ref().is_none_or(|(_, least)| weight(&dissent) < weight(least)) {
                best = Some((at, dissent));
            }
            if is_unanimous {
                break;
            }
        }
        if let Some((at, dissent)) = best {
            poll.votes = outputs.len() - dissent.len();
            let (leader, _, answer) = outputs.swap_remove(at);
            poll.leader = Some((leader, answer));
            poll.failures.extend(dissent);
        }
        poll.failures.sort_by_key(|(member, _)| *member);
        Ok(poll)
    }

    /// The first failure that `expect` does not allow.
    pub fn surprise<'p>(&self, poll: &'p Poll) -> Option<&'p (usize, CaseResult)> {
        poll.failures.iter().find(|(member, result)| !self.members[*member].may_get(result.verdict))
    }

    pub fn name(&self, member: usize) -> &str {
        &self.members[member].solution.name
    }
}
