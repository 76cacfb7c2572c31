//! Whether a case can be judged at all.

use std::ffi::OsString;
use std::sync::Arc;

use super::judgement::{Judgement, Outcome};
use super::trial::{Data, Trial};
use super::worker::Worker;
use super::{Evaluator, checker, named_files, signs};
use crate::build::Program;
use crate::error::{Error, Result};
use crate::files;
use crate::process::{AbnormalEnd, Job};
use crate::puzzle::Validator;
use crate::text::escape;
use crate::text::searchable::SearchableText;

/// For a validator that takes the input as a file.
const INPUT_FILE: &str = "input-to-validate";

const PRINTED_BYTES: u64 = 1 << 10;

pub struct ValidatorProgram {
    pub program: Arc<Program>,
    pub terms: Validator,
}

impl Evaluator<'_> {
    /// Why no solution can be judged on the case. The validators are asked once, however many solutions there are.
    pub fn objection(&self, worker: &mut Worker, trial: &Trial) -> Result<Option<Judgement>> {
        if let Some(fault) = trial.options.and_then(|options| options.fault.as_ref()) {
            return Judgement::of_error(Error::message(fault)).map(Some);
        }
        if let Some(conflict) = named_files::conflict(&self.named_files, self.helpers.interactor.is_some()) {
            return Judgement::of_error(Error::message(conflict)).map(Some);
        }
        let Some(validity) = trial.validity.filter(|_| !self.helpers.validators.is_empty()) else { return Ok(None) };
        let objection = validity.get_or_init(|| match self.why_invalid(worker, trial) {
            Ok(None) => None,
            Ok(Some(why)) => Some(Box::new(invalid_input(trial, &why))),
            Err(error) => Judgement::of_error(error).ok().map(Box::new),
        });
        if worker.is_cancelled() { Err(Error::Cancelled) } else { Ok(objection.as_deref().cloned()) }
    }

    /// What the first validator to reject the input says.
    pub fn why_invalid(&self, worker: &mut Worker, trial: &Trial) -> Result<Option<String>> {
        for validator in &self.helpers.validators {
            match self.ask(worker, validator, trial)? {
                Some(why) if validator.terms.optional => {
                    return Ok(Some(format!("{}: {why}", escape::line(&validator.terms.name))));
                }
                Some(why) => return Ok(Some(why)),
                None => {}
            }
        }
        Ok(None)
    }

    pub fn has_validators(&self) -> bool {
        !self.helpers.validators.is_empty()
    }

    /// Whether none was left out for want of its language.
    pub fn has_all_validators(&self) -> bool {
        !self.helpers.lacks_a_validator
    }

    fn ask(
        &self,
        worker: &mut Worker,
        ValidatorProgram { program, terms }: &ValidatorProgram,
        trial: &Trial,
    ) -> Result<Option<String>> {
        let (mut command, mut args) =
            (program.command.clone(), Vec::from_iter(terms.takes_file.then(|| OsString::from(INPUT_FILE))));
        if let Some(options) = trial.options.filter(|_| terms.takes_args) {
            let given = &options.validator_args;
            let words = given.for_all.iter().chain(given.by_name.get(&terms.name).into_iter().flatten());
            args.extend(words.chain(options.args.iter()).map(OsString::from));
            given.variables.iter().for_each(|(name, value)| command.set_variable(name, value));
        }
        let job = Job { args, ..Job::new(&command, self.puzzle.rules.helper_limits.run) };
        let open = || trial.open_input(self.puzzle);
        let (execution, printed) = worker.run_helper(&job, PRINTED_BYTES, |folder| {
            program.copy_working_files(folder)?;
            trial
                .options
                .and_then(|options| options.files.as_ref())
                .map_or(Ok(()), |files| files::copy_folder(files, folder))?;
            if terms.takes_file {
                checker::write(&folder.join(INPUT_FILE), &mut open()?)?;
            }
            open()
        })?;
        let has_lost_a_thread = || signs::has_lost_a_thread(&execution.stderr, program, &|| SearchableText::of([]));
        match execution.exit_code() {
            Ok(code) if terms.accepting.contains(&code) && !has_lost_a_thread() => Ok(None),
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
