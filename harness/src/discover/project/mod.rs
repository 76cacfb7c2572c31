//! A project: the judge's own layout, and any that judge.toml describes.

mod homes;
mod layouts;
mod usual;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::cases::folder_of;
use super::strays::Programs;
use super::{Found, Setting, folder_name};
use crate::files;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Puzzle, Solution, Source};
pub use homes::{FileChoice, Home};

pub const SOLUTIONS: &str = "solutions";
pub const CASES: &str = "cases";

/// Where one puzzle's files are.
#[derive(Default)]
struct Site {
    sources: Vec<PathBuf>,
    case_places: Vec<PathBuf>,
    warnings: Vec<String>,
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
    in_other_languages: Vec<PathBuf>,
    warnings: Vec<String>,
}

impl Sites {
    fn of(&mut self, puzzle: &str) -> &mut Site {
        self.by_puzzle.entry(puzzle.to_owned()).or_default()
    }
}

/// The puzzles come without their cases.
pub(super) fn read(root: &Path, setting: &Setting) -> Result<Found> {
    let Setting { places, config, .. } = *setting;
    let mut sites = Sites::default();
    let claims = layouts::find(&mut sites, setting)?;
    usual::Search { sites: &mut sites, setting, claims: &claims }.add_contest(Path::new(""))?;

    let Sites { by_puzzle, outside, in_other_languages, mut warnings } = sites;
    check_spellings(&by_puzzle)?;
    let puzzles =
        by_puzzle.into_iter().map(|(name, site)| puzzle_at(name, site, root, setting)).collect::<Result<Vec<_>>>()?;
    if !outside.is_empty() {
        warnings.extend(Programs::of(&puzzles).warn_of_others(outside, setting));
    }
    if !in_other_languages.is_empty() {
        warnings.push(format!(
            "not judged, for want of a [language.NAME] table in judge.toml: {}",
            places.show_some(&in_other_languages)
        ));
    }
    warnings.extend(config.check_puzzle_names(&Vec::from_iter(puzzles.iter().map(|puzzle| puzzle.name.as_str())))?);
    Ok(Found { puzzles, warnings })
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
    Site { sources, case_places, warnings }: Site,
    root: &Path,
    setting: &Setting,
) -> Result<Puzzle> {
    let in_use = case_places.iter().find(|place| case_places.len() == 1 || place.exists()).or(case_places.first());
    let cases_dir = in_use.map(|place| folder_of(place)).unwrap_or_default();
    let solution = |path: &PathBuf| {
        let is_unique = sources.iter().filter(|other| other.file_name() == path.file_name()).count() == 1;
        let name = if is_unique { folder_name(path) } else { escape::path(files::below(path, root)) };
        Solution { name, source: Source::at(path), ..Solution::default() }
    };
    let mut solutions = Vec::from_iter(sources.iter().map(solution));
    solutions.sort_by(|a, b| natural_order(&a.name, &b.name));
    let mut puzzle = Puzzle { name, cases_dir, case_places, solutions, warnings, ..Puzzle::default() };
    setting.config.configure(&mut puzzle)?;

    // A layout's glob may take in the puzzle's checker or generator.
    let helpers = Vec::from_iter(puzzle.helper_paths().map(|path| files::tidied(path)));
    let usual_folder = root.join(SOLUTIONS).join(&puzzle.name);
    puzzle.solutions.retain(|Solution { source, .. }| {
        source.path.parent() == Some(&usual_folder) || !helpers.iter().any(|helper| source.path.starts_with(helper))
    });
    Ok(puzzle)
}
