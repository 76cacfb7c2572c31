//! Cases that lie where the default layout does not read them, such as among the solutions.

use std::path::{Path, PathBuf};

use crate::cases::{self, kinds};
use crate::config::Languages;
use crate::files;
use crate::project::survey::names;
use crate::text::{escape, folder_name, is_word_boundary};

#[derive(Clone)]
pub struct MisplacedCase {
    /// The input, or an archive of cases.
    pub input: PathBuf,
    /// False for a pair such as `fence.in` and `fence.out`, which is usually left from running a solution by hand.
    pub is_clearly_a_case: bool,
}

impl MisplacedCase {
    /// The inputs that have an answer, and the archives of cases, among these files of `folder`.
    pub fn among(mut paths: Vec<PathBuf>, folder: &Path, languages: &Languages) -> Vec<Self> {
        paths.retain(|path| path.is_file() && kinds::could_hold_a_case(path, languages));
        let names = Vec::from_iter(paths.iter().map(|path| escape::path(files::below(path, folder))));
        let pairs = cases::pairs_in(&names).into_iter().filter_map(|(input, answer)| {
            let answer = answer.filter(|&answer| !files::is_program(&paths[answer]))?;
            let is_clearly_a_case = names[input].contains(|c: char| c.is_ascii_digit() || c == '/')
                || cases::is_named_as_expected(&names[answer]);
            Some(Self { input: paths[input].clone(), is_clearly_a_case })
        });
        let archives = paths.iter().filter(|path| names::is_archive_of_cases(&folder_name(path)));
        pairs.chain(archives.map(|path| Self { input: path.clone(), is_clearly_a_case: true })).collect()
    }

    /// Whether a case in no puzzle's folder may be meant for this puzzle, as `2.in` and `maze2.in` are for `maze`.
    pub fn may_be_for(&self, puzzle: &str) -> bool {
        let name = folder_name(&self.input);
        let has_its_name = name.starts_with(puzzle) && is_word_boundary(&name, puzzle.len());
        kinds::is_numbered(&self.input) && (names::subject(&name).is_none() || has_its_name)
    }
}
