//! `judge stress`.

use std::collections::HashMap;
use std::time::Duration;

use super::Status;
use super::args::Stress;
use super::context::Context;
use super::test::loose_solution;
use crate::discover::Project;
use crate::model::error::{Error, Result};
use crate::model::expectation::Rule;
use crate::model::puzzle::{Puzzle, Source};
use crate::plan::Selection;
use crate::work::stress::{self, Bounds, StressResult};

const USUAL_RUNS: usize = 1000;
const USUAL_DURATION: Duration = Duration::from_secs(60);

pub fn stress(context: &Context, args: &Stress) -> Result<Status> {
    let console = &context.console;
    let (engine, selection) =
        context.open(&args.judging, args.puzzle.as_slice(), || Project::read(context.places()?))?;
    let mut puzzle = choose(context, selection, args.puzzle.as_deref())?;
    puzzle.validate_every_input();
    if let Some(path) = &args.generator {
        let Source { path, .. } = loose_solution(&engine.places, path)?.source;
        puzzle.generator = Some(Source::at(path));
    }
    let (runs, duration) = match (args.runs, args.duration) {
        (None, None) => (Some(USUAL_RUNS), Some(USUAL_DURATION)),
        given => given,
    };
    let bounds = Bounds { seed: args.seed, runs, duration, max_size: args.max_size };
    let result = stress::stress(&engine, &puzzle, bounds)?;
    console.warn(&engine.take_warnings());
    match result {
        StressResult::DoesNotCompile(error) => {
            console.show_page(|page| page.compile_error(&error));
            Ok(Status::Unexpected)
        }
        StressResult::Found(found) => {
            console.show_page(|page| {
                page.counterexample(&found, &puzzle, &engine.places, &context.advice(&args.judging, &engine.places))
            });
            Ok(Status::Unexpected)
        }
        StressResult::NoFailure { coverage, solutions, elapsed } => {
            if solutions == 1 && puzzle.needs_answers() {
                let warning =
                    "there is no second solution to compare with, so wrong answers could not show; add a brute force";
                console.warn(&[warning.to_owned()]);
            }
            console.show_page(|page| page.coverage(&coverage, solutions, elapsed, &bounds));
            Ok(if coverage.rounds_compared == 0 { Status::CouldNotJudge } else { Status::AsExpected })
        }
    }
}

/// The selected solutions of one puzzle, and those that they are held to.
fn choose(context: &Context, selection: Selection, selector: Option<&str>) -> Result<Puzzle> {
    let mut solutions: HashMap<_, _> =
        selection.project.puzzles.iter().map(|puzzle| (puzzle.name.clone(), puzzle.solutions.clone())).collect();
    let plan = context.plan_all(selection, &[])?;
    context.console.warn(&plan.warnings);
    let Ok([selected]) = <[_; 1]>::try_from(plan.puzzles) else {
        let cause = selector.map_or("there are several puzzles or none".to_owned(), |selector| {
            format!("`{selector}` selects several puzzles")
        });
        return Err(Error::message(format!("{cause}, and stress takes one")));
    };
    let mut puzzle = selected.puzzle;
    if let Some(why) = &puzzle.unsupported {
        return Err(Error::message(format!("{} is not judged: {why}", puzzle.name)));
    }
    let mut others = solutions.remove(&puzzle.name).unwrap_or_default();
    // Whoever names a solution that has no label wants to know where it fails.
    if let [named] = &mut puzzle.solutions[..]
        && named.expect == [Rule::unlabelled()]
    {
        named.expect.clear();
    }
    others.retain(|other| puzzle.trusts(other) && puzzle.solutions.iter().all(|solution| solution.name != other.name));
    // Several that are selected can be held to each other.
    if puzzle.reference.is_some() || puzzle.solutions.len() == 1 {
        // Of two that differ, the earlier is believed.
        puzzle.solutions.splice(..0, others);
    }
    Ok(puzzle)
}
