//! Judging one program on one case, and choosing which to judge.

mod batch;
mod checker;
mod interactive;
pub mod plan;
mod relay;
mod trial;
mod verdict;

use std::sync::Arc;

use crate::build::Program;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::puzzle::{Protocol, Puzzle};
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;
use crate::process::{Breach, Job, Runner};
use crate::sys::Host;
pub use trial::{Data, Trial, head};
pub use verdict::{is_near_miss, was_killed};

/// What one worker runs programs with. The two sides of a dialogue run at once.
pub struct Station {
    pub solution: Runner,
    pub helper: Runner,
}

impl Station {
    pub fn new(host: &Arc<Host>) -> Self {
        Self { solution: Runner::new(host), helper: Runner::new(host) }
    }
}

/// A checker or an interactor, built.
pub struct Examiner {
    pub program: Arc<Program>,
    pub protocol: Protocol,
}

/// A puzzle with its helpers built: all that it takes to judge a program.
pub struct Kit<'a> {
    pub puzzle: &'a Puzzle,
    pub checkers: Vec<Examiner>,
    pub interactor: Option<Examiner>,
    pub validator: Option<Arc<Program>>,
}

impl Kit<'_> {
    /// The builds of [`Puzzle::helper_sources`].
    pub fn helpers(&self) -> impl Iterator<Item = &Arc<Program>> {
        self.checkers.iter().chain(&self.interactor).map(|examiner| &examiner.program).chain(&self.validator)
    }

    /// Whatever goes wrong on the judge's side is JE. `None` if the run was cancelled.
    pub fn judge(&self, station: &mut Station, program: &Program, trial: &Trial) -> Option<CaseResult> {
        let judged = match (trial.options.and_then(|options| options.fault.as_ref()), &self.interactor) {
            (Some(fault), _) => Err(Error::message(fault)),
            (None, Some(interactor)) => interactive::judge(self, station, program, interactor, trial),
            (None, None) => batch::judge(self, station, program, trial),
        };
        judged.map_or_else(|error| judge_error(trial, &error), Some)
    }

    /// Runs a program with no answer to hold it to. The result is AC if it ended well.
    pub fn capture(&self, station: &mut Station, program: &Program, trial: &Trial) -> Result<(CaseResult, Vec<u8>)> {
        batch::capture(self, station, program, trial)
    }

    /// Judges what [`Self::capture`] gave against the trial's answer.
    pub fn check(&self, station: &mut Station, ran: &CaseResult, output: &[u8], trial: &Trial) -> Result<CaseResult> {
        batch::check(self, station, ran, output, trial)
    }

    /// Why the input is not valid, if it is not.
    pub fn objection(&self, station: &mut Station, input: Data) -> Result<Option<String>> {
        let Some(validator) = &self.validator else { return Ok(None) };
        let (mut input, _) = input.open(self.puzzle.decoding)?;
        let job = Job::new(&validator.command, self.puzzle.helper_limits.run);
        let (execution, said) = station.helper.stage_for(job.command)?.capture(&job, &mut input, 1 << 10)?;
        match execution.outcome() {
            Ok(0 | 42) => Ok(None),
            Ok(code) => {
                let said = execution.stderr.show(&validator.language.crash).unwrap_or_else(|| escape::block(said));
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

pub fn judge_error(trial: &Trial, error: &Error) -> Option<CaseResult> {
    let result = CaseResult::not_run(trial.name, Verdict::Je, Some(escape::block(error.to_string())));
    (!matches!(error, Error::Cancelled)).then_some(CaseResult { evidence: Some(Box::default()), ..result })
}
