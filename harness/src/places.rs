//! Where the project is, and how its paths are shown.

use std::path::{Path, PathBuf};

use crate::cache::Archives;
use crate::error::Error;
use crate::files;
use crate::text::{escape, some_of};

pub const SOLUTIONS: &str = "solutions";

pub const CASES: &str = "cases";

#[derive(Clone)]
pub struct Places {
    pub root: PathBuf,
    pub current: PathBuf,
    pub archives: Archives,
    pub kind: Kind,
}

impl Places {
    pub fn is_in_archive(&self) -> bool {
        self.archives.origin(&self.root).is_some()
    }

    /// The path that the user knows. For a file that was unpacked into the cache, that is its path in the archive.
    pub fn original_path(&self, path: &Path) -> PathBuf {
        self.archives.origin(path).unwrap_or_else(|| path.to_owned())
    }

    /// The path relative to the working folder if the root is below that, and otherwise relative to the root.
    pub fn show(&self, path: &Path) -> String {
        let root_is_below = self.root.starts_with(&self.current) && self.current.parent().is_some();
        let base = if root_is_below || self.is_in_archive() { &self.current } else { &self.root };
        escape::path(files::below(&self.original_path(path), base))
    }

    /// The path as the user would type it in the working folder.
    pub fn as_argument(&self, path: &Path) -> String {
        let shown = escape::path(files::below(path, &self.current));
        if shown.starts_with('-') { format!("./{shown}") } else { shown }
    }

    /// A message, with the paths in it as [`Self::show`] gives them.
    pub fn shorten(&self, message: &str) -> String {
        let folders = self.archives.all().into_iter().map(|(folder, _)| folder).chain([self.root.clone()]);
        folders.filter(|folder| folder.parent().is_some()).fold(message.to_owned(), |message, folder| {
            let shown = self.show(&folder.join("x"));
            escape::normalize_path(&message, &folder.join(""))
                .replace(&escape::path(folder.join("")), &shown[..shown.len() - 1])
        })
    }

    /// The error, without the cache's paths for what is in an archive.
    pub fn explain(&self, error: Error) -> Error {
        match error {
            Error::File { .. } | Error::Invalid { .. } if self.is_in_archive() => {
                Error::message(self.shorten(&error.to_string()))
            }
            _ => error,
        }
    }

    /// A few of the paths, and how many more there are.
    pub fn show_some(&self, paths: &[PathBuf]) -> String {
        some_of(paths.iter().map(|path| self.show(path)))
    }

    /// Whether commands may save cases and specs here. They never change a package or a zip.
    pub fn is_writable(&self) -> bool {
        self.kind != Kind::Packages && !self.is_in_archive()
    }

    /// Whether the root is a project that commands may write into.
    pub fn is_project(&self) -> bool {
        self.kind == Kind::Project && !self.is_in_archive()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Project,
    /// One package, or a folder of packages.
    Packages,
    /// Source files with no project around them.
    Loose,
}
