//! `judge bench`.

use super::Status;
use super::args::Bench;
use super::context::Context;
use super::publish::Destinations;
use crate::discover::Project;
use crate::model::error::Result;
use crate::work::bench::rank;
use crate::work::run::{Ready, Rules};

pub fn bench(context: &Context, Bench { selection, runs, judging, reports }: &Bench) -> Result<Status> {
    let destinations = Destinations::new(reports)?;
    let (workshop, mut plan) =
        context.plan(judging, &selection.selectors, &selection.cases.globs, || Project::read(context.places()?))?;
    let ready = Ready::new(&workshop, &mut plan)?;
    let mut report = ready.judge(Rules::default(), &context.advice(judging));
    rank(&ready, &mut report, *runs);
    report.elapsed_ms = context.elapsed_ms();
    destinations.publish(&context.console, &report)
}
