//! Gives old puzzles and solutions their present names, where git sees that their files were renamed. Otherwise a
//! rename would turn an old failure into a new one, and hide a slowdown.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::git::Repository;
use super::old_tree::OldTree;
use crate::engine::Plan;
use crate::error::Result;
use crate::puzzle::{Case, PuzzleDraft};

/// For each renamed file of the working tree, its path in the old copy.
pub struct Renames(HashMap<PathBuf, PathBuf>);

impl Renames {
    pub fn since(commit: &str, repository: &Repository, tree: &OldTree) -> Result<Self> {
        let full = |[old, new]: [PathBuf; 2]| (tree.top.join(new), tree.copy.join(old));
        Ok(Self(repository.renamed_since(commit)?.into_iter().map(full).collect()))
    }

    pub fn old_path_of(&self, path: &Path) -> Option<&PathBuf> {
        self.0.get(path)
    }

    /// A name that the old project already has is never given to another puzzle or solution.
    pub fn apply(&self, old: &mut [PuzzleDraft], present: &Plan) {
        let present_names: HashSet<_> = present.puzzles.iter().map(|selected| &selected.puzzle.name).collect();
        for puzzle in present.puzzles.iter().map(|selected| &selected.puzzle) {
            let renamed = puzzle.solutions.iter().filter_map(|now| Some((now, self.0.get(&now.source.path)?)));
            for (now, old_path) in renamed {
                // Two solutions from one template look alike to git, so the puzzle's cases must have moved too.
                let may_be_renamed = old.iter().all(|draft| draft.name != puzzle.name)
                    && puzzle.cases.iter().flat_map(Case::paths).any(|path| self.0.contains_key(path));
                let is_this_puzzle = |draft: &&mut PuzzleDraft| {
                    draft.solutions.iter().any(|then| then.source.path == *old_path)
                        && (draft.name == puzzle.name || may_be_renamed && !present_names.contains(&draft.name))
                };
                let Some(draft) = old.iter_mut().find(is_this_puzzle) else { continue };
                draft.name.clone_from(&puzzle.name);
                if draft.solutions.iter().all(|then| then.name != now.name) {
                    let then = draft.solutions.iter_mut().filter(|then| then.source.path == *old_path);
                    then.for_each(|then| then.name.clone_from(&now.name));
                }
            }
        }
    }
}
