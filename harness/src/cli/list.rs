//! `judge list`.

use super::Status;
use super::args::List;
use super::context::Context;
use super::destination::Destination;
use crate::discover::Project;
use crate::model::error::{Error, Result};
use crate::output::json;

pub fn list(context: &Context, List { selection, json, judging }: &List) -> Result<Status> {
    let (console, places) = (&context.console, context.places()?);
    let mut project = Project::read(places.clone())?;
    project.puzzles.iter_mut().for_each(|puzzle| judging.overrides().apply(puzzle));
    let mut plan = context.select(project, &selection.selectors, &selection.cases.globs)?;
    if plan.puzzles.is_empty() {
        console.warn(&plan.warnings);
        return Err(Error::invalid(&places.root, "it has no puzzles; `judge new NAME` starts one"));
    }
    let mut page = console.page();
    page.list(&plan, &places, console.detail);
    let destination = json.as_deref().map(Destination::of);
    if let Some(destination) = destination {
        destination.spare(plan.files(&places))?;
        destination.spare_work()?;
        destination.write(console, |out| json::write_list(&plan, &places, out))?;
    }
    plan.keep_runnable();
    console.warn(&plan.warnings);
    if destination != Some(Destination::Stdout) {
        console.show(&page.text);
    }
    Ok(Status::AsExpected)
}
