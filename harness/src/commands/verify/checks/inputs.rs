//! Validates the inputs, and tests the validators on inputs that are known to be valid or invalid.

use std::collections::{BTreeSet, HashSet};

use super::Subject;
use crate::cache::Digest;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::Result;
use crate::files;
use crate::judging::Trial;
use crate::puzzle::{Case, HelperTest};

/// Reports the cases that could not be read or generated.
pub fn faulty(Subject { puzzle, .. }: &Subject) -> Result<Vec<Finding>> {
    Ok(puzzle.cases.iter().filter_map(|case| Some(Level::Error.finding(case.fault()?).on_case(&case.name))).collect())
}

pub fn invalid(subject: &Subject) -> Result<Vec<Finding>> {
    if subject.puzzle.all_validators().next().is_none() {
        return Ok(vec![Level::Note.finding("it has no input validator, so its inputs are not checked")]);
    }
    let mut seen = HashSet::new();
    let is_new = |case: &&Case| {
        let options = case.options.as_ref().map(|own| (&own.validator_args, &own.args, &own.files, &own.embedded));
        seen.insert(Digest::of((files::stamp(&case.input), options)))
    };
    let cases = Vec::from_iter(subject.puzzle.cases.iter().filter(|case| case.fault().is_none()).filter(is_new));
    let mut findings = subject.each(&cases, |worker, case| {
        let message = match subject.evaluator().why_invalid(worker, &Trial::standalone(case)) {
            Ok(why) => why.map(|why| format!("its input is not valid: {why}")),
            Err(error) => Some(format!("its input could not be validated: {error}")),
        };
        Ok(message.map(|message| Level::Error.finding(message).on_case(&case.name)))
    })?;
    if !subject.evaluator().has_all_validators() {
        findings.push(Level::Error.finding("an input validator cannot be run, so the inputs are not fully checked"));
    }
    Ok(findings)
}

pub fn failed_helper_tests(subject: &Subject) -> Result<Vec<Finding>> {
    let evaluator = subject.evaluator();
    let mut helper_tests = Vec::from_iter(&subject.puzzle.authoring.helper_tests);
    helper_tests.retain(|test| test.output.is_none() && evaluator.has_validators());
    subject.each(&helper_tests, |worker, HelperTest { case, is_valid, .. }| {
        let finding = match (evaluator.why_invalid(worker, &Trial::standalone(case))?, is_valid) {
            (Some(why), true) => Level::Error.finding(format!("this valid input is rejected: {why}")),
            (None, false) if evaluator.has_all_validators() => {
                Level::Error.finding("every validator accepts this invalid input")
            }
            (None, false) => Level::Warning.finding("every validator that could be run accepts this invalid input"),
            _ => return Ok(None),
        };
        Ok(Some(finding.on_case(&case.name)))
    })
}

pub fn args_for_unknown_validators(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.evaluator().puzzle;
    let options = puzzle.cases.iter().filter_map(|case| case.options.as_ref());
    let mut names = BTreeSet::from_iter(options.flat_map(|options| options.validator_args.by_name.keys()));
    names.retain(|&name| puzzle.all_validators().all(|validator| validator.name != *name));
    let finding =
        |name| Level::Warning.finding(format!("there are arguments for `{name}`, which is not an input validator"));
    Ok(names.into_iter().map(finding).collect())
}
