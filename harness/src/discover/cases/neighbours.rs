//! Test data that is meant for a puzzle but lies just outside its folder of cases, such as `cases/Maze/` or
//! `cases/maze.tar.gz` for the puzzle `maze`.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{folder_of, is_named_as_case};
use crate::archive::{is_packed, is_zip};
use crate::discover::project::CASES;
use crate::discover::{Places, folder_name, unusable};
use crate::files;
use crate::model::puzzle::Puzzle;

/// The entries of one folder, by [`key_of`] their names.
type Index = HashMap<String, Vec<PathBuf>>;

pub struct Neighbours<'a> {
    places: &'a Places,
    /// The places of the cases that some solution is judged on.
    in_use: HashSet<PathBuf>,
    /// Each folder is listed once, however many puzzles it holds.
    indexes: RefCell<HashMap<PathBuf, Index>>,
}

/// The name up to its first dot, in lower case.
fn key_of(name: &str) -> String {
    name.split('.').next().unwrap_or_default().to_lowercase()
}

/// `maze` for `maze.tar.gz` and for `maze.in`.
fn without_data_endings(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    while path.extension().is_some() && (is_packed(&path) || is_named_as_case(&path)) {
        path.set_extension("");
    }
    path
}

impl<'a> Neighbours<'a> {
    pub fn of(puzzles: &[Puzzle], places: &'a Places) -> Self {
        let solved = puzzles.iter().filter(|puzzle| !puzzle.solutions.is_empty());
        let in_use = solved.flat_map(|puzzle| puzzle.case_places.iter().cloned()).collect();
        Self { places, in_use, indexes: RefCell::default() }
    }

    /// Gives the puzzle a fault for each neighbour that cannot be used. Returns the zips that are named exactly
    /// as one of its folders, which can be.
    pub fn check(&self, puzzle: &mut Puzzle) -> Vec<PathBuf> {
        let (mut zips, mut seen) = (Vec::new(), HashSet::new());
        for place in puzzle.case_places.clone().iter().filter(|place| self.in_use.contains(*place)) {
            let folder = folder_of(place);
            for path in self.named_like(&folder).into_iter().filter(|path| !self.in_use.contains(path)) {
                let stem = if path.is_dir() { path.clone() } else { without_data_endings(&path) };
                // Outside `cases/`, a plain file of that name is more likely a compiled program or its output.
                let is_data = is_packed(&path) || path.is_dir() || path.starts_with(self.places.root.join(CASES));
                let is_alike = |a: &Path, b: &Path| folder_name(a).to_lowercase() == folder_name(b).to_lowercase();
                let is_misspelt_place = is_alike(&path, place) && path != *place && (is_data || *place != folder);
                let is_read = path.is_dir() && files::is_same(&path, &folder)
                    || *place != folder && files::is_same(&path, place)
                    || path.is_symlink() && path == folder;
                let is_meant = is_misspelt_place || is_data && is_alike(&stem, &folder);
                if is_read || !is_meant || !seen.insert(path.clone()) {
                    continue;
                }
                let shown = self.places.show(place);
                if stem != folder {
                    let cause =
                        format!("its name differs from {shown} in letter case, so it is not used; spell both alike");
                    unusable::add(puzzle, &path, &cause, self.places);
                } else if is_zip(&path) {
                    zips.push(path);
                } else if is_packed(&path) {
                    unusable::add(puzzle, &path, unusable::PACKED, self.places);
                } else {
                    let cause = format!(
                        "it is not used, since cases belong in the folder {shown}; move it there, or remove it"
                    );
                    unusable::add(puzzle, &path, &cause, self.places);
                }
            }
        }
        zips
    }

    /// What is at this path in any letter case, with any endings after its last name.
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
                found.retain(|path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase() == name);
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
