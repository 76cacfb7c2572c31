//! `judge stress`.

mod counterexample;
mod print;
mod search;
mod sizes;

use std::time::Duration;

use crate::cli::Status;
use crate::cli::commands::Stress;
use crate::context::Context;
use crate::context::one_puzzle::with_witnesses;
use crate::context::options::Generating;
use crate::engine::inference::settle_limits;
use crate::error::Result;
use crate::project::Project;
use counterexample::{Bounds, StressResult};

const USUAL_RUNS: usize = 1000;
const USUAL_DURATION: Duration = Duration::from_secs(60);

pub fn stress(context: &Context, args: &Stress) -> Result<Status> {
    let console = &context.console;
    let (engine, selection) =
        context.open(&args.judging, args.puzzle.as_slice(), || Project::read(context.places()?))?;
    let Generating { generator, seed, max_size } = &args.generating;
    let named = selection.only_solution().map(|solution| solution.name.clone());
    let mut plan = with_witnesses(context, selection, args.puzzle.as_slice(), generator.as_deref(), "stress")?;
    settle_limits(&engine, &mut plan)?;
    console.warn(&plan.warnings);
    let mut puzzle = plan.puzzles.remove(0).puzzle;
    puzzle.validate_every_input();
    let (runs, duration) = match (args.runs, args.duration) {
        (None, None) => (Some(USUAL_RUNS), Some(USUAL_DURATION)),
        given => given,
    };
    let bounds = Bounds { seed: *seed, runs, duration, max_size: *max_size };
    let result = counterexample::stress(&engine, &puzzle, bounds)?;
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
        StressResult::FailsStoredCase(failure) => {
            console.show_page(|page| page.stored_failure(&failure));
            Ok(Status::Unexpected)
        }
        StressResult::NoFailure { mut coverage, solutions, elapsed } => {
            let absence = named.and_then(|name| coverage.absences.get(&name));
            coverage.misses_named_solution = absence.is_some_and(|absence| absence.rounds == coverage.rounds);
            console.show_page(|page| page.coverage(&coverage, solutions, elapsed, &bounds));
            Ok(coverage.why_nothing_compared(solutions).map_or(Status::AsExpected, |_| Status::CouldNotJudge))
        }
    }
}
