//! The table of readers. Each says whether a folder is its own, and yields the puzzles in it.

use std::path::{Path, PathBuf};

use super::project::{CASES, SOLUTIONS};
use super::{Found, Setting, kattis, polygon, project};
use crate::config::Config;
use crate::model::error::Result;
use crate::{config, files};

pub const PROJECT: &str = "project";
pub const PACKAGES_IN_FOLDER: &str = "packages";

pub struct Reader {
    pub name: &'static str,
    owns: fn(&Path) -> bool,
    pub read: fn(&Path, &Setting) -> Result<Found>,
}

/// The formats of a package, which is one puzzle.
const PACKAGES: &[Reader] = &[
    Reader { name: "Kattis", owns: |folder| has(folder, kattis::MANIFEST), read: kattis::read },
    Reader { name: "Polygon", owns: |folder| has(folder, polygon::MANIFEST), read: polygon::read },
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

fn has(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

/// A folder of packages may have a judge.toml too, for their languages.
fn is_project(folder: &Path) -> bool {
    let has_layouts = || Config::load(folder).is_ok_and(|(config, _)| !config.layouts.is_empty());
    if has(folder, config::FILE_NAME) {
        has(folder, SOLUTIONS) || packages_in(folder).is_empty() || has_layouts()
    } else {
        has(folder, SOLUTIONS) && has(folder, CASES)
    }
}

fn packages_in(folder: &Path) -> Vec<(PathBuf, &'static Reader)> {
    // A Polygon contest keeps its problems one folder down.
    let folder = if has(folder, "contest.xml") { &folder.join("problems") } else { folder };
    let with_reader = |path: PathBuf| PACKAGES.iter().find(|reader| (reader.owns)(&path)).map(|reader| (path, reader));
    files::entries(folder).unwrap_or_default().into_iter().filter_map(with_reader).collect()
}

fn read_packages(folder: &Path, setting: &Setting) -> Result<Found> {
    let mut all = Found::default();
    for (package, reader) in packages_in(folder) {
        all.puzzles.extend((reader.read)(&package, setting)?.puzzles);
    }
    Ok(all)
}
