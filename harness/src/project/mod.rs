//! Finds what there is to judge. Each layout has a reader, and all yield the same [`Puzzle`].

pub mod homes;
mod ownership;
pub mod readers;
pub mod sites;
pub mod subtasks;
pub mod tree;

use std::collections::HashSet;
use std::path::Path;

use crate::cases::strays::Programs;
use crate::cases::{self, Neighbours, Surroundings};
use crate::config::language::Languages;
use crate::config::{self, Config};
use crate::error::{Context, Error, Result};
use crate::files;
use crate::places::Places;
use crate::puzzle::{Puzzle, Solution};
use crate::text::escape;
use crate::text::names::natural_order;

pub use homes::{FileChoice, Home};
pub use ownership::{is_in_folder_of, is_part_of_a_puzzle};
pub use readers::{folder_of_config, is_package};

pub struct Project {
    pub places: Places,
    pub config: Config,
    pub languages: Languages,
    pub kind: Kind,
    /// They lack their cases until [`Self::read_cases`].
    pub puzzles: Vec<Puzzle>,
    /// Those that belong to no one puzzle.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Project,
    /// One, or a folder of them.
    Packages,
    /// One file, with no project around it.
    Loose,
}

/// What a reader goes by, besides its folder.
pub struct Setting<'a> {
    pub places: &'a Places,
    config: &'a Config,
    pub languages: &'a Languages,
}

/// What a reader yields.
#[derive(Default)]
pub struct Found {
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
        let (config, languages) = Config::load(folder_of_config(&places.root))?;
        let setting = Setting { places: &places, config: &config, languages: &languages };
        let reader = readers::for_folder(&places.root);
        let reader = reader.ok_or_else(|| Error::invalid(&places.root, "it is no longer a project or a package"))?;
        let kind = if reader.name == readers::PROJECT { Kind::Project } else { Kind::Packages };
        let read = if kind == Kind::Project { reader.read } else { readers::read_packages };
        let Found { mut puzzles, warnings } = read(&places.root, &setting).map_err(|error| places.explain(error))?;
        puzzles.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(Self { places, config, languages, kind, puzzles, warnings })
    }

    /// For a command that adds a solution, and so may be what mends the project: a puzzle's table may name it.
    pub fn read_for_writing(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(&places.root)?;
        let project = Self::with_config(places, config.only_layouts(), languages)?;
        Ok(Self { config, ..project })
    }

    /// The root as a project, whatever else it could be taken for. A layout may still lack its first solution.
    pub fn with_config(places: Places, config: Config, languages: Languages) -> Result<Self> {
        let setting = Setting { places: &places, config: &config, languages: &languages };
        let (Found { mut puzzles, warnings }, _) = sites::find(&places.root, &setting)?;
        puzzles.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(Self { places, config, languages, kind: Kind::Project, puzzles, warnings })
    }

    /// One program, and one folder or file of cases. Inside a project, its languages and defaults apply.
    pub fn loose(places: Places, solution: Solution, cases: Option<&Path>) -> Result<Self> {
        let configured = places.root.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file());
        let (mut config, languages) = Config::load(configured.unwrap_or(&places.root))?;
        config.keep_only_defaults();
        let place = cases.map(|cases| places.root.join(cases));
        let place = place.map(|place| files::real(&place).file("open the folder of cases", &place)).transpose()?;
        let cases_dir = place.as_deref().map_or_else(|| places.root.clone(), cases::folder_of);
        let (name, case_places) = (folder_name(&cases_dir), Vec::from_iter(place));
        let mut puzzle = Puzzle { name, cases_dir, case_places, solutions: vec![solution], ..Puzzle::default() };
        config.configure(&mut puzzle)?;
        Ok(Self { places, config, languages, kind: Kind::Loose, puzzles: vec![puzzle], warnings: Vec::new() })
    }

    /// Where the paths in its languages' commands start.
    pub fn base(&self) -> &Path {
        if self.kind == Kind::Packages { self.config.folder() } else { &self.places.root }
    }

    pub fn puzzle(&self, name: &str) -> Option<&Puzzle> {
        self.puzzles.iter().find(|puzzle| puzzle.name == name)
    }

    /// Reads the cases of the puzzles whose places in the list are `wanted`, so that no one waits for the others'.
    pub fn read_cases(&mut self, wanted: impl Fn(usize) -> bool) -> Result<()> {
        let Self { places, config, languages, puzzles, kind, .. } = self;
        let mut puzzle_folders = HashSet::new();
        for puzzle in puzzles.iter() {
            puzzle_folders.extend(puzzle.case_places.iter().map(|place| cases::folder_of(place)));
        }
        let neighbours = (*kind == Kind::Project).then(|| Neighbours::of(puzzles, places));
        let around = Surroundings { places, config, languages, neighbours, puzzle_folders: &puzzle_folders };
        let programs = Programs::of(puzzles);
        let setting = Setting { places, config, languages };
        for (_, puzzle) in puzzles.iter_mut().enumerate().filter(|(index, _)| wanted(*index)) {
            if !puzzle.case_places.is_empty() {
                let about_solutions = std::mem::take(&mut puzzle.warnings);
                cases::read(puzzle, &around);
                cases::add_generated(puzzle);
                puzzle.warnings.extend(about_solutions);
                config.reassert(puzzle);
            }
            programs.check_strays(puzzle, &setting);
        }
        Ok(())
    }
}

pub fn folder_name(path: &Path) -> String {
    escape::path(path.file_name().unwrap_or_default())
}
