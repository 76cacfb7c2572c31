//! Selects exactly one solution, which may be a file outside any project.

use std::path::Path;

use super::{Context, OneSolution};
use crate::engine::{Engine, JudgingOptions, Plan, Selection, selects_in};
use crate::error::{Error, Result};
use crate::places::Kind;
use crate::project::{Project, locate, loose_solution};
use crate::text::some_of;

/// The default folder of cases for a loose file, which is a source that belongs to no puzzle.
pub const LOOSE_CASES: &str = "test";

impl Context {
    /// Opens the project that `selector` belongs to, or else the loose file that it names. That file's cases are in
    /// `folder`, or in the default one if `reads_loose_cases`.
    pub fn open_for(
        &self,
        selector: &String,
        folder: Option<&Path>,
        judging: &JudgingOptions,
        reads_loose_cases: bool,
    ) -> Result<(Engine, Selection)> {
        self.host()?;
        let loose = || {
            let places = locate::at(self.common.directory.as_deref())?;
            let folder = folder.or(reads_loose_cases.then_some(Path::new(LOOSE_CASES)));
            Project::loose(places.clone(), loose_solution(&places, selector.as_ref())?, folder)
        };
        let is_file = Path::new(selector).is_file();
        let is_loose = |project: &Project| is_file && !selects_in(project, selector);
        let project = match self.places() {
            _ if folder.is_some() => loose()?,
            Err(_) if is_file => loose()?,
            places => Some(Project::read(places?)?).filter(|project| !is_loose(project)).map_or_else(loose, Ok)?,
        };
        let selectors = if project.places.kind == Kind::Loose { &[] } else { std::slice::from_ref(selector) };
        self.open_with(judging, selectors, || Ok(project))
    }

    /// Plans the selected solution with `cases`.
    pub fn one_solution(
        &self,
        OneSolution { selector, folder }: &OneSolution,
        judging: &JudgingOptions,
        cases: &[String],
        reads_loose_cases: bool,
    ) -> Result<(Engine, Plan)> {
        let (engine, selection) = self.open_for(selector, folder.as_deref(), judging, reads_loose_cases)?;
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
