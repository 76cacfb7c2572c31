//! The project as it was at an older commit, with its own judge.toml, helpers and cases.

use std::collections::HashSet;
use std::ffi::OsString;
use std::{env, fs};

use super::old_tree::OldTree;
use super::renames::Renames;
use crate::config;
use crate::engine::{Engine, JudgingOptions, Plan, SelectedPuzzle, Selection};
use crate::error::{IoContext, Result};
use crate::files;
use crate::places::{Kind, Places};
use crate::project::{Project, locate};
use crate::puzzle::{Puzzle, PuzzleDraft, Solution, Source};

/// The variables that say where a compiler or a runtime finds code.
const SEARCH_PATHS: [&str; 8] = [
    "CPATH",
    "C_INCLUDE_PATH",
    "CPLUS_INCLUDE_PATH",
    "LIBRARY_PATH",
    "LD_LIBRARY_PATH",
    "PYTHONPATH",
    "NODE_PATH",
    "CLASSPATH",
];

pub struct OldProject {
    pub engine: Engine,
    /// The old versions of the puzzles that the present plan has, with all their solutions and cases.
    pub plan: Plan,
    /// The other puzzles that had cases, if they were asked for.
    pub other_puzzles: Vec<Puzzle>,
}

impl OldProject {
    pub fn read(
        tree: &OldTree,
        renames: &Renames,
        engine: &Engine,
        plan: &Plan,
        judging: &JudgingOptions,
        wants_others: bool,
    ) -> Result<Self> {
        let mut project = read_project(tree, &engine.places, plan)?;
        renames.apply(&mut project.drafts, plan);
        add_external_solutions(&mut project, tree, plan);
        let names: HashSet<_> = plan.puzzles.iter().map(|selected| selected.puzzle.name.as_str()).collect();
        // Old code is no more trusted than new code.
        let sandbox = plan.puzzles.iter().any(|selected| selected.puzzle.rules.sandbox);
        let mut selection = Selection::named(project, &names, &JudgingOptions { sandbox, ..judging.clone() });
        let mut old_engine = engine.for_copy(&mut selection, &tree.copy)?;
        old_engine.builder.variables = moved_search_paths(tree);
        let mut other_puzzles = selection.project.take_puzzles(|_| wants_others);
        other_puzzles.retain(|puzzle| !puzzle.cases.is_empty());
        let mut old_plan = Plan::default();
        old_plan.select(selection, &[])?;
        Ok(Self { engine: old_engine, plan: old_plan, other_puzzles })
    }
}

fn read_project(tree: &OldTree, present: &Places, plan: &Plan) -> Result<Project> {
    let root = tree.old_path(&present.root);
    let places = Places { kind: present.kind, ..locate::at(Some(&root))? };
    // The change may be the one that adds judge.toml to a repository of solutions.
    let config = present.root.join(config::FILE_NAME);
    if !locate::is_project_or_package(&root) && config.is_file() {
        fs::copy(&config, root.join(config::FILE_NAME)).file("copy", &config)?;
    }
    if present.kind == Kind::Loose {
        let old_draft = |SelectedPuzzle { puzzle, .. }: &SelectedPuzzle| {
            let mut draft = PuzzleDraft::new(puzzle.name.clone(), tree.old_path(&puzzle.case_folder.path));
            let old_places = puzzle.case_folder.places.iter().map(|place| tree.old_path(place));
            draft.case_folder.places.extend(old_places.filter(|place| place.exists()));
            draft.rules.are_files_optional = puzzle.rules.are_files_optional;
            draft
        };
        return Project::of_loose_drafts(places, plan.puzzles.iter().map(old_draft).collect());
    }
    Project::read(places)
}

/// Adds the solutions that the command line names by their paths.
fn add_external_solutions(project: &mut Project, tree: &OldTree, plan: &Plan) {
    for puzzle in plan.puzzles.iter().map(|selected| &selected.puzzle) {
        for solution in puzzle.solutions.iter().filter(|solution| solution.is_external) {
            let path = tree.old_path(&solution.source.path);
            if let Some(draft) = project.drafts.iter_mut().find(|draft| draft.name == puzzle.name && path.exists()) {
                let source = Source { path, ..draft.rules.external_source.clone() };
                draft.solutions.push(Solution { source, ..solution.clone() });
            }
        }
    }
}

/// A library's maintainer often has a variable such as `PYTHONPATH=$PWD`. The old programs need the old library.
fn moved_search_paths(tree: &OldTree) -> Vec<OsString> {
    let moved = |name: &str| {
        let value = env::var_os(name)?;
        let old_path = |folder: std::path::PathBuf| {
            let real =
                Some(files::resolved(&folder)).filter(|real| folder.is_absolute() && !tree.is_unknown_to_git(real));
            real.map_or(folder, |real| tree.old_path(&real))
        };
        let moved = env::join_paths(env::split_paths(&value).map(old_path)).ok().filter(|moved| *moved != value)?;
        Some(OsString::from_iter([name.into(), "=".into(), moved]))
    };
    SEARCH_PATHS.into_iter().filter_map(moved).collect()
}
