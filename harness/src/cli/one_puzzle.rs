//! What the commands that generate inputs share. Each takes one puzzle.

use std::collections::HashMap;
use std::path::Path;

use super::context::Context;
use super::test::loose_solution;
use crate::discover::Places;
use crate::model::error::{Error, Result};
use crate::model::expectation::Rule;
use crate::model::puzzle::{Puzzle, Solution, Source};
use crate::plan::{Plan, SelectedPuzzle, Selection};

/// The plan, and the puzzle's trusted solutions that are not selected.
pub fn plan(
    context: &Context,
    selection: Selection,
    selectors: &[String],
    command: &str,
) -> Result<(Plan, Vec<Solution>)> {
    let mut solutions: HashMap<_, _> =
        selection.project.puzzles.iter().map(|puzzle| (puzzle.name.clone(), puzzle.solutions.clone())).collect();
    let plan = context.plan_all(selection, &[])?;
    let fault = match &plan.puzzles[..] {
        [SelectedPuzzle { puzzle: Puzzle { name, unsupported: Some(why), .. }, .. }] => {
            format!("{name} is not judged: {why}")
        }
        [SelectedPuzzle { puzzle, .. }] => {
            let mut others = solutions.remove(&puzzle.name).unwrap_or_default();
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

/// A plan with the selected solutions, and those that they are held to.
pub fn with_witnesses(context: &Context, selection: Selection, selectors: &[String], command: &str) -> Result<Plan> {
    let (mut plan, others) = plan(context, selection, selectors, command)?;
    let SelectedPuzzle { puzzle, selectors, .. } = &mut plan.puzzles[0];
    // Whoever names a solution that has no label wants to know where it fails.
    if let [named] = &mut puzzle.solutions[..]
        && named.expect == [Rule::unlabelled()]
    {
        named.expect.clear();
    }
    // Several that are selected can be held to each other.
    if puzzle.reference.is_some() || puzzle.solutions.len() == 1 {
        // Of two that differ, the earlier is believed.
        selectors.splice(..0, Vec::from_iter(others.iter().map(|other| puzzle.label(other))));
        puzzle.solutions.splice(..0, others);
    }
    Ok(plan)
}

pub fn replace_generator(puzzle: &mut Puzzle, generator: Option<&Path>, places: &Places) -> Result<()> {
    if let Some(path) = generator {
        puzzle.generator = Some(Source::at(loose_solution(places, path)?.source.path));
    }
    Ok(())
}
