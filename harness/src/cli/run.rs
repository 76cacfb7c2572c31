//! `judge run`.

use super::Status;
use super::args::{Run, RunOptions};
use super::context::Context;
use super::publish::Destinations;
use crate::discover::Project;
use crate::judging::plan::Plan;
use crate::model::error::Result;
use crate::work::baseline::{Baseline, Thresholds};
use crate::work::recall::Recall;
use crate::work::run::{Advice, Ready, Rules};
use crate::work::{Workshop, merge};

pub fn run(context: &Context, Run { selection, options }: &Run) -> Result<Status> {
    let (workshop, plan) = context
        .plan(&options.judging, &selection.selectors, &selection.cases.globs, || Project::read(context.places()?))?;
    let everything_selected = selection.selectors.is_empty() && selection.cases.globs.is_empty();
    judge(context, &workshop, plan, options, &context.advice(&options.judging), everything_selected)
}

pub fn judge(
    context: &Context,
    workshop: &Workshop,
    mut plan: Plan,
    options: &RunOptions,
    advice: &dyn Advice,
    everything_selected: bool,
) -> Result<Status> {
    let RunOptions { stopping, reports, regression, .. } = options;
    let destinations = Destinations::new(reports)?;
    let thresholds = Thresholds { ratio: regression.slowdown_ratio, floor: regression.slowdown_floor };
    let baseline = regression.baseline.as_deref().map(merge::load).transpose()?.map(|report| Baseline {
        report,
        thresholds,
        everything_selected,
    });
    if let Some((index, count)) = regression.shard {
        plan.take_shard(index, count, stopping.run_all)?;
    }
    let recall = regression.incremental.then(|| Recall::from_cache(&workshop.cache, &workshop.places.root));

    let ready = Ready::new(workshop, &mut plan)?;
    let mut report = ready
        .judge(Rules { fail_fast: stopping.fail_fast, run_all: stopping.run_all, recall: recall.as_ref() }, advice);
    recall.iter().for_each(Recall::save);
    if let Some(baseline) = baseline.filter(|_| !report.interrupted) {
        baseline.apply(&mut report, &ready);
    }
    report.elapsed_ms = context.elapsed_ms();
    destinations.publish(&context.console, &report)
}
