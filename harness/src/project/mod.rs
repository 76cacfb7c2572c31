//! Finds what there is to judge: a project, some packages, or loose files with their cases.

mod discovery;
mod homes;
pub mod locate;
mod loose;
mod ownership;
mod subtasks;
pub mod survey;
pub mod templates;
mod tree;
mod unstarted;

use std::collections::HashSet;
use std::path::Path;

use crate::cases::{self, Neighbours, Programs, ReaderContext};
use crate::config::{self, Config, Languages};
use crate::error::{Result, Warnings};
use crate::packages::read_packages;
use crate::places::{Kind, Places};
use crate::puzzle::{Puzzle, PuzzleDraft, Solution};
use crate::text::{natural_order, show_size, show_time};
use discovery::FoundPuzzles;

pub use homes::{FileChoice, Home, check_name};
pub use locate::folder_of_config;
pub use loose::{Need, USUAL_FOLDER, loose_solution};
pub use ownership::{is_in_folder_of, is_part_of_a_puzzle};
pub use templates::{template, usual_ending};
pub use tree::is_shared_code;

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

    /// Loose files, with the `given` cases, or else with those that are found near them.
    pub fn loose(places: Places, solutions: Vec<Solution>, given: Option<&Path>, need: Need) -> Result<Self> {
        let (config, languages) = Self::enclosing_config(&places)?;
        let drafts = match given {
            Some(given) => {
                let mut draft = loose::with_given_cases(given, &places, &languages)?;
                solutions.into_iter().for_each(|solution| loose::add_solution(&mut draft, solution, &places));
                vec![draft]
            }
            None => loose::with_found_cases(solutions, need, &places, &languages)?,
        };
        Self::with_loose_drafts(places, config, languages, drafts)
    }

    /// Inside a project, its languages and defaults apply to loose files too.
    pub fn of_loose_drafts(places: Places, drafts: Vec<PuzzleDraft>) -> Result<Self> {
        let (config, languages) = Self::enclosing_config(&places)?;
        Self::with_loose_drafts(places, config, languages, drafts)
    }

    fn with_loose_drafts(
        places: Places,
        config: Config,
        languages: Languages,
        mut drafts: Vec<PuzzleDraft>,
    ) -> Result<Self> {
        for draft in &mut drafts {
            config.configure(draft)?;
            // The user has named each of them.
            draft.solutions.iter_mut().for_each(|solution| solution.is_skipped_if_unstarted = false);
        }
        Ok(Self::new(places, config, languages, FoundPuzzles { drafts, warnings: Vec::new() }))
    }

    fn enclosing_config(places: &Places) -> Result<(Config, Languages)> {
        let configured = places.root.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file());
        let (mut config, languages) = Config::load(configured.unwrap_or(&places.root))?;
        config.keep_only_defaults();
        Ok((config, languages))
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
        let mut templates = unstarted::Templates::new(&self.places.root);
        let finish = |mut draft: PuzzleDraft| {
            templates.skip_unstarted(&mut draft);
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
            cases::add_usual_helpers(puzzle, &context);
            cases::add_generated(puzzle);
            programs.check_strays(puzzle, &context);
        }
    }
}
