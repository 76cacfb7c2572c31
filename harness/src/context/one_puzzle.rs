//! Selects exactly one puzzle, for the commands that generate inputs.

use std::collections::HashMap;
use std::path::Path;

use super::Context;
use crate::engine::{Plan, SelectedPuzzle, Selection};
use crate::error::{Error, Result};
use crate::files;
use crate::project::loose_solution;
use crate::puzzle::{Puzzle, Solution, Source};

/// Returns the plan, and the trusted solutions that are not selected. `generator` replaces the puzzle's generator.
pub fn plan(
    context: &Context,
    selection: Selection,
    selectors: &[String],
    generator: Option<&Path>,
    command: &str,
) -> Result<(Plan, Vec<Solution>)> {
    let generator = generator.map(|path| loose_solution(&selection.project.places, path)).transpose()?;
    let mut solutions: HashMap<_, _> =
        selection.puzzles.iter().map(|puzzle| (puzzle.name.clone(), puzzle.solutions.clone())).collect();
    let mut plan = context.plan_all(selection, &[])?;
    let fault = match &mut plan.puzzles[..] {
        [SelectedPuzzle { puzzle: Puzzle { name, unsupported: Some(why), .. }, .. }] => {
            format!("{name} is not judged: {why}")
        }
        [SelectedPuzzle { puzzle, selectors, .. }] => {
            let mut others = solutions.remove(&puzzle.name).unwrap_or_default();
            if let Some(Solution { source: Source { path, .. }, .. }) = generator {
                // The generator may be in the folder of solutions, but it is not a solution.
                let is_generator = |solution: &Solution| files::is_same(&solution.source.path, &path);
                others.retain(|other| !is_generator(other));
                while let Some(index) = puzzle.solutions.iter().position(is_generator) {
                    puzzle.solutions.remove(index);
                    selectors.remove(index);
                }
                puzzle.authoring.generator = Some(Source::at(path));
            }
            others.retain(|other| {
                puzzle.trusts(other) && puzzle.solutions.iter().all(|solution| solution.name != other.name)
            });
            return Ok((plan, others));
        }
        _ if selectors.is_empty() => format!("there are several puzzles or none, and {command} takes one"),
        _ => format!("`{}` selects several puzzles, and {command} takes one", selectors.join(" ")),
    };
    context.console.warn(&plan.warnings);
    Err(Error::Message(fault))
}

/// Plans the selected solutions, and the trusted solutions that their outputs are compared with.
pub fn plan_with_trusted(
    context: &Context,
    selection: Selection,
    selectors: &[String],
    generator: Option<&Path>,
    command: &str,
) -> Result<Plan> {
    let (mut plan, others) = plan(context, selection, selectors, generator, command)?;
    let SelectedPuzzle { puzzle, selectors, .. } = &mut plan.puzzles[0];
    // Without a reference, several selected solutions are compared with each other.
    if puzzle.authoring.reference.is_some() || puzzle.solutions.len() == 1 {
        // The trusted solutions go first: when two outputs differ, the earlier one is taken as right.
        selectors.splice(..0, Vec::from_iter(others.iter().map(|other| puzzle.label(other))));
        puzzle.solutions.splice(..0, others);
    }
    Ok(plan)
}
