//! What a result depends on. Builds, `--incremental`, `watch`, shards and inferred limits all use this.
//!
//! Sources, commands and settings are known beforehand. The files that programs read or look for are
//! found by tracing the programs.

mod digest;
mod installed;
mod moving;
mod solution;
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
use crate::sys::{self, Lookup, LookupKind};
use crate::text::escape;
use state::PathState;

pub use digest::{Digest, differences};
pub(super) use installed::{load_with as load_digests_with, take_if_grown as digests_to_store};
pub use solution::Fingerprints;

/// The debug log names at most this many changed files. An upgrade of the compiler changes hundreds.
const CHANGES_SHOWN: usize = 5;

/// The file endings of the languages whose runtimes find modules by listing folders.
const MODULE_ENDINGS: [&str; 3] = ["py", "jar", "class"];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fingerprint {
    /// A digest of what is known beforehand and is the same on any machine.
    terms: String,
    /// A digest of the rest of what is known beforehand, such as tools and variables. It does not depend on the root.
    local: String,
    /// A digest of each part of `terms` and `local` that has a name, so that the debug log can say which one changed.
    #[serde(skip)]
    pub named_parts: BTreeMap<String, String>,
    files: HashSet<(PathBuf, PathState)>,
    /// The project's folder when the files were added.
    root: PathBuf,
    /// What has the root's absolute path in it, so that the result does not hold in another folder.
    tied_by: Option<String>,
    /// Why the result may depend on more than is recorded here. Such a result is never reused.
    why_partial: Option<String>,
}

/// Tells the user's own files from those that are installed, and from the judge's.
#[derive(Clone)]
pub struct Scope {
    pub root: PathBuf,
    /// The judge's temporary and cached files, which are all made from other inputs.
    pub derived: Vec<PathBuf>,
    /// A copy of the user's repository. Its files are inputs, though it is in the temporary folder.
    pub copy: Option<PathBuf>,
}

impl Fingerprint {
    pub fn add_terms(&mut self, terms: impl Hash) {
        self.terms = Digest::of((&self.terms, terms));
    }

    pub fn add_local(&mut self, facts: impl Hash) {
        self.local = Digest::of((&self.local, facts));
    }

    /// Adds a term that the debug log calls `name`. The name is not part of the key.
    pub fn add_named_term(&mut self, name: impl Into<String>, term: impl Hash) {
        let digest = Digest::of(term);
        self.add_terms(&digest);
        self.named_parts.insert(name.into(), digest);
    }

    /// Adds a fact about this machine that the debug log calls `name`.
    pub fn add_named_local(&mut self, name: impl Into<String>, fact: impl Hash) {
        let digest = Digest::of(fact);
        self.add_local(&digest);
        self.named_parts.insert(name.into(), digest);
    }

    /// Adds the environment variables that toolchains read, any that `commands` name, and `ulimit`'s limits.
    pub fn add_variables(&mut self, commands: &str, Scope { root, .. }: &Scope) {
        let named = variables::named_in(commands.as_bytes(), root);
        for (name, digest) in variables::for_toolchains(root).into_iter().chain(named) {
            self.add_named_local(format!("the variable {name}"), digest);
        }
        self.add_named_local("a limit set by `ulimit`", sys::inherited_limits());
    }

    pub fn include(&mut self, other: &Self) {
        self.add_terms(&other.terms);
        self.add_local(&other.local);
        self.include_files(other);
    }

    pub fn include_files(&mut self, other: &Self) {
        if self.files.is_empty() {
            self.root.clone_from(&other.root);
        }
        self.files.extend(other.files.iter().cloned());
        self.tied_by = self.tied_by.take().or_else(|| other.tied_by.clone());
        other.why_partial.iter().for_each(|why| self.mark_partial(why));
    }

    pub fn mark_partial(&mut self, why: &str) {
        self.why_partial.get_or_insert_with(|| why.to_owned());
    }

    /// Adds what is at `path` now, which may be nothing.
    pub fn add_file(&mut self, path: &Path, scope: &Scope) {
        self.add_path(path, LookupKind::Read, scope);
    }

    /// Adds a file that a program may have read at any time since `start`.
    pub fn add_file_read_since(&mut self, path: &Path, start: SystemTime, scope: &Scope) {
        self.add_file(path, scope);
        let is_newer = |status: fs::Metadata| (start..=SystemTime::now()).contains(&sys::changed_at(path, &status));
        if fs::metadata(path).is_ok_and(|status| status.is_file() && is_newer(status)) {
            self.files.insert((path.to_owned(), PathState::Unsettled));
        }
    }

    /// Adds the paths that a command's runs have looked up. Returns false if the trace is incomplete.
    pub fn add_trace(&mut self, trace: &Trace, scope: &Scope) -> bool {
        let Some(lookups) = trace.lookups() else { return false };
        let written = lookups.iter().filter(|lookup| lookup.kind == LookupKind::Written);
        let written: HashSet<_> = written.flat_map(|lookup| lookup.path.ancestors().take(2)).collect();
        let (search_path, mut programs) = (files::search_path(&scope.root), HashSet::new());
        for Lookup { path, kind, found } in &lookups {
            if *kind == LookupKind::Written || scope.ignores(path) {
                continue;
            }
            if kind.find(path) != *found && written.contains(path.as_path()) {
                // The program itself changed the path, as a compiler does with its cache.
                continue;
            }
            self.add_path(path, *kind, scope);
            if *kind == LookupKind::Read && search_path.iter().any(|folder| path.parent() == Some(folder)) {
                programs.extend(path.file_name().and_then(|name| name.to_str()));
            }
            if kind.find(path) != *found {
                self.files.insert((path.clone(), PathState::Unsettled));
            }
        }
        programs.into_iter().for_each(|name| self.add_program(name, scope));
        true
    }

    /// Adds which program PATH leads to for this name. PATH may then change in any other way.
    pub fn add_program(&mut self, name: &str, scope: &Scope) {
        self.files.insert((name.into(), PathState::of_program(name, &scope.root)));
    }

    fn add_path(&mut self, path: &Path, kind: LookupKind, scope: &Scope) {
        self.root.clone_from(&scope.root);
        let is_installed = scope.is_installed(path);
        if !is_installed && let Ok(target) = path.read_link() {
            self.tie_if_named(target.as_os_str().as_encoded_bytes(), "a link", scope);
            self.files.insert((path.to_owned(), PathState::Link(target)));
        }
        let state = match fs::metadata(path) {
            // Compilers look for hundreds of files in a few folders. A new file changes its folder's stamp.
            Err(_) => match steady_folder_above(path) {
                Some(folder) if is_installed => return self.add_path(folder, LookupKind::Listed, scope),
                _ => Some(PathState::Missing),
            },
            Ok(status) if status.is_dir() => match kind {
                LookupKind::Listed if is_installed => Some(PathState::of_installed(path, &status)),
                LookupKind::Listed => PathState::of_listing(path),
                _ if is_installed => return,
                _ => Some(PathState::Folder),
            },
            Ok(status) if is_installed || status.len() > state::LARGE && !path.starts_with(&scope.root) => {
                Some(PathState::of_installed(path, &status))
            }
            Ok(status) => PathState::of_content(path, &status, &scope.root, |bytes| {
                self.tie_if_named(bytes, &escape::path(path), scope);
            }),
        };
        match state {
            Some(state) => _ = self.files.insert((path.to_owned(), state)),
            None => self.mark_partial(&format!("{} cannot be read", path.display())),
        }
    }

    /// What shards must agree on, beside [`Self::own_files`].
    pub fn terms(&self) -> &str {
        &self.terms
    }

    /// A digest of everything that is known beforehand.
    pub fn key(&self) -> String {
        Digest::of((&self.terms, &self.local))
    }

    /// A digest of the key and the files.
    pub fn digest(&self) -> String {
        Digest::of((self.key(), BTreeSet::from_iter(&self.files)))
    }

    /// Whether the fingerprint covers everything that the result depends on.
    pub fn is_complete(&self) -> bool {
        self.why_partial().is_none()
    }

    pub fn why_partial(&self) -> Option<String> {
        let why = self.why_partial.clone().or_else(|| {
            let (path, _) = self.files.iter().find(|(_, state)| *state == PathState::Unsettled)?;
            Some(format!("{} changed while it was in use", path.display()))
        })?;
        Some(format!("its fingerprint is partial: {why}"))
    }

    /// `None` if the result would be the same now, given the same [`Self::key`].
    fn why_stale(&self) -> Option<String> {
        self.why_partial().or_else(|| {
            let changed =
                self.files.iter().filter(|(path, state)| !state.holds_at(path, &self.root)).take(CHANGES_SHOWN);
            let changes = BTreeSet::from_iter(changed.map(|(path, state)| state.describe_change(path, &self.root)));
            changes.into_iter().reduce(|list, change| format!("{list}, {change}"))
        })
    }

    pub fn has_changed_files(&self) -> bool {
        self.files.iter().any(|(path, state)| !state.holds_at(path, &self.root))
    }

    /// Whether any of the user's own files has changed. New files do not count.
    pub fn has_edited_files(&self) -> bool {
        self.files.iter().any(|(path, state)| state.content_digest().is_some() && !state.holds_at(path, &self.root))
    }

    /// The user's own files that were read.
    pub fn files_read(&self) -> BTreeSet<PathBuf> {
        let was_read = |(path, state): &&(PathBuf, PathState)| {
            state.content_digest().is_some() && path.iter().all(|part| part != "__pycache__")
        };
        self.files.iter().filter(was_read).map(|(path, _)| files::normalized(path)).collect()
    }

    /// Every path that was read or looked for.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|(path, _)| path.as_path()).filter(|path| path.is_absolute())
    }

    pub fn mentions(&self, path: &Path) -> bool {
        self.paths().any(|known| known == path)
    }

    /// The user's own files, by names that are the same in any copy of the project. Each has a digest,
    /// which is empty for a file that was looked for and not found.
    pub fn own_files(&self, root: &Path) -> BTreeMap<String, String> {
        let mut own = BTreeMap::new();
        for (path, state) in BTreeSet::from_iter(&self.files) {
            let name = files::normalized(files::below(path, root));
            let digest = match state {
                _ if name.iter().any(|part| part == "__pycache__") => continue,
                PathState::Missing if name.is_relative() => String::new(),
                PathState::Content { digest, .. } | PathState::LargeContent { digest, .. } => digest.clone(),
                _ => continue,
            };
            own.insert(escape::path(name), digest);
        }
        // A runtime that lists a folder does not then look for the modules that are not in the list.
        let endings: BTreeSet<_> = own.keys().map(|name| files::ending(name.as_ref())).collect();
        for (folder, _) in self.files.iter().filter(|(_, state)| matches!(state, PathState::Listing(_))) {
            let name = files::normalized(files::below(folder, root));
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
    fn ignores(&self, path: &Path) -> bool {
        let path = files::normalized(path);
        // Each JVM keeps counters in such a folder, and looks at those of the others.
        let is_for_counters = path.iter().any(|part| part.as_encoded_bytes().starts_with(b"hsperfdata_"));
        is_for_counters || sys::is_kernel_state(&path) || self.is_derived(&path)
    }

    pub fn is_derived(&self, path: &Path) -> bool {
        self.derived.iter().any(|folder| path.starts_with(folder))
            && self.copy.as_ref().is_none_or(|copy| !path.starts_with(copy))
    }

    /// Whether the path is in the system's folders, or in a hidden one outside the project, such as `~/.rustup`.
    pub fn is_installed(&self, path: &Path) -> bool {
        if path.starts_with(&self.root) {
            return false;
        }
        let shared = self.root.ancestors().find(|folder| path.starts_with(folder)).unwrap_or(&self.root);
        let is_hidden = |part: &std::ffi::OsStr| part != ".." && part.as_encoded_bytes().starts_with(b".");
        sys::installed().any(|top| path.starts_with(top)) || files::below(path, shared).iter().any(is_hidden)
    }
}
