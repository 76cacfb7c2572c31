//! `judge mutate`.

mod bounds;
mod copies;
mod counterexamples;
mod cover;
mod cross_check;
mod extra_cases;
mod mutation;
mod original;
mod plant;
mod print;
mod report;
mod stored_cases;
mod survivors;

use std::time::Duration;

use clap::Args;

use crate::context::{
    Command, Context, Generating, Group, Reference, Status, Summaries, SummaryFiles, number_in, one_puzzle, parse_args,
};
use crate::engine::JudgingOptions;
use crate::error::{Error, Result};
use crate::process::sandbox;
use crate::puzzle::{Puzzle, Solution};
use crate::scoring::Verdict;
use crate::spec::{self, Spec};
use crate::text::{escape, parse_time};
use bounds::WorkBounds;
use mutation::MutateOptions;
use original::can_be_mutated;

pub const COMMAND: Command = Command {
    name: "mutate",
    group: Group::SETTING,
    about: "Plant bugs in a solution, and show those that the cases miss",
    examples: &["judge mutate card-swap", "judge mutate card-swap/dfs --save --duration 2m"],
    add_args: Mutate::augment_args,
    run: |context, matches| mutate(context, &parse_args(matches)),
};

#[derive(Args)]
struct Mutate {
    /// The solution to plant bugs in; PUZZLE alone means its reference solution [default: the only puzzle]
    #[arg(value_name = "PUZZLE[/SOLUTION]")]
    selector: Option<String>,
    /// Add the fewest cases that catch the bugs that were missed
    #[arg(long)]
    save: bool,
    /// Try only this many bugs, spread over the source
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    mutants: Option<usize>,
    /// Start no new work after this much time
    #[arg(long, value_name = "TIME", value_parser = parse_time)]
    duration: Option<Duration>,
    /// How many inputs to generate [default: 50 to 500, fewer for a slow solution]
    #[arg(long, value_name = "N", value_parser = number_in(1..))]
    runs: Option<usize>,
    /// Run the mutants outside the sandbox, even if this system has one
    #[arg(long, conflicts_with = "sandbox")]
    no_sandbox: bool,
    #[command(flatten)]
    generating: Generating,
    #[command(flatten)]
    reference: Reference,
    #[command(flatten)]
    summaries: SummaryFiles,
    #[command(flatten)]
    judging: JudgingOptions,
}

/// How many other trusted solutions check the original's answers.
const MOST_CROSS_CHECKS: usize = 3;

fn mutate(context: &Context, args: &Mutate) -> Result<Status> {
    let console = &context.console;
    let (mut engine, mut selection) = context.open(&args.judging, args.selector.as_slice())?;
    args.reference.apply(&mut selection)?;
    if args.save && !engine.places.is_writable() {
        return Err(Error::message("--save writes cases, so it works only in a project, not in a package or a zip"));
    }
    let use_sandbox = !args.no_sandbox && sandbox::require().is_ok();
    if use_sandbox {
        engine.builder.policy.get_or_insert_with(|| selection.read_policy(&engine.host));
    }
    let Generating { generator, seed, max_size } = &args.generating;
    let (mut plan, trusted) =
        one_puzzle::plan(context, selection, args.selector.as_slice(), generator.as_deref(), "mutate")?;
    let warned = plan.warnings.len();
    console.warn(&plan.warnings);
    let summaries = Summaries::new(&args.summaries, &plan, &engine.places)?;

    let puzzle = &mut plan.puzzles[0].puzzle;
    let spec = puzzle.authoring.generator.as_ref().filter(|source| spec::is_spec(&source.path));
    if let Some(spec) = spec.map(|source| Spec::load(&source.path)).transpose()?.filter(Spec::is_guessed) {
        let cause = format!(
            "it is a guess, so its inputs may break a rule of the statement; check it, and delete its line `{}`",
            spec::GUESS_MARK
        );
        if args.save {
            return Err(Error::invalid(&spec.path, cause));
        }
        engine.warn(format!("{}: {cause}", engine.places.show(&spec.path)));
    }
    let solution = choose(puzzle)?;
    let can_check = |other: &Solution| puzzle.trusts(other) && other.name != solution.name && other.skip.is_none();
    let others = Vec::from_iter(puzzle.solutions.iter().cloned().chain(trusted).filter(can_check));
    puzzle.solutions = [solution].into_iter().chain(others.into_iter().take(MOST_CROSS_CHECKS)).collect();
    let deadline = args.duration.map(|duration| context.started + duration);
    let bounds = WorkBounds { mutants: args.mutants, deadline, seed: *seed, runs: args.runs, max_size: *max_size };
    let options = MutateOptions { bounds, sandbox: use_sandbox || puzzle.rules.sandbox, save: args.save };

    let mut report = mutation::mutate(&engine, &mut plan, &options)?;
    report.warnings = plan.warnings.iter().chain(&engine.take_warnings()).map(escape::block).collect();
    report.elapsed_ms = context.elapsed_ms();
    console.warn(&report.warnings[warned..]);
    let mut page = console.page();
    print::mutants(&mut page, &report, console.detail, engine.places.is_writable() && !args.save);
    summaries.publish(console, &page.text, &report, print::write_markdown)?;
    Ok(Status::of(report.ok, report.could_not_judge()))
}

/// Chooses the reference from the selected solutions, or else the first that is expected to pass.
fn choose(puzzle: &Puzzle) -> Result<Solution> {
    if puzzle.cases.is_empty() {
        return Err(Error::message(format!("{} has no cases", puzzle.name)));
    }
    let drawbacks = |solution: &&Solution| {
        let may_fail = Verdict::REJECTIONS.iter().any(|&verdict| solution.may_get(verdict));
        (!can_be_mutated(solution), solution.skip.is_some(), !puzzle.trusts(solution), may_fail)
    };
    let best = puzzle.solutions.iter().min_by_key(drawbacks);
    best.cloned().ok_or_else(|| Error::message(format!("{} has no solution to plant bugs in", puzzle.name)))
}
