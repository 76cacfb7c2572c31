//! `judge stress`: finds an input on which a solution fails, shrinks it, and saves it as a case.

mod counterexample;
mod print;
mod report;
mod search;
mod sizes;

use std::time::Duration;

use clap::Args;

use crate::context::{Command, Context, Generating, Group, Status, number_in, parse_args, plan_with_trusted};
use crate::engine::{JudgingOptions, infer_time_limits};
use crate::error::Result;
use crate::text::parse_time;
use report::StressResult;
use sizes::Bounds;

pub const COMMAND: Command = Command {
    name: "stress",
    group: Group::SOLVING,
    about: "Find a small input on which a solution fails, and save it",
    examples: &["judge stress card-swap --seed 7 --duration 30s"],
    add_args: Stress::augment_args,
    run: |context, matches| stress(context, &parse_args(matches)),
};

#[derive(Args)]
struct Stress {
    /// PUZZLE to test all its solutions, or PUZZLE/SOLUTION to test only one [default: the only puzzle]
    puzzle: Option<String>,
    /// Stop after this many inputs [default: 1000, or 60s if that is sooner]
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    runs: Option<usize>,
    /// Stop after this much time, such as 30s
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    duration: Option<Duration>,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    judging: JudgingOptions,
}

const USUAL_RUNS: usize = 1000;
const USUAL_DURATION: Duration = Duration::from_secs(60);

fn stress(context: &Context, args: &Stress) -> Result<Status> {
    let console = &context.console;
    let (engine, selection) = context.open(&args.judging, args.puzzle.as_slice())?;
    let Generating { generator, seed, max_size } = &args.generating;
    let named = selection.only_solution().map(|solution| solution.name.clone());
    let mut plan = plan_with_trusted(context, selection, args.puzzle.as_slice(), generator.as_deref(), "stress")?;
    infer_time_limits(&engine, &mut plan)?;
    console.warn(&plan.warnings);
    let puzzle = plan.puzzles.remove(0).puzzle;
    let (runs, duration) = match (args.runs, args.duration) {
        (None, None) => (Some(USUAL_RUNS), Some(USUAL_DURATION)),
        given => given,
    };
    let bounds = Bounds { seed: *seed, runs, duration, max_size: *max_size };
    let result = counterexample::stress(&engine, &puzzle, bounds)?;
    console.warn(&engine.take_warnings());
    match result {
        StressResult::DoesNotCompile(error) => console.show_page(|page| error.show(page)),
        StressResult::Found(found) => {
            let advice = context.advice(&args.judging, &engine.places);
            console.show_page(|page| print::counterexample(page, &found, &puzzle, &engine.places, &advice));
        }
        StressResult::FailsStoredCase(failure) => console.show_page(|page| failure.show_as_stored_failure(page)),
        StressResult::NoFailure { mut coverage, solutions, elapsed } => {
            let absence = named.and_then(|name| coverage.absences.get(&name));
            coverage.misses_named_solution = absence.is_some_and(|absence| absence.rounds == coverage.rounds);
            console.show_page(|page| print::coverage(page, &coverage, solutions, elapsed, &bounds));
            let proves_nothing = print::why_nothing_compared(&coverage, solutions).is_some();
            return Ok(if proves_nothing { Status::CouldNotJudge } else { Status::AsExpected });
        }
    }
    Ok(Status::Unexpected)
}
