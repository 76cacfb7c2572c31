//! `judge run`.

use crate::cli::Status;
use crate::cli::commands::Run;
use crate::context::Context;
use crate::context::options::RunOptions;
use crate::context::publish::Publisher;
use crate::engine::Engine;
use crate::engine::earlier::EarlierResults;
use crate::engine::plan::{Plan, puzzle_around};
use crate::engine::prepare::Tracing;
use crate::engine::run::{Advice, BuiltPlan};
use crate::engine::schedule::Rules;
use crate::error::{Error, Result};
use crate::places::Places;
use crate::project::Project;
use crate::report::baseline::{Baseline, Thresholds};
use crate::report::saved;

pub fn run(context: &Context, Run { selection, options }: &Run) -> Result<Status> {
    let (engine, plan) = context
        .plan(&options.judging, &selection.selectors, &selection.cases.globs, || Project::read(context.places()?))?;
    let everything_selected = selection.selectors.is_empty() && selection.cases.globs.is_empty();
    let tip = if selection.selectors.is_empty() { tip_for_folder(context, &engine, &plan) } else { None };
    let status =
        judge(context, &engine, plan, options, &context.advice(&options.judging, &engine.places), everything_selected)?;
    if let Some(tip) = tip {
        Publisher::new(&options.reports)?.remark(&context.console, &tip);
    }
    Ok(status)
}

/// For someone inside one puzzle's folder who has been given them all.
fn tip_for_folder(context: &Context, engine: &Engine, plan: &Plan) -> Option<String> {
    let Places { root, current, .. } = &engine.places;
    if context.common.directory.is_some() || current == root || plan.puzzles.len() < 2 {
        return None;
    }
    let puzzles = Vec::from_iter(plan.puzzles.iter().map(|selected| &selected.puzzle));
    Some(format!("`judge .` judges only {}", puzzles[puzzle_around(&puzzles, current)?].name))
}

pub fn judge(
    context: &Context,
    engine: &Engine,
    mut plan: Plan,
    options: &RunOptions,
    advice: &dyn Advice,
    everything_selected: bool,
) -> Result<Status> {
    let RunOptions { stopping, reports, regression, .. } = options;
    let publisher = Publisher::new(reports)?;
    publisher.spare_puzzles(&plan, &engine.places)?;
    let mut baseline = None;
    if let Some(path) = &regression.baseline {
        publisher.spare_baseline(path)?;
        let thresholds = Thresholds { ratio: regression.slowdown_ratio, floor: regression.slowdown_floor };
        let report = saved::load(path)?;
        if report.interrupted {
            let cause = "the run that wrote it was interrupted, so it lacks results to compare with; make it again";
            return Err(Error::invalid(path, cause));
        }
        baseline = Some(Baseline { report, thresholds, everything_selected });
    }
    if let Some((index, count)) = regression.shard {
        plan.take_shard(index, count, stopping.run_all)?;
    }
    let earlier = regression.incremental.then(|| EarlierResults::from_cache(&engine.cache, &engine.places.root));

    let tracing = if earlier.is_some() || plan.shard.is_some() { Tracing::On } else { Tracing::Off };
    let built = BuiltPlan::new(engine, &mut plan, tracing)?;
    let rules = Rules { fail_fast: stopping.fail_fast, run_all: stopping.run_all, earlier: earlier.as_ref() };
    let mut report = built.judge(rules, advice).report;
    if let Some(earlier) = earlier {
        earlier.save();
    }
    if let Some(baseline) = baseline
        && !report.interrupted
    {
        baseline.apply(&mut report, &built);
    }
    engine.dismiss_workers();
    report.elapsed_ms = context.elapsed_ms();
    publisher.publish(&context.console, &report)
}
