//! Strays: files in a folder of cases that belong to no case. Test data among them is [`unusable`]. Any other stray
//! gets a warning, unless it is a note or a program that is in use.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use memchr::memmem;

use super::kinds::{is_code, is_note};
use super::{ReaderContext, unusable};
use crate::config::Config;
use crate::files::{self, Decoding};
use crate::places::Places;
use crate::puzzle::{Puzzle, PuzzleDraft, Recipe, Source};
use crate::text::{MIB, count, escape, folder_name};

/// Finds a program beside the cases whose name suggests the `role`, such as `gen.py` for "generator". The path is
/// relative to judge.toml.
pub fn unconfigured(puzzle: &Puzzle, role: &str, places: &Places) -> Option<String> {
    let is_named_so = |path: &&PathBuf| folder_name(path).to_lowercase().contains(&role[..3]);
    let languages = Config::load(&places.root).ok()?.1;
    let folders = puzzle.case_folder.path.ancestors().take(2).filter(|folder| {
        *folder == puzzle.case_folder.path
            || puzzle.solutions.iter().any(|solution| solution.source.path.parent() == Some(folder))
    });
    let entries = Vec::from_iter(folders.flat_map(|folder| files::entries(folder).unwrap_or_default()));
    let program = entries.iter().filter(is_named_so).find(|path| languages.for_file(path).is_some())?;
    Some(escape::path(files::below(program, &places.root)))
}

fn warning(strays: &[PathBuf], context: &ReaderContext) -> Option<String> {
    let names = context.places.show_some(strays);
    match strays.len() {
        0 => None,
        1 => Some(format!("{names} is not a case, so it is not used")),
        many => Some(format!("{} are not cases, so they are not used: {names}", count(many, "file"))),
    }
}

/// The programs of all puzzles, since one puzzle may use another's.
pub struct Programs {
    helpers: HashSet<PathBuf>,
    solutions: HashSet<PathBuf>,
}

impl Programs {
    pub fn of(puzzles: &[PuzzleDraft]) -> Self {
        let helpers =
            puzzles.iter().flat_map(|puzzle| puzzle.files().helper_paths()).map(|path| files::normalized(path));
        let solutions = puzzles.iter().flat_map(|puzzle| &puzzle.solutions).map(|solution| &solution.source);
        let paths_of = |source: &Source| match &source.recipe {
            Recipe::Command(words) => words.iter().map(|word| files::resolved(word.as_ref())).collect(),
            _ => vec![files::normalized(&source.path)],
        };
        Self { helpers: helpers.collect(), solutions: solutions.flat_map(paths_of).collect() }
    }

    /// Reports the puzzle's strays, and keeps in `strays` only the files that could be data.
    pub fn check_strays(&self, puzzle: &mut PuzzleDraft, context: &ReaderContext) {
        self.drop_known(&mut puzzle.strays, context);
        puzzle.orphans.retain(|path| !self.has(path));
        let harmless = unusable::add_among_strays(puzzle, context);
        puzzle.warnings.extend(warning(&harmless, context));
        puzzle.strays.retain(|path| !is_code(path, context.languages));
    }

    /// The warning for files that are in no puzzle's folder.
    pub fn warn_of_others(&self, mut paths: Vec<PathBuf>, context: &ReaderContext) -> Option<String> {
        self.drop_known(&mut paths, context);
        match (paths.len(), context.places.show_some(&paths)) {
            (0, _) => None,
            (1, name) => Some(format!("{name} is not in a puzzle's folder, so it is not judged")),
            (_, names) => Some(format!("{names} are not in a puzzle's folder, so they are not judged")),
        }
    }

    fn drop_known(&self, paths: &mut Vec<PathBuf>, context: &ReaderContext) {
        paths.retain(|path| {
            let what = match path {
                _ if is_note(path) => "a note",
                _ if self.has(path) => "a solution or a helper",
                _ if is_code(path, context.languages) && self.may_use(path) => "code that a program may include",
                _ => return true,
            };
            log::debug!("{} is not a case: it is {what}", context.places.show(path));
            false
        });
        paths.sort_unstable();
    }

    fn has(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.helpers.contains(above) || self.solutions.contains(above))
    }

    /// Whether the file is shared code, or a header or a module that a helper beside it mentions.
    fn may_use(&self, code: &Path) -> bool {
        let name = code.file_stem().unwrap_or_default().as_encoded_bytes();
        let mut nearby =
            self.helpers.iter().filter(|helper| helper.parent().is_some_and(|folder| code.starts_with(folder)));
        let names_it = |helper: &PathBuf| {
            files::read_bytes(helper, Decoding::Raw, MIB).is_ok_and(|source| memmem::find(&source, name).is_some())
        };
        name.starts_with(b"_") || nearby.any(names_it)
    }
}
