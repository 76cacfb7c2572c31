//! `judge bench`.

use super::Status;
use super::args::Bench;
use super::context::Context;
use super::publish::Publisher;
use crate::discover::Project;
use crate::model::error::Result;
use crate::work::bench::rank;
use crate::work::run::{BuiltPlan, Rules, Tracing};

pub fn bench(context: &Context, Bench { selection, runs, judging, reports }: &Bench) -> Result<Status> {
    let publisher = Publisher::new(reports)?;
    let (engine, mut plan) =
        context.plan(judging, &selection.selectors, &selection.cases.globs, || Project::read(context.places()?))?;
    publisher.spare(|| plan.files(&engine.places))?;
    let built = BuiltPlan::new(&engine, &mut plan, Tracing::Off)?;
    let mut report = built.judge(Rules::default(), &context.advice(judging, &engine.places)).report;
    rank(&built, &mut report, *runs);
    report.elapsed_ms = context.elapsed_ms();
    publisher.publish(&context.console, &report)
}
