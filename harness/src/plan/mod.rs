//! Which solutions run on which cases.

mod overrides;
mod selector;
mod shard;
mod terms;

use std::borrow::Cow;
use std::path::Path;

use crate::config;
use crate::discover::Places;
use crate::model::error::Result;
use crate::model::named_files::NamedFiles;
use crate::model::names::Pattern;
use crate::model::puzzle::{Case, Puzzle};
use crate::model::report::{PuzzleReport, Shard};
use crate::model::units::{KIB, count, milliseconds};
pub use overrides::Overrides;
use selector::{Choice, choose_by_name, choose_by_path, nothing_matches, selector_for};
pub use terms::{case_digest, case_terms, puzzle_terms};

#[derive(Default)]
pub struct Plan {
    pub puzzles: Vec<SelectedPuzzle>,
    pub warnings: Vec<String>,
    pub shard: Option<Shard>,
}

/// A puzzle, with only its selected solutions and cases.
pub struct SelectedPuzzle {
    pub puzzle: Puzzle,
    /// Some of its cases are left out.
    pub partial: bool,
    /// What selects each of its solutions alone.
    pub selectors: Vec<String>,
    /// The puzzle with all its cases and solutions, if its time limit is to be inferred from them.
    pub whole: Option<Puzzle>,
    /// In a shard, each case's place among the selected ones.
    pub positions: Option<Vec<u32>>,
    /// The names of the cases that are left to other shards.
    pub elsewhere: Vec<String>,
}

impl SelectedPuzzle {
    pub fn describe(&self) -> PuzzleReport {
        let puzzle = &self.puzzle;
        let NamedFiles { input: input_file, output: output_file } = puzzle.named_files();
        PuzzleReport {
            name: puzzle.name.clone(),
            title: puzzle.title.clone(),
            time_limit_ms: milliseconds(puzzle.limits.time),
            time_limit_inferred: puzzle.inference.is_some(),
            memory_limit_kib: puzzle.limits.memory / KIB,
            check: puzzle.check_name(),
            input_file,
            output_file,
            partial: self.partial || puzzle.debug,
        }
    }
}

impl Plan {
    /// Adds everything that is selected, even a puzzle that lacks cases or solutions.
    pub fn select(
        &mut self,
        mut puzzles: Vec<Puzzle>,
        selectors: &[String],
        cases: &[String],
        places: &Places,
    ) -> Result<()> {
        let mut chosen: Vec<Choice> = puzzles.iter().map(|puzzle| Choice::new(puzzle, selectors.is_empty())).collect();
        for selector in selectors {
            if !choose_by_name(&puzzles, &mut chosen, selector) {
                choose_by_path(&mut puzzles, &mut chosen, selector, places)?;
            }
        }
        let patterns: Vec<_> = cases.iter().map(|pattern| Pattern::new(pattern)).collect();
        let mut picked: Vec<_> = puzzles.into_iter().zip(chosen).filter(|(_, choice)| choice.puzzle).collect();
        picked.iter_mut().for_each(|(puzzle, _)| self.warnings.append(&mut puzzle.warnings));
        for (pattern, text) in patterns.iter().zip(cases) {
            let names = || picked.iter().flat_map(|(puzzle, _)| &puzzle.cases).map(|case| case.name.as_str());
            if !names().any(|name| pattern.covers(name)) {
                return Err(nothing_matches(&format!("no case matches `{text}`"), text, names()));
            }
        }

        for (mut puzzle, choice) in picked {
            let whole = puzzle.inference.map(|_| puzzle.clone());
            let total = puzzle.cases.len();
            if !patterns.is_empty() {
                // A name that is also a folder's, or that looks like a glob, means that one case.
                let exact: Vec<_> =
                    cases.iter().map(|text| puzzle.cases.iter().any(|case| case.name == *text)).collect();
                let selects = |name: &str| {
                    (0..cases.len()).any(|at| if exact[at] { cases[at] == name } else { patterns[at].covers(name) })
                };
                puzzle.cases.retain(|case| selects(&case.name));
            }
            if puzzle.cases.is_empty() && total > 0 {
                continue;
            }
            let selectors = puzzle.solutions.iter().zip(&choice.solutions).filter(|(_, chosen)| **chosen);
            let selectors = selectors.map(|(solution, _)| selector_for(&puzzle, solution)).collect();
            let mut wanted = choice.solutions.into_iter();
            puzzle.solutions.retain(|_| wanted.next() == Some(true));
            self.puzzles.push(SelectedPuzzle {
                partial: puzzle.cases.len() < total,
                puzzle,
                selectors,
                whole,
                positions: None,
                elsewhere: Vec::new(),
            });
        }
        Ok(())
    }

    /// The files that it was read from: judge.toml, the sources and the cases.
    pub fn files(&self, places: &Places) -> impl Iterator<Item = Cow<'_, Path>> {
        let of_puzzles = self.puzzles.iter().flat_map(|SelectedPuzzle { puzzle, .. }| {
            let solutions = puzzle.solutions.iter().map(|solution| &solution.source);
            let sources = solutions.chain(puzzle.helper_sources()).chain(&puzzle.generator).map(|source| &source.path);
            sources.chain(puzzle.cases.iter().flat_map(Case::paths))
        });
        of_puzzles.map(Cow::from).chain([places.root.join(config::FILE_NAME).into()])
    }

    /// Drops the puzzles that have nothing to run, with a warning each.
    pub fn keep_runnable(&mut self) {
        self.puzzles.retain(|SelectedPuzzle { puzzle, .. }| {
            let name = &puzzle.name;
            let solutions = || {
                puzzle
                    .solutions
                    .iter()
                    .map(|solution| format!("{name}/{}", solution.name))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            self.warnings.extend(match (puzzle.cases.len(), puzzle.solutions.len()) {
                (0, 0) => Some(format!("{name} has no cases and no solutions")),
                (0, _) => Some(format!("{name} has no cases to run on: {}", solutions())),
                (cases, 0) => Some(format!("{name} has {} but no solution", count(cases, "case"))),
                _ => puzzle.unsupported.as_ref().map(|why| format!("{name} is not judged: {why}")),
            });
            !puzzle.cases.is_empty() && !puzzle.solutions.is_empty()
        });
    }
}
