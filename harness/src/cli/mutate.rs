//! `judge mutate`.

use super::Status;
use super::args::{Generating, Mutate};
use super::context::Context;
use super::one_puzzle::{self, replace_generator};
use super::summaries::Summaries;
use crate::discover::Project;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::puzzle::{Puzzle, Solution};
use crate::model::verdict::Verdict;
use crate::output::mutants;
use crate::process::sandbox;
use crate::work::mutate::{self, Bounds, Options, can_be_mutated};

pub fn mutate(context: &Context, args: &Mutate) -> Result<Status> {
    let console = &context.console;
    let places = || if args.save { context.project_places() } else { context.places() };
    let (mut engine, selection) = context.open(&args.judging, args.selector.as_slice(), || Project::read(places()?))?;
    let may_confine = !args.no_sandbox && sandbox::require().is_ok();
    if may_confine {
        engine.allow_sandbox(&selection.project);
    }
    let (mut plan, trusted) = one_puzzle::plan(context, selection, args.selector.as_slice(), "mutate")?;
    let warned = plan.warnings.len();
    console.warn(&plan.warnings);
    let summaries = Summaries::new(&args.summaries, || plan.files(&engine.places))?;

    let puzzle = &mut plan.puzzles[0].puzzle;
    let solution = choose(puzzle)?;
    let is_other_reference =
        |other: &Solution| Some(&other.name) == puzzle.reference.as_ref() && other.name != solution.name;
    let reference = puzzle.solutions.iter().cloned().chain(trusted).find(is_other_reference);
    puzzle.solutions = [solution].into_iter().chain(reference).collect();
    let Generating { generator, seed, max_size } = &args.generating;
    replace_generator(puzzle, generator.as_deref(), &engine.places)?;
    let deadline = args.duration.map(|duration| context.started + duration);
    let bounds = Bounds { mutants: args.mutants, deadline, seed: *seed, runs: args.runs, max_size: *max_size };
    let options = Options { bounds, sandbox: may_confine || puzzle.sandbox, save: args.save };

    let mut report = mutate::mutate(&engine, &mut plan, &options)?;
    report.warnings = plan.warnings.iter().chain(&engine.take_warnings()).map(escape::block).collect();
    report.elapsed_ms = context.elapsed_ms();
    console.warn(&report.warnings[warned..]);
    let mut page = console.page();
    page.mutants(&report, console.detail, engine.places.is_project());
    summaries.publish(console, &page.text, &report, mutants::write_markdown)?;
    Ok(if report.ok { Status::AsExpected } else { Status::Unexpected })
}

/// Of the selected solutions, the reference, or else the first that is meant to pass.
fn choose(puzzle: &Puzzle) -> Result<Solution> {
    if puzzle.cases.is_empty() {
        return Err(Error::message(format!("{} has no cases", puzzle.name)));
    }
    let unfitness = |solution: &&Solution| {
        let may_fail = Verdict::REJECTIONS.iter().any(|&verdict| solution.may_get(verdict));
        (!can_be_mutated(solution), solution.skip.is_some(), !puzzle.trusts(solution), may_fail)
    };
    let best = puzzle.solutions.iter().min_by_key(unfitness);
    best.cloned().ok_or_else(|| Error::message(format!("{} has no solution to plant bugs in", puzzle.name)))
}
