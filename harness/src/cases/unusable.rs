//! Test data that the judge finds but cannot use. Its puzzle becomes JE, since a pass would hide untested cases.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{ReaderContext, is_named_as_case, is_named_as_expected, kinds, shares_folder_with_sources};
use crate::cache::{is_packed, is_zip};
use crate::files;
use crate::places::Places;
use crate::puzzle::PuzzleDraft;
use crate::text::{escape, folder_name};

pub const PACKED: &str = "the judge does not open this kind of archive; unpack it, and move it away from the cases";
const NESTED_ZIP: &str = "the judge does not open a zip in a zip or in a package; unpack it, and remove it";
const NO_INPUT: &str = "it is an answer with no input; give its input a matching name, or move it away from the cases";
const NOT_PAIRED: &str = "it looks like a case, but its name is not understood; set case_names in judge.toml, or move it away from the cases";
const NOT_IN_PACKAGE: &str =
    "it holds test data that is not among the package's cases; add it to them as the format says, or remove it";

pub fn add(puzzle: &mut PuzzleDraft, path: &Path, cause: &str, places: &Places) {
    log::debug!("{} makes {} JE: {cause}", places.show(path), puzzle.name);
    puzzle.add_fault(&places.original_path(path), format!("{}: {cause}", places.show(path)));
}

/// Gives the puzzle a fault for each stray or orphan that is test data. Returns the files that are harmless.
pub(super) fn add_among_strays(puzzle: &mut PuzzleDraft, context: &ReaderContext) -> Vec<PathBuf> {
    let (strays, orphans) = (puzzle.strays.clone(), puzzle.orphans.clone());
    if strays.is_empty() && orphans.is_empty() {
        return Vec::new();
    }
    let classifier = StrayClassifier::of(puzzle, context);
    let of_strays = strays.iter().map(|path| (path, classifier.fault_of_stray(path)));
    let of_orphans = orphans.iter().map(|path| (path, classifier.is_answer(path).then_some(NO_INPUT)));
    let mut harmless = Vec::new();
    for (path, fault) in Vec::from_iter(of_strays.chain(of_orphans)) {
        match fault {
            Some(cause) => add(puzzle, path, cause, context.places),
            None => {
                log::debug!("{} is a stray: it does not look like test data", context.places.show(path));
                harmless.push(path.clone());
            }
        }
    }
    harmless.sort_unstable();
    harmless
}

/// Decides which of a puzzle's strays are test data.
struct StrayClassifier<'a> {
    puzzle: &'a PuzzleDraft,
    context: &'a ReaderContext<'a>,
    has_sources: bool,
    /// The paths of the cases' inputs, without their endings.
    inputs: HashSet<PathBuf>,
    /// How many strays could be data, for each path without its ending.
    stems: HashMap<PathBuf, usize>,
}

impl<'a> StrayClassifier<'a> {
    fn of(puzzle: &'a PuzzleDraft, context: &'a ReaderContext) -> Self {
        let inputs = puzzle.cases.iter().map(|case| case.input.with_extension("")).collect();
        let mut classifier =
            Self { puzzle, context, has_sources: shares_folder_with_sources(puzzle), inputs, stems: HashMap::new() };
        for path in &puzzle.strays {
            if classifier.is_numbered_data(path) {
                *classifier.stems.entry(path.with_extension("")).or_default() += 1;
            }
        }
        classifier
    }

    fn is_numbered_data(&self, path: &Path) -> bool {
        kinds::is_numbered(path)
            && kinds::could_be_data(path)
            && !kinds::belongs_with_sources(path, self.context.languages)
    }

    fn fault_of_stray(&self, path: &Path) -> Option<&'static str> {
        let stem = path.with_extension("");
        if is_packed(path) {
            let is_harmless = kinds::is_note(&stem) || !is_zip(path) && !is_packed(&stem) && stem.is_file();
            (!is_harmless).then_some(if is_zip(path) { NESTED_ZIP } else { PACKED })
        } else if self.puzzle.case_folder.places.is_empty() {
            holds_cases(path).then_some(NOT_IN_PACKAGE)
        } else {
            // `2.q` with `2.r` is a case. A lone numbered file is one too, if the puzzle has no other cases.
            let has_partner = self.stems.get(&stem).is_some_and(|&files| files > 1) && !self.inputs.contains(&stem);
            let is_case = self.is_numbered_data(path) && (has_partner || self.puzzle.cases.is_empty());
            (is_case && !self.has_sources).then_some(NOT_PAIRED)
        }
    }

    /// Whether a file that is named as an answer is one, and not a compiled program or what a program printed.
    fn is_answer(&self, path: &Path) -> bool {
        let name = escape::path(files::below(path, &self.puzzle.case_folder.path));
        let is_expected = is_named_as_expected(&name);
        if files::is_program(path) {
            false
        } else if self.puzzle.case_folder.names.is_some() && files::ending(path) == "out" && !is_expected {
            !self.inputs.contains(&path.with_extension(""))
        } else {
            let is_numbered = folder_name(path).contains(|c: char| c.is_ascii_digit());
            !self.has_sources || is_numbered || is_expected && !self.puzzle.cases.is_empty()
        }
    }
}

/// Whether the path is a case's file or an archive, or a folder that holds one.
pub fn holds_cases(path: &Path) -> bool {
    let is_data = |file: &Path| is_packed(file) || is_named_as_case(file) && !files::is_program(file);
    if path.is_dir() { files::walk(path).any(|file| file.map_or(true, |file| is_data(&file))) } else { is_data(path) }
}
