//! The table of readers. Each says whether a folder is its own, and yields the puzzles in it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::project::{CASES, SOLUTIONS};
use super::{Found, Setting, cms, folder_name, kattis, library_checker, polygon, project};
use crate::config::Config;
use crate::model::error::Result;
use crate::model::escape;
use crate::{config, files};

pub const PROJECT: &str = "project";
pub const PACKAGES_IN_FOLDER: &str = "packages";

/// How far below a folder its packages are sought, as in `2026/day1/maze`.
const DEEPEST_PACKAGE: usize = 3;

/// The folder could be a home folder, or larger.
const MOST_FOLDERS_SEARCHED: usize = 1000;

pub struct Reader {
    pub name: &'static str,
    owns: fn(&Path) -> bool,
    pub read: fn(&Path, &Setting) -> Result<Found>,
}

/// The formats of a package, which is one puzzle.
const PACKAGES: &[Reader] = &[
    Reader { name: "Kattis", owns: |folder| has(folder, kattis::MANIFEST), read: kattis::read },
    Reader { name: "Polygon", owns: |folder| has(folder, polygon::MANIFEST), read: polygon::read },
    Reader {
        name: "Library Checker",
        owns: |folder| is_no_project(folder, library_checker::owns),
        read: library_checker::read,
    },
    Reader { name: "CMS", owns: |folder| is_no_project(folder, cms::owns), read: cms::read },
    Reader { name: "Kattis", owns: |folder| is_no_project(folder, kattis::owns_without_manifest), read: kattis::read },
];

/// Folders of puzzles. The first reader that owns a folder reads it.
const COLLECTIONS: &[Reader] = &[
    Reader { name: PROJECT, owns: is_project, read: project::read },
    Reader { name: PACKAGES_IN_FOLDER, owns: |folder| !packages_in(folder).is_empty(), read: read_packages },
];

pub fn for_folder(folder: &Path) -> Option<&'static Reader> {
    PACKAGES.iter().chain(COLLECTIONS).find(|reader| (reader.owns)(folder))
}

/// Whether the folder itself says what it is. One that merely has packages in it, such as a home folder, does not.
pub fn is_marked(folder: &Path) -> bool {
    has(folder, config::FILE_NAME) || is_project(folder) || is_package(folder)
}

pub fn is_package(folder: &Path) -> bool {
    PACKAGES.iter().any(|reader| (reader.owns)(folder))
}

/// A package that has no judge.toml goes by that of its contest.
pub fn folder_of_config(root: &Path) -> &Path {
    let nearest = root.ancestors().take(1 + DEEPEST_PACKAGE).find(|folder| has(folder, config::FILE_NAME));
    nearest.filter(|&folder| folder != root && is_package(root) && !is_project(folder)).unwrap_or(root)
}

fn has(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

/// A folder of packages may have a judge.toml too, for their languages.
fn is_project(folder: &Path) -> bool {
    is_plainly_project(folder) || has(folder, config::FILE_NAME) && packages_in(folder).is_empty()
}

fn is_plainly_project(folder: &Path) -> bool {
    if has(folder, config::FILE_NAME) {
        has(folder, SOLUTIONS) || Config::load(folder).is_ok_and(|(config, _)| !config.layouts.is_empty())
    } else {
        has(folder, SOLUTIONS) && has(folder, CASES)
    }
}

/// For a format whose signs a project could have too.
fn is_no_project(folder: &Path, has_signs: fn(&Path) -> bool) -> bool {
    has_signs(folder) && !is_plainly_project(folder)
}

/// A Polygon contest keeps its problems one folder down.
fn top_of_packages(folder: &Path) -> PathBuf {
    if has(folder, "contest.xml") { folder.join("problems") } else { folder.to_owned() }
}

/// The nearest come first.
fn packages_in(folder: &Path) -> Vec<(PathBuf, &'static Reader)> {
    let (mut packages, mut pending) = (Vec::new(), VecDeque::from([(top_of_packages(folder), 1)]));
    for _ in 0..MOST_FOLDERS_SEARCHED {
        let Some((folder, depth)) = pending.pop_front() else { break };
        for path in files::entries(&folder).unwrap_or_default().into_iter().filter(|path| path.is_dir()) {
            match PACKAGES.iter().find(|reader| (reader.owns)(&path)) {
                Some(reader) => packages.push((path, reader)),
                None if depth < DEEPEST_PACKAGE && !files::is_generated(&path) => pending.push_back((path, depth + 1)),
                None => {}
            }
        }
    }
    packages
}

fn read_packages(folder: &Path, setting: &Setting) -> Result<Found> {
    let mut all = Found::default();
    for (package, reader) in packages_in(folder) {
        all.puzzles.extend((reader.read)(&package, setting)?.puzzles);
    }
    Ok(all)
}

impl Setting<'_> {
    /// Among others, a package is called by its path.
    pub(super) fn name_of(&self, package: &Path) -> String {
        let root = &self.places.root;
        if package == root { folder_name(package) } else { escape::path(files::below(package, &top_of_packages(root))) }
    }
}
