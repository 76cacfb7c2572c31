//! `judge list`.

use super::Status;
use super::args::List;
use super::context::Context;
use super::destination::Destination;
use crate::discover::Project;
use crate::model::error::{Error, Result};
use crate::model::puzzle::Case;
use crate::output::json;

pub fn list(context: &Context, List { selection, json, judging }: &List) -> Result<Status> {
    let (console, places) = (&context.console, context.places()?);
    let selected = context.select(Project::read(places.clone())?, judging, &selection.selectors)?;
    let mut plan = context.plan_all(selected, &selection.cases.globs)?;
    if plan.puzzles.is_empty() {
        console.warn(&plan.warnings);
        return Err(Error::invalid(&places.root, "it has no puzzles; `judge new NAME` starts one"));
    }
    let mut page = console.page();
    page.list(&plan, &places, console.detail);
    let destination = json.as_deref().map(Destination::of);
    if let Some(destination) = destination {
        destination.spare_puzzles(Some((&plan, &places)))?;
        destination.write(console, |out| json::write_list(&plan, &places, out))?;
    }
    let faults = plan.puzzles.iter().flat_map(|selected| &selected.puzzle.cases).filter_map(Case::fault);
    plan.warnings.extend(faults.map(|fault| places.shorten(fault)));
    plan.keep_runnable();
    console.warn(&plan.warnings);
    if destination != Some(Destination::Stdout) {
        console.show(&page.text);
    }
    Ok(Status::AsExpected)
}
