//! `judge list`: shows the puzzles, solutions, cases and limits, without running anything.

mod json;
mod print;

use std::path::PathBuf;

use clap::Args;

use crate::context::{Command, Context, Destination, Group, Selectors, Status, parse_args};
use crate::engine::{JudgingOptions, SelectedPuzzle};
use crate::error::{Error, Result};
use crate::project::Need;
use crate::puzzle::Case;

pub const COMMAND: Command = Command {
    name: "list",
    group: Group::SOLVING,
    about: "Show the puzzles, solutions, cases and limits that were found",
    examples: &["judge list 'planar-*'"],
    add_args: List::augment_args,
    run: |context, matches| list(context, &parse_args(matches)),
};

#[derive(Args)]
struct List {
    #[command(flatten)]
    selectors: Selectors,
    /// Write the list as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    judging: JudgingOptions,
}

fn list(context: &Context, List { selectors, json, judging }: &List) -> Result<Status> {
    let project = context.read(Need::Cases, judging, &selectors.names)?;
    let (console, places) = (&context.console, project.places.clone());
    let selection = context.select(project, judging, &selectors.names)?;
    let mut plan = context.plan_all(selection, &selectors.cases.globs)?;
    if plan.puzzles.is_empty() {
        console.warn(&plan.warnings);
        return Err(Error::invalid(&places.root, "it has no puzzles; `judge new NAME` starts one"));
    }
    let mut page = console.page();
    print::list(&mut page, &plan, &places, console.detail);
    let destination = json.as_deref().map(Destination::of);
    if let Some(destination) = destination {
        destination.refuse_to_overwrite_puzzles(Some((&plan, &places)))?;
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
    plan.keep_runnable();
    console.warn(&plan.warnings);
    if destination != Some(Destination::Stdout) {
        console.show(&page.text);
    }
    Ok(Status::AsExpected)
}
