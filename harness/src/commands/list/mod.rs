//! `judge list`.

mod print;

use crate::cli::Status;
use crate::cli::commands::List;
use crate::context::Context;
use crate::context::destination::Destination;
use crate::engine::plan::SelectedPuzzle;
use crate::error::{Error, Result};
use crate::project::Project;
use crate::puzzle::Case;
use crate::report::formats::json;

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
    for SelectedPuzzle { puzzle, .. } in &plan.puzzles {
        let of_cases = puzzle.cases.iter().filter_map(Case::fault).cloned();
        let of_puzzle = puzzle.unsupported.iter().map(|cause| format!("{} is not judged: {cause}", puzzle.name));
        let of_solutions = puzzle.solutions.iter().filter_map(|solution| {
            Some(format!("{} is not judged: {}", puzzle.label(solution), solution.fault.as_ref()?))
        });
        plan.warnings.extend(of_cases.chain(of_puzzle).chain(of_solutions).map(|fault| places.shorten(&fault)));
    }
    plan.warnings.dedup();
    plan.keep_runnable();
    console.warn(&plan.warnings);
    if destination != Some(Destination::Stdout) {
        console.show(&page.text);
    }
    Ok(Status::AsExpected)
}
