//! The puzzles and solutions that the command line chooses.

use std::collections::HashSet;

use super::overrides::JudgingOptions;
use super::selector::{Choice, choose_by_name, choose_by_path, is_shared_file, nothing_matches};
use crate::error::{Error, Result};
use crate::files;
use crate::process::{Host, ReadPolicy};
use crate::project::Project;
use crate::puzzle::{Puzzle, Solution};
use crate::text::escape;

/// The selected puzzles, with all their cases and solutions, and with the command line's settings.
pub struct Selection {
    /// The project still holds the drafts of the puzzles that are not selected.
    pub project: Project,
    pub puzzles: Vec<Puzzle>,
    /// The chosen solutions of each puzzle in `puzzles`.
    pub(super) chosen: Vec<Choice>,
    pub is_debug: bool,
}

impl Selection {
    /// If the selection fails, `warn` is given the project's warnings, since they may say why.
    pub fn of(
        mut project: Project,
        selectors: &[String],
        overrides: &JudgingOptions,
        warn: impl Fn(&[String]),
    ) -> Result<Self> {
        let Project { drafts, places, warnings, .. } = &mut project;
        let mut chosen = Vec::from_iter(drafts.iter().map(|draft| Choice::new(draft, selectors.is_empty())));
        for selector in selectors {
            if choose_by_name(drafts, &mut chosen, selector) {
                continue;
            }
            if is_shared_file(drafts, selector, places) {
                warnings
                    .push(format!("{} is not one puzzle's file, so every puzzle is selected", escape::line(selector)));
                chosen.iter_mut().zip(&*drafts).for_each(|(choice, draft)| choice.add_all(draft));
            } else {
                choose_by_path(drafts, &mut chosen, selector, places).inspect_err(|_| warn(warnings))?;
            }
        }
        let selection = Self::take(project, chosen, overrides);
        overrides.check(selection.puzzles.iter()).map(|()| selection)
    }

    /// All the solutions of the puzzles that have these names.
    pub fn named(project: Project, names: &HashSet<&str>, overrides: &JudgingOptions) -> Self {
        let chosen =
            project.drafts.iter().map(|draft| Choice::new(draft, names.contains(draft.name.as_str()))).collect();
        Self::take(project, chosen, overrides)
    }

    fn take(mut project: Project, mut chosen: Vec<Choice>, overrides: &JudgingOptions) -> Self {
        // The readers of cases must know whether a puzzle has a checker, and which files are programs.
        for (draft, choice) in project.drafts.iter_mut().zip(&mut chosen).filter(|(_, choice)| choice.puzzle) {
            overrides.set_helpers(&mut draft.rules);
            let is_helper =
                |solution: &Solution| overrides.helpers().any(|path| files::is_same(path, &solution.source.path));
            choice
                .solutions
                .iter_mut()
                .zip(&draft.solutions)
                .for_each(|(is_chosen, solution)| *is_chosen &= !is_helper(solution));
        }
        let mut puzzles = project.take_puzzles(|index| chosen[index].puzzle);
        chosen.retain(|choice| choice.puzzle);
        puzzles.iter_mut().for_each(|puzzle| overrides.apply(puzzle));
        Self { project, puzzles, chosen, is_debug: overrides.debug }
    }

    /// What a sandboxed program may read. The cases of every puzzle are hidden from it, selected or not.
    pub fn read_policy(&self, host: &Host) -> ReadPolicy {
        let Project { drafts, places, .. } = &self.project;
        let selected = self.puzzles.iter().map(|puzzle| (&puzzle.cases, &puzzle.case_folder));
        let all = selected.chain(drafts.iter().map(|draft| (&draft.cases, &draft.case_folder)));
        let cases = Vec::from_iter(all.clone().flat_map(|(cases, _)| cases));
        let archives = places.archives.all().into_iter().map(|(_, archive)| archive);
        let case_places = Vec::from_iter(all.flat_map(|(_, folder)| folder.places.clone()).chain(archives));
        ReadPolicy::new(&places.root, &cases, &case_places, host.scratch())
    }

    /// Makes the solution with this name the reference of each puzzle that has one.
    pub fn set_reference(&mut self, name: &str) -> Result<()> {
        let mut has_any = false;
        for puzzle in &mut self.puzzles {
            let short = name.strip_prefix(&format!("{}/", puzzle.name)).unwrap_or(name);
            let is_it = |solution: &&Solution| {
                solution.is_called(short) || files::is_same(&solution.source.path, name.as_ref())
            };
            match Vec::from_iter(puzzle.solutions.iter().filter(is_it))[..] {
                [] => continue,
                [solution] => {
                    (puzzle.authoring.reference, puzzle.authoring.reference_solution) =
                        (Some(solution.name.clone()), Some(solution.clone()));
                }
                [first, second, ..] => {
                    return Err(Error::message(format!(
                        "--reference {name} could be {} or {}",
                        first.name, second.name
                    )));
                }
            }
            has_any = true;
        }
        let names = self.puzzles.iter().flat_map(|puzzle| &puzzle.solutions).map(|solution| solution.name.as_str());
        if has_any {
            Ok(())
        } else {
            Err(nothing_matches(&format!("--reference: there is no solution `{name}`"), name, names))
        }
    }

    /// The selected solution, if there is exactly one.
    pub fn only_solution(&self) -> Option<&Solution> {
        let puzzles = self.puzzles.iter().zip(&self.chosen);
        let solutions = puzzles.flat_map(|(puzzle, choice)| puzzle.solutions.iter().zip(&choice.solutions));
        let mut selected = solutions.filter(|(_, is_chosen)| **is_chosen).map(|(solution, _)| solution);
        selected.next().filter(|_| selected.next().is_none())
    }
}

/// How many of the project's puzzles these source files are for.
pub fn puzzles_selected(project: &Project, selectors: &[String]) -> usize {
    let mut puzzles = project.drafts.clone();
    let mut chosen = Vec::from_iter(puzzles.iter().map(|puzzle| Choice::new(puzzle, false)));
    for selector in selectors {
        if !choose_by_name(&mut puzzles, &mut chosen, selector) {
            _ = choose_by_path(&mut puzzles, &mut chosen, selector, &project.places);
        }
    }
    chosen.iter().filter(|choice| choice.puzzle).count()
}
