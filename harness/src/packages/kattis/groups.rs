//! The tree of test groups of a scored package. Both versions of the format use it.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::manifest::KattisManifest;
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::text::escape;

/// A folder of `data/` that has cases in it or below it.
pub struct GroupFolder {
    /// The path below `data/`, as in the names of the cases. It is empty for `data/` itself.
    pub name: String,
    /// The folder's own settings, without the inherited ones.
    pub settings: Map<String, Value>,
    /// The settings file, which may not exist.
    pub origin: PathBuf,
    pub entries: Vec<GroupEntry>,
}

pub enum GroupEntry {
    /// An index into the puzzle's cases.
    Case(usize),
    Folder(GroupFolder),
}

impl GroupFolder {
    /// `cases` are the indexes of the cases in or below `path`, in order.
    pub fn read(path: &Path, puzzle: &PuzzleDraft, cases: &[usize], manifest: &KattisManifest) -> Result<Self> {
        let files = super::GROUP_FILES.map(|name| path.join(name));
        let mut settings = Map::new();
        for file in &files {
            let own = yaml::read(file, &manifest.constants)?;
            settings.extend(yaml::entries(&own).map(|(key, value)| (key.clone(), value.clone())));
        }
        settings.retain(|_, value| !value.is_null());
        let inner_folder = |case: &usize| files::below(puzzle.cases[*case].input.parent()?, path).iter().next();
        let mut entries = Vec::new();
        for alike in cases.chunk_by(|a, b| inner_folder(a) == inner_folder(b)) {
            match inner_folder(&alike[0]) {
                None => entries.extend(alike.iter().copied().map(GroupEntry::Case)),
                Some(name) => entries.push(GroupEntry::Folder(Self::read(&path.join(name), puzzle, alike, manifest)?)),
            }
        }
        let origin =
            files.iter().rev().find(|file| file.exists()).unwrap_or(&files[usize::from(!manifest.legacy)]).clone();
        Ok(Self { name: escape::path(files::below(path, &puzzle.case_folder.path)), settings, origin, entries })
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            GroupEntry::Folder(folder) => Some(folder),
            GroupEntry::Case(_) => None,
        })
    }

    pub fn invalid(&self, cause: impl ToString) -> Error {
        Error::invalid(&self.origin, cause)
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.settings.contains_key(*key)) || self.folders().any(|folder| folder.has_any(keys))
    }
}
