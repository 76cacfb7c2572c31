//! Finds an input's answer, and who disagrees with it, where no answer is stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::build::Program;
use crate::engine::Engine;
use crate::engine::policy::Policy;
use crate::engine::prepare::{BuiltPuzzle, CompileError, NotRun};
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Judgement, Outcome, Trial, Worker};
use crate::process::Usage;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::report::CaseResult;
use crate::report::formats::page::{DIM, Page};
use crate::report::formats::wording::headline;
use crate::scoring::Verdict;

/// A puzzle's solutions, built. They are known by their places in `solutions`.
pub struct Consensus<'a> {
    pub evaluator: Evaluator<'a>,
    pub solutions: Vec<(&'a Solution, Arc<Program>)>,
    /// The solutions that are not trusted because they fail a stored case.
    pub stored_failures: BTreeMap<usize, StoredFailure>,
}

pub struct StoredFailure {
    pub case: Case,
    pub judgement: Judgement,
}

pub enum Setup<'a> {
    Built(Consensus<'a>),
    DoesNotCompile(CompileError),
}

/// What came of running some of the solutions on one input.
#[derive(Default)]
pub struct Agreement {
    pub answer: Option<Answer>,
    /// Those that were accepted. The answer's author is one, unless it fails its own answer.
    pub accepted: Vec<usize>,
    /// Those that ended well when there was no answer to hold them to.
    pub unchecked: Vec<usize>,
    /// The rest, in order.
    pub failures: Vec<(usize, Judgement)>,
    /// Of each that was run.
    pub usages: BTreeMap<usize, Usage>,
}

pub struct Answer {
    pub author: usize,
    pub bytes: Vec<u8>,
}

/// A solution's failure, as it is shown.
pub struct Disagreement {
    pub label: String,
    /// Whose output it was held to.
    pub against: Option<String>,
    pub result: CaseResult,
}

impl Disagreement {
    pub fn show(&self, page: &mut Page) {
        page.headline(self.result.verdict, &headline(&self.label, &self.result));
        if let Some(other) = &self.against {
            page.indented(&format!("the expected output is that of {other}"), DIM);
        }
        page.evidence(&self.result);
    }

    pub fn show_as_stored_failure(&self, page: &mut Page) {
        self.show(page);
        page.indented("a solution that fails a stored case cannot give answers; fix the solution or the case", DIM);
    }
}

impl<'a> Consensus<'a> {
    pub fn new(evaluator: Evaluator<'a>, solutions: Vec<(&'a Solution, Arc<Program>)>) -> Self {
        Self { evaluator, solutions, stored_failures: BTreeMap::new() }
    }

    pub fn set_up(
        engine: &Engine,
        puzzle: &'a Puzzle,
        solutions: impl IntoIterator<Item = &'a Solution>,
        policy: Policy,
    ) -> Result<Setup<'a>> {
        let BuiltPuzzle { evaluator, solutions: all, .. } = engine.prepare(puzzle, solutions, policy)?;
        let mut solutions = Vec::new();
        for built in all {
            match built.program {
                Ok(program) => solutions.push((built.solution, program)),
                Err(not_run) if built.solution.may_get(not_run.verdict) => {}
                Err(NotRun { verdict: Verdict::Ce, cause }) => {
                    return Ok(Setup::DoesNotCompile(CompileError {
                        label: puzzle.label(built.solution),
                        message: cause,
                    }));
                }
                Err(not_run) => return Err(Error::Message(not_run.cause)),
            }
        }
        if solutions.is_empty() {
            return Err(Error::message(format!("{} has no solution to run", puzzle.name)));
        }
        Ok(Setup::Built(Self::new(evaluator, solutions)))
    }

    pub fn solution(&self, index: usize) -> &'a Solution {
        self.solutions[index].0
    }

    pub fn everyone(&self) -> Vec<usize> {
        (0..self.solutions.len()).collect()
    }

    pub fn is_trusted(&self, index: usize) -> bool {
        self.evaluator.puzzle.trusts(self.solution(index)) && !self.stored_failures.contains_key(&index)
    }

    pub fn trusted(&self) -> Vec<usize> {
        (0..self.solutions.len()).filter(|&index| self.is_trusted(index)).collect()
    }

    /// Of the trusted solutions' outputs, the answer is the one that leaves the fewest surprises.
    pub fn ask(&self, worker: &mut Worker, trial: Trial, asked: &[usize]) -> Result<Agreement> {
        self.ask_trusting(worker, trial, asked, &|index| self.is_trusted(index))
    }

    pub fn ask_trusting(
        &self,
        worker: &mut Worker,
        trial: Trial,
        asked: &[usize],
        is_trusted: &dyn Fn(usize) -> bool,
    ) -> Result<Agreement> {
        let (mut agreement, mut unanswered) = (Agreement::default(), Vec::new());
        for &index in asked {
            let judgement = self.evaluator.evaluate(worker, &self.solutions[index].1, &trial.seeking_answer())?;
            agreement.usages.extend(judgement.usage.map(|usage| (index, usage)));
            match judgement.outcome {
                Outcome::Accepted => agreement.accepted.push(index),
                Outcome::NoAnswer => unanswered.push((index, judgement)),
                _ => agreement.failures.push((index, judgement)),
            }
        }

        let mut best: Option<Candidate> = None;
        for (place, (author, run)) in unanswered.iter().enumerate().filter(|(_, (index, _))| is_trusted(*index)) {
            let answered = trial.answered(run.output.as_deref().unwrap_or_default());
            let mut failures = Vec::new();
            for (index, earlier) in &unanswered {
                let judgement = self.evaluator.reconsider(worker, &self.solutions[*index].1, earlier, &answered)?;
                if judgement.outcome != Outcome::Accepted {
                    failures.push((*index, judgement));
                }
            }
            let weight = self.weigh(*author, &failures);
            if best.as_ref().is_none_or(|best| weight < best.weight) {
                best = Some(Candidate { place, failures, weight });
            }
            if weight == Weight::default() {
                break;
            }
        }

        let ended_well = Vec::from_iter(unanswered.iter().map(|(index, _)| *index));
        let Some(Candidate { place, failures, .. }) = best else {
            return Ok(Agreement { unchecked: ended_well, ..agreement });
        };
        let (author, run) = unanswered.swap_remove(place);
        agreement.answer = Some(Answer { author, bytes: run.output.unwrap_or_default() });
        agreement
            .accepted
            .extend(ended_well.into_iter().filter(|index| failures.iter().all(|(failed, _)| failed != index)));
        agreement.failures.extend(failures);
        agreement.failures.sort_by_key(|(index, _)| *index);
        Ok(agreement)
    }

    fn weigh(&self, author: usize, failures: &[(usize, Judgement)]) -> Weight {
        Weight {
            is_unusable: failures
                .iter()
                .any(|(index, judgement)| *index == author || judgement.verdict() == Verdict::Je),
            surprises: failures.iter().filter(|failure| self.is_surprise(failure)).count(),
        }
    }

    fn is_surprise(&self, (index, judgement): &(usize, Judgement)) -> bool {
        !self.solution(*index).may_get(judgement.verdict())
    }

    /// The first failure that `expect` does not allow.
    pub fn surprise<'g>(&self, agreement: &'g Agreement) -> Option<&'g (usize, Judgement)> {
        agreement.failures.iter().find(|failure| self.is_surprise(failure))
    }

    /// What is wrong with a generated input or its answer that is no solution's failure.
    pub fn fault_in(&self, agreement: &Agreement) -> Option<String> {
        let Some((index, judgement)) =
            agreement.failures.iter().find(|(_, judgement)| judgement.verdict() == Verdict::Je)
        else {
            return self.flaw_in_answer(agreement);
        };
        let cause = judgement.message.as_deref().unwrap_or_default();
        Some(match judgement.outcome {
            Outcome::InvalidInput => format!("the generator printed an input that is not valid: {cause}"),
            _ => format!("{} could not be judged: {cause}", self.solution(*index).name),
        })
    }

    /// Why the answer would not do as a file: the solution that gave it would not pass.
    pub fn flaw_in_answer(&self, agreement: &Agreement) -> Option<String> {
        let Answer { author, bytes } = agreement.answer.as_ref()?;
        agreement.failures.iter().find(|(index, judgement)| index == author && judgement.mismatch.is_some())?;
        let name = &self.solution(*author).name;
        let form = if bytes.contains(&b'\r') { "CR in its line ends" } else { "a byte-order mark or UTF-16" };
        Some(format!(
            "{name} would fail its own answer: its output has {form}, and answers are decoded. \
             Change the solution, or set input = \"raw\" to keep every byte"
        ))
    }

    /// `author` is that of the answer, if there was one.
    pub fn disagreement(
        &self,
        engine: &Engine,
        (index, judgement): (usize, Judgement),
        author: Option<usize>,
        case: &Case,
    ) -> Disagreement {
        let against = match (judgement.outcome, author) {
            (Outcome::Rejected, Some(author)) => Some(self.solution(author).name.clone()),
            _ => None,
        };
        Disagreement {
            label: self.evaluator.puzzle.label(self.solution(index)),
            against,
            result: engine.result(judgement, case),
        }
    }
}

/// An output, by its place among those that had no answer, tried as the answer.
struct Candidate {
    place: usize,
    failures: Vec<(usize, Judgement)>,
    weight: Weight,
}

/// How badly an output does as the answer.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Weight {
    /// Its own solution fails it, or the checker finds fault with it.
    is_unusable: bool,
    surprises: usize,
}
