//! Loose files: sources that are in no project, with the cases that are near them.

mod surroundings;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::survey::names::problem_name;
use crate::cache::is_zip;
use crate::cases::{self, editors, kinds};
use crate::config::Languages;
use crate::error::{IoContext, Result};
use crate::files;
use crate::places::Places;
use crate::puzzle::{CaseFolder, NewCases, PuzzleDraft, Solution, Source};
use crate::text::{folder_name, is_word_boundary, without_ending};
use surroundings::Surroundings;

pub use surroundings::{Need, USUAL_FOLDER};

pub fn loose_solution(places: &Places, path: &Path) -> Result<Solution> {
    let found = [&places.current, &places.root].into_iter().map(|base| base.join(path)).find(|path| path.exists());
    let full = files::real(found.as_deref().unwrap_or(path)).file("read", path)?;
    Ok(Solution { name: folder_name(&full), source: Source::at(full), is_external: true, ..Solution::default() })
}

/// One puzzle, with the cases that `--cases` names: a folder, a file of cases, or the name that their files start with.
pub(super) fn with_given_cases(given: &Path, places: &Places, languages: &Languages) -> Result<PuzzleDraft> {
    let place = places.root.join(given);
    let holds_cases =
        place.is_dir() || is_zip(&place) || cases::is_suite(&place) || editors::source_of(&place).is_some();
    if !holds_cases && let Ok(folder) = files::real(place.with_file_name(".")) {
        let name = folder_name(&place);
        let name = if place.is_file() { without_ending(&name) } else { name.trim_end_matches('*') };
        let has_the_name = |path: &PathBuf| {
            let own = folder_name(path);
            own.starts_with(name)
                && is_word_boundary(&own, name.len())
                && path.is_file()
                && kinds::could_hold_a_case(path, languages)
        };
        let files = Vec::from_iter(files::entries(&folder)?.into_iter().filter(has_the_name));
        if !files.is_empty() {
            let new_cases = NewCases::StartingWith(format!("{name}_"));
            let case_folder = CaseFolder { path: folder, places: files, new_cases, ..CaseFolder::default() };
            return Ok(PuzzleDraft { name: name.to_owned(), case_folder, ..PuzzleDraft::default() });
        }
    }
    let place = files::real(&place).file("open the folder of cases", &place)?;
    let folder = cases::folder_of(&place);
    let mut draft = PuzzleDraft::new(folder_name(&folder), folder);
    if editors::source_of(&place).is_some() {
        draft.case_folder.new_cases = NewCases::Nowhere;
    }
    draft.case_folder.places.push(place);
    Ok(draft)
}

/// A puzzle for each set of cases that the solutions belong with.
pub(super) fn with_found_cases(
    solutions: Vec<Solution>,
    need: Need,
    places: &Places,
    languages: &Languages,
) -> Result<Vec<PuzzleDraft>> {
    let paths = Vec::from_iter(solutions.iter().map(|solution| solution.source.path.clone()));
    let mut surroundings = BTreeMap::new();
    for path in &paths {
        let folder = path.parent().unwrap_or(path);
        surroundings.entry(folder).or_insert_with(|| Surroundings::of(folder, &paths, places, languages));
    }
    let around = |path: &Path| &surroundings[path.parent().unwrap_or(path)];
    let found = Vec::from_iter(paths.iter().map(|path| around(path).puzzle_of(path, &paths)));

    let mut drafts: Vec<PuzzleDraft> = Vec::new();
    let first_found = found.iter().flatten().next();
    let is_one_set = found.iter().flatten().all(|draft| Some(&draft.name) == first_found.map(|first| &first.name));
    for ((solution, path), own) in solutions.into_iter().zip(&paths).zip(&found) {
        // A source such as brute.cpp is named after no problem, so it solves that of the other sources.
        let is_variant = problem_name(without_ending(&solution.name)).is_empty();
        let shared = first_found.filter(|_| need == Need::OnePuzzle || is_variant && is_one_set);
        let draft = match own.as_ref().or(shared) {
            Some(draft) => draft.clone(),
            None => around(path).puzzle_without_cases(path, need, places)?,
        };
        let same = drafts
            .iter()
            .position(|known| need == Need::OnePuzzle || known.case_folder.places == draft.case_folder.places);
        let Some(known) = same.map(|at| &mut drafts[at]) else {
            let is_taken = drafts.iter().any(|known| known.name == draft.name);
            let name = if is_taken { places.show(&path.with_extension("")) } else { draft.name.clone() };
            drafts.push(PuzzleDraft { name, solutions: vec![solution], ..draft });
            continue;
        };
        let more = Vec::from_iter(
            draft.case_folder.places.into_iter().filter(|place| !known.case_folder.places.contains(place)),
        );
        known.case_folder.places.extend(more);
        add_solution(known, solution, places);
    }
    Ok(drafts)
}

/// A file that is named twice is one solution. A second file with the same name is called by its path.
pub(super) fn add_solution(draft: &mut PuzzleDraft, mut solution: Solution, places: &Places) {
    if draft.solutions.iter().any(|other| other.name == solution.name) {
        solution.name = places.show(&solution.source.path);
    }
    if draft.solutions.iter().all(|other| other.source.path != solution.source.path) {
        draft.solutions.push(solution);
    }
}
