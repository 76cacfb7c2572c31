//! A puzzle's cases, in any of the ways that judges and download tools name and pack them.

mod cargo_compete;
mod context;
pub mod editors;
mod filter;
mod hydro;
pub mod kinds;
mod listing;
mod neighbours;
mod new_files;
mod pairing;
mod scratch;
mod standard_names;
mod strays;
#[cfg(test)]
mod tests;
pub mod unusable;
mod usual_helpers;
mod words;

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::cache::{Digest, is_zip};
use crate::config;
use crate::error::{Error, Warnings};
use crate::files::{self, Decoding};
use crate::places::Places;
use crate::puzzle::{Case, CaseFolder, GeneratorCall, PuzzleDraft};
use crate::text::{escape, folder_name, natural_order};
use listing::Listing;
use pairing::{PairedCase, take_free_name};

pub use cargo_compete::{is_suite, seems_to_be_suite};
pub use context::{ReaderContext, name_within, top_of_packages};
pub use filter::CaseFilter;
pub use hydro::{CONFIG_NAMES as HYDRO_CONFIG_NAMES, is_config as is_hydro_config};
pub use kinds::is_note;
pub use neighbours::Neighbours;
pub use new_files::{check_writable, new_case, path_for_answer, usual_answer_path};
pub use scratch::{is_scratch_name, scratch_files};
pub use standard_names::is_half;
pub use strays::{Programs, unconfigured};
pub use usual_helpers::add_usual_helpers;

/// A file's role in its case. Answers are in order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    /// Named by `.ans`, `.a`, or a word such as `expected`.
    Expected,
    /// Named by a word such as `out`, which people also use for what their own program printed.
    Output,
}

/// The folder with the same name as a zip or a cargo-compete file. Any other path is returned as it is.
pub fn folder_of(place: &Path) -> PathBuf {
    if is_zip(place) || is_suite(place) { place.with_extension("") } else { place.to_owned() }
}

/// Reads a puzzle's cases from its `case_folder.places`, in natural order.
/// `neighbours` is `None` where the command line names the cases.
/// `puzzle_folders` are the case folders of all puzzles. One that is inside another is not read as part of it.
pub fn read(
    puzzle: &mut PuzzleDraft,
    neighbours: Option<&Neighbours>,
    puzzle_folders: &HashSet<PathBuf>,
    context: &ReaderContext,
) {
    let (mut folders, mut zips, mut single_files) = (Vec::new(), Vec::new(), Vec::new());
    for place in puzzle.case_folder.places.clone() {
        if is_single_file(&place, &puzzle.case_folder) {
            single_files.push(place);
            continue;
        } else if is_suite(&place) && place.symlink_metadata().is_ok() {
            folders.extend(cargo_compete::read(puzzle, &place));
        } else if is_zip(&place) && place.symlink_metadata().is_ok() {
            zips.push(place.clone());
        }
        folders.push(folder_of(&place));
    }
    let is_shared = shares_folder_with_sources(puzzle);
    let (mut editor_files, single_files): (Vec<_>, _) =
        single_files.into_iter().partition(|path| editors::source_of(path).is_some());
    // A layout such as `{puzzle}/{test,.}` asks for the cases in all the usual places.
    if is_shared && neighbours.is_some() && folders.len() > 1 {
        editor_files.extend(puzzle.solutions.iter().flat_map(|solution| editors::files_beside(&solution.source.path)));
        editor_files.sort_unstable();
        editor_files.dedup();
    }
    editors::read_all(puzzle, &editor_files);
    if let Some(neighbours) = neighbours.filter(|_| !is_shared) {
        zips.extend(neighbours.check(puzzle));
    }
    let mut seen = HashSet::new();
    folders.retain(|folder| seen.insert(folder.clone()) && (folder.is_dir() || folder.is_symlink()));

    let (mut listing, other_puzzles) = (Listing::default(), RefCell::new(Vec::new()));
    for folder in &folders {
        log::debug!("{} has its cases in {}", puzzle.name, context.places.show(folder));
        let unwanted = |inner: &Path| {
            let is_puzzle_folder = puzzle_folders.contains(inner);
            if is_puzzle_folder && !folders.iter().any(|own| own == inner) {
                log::debug!("{} is skipped: it holds another puzzle's cases", context.places.show(inner));
                other_puzzles.borrow_mut().push(inner.to_owned());
            }
            is_puzzle_folder || is_shared && files::is_generated(inner)
        };
        listing.add_folder(folder, unwanted, context.places);
    }
    for zip in zips.iter().filter(|zip| !folders.iter().any(|folder| zip.starts_with(folder))) {
        listing.add_zip(zip, "", &folder_name(zip), context.places);
    }
    if is_shared {
        // A glob gives an inner puzzle single files, and not a folder.
        listing.retain(|path| {
            let is_inner = path.parent().is_some_and(|parent| !folders.iter().any(|own| own == parent));
            let is_anothers = is_inner && puzzle_folders.contains(path) && !single_files.iter().any(|own| own == path);
            other_puzzles.borrow_mut().extend(is_anothers.then(|| path.to_owned()));
            !is_anothers
        });
    }
    listing.add_files(single_files, &puzzle.case_folder.path);
    hydro::read(puzzle, &mut listing);
    if is_shared {
        listing.retain(|path| {
            let is_source = kinds::belongs_with_sources(path, context.languages);
            if is_source {
                log::debug!("{} is not a case: it is a source, or a tool's file", context.places.show(path));
            }
            !is_source
        });
        // For loose files, the survey has done this, or the user has chosen the cases.
        if neighbours.is_some() {
            scratch::remove(puzzle, &mut listing);
        }
    }
    check_case_names(puzzle, &listing, context);
    add_listed(puzzle, listing, context);
    let mut other_puzzles = other_puzzles.into_inner();
    if !other_puzzles.is_empty() && !puzzle.cases.is_empty() {
        other_puzzles.sort_unstable();
        let (name, folders) = (&puzzle.name, context.places.show_some(&other_puzzles));
        puzzle.warnings.push(format!(
            "{name} is not judged on {folders}: the sources there make another puzzle, unless the layout excludes them"
        ));
    }
}

/// Whether the place is a file that a glob has matched, or an editor's file.
fn is_single_file(place: &Path, case_folder: &CaseFolder) -> bool {
    let is_plain = folder_of(place) == place && place != case_folder.path || hydro::is_config(place);
    (is_plain || editors::source_of(place).is_some()) && place.is_file()
}

/// Whether a folder of cases also holds one of the puzzle's solutions. It may then hold their build products too.
pub fn shares_folder_with_sources(puzzle: &PuzzleDraft) -> bool {
    let places = &puzzle.case_folder.places;
    let mut folders = places.iter().map(|place| {
        if is_single_file(place, &puzzle.case_folder) { place.with_file_name("") } else { folder_of(place) }
    });
    folders.any(|folder| puzzle.solutions.iter().any(|solution| solution.source.path.starts_with(&folder)))
}

/// A puzzle's own `case_names` must match some input, once it has any data.
fn check_case_names(puzzle: &mut PuzzleDraft, listing: &Listing, context: &ReaderContext) {
    let Some(names) = puzzle.case_folder.names.as_ref().filter(|_| context.config.has_own_case_names(&puzzle.name))
    else {
        return;
    };
    let is_data = |path: &PathBuf| kinds::could_be_data(path) && !kinds::is_code(path, context.languages);
    if listing.paths.iter().any(is_data) && listing.names.iter().all(|name| names.input.case_of(name).is_none()) {
        let (pattern, folder) = (escape::line(names.input.file_of("*")), context.places.show(&puzzle.case_folder.path));
        let message = format!(
            "no file in {folder} matches `{pattern}` of case_names; correct or remove it in {}",
            config::FILE_NAME
        );
        puzzle.add_fault(&context.config.folder().join(config::FILE_NAME), message);
    }
}

/// Makes a case of each of the puzzle's faults. They come first and are in no group, so that none is skipped.
pub fn put_faults_first(puzzle: &mut PuzzleDraft) {
    // A puzzle without cases is not run, so its solutions would not get their JE.
    let lacks_cases = puzzle.cases.is_empty() && puzzle.faults.is_empty() && !puzzle.solutions.is_empty();
    if let Some(cause) = puzzle.unsupported.clone().filter(|_| lacks_cases) {
        puzzle.add_fault(&puzzle.case_folder.path.clone(), format!("{} is not judged: {cause}", puzzle.name));
    }
    if puzzle.faults.is_empty() {
        return;
    }
    puzzle.faults.sort_by(|a, b| natural_order(&a.name, &b.name));
    let mut taken = names_of(&puzzle.cases);
    let faults = puzzle.faults.drain(..).map(|case| Case { name: take_free_name(&case.name, &mut taken), ..case });
    puzzle.cases.splice(..0, faults);
}

/// Whether the file has a standard name such as `1.in`, which only a case's file has.
pub fn is_named_as_case(file: &Path) -> bool {
    standard_names::classify(&folder_name(file), &HashSet::new()).is_some()
}

/// Whether the name has a word for the expected output, such as `ans`, and not only one such as `out`.
pub fn is_named_as_expected(name: &str) -> bool {
    words::KeywordPath::of(name, words::Strictness::Strict).has_word_for_expected()
}

/// Adds the cases from `[[generate]]` tables.
pub fn add_generated(puzzle: &mut PuzzleDraft) {
    if puzzle.generated_cases.is_empty() {
        return;
    }
    let mut taken = names_of(&puzzle.cases);
    let generator = puzzle.authoring.generator.clone().map(Arc::new);
    for mut case in std::mem::take(&mut puzzle.generated_cases) {
        let call = case.generator_call().cloned().zip(generator.clone());
        case = match call {
            Some((call, generator)) => Case::generated(case.name, GeneratorCall { generator, ..call }),
            None => {
                let fault = "generated cases need a generator; put input.spec among the cases, or set `generator` under [puzzle.NAME]";
                Case::faulty(case.name, puzzle.case_folder.path.clone(), fault.to_owned())
            }
        };
        if !taken.insert(case.name.clone()) {
            let fault =
                format!("two cases are called {}; give the generated ones another name or other seeds", case.name);
            case = Case::faulty(take_free_name(&case.name, &mut taken), case.input, fault);
        }
        puzzle.cases.push(case);
    }
    puzzle.cases.sort_unstable_by(|a, b| natural_order(&a.name, &b.name));
}

/// The index of each input among these files, with that of its answer.
pub fn pairs_in(names: &[String]) -> Vec<(usize, Option<usize>)> {
    let pairing = pairing::pair(names, None, |file| kinds::could_be_data(names[file].as_ref()));
    let answer =
        |case: &PairedCase| case.others.iter().filter(|(role, _)| *role != Role::Input).min().map(|&(_, file)| file);
    pairing.cases.iter().map(|case| (case.input, answer(case))).collect()
}

fn add_listed(puzzle: &mut PuzzleDraft, Listing { names, mut paths, unreadable }: Listing, context: &ReaderContext) {
    let could_be_data =
        |file: usize| kinds::could_be_data(&paths[file]) && !kinds::is_code(&paths[file], context.languages);
    let pairing = pairing::pair(&names, puzzle.case_folder.names.as_ref(), could_be_data);
    pairing.log(|file| context.places.show(&paths[file]));
    for (path, error) in unreadable {
        let advice =
            if matches!(error, Error::File { .. }) { "; make it readable, or move it away from the cases" } else { "" };
        puzzle.add_fault(&path, format!("{error}{advice}"));
    }
    let embedded = std::mem::take(&mut puzzle.cases);
    puzzle.cases.reserve(pairing.cases.len());
    for mut paired in pairing.cases {
        paired.others.sort_unstable_by_key(|&(role, file)| (role, &paths[file]));
        let answer = paired.answer().map(|&(_, file)| paths[file].clone());
        let input = paths[paired.input].clone();
        puzzle.cases.push(match conflict(&paired, &paths, &mut puzzle.warnings, context.places) {
            Some(fault) => Case { answer, ..Case::faulty(paired.name, input, fault) },
            None => Case { name: paired.name, input, answer, options: None },
        });
    }
    puzzle.orphans.extend(pairing.orphans.into_iter().map(|file| std::mem::take(&mut paths[file])));
    puzzle.orphans.sort_unstable();
    for file in pairing.strays {
        let input = std::mem::take(&mut paths[file]);
        if files::is_broken_folder_link(&input) {
            puzzle.cases.push(Case { name: names[file].clone(), input, ..Case::default() });
        } else {
            puzzle.strays.push(input);
        }
    }
    if !embedded.is_empty() {
        let mut taken = names_of(&puzzle.cases);
        let embedded = embedded.into_iter().map(|case| Case { name: take_free_name(&case.name, &mut taken), ..case });
        puzzle.cases.extend(embedded);
    }
    puzzle.cases.sort_unstable_by(|a, b| natural_order(&a.name, &b.name));
}

/// Why the case cannot be judged, if its files can be paired in two equally good ways.
fn conflict(paired: &PairedCase, paths: &[PathBuf], warnings: &mut Warnings, places: &Places) -> Option<String> {
    let differ =
        |a: usize, b: usize| (!same_text(&paths[a], &paths[b])).then(|| [a, b].map(|file| places.show(&paths[file])));
    let answer = paired.answer();
    let mut fault = None;
    for &(role, file) in paired.others.iter().filter(|&other| Some(other) != answer) {
        let (first_role, first) = if role == Role::Input { (role, paired.input) } else { *answer? };
        match differ(first, file) {
            None => {}
            Some([first, second]) if role == first_role => {
                fault = Some(format!("{first} and {second} differ, and both belong to this case; remove one"));
            }
            Some([first, second]) => warnings.push(format!("{first} and {second} differ; the first is the answer")),
        }
    }
    if let Some([ours, theirs]) = paired.rivals.iter().find_map(|&rival| differ(paired.input, rival)) {
        let answer = places.show(&paths[answer?.1]);
        fault = Some(format!("{answer} could be the answer to {ours} or to {theirs}; rename one, or set case_names"));
    }
    fault
}

fn names_of(cases: &[Case]) -> HashSet<String> {
    cases.iter().map(|case| case.name.clone()).collect()
}

fn same_text(first: &Path, second: &Path) -> bool {
    let digest = |path| {
        let mut stream = files::open_decoded(path, Decoding::Text).ok()?.0;
        Some(Digest::default().add_stream(&mut stream).ok()?.finish())
    };
    digest(first).is_some_and(|first| Some(first) == digest(second))
}
