//! Validates the inputs, and tests the validators on inputs that are known to be valid or invalid.

use std::collections::{BTreeSet, HashSet};
use std::io::Read;

use super::Subject;
use crate::cache::Digest;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::{IoContext, Result};
use crate::files;
use crate::judging::Trial;
use crate::puzzle::{Case, HelperTest};
use crate::spec::{Misfit, Size, Spec};
use crate::text::escape;

/// Reports the cases that could not be read or generated.
pub fn faulty(Subject { puzzle, .. }: &Subject) -> Result<Vec<Finding>> {
    Ok(puzzle.cases.iter().filter_map(|case| Some(Level::Error.finding(case.fault()?).on_case(&case.name))).collect())
}

pub fn invalid(subject: &Subject) -> Result<Vec<Finding>> {
    if subject.puzzle.all_validators().next().is_none() {
        let note = Level::Note.finding("it has no input validator or input.spec, so its inputs are not checked");
        return Ok(Vec::from_iter(subject.puzzle.spec_path().is_none().then_some(note)));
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

/// Checks the inputs against input.spec. A misfit of a guess shows only that the guess is wrong.
pub fn misfits(subject: &Subject) -> Result<Vec<Finding>> {
    let Some(path) = subject.puzzle.spec_path() else { return Ok(Vec::new()) };
    let spec = match Spec::load(path).and_then(|spec| spec.generate(1, Size::UpTo(5)).map(|_| spec)) {
        Ok(spec) => spec,
        Err(error) => return Ok(vec![Level::Error.finding(error.to_string())]),
    };
    let (level, what) =
        if spec.is_guessed() { (Level::Warning, "the guessed spec") } else { (Level::Error, "the spec") };
    let mut findings = subject.each(&subject.distinct_cases(), |_, case| {
        let mut input = Vec::new();
        Trial::standalone(case).open_input(subject.puzzle)?.read_to_end(&mut input).file("read", &case.input)?;
        let finding = |misfit: Misfit| {
            let place = format!("{}:{}:{}", escape::path(&case.input), misfit.line, misfit.column);
            level
                .finding(format!("{place}: its input does not fit {what} at {}", spec.explain(&misfit)))
                .on_case(&case.name)
        };
        Ok(spec.check(&input).err().map(finding))
    })?;
    if spec.is_guessed() {
        findings.push(
            Level::Note.finding("its input.spec is a guess, so the inputs are not checked against the statement"),
        );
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
