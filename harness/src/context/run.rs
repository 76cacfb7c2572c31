//! Judges a plan and publishes its report, with all the options that `run` and `test` share.

use super::{Context, Publisher, RunOptions, Status};
use crate::engine::{Advice, BuiltPlan, EarlierResults, Engine, Plan, Policy, ScheduleOptions, Tracing};
use crate::error::{Error, Result};
use crate::report::{Baseline, Thresholds, saved};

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
    publisher.refuse_to_overwrite_puzzles(&plan, &engine.places)?;
    let mut baseline = None;
    if let Some(path) = &regression.baseline {
        publisher.refuse_to_overwrite_baseline(path)?;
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
    let built = BuiltPlan::new(engine, &mut plan, Policy { tracing, ..engine.policy })?;
    let rules = ScheduleOptions { fail_fast: stopping.fail_fast, run_all: stopping.run_all, earlier: earlier.as_ref() };
    let mut report = built.judge(rules, advice).report;
    if let Some(earlier) = earlier {
        earlier.save();
    }
    if let Some(baseline) = baseline
        && !report.interrupted
    {
        baseline.apply(&mut report, &built);
        report.interrupted |= engine.host.cancel.is_set();
        report.settle();
    }
    engine.dismiss_workers();
    report.elapsed_ms = context.elapsed_ms();
    publisher.publish(&context.console, &report)
}
