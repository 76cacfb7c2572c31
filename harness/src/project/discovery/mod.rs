//! Finds a project's puzzles, in the default layout and in those that judge.toml describes.

mod case_globs;
mod default_layout;
mod layouts;
mod misplaced;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::cases::{Programs, ReaderContext, folder_of, kinds, unusable};
use crate::error::{Error, Result};
use crate::places::{CASES, SOLUTIONS};
use crate::puzzle::{NewCases, PuzzleDraft, Solution, Source};
use crate::text::{escape, folder_name, natural_order};
use crate::{config, files};

pub use case_globs::home_for_new_cases;

#[derive(Default)]
struct PuzzlePaths {
    sources: Vec<PathBuf>,
    /// Solutions that cannot be judged, each with the cause.
    unjudged: Vec<(PathBuf, String)>,
    case_places: Vec<PathBuf>,
    /// The files that layouts' globs match.
    case_files: Vec<PathBuf>,
    /// Where a new case goes, according to each of those layouts.
    glob_homes: Vec<(PathBuf, NewCases)>,
    /// The inputs of cases that lie among the solutions, where they are not read.
    misplaced_cases: Vec<PathBuf>,
    /// If this is set, having no cases makes the puzzle JE. Otherwise that is harmless, as in a new puzzle.
    fault_without_cases: Option<String>,
}

impl PuzzlePaths {
    fn add_case_place(&mut self, place: PathBuf) {
        if !self.case_places.contains(&place) {
            self.case_places.push(place);
        }
    }
}

#[derive(Default)]
struct Discovery {
    by_puzzle: BTreeMap<String, PuzzlePaths>,
    /// Files that could be cases, and are in no puzzle's folder.
    outside: Vec<PathBuf>,
    /// The index of the first layout that matches no source.
    unused_layout: Option<usize>,
    warnings: Vec<String>,
}

impl Discovery {
    fn of(&mut self, puzzle: &str) -> &mut PuzzlePaths {
        self.by_puzzle.entry(puzzle.to_owned()).or_default()
    }
}

/// Finds the puzzles, without their cases. Also returns the index of the first layout that matches no source.
pub(super) fn find(context: &ReaderContext) -> Result<(FoundPuzzles, Option<usize>)> {
    let mut discovery = Discovery::default();
    let claims = layouts::find(&mut discovery, context)?;
    default_layout::DefaultLayout { discovery: &mut discovery, context, claims: &claims }.add_all()?;

    let Discovery { by_puzzle, outside, unused_layout, mut warnings } = discovery;
    check_spellings(&by_puzzle)?;
    let puzzles =
        by_puzzle.into_iter().map(|(name, paths)| make_draft(name, paths, context)).collect::<Result<Vec<_>>>()?;
    if !outside.is_empty() {
        warnings.extend(Programs::of(&puzzles).warn_of_others(outside, context));
    }
    context.config.check_puzzle_names(&Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.name.as_str())))?;
    Ok((FoundPuzzles { drafts: puzzles, warnings }, unused_layout))
}

/// Whether a place of cases exists, also as a folder or a zip of its name.
fn is_present(place: &Path) -> bool {
    place.exists() || folder_of(place).exists() || has_zip_beside(&folder_of(place))
}

fn has_zip_beside(folder: &Path) -> bool {
    let mut zip = folder.as_os_str().to_owned();
    zip.push(".zip");
    Path::new(&zip).exists()
}

/// On a file system that ignores letter case, `solutions/Sum` and `cases/sum` would make two puzzles of the same files,
/// and only one would get its settings.
fn check_spellings(discovery: &BTreeMap<String, PuzzlePaths>) -> Result<()> {
    let mut by_lower_case = HashMap::new();
    for (name, paths) in discovery {
        let Some(source) = paths.sources.first() else { continue };
        if let Some((other, its_source)) = by_lower_case.insert(name.to_lowercase(), (name, source))
            && files::is_same(source, its_source)
        {
            return Err(Error::message(format!(
                "`{}` and `{}` are one puzzle here; spell its folders in {SOLUTIONS} and {CASES} alike",
                escape::line(other),
                escape::line(name)
            )));
        }
    }
    Ok(())
}

fn make_draft(name: String, paths: PuzzlePaths, context: &ReaderContext) -> Result<PuzzleDraft> {
    let PuzzlePaths {
        sources,
        unjudged,
        case_places,
        mut case_files,
        glob_homes,
        misplaced_cases,
        fault_without_cases,
    } = paths;
    let root = &context.places.root;
    let in_use = case_places.iter().find(|place| case_places.len() == 1 || place.exists()).or(case_places.first());
    let of_folder = in_use.map(|place| (folder_of(place), NewCases::default()));
    let is_usable = |(folder, new_cases): &&(PathBuf, NewCases)| *new_cases != NewCases::Nowhere && folder.is_dir();
    let homes = || of_folder.iter().chain(&glob_homes);
    let home = if glob_homes.is_empty() { None } else { homes().find(is_usable) };
    let (cases_dir, new_cases) = home.or(homes().next()).cloned().unwrap_or_default();
    let solution = |path: &PathBuf| {
        let is_unique = sources.iter().filter(|other| other.file_name() == path.file_name()).count() == 1;
        let name = if is_unique { folder_name(path) } else { escape::path(files::below(path, root)) };
        let fault = kinds::missing_language(path, context.languages);
        Solution { name, source: Source::at(path), fault, ..Solution::default() }
    };
    let mut solutions = Vec::from_iter(sources.iter().map(solution));
    for (path, cause) in unjudged {
        solutions.push(Solution { name: folder_name(&path), fault: Some(cause), ..solution(&path) });
    }
    solutions.sort_by(|a, b| natural_order(&a.name, &b.name));
    let mut puzzle = PuzzleDraft { solutions, ..PuzzleDraft::new(name, cases_dir) };
    case_files.sort_unstable();
    case_files.dedup();
    (puzzle.case_folder.places, puzzle.case_folder.new_cases) = ([case_places, case_files].concat(), new_cases);
    context.config.configure(&mut puzzle)?;
    let has_cases =
        !puzzle.generated_cases.is_empty() || puzzle.case_folder.places.iter().any(|place| is_present(place));
    if let Some(message) = fault_without_cases.filter(|_| !has_cases) {
        puzzle.add_fault(&root.join(config::FILE_NAME), message);
    }

    for input in misplaced_cases {
        let cause = format!(
            "it is not used, since cases belong in {}; move it there with its answer",
            context.places.show(&puzzle.case_folder.path)
        );
        unusable::add(&mut puzzle, &input, &cause, context.places);
    }
    // The puzzle's checker or generator may lie among its solutions.
    let helpers = Vec::from_iter(puzzle.files().helper_paths().map(|path| files::normalized(path)));
    let usual_folder = root.join(SOLUTIONS).join(&puzzle.name);
    puzzle.solutions.retain(|Solution { source, fault, .. }| {
        let is_usual =
            fault.is_none() && source.path.parent() == Some(&usual_folder) && !helpers.contains(&source.path);
        let overlaps = |helper: &PathBuf| source.path.starts_with(helper) || helper.starts_with(&source.path);
        let is_helper = !is_usual && helpers.iter().any(overlaps);
        if is_helper {
            let shown = context.places.show(&source.path);
            log::debug!("{shown} is not a solution after all: judge.toml makes it a helper");
        }
        !is_helper
    });
    Ok(puzzle)
}

pub struct FoundPuzzles {
    pub drafts: Vec<PuzzleDraft>,
    pub warnings: Vec<String>,
}
