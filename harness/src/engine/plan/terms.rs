//! What a puzzle and a case put into a fingerprint: all that can change a verdict, and nothing that
//! depends on where the project is.
//!
//! Each struct is taken apart in full, so that a new field cannot be forgotten.

use std::hash::Hash;

use crate::cache::Digest;
use crate::error::Result;
use crate::puzzle::{Case, CaseOptions, Helper, Puzzle, Rules};

/// The programs are not included, because they have their own fingerprints.
pub fn puzzle_terms(puzzle: &Puzzle) -> impl Hash {
    let Rules {
        limits,
        helper_limits,
        sandbox,
        defines,
        decoding,
        validators,
        comparison,
        checkers,
        interactor,
        passes,
        expected_messages,
        objective,
        default_points_rule,
        external_source: _,
        are_files_optional,
        file_names: _,
        default_case_options: _,
        group_grader: _,
    } = &puzzle.rules;
    let protocol = |helper: &Helper| helper.protocol;
    let helpers = (Vec::from_iter(checkers.iter().map(protocol)), interactor.as_ref().map(protocol), validators.len());
    let running = (limits, helper_limits, sandbox, defines, decoding, puzzle.named_files(), are_files_optional);
    let checking =
        (comparison, passes, expected_messages, objective, Digest::default().add_json(default_points_rule).finish());
    (helpers, running, checking, &puzzle.unsupported)
}

/// Everything about a case except the contents of its files.
pub fn case_terms(case: &Case) -> impl Hash {
    let call = case.generator_call().map(|call| (&call.args, &call.file));
    let points_rule = Digest::default().add_json(&case.options.as_ref().map(|options| options.points_rule)).finish();
    (&case.name, points_rule, case.recipe().map(|recipe| (&recipe.hashes, call)), run_terms(case))
}

/// The parts of a case that a solution or a checker is given.
pub fn run_terms(case: &Case) -> impl Hash {
    let Case { answer, options, name: _, input: _ } = case;
    let options = options.as_deref().map(
        |CaseOptions {
             comparison,
             checker_args,
             args,
             files,
             fault,
             embedded,
             points_rule: _,
             recipe: _,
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
