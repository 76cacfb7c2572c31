//! `judge bench`.

pub mod growth;
mod ranking;
pub mod sizes;
mod statistics;

use crate::cli::Status;
use crate::cli::commands::Bench;
use crate::context::Context;
use crate::context::one_puzzle::with_witnesses;
use crate::context::publish::Publisher;
use crate::engine::prepare::Tracing;
use crate::engine::run::BuiltPlan;
use crate::engine::schedule::Rules;
use crate::error::Result;
use crate::project::Project;
use crate::report::Report;
use crate::text::escape::{self, shell_word};
use ranking::rank;
use sizes::Sizes;

pub fn bench(context: &Context, args: &Bench) -> Result<Status> {
    let publisher = Publisher::new(&args.reports)?;
    let mut report = match &args.sizes {
        None => on_cases(context, args, &publisher)?,
        Some(Sizes(sizes)) => by_size(context, args, sizes, &publisher)?,
    };
    report.elapsed_ms = context.elapsed_ms();
    publisher.publish(&context.console, &report)
}

fn on_cases(
    context: &Context,
    Bench { selection, runs, judging, .. }: &Bench,
    publisher: &Publisher,
) -> Result<Report> {
    let (engine, mut plan) =
        context.plan(judging, &selection.selectors, &selection.cases.globs, || Project::read(context.places()?))?;
    publisher.spare_puzzles(&plan, &engine.places)?;
    let built = BuiltPlan::new(&engine, &mut plan, Tracing::Off)?;
    let mut report = built.judge(Rules::default(), &context.advice(judging, &engine.places)).report;
    rank(&built, &mut report, *runs);
    Ok(report)
}

fn by_size(context: &Context, args: &Bench, sizes: &[u64], publisher: &Publisher) -> Result<Report> {
    let Bench { selection, runs, judging, generator, .. } = args;
    let (engine, selected) = context.open(judging, &selection.selectors, || Project::read(context.places()?))?;
    let mut plan = with_witnesses(context, selected, &selection.selectors, generator.as_deref(), "bench --sizes")?;
    publisher.spare_puzzles(&plan, &engine.places)?;
    let mut report = growth::measure(&engine, &mut plan, sizes, *runs, &context.advice(judging, &engine.places))?;

    let selectors = String::from_iter(selection.selectors.iter().map(|selector| format!(" {}", shell_word(selector))));
    let generator = generator.as_ref().map(|path| format!(" --generator {}", shell_word(&escape::path(path))));
    let command =
        format!("{}{selectors}{}{}", context.command("bench"), generator.unwrap_or_default(), judging.flags());
    for solution in &mut report.solutions {
        let failed_at =
            solution.cases.iter().rposition(|result| result.verdict.is_failure()).unwrap_or(sizes.len() - 1);
        solution.again = format!("{command} --sizes {}", sizes[failed_at]);
    }
    Ok(report)
}
