//! `judge stress`.

use std::time::Duration;

use super::Status;
use super::args::{Generating, Stress};
use super::context::Context;
use super::one_puzzle::{replace_generator, with_witnesses};
use crate::discover::Project;
use crate::model::error::Result;
use crate::work::inference::settle_limits;
use crate::work::stress::{self, Bounds, StressResult};

const USUAL_RUNS: usize = 1000;
const USUAL_DURATION: Duration = Duration::from_secs(60);

pub fn stress(context: &Context, args: &Stress) -> Result<Status> {
    let console = &context.console;
    let (engine, selection) =
        context.open(&args.judging, args.puzzle.as_slice(), || Project::read(context.places()?))?;
    let mut plan = with_witnesses(context, selection, args.puzzle.as_slice(), "stress")?;
    settle_limits(&engine, &mut plan)?;
    console.warn(&plan.warnings);
    let mut puzzle = plan.puzzles.remove(0).puzzle;
    puzzle.validate_every_input();
    let Generating { generator, seed, max_size } = &args.generating;
    replace_generator(&mut puzzle, generator.as_deref(), &engine.places)?;
    let (runs, duration) = match (args.runs, args.duration) {
        (None, None) => (Some(USUAL_RUNS), Some(USUAL_DURATION)),
        given => given,
    };
    let bounds = Bounds { seed: *seed, runs, duration, max_size: *max_size };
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
