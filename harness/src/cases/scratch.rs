//! Scratch files: what is left beside a source after someone has run it by hand. They look like cases, and are not.

use std::collections::HashSet;
use std::path::PathBuf;

use super::listing::Listing;
use super::pairs_in;
use super::standard_names::split_last;
use crate::puzzle::{FilesInSource, PuzzleDraft};

/// Whether the file has the usual name of a scratch input, with no number that would make it one of a series.
pub fn is_scratch_name(input: &str) -> bool {
    let name = split_last(input).1.to_lowercase();
    let stem = name.split('.').next().unwrap_or_default();
    ["in", "inp", "input", "inputf", "stdin", "tmp", "temp"].contains(&stem) && !name.contains(char::is_numeric)
}

/// The indexes in `names` of the files that the sources write, and of those that they read and that have no other
/// answer. `is_beside` says whether a file is in the sources' own folder.
pub fn scratch_files(names: &[String], used: &FilesInSource, is_beside: impl Fn(usize) -> bool) -> Vec<usize> {
    let is_among =
        |list: &[String], file: usize| list.iter().any(|name| name == split_last(&names[file]).1) && is_beside(file);
    let (mut scratch, rest): (Vec<_>, Vec<_>) = (0..names.len()).partition(|&file| is_among(&used.outputs, file));
    if rest.iter().any(|&file| is_among(&used.inputs, file)) {
        let pairs = pairs_in(&Vec::from_iter(rest.iter().map(|&file| names[file].clone())));
        let has_answer = |file: usize| pairs.iter().any(|&(input, answer)| rest[input] == file && answer.is_some());
        scratch.extend(rest.iter().filter(|&&file| is_among(&used.inputs, file) && !has_answer(file)));
    }
    scratch
}

/// Takes the scratch files out of the listing of a folder that also holds the puzzle's sources.
pub(super) fn remove(puzzle: &mut PuzzleDraft, listing: &mut Listing) {
    let sources = Vec::from_iter(puzzle.solutions.iter().map(|solution| solution.source.path.clone()));
    let Listing { names, paths, .. } = &*listing;
    let is_beside = |file: usize| sources.iter().any(|source| source.parent() == paths[file].parent());
    if !(0..names.len()).any(is_beside) {
        return;
    }
    let mut scratch = match puzzle.rules.are_files_optional {
        true => scratch_files(names, &FilesInSource::of(&sources), is_beside),
        false => Vec::new(),
    };
    scratch.iter().for_each(|&file| log::debug!("{} is not a case: a solution opens that file", paths[file].display()));

    // Where the cases have a place of their own, an input.txt with no answer beside the source gets only a warning.
    // So does an `a.in` beside `A.cpp`.
    let own_name = puzzle.case_folder.prefix().trim_end_matches(['_', '-', '.']);
    let is_scratch = |name: &str| {
        is_scratch_name(name) || !name.starts_with(own_name) && name.eq_ignore_ascii_case(&format!("{own_name}.in"))
    };
    if puzzle.case_folder.places.len() > 1 && names.iter().any(|name| is_scratch(name)) {
        let is_blank = |file: usize| paths[file].metadata().is_ok_and(|status| status.len() == 0);
        let pairs = pairs_in(names);
        for &(input, answer) in &pairs {
            if is_scratch(&names[input]) && is_beside(input) && answer.is_none_or(is_blank) && !scratch.contains(&input)
            {
                // A puzzle that is left with no cases has a warning of its own.
                puzzle.strays.extend((pairs.len() > 1).then(|| paths[input].clone()));
                scratch.extend([input].into_iter().chain(answer));
            }
        }
    }
    let scratch: HashSet<PathBuf> = scratch.into_iter().map(|file| paths[file].clone()).collect();
    listing.retain(|path| !scratch.contains(path));
}
