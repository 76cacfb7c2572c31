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
mod many_tests;
mod named_files;
mod passes;
mod protocol;
mod rerun;
mod signs;
mod trial;
mod turns;
mod validation;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use crate::build::Program;
use crate::error::Result;
use crate::process::Job;
use crate::puzzle::{Limits, NamedFiles, Protocol, Puzzle};
use crate::scoring::Verdict;

pub use crash::{Crash, Frame};
pub use evidence::{Evidence, TestNumber, head};
pub use generator::generate;
pub use judgement::{Failure, Judgement, Outcome};
pub use many_tests::{Alone, Example, FailedCase};
pub use trial::{GeneratedInput, Trial};
pub use turns::Turns;
pub use validation::ValidatorProgram;
pub use worker::Worker;

/// A checker or an interactor.
pub struct HelperProgram {
    pub program: Arc<Program>,
    pub protocol: Protocol,
}

/// The programs besides the solution that take part in judging.
#[derive(Default)]
pub struct Helpers {
    pub checkers: Vec<HelperProgram>,
    pub interactor: Option<HelperProgram>,
    pub validators: Vec<ValidatorProgram>,
    /// One of a package's validators is left out, because its language is not installed.
    pub lacks_a_validator: bool,
    pub group_grader: Option<Arc<Program>>,
}

/// Judges programs on one puzzle's cases.
pub struct Evaluator<'a> {
    pub puzzle: &'a Puzzle,
    /// The limits for the solutions, which a command may have raised above the puzzle's.
    pub limits: Limits,
    /// The time limit is far above the real one, so a run that exceeds it needs no rerun.
    has_raised_limit: bool,
    helpers: Helpers,
    named_files: NamedFiles,
    /// The validators' result for each case. Empty if there is no validator.
    validities: Vec<trial::Validity>,
    /// A checker or an interactor exceeded its limits even when run alone, so more reruns would not help.
    helper_failed_alone: AtomicBool,
}

impl<'a> Evaluator<'a> {
    pub fn new(puzzle: &'a Puzzle, helpers: Helpers, limits: Limits, has_raised_limit: bool) -> Self {
        let validated = if helpers.validators.is_empty() { 0 } else { puzzle.cases.len() };
        let validities = std::iter::repeat_with(OnceLock::new).take(validated).collect();
        let (named_files, helper_failed_alone) = (puzzle.named_files(), AtomicBool::new(false));
        Self { puzzle, limits, has_raised_limit, helpers, named_files, validities, helper_failed_alone }
    }

    pub fn trial(&self, index: usize) -> Trial<'_> {
        let case = &self.puzzle.cases[index];
        // A generated case was validated when it was generated.
        Trial::of(case, index, self.validities.get(index).filter(|_| case.generator_call().is_none()))
    }

    /// An error on the judge's side becomes a JE judgement. Only cancellation is returned as an error.
    pub fn evaluate(&self, worker: &mut Worker, program: &Program, trial: &Trial) -> Result<Judgement> {
        self.evaluate_if_needed(worker, program, trial, &|| true)
    }

    /// Evaluates the trial, but skips it if it needs a rerun and `is_needed` is false by then.
    pub fn evaluate_if_needed(
        &self,
        worker: &mut Worker,
        program: &Program,
        trial: &Trial,
        is_needed: &dyn Fn() -> bool,
    ) -> Result<Judgement> {
        let trial = &self.complete(trial, program);
        let judge = |worker: &mut Worker, program: &Program| {
            let one_pass = |worker: &mut Worker, trial: &Trial| match &self.helpers.interactor {
                Some(interactor) => interactive::judge(self, worker, program, interactor, trial),
                None => batch::judge(self, worker, program, trial),
            };
            self.with_rerun(worker, trial, is_needed, &|worker, trial| match self.puzzle.rules.passes {
                Some(most) => passes::judge(worker, trial, most, one_pass),
                None => one_pass(worker, trial),
            })
        };
        let mut judgement = match self.objection(worker, trial)? {
            Some(objection) => objection,
            None => judge(worker, program)?,
        };
        // Time spent on tracing must not count against the solution.
        if judgement.verdict() == Verdict::Tle
            && let Some(command) = program.command.without_costly_trace()
        {
            log::debug!("{trial} is run again without tracing, which may have caused its TLE");
            judgement = judge(worker, &program.with_command(command))?;
        }
        log::debug!("{trial}: {}", judgement.verdict());
        Ok(judgement)
    }

    fn files_of<'p>(&'p self, program: &'p Program) -> named_files::Files<'p> {
        named_files::Files::of(&self.named_files, self.puzzle.rules.are_files_optional, program)
    }

    /// Whether the program may read its input from a file, or write its output to one.
    pub fn may_use_files(&self, program: &Program) -> bool {
        !self.files_of(program).are_none()
    }

    /// The job that runs a solution, without a case's arguments.
    pub fn job_for<'p>(&self, program: &'p Program) -> Job<'p> {
        let limits = Limits { time: program.language.time_limit(self.limits.time), ..self.limits };
        let job = Job::under_rules(&self.puzzle.rules, &program.command, limits);
        // The stack must end before the memory does, so that a sanitizer can say where the recursion is.
        let stack = (job.stack / 8 * 7).saturating_sub(crash::SANITIZER_MEMORY).max(job.stack / 2);
        if program.checked.is_some() { Job { errors_kept: crash::LONGEST_REPORT, stack, ..job } } else { job }
    }

    /// Puts the trial's files in an empty `folder`, for a run under another tool such as a debugger. Returns the job,
    /// and the file for its stdin, which is written in `aside`.
    pub fn prepare_external_run<'t>(
        &self,
        program: &'t Program,
        trial: &Trial<'t>,
        folder: &Path,
        aside: &Path,
    ) -> Result<(Job<'t>, PathBuf)> {
        let mut job = trial.job_in(folder, program, self.job_for(program))?;
        let mut stdin = self.files_of(program).set_up(folder, || trial.open_input(self.puzzle), &mut job)?;
        let path = aside.join("input");
        checker::write(&path, &mut stdin)?;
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
        self.with_rerun(worker, trial, &|| true, &|worker, trial| batch::check_kept(self, worker, earlier, trial))
    }

    /// Judges an output that did not come from a run.
    pub fn check_output(&self, worker: &mut Worker, trial: &Trial, output: Vec<u8>) -> Result<Judgement> {
        let earlier = Judgement { output: Some(output), ..Judgement::new(Outcome::NoAnswer, None) };
        self.with_rerun(worker, trial, &|| true, &|worker, trial| batch::check_kept(self, worker, &earlier, trial))
    }

    /// Adds the program to the trial. A trial without options gets the ones that the puzzle's cases usually have.
    fn complete<'t>(&'t self, trial: &Trial<'t>, program: &'t Program) -> Trial<'t> {
        let options = trial.options.or(self.puzzle.rules.default_case_options.as_deref());
        Trial { options, program: Some(program), ..*trial }
    }
}
