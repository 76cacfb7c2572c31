//! The solution under study: its builds, and how one is run on an input.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::Failure;
use crate::build::{Program, Variant};
use crate::compare::compare;
use crate::config::Compiler;
use crate::engine::{BuildList, BuiltPuzzle, Engine, Policy};
use crate::error::{Error, Result};
use crate::judging::{Crash, Evaluator, Example, Judgement, Outcome, Trial, Worker};
use crate::puzzle::Solution;
use crate::puzzle::{Limits, Puzzle};
use crate::report::formats::clip_end;
use crate::scoring::Verdict;
use crate::search::Consensus;

/// A program that has not ended at this multiple of the time limit is called stuck.
pub const PATIENCE: u32 = 10;

pub struct Subject<'a> {
    pub engine: &'a Engine,
    pub failure: &'a Failure<'a>,
    pub whole: Example,
    pub deadline: Instant,
}

pub struct Build<'a> {
    pub evaluator: Evaluator<'a>,
    pub program: Arc<Program>,
}

/// One run, judged against the answer if there is one.
pub struct Attempt {
    pub judgement: Judgement,
    /// `None` if the program did not end normally, or if only a checker or an interactor saw its output.
    pub output: Option<Vec<u8>>,
    pub trace: Option<Crash>,
}

impl<'a> Subject<'a> {
    pub fn new(engine: &'a Engine, failure: &'a Failure<'a>, deadline: Instant) -> Result<Self> {
        let trial = Trial::standalone(failure.case);
        let input = trial.read_input(failure.puzzle)?;
        let answer = trial.has_answer().then(|| trial.read_answer(failure.puzzle)).transpose()?;
        Ok(Self { engine, failure, whole: Example { input, answer }, deadline })
    }

    pub fn has_time(&self) -> bool {
        Instant::now() < self.deadline
    }

    pub fn trial(&self) -> Trial<'a> {
        Trial::standalone(self.failure.case)
    }

    /// Builds side by side. Where there is no program, gives the cause.
    pub fn build_all(&self, policies: &[Policy]) -> Result<Vec<Result<Build<'a>, String>>> {
        let Failure { puzzle, solution, .. } = *self.failure;
        let lists = Vec::from_iter(policies.iter().map(|&policy| BuildList::new(puzzle, [solution], policy)));
        let build = |BuiltPuzzle { evaluator, mut solutions, .. }: BuiltPuzzle<'a>| {
            Ok(Build { evaluator, program: solutions.remove(0).program.map_err(|not_run| not_run.cause)? })
        };
        Ok(self.engine.prepare_all(&lists, &[])?.0.into_iter().map(build).collect())
    }

    pub fn build(&self, policy: Policy) -> Result<Result<Build<'a>, String>> {
        Ok(self.build_all(&[policy])?.remove(0))
    }

    /// The usual program, under other limits.
    pub fn with_limits(&self, limits: fn(&Puzzle) -> Limits) -> Result<Build<'a>> {
        self.build(Policy { limits, has_raised_limit: true, ..self.engine.policy })?.map_err(Error::Message)
    }

    pub fn patient(&self) -> Result<Build<'a>> {
        self.with_limits(|Puzzle { rules, .. }| Limits { time: rules.limits.time * PATIENCE, ..rules.limits })
    }

    /// The policy for a build without checks, which may still be slow.
    pub fn variant(&self, variant: Variant) -> Policy {
        Policy { debug: false, variant: Some(variant), ..self.engine.policy.checked() }
    }

    pub fn run_alone(&self, build: &Build, example: &Example) -> Result<Attempt> {
        self.engine.workers.alone(|worker| self.run(worker, (&build.evaluator, &build.program), example, Duration::MAX))
    }

    /// `cutoff` lowers the time limit.
    pub fn run(
        &self,
        worker: &mut Worker,
        (evaluator, program): (&Evaluator, &Program),
        example: &Example,
        cutoff: Duration,
    ) -> Result<Attempt> {
        let rules = &self.failure.puzzle.rules;
        let unanswered = self.trial().with_input(&example.input).once().cut_off_at(cutoff);
        let trial = example.answer.as_ref().map_or(unanswered, |answer| unanswered.answered(answer));
        let is_dialogue = rules.interactor.is_some() || rules.passes.is_some();
        let mut run = evaluator.evaluate(worker, program, &if is_dialogue { trial } else { trial.keeping_output() })?;
        let trace = run.evidence.as_mut().and_then(|evidence| evidence.trace.take()).map(|trace| *trace);
        let is_unjudged = run.outcome == Outcome::NoAnswer && trial.has_answer();
        let judgement = is_unjudged.then(|| evaluator.reconsider(worker, program, &run, &trial)).transpose()?;
        Ok(Attempt { output: run.output.take(), judgement: judgement.unwrap_or(run), trace })
    }

    /// The first other solution that is trusted and wanted, unless it is wrong on a stored case.
    pub fn passing_solution(&self, is_wanted: impl Fn(&Solution) -> bool) -> Result<Option<Consensus<'a>>> {
        let (engine, Failure { puzzle, solution, others, .. }) = (self.engine, self.failure);
        let found = others.iter().find(|other| other.name != solution.name && puzzle.trusts(other) && is_wanted(other));
        let Some(other) = found else { return Ok(None) };
        let mut consensus = match Consensus::set_up(engine, puzzle, [other], engine.policy.for_new_inputs()) {
            Ok(Ok(consensus)) => consensus,
            Err(error) if engine.host.cancel.is_set() => return Err(error),
            _ => return Ok(None),
        };
        consensus.try_on_stored_cases(engine, &[0], &puzzle.cases)?;
        Ok(consensus.is_trusted(0).then_some(consensus))
    }

    pub fn is_same_output(&self, one: &[u8], other: &[u8]) -> bool {
        let rules = self.trial().comparison(self.failure.puzzle);
        one == other || compare(&mut &*one, &mut &*other, rules).is_ok_and(|difference| difference.is_none())
    }

    /// How two runs differ, in words. A run that met a limit shows nothing, since that depends on the machine.
    pub fn difference(&self, one: &Attempt, other: &Attempt) -> Option<[String; 2]> {
        let verdicts = [one, other].map(|attempt| attempt.judgement.verdict());
        if verdicts.iter().any(|verdict| [Verdict::Tle, Verdict::Mle, Verdict::Je].contains(verdict)) {
            return None;
        }
        match (&one.output, &other.output) {
            (Some(one), Some(other)) if !self.is_same_output(one, other) => {
                let rules = self.trial().comparison(self.failure.puzzle);
                let mismatch = compare(&mut &one[..], &mut &other[..], rules).ok()??.mismatch;
                let line = |text: &str| format!("line {} of the output is `{}`", mismatch.line, clip_end(text, 40));
                Some([line(&mismatch.expected), line(&mismatch.actual)])
            }
            _ => (verdicts[0] != verdicts[1]).then(|| [one, other].map(Attempt::in_words)),
        }
    }
}

impl Attempt {
    pub fn in_words(&self) -> String {
        match self.judgement.outcome {
            Outcome::Failed(failure) => format!("it {failure}"),
            Outcome::Accepted => "it passes".to_owned(),
            Outcome::Rejected => "its output is wrong".to_owned(),
            _ => "it ends normally".to_owned(),
        }
    }
}

/// The builds that several experiments use. Each is made when it is first needed.
pub struct Builds<'a> {
    pub plain: Build<'a>,
    checked: OnceLock<Result<Build<'a>, String>>,
    /// For C and C++, if the compiler can make them: one with zeros in new variables, and one with junk.
    filled: OnceLock<Option<[Build<'a>; 2]>>,
}

impl<'a> Builds<'a> {
    pub fn new(subject: &Subject<'a>) -> Result<Self> {
        let plain = subject.build(subject.engine.policy)?.map_err(Error::Message)?;
        Ok(Self { plain, checked: OnceLock::new(), filled: OnceLock::new() })
    }

    pub fn is_c(&self) -> bool {
        Compiler::of(&self.plain.program.language.compile) == Compiler::Gcc
    }

    /// Makes all the builds at once, so that they share the cores.
    pub fn prepare_all(&self, subject: &Subject<'a>) -> Result<()> {
        if self.is_c() && self.filled.get().is_none() {
            let policies =
                [stoppable(subject), subject.variant(Variant::ZeroFilled), subject.variant(Variant::JunkFilled)];
            let mut filled = subject.build_all(&policies)?;
            _ = self.checked.set(filled.remove(0));
            _ = self.filled.set(Vec::from_iter(filled.into_iter().flatten()).try_into().ok());
        }
        Ok(())
    }

    pub fn filled(&self) -> Option<&[Build<'a>; 2]> {
        self.filled.get()?.as_ref()
    }

    pub fn checked(&self, subject: &Subject<'a>) -> Result<&Result<Build<'a>, String>> {
        if let Some(built) = self.checked.get() {
            return Ok(built);
        }
        // A Rust program with modules in other files cannot be built from a copy.
        let built = match subject.build(stoppable(subject))? {
            Err(_) if !self.is_c() => subject.build(subject.engine.policy.checked())?,
            built => built,
        };
        Ok(self.checked.get_or_init(|| built))
    }
}

fn stoppable(subject: &Subject) -> Policy {
    Policy { variant: Some(Variant::Stoppable), ..subject.engine.policy.checked() }
}
