//! Test data that is meant for a puzzle but lies just outside its folder of cases, such as `cases/Maze/` or
//! `cases/maze.tar.gz` for the puzzle `maze`.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{folder_of, is_named_as_case, is_single_file, unusable};
use crate::cache::{is_packed, is_zip};
use crate::files;
use crate::places::{CASES, Places};
use crate::puzzle::PuzzleDraft;
use crate::text::folder_name;

/// The entries of one folder, by [`key_of`] their names.
type Index = HashMap<String, Vec<PathBuf>>;

pub struct Neighbours<'a> {
    places: &'a Places,
    /// The folders, zips and cargo-compete files that some solution is judged on.
    in_use: HashSet<PathBuf>,
    /// Each folder is listed once, however many puzzles it holds.
    indexes: RefCell<HashMap<PathBuf, Index>>,
}

/// The name in lower case and without separators, since people often spell those in two ways.
fn simplified(name: &str) -> String {
    name.to_lowercase().replace(['-', '_', ' '], "")
}

fn key_of(name: &str) -> String {
    simplified(name.split('.').next().unwrap_or_default())
}

/// Gives `maze` for `maze.tar.gz` and for `maze.in`.
fn without_data_endings(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while path.extension().is_some() && !path.is_dir() && (is_packed(&path) || is_named_as_case(&path)) {
        path.set_extension("");
    }
    path
}

fn are_alike(first: &Path, second: &Path) -> bool {
    let [first, second] = [first, second].map(folder_name);
    // `_maze` is disabled on purpose.
    simplified(&first) == simplified(&second) && first.starts_with('_') == second.starts_with('_')
}

impl<'a> Neighbours<'a> {
    pub fn of(puzzles: &[PuzzleDraft], places: &'a Places) -> Self {
        let solved = puzzles.iter().filter(|puzzle| !puzzle.solutions.is_empty());
        let in_use = solved.flat_map(|puzzle| puzzle.case_folder.places.iter().cloned()).collect();
        Self { places, in_use, indexes: RefCell::default() }
    }

    /// Gives the puzzle a fault for each neighbour that cannot be used. Returns the zips that are named exactly
    /// as one of its folders, since those can be read.
    pub fn check(&self, puzzle: &mut PuzzleDraft) -> Vec<PathBuf> {
        let (mut zips, mut faults) = (Vec::new(), BTreeMap::new());
        for place in puzzle
            .case_folder
            .places
            .iter()
            .filter(|place| self.in_use.contains(*place) && !is_single_file(place, &puzzle.case_folder))
        {
            let (folder, shown) = (folder_of(place), self.places.show(place));
            for path in self.named_like(&folder).into_iter().filter(|path| self.is_meant_for(path, place)) {
                let cause = if without_data_endings(&path) != folder {
                    format!(
                        "its name differs from {shown} in letter case or punctuation, so it is not used; spell both alike"
                    )
                } else if is_zip(&path) {
                    zips.push(path);
                    continue;
                } else if is_packed(&path) {
                    unusable::PACKED.to_owned()
                } else {
                    format!("it is not used, since cases belong in the folder {shown}; move it there, or remove it")
                };
                faults.entry(path).or_insert(cause);
            }
            let cause = "the judge does not open an archive of a whole contest; unpack it, and move it away";
            faults.extend(self.archives_of_contests(&folder).into_iter().map(|path| (path, cause.to_owned())));
        }
        for (path, cause) in faults {
            unusable::add(puzzle, &path, &cause, self.places);
        }
        zips
    }

    /// Whether `path` is test data that no puzzle reads, with a name like that of `place` or its folder.
    fn is_meant_for(&self, path: &Path, place: &Path) -> bool {
        let folder = folder_of(place);
        let is_plain_file = path.is_file() && folder_of(path) == path;
        // On a file system that ignores letter case, another spelling leads to the same file.
        let is_read = || self.in_use.contains(path) || files::is_same(path, place) || files::is_same(path, &folder);
        if !is_plain_file && is_read() {
            return false;
        }
        // Outside `cases/`, a plain file of that name is more likely a compiled program or its output.
        let is_data = is_packed(path) || path.is_dir() || path.starts_with(self.places.root.join(CASES));
        is_data && are_alike(&without_data_endings(path), &folder) || place != folder && are_alike(path, place)
    }

    /// Finds `cases/abc.zip` for the folder `cases/abc/a`.
    fn archives_of_contests(&self, folder: &Path) -> Vec<PathBuf> {
        let top = self.places.root.join(CASES);
        let contests = folder.ancestors().skip(1).take_while(|above| above.starts_with(&top) && *above != top);
        let archives_of = |contest: &Path| {
            let mut paths = self.named_like(contest);
            paths.retain(|path| {
                is_packed(path) && are_alike(&without_data_endings(path), contest) && !self.in_use.contains(path)
            });
            paths
        };
        contests.flat_map(archives_of).collect()
    }

    /// The entries that have this path in any letter case, with any endings after the last name.
    fn named_like(&self, folder: &Path) -> Vec<PathBuf> {
        let Ok(names) = folder.strip_prefix(&self.places.root) else { return Vec::new() };
        let (mut found, mut indexes) = (vec![self.places.root.clone()], self.indexes.borrow_mut());
        let mut names = names.iter().map(|name| name.to_string_lossy().to_lowercase()).peekable();
        while let Some(name) = names.next() {
            for parent in std::mem::take(&mut found) {
                let index = indexes.entry(parent).or_insert_with_key(|parent| index_of(parent));
                found.extend(index.get(&key_of(&name)).into_iter().flatten().cloned());
            }
            if names.peek().is_some() {
                found.retain(|path| are_alike(path, name.as_ref()));
            }
        }
        found
    }
}

fn index_of(folder: &Path) -> Index {
    let mut index = Index::new();
    for path in files::entries(folder).unwrap_or_default() {
        index.entry(key_of(&path.file_name().unwrap_or_default().to_string_lossy())).or_default().push(path);
    }
    index
}
