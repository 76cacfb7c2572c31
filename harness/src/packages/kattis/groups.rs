//! The tree of test groups of a scored package, under the rules of either version of the format.

use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::manifest::Manifest;
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::text::escape;

/// A folder of `data/` that has cases in it or below it.
pub struct Folder {
    /// As in the names of its cases. That of `data/` is empty.
    pub name: String,
    /// Its own, without those that it inherits.
    pub settings: Map<String, Value>,
    /// The file that they are in, or would be.
    pub origin: PathBuf,
    pub entries: Vec<Entry>,
}

pub enum Entry {
    /// Its place among the puzzle's.
    Case(usize),
    Folder(Folder),
}

impl Folder {
    /// `cases` are the indexes of the cases in or below `path`, in order.
    pub fn read(path: &Path, puzzle: &PuzzleDraft, cases: &[usize], manifest: &Manifest) -> Result<Self> {
        let files = super::GROUP_FILES.map(|name| path.join(name));
        let mut settings = Map::new();
        for file in &files {
            settings.extend(
                yaml::entries(&yaml::read(file, &manifest.constants)?).map(|(key, value)| (key.clone(), value.clone())),
            );
        }
        settings.retain(|_, value| !value.is_null());
        let inner_folder = |case: &usize| files::below(puzzle.cases[*case].input.parent()?, path).iter().next();
        let mut entries = Vec::new();
        for alike in cases.chunk_by(|a, b| inner_folder(a) == inner_folder(b)) {
            match inner_folder(&alike[0]) {
                None => entries.extend(alike.iter().copied().map(Entry::Case)),
                Some(name) => entries.push(Entry::Folder(Self::read(&path.join(name), puzzle, alike, manifest)?)),
            }
        }
        let origin =
            files.iter().rev().find(|file| file.exists()).unwrap_or(&files[usize::from(!manifest.legacy)]).clone();
        Ok(Self { name: escape::path(files::below(path, &puzzle.case_folder.path)), settings, origin, entries })
    }

    pub fn folders(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().filter_map(|entry| match entry {
            Entry::Folder(folder) => Some(folder),
            Entry::Case(_) => None,
        })
    }

    pub fn invalid(&self, cause: impl ToString) -> Error {
        Error::invalid(&self.origin, cause)
    }

    pub fn has_any(&self, keys: &[&str]) -> bool {
        keys.iter().any(|key| self.settings.contains_key(*key)) || self.folders().any(|folder| folder.has_any(keys))
    }
}
