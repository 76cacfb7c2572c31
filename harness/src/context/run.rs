//! Judges a plan and publishes its report, with all the options that `run` and `test` share.

use super::{Context, Publisher, RunOptions, Status};
use crate::engine::{Advice, BuiltPlan, EarlierResults, Engine, Plan, Policy, ScheduleOptions, Tracing};
use crate::error::Result;
use crate::regression::Check;
use crate::report::Report;
use crate::text::escape;

pub fn judge(
    context: &Context,
    engine: &Engine,
    mut plan: Plan,
    options: &RunOptions,
    advice: &dyn Advice,
    everything_selected: bool,
) -> Result<Status> {
    let RunOptions { judging, stopping, reports, regression, workload } = options;
    let mut publisher = Publisher::new(reports)?;
    publisher.refuse_to_overwrite_puzzles(&plan, &engine.places)?;
    regression.baseline().map_or(Ok(()), |path| publisher.refuse_to_overwrite_baseline(path))?;
    let earlier = workload.incremental.then(|| EarlierResults::in_cache(&engine.cache));
    let schedule = ScheduleOptions {
        fail_fast: stopping.fail_fast,
        run_all: stopping.run_all || regression.needs_all_cases(),
        repeat: workload.repeat.filter(|&runs| runs > 1),
        earlier: earlier.as_ref(),
        names_tests: true,
    };
    if let Some((index, count)) = workload.shard {
        plan.take_shard(index, count, schedule.run_all, schedule.repeat)?;
    }
    let check = Check::new(regression, engine, &plan, judging, everything_selected)?;
    let tracing = if earlier.is_some() || plan.shard.is_some() || check.is_some() { Tracing::On } else { Tracing::Off };
    let built = BuiltPlan::new(engine, &mut plan, Policy { tracing, ..engine.policy })?;
    let mut judged = built.judge(schedule, advice);
    if publisher.writes_json() || regression.baseline().is_some() {
        built.add_digests(&mut judged);
    }
    if let Some(check) = check.as_ref().filter(|_| !judged.report.interrupted) {
        check.apply(&built, &mut judged, schedule)?;
    }
    let mut report = Report { selected: !everything_selected, ..judged.report };
    if let Some((path, cause)) = regression.baseline().zip(check.and_then(|check| check.why_not_next_baseline(&report)))
        && publisher.keep(path)
    {
        report.warnings.push(format!("the baseline {} is not replaced, because {cause}", escape::path(path)));
    }
    engine.dismiss_workers();
    report.elapsed_ms = context.elapsed_ms();
    publisher.publish(&context.console, &report)
}
