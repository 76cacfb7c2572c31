//! The judge's own layout: `solutions/<puzzle>/` and `cases/<puzzle>/`.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Found, Places, Setting, cases, folder_name, strays};
use crate::config::language::Languages;
use crate::files;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Puzzle, Solution, Source};

pub const SOLUTIONS: &str = "solutions";
pub const CASES: &str = "cases";

pub(super) fn read(root: &Path, setting: &Setting) -> Result<Found> {
    let Setting { places, config, languages } = *setting;
    let (mut names, mut outside) = (BTreeSet::new(), Vec::new());
    for top in [SOLUTIONS, CASES] {
        for path in files::entries(&root.join(top))? {
            if files::is_lost_folder(&path) {
                return Err(Error::invalid(&path, "it is a link to nothing"));
            } else if !path.is_dir() {
                outside.extend((top == CASES || files::ending(&path) == "in").then_some(path));
            } else if is_shared_code(&path) {
                outside.extend(files::walk(&path).flatten().filter(|path| top == CASES || files::ending(path) == "in"));
            } else if !path.join("CACHEDIR.TAG").exists() {
                names.extend(path.file_name().map(ToOwned::to_owned));
            }
        }
    }
    let mut puzzles = Vec::new();
    for name in names {
        let mut puzzle =
            Puzzle { name: escape::path(&name), cases_dir: root.join(CASES).join(&name), ..Puzzle::default() };
        if puzzle.cases_dir.is_dir() {
            cases::add(&mut puzzle, places)?;
        }
        add_solutions(&mut puzzle, &root.join(SOLUTIONS).join(&name), places, languages)?;
        config.configure(&mut puzzle)?;
        puzzles.push(puzzle);
    }
    let mut warnings = Vec::from_iter(strays::warn_of_others(outside, &puzzles, setting));
    warnings.extend(config.check_puzzle_names(&puzzles.iter().map(|puzzle| puzzle.name.as_str()).collect::<Vec<_>>())?);
    Ok(Found { puzzles, warnings })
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
