//! `judge stress`: finds an input on which a solution fails, shrinks it, and saves it as a case.

mod alone;
mod counterexample;
mod guessing;
mod print;
mod report;
mod search;
mod sizes;

use std::time::{Duration, Instant};

use clap::Args;

use crate::context::{
    Command, Context, Generating, Group, Reference, Status, number_in, parse_args, plan_with_trusted,
};
use crate::engine::{Engine, JudgingOptions, infer_time_limits};
use crate::error::Result;
use crate::project::Need;
use crate::puzzle::Puzzle;
use crate::report::formats::{DIM, NOTABLE};
use crate::search::{Consensus, Generators};
use crate::text::parse_time;
use counterexample::Finding;
use report::StressResult;
use sizes::Bounds;

pub const COMMAND: Command = Command {
    name: "stress",
    group: Group::MOST_USED,
    about: "Find a small input on which a solution fails, and save it",
    examples: &["judge stress fast.cpp brute.cpp", "judge stress card-swap --seed 7 --duration 30s"],
    add_args: Stress::augment_args,
    run: |context, matches| stress(context, &parse_args(matches)),
};

#[derive(Args)]
struct Stress {
    /// PUZZLE to test all its solutions, PUZZLE/SOLUTION to test one, or source files [default: the only puzzle]
    #[arg(value_name = "SELECTOR")]
    selectors: Vec<String>,
    /// Stop after this many inputs [default: 1000, or 60s if that is sooner]
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    runs: Option<usize>,
    /// Stop after this much time, such as 30s
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    duration: Option<Duration>,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    reference: Reference,
    #[command(flatten)]
    judging: JudgingOptions,
}

const USUAL_RUNS: usize = 1000;
const USUAL_DURATION: Duration = Duration::from_secs(60);

fn stress(context: &Context, args: &Stress) -> Result<Status> {
    let console = &context.console;
    let (engine, mut selection) =
        context.open_for(Need::OnePuzzle, &args.judging, &args.reference.add_to(&args.selectors))?;
    args.reference.apply(&mut selection)?;
    let Generating { generator, seed, max_size } = &args.generating;
    let named = selection.only_solution().map(|solution| solution.name.clone());
    let mut plan = plan_with_trusted(context, selection, &args.selectors, generator.as_deref(), "stress")?;
    infer_time_limits(&engine, &mut plan)?;
    console.warn(&plan.warnings);
    let puzzle = plan.puzzles.remove(0).puzzle;
    let (runs, duration) = match (args.runs, args.duration) {
        (None, None) => (Some(USUAL_RUNS), Some(USUAL_DURATION)),
        given => given,
    };
    let bounds = Bounds { seed: *seed, runs, duration, max_size: *max_size, size: None };
    let generators = guessing::generators(context, &engine, &puzzle)?;
    let result = search_and_report(context, &engine, &puzzle, &generators, bounds, named.as_deref())?;
    let guess =
        generators.generating_spec().filter(|spec| spec.is_guessed()).map(|spec| engine.places.show(&spec.path));
    console.warn(&engine.take_warnings());
    match result {
        StressResult::DoesNotCompile(error) => console.show_page(|page| error.show(page)),
        StressResult::Found(found) => {
            let judging = JudgingOptions { debug: args.judging.debug || found.needs_debug, ..args.judging.clone() };
            let (advice, places) = (&context.advice(&judging, &engine.places), &engine.places);
            let printer =
                print::Printer { puzzle: &puzzle, places, advice, has_sizes: generators.take_a_size(), guess };
            console.show_page(|page| printer.counterexample(page, &found));
        }
        StressResult::FailsStoredCase(failure) => console.show_page(|page| failure.show_as_stored_failure(page)),
        StressResult::NoFailure { mut coverage, solutions, elapsed, survival } => {
            let absence = named.and_then(|name| coverage.absences.get(&name));
            let has_untried_sizes = generators.generating_spec().is_some_and(|spec| spec.allows_more_than(*max_size));
            coverage.misses_named_solution = absence.is_some_and(|absence| absence.rounds == coverage.rounds);
            console.show_page(|page| {
                survival.iter().for_each(|survival| print::survival(page, survival));
                print::coverage(page, &coverage, solutions, elapsed, &bounds);
                if has_untried_sizes && survival.is_none() {
                    let advice = "a larger --max-size, such as 100000, can find a crash or a timeout on those";
                    page.paragraph(&format!("the spec allows larger inputs, which were not tried; {advice}"), NOTABLE);
                }
                guess.iter().for_each(|path| {
                    page.paragraph(&format!("{path} is a guess, so the real tests may be larger or different"), DIM)
                });
            });
            let proves_nothing = print::why_nothing_compared(&coverage, solutions).is_some();
            return Ok(if proves_nothing { Status::CouldNotJudge } else { Status::AsExpected });
        }
    }
    Ok(Status::Unexpected)
}

fn search_and_report(
    context: &Context,
    engine: &Engine,
    puzzle: &Puzzle,
    generators: &Generators,
    bounds: Bounds,
    under_test: Option<&str>,
) -> Result<StressResult> {
    let mut consensus = match Consensus::set_up(engine, puzzle, &puzzle.solutions, engine.policy.for_new_inputs())? {
        Ok(consensus) => consensus,
        Err(error) => return Ok(StressResult::DoesNotCompile(error)),
    };
    consensus.try_on_stored_cases(engine, &consensus.trusted(), &puzzle.cases)?;
    consensus.recognise_brute_forces(under_test);
    if let Some(index) = consensus.brute_force {
        let name = &consensus.solution(index).name;
        context.console.say(&format!("{name} is the reference, because of its name; --reference names another"));
    }
    let stored_failure = || consensus.first_stored_failure(engine).map(Box::new).map(StressResult::FailsStoredCase);
    if let Some(failure) = stored_failure().filter(|_| consensus.trusted().is_empty()) {
        return Ok(failure);
    }
    let (started, solutions) = (Instant::now(), consensus.solutions.len());
    let is_alone = solutions == 1 && generators.spec.is_some();
    // With nothing to compare, the small inputs can show only a crash, so one sweep of the sizes is enough.
    let compares_nothing = is_alone && puzzle.rules.compares_outputs();
    let runs =
        if compares_nothing && bounds.runs == Some(USUAL_RUNS) { Some(sizes::ROUNDS_PER_SWEEP) } else { bounds.runs };
    let coverage = match counterexample::find(engine, &consensus, generators, Bounds { runs, ..bounds })? {
        Finding::Failure(found) => return Ok(StressResult::Found(found)),
        Finding::Nothing(coverage) => coverage,
    };
    let survival =
        match is_alone.then(|| alone::try_extremes(engine, &consensus, generators, bounds)).transpose()?.transpose() {
            Ok(survival) => survival,
            Err(found) => return Ok(StressResult::Found(found)),
        };
    Ok(stored_failure().unwrap_or(StressResult::NoFailure {
        coverage,
        solutions,
        elapsed: started.elapsed(),
        survival,
    }))
}
