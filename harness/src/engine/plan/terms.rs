//! What a puzzle and a case put into a fingerprint: all that can change a verdict, and nothing that
//! depends on where the project is.
//!
//! Each struct is taken apart in full, so that a new field cannot be forgotten.

use std::fmt::Debug;

use crate::cache::fingerprint::Digest;
use crate::error::Result;
use crate::puzzle::{Case, CaseOptions, Helper, Puzzle};

/// The programs themselves have fingerprints of their own.
pub fn puzzle_terms(puzzle: &Puzzle) -> impl Debug {
    let Puzzle {
        limits,
        helper_limits,
        decoding,
        defines,
        sandbox,
        debug,
        comparison,
        checkers,
        interactor,
        validators,
        counts_stderr,
        counts_sleep,
        sought_messages,
        margins: _,
        has_raised_limit: _,
        variations: _,
        package_validators: _,
        probes: _,
        answerer: _,
        generated_cases: _,
        usual_options: _,
        unsupported,
        passes,
        worth,
        objective,
        subtasks: _,
        scoring: _,
        group_grader: _,
        file_names: _,
        name: _,
        title: _,
        inference: _,
        generator: _,
        reference: _,
        cases_dir: _,
        case_places: _,
        case_names: _,
        cases: _,
        faults: _,
        strays: _,
        orphans: _,
        solutions: _,
        for_guests: _,
        warnings: _,
    } = puzzle;
    let protocol = |helper: &Helper| helper.protocol;
    let helpers = (
        Vec::from_iter(checkers.iter().map(protocol)),
        interactor.as_ref().map(protocol),
        validators.len(),
        passes,
        worth,
        objective,
    );
    (
        limits,
        helper_limits,
        decoding,
        puzzle.named_files(),
        defines,
        sandbox,
        debug,
        comparison,
        helpers,
        (counts_stderr, counts_sleep, sought_messages),
        unsupported,
    )
}

/// All but what is in its files.
pub fn case_terms(case: &Case) -> impl Debug {
    let making =
        case.making().map(|making| (&making.hashes, making.generation.as_ref().map(|call| (&call.args, &call.file))));
    (&case.name, case.options.as_ref().map(|options| options.worth), making, run_terms(case))
}

/// Only what a solution or a checker is given.
pub fn run_terms(case: &Case) -> impl Debug {
    let Case { answer, options, name: _, input: _ } = case;
    let options = options.as_deref().map(
        |CaseOptions {
             comparison,
             checker_args,
             args,
             files,
             fault,
             embedded,
             worth: _,
             making: _,
             validator_args: _,
         }| { (comparison, checker_args, args, files.is_some(), fault.is_some(), embedded) },
    );
    (answer.is_some(), options)
}

pub fn case_digest(case: &Case) -> Result<String> {
    let mut digest = Digest::default();
    digest.add_value(case_terms(case));
    for path in case.paths().filter(|_| case.embedded().is_none() && case.fault().is_none()) {
        digest.add_path(path)?;
    }
    Ok(digest.finish())
}
