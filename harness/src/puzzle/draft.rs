//! A puzzle that is still being read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Puzzle;
use super::authoring::Authoring;
use super::case::Case;
use super::files::{CaseFolder, PuzzleFiles};
use super::limits::Inference;
use super::rules::Rules;
use super::solution::Solution;
use crate::error::Warnings;
use crate::scoring::{Aggregation, Scoring};
use crate::text::escape;

/// What the readers fill in. A project's drafts lack their cases until they are selected, so that nobody waits for
/// the cases of other puzzles. A field that a [`Puzzle`] has too is described there.
#[derive(Clone, Debug, Default)]
pub struct PuzzleDraft {
    pub name: String,
    pub title: Option<String>,
    pub rules: Rules,
    pub inference: Option<Inference>,
    pub scoring: Option<Arc<Scoring>>,
    pub cases: Vec<Case>,
    pub case_folder: CaseFolder,
    pub solutions: Vec<Solution>,
    pub authoring: Authoring,
    pub unsupported: Option<String>,
    pub warnings: Warnings,

    /// The groups in judge.toml. They become the `scoring` once the cases are known.
    pub subtasks: Vec<Subtask>,
    /// Cases from `[[generate]]` tables.
    pub generated_cases: Vec<Case>,
    /// Test data or settings that cannot be used. Each becomes a case that is JE.
    pub faults: Vec<Case>,
    /// Files among the cases that belong to no case.
    pub strays: Vec<PathBuf>,
    /// Answers that have no input.
    pub orphans: Vec<PathBuf>,
}

impl PuzzleDraft {
    pub fn new(name: String, case_folder: PathBuf) -> Self {
        Self { name, case_folder: CaseFolder { path: case_folder, ..CaseFolder::default() }, ..Self::default() }
    }

    pub fn files(&self) -> PuzzleFiles<'_> {
        let Self { rules, authoring, solutions, case_folder, .. } = self;
        PuzzleFiles { rules, authoring, solutions, case_folder }
    }

    /// Makes the puzzle JE because of a file or a folder. The message names it, and says why and how to fix it.
    pub fn add_fault(&mut self, path: &Path, message: String) {
        let among_cases = path.strip_prefix(&self.case_folder.path).ok().filter(|name| !name.as_os_str().is_empty());
        let name = among_cases.or(path.file_name().map(Path::new)).unwrap_or(path);
        self.faults.push(Case::faulty(escape::path(name), path.to_owned(), message));
    }

    /// The subtasks, generated cases and faults must already be in `scoring` and `cases`.
    pub fn finish(self) -> Puzzle {
        let Self {
            name,
            title,
            rules,
            inference,
            scoring,
            cases,
            mut case_folder,
            mut solutions,
            mut authoring,
            unsupported,
            warnings,
            strays,
            orphans,
            ..
        } = self;
        case_folder.unpaired_files = [strays, orphans].concat();
        let is_reference = |solution: &&Solution| Some(&solution.name) == authoring.reference.as_ref();
        authoring.reference_solution = solutions.iter().find(is_reference).cloned();
        if let Some(scoring) = &scoring {
            let expectations = solutions.iter_mut().flat_map(|solution| &mut solution.expect);
            expectations.for_each(|rule| rule.require_ac_for_full_score(scoring));
        }
        Puzzle {
            name,
            title,
            rules,
            inference,
            scoring,
            cases,
            case_folder,
            solutions,
            authoring,
            unsupported,
            warnings,
        }
    }
}

/// A group as judge.toml has it.
#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    /// As `--case` takes them.
    pub cases: Vec<String>,
    pub points: f64,
    pub aggregation: Aggregation,
    /// The places of earlier ones.
    pub needs: Vec<usize>,
}
