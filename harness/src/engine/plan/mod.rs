//! Which solutions run on which cases.

mod overrides;
mod selection;
mod selector;
mod shard;
mod terms;

use std::borrow::Cow;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cases::CaseFilter;
use crate::config;
use crate::error::{Error, Result, Warnings};
use crate::places::Places;
use crate::project::Project;
use crate::puzzle::{Case, NamedFiles, Puzzle};
use crate::report::{PuzzleReport, Shard};
use crate::text::{KIB, count, milliseconds, some_of};
use selector::{has_file, nothing_matches, selector_for};

pub use overrides::JudgingOptions;
pub use selection::{Selection, puzzles_selected};
pub use selector::{puzzle_around, puzzle_starting_with};
pub use terms::{case_digest, case_terms, puzzle_terms, run_terms};

const MOST_SEPARATE_WARNINGS: usize = 3;

#[derive(Default)]
pub struct Plan {
    pub puzzles: Vec<SelectedPuzzle>,
    pub warnings: Warnings,
    pub shard: Option<Shard>,
    /// The sources of the selected solutions that are not run, since they have no cases.
    pub without_cases: Vec<PathBuf>,
}

/// A puzzle, with only its selected solutions and cases.
pub struct SelectedPuzzle {
    pub puzzle: Puzzle,
    /// Only some of the puzzle's cases are selected.
    pub partial: bool,
    /// `--debug` has raised the limits.
    has_relaxed_limits: bool,
    /// The command line names one of its solutions.
    pub has_named_solution: bool,
    /// For each solution, a selector that matches only that solution.
    pub selectors: Vec<String>,
    /// The puzzle with all its cases and solutions, if its time limit is to be inferred from them.
    pub whole: Option<Puzzle>,
    /// In a shard, each case's index among all the selected cases.
    pub positions: Option<Vec<u32>>,
    /// The names of the cases that are left to other shards.
    pub cases_in_other_shards: Vec<String>,
}

impl SelectedPuzzle {
    pub fn describe(&self) -> PuzzleReport {
        let puzzle = &self.puzzle;
        let NamedFiles { input: input_file, output: output_file } = puzzle.named_files();
        PuzzleReport {
            name: puzzle.name.clone(),
            title: puzzle.title.clone(),
            time_limit_ms: milliseconds(puzzle.rules.limits.time),
            time_limit_inferred: puzzle.inference.is_some(),
            memory_limit_kib: puzzle.rules.limits.memory / KIB,
            check: puzzle.check_name(),
            input_file,
            output_file,
            partial: self.partial || self.has_relaxed_limits,
            passes: puzzle.rules.passes,
            objective: puzzle.scoring.as_ref().map(|scoring| scoring.objective),
            scoring: puzzle.scoring.clone(),
        }
    }
}

impl Plan {
    /// Adds everything that is selected, even a puzzle that lacks cases or solutions.
    pub fn select(&mut self, selection: Selection, cases: &[String]) -> Result<()> {
        let Selection { project: Project { warnings, places, .. }, puzzles, chosen, is_debug } = selection;
        self.warnings = warnings;
        let filters: Vec<_> = cases.iter().map(|text| CaseFilter::new(text, &places)).collect();
        let mut picked: Vec<_> = puzzles.into_iter().zip(chosen).collect();
        for (puzzle, _) in &mut picked {
            self.warnings.extend(puzzle.warnings.take().iter().map(|warning| places.shorten(warning)));
        }
        for (filter, text) in filters.iter().zip(cases) {
            if !picked.iter().any(|(puzzle, _)| filter.selected(&puzzle.cases).contains(&true)) {
                let names = picked.iter().flat_map(|(puzzle, _)| &puzzle.cases).map(|case| case.name.as_str());
                return Err(nothing_matches(&format!("no case matches `{text}`"), text, names));
            }
        }

        let is_case = |puzzle: &Puzzle, file: &PathBuf| puzzle.cases.iter().any(|case| has_file(case, file));
        let case_files: HashSet<PathBuf> = picked
            .iter()
            .flat_map(|(puzzle, choice)| choice.case_files.iter().filter(|file| is_case(puzzle, file)).cloned())
            .collect();
        let has_case_files = !case_files.is_empty();
        for (mut puzzle, choice) in picked {
            let whole = puzzle.inference.map(|_| puzzle.clone());
            let total = puzzle.cases.len();
            if !filters.is_empty() {
                let selections = Vec::from_iter(filters.iter().map(|filter| filter.selected(&puzzle.cases)));
                let mut wanted = (0..total).map(|index| selections.iter().any(|selected| selected[index]));
                puzzle.cases.retain(|_| wanted.next() == Some(true));
            }
            // Any other file among the cases, such as a table that the checker reads, could affect all of them.
            if !choice.wants_all_cases && choice.case_files.iter().all(|file| case_files.contains(file)) {
                puzzle.cases.retain(|case| choice.case_files.iter().any(|file| has_file(case, file)));
            }
            if puzzle.cases.is_empty() && total > 0 {
                log::debug!("{} is not selected: none of its cases is", puzzle.name);
                continue;
            }
            let selectors = puzzle.solutions.iter().zip(&choice.solutions).filter(|(_, chosen)| **chosen);
            let selectors = Vec::from_iter(selectors.map(|(solution, _)| selector_for(&puzzle, solution, &places)));
            log::debug!("selected {} of {total} cases of {}, for {selectors:?}", puzzle.cases.len(), puzzle.name);
            let mut wanted = choice.solutions.into_iter();
            puzzle.solutions.retain(|_| wanted.next() == Some(true));
            self.puzzles.push(SelectedPuzzle {
                partial: puzzle.cases.len() < total,
                has_relaxed_limits: is_debug,
                has_named_solution: choice.has_named_solution,
                puzzle,
                selectors,
                whole,
                positions: None,
                cases_in_other_shards: Vec::new(),
            });
        }
        if self.puzzles.is_empty() && has_case_files {
            return Err(Error::message(
                "the cases that you named by their paths are not among those that --case selects",
            ));
        }
        Ok(())
    }

    /// The files that the plan was read from: judge.toml, the sources, the cases and their archives.
    pub fn files(&self, places: &Places) -> impl Iterator<Item = Cow<'_, Path>> {
        let of_puzzles = self.puzzles.iter().flat_map(|SelectedPuzzle { puzzle, .. }| {
            let solutions = puzzle.solutions.iter().map(|solution| &solution.source.path);
            solutions.chain(puzzle.files().helper_paths()).chain(puzzle.cases.iter().flat_map(Case::paths))
        });
        let archives = places.archives.all().into_iter().map(|(_, archive)| archive);
        of_puzzles.map(Cow::from).chain(archives.chain([places.root.join(config::FILE_NAME)]).map(Cow::from))
    }

    /// Drops every solution but the one with this label.
    pub fn keep_only(&mut self, label: &str) {
        self.puzzles.retain_mut(|SelectedPuzzle { puzzle, selectors, .. }| {
            let found = puzzle.solutions.iter().position(|solution| puzzle.label(solution) == label);
            let Some(at) = found else { return false };
            (puzzle.solutions, *selectors) = (vec![puzzle.solutions.remove(at)], vec![selectors.remove(at)]);
            true
        });
    }

    /// Drops the puzzles that have nothing to run, with a warning. Many such puzzles share one warning.
    pub fn keep_runnable(&mut self) {
        let mut by_reason = BTreeMap::<_, Vec<_>>::new();
        for SelectedPuzzle { puzzle, .. } in &self.puzzles {
            if let Some((lack, warning)) = why_not_runnable(puzzle) {
                self.without_cases.extend(puzzle.solutions.iter().map(|solution| solution.source.path.clone()));
                by_reason.entry(lack).or_default().push((puzzle.name.clone(), warning));
            }
        }
        for (lack, puzzles) in by_reason {
            let (names, warnings): (Vec<_>, Vec<_>) = puzzles.into_iter().unzip();
            if names.len() > MOST_SEPARATE_WARNINGS {
                self.warnings.push(format!("{} {lack}: {}", count(names.len(), "puzzle"), some_of(names.into_iter())));
            } else {
                self.warnings.extend(warnings);
            }
        }
        self.puzzles.retain(|SelectedPuzzle { puzzle, .. }| !puzzle.cases.is_empty() && !puzzle.solutions.is_empty());
    }
}

/// Why a puzzle is not run: a phrase for several such puzzles, and the warning for this one.
fn why_not_runnable(puzzle: &Puzzle) -> Option<(&'static str, String)> {
    let name = &puzzle.name;
    let solutions = || Vec::from_iter(puzzle.solutions.iter().map(|solution| puzzle.label(solution))).join(", ");
    Some(match (puzzle.cases.len(), puzzle.solutions.len()) {
        (0, 0) => ("have no cases and no solutions", format!("{name} has no cases and no solutions")),
        (0, _) => ("have no cases to run on", format!("{name} has no cases to run on: {}", solutions())),
        (cases, 0) => ("have cases but no solution", format!("{name} has {} but no solution", count(cases, "case"))),
        _ => return None,
    })
}
