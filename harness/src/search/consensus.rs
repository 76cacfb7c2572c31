//! Finds the answer to an input that has none stored, and the solutions that disagree with that answer.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::build::Program;
use crate::engine::{BuiltPuzzle, CompileError, Engine, NotRun, Policy};
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Judgement, Outcome, Trial, Worker};
use crate::process::Usage;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::report::CaseResult;
use crate::report::formats::{DIM, Page, headline};
use crate::scoring::Verdict;
use crate::text::without_ending;

const BRUTE_FORCE_NAMES: [&str; 4] = ["brute", "bruteforce", "naive", "slow"];

pub fn is_named_brute_force(solution: &Solution) -> bool {
    let name = without_ending(&solution.name).to_lowercase();
    name.split(|c: char| !c.is_alphabetic()).any(|word| BRUTE_FORCE_NAMES.contains(&word))
}

/// A puzzle's built solutions. Each is identified by its index in `solutions`.
pub struct Consensus<'a> {
    pub evaluator: Evaluator<'a>,
    pub solutions: Vec<(&'a Solution, Arc<Program>)>,
    /// The solutions that are not trusted because they fail a stored case.
    pub stored_failures: BTreeMap<usize, StoredFailure>,
    /// The solution that is the reference because of its name, in a puzzle that has none.
    pub brute_force: Option<usize>,
    /// The solutions that may run out of time or memory, whatever `expect` says.
    pub may_be_slow: Vec<usize>,
}

pub struct StoredFailure {
    pub case: Case,
    pub judgement: Judgement,
}

/// The result of running some of the solutions on one input.
#[derive(Default)]
pub struct Agreement {
    pub answer: Option<Answer>,
    /// The accepted solutions. They include the answer's author, unless it fails its own answer.
    pub accepted: Vec<usize>,
    /// The solutions that ended normally, if no answer was found to compare them with.
    pub unchecked: Vec<usize>,
    /// The other solutions, in index order.
    pub failures: Vec<(usize, Judgement)>,
    pub usages: HashMap<usize, Usage>,
}

pub struct Answer {
    pub author: usize,
    pub bytes: Vec<u8>,
}

/// A solution's failure, as it is shown.
pub struct Disagreement {
    pub label: String,
    /// The solution whose output was used as the answer.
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
        Self { evaluator, solutions, stored_failures: BTreeMap::new(), brute_force: None, may_be_slow: Vec::new() }
    }

    pub fn set_up(
        engine: &Engine,
        puzzle: &'a Puzzle,
        solutions: impl IntoIterator<Item = &'a Solution>,
        policy: Policy,
    ) -> Result<Result<Self, CompileError>> {
        let BuiltPuzzle { evaluator, solutions: all, .. } = engine.prepare(puzzle, solutions, policy)?;
        let mut solutions = Vec::new();
        for built in all {
            match built.program {
                Ok(program) => solutions.push((built.solution, program)),
                Err(not_run) if built.solution.may_get(not_run.verdict) => {}
                Err(NotRun { verdict: Verdict::Ce, cause }) => {
                    return Ok(Err(CompileError { label: puzzle.label(built.solution), message: cause }));
                }
                Err(not_run) => return Err(Error::Message(not_run.cause)),
            }
        }
        if solutions.is_empty() {
            return Err(Error::message(format!("{} has no solution to run", puzzle.name)));
        }
        Ok(Ok(Self::new(evaluator, solutions)))
    }

    pub fn solution(&self, index: usize) -> &'a Solution {
        self.solutions[index].0
    }

    pub fn all_solutions(&self) -> Vec<usize> {
        (0..self.solutions.len()).collect()
    }

    pub fn is_trusted(&self, index: usize) -> bool {
        self.evaluator.puzzle.trusts(self.solution(index)) && !self.stored_failures.contains_key(&index)
    }

    /// Whether an answer from this solution needs no second opinion.
    pub fn is_reference(&self, index: usize) -> bool {
        self.brute_force == Some(index)
            || self.evaluator.puzzle.authoring.reference.as_ref() == Some(&self.solution(index).name)
    }

    /// Lets each solution that is named as a brute force be slow. Without a reference, the first that is still trusted
    /// becomes one. So this comes after the stored cases have been tried. The solution `under_test` is left out.
    pub fn recognise_brute_forces(&mut self, under_test: Option<&str>) {
        let is_brute_force = |&index: &usize| {
            is_named_brute_force(self.solution(index)) && under_test != Some(&self.solution(index).name)
        };
        let named = Vec::from_iter(self.all_solutions().into_iter().filter(is_brute_force));
        // One solution alone is the one under test, whatever it is called.
        if named.len() < self.solutions.len() {
            let has_reference = self.evaluator.puzzle.authoring.reference.is_some();
            self.brute_force = named.iter().copied().find(|&index| !has_reference && self.is_trusted(index));
            self.may_be_slow = named;
        }
    }

    pub fn may_get(&self, index: usize, verdict: Verdict) -> bool {
        self.solution(index).may_get(verdict)
            || self.may_be_slow.contains(&index) && [Verdict::Tle, Verdict::Mle].contains(&verdict)
    }

    pub fn trusted(&self) -> Vec<usize> {
        (0..self.solutions.len()).filter(|&index| self.is_trusted(index)).collect()
    }

    /// Runs the `asked` solutions. The answer is the trusted output that causes the fewest unexpected failures.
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
            let judgement = self.evaluator.evaluate(worker, &self.solutions[index].1, &trial.keeping_output())?;
            agreement.usages.extend(judgement.usage.map(|usage| (index, usage)));
            match judgement.outcome {
                Outcome::Accepted => agreement.accepted.push(index),
                Outcome::NoAnswer => unanswered.push((index, judgement)),
                _ => agreement.failures.push((index, judgement)),
            }
        }

        let mut best: Option<Candidate> = None;
        // Where the brute force does not finish, the others are still compared with one another.
        let brute_force = self.brute_force.filter(|&wanted| unanswered.iter().any(|(index, _)| *index == wanted));
        let may_answer = |index: usize| brute_force.map_or(is_trusted(index), |brute_force| brute_force == index);
        for (position, (author, run)) in unanswered.iter().enumerate().filter(|(_, (index, _))| may_answer(*index)) {
            let answered = trial.answered(run.output.as_deref().unwrap_or_default());
            let mut failures = Vec::new();
            for (index, earlier) in &unanswered {
                let judgement = self.evaluator.reconsider(worker, &self.solutions[*index].1, earlier, &answered)?;
                if judgement.outcome != Outcome::Accepted {
                    failures.push((*index, judgement));
                }
            }
            let penalty = self.penalty_of(*author, &failures);
            if best.as_ref().is_none_or(|best| penalty < best.penalty) {
                best = Some(Candidate { position, failures, penalty });
            }
            if penalty == Penalty::default() {
                break;
            }
        }

        let ended_normally = Vec::from_iter(unanswered.iter().map(|(index, _)| *index));
        let Some(Candidate { position, failures, .. }) = best else {
            return Ok(Agreement { unchecked: ended_normally, ..agreement });
        };
        let (author, run) = unanswered.swap_remove(position);
        agreement.answer = Some(Answer { author, bytes: run.output.unwrap_or_default() });
        let has_passed = |index: &usize| failures.iter().all(|(failed, _)| failed != index);
        agreement.accepted.extend(ended_normally.into_iter().filter(has_passed));
        agreement.failures.extend(failures);
        agreement.failures.sort_unstable_by_key(|(index, _)| *index);
        Ok(agreement)
    }

    fn penalty_of(&self, author: usize, failures: &[(usize, Judgement)]) -> Penalty {
        let is_unusable =
            failures.iter().any(|(index, judgement)| *index == author || judgement.verdict() == Verdict::Je);
        Penalty { is_unusable, surprises: failures.iter().filter(|failure| self.is_surprise(failure)).count() }
    }

    fn is_surprise(&self, (index, judgement): &(usize, Judgement)) -> bool {
        !self.may_get(*index, judgement.verdict())
    }

    /// The first failure that `expect` does not allow.
    pub fn surprise<'g>(&self, agreement: &'g Agreement) -> Option<&'g (usize, Judgement)> {
        agreement.failures.iter().find(|failure| self.is_surprise(failure))
    }

    /// A problem with a generated input or its answer that is not a solution's fault.
    pub fn fault_in(&self, agreement: &Agreement) -> Option<String> {
        let judge_error = agreement.failures.iter().find(|(_, judgement)| judgement.verdict() == Verdict::Je);
        let Some((index, judgement)) = judge_error else { return self.flaw_in_answer(agreement) };
        let cause = judgement.message.as_deref().unwrap_or_default();
        Some(match judgement.outcome {
            Outcome::InvalidInput => format!("the generator printed an input that is not valid: {cause}"),
            _ => format!("{} could not be judged: {cause}", self.solution(*index).name),
        })
    }

    /// Why the answer cannot be saved: the solution that gave it would then fail.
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

    /// `author` is the solution that gave the answer, if there was one.
    pub fn disagreement(
        &self,
        engine: &Engine,
        (index, judgement): (usize, Judgement),
        author: Option<usize>,
        case: &Case,
    ) -> Disagreement {
        let author = author.filter(|&author| author != index && judgement.outcome == Outcome::Rejected);
        let against = author.map(|author| self.solution(author).name.clone());
        let label = self.evaluator.puzzle.label(self.solution(index));
        Disagreement { label, against, result: engine.result(judgement, case) }
    }
}

/// An output that is tried as the answer. `position` is its index among the unanswered runs.
struct Candidate {
    position: usize,
    failures: Vec<(usize, Judgement)>,
    penalty: Penalty,
}

/// How badly an output does as the answer.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
struct Penalty {
    /// The answer's own author fails it, or the checker reports an error.
    is_unusable: bool,
    surprises: usize,
}
