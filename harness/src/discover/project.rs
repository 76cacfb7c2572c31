//! The judge's own layout: `solutions/<puzzle>/` and `cases/<puzzle>/`.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Places, cases, folder_name};
use crate::config::Config;
use crate::config::language::Languages;
use crate::files;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Puzzle, Solution, Source};

pub const SOLUTIONS: &str = "solutions";
pub const CASES: &str = "cases";

/// The puzzles, and warnings that belong to none of them.
pub fn read(places: &Places, config: &Config, languages: &Languages) -> Result<(Vec<Puzzle>, Vec<String>)> {
    let mut names = BTreeSet::new();
    let mut warnings = Vec::new();
    for path in [SOLUTIONS, CASES]
        .into_iter()
        .map(|top| files::entries(&places.root.join(top)))
        .collect::<Result<Vec<_>>>()?
        .concat()
    {
        if path.is_dir() && !is_shared_code(&path) && !path.join("CACHEDIR.TAG").exists() {
            names.extend(path.file_name().map(ToOwned::to_owned));
        } else if files::ending(&path) == "in" {
            warnings.push(format!("{} is not in a puzzle's folder, so it is not judged", places.show(&path)));
        } else if files::is_lost_folder(&path) {
            return Err(Error::invalid(&path, "it is a link to nothing"));
        }
    }
    let mut puzzles = Vec::new();
    for name in names {
        let cases_dir = places.root.join(CASES).join(&name);
        let (cases, warnings) = if cases_dir.is_dir() { cases::read(&cases_dir, places)? } else { Default::default() };
        let mut puzzle = Puzzle { name: escape::path(&name), cases_dir, cases, warnings, ..Puzzle::default() };
        add_solutions(&mut puzzle, &places.root.join(SOLUTIONS).join(&name), places, languages)?;
        config.configure(&mut puzzle)?;
        puzzles.push(puzzle);
    }
    warnings.extend(config.check_puzzle_names(&puzzles.iter().map(|puzzle| puzzle.name.as_str()).collect::<Vec<_>>())?);
    Ok((puzzles, warnings))
}

/// `_name` is for code that solutions include.
fn is_shared_code(path: &Path) -> bool {
    folder_name(path).starts_with('_')
}

fn add_solutions(puzzle: &mut Puzzle, folder: &Path, places: &Places, languages: &Languages) -> Result<()> {
    for path in files::entries(folder)?.into_iter().filter(|path| !path.is_dir() && !is_shared_code(path)) {
        if languages.for_file(&path).is_some() {
            puzzle.solutions.push(Solution {
                name: folder_name(&path),
                source: Source::at(path),
                ..Solution::default()
            });
        } else if let Some(language) = languages.missing_for(&path) {
            puzzle.warnings.push(format!(
                "{} is not judged: {language} needs a [language.NAME] table in judge.toml",
                places.show(&path)
            ));
        }
    }
    puzzle.solutions.sort_by(|a, b| natural_order(&a.name, &b.name));
    Ok(())
}
