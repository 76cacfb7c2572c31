//! `judge bench`: ranks solutions by speed, or with `--sizes` measures how their time grows.

mod counts;
mod growth;
mod print;
mod ranking;
mod report;
mod sizes;
mod statistics;

use std::path::PathBuf;

use clap::Args;

use crate::context::{
    Command, Context, Group, Publisher, Reports, Selectors, Status, number_in, parse_args, plan_with_trusted,
};
use crate::engine::{BuiltPlan, Counter, JudgingOptions, ScheduleOptions};
use crate::error::{Error, Result};
use crate::report::formats::Extension;
use crate::report::{Metric, Report};
use crate::text::{escape, shell_word};
use ranking::rank;
use sizes::Sizes;

pub const COMMAND: Command = Command {
    name: "bench",
    group: Group::MOST_USED,
    about: "Compare the speed of solutions, or see how their time grows",
    examples: &["judge bench planar-cube --runs 30", "judge bench planar-cube --sizes 1..8"],
    add_args: Bench::augment_args,
    run: |context, matches| bench(context, &parse_args(matches)),
};

#[derive(Args)]
struct Bench {
    #[command(flatten)]
    selectors: Selectors,
    /// How many times to run each solution on each case, or at each size [default: as many as time allows]
    #[arg(long, value_name = "N", value_parser = number_in(3..=10_000))]
    runs: Option<usize>,
    /// What is compared: time, or instructions, which Valgrind counts
    #[arg(long, value_name = "WHAT", default_value = "time", hide_possible_values = true)]
    measure: Metric,
    /// Measure how the time grows, on generated inputs of these sizes: 1000,2000,4000 or 1..8 or 1e3..1e6
    #[arg(long, value_name = "LIST", value_parser = Sizes::parse, conflicts_with = "globs")]
    sizes: Option<Sizes>,
    /// Use this generator instead of the puzzle's; it is run as `generator SEED SIZE`
    #[arg(long, value_name = "FILE", requires = "sizes")]
    generator: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingOptions,
    #[command(flatten)]
    reports: Reports,
}

type Benchmark = (Report, Box<dyn Extension>);

fn bench(context: &Context, args: &Bench) -> Result<Status> {
    let publisher = Publisher::new(&args.reports)?;
    let (report, extension) = match &args.sizes {
        None => on_cases(context, args, &publisher)?,
        Some(_) if args.measure == Metric::Instructions => {
            return Err(Error::message(
                "--measure instructions cannot be used with --sizes, which compares times with the time limit",
            ));
        }
        Some(Sizes(sizes)) => by_size(context, args, sizes, &publisher)?,
    };
    let report = Report { elapsed_ms: context.elapsed_ms(), is_timed: true, ..report };
    publisher.publish_with(&context.console, &report, &*extension)
}

fn on_cases(context: &Context, args: &Bench, publisher: &Publisher) -> Result<Benchmark> {
    let Bench { selectors, runs, judging, .. } = args;
    let (engine, mut plan) = context.plan(judging, selectors)?;
    publisher.refuse_to_overwrite_puzzles(&plan, &engine.places)?;
    if args.measure == Metric::Instructions {
        Counter::check(&engine, plan.puzzles.iter().map(|selected| &selected.puzzle))?;
    }
    let built = BuiltPlan::new(&engine, &mut plan, engine.policy)?;
    let mut report = built.judge(ScheduleOptions::default(), &context.advice(judging, &engine.places)).report;
    let rankings = match args.measure {
        Metric::Time => rank(&built, &mut report, *runs),
        Metric::Instructions => counts::rank(&built, &report, *runs)?,
    };
    Ok((report, Box::new(rankings)))
}

fn by_size(context: &Context, args: &Bench, sizes: &[u64], publisher: &Publisher) -> Result<Benchmark> {
    let Bench { selectors, runs, judging, generator, .. } = args;
    let (engine, selection) = context.open(judging, &selectors.names)?;
    let mut plan = plan_with_trusted(context, selection, &selectors.names, generator.as_deref(), "bench --sizes")?;
    publisher.refuse_to_overwrite_puzzles(&plan, &engine.places)?;
    let (mut report, growth) =
        growth::measure(&engine, &mut plan, sizes, *runs, &context.advice(judging, &engine.places))?;

    let selectors = String::from_iter(selectors.names.iter().map(|selector| format!(" {}", shell_word(selector))));
    let generator = generator.as_ref().map(|path| format!(" --generator {}", shell_word(&escape::path(path))));
    let command =
        format!("{}{selectors}{}{}", context.command("bench"), generator.unwrap_or_default(), judging.flags());
    for solution in &mut report.solutions {
        let failed_at =
            solution.cases.iter().rposition(|result| result.verdict.is_failure()).unwrap_or(sizes.len() - 1);
        solution.again = format!("{command} --sizes {}", sizes[failed_at]);
    }
    Ok((report, Box::new(growth)))
}
