//! Using a fingerprint in another copy of the project.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::state::PathState;
use super::{Fingerprint, Scope};
use crate::files;

/// Whether the text has the root's absolute path in it.
pub fn names_root(text: &[u8], root: &Path) -> bool {
    let with_slashes = root.to_string_lossy().replace('\\', "/");
    let spellings = [root.as_os_str().as_encoded_bytes(), with_slashes.as_bytes()];
    root.parent().is_some() && spellings.iter().any(|spelling| memmem::find(text, spelling).is_some())
}

impl Fingerprint {
    /// Records that the result holds only at this path, if `text` names the path. `what` is for the debug log.
    pub fn tie_if_named(&mut self, text: &[u8], what: &str, scope: &Scope) {
        if self.tied_by.is_none() && names_root(text, &scope.root) {
            (self.root, self.tied_by) = (scope.root.clone(), Some(what.to_owned()));
        }
    }

    /// Checks a stored fingerprint, which may come from another copy of the project. Returns it with this copy's
    /// paths, or else why its result cannot be used here.
    pub fn checked_in(mut self, scope: &Scope) -> Result<Self, String> {
        if self.root != scope.root && !self.files.is_empty() {
            if let Some(what) = &self.tied_by {
                return Err(format!("it was made in {}, and {what} has that path in it", self.root.display()));
            }
            let mut moved = HashSet::new();
            for (path, state) in &self.files {
                moved.extend(self.paths_to_check(path, state, scope).into_iter().map(|path| (path, state.clone())));
            }
            (self.files, self.root) = (moved, scope.root.clone());
        }
        self.why_stale().map_or(Ok(self), Err)
    }

    /// Like [`Self::checked_in`], but the reason goes to the debug log.
    pub fn if_it_holds_in(self, scope: &Scope) -> Option<Self> {
        self.checked_in(scope).inspect_err(|why| log::debug!("an earlier result is not reused, because {why}")).ok()
    }

    /// The paths that the program could use instead of `path`, if it ran in the new root.
    fn paths_to_check(&self, path: &Path, state: &PathState, scope: &Scope) -> Vec<PathBuf> {
        let Some((steps, above)) = self.root.ancestors().enumerate().find(|(_, folder)| path.starts_with(folder))
        else {
            return vec![path.to_owned()];
        };
        let rest = files::below(path, above);
        let mut paths = vec![path.to_owned()];
        match state {
            _ if steps == 0 => paths = vec![scope.root.join(rest)],
            PathState::Stamped { .. } => {}
            // A program that resolves its own path looks at each folder on the way.
            PathState::Folder if above == path => paths.clear(),
            // Tools look for settings, such as package.json, in each folder above the project.
            PathState::Missing => {
                let candidates = scope.root.ancestors().skip(1).map(|folder| folder.join(rest));
                paths.extend(candidates.filter(|candidate| candidate.exists() && !self.mentions(candidate)));
            }
            // The program may have named the file by its whole path, or relative to its own.
            _ => paths.extend(scope.root.ancestors().nth(steps).map(|folder| folder.join(rest))),
        }
        paths
    }

    /// Whether everything that was read or looked for in `folder` is the same in its `copy`.
    pub fn is_same_in(&self, folder: &Path, copy: &Path) -> bool {
        self.files.iter().all(|(path, state)| {
            let Ok(rest) = path.strip_prefix(folder) else { return true };
            state.holds_at(&copy.join(rest), &self.root)
        })
    }
}
