//! The one way to judge a program on a case. Every command goes through [`Evaluator::evaluate`].

mod batch;
mod checker;
mod crash;
mod evidence;
mod group_grader;
mod interactive;
mod judgement;
mod named_files;
mod passes;
mod protocol;
mod signs;
mod trial;
mod turns;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::build::Program;
use crate::files::{self, Existing};
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::named_files::NamedFiles;
use crate::model::puzzle::{Protocol, Puzzle};
use crate::model::verdict::Verdict;
use crate::model::words::Spelling;
use crate::process::{Breach, Job};
pub use evidence::head;
pub use judgement::{Failure, Judgement, Outcome};
pub use trial::{GeneratedInput, Trial, job_for};
pub use turns::Turns;
pub use worker::Worker;

/// A checker or an interactor, built.
pub struct HelperProgram {
    pub program: Arc<Program>,
    pub protocol: Protocol,
}

/// The programs besides a solution that have a say in its verdict.
#[derive(Default)]
pub struct Helpers {
    pub checkers: Vec<HelperProgram>,
    pub interactor: Option<HelperProgram>,
    pub validator: Option<Arc<Program>>,
    pub group_grader: Option<Arc<Program>>,
}

/// All that it takes to judge a program on one puzzle's cases.
pub struct Evaluator<'a> {
    pub puzzle: &'a Puzzle,
    helpers: Helpers,
    named_files: NamedFiles,
    /// One for each case, if there is a validator.
    validities: Vec<trial::Validity>,
    /// A checker or an interactor has passed its limits with nothing beside it, so crowding is not why it does.
    helper_failed_alone: AtomicBool,
}

impl<'a> Evaluator<'a> {
    pub fn new(puzzle: &'a Puzzle, helpers: Helpers) -> Self {
        let validated = if helpers.validator.is_some() { puzzle.cases.len() } else { 0 };
        let validities = std::iter::repeat_with(OnceLock::new).take(validated).collect();
        Self {
            puzzle,
            helpers,
            named_files: puzzle.named_files(),
            validities,
            helper_failed_alone: AtomicBool::new(false),
        }
    }

    /// The puzzle's case at `index`.
    pub fn trial(&self, index: usize) -> Trial<'_> {
        Trial::of(&self.puzzle.cases[index], index, self.validities.get(index))
    }

    /// Whatever goes wrong on the judge's side is in the judgement. The only error is [`Error::Cancelled`].
    pub fn evaluate(&self, worker: &mut Worker, program: &Program, trial: &Trial) -> Result<Judgement> {
        self.evaluate_if_needed(worker, program, trial, &|| true)
    }

    /// As [`Self::evaluate`], but if a second run is due and it is no longer needed, the case is skipped.
    pub fn evaluate_if_needed(
        &self,
        worker: &mut Worker,
        program: &Program,
        trial: &Trial,
        is_needed: &dyn Fn() -> bool,
    ) -> Result<Judgement> {
        if let Some(objection) = self.objection(worker, trial)? {
            return Ok(objection);
        }
        let judge = |worker: &mut Worker, program: &Program| {
            let one_pass = |worker: &mut Worker, trial: &Trial| match &self.helpers.interactor {
                Some(interactor) => interactive::judge(self, worker, program, interactor, trial),
                None => batch::judge(self, worker, program, trial),
            };
            self.beyond_doubt(worker, trial, is_needed, |worker, trial| match self.puzzle.passes {
                Some(most) => passes::judge(worker, trial, most, one_pass),
                None => one_pass(worker, trial),
            })
        };
        let judgement = judge(worker, program)?;
        // The time that tracing takes is not the solution's.
        if judgement.verdict() == Verdict::Tle
            && let Some(command) = program.command.without_costly_trace()
        {
            return judge(worker, &program.with_command(command));
        }
        Ok(judgement)
    }

    /// Lays the trial out in an empty `folder`, for a run that is not the judge's to make. Returns the job, and the
    /// file for its stdin, which is in `aside`.
    pub fn lay_out<'t>(
        &self,
        program: &'t Program,
        trial: &Trial<'t>,
        folder: &Path,
        aside: &Path,
    ) -> Result<(Job<'t>, PathBuf)> {
        let mut job = trial.job_in(folder, program, self.puzzle)?;
        let mut stdin =
            named_files::set_up(&self.named_files, folder, trial.input.open(self.puzzle.decoding)?.0, &mut job)?;
        let path = aside.join("input");
        files::write_with(&path, Existing::Keep, |file| std::io::copy(&mut stdin, file).map(drop))?;
        Ok((job, path))
    }

    /// Judges an `earlier` run that had no answer and kept its output, now that the trial has an answer.
    pub fn reconsider(
        &self,
        worker: &mut Worker,
        program: &Program,
        earlier: &Judgement,
        trial: &Trial,
    ) -> Result<Judgement> {
        if self.helpers.interactor.is_some() {
            // An interactor is given the answer too, so the dialogue could go another way.
            return self.evaluate(worker, program, trial);
        }
        self.beyond_doubt(worker, trial, &|| true, |worker, trial| batch::check_kept(self, worker, earlier, trial))
    }

    /// The rule for reruns: a failure that the machine may have caused is tried again alone, and that result stands.
    fn beyond_doubt(
        &self,
        worker: &mut Worker,
        trial: &Trial,
        is_needed: &dyn Fn() -> bool,
        attempt: impl Fn(&mut Worker, &Trial) -> Result<Judgement>,
    ) -> Result<Judgement> {
        let attempt = |worker: &mut Worker, trial: &Trial| {
            Ok::<_, Error>(
                attempt(worker, trial).or_else(Judgement::of_error)?.scored(self.puzzle.worth_of(trial.options)),
            )
        };
        let (first, had_company) = worker.beside_others(|worker| attempt(worker, trial));
        let first = first?;
        let is_in_doubt = || match first.outcome {
            Outcome::Failed(Failure::Breach(Breach::Idle(_)) | Failure::Deadlock(_)) => true,
            Outcome::Failed(Failure::Breach(breach)) => {
                first.is_near_miss() || had_company && breach.could_be_crowding()
            }
            Outcome::HelperBreach(breach) => {
                had_company && breach.could_be_crowding() && !self.helper_failed_alone.load(Relaxed)
            }
            _ => false,
        };
        if !is_in_doubt() {
            return Ok(first);
        }
        worker.alone(trial.position, |worker| {
            if !is_needed() {
                return Ok(Judgement::new(Outcome::Skipped, None));
            } else if !is_in_doubt() {
                return Ok(first.clone());
            }
            let second = attempt(worker, &Trial { is_shown: false, ..*trial })?;
            self.helper_failed_alone.fetch_or(matches!(second.outcome, Outcome::HelperBreach(_)), Relaxed);
            Ok(second)
        })
    }

    /// Why no solution can be judged on the case. The validator is asked once, however many there are.
    fn objection(&self, worker: &mut Worker, trial: &Trial) -> Result<Option<Judgement>> {
        if let Some(fault) = trial.options.and_then(|options| options.fault.as_ref()) {
            return Judgement::of_error(Error::message(fault)).map(Some);
        }
        if let Some(conflict) = named_files::conflict(&self.named_files, self.puzzle) {
            return Judgement::of_error(Error::message(conflict)).map(Some);
        }
        let (Some(validator), Some(validity)) = (&self.helpers.validator, trial.validity) else { return Ok(None) };
        let objection = validity.get_or_init(|| match self.validate(worker, validator, trial) {
            Ok(None) => None,
            Ok(Some(why)) => Some(Box::new(Judgement::of_invalid_input(trial, &why))),
            Err(error) => Judgement::of_error(error).ok().map(Box::new),
        });
        if worker.is_cancelled() { Err(Error::Cancelled) } else { Ok(objection.as_deref().cloned()) }
    }

    /// Why the input is not valid, if it is not.
    fn validate(&self, worker: &mut Worker, validator: &Program, trial: &Trial) -> Result<Option<String>> {
        let job = Job::new(&validator.command, self.puzzle.helper_limits.run);
        let (execution, printed) =
            worker.run_helper(&job, || Ok(trial.input.open(self.puzzle.decoding)?.0), 1 << 10)?;
        match execution.exit_code() {
            Ok(0 | 42) if !signs::has_lost_a_thread(&execution.stderr, validator, &|| Spelling::of([])) => Ok(None),
            Ok(code) => {
                let said = execution.stderr.show(&validator.language.crash).unwrap_or_else(|| escape::block(printed));
                Ok(Some(if said.is_empty() { format!("exit code {code}") } else { said }))
            }
            // An assertion is a usual way to reject.
            Err(breach @ Breach::Signal(_)) => {
                Ok(Some(execution.stderr.show(&[]).unwrap_or_else(|| format!("it {breach}"))))
            }
            Err(breach) => Err(Error::message(format!("the validator {breach}"))),
        }
    }
}
