//! Finds what there is to judge: a project, some packages, or one file with its cases.

mod discovery;
mod homes;
pub mod locate;
mod ownership;
mod subtasks;
pub mod templates;
pub mod tree;

use std::collections::HashSet;
use std::path::Path;

use crate::cases::{self, Neighbours, Programs, ReaderContext};
use crate::config::{self, Config, Languages};
use crate::error::{IoContext, Result, Warnings};
use crate::files;
use crate::packages::read_packages;
use crate::places::{Kind, Places};
use crate::puzzle::{Puzzle, PuzzleDraft, Solution, Source};
use crate::text::{folder_name, natural_order, show_size, show_time};
use discovery::FoundPuzzles;

pub use homes::{FileChoice, Home, check_name};
pub use locate::folder_of_config;
pub use ownership::{is_in_folder_of, is_part_of_a_puzzle};
pub use templates::{template, usual_ending};

pub struct Project {
    pub places: Places,
    pub config: Config,
    pub languages: Languages,
    /// The puzzles, without their cases. [`Self::take_puzzles`] finishes the wanted ones.
    pub drafts: Vec<PuzzleDraft>,
    /// Warnings that are not about one puzzle.
    pub warnings: Warnings,
}

impl Project {
    pub fn read(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(folder_of_config(&places.root))?;
        let context = ReaderContext { places: &places, config: &config, languages: &languages };
        let found = match places.kind {
            Kind::Packages => read_packages(&context).map(|drafts| FoundPuzzles { drafts, warnings: Vec::new() }),
            Kind::Project | Kind::Loose => discovery::find(&context).and_then(|(found, unused_layout)| {
                unused_layout.map_or(Ok(found), |index| Err(config.unused_layout(&config.layouts[index])))
            }),
        };
        let found = found.map_err(|error| places.explain(error))?;
        Ok(Self::new(places, config, languages, found))
    }

    fn new(places: Places, config: Config, languages: Languages, mut found: FoundPuzzles) -> Self {
        found.drafts.sort_unstable_by(|a, b| natural_order(&a.name, &b.name));
        Self { places, config, languages, drafts: found.drafts, warnings: found.warnings.into() }
    }

    /// Reads the project without its puzzles' tables, since a table may name the solution that is about to be added.
    pub fn read_for_writing(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(&places.root)?;
        let project = Self::with_config(places, config.only_layouts(), languages)?;
        Ok(Self { config, ..project })
    }

    /// Reads the root as a project, even if it looks like a package. A layout may have no solutions yet.
    pub fn with_config(places: Places, config: Config, languages: Languages) -> Result<Self> {
        let context = ReaderContext { places: &places, config: &config, languages: &languages };
        let (found, _) = discovery::find(&context)?;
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
        Ok(Self::new(places, config, languages, FoundPuzzles { drafts: vec![draft], warnings: Vec::new() }))
    }

    /// The folder that paths in the languages' commands are relative to.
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
            let (time, memory) = (show_time(draft.rules.limits.time), show_size(draft.rules.limits.memory));
            log::debug!("{} has the limits {time} and {memory}, before any options or time inference", draft.name);
            draft.finish()
        };
        drafts.map(finish).collect()
    }

    /// Reads the cases of only the drafts at the `wanted` indices, since reading all of them can be slow.
    pub fn read_cases(&mut self, wanted: impl Fn(usize) -> bool) {
        let Self { places, config, languages, drafts: puzzles, .. } = self;
        let all_places = puzzles.iter().flat_map(|puzzle| &puzzle.case_folder.places);
        let puzzle_folders = HashSet::from_iter(all_places.map(|place| cases::folder_of(place)));
        let neighbours = (places.kind == Kind::Project).then(|| Neighbours::of(puzzles, places));
        let programs = Programs::of(puzzles);
        let context = ReaderContext { places, config, languages };
        for (_, puzzle) in puzzles.iter_mut().enumerate().filter(|(index, _)| wanted(*index)) {
            if !puzzle.case_folder.places.is_empty() {
                let about_solutions = std::mem::take(&mut puzzle.warnings).take();
                cases::read(puzzle, neighbours.as_ref(), &puzzle_folders, &context);
                puzzle.warnings.extend(about_solutions);
                config.apply_overrides(puzzle);
            }
            cases::add_usual_helpers(puzzle, languages);
            cases::add_generated(puzzle);
            programs.check_strays(puzzle, &context);
        }
    }
}

pub fn loose_solution(places: &Places, path: &Path) -> Result<Solution> {
    let found = [&places.current, &places.root].into_iter().map(|base| base.join(path)).find(|path| path.exists());
    let full = files::real(found.as_deref().unwrap_or(path)).file("read", path)?;
    Ok(Solution { name: folder_name(&full), source: Source::at(full), is_external: true, ..Solution::default() })
}
