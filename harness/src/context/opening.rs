//! Reads what a command line names: the nearest project, or loose files with their cases.

use std::path::Path;

use super::Context;
use crate::config::Languages;
use crate::engine::{Engine, JudgingOptions, Plan, Selection, puzzles_selected};
use crate::error::{Error, Result};
use crate::places::Kind;
use crate::project::{Need, Project, locate, loose_solution};
use crate::puzzle::{FilesInSource, Puzzle, Solution};
use crate::report::formats::Detail;
use crate::text::{count, some_of};

impl Context {
    /// Opens the nearest project or package, or else the loose files that the selectors name.
    pub fn open(&self, judging: &JudgingOptions, selectors: &[String]) -> Result<(Engine, Selection)> {
        self.open_for(Need::Cases, judging, selectors)
    }

    /// Also says which cases were found for loose files.
    pub fn open_for(&self, need: Need, judging: &JudgingOptions, selectors: &[String]) -> Result<(Engine, Selection)> {
        let (engine, selection) = self.open_silently(need, judging, selectors)?;
        if need != Need::Nothing {
            self.origins_of_cases(&selection, judging).iter().for_each(|line| self.console.remark(line));
        }
        Ok((engine, selection))
    }

    pub fn open_silently(
        &self,
        need: Need,
        judging: &JudgingOptions,
        selectors: &[String],
    ) -> Result<(Engine, Selection)> {
        self.open_with(judging, selectors, || self.read(need, judging, selectors))
    }

    /// The project that the selectors belong to. If they are files that belong to none, they make one of their own.
    pub fn read(&self, need: Need, judging: &JudgingOptions, selectors: &[String]) -> Result<Project> {
        let loose = || {
            let places = locate::at(self.common.directory.as_deref())?;
            let solutions =
                selectors.iter().map(|path| loose_solution(&places, path.as_ref())).collect::<Result<_>>()?;
            self.loose_project(solutions, need, judging)
        };
        if judging.cases.is_some() {
            let cause = "--cases names the cases for a source file, so give that file too; to choose among a puzzle's \
                         cases, use --case";
            return if selectors.is_empty() { Err(Error::message(cause)) } else { loose() };
        }
        let is_file = |selector: &String| {
            Path::new(selector).is_file() || self.common.directory.iter().any(|root| root.join(selector).is_file())
        };
        let are_sources = |languages: &Languages| {
            !selectors.is_empty() && selectors.iter().all(|selector| languages.for_file(selector.as_ref()).is_some())
        };
        let project = match self.places() {
            Err(_) if selectors.iter().any(is_file) || are_sources(&Languages::built_in()) => return loose(),
            places => Project::read(places?)?,
        };
        let is_loose = are_sources(&project.languages) && selectors.iter().all(is_file) && {
            let puzzles = puzzles_selected(&project, selectors);
            puzzles == 0 || puzzles > 1 && need == Need::OnePuzzle
        };
        if is_loose { loose() } else { Ok(project) }
    }

    pub fn loose_project(&self, solutions: Vec<Solution>, need: Need, judging: &JudgingOptions) -> Result<Project> {
        let places = locate::at(self.common.directory.as_deref())?;
        let mut project = Project::loose(places, solutions, judging.cases.as_deref(), need)?;
        // With no judge.toml to say so, a source may still open files, as many contests require.
        for rules in project.drafts.iter_mut().map(|draft| &mut draft.rules) {
            rules.are_files_optional |= rules.file_names.are_streams() && !judging.names_files();
        }
        Ok(project)
    }

    /// For each puzzle of loose files, a line that says which cases the judge chose.
    pub fn origins_of_cases(&self, selection: &Selection, judging: &JudgingOptions) -> Vec<String> {
        let places = &selection.project.places;
        let line = |puzzle: &Puzzle| {
            let is_in_use =
                |place: &&std::path::PathBuf| !place.is_file() || puzzle.cases.iter().any(|case| case.input == **place);
            let used = puzzle.case_folder.places.iter().filter(is_in_use);
            let origins = used.map(|place| places.show(place) + if place.is_dir() { "/" } else { "" });
            let names = Vec::from_iter(puzzle.solutions.iter().map(|solution| solution.name.as_str())).join(", ");
            // A contest would not forgive a wrong name, so the user should see which files the judge has allowed.
            let sources = Vec::from_iter(puzzle.solutions.iter().map(|solution| solution.source.path.clone()));
            let FilesInSource { inputs, outputs } = FilesInSource::of(&sources);
            let opened = match [inputs, outputs].concat() {
                names if names.is_empty() || !puzzle.rules.file_names.are_streams() => String::new(),
                names => format!("; the source may also use the files that it names: {}", names.join(", ")),
            };
            format!(
                "{names}: {} from {}{opened}",
                count(puzzle.cases.len(), "case"),
                some_of(Vec::from_iter(origins).into_iter())
            )
        };
        let is_chosen_by_judge =
            places.kind == Kind::Loose && judging.cases.is_none() && self.console.detail > Detail::Quiet;
        selection.puzzles.iter().filter(|puzzle| is_chosen_by_judge && !puzzle.cases.is_empty()).map(line).collect()
    }

    /// Plans the one solution that the selector names, with `cases`.
    pub fn one_solution(
        &self,
        selector: &String,
        need: Need,
        judging: &JudgingOptions,
        cases: &[String],
    ) -> Result<(Engine, Plan)> {
        let (engine, selection) = self.open_silently(need, judging, std::slice::from_ref(selector))?;
        let mut plan = self.plan_all(selection, cases)?;
        plan.puzzles.retain(|selected| !selected.puzzle.solutions.is_empty());
        let puzzles = plan.puzzles.iter().map(|selected| &selected.puzzle);
        let labels =
            Vec::from_iter(puzzles.flat_map(|puzzle| puzzle.solutions.iter().map(|solution| puzzle.label(solution))));
        let cause = match labels.len() {
            1 => return Ok((engine, plan)),
            0 => "no solution".to_owned(),
            _ => format!("several solutions; name one of {}", some_of(labels.into_iter())),
        };
        Err(Error::message(format!("`{selector}` selects {cause}")))
    }
}
