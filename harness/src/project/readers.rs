//! The table of readers. Each says whether a folder is its own, and yields the puzzles in it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::sites::{self, CASES, SOLUTIONS};
use super::{Found, Setting, folder_name};
use crate::cases::unusable;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::files;
use crate::packages::{cms, kattis, library_checker, polygon};
use crate::puzzle::{Puzzle, Solution, Source};
use crate::text::escape;

pub const PROJECT: &str = "project";
pub const PACKAGES_IN_FOLDER: &str = "packages";

/// How far below a folder its packages are sought, as in `2026/day1/maze`.
const DEEPEST_PACKAGE: usize = 3;

/// In the search for a first package. The folder could be a home folder, or larger.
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
    Reader { name: PROJECT, owns: is_project, read: sites::read },
    Reader { name: PACKAGES_IN_FOLDER, owns: |folder| has_packages(folder), read: read_packages },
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

/// A package, or a folder of them, that has no judge.toml goes by that of its contest.
pub fn folder_of_config(root: &Path) -> &Path {
    let nearest = root.ancestors().take(1 + DEEPEST_PACKAGE).find(|folder| has(folder, config::FILE_NAME));
    nearest.filter(|&folder| folder != root && !is_project(root) && !is_project(folder)).unwrap_or(root)
}

fn has(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

/// A folder of packages may have a judge.toml too, for their languages.
fn is_project(folder: &Path) -> bool {
    is_plainly_project(folder) || has(folder, config::FILE_NAME) && !has_packages(folder)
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

fn has_packages(folder: &Path) -> bool {
    !packages_below(folder, MOST_FOLDERS_SEARCHED).is_empty()
}

/// The folder itself if it is a package, or else all the packages below it.
fn packages_in(folder: &Path) -> Vec<(PathBuf, &'static Reader)> {
    match PACKAGES.iter().find(|reader| (reader.owns)(folder)) {
        Some(reader) => vec![(folder.to_owned(), reader)],
        None => packages_below(folder, usize::MAX),
    }
}

/// The nearest come first.
fn packages_below(folder: &Path, most_folders: usize) -> Vec<(PathBuf, &'static Reader)> {
    let (mut packages, mut pending) = (Vec::new(), VecDeque::from([(top_of_packages(folder), 1)]));
    for _ in 0..most_folders {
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

/// Reads a package or a folder of them, and applies judge.toml.
pub(super) fn read_packages(folder: &Path, setting: &Setting) -> Result<Found> {
    let (config, mut all) = (setting.config, Found::default());
    check_config(config)?;
    for (package, reader) in packages_in(folder) {
        let found = match (reader.read)(&package, setting) {
            Err(error) if package != folder => {
                all.puzzles.push(unreadable(&package, &error, setting));
                continue;
            }
            found => found?,
        };
        for mut puzzle in found.puzzles {
            config.configure_package(&mut puzzle, &name_within(config.folder(), &package))?;
            if package != config.folder() && has(&package, config::FILE_NAME) {
                apply_own_config(&mut puzzle, &package, setting)?;
            }
            all.puzzles.push(puzzle);
        }
    }
    Ok(all)
}

/// A package that cannot be read is JE, and the rest of its contest is still judged.
fn unreadable(package: &Path, error: &Error, setting: &Setting) -> Puzzle {
    let all = Solution { name: "submissions".to_owned(), source: Source::at(package), ..Solution::default() };
    Puzzle {
        name: setting.name_of(package),
        cases_dir: package.to_owned(),
        solutions: vec![all],
        unsupported: Some(error.to_string()),
        ..Puzzle::default()
    }
}

fn check_config(config: &Config) -> Result<()> {
    config.check_for_packages()?;
    if !config.has_any_puzzle() {
        return Ok(());
    }
    let packages = packages_in(config.folder());
    let names = packages.iter().flat_map(|(package, _)| [name_within(config.folder(), package), folder_name(package)]);
    config.check_puzzle_names(&Vec::from_iter(Vec::from_iter(names).iter().map(String::as_str)))
}

/// For a package that has a judge.toml, and is judged with the rest of its contest.
fn apply_own_config(puzzle: &mut Puzzle, package: &Path, setting: &Setting) -> Result<()> {
    let (own, _) = Config::load(package)?;
    check_config(&own)?;
    if !own.has_only_languages_of(setting.config) {
        let cause = "a run has one set of languages; move this file's [language.NAME] tables to the contest's \
                     judge.toml, or judge the package alone with -C";
        unusable::add(puzzle, &package.join(config::FILE_NAME), cause, setting.places);
    }
    own.configure_package(puzzle, &folder_name(package))
}

/// Among others, a package is called by its path.
fn name_within(folder: &Path, package: &Path) -> String {
    if package == folder { folder_name(package) } else { escape::path(files::below(package, &top_of_packages(folder))) }
}

impl Setting<'_> {
    pub fn name_of(&self, package: &Path) -> String {
        name_within(&self.places.root, package)
    }
}
