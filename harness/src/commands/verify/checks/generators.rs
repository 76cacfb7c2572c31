//! Checks that a generator gives the same input for the same arguments.

use std::time::{Duration, SystemTime};

use super::Subject;
use crate::cache::Digest;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::{Error, Result};
use crate::judging::{self, GeneratedInput, Trial};
use crate::puzzle::Case;
use crate::spec;
use crate::text::escape;

/// The seeds and sizes on which the generator for `stress` is tried.
const TRIES: [[u64; 2]; 4] = [[1, 1], [2, 5], [3, 20], [4, 50]];

/// A generator that is seeded from the clock changes its output only once a second.
const CLOCK_TICK: Duration = Duration::from_millis(1010);

pub fn nondeterministic(subject: &Subject) -> Result<Vec<Finding>> {
    Ok([for_stress(subject)?, of_cases(subject)?].concat())
}

/// Generates the cases again, except those that were already checked against stored hashes.
fn of_cases(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    let is_unproven =
        |case: &&Case| case.fault().is_none() && case.recipe().is_some_and(|recipe| recipe.hashes.is_none());
    let calls =
        Vec::from_iter(puzzle.cases.iter().filter(is_unproven).filter_map(|case| {
            Some((case, case.generator_call().filter(|call| !spec::is_spec(&call.generator.path))?))
        }));
    if calls.is_empty() {
        return Ok(Vec::new());
    }
    let generators = subject.engine.build_generators(puzzle, calls.iter().map(|(_, call)| &*call.generator))?;
    wait_for_clock(subject, subject.generated_at);
    subject.each(&Vec::from_iter(calls.iter().zip(&generators)), |worker, ((case, call), generator)| {
        let generator = generator.program.as_ref().map_err(Error::message)?;
        let again = judging::generate(worker, puzzle, generator, &call.args, call.file.as_deref())?;
        let digest =
            |stream: &mut dyn std::io::Read| Digest::default().add_stream(stream).map(|digest| digest.finish()).ok();
        let is_same = digest(&mut &again[..]) == digest(&mut Trial::standalone(case).open_input(puzzle)?);
        Ok((!is_same).then(|| differs(&call.args).on_case(&case.name)))
    })
}

fn for_stress(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    // A package's own generator may not take `SEED SIZE`.
    let Some(source) = puzzle
        .authoring
        .generator
        .as_ref()
        .filter(|source| !source.build_options.has_kattis_names && !spec::is_spec(&source.path))
    else {
        return Ok(Vec::new());
    };
    let generator = match subject.engine.build_generators(puzzle, [source].into_iter())?.remove(0).program {
        Ok(generator) => generator,
        Err(fault) => return Ok(vec![Level::Error.finding(fault)]),
    };
    let tries = TRIES.map(|numbers| numbers.map(|number| number.to_string()));
    let generate_all =
        || subject.engine.workers.map(&tries, |worker, args| judging::generate(worker, puzzle, &generator, args, None));
    let firsts = generate_all()?;
    wait_for_clock(subject, SystemTime::now());
    let both = Vec::from_iter(tries.iter().zip(firsts.into_iter().zip(generate_all()?)));
    let findings = subject.each(&both, |worker, (args, runs)| {
        let with_args =
            |level: Level, fault: String| Ok(Some(level.finding(format!("with `{}`, {fault}", args.join(" ")))));
        match runs {
            (Err(error), _) | (_, Err(error)) => with_args(Level::Warning, error.to_string()),
            (Ok(first), Ok(second)) if first != second => Ok(Some(differs(&args[..]))),
            (Ok(input), _) => {
                let why = subject.evaluator().why_invalid(worker, &GeneratedInput::new(input.clone()).trial(0))?;
                let Some(why) = why else { return Ok(None) };
                with_args(Level::Error, format!("the generator gives an input that is not valid: {why}"))
            }
        }
    })?;
    Ok(Vec::from_iter(findings.into_iter().min_by_key(|finding| finding.level)))
}

fn wait_for_clock(subject: &Subject, since: SystemTime) {
    let into_second = since.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().subsec_nanos();
    let passed = since.elapsed().unwrap_or_default() + Duration::from_nanos(into_second.into());
    subject.engine.host.cancel.wait(CLOCK_TICK.saturating_sub(passed));
}

fn differs(args: &[String]) -> Finding {
    let args = escape::line(args.join(" "));
    Level::Error.finding(format!(
        "the generator gives different output when it is run twice with `{args}`; its random seed must come only from its arguments"
    ))
}
