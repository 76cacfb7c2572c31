//! Finds the packages in a folder, reads each, and applies judge.toml.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use super::formats::{PackageFormat, format_of, has};
use crate::cases::context::{ReaderContext, name_within, top_of_packages};
use crate::cases::unusable;
use crate::config::{self, Config};
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::{PuzzleDraft, Solution, Source};
use crate::text::names::folder_name;

/// How far below a folder its packages are sought, as in `2026/day1/maze`.
pub const DEEPEST_PACKAGE: usize = 3;

/// In the search for a first package. The folder could be a home folder, or larger.
const MOST_FOLDERS_SEARCHED: usize = 1000;

pub fn has_packages(folder: &Path) -> bool {
    !packages_below(folder, MOST_FOLDERS_SEARCHED).is_empty()
}

/// The folder itself if it is a package, or else all the packages below it.
fn packages_in(folder: &Path) -> Vec<(PathBuf, &'static PackageFormat)> {
    match format_of(folder) {
        Some(reader) => vec![(folder.to_owned(), reader)],
        None => packages_below(folder, usize::MAX),
    }
}

/// The nearest come first.
fn packages_below(folder: &Path, most_folders: usize) -> Vec<(PathBuf, &'static PackageFormat)> {
    let (mut packages, mut pending) = (Vec::new(), VecDeque::from([(top_of_packages(folder), 1)]));
    for _ in 0..most_folders {
        let Some((folder, depth)) = pending.pop_front() else { break };
        for path in files::entries(&folder).unwrap_or_default().into_iter().filter(|path| path.is_dir()) {
            match format_of(&path) {
                Some(reader) => packages.push((path, reader)),
                None if depth < DEEPEST_PACKAGE && !files::is_generated(&path) => pending.push_back((path, depth + 1)),
                None => {}
            }
        }
    }
    packages
}

/// Reads a package or a folder of them, and applies judge.toml.
pub fn read_packages(folder: &Path, setting: &ReaderContext) -> Result<Vec<PuzzleDraft>> {
    let (config, mut puzzles) = (setting.config, Vec::new());
    check_config(config)?;
    for (package, format) in packages_in(folder) {
        log::debug!("{} is a {} package", package.display(), format.name);
        let mut puzzle = match (format.read)(&package, setting) {
            Err(error) if package != folder => {
                puzzles.push(unreadable(&package, &error, setting));
                continue;
            }
            puzzle => puzzle?,
        };
        config.configure_package(&mut puzzle, &name_within(config.folder(), &package))?;
        if package != config.folder() && has(&package, config::FILE_NAME) {
            apply_own_config(&mut puzzle, &package, setting)?;
        }
        puzzles.push(puzzle);
    }
    Ok(puzzles)
}

/// A package that cannot be read is JE, and the rest of its contest is still judged.
fn unreadable(package: &Path, error: &Error, setting: &ReaderContext) -> PuzzleDraft {
    let all = Solution { name: "submissions".to_owned(), source: Source::at(package), ..Solution::default() };
    let draft = PuzzleDraft::new(setting.name_of(package), package.to_owned());
    PuzzleDraft { solutions: vec![all], unsupported: Some(error.to_string()), ..draft }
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
fn apply_own_config(puzzle: &mut PuzzleDraft, package: &Path, setting: &ReaderContext) -> Result<()> {
    let (own, _) = Config::load(package)?;
    check_config(&own)?;
    if !own.has_only_languages_of(setting.config) {
        let cause = "a run has one set of languages; move this file's [language.NAME] tables to the contest's \
                     judge.toml, or judge the package alone with -C";
        unusable::add(puzzle, &package.join(config::FILE_NAME), cause, setting.places);
    }
    own.configure_package(puzzle, &folder_name(package))
}
