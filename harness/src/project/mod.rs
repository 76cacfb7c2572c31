//! Finds what there is to judge: a project, some packages, or one file with its cases.

pub mod homes;
pub mod locate;
pub mod ownership;
mod discovery;
pub mod subtasks;
pub mod templates;
pub mod tree;

use std::collections::HashSet;
use std::path::Path;

use crate::cases::context::ReaderContext;
use crate::cases::strays::Programs;
use crate::cases::{self, Neighbours, Surroundings};
use crate::config::language::Languages;
use crate::config::{self, Config};
use crate::error::{IoContext, Result, Warnings};
use crate::files;
use crate::packages::contest::read_packages;
use crate::places::{Kind, Places};
use crate::puzzle::{Puzzle, PuzzleDraft, Solution, Source};
use crate::text::names::{folder_name, natural_order};
use locate::folder_of_config;
use discovery::Found;

pub struct Project {
    pub places: Places,
    pub config: Config,
    pub languages: Languages,
    /// [`Self::take_puzzles`] finishes those that are wanted.
    pub drafts: Vec<PuzzleDraft>,
    /// Those that belong to no one puzzle.
    pub warnings: Warnings,
}

impl Project {
    pub fn read(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(folder_of_config(&places.root))?;
        let setting = ReaderContext { places: &places, config: &config, languages: &languages };
        let found = match places.kind {
            Kind::Packages => {
                read_packages(&places.root, &setting).map(|drafts| Found { drafts, warnings: Vec::new() })
            }
            Kind::Project | Kind::Loose => discovery::read(&places.root, &setting),
        };
        let found = found.map_err(|error| places.explain(error))?;
        Ok(Self::new(places, config, languages, found))
    }

    fn new(places: Places, config: Config, languages: Languages, Found { mut drafts, warnings }: Found) -> Self {
        drafts.sort_by(|a, b| natural_order(&a.name, &b.name));
        Self { places, config, languages, drafts, warnings: warnings.into() }
    }

    /// For a command that adds a solution, and so may be what mends the project: a puzzle's table may name it.
    pub fn read_for_writing(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(&places.root)?;
        let project = Self::with_config(places, config.only_layouts(), languages)?;
        Ok(Self { config, ..project })
    }

    /// The root as a project, whatever else it could be taken for. A layout may still lack its first solution.
    pub fn with_config(places: Places, config: Config, languages: Languages) -> Result<Self> {
        let setting = ReaderContext { places: &places, config: &config, languages: &languages };
        let (found, _) = discovery::find(&places.root, &setting)?;
        Ok(Self::new(Places { kind: Kind::Project, ..places }, config, languages, found))
    }

    /// One program, and one folder or file of cases. Inside a project, its languages and defaults apply.
    pub fn loose(places: Places, solution: Solution, cases: Option<&Path>) -> Result<Self> {
        let configured = places.root.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file());
        let (mut config, languages) = Config::load(configured.unwrap_or(&places.root))?;
        config.keep_only_defaults();
        let place = cases.map(|cases| places.root.join(cases));
        let place = place.map(|place| files::real(&place).file("open the folder of cases", &place)).transpose()?;
        let cases_dir = place.as_deref().map_or_else(|| places.root.clone(), cases::folder_of);
        let mut draft = PuzzleDraft::new(folder_name(&cases_dir), cases_dir);
        draft.case_folder.places.extend(place);
        draft.solutions.push(solution);
        config.configure(&mut draft)?;
        Ok(Self::new(places, config, languages, Found { drafts: vec![draft], warnings: Vec::new() }))
    }

    /// Where the paths in its languages' commands start.
    pub fn base(&self) -> &Path {
        if self.places.kind == Kind::Packages { self.config.folder() } else { &self.places.root }
    }

    pub fn puzzle(&self, name: &str) -> Option<&PuzzleDraft> {
        self.drafts.iter().find(|puzzle| puzzle.name == name)
    }

    /// Reads the cases of the drafts at the `wanted` indices, and moves those out of the project as puzzles.
    pub fn take_puzzles(&mut self, wanted: impl Fn(usize) -> bool) -> Vec<Puzzle> {
        self.read_cases(&wanted);
        let mut indices = 0..;
        let drafts = self.drafts.extract_if(.., |_| indices.next().is_some_and(&wanted));
        let finish = |mut draft: PuzzleDraft| {
            subtasks::add_scoring(&mut draft, &self.places);
            cases::put_faults_first(&mut draft);
            draft.finish()
        };
        drafts.map(finish).collect()
    }

    /// Reads the cases of the puzzles whose places in the list are `wanted`, so that no one waits for the others'.
    pub fn read_cases(&mut self, wanted: impl Fn(usize) -> bool) {
        let Self { places, config, languages, drafts: puzzles, .. } = self;
        let mut puzzle_folders = HashSet::new();
        for puzzle in puzzles.iter() {
            puzzle_folders.extend(puzzle.case_folder.places.iter().map(|place| cases::folder_of(place)));
        }
        let neighbours = (places.kind == Kind::Project).then(|| Neighbours::of(puzzles, places));
        let around = Surroundings { places, config, languages, neighbours, puzzle_folders: &puzzle_folders };
        let programs = Programs::of(puzzles);
        let setting = ReaderContext { places, config, languages };
        for (_, puzzle) in puzzles.iter_mut().enumerate().filter(|(index, _)| wanted(*index)) {
            if !puzzle.case_folder.places.is_empty() {
                let about_solutions = std::mem::take(&mut puzzle.warnings).take();
                cases::read(puzzle, &around);
                cases::add_generated(puzzle);
                puzzle.warnings.extend(about_solutions);
                config.reassert(puzzle);
            }
            programs.check_strays(puzzle, &setting);
        }
    }
}

pub fn loose_solution(places: &Places, path: &Path) -> Result<Solution> {
    let found = [&places.current, &places.root].into_iter().map(|base| base.join(path)).find(|path| path.exists());
    let full = files::real(found.as_deref().unwrap_or(path)).file("read", path)?;
    Ok(Solution { name: folder_name(&full), source: Source::at(full), is_external: true, ..Solution::default() })
}
