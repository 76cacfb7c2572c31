//! `judge run`: builds the selected solutions, and judges them on their cases.

use clap::Args;

use crate::context::{Command, Context, Group, Publisher, RunOptions, Selectors, Status, judge, parse_args};
use crate::engine::{Engine, Plan, puzzle_around};
use crate::error::Result;
use crate::places::Places;

pub const COMMAND: Command = Command {
    name: "run",
    group: Group::MOST_USED,
    about: "Build the solutions and judge them on their cases (the default)",
    examples: &[
        "judge run card-swap/dfs --case two-boards",
        "judge run -C PACKAGE path/to/mine.rs",
        "judge run --against main --junit junit.xml",
    ],
    add_args: Run::augment_args,
    run: |context, matches| run(context, &parse_args(matches)),
};

#[derive(Args)]
struct Run {
    #[command(flatten)]
    selectors: Selectors,
    #[command(flatten)]
    options: RunOptions,
}

fn run(context: &Context, Run { selectors, options }: &Run) -> Result<Status> {
    let (engine, plan) = context.plan(&options.judging, selectors)?;
    let everything_selected = selectors.names.is_empty() && selectors.cases.globs.is_empty();
    let tip = if selectors.names.is_empty() { tip_for_folder(context, &engine, &plan) } else { None };
    let status =
        judge(context, &engine, plan, options, &context.advice(&options.judging, &engine.places), everything_selected)?;
    if let Some(tip) = tip {
        Publisher::new(&options.reports)?.remark(&context.console, &tip);
    }
    Ok(status)
}

/// A tip for a user who judges all the puzzles from inside one puzzle's folder.
fn tip_for_folder(context: &Context, engine: &Engine, plan: &Plan) -> Option<String> {
    let Places { root, current, .. } = &engine.places;
    if context.common.directory.is_some() || current == root || plan.puzzles.len() < 2 {
        return None;
    }
    let puzzles = Vec::from_iter(plan.puzzles.iter().map(|selected| selected.puzzle.files()));
    Some(format!("`judge .` judges only {}", plan.puzzles[puzzle_around(&puzzles, current)?].puzzle.name))
}
