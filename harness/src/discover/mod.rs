//! Finds what there is to judge. Each layout has a reader, and all yield the same [`Puzzle`].

pub mod cases;
mod kattis;
mod places;
mod polygon;
mod project;
mod readers;
mod strays;
mod submission;

use std::path::Path;

use crate::config::language::Languages;
use crate::config::{self, Config};
use crate::model::error::{Context, Error, Result};
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Puzzle, Solution};
pub use places::Places;
pub use project::{CASES, SOLUTIONS};
pub use readers::is_marked;

pub struct Project {
    pub places: Places,
    pub languages: Languages,
    /// Or a folder of them.
    pub is_package: bool,
    pub puzzles: Vec<Puzzle>,
    /// Those that belong to no one puzzle.
    pub warnings: Vec<String>,
}

/// What a reader goes by, besides its folder.
struct Setting<'a> {
    places: &'a Places,
    config: &'a Config,
    languages: &'a Languages,
}

/// What a reader yields.
#[derive(Default)]
struct Found {
    puzzles: Vec<Puzzle>,
    warnings: Vec<String>,
}

impl From<Puzzle> for Found {
    fn from(puzzle: Puzzle) -> Self {
        Self { puzzles: vec![puzzle], warnings: Vec::new() }
    }
}

impl Project {
    pub fn read(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(&places.root)?;
        let setting = Setting { places: &places, config: &config, languages: &languages };
        let reader = readers::for_folder(&places.root);
        let reader = reader.ok_or_else(|| Error::invalid(&places.root, "it is no longer a project or a package"))?;
        let Found { mut puzzles, mut warnings } = (reader.read)(&places.root, &setting)?;
        let is_package = reader.name != readers::PROJECT;
        if is_package {
            warnings.extend(config.warnings_for_packages());
        }
        strays::warn_of(&mut puzzles, &setting);
        puzzles.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(Self { places, languages, is_package, puzzles, warnings })
    }

    /// One program and one folder of cases. Inside a project, its languages and defaults apply.
    pub fn loose(places: Places, solution: Solution, cases_dir: &Path) -> Result<Self> {
        let configured = places.root.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file());
        let (config, languages) = Config::load(configured.unwrap_or(&places.root))?;
        let cases_dir = places.root.join(cases_dir);
        let cases_dir = cases_dir.canonicalize().file("open the folder of cases", &cases_dir)?;
        let mut puzzle = Puzzle { cases_dir, solutions: vec![solution], ..Puzzle::default() };
        cases::add(&mut puzzle, &places)?;
        config.configure(&mut puzzle)?;
        puzzle.name = folder_name(&puzzle.cases_dir);
        let mut puzzles = vec![puzzle];
        strays::warn_of(&mut puzzles, &Setting { places: &places, config: &config, languages: &languages });
        Ok(Self { places, languages, is_package: false, puzzles, warnings: Vec::new() })
    }
}

pub fn folder_name(path: &Path) -> String {
    escape::path(path.file_name().unwrap_or_default())
}
