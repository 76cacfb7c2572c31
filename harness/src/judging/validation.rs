//! Whether a case can be judged at all.

use std::ffi::OsString;
use std::sync::Arc;

use super::trial::{Data, Trial};
use super::{Evaluator, Judgement, Outcome, Worker, checker, named_files, signs};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::process::{AbnormalEnd, Job};
use crate::puzzle::Validator;
use crate::text::{SearchableText, escape};

const INPUT_FILE: &str = "input-to-validate";

const PRINTED_BYTES: u64 = 1 << 10;

pub struct ValidatorProgram {
    pub program: Arc<Program>,
    pub settings: Validator,
}

impl Evaluator<'_> {
    /// A JE judgement if no solution can be judged on the case. The validators run only once for each case.
    pub fn objection(&self, worker: &mut Worker, trial: &Trial) -> Result<Option<Judgement>> {
        let (are_optional, is_interactive) = (self.puzzle.rules.are_files_optional, self.helpers.interactor.is_some());
        let conflict = named_files::conflict(&self.named_files, are_optional, is_interactive);
        if let Some(fault) = trial.options.and_then(|options| options.fault.as_deref()).or(conflict) {
            return Judgement::of_error(Error::message(fault)).map(Some);
        }
        let Some(validity) = trial.validity.filter(|_| !self.helpers.validators.is_empty()) else { return Ok(None) };
        let objection = validity.get_or_init(|| match self.why_invalid(worker, trial) {
            Ok(None) => None,
            Ok(Some(why)) => Some(Box::new(invalid_input(trial, &why))),
            Err(error) => Judgement::of_error(error).ok().map(Box::new),
        });
        if worker.is_cancelled() { Err(Error::Cancelled) } else { Ok(objection.as_deref().cloned()) }
    }

    /// The message of the first validator that rejects the input.
    pub fn why_invalid(&self, worker: &mut Worker, trial: &Trial) -> Result<Option<String>> {
        for validator in &self.helpers.validators {
            if let Some(why) = self.run_validator(worker, validator, trial)? {
                let Validator { optional, name, .. } = &validator.settings;
                return Ok(Some(if *optional { format!("{}: {why}", escape::line(name)) } else { why }));
            }
        }
        Ok(None)
    }

    pub fn has_validators(&self) -> bool {
        !self.helpers.validators.is_empty()
    }

    /// False if a validator was left out because its language is not installed.
    pub fn has_all_validators(&self) -> bool {
        !self.helpers.lacks_a_validator
    }

    fn run_validator(
        &self,
        worker: &mut Worker,
        validator: &ValidatorProgram,
        trial: &Trial,
    ) -> Result<Option<String>> {
        let ValidatorProgram { program, settings } = validator;
        let (mut command, mut args) =
            (program.command.clone(), Vec::from_iter(settings.takes_file.then(|| OsString::from(INPUT_FILE))));
        if let Some(options) = trial.options.filter(|_| settings.takes_args) {
            let given = &options.validator_args;
            let words = given.for_all.iter().chain(given.by_name.get(&settings.name).into_iter().flatten());
            args.extend(words.chain(options.args.iter()).map(OsString::from));
            given.variables.iter().for_each(|(name, value)| command.set_variable(name, value));
        }
        let job = Job { args, ..Job::new(&command, self.puzzle.rules.helper_limits.run) };
        let open = || trial.open_input(self.puzzle);
        let (execution, printed) = worker.run_helper(&job, PRINTED_BYTES, |folder| {
            trial.copy_files(program, folder)?;
            if settings.takes_file {
                checker::write(&folder.join(INPUT_FILE), &mut open()?)?;
            }
            open()
        })?;
        let has_lost_a_thread = || signs::has_lost_a_thread(&execution.stderr, program, &|| SearchableText::of([]));
        match execution.exit_code() {
            Ok(code) if settings.accepting.contains(&code) && !has_lost_a_thread() => Ok(None),
            Ok(code) => {
                let said = execution.stderr.show(&program.language.crash).unwrap_or_else(|| escape::block(printed));
                Ok(Some(if said.is_empty() { format!("exit code {code}") } else { said }))
            }
            // An assertion is a usual way to reject.
            Err(abnormal_end @ AbnormalEnd::Signal(_)) => {
                Ok(Some(execution.stderr.show(&[]).unwrap_or_else(|| format!("it {abnormal_end}"))))
            }
            Err(abnormal_end) => Err(Error::message(format!("the validator {abnormal_end}"))),
        }
    }
}

fn invalid_input(trial: &Trial, why: &str) -> Judgement {
    let message = match trial.input {
        Data::File(path) => format!("{} is not a valid input: {why}", escape::path(path)),
        Data::Bytes(_) | Data::Verbatim(_) => why.to_owned(),
    };
    Judgement { evidence: Some(Box::default()), ..Judgement::new(Outcome::InvalidInput, Some(message)) }
}
