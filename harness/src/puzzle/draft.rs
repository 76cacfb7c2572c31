//! A puzzle that is still being read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Authoring, Case, CaseFolder, Puzzle, PuzzleFiles, Rules, Solution, TimeLimitInference};
use crate::error::Warnings;
use crate::scoring::{Aggregation, Scoring};
use crate::text::escape;

/// What the readers fill in. A project's draft gets its cases only when it is selected, so that no time is spent on the
/// cases of other puzzles. See [`Puzzle`] for the fields that both types have.
#[derive(Clone, Debug, Default)]
pub struct PuzzleDraft {
    pub name: String,
    pub title: Option<String>,
    pub rules: Rules,
    pub inference: Option<TimeLimitInference>,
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

    /// Makes the puzzle JE because of a file or a folder. The message must give the path, the cause and the fix.
    pub fn add_fault(&mut self, path: &Path, message: impl ToString) {
        let among_cases = path.strip_prefix(&self.case_folder.path).ok().filter(|name| !name.as_os_str().is_empty());
        let name = among_cases.or(path.file_name().map(Path::new)).unwrap_or(path);
        self.faults.push(Case::faulty(escape::path(name), path.to_owned(), message.to_string()));
    }

    /// The subtasks, generated cases and faults must already be in `scoring` and `cases`.
    pub fn finish(mut self) -> Puzzle {
        self.case_folder.unpaired_files = [self.strays, self.orphans].concat();
        let is_reference = |solution: &&Solution| Some(&solution.name) == self.authoring.reference.as_ref();
        self.authoring.reference_solution = self.solutions.iter().find(is_reference).cloned();
        if let Some(scoring) = &self.scoring {
            let expectations = self.solutions.iter_mut().flat_map(|solution| &mut solution.expect);
            expectations.for_each(|rule| rule.require_ac_for_full_score(scoring));
        }
        Puzzle {
            name: self.name,
            title: self.title,
            rules: self.rules,
            inference: self.inference,
            scoring: self.scoring,
            cases: self.cases,
            case_folder: self.case_folder,
            solutions: self.solutions,
            authoring: self.authoring,
            unsupported: self.unsupported,
            warnings: self.warnings,
        }
    }
}

/// A group, as it is written in judge.toml.
#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    /// Patterns, in the syntax of `--case`.
    pub cases: Vec<String>,
    pub points: f64,
    pub aggregation: Aggregation,
    /// The indexes of earlier subtasks that must pass.
    pub needs: Vec<usize>,
}
