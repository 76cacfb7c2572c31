//! The one way to judge a program on a case. Every command goes through [`Evaluator::evaluate`].

mod batch;
mod checker;
mod crash;
mod diagnosis;
mod evidence;
mod generator;
mod group_grader;
mod interactive;
mod judgement;
mod named_files;
mod passes;
mod protocol;
mod signs;
mod trial;
mod turns;
mod validation;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::build::Program;
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Existing};
use crate::process::{AbnormalEnd, Job};
use crate::puzzle::{Limits, NamedFiles, Protocol, Puzzle};
use crate::scoring::Verdict;

pub use evidence::{Evidence, head};
pub use generator::generate;
pub use judgement::{Failure, Judgement, Outcome};
pub use trial::{GeneratedInput, Trial};
pub use turns::Turns;
pub use validation::ValidatorProgram;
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
    pub validators: Vec<ValidatorProgram>,
    /// One of a package's validators is left out, because its language is not installed.
    pub lacks_a_validator: bool,
    pub group_grader: Option<Arc<Program>>,
}

/// All that it takes to judge a program on one puzzle's cases.
pub struct Evaluator<'a> {
    pub puzzle: &'a Puzzle,
    /// The limits for the solutions, which a command may have raised above the puzzle's.
    pub limits: Limits,
    /// The time limit is far above the real one, so a run that exceeds it needs no rerun.
    has_raised_limit: bool,
    helpers: Helpers,
    named_files: NamedFiles,
    /// One for each case, if there is a validator.
    validities: Vec<trial::Validity>,
    /// A checker or an interactor has passed its limits with nothing beside it, so crowding is not why it does.
    helper_failed_alone: AtomicBool,
}

impl<'a> Evaluator<'a> {
    pub fn new(puzzle: &'a Puzzle, helpers: Helpers, limits: Limits, has_raised_limit: bool) -> Self {
        let validated = if helpers.validators.is_empty() { 0 } else { puzzle.cases.len() };
        let validities = std::iter::repeat_with(OnceLock::new).take(validated).collect();
        Self {
            puzzle,
            limits,
            has_raised_limit,
            helpers,
            named_files: puzzle.named_files(),
            validities,
            helper_failed_alone: AtomicBool::new(false),
        }
    }

    /// The puzzle's case at `index`.
    pub fn trial(&self, index: usize) -> Trial<'_> {
        let case = &self.puzzle.cases[index];
        // One that was generated was validated then.
        Trial::of(case, index, self.validities.get(index).filter(|_| case.generator_call().is_none()))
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
        let trial = &self.complete(trial, program);
        if let Some(objection) = self.objection(worker, trial)? {
            return Ok(objection);
        }
        let judge = |worker: &mut Worker, program: &Program| {
            let one_pass = |worker: &mut Worker, trial: &Trial| match &self.helpers.interactor {
                Some(interactor) => interactive::judge(self, worker, program, interactor, trial),
                None => batch::judge(self, worker, program, trial),
            };
            self.with_rerun(worker, trial, is_needed, |worker, trial| match self.puzzle.rules.passes {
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

    /// A solution's job, whatever its input.
    pub fn job_for<'p>(&self, program: &'p Program) -> Job<'p> {
        let limits = Limits { time: program.language.time_limit(self.limits.time), ..self.limits };
        let job = Job::under_rules(&self.puzzle.rules, &program.command, limits);
        // The stack must end before the memory does, so that a sanitizer can say where the recursion is.
        let stack = (job.stack / 8 * 7).saturating_sub(crash::SANITIZER_MEMORY).max(job.stack / 2);
        if program.checked.is_some() { Job { errors_kept: crash::LONGEST_REPORT, stack, ..job } } else { job }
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
        let mut job = trial.job_in(folder, program, self.job_for(program))?;
        let mut stdin =
            named_files::set_up(&self.named_files, folder, trial.input.open(self.puzzle.rules.decoding)?.0, &mut job)?;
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
        let trial = &self.complete(trial, program);
        self.with_rerun(worker, trial, &|| true, |worker, trial| batch::check_kept(self, worker, earlier, trial))
    }

    /// The rule for reruns: a failure that the machine may have caused is tried again alone, and that result stands.
    fn with_rerun(
        &self,
        worker: &mut Worker,
        trial: &Trial,
        is_needed: &dyn Fn() -> bool,
        attempt: impl Fn(&mut Worker, &Trial) -> Result<Judgement>,
    ) -> Result<Judgement> {
        let attempt = |worker: &mut Worker, trial: &Trial| {
            let judgement = attempt(worker, trial).and_then(|judgement| {
                if self.could_be_full_disk(&judgement) {
                    let scratch = worker.helper.host.scratch();
                    files::check_room(scratch).file("rely on this run, since there is no room in", scratch)?;
                }
                Ok(judgement)
            });
            Ok::<_, Error>(
                judgement.or_else(Judgement::of_error)?.scored(self.puzzle.rules.points_rule_of(trial.options)),
            )
        };
        let (first, had_company) = worker.beside_others(|worker| attempt(worker, trial));
        let first = first?;
        // The files of another run may have filled the disk, and be gone by now.
        let may_have_shared_full_disk = had_company
            && (first.outcome == Outcome::JudgeError || self.could_be_full_disk(&first))
            && files::is_short_of_room(worker.helper.host.scratch());
        let is_in_doubt = || match first.outcome {
            _ if may_have_shared_full_disk => true,
            Outcome::Failed(Failure::Stopped(AbnormalEnd::Idle(_)) | Failure::Deadlock(_)) => true,
            Outcome::Failed(Failure::Stopped(AbnormalEnd::Cpu(_))) if self.has_raised_limit => false,
            Outcome::Failed(Failure::Stopped(AbnormalEnd::Cpu(limit))) if trial.cutoff == Some(limit) => false,
            Outcome::Failed(Failure::Stopped(abnormal_end)) => {
                first.is_near_miss() || had_company && abnormal_end.could_be_crowding()
            }
            Outcome::HelperStopped(abnormal_end) => {
                had_company && abnormal_end.could_be_crowding() && !self.helper_failed_alone.load(Relaxed)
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
            self.helper_failed_alone.fetch_or(matches!(second.outcome, Outcome::HelperStopped(_)), Relaxed);
            Ok(second)
        })
    }

    /// Whether a write that failed could have led to this outcome. Most programs do not notice such a failure.
    fn could_be_full_disk(&self, judgement: &Judgement) -> bool {
        let output_is_a_file = self.named_files.output().is_some()
            || self.helpers.interactor.is_some()
            || self.puzzle.rules.passes.is_some();
        match judgement.verdict() {
            Verdict::Wa | Verdict::NoAns => output_is_a_file,
            verdict => verdict == Verdict::Re,
        }
    }

    /// What the checkers or the comparison say of an output that no solution gave.
    pub fn check_output(&self, worker: &mut Worker, trial: &Trial, output: Vec<u8>) -> Result<Judgement> {
        let earlier = Judgement { output: Some(output), ..Judgement::new(Outcome::NoAnswer, None) };
        self.with_rerun(worker, trial, &|| true, |worker, trial| batch::check_kept(self, worker, &earlier, trial))
    }

    /// An input that is none of the puzzle's cases is judged as they usually are.
    fn complete<'t>(&'t self, trial: &Trial<'t>, program: &'t Program) -> Trial<'t> {
        let options = trial.options.or(self.puzzle.rules.usual_options.as_deref());
        Trial { options, submitted: &program.working_files, ..*trial }
    }
}
