//! The one account of what a result depends on. Builds, `--incremental`, `watch`, shards and inferred
//! limits all go by it.
//!
//! Part of it is known beforehand, such as sources, commands and settings. The rest is the files that
//! programs turn out to read or to look for, which is learnt by tracing them.

mod digest;
mod state;
mod variables;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::files;
use crate::process::Trace;
use crate::sys::{self, Lookup, LookupKind, Stamp};
use crate::text::escape;
use state::State;

pub use digest::Digest;

/// Of the languages whose runtimes find modules by listing folders.
const MODULE_ENDINGS: [&str; 3] = ["py", "jar", "class"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fingerprint {
    /// A digest of what is known beforehand and is the same on any machine.
    terms: String,
    /// A digest of the rest of what is known beforehand: places, tools and variables.
    local: String,
    files: HashSet<(PathBuf, State)>,
    /// The result may depend on more than this says, so it is never reused.
    is_partial: bool,
}

/// Tells the user's own files from those that are installed, and from the judge's.
#[derive(Clone)]
pub struct Scope {
    pub root: PathBuf,
    /// The judge's temporary and cached files, which all follow from other things.
    pub derived: Vec<PathBuf>,
}

impl Fingerprint {
    pub fn add_terms(&mut self, terms: impl Hash) {
        self.terms = Digest::of((&self.terms, terms));
    }

    pub fn add_local(&mut self, facts: impl Hash) {
        self.local = Digest::of((&self.local, facts));
    }

    /// Takes in the environment variables that toolchains read, any that `commands` name, and `ulimit`'s limits.
    pub fn add_variables(&mut self, commands: &str) {
        self.add_local((
            variables::for_toolchains(),
            variables::named_in(commands.as_bytes()),
            sys::inherited_limits(),
        ));
    }

    /// Takes in all that something else depends on.
    pub fn include(&mut self, other: &Self) {
        self.add_terms(&other.terms);
        self.add_local(&other.local);
        self.include_files(other);
    }

    pub fn include_files(&mut self, other: &Self) {
        self.files.extend(other.files.iter().cloned());
        self.is_partial |= other.is_partial;
    }

    pub fn mark_partial(&mut self) {
        self.is_partial = true;
    }

    /// Takes in what is at `path` now, which may be nothing.
    pub fn add_file(&mut self, path: &Path, scope: &Scope) {
        self.add_path(path, LookupKind::Read, scope);
    }

    /// As [`Self::add_file`], for a file that a program may have read at any time since `start`.
    pub fn add_file_read_since(&mut self, path: &Path, start: SystemTime, scope: &Scope) {
        self.add_file(path, scope);
        let is_newer = |status: fs::Metadata| (start..=SystemTime::now()).contains(&sys::changed_at(path, &status));
        if fs::metadata(path).is_ok_and(|status| status.is_file() && is_newer(status)) {
            self.files.insert((path.to_owned(), State::Unsettled));
        }
    }

    /// Takes in the paths that a command's runs have asked about. False if those are not all known.
    pub fn add_trace(&mut self, trace: &Trace, scope: &Scope) -> bool {
        let Some(lookups) = trace.lookups() else { return false };
        let written = lookups.iter().filter(|lookup| lookup.kind == LookupKind::Written);
        let written: HashSet<_> = written.flat_map(|lookup| lookup.path.ancestors().take(2)).collect();
        for Lookup { path, kind, found } in &lookups {
            if *kind == LookupKind::Written || scope.passes_over(path) {
                continue;
            }
            if kind.find(path) != *found && written.contains(path.as_path()) {
                // The program's own doing, such as a compiler's cache.
                continue;
            }
            self.add_path(path, *kind, scope);
            if kind.find(path) != *found {
                self.files.insert((path.clone(), State::Unsettled));
            }
        }
        true
    }

    fn add_path(&mut self, path: &Path, kind: LookupKind, scope: &Scope) {
        let is_installed = scope.is_installed(path);
        if !is_installed && let Ok(target) = path.read_link() {
            self.files.insert((path.to_owned(), State::Link(target)));
        }
        let state = match fs::metadata(path) {
            // Compilers look for hundreds of files in a few folders. A folder's stamp tells of any new one.
            Err(_) => match steady_folder_above(path) {
                Some(folder) if is_installed => return self.add_path(folder, LookupKind::Listed, scope),
                _ => Some(State::Missing),
            },
            Ok(status) if status.is_dir() => match kind {
                LookupKind::Listed if is_installed => Some(State::Stamped(Stamp::of(path, &status))),
                LookupKind::Listed => State::of_listing(path),
                _ if is_installed => return,
                _ => Some(State::Folder),
            },
            Ok(status) if is_installed || status.len() > state::LARGE && !path.starts_with(&scope.root) => {
                Some(State::Stamped(Stamp::of(path, &status)))
            }
            Ok(status) => State::of_content(path, &status),
        };
        match state {
            Some(state) => _ = self.files.insert((path.to_owned(), state)),
            None => self.mark_partial(),
        }
    }

    /// What shards must agree on, beside [`Self::own_files`].
    pub fn terms(&self) -> &str {
        &self.terms
    }

    /// A name for all that is known beforehand.
    pub fn key(&self) -> String {
        Digest::of((&self.terms, &self.local))
    }

    /// A name for all of it.
    pub fn digest(&self) -> String {
        Digest::of((self.key(), BTreeSet::from_iter(&self.files)))
    }

    /// Whether it says all that the result depends on.
    pub fn is_whole(&self) -> bool {
        !self.is_partial && self.files.iter().all(|(_, state)| *state != State::Unsettled)
    }

    /// Whether the result would be the same now, given the same [`Self::key`].
    pub fn still_holds(&self) -> bool {
        self.is_whole() && !self.has_changed_files()
    }

    pub fn has_changed_files(&self) -> bool {
        self.files.iter().any(|(path, state)| !state.holds_at(path))
    }

    /// Whether any of the user's own files has changed, as opposed to appeared.
    pub fn has_edited_files(&self) -> bool {
        self.files.iter().any(|(path, state)| state.content_digest().is_some() && !state.holds_at(path))
    }

    /// Those of the user's own files that were read.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        let was_read = |(path, state): &&(PathBuf, State)| {
            state.content_digest().is_some() && path.iter().all(|part| part != "__pycache__")
        };
        self.files.iter().filter(was_read).map(|(path, _)| files::tidied(path)).collect()
    }

    /// All that were read or looked for.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path())
    }

    pub fn mentions(&self, path: &Path) -> bool {
        self.paths().any(|known| known == path)
    }

    /// The user's own files, by names that are the same in any copy of the project. Each has a digest,
    /// which is empty for a file that was looked for and not found.
    pub fn own_files(&self, root: &Path) -> BTreeMap<String, String> {
        let mut own = BTreeMap::new();
        for (path, state) in BTreeSet::from_iter(&self.files) {
            let name = files::tidied(files::below(path, root));
            let digest = match state {
                _ if name.iter().any(|part| part == "__pycache__") => continue,
                State::Missing if name.is_relative() => String::new(),
                State::Content { digest, .. } | State::LargeContent { digest, .. } => digest.clone(),
                _ => continue,
            };
            own.insert(escape::path(name), digest);
        }
        // A runtime that lists a folder does not then look for the modules that are not in the list.
        let endings: BTreeSet<_> = own.keys().map(|name| files::ending(name.as_ref())).collect();
        for (folder, _) in self.files.iter().filter(|(_, state)| matches!(state, State::Listing(_))) {
            let name = files::tidied(files::below(folder, root));
            for ending in endings.iter().filter(|ending| MODULE_ENDINGS.contains(&ending.as_str())) {
                own.insert(escape::path(name.join(format!("*.{ending}"))), Digest::of(modules_in(folder, ending)));
            }
        }
        own
    }
}

/// The names of the files with this ending, and of the folders that hold one.
fn modules_in(folder: &Path, ending: &str) -> Vec<String> {
    let entries = |folder: &Path| files::entries(folder).unwrap_or_default().into_iter();
    let is_module = |path: PathBuf| files::ending(&path) == ending;
    let modules = entries(folder).filter(|path| is_module(path.clone()) || entries(path).any(is_module));
    modules.map(|path| escape::path(files::below(&path, folder))).collect()
}

/// The nearest folder above a missing file, if it is one that changes only when software is installed.
fn steady_folder_above(path: &Path) -> Option<&Path> {
    let folder = path.ancestors().find(|folder| folder.is_dir())?;
    (sys::installed().any(|top| folder.starts_with(top)) && !folder.ends_with("etc")).then_some(folder)
}

impl Scope {
    fn passes_over(&self, path: &Path) -> bool {
        let path = files::tidied(path);
        // Each JVM keeps counters in such a folder, and looks at those of the others.
        let is_for_counters = path.iter().any(|part| part.as_encoded_bytes().starts_with(b"hsperfdata_"));
        is_for_counters || sys::is_kernel_state(&path) || self.is_derived(&path)
    }

    pub fn is_derived(&self, path: &Path) -> bool {
        self.derived.iter().any(|folder| path.starts_with(folder))
    }

    /// In the system's folders, or in a hidden one outside the project, such as `~/.rustup`.
    pub fn is_installed(&self, path: &Path) -> bool {
        if path.starts_with(&self.root) {
            return false;
        }
        let shared = self.root.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(&self.root);
        let is_hidden = |part: &std::ffi::OsStr| part != ".." && part.as_encoded_bytes().starts_with(b".");
        sys::installed().any(|top| path.starts_with(top)) || files::below(path, shared).iter().any(is_hidden)
    }
}
