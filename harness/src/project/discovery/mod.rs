//! A project: the judge's own layout, and any that judge.toml describes.

mod layouts;
mod default_layout;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::cases::context::ReaderContext;
use crate::cases::strays::Programs;
use crate::cases::{folder_of, kinds};
use crate::error::{Error, Result};
use crate::places::{CASES, SOLUTIONS};
use crate::puzzle::{PuzzleDraft, Solution, Source};
use crate::text::escape;
use crate::text::names::{folder_name, natural_order};
use crate::{config, files};

/// Where one puzzle's files are.
#[derive(Default)]
struct Site {
    sources: Vec<PathBuf>,
    /// Solutions that cannot be judged, each with the cause.
    unjudged: Vec<(PathBuf, String)>,
    case_places: Vec<PathBuf>,
    /// The inputs of cases that lie among the solutions, where they are not read.
    misplaced_cases: Vec<PathBuf>,
    /// Why the puzzle is JE if it has no cases, although that is harmless in a puzzle that was just started.
    fault_without_cases: Option<String>,
}

impl Site {
    fn add_case_place(&mut self, place: PathBuf) {
        if !self.case_places.contains(&place) {
            self.case_places.push(place);
        }
    }
}

#[derive(Default)]
struct Sites {
    by_puzzle: BTreeMap<String, Site>,
    /// Files that could be cases, and are in no puzzle's folder.
    outside: Vec<PathBuf>,
    /// The place of the first layout that matches no source.
    unused_layout: Option<usize>,
    warnings: Vec<String>,
}

impl Sites {
    fn of(&mut self, puzzle: &str) -> &mut Site {
        self.by_puzzle.entry(puzzle.to_owned()).or_default()
    }
}

/// The puzzles come without their cases.
pub(super) fn read(root: &Path, setting: &ReaderContext) -> Result<Found> {
    match find(root, setting)? {
        (found, None) => Ok(found),
        (_, Some(unused)) => Err(setting.config.unused_layout(&setting.config.layouts[unused])),
    }
}

/// As [`read`], but a layout that matches no source is no error. The place of the first such layout is returned.
pub(super) fn find(root: &Path, setting: &ReaderContext) -> Result<(Found, Option<usize>)> {
    let mut sites = Sites::default();
    let claims = layouts::find(&mut sites, setting)?;
    default_layout::Search { sites: &mut sites, setting, claims: &claims }.add_contest(Path::new(""))?;

    let Sites { by_puzzle, outside, unused_layout, mut warnings } = sites;
    check_spellings(&by_puzzle)?;
    let puzzles =
        by_puzzle.into_iter().map(|(name, site)| puzzle_at(name, site, root, setting)).collect::<Result<Vec<_>>>()?;
    if !outside.is_empty() {
        warnings.extend(Programs::of(&puzzles).warn_of_others(outside, setting));
    }
    setting.config.check_puzzle_names(&Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.name.as_str())))?;
    Ok((Found { drafts: puzzles, warnings }, unused_layout))
}

/// Whether a place of cases exists, also as a folder or a zip of its name.
fn is_present(place: &Path) -> bool {
    let mut zip = folder_of(place).into_os_string();
    zip.push(".zip");
    place.exists() || folder_of(place).exists() || Path::new(&zip).exists()
}

/// Where letter case does not count in a file's name, `solutions/Sum` and `cases/sum` would each make a puzzle of
/// the same files, and only one would get its settings.
fn check_spellings(sites: &BTreeMap<String, Site>) -> Result<()> {
    let mut by_lower_case = BTreeMap::new();
    for (name, site) in sites {
        let Some(source) = site.sources.first() else { continue };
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

fn puzzle_at(
    name: String,
    Site { sources, unjudged, case_places, misplaced_cases, fault_without_cases }: Site,
    root: &Path,
    setting: &ReaderContext,
) -> Result<PuzzleDraft> {
    let in_use = case_places.iter().find(|place| case_places.len() == 1 || place.exists()).or(case_places.first());
    let cases_dir = in_use.map(|place| folder_of(place)).unwrap_or_default();
    let solution = |path: &PathBuf| {
        let is_unique = sources.iter().filter(|other| other.file_name() == path.file_name()).count() == 1;
        let name = if is_unique { folder_name(path) } else { escape::path(files::below(path, root)) };
        let fault = kinds::missing_language(path, setting.languages);
        Solution { name, source: Source::at(path), fault, ..Solution::default() }
    };
    let mut solutions = Vec::from_iter(sources.iter().map(solution));
    solutions.extend(unjudged.into_iter().map(|(path, cause)| Solution {
        name: folder_name(&path),
        source: Source::at(path),
        fault: Some(cause),
        ..Solution::default()
    }));
    solutions.sort_by(|a, b| natural_order(&a.name, &b.name));
    let mut puzzle = PuzzleDraft { solutions, ..PuzzleDraft::new(name, cases_dir) };
    puzzle.case_folder.places = case_places;
    setting.config.configure(&mut puzzle)?;
    let has_cases =
        !puzzle.generated_cases.is_empty() || puzzle.case_folder.places.iter().any(|place| is_present(place));
    if let Some(message) = fault_without_cases.filter(|_| !has_cases) {
        puzzle.add_fault(&root.join(config::FILE_NAME), message);
    }

    for input in misplaced_cases {
        let cause = format!(
            "it is not used, since cases belong in {}; move it there with its answer",
            setting.places.show(&puzzle.case_folder.path)
        );
        crate::cases::unusable::add(&mut puzzle, &input, &cause, setting.places);
    }
    // The puzzle's checker or generator may lie among its solutions.
    let helpers = Vec::from_iter(puzzle.files().helper_paths().map(|path| files::tidied(path)));
    let usual_folder = root.join(SOLUTIONS).join(&puzzle.name);
    puzzle.solutions.retain(|Solution { source, fault, .. }| {
        let is_usual =
            fault.is_none() && source.path.parent() == Some(&usual_folder) && !helpers.contains(&source.path);
        is_usual || !helpers.iter().any(|helper| source.path.starts_with(helper) || helper.starts_with(&source.path))
    });
    Ok(puzzle)
}

/// What a reader yields.
#[derive(Default)]
pub struct Found {
    pub drafts: Vec<PuzzleDraft>,
    pub warnings: Vec<String>,
}
