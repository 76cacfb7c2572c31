//! Where a new solution and its cases go, so that the project's layouts find them.

use std::path::{Path, PathBuf};

use super::Project;
use super::discovery::home_for_new_cases;
use crate::cases::folder_of;
use crate::config::{Layout, Names};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{CASES, SOLUTIONS};
use crate::puzzle::{CaseFolder, NewCases};
use crate::text::{escape, fault_on_windows};

pub struct Home {
    pub solution: PathBuf,
    pub cases: PathBuf,
    pub new_cases: NewCases,
}

/// What the user has chosen about the solution's file name.
#[derive(Clone, Copy)]
pub enum FileChoice<'a> {
    Name(&'a str),
    Ending(&'a str),
    /// A default ending. If a layout allows only another ending, that one is used.
    UsualEnding(&'a str),
}

impl Project {
    pub fn paths_for_new_solution(&self, name: &str, file: FileChoice) -> Result<Home> {
        let (root, layouts) = (&self.places.root, &self.config.layouts);
        let usual_file = match file {
            FileChoice::Name(file) => file.to_owned(),
            FileChoice::Ending(ending) | FileChoice::UsualEnding(ending) => format!("main.{ending}"),
        };
        let usual = Home {
            solution: root.join(SOLUTIONS).join(name).join(usual_file),
            cases: root.join(CASES).join(name),
            new_cases: NewCases::default(),
        };
        let known = self.puzzle(name);
        let folder = known.and_then(|puzzle| puzzle.solutions.first()?.source.path.parent());
        let in_layout = layouts.iter().find_map(|layout| self.home_in(layout, name, file, folder));
        let home = match in_layout {
            Some(home) if folder != usual.solution.parent() => home,
            _ if layouts.is_empty() || known.is_some() || root.join(SOLUTIONS).is_dir() => usual,
            _ => {
                let patterns = Vec::from_iter(layouts.iter().map(|layout| layout.solutions.text.as_str())).join(", ");
                return Err(Error::message(format!(
                    "no layout in judge.toml has a place for a solution of `{name}`: {patterns}"
                )));
            }
        };
        let Some(CaseFolder { path, new_cases, .. }) = known.map(|puzzle| puzzle.case_folder.clone()) else {
            return Ok(home);
        };
        Ok(Home { cases: path, new_cases, ..home })
    }

    /// `known_folder` is the folder of the puzzle's other solutions.
    fn home_in(&self, layout: &Layout, name: &str, file: FileChoice, known_folder: Option<&Path>) -> Option<Home> {
        // A new puzzle would share another's cases.
        if known_folder.is_none() && !layout.cases.has_puzzle() {
            return None;
        }
        let (root, names) = (&self.places.root, Names::of(name));
        let filled = Vec::from_iter(
            ["", "main"].into_iter().flat_map(|star| layout.solutions.filled(names, Some(star))).map(PathBuf::from),
        );
        let file_names = match file {
            FileChoice::Name(file) => vec![file.to_owned()],
            FileChoice::Ending(ending) | FileChoice::UsualEnding(ending) => {
                Vec::from(["main", names.puzzle].map(|stem| format!("{stem}.{ending}")))
            }
        };
        let known_folder = known_folder.map(|folder| files::below(folder, root));
        let folders = known_folder.into_iter().chain(filled.iter().filter_map(|path| path.parent()));
        let mut paths = Vec::from_iter(folders.flat_map(|folder| file_names.iter().map(|file| folder.join(file))));
        let has_wanted_ending = |path: &&PathBuf| match file {
            FileChoice::Name(_) => false,
            FileChoice::Ending(ending) => files::ending(path) == ending,
            FileChoice::UsualEnding(_) => self.languages.for_file(path).is_some(),
        };
        paths.extend(filled.iter().filter(has_wanted_ending).cloned());
        let is_found = |path: &PathBuf| {
            let text = escape::path(path);
            layout.solutions.captures(&text).is_some_and(|found| found.joined() == name) && !layout.excludes(&text)
        };
        let solution = root.join(paths.into_iter().find(is_found)?);
        let (cases, new_cases) = match layout.is_glob() {
            true => home_for_new_cases(layout, names, root),
            false => (folder_of(&root.join(layout.case_places(names).first()?)), NewCases::default()),
        };
        (new_cases != NewCases::Nowhere).then_some(Home { solution, cases, new_cases })
    }
}

/// A name that will be part of a path must stay inside its folder, and not be hidden from the judge.
pub fn check_name(name: &str, folders_allowed: bool) -> Result<()> {
    let is_plain = |part: &str| {
        !part.trim().is_empty()
            && !files::is_ignored(part.as_ref())
            && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    if name.split('/').all(is_plain) && (folders_allowed || !name.contains('/')) {
        let fault = name.split('/').find_map(fault_on_windows);
        return fault.map_or(Ok(()), |fault| Err(Error::message(format!("`{name}` cannot be used: {fault}"))));
    }
    let name = escape::line(name);
    Err(Error::message(format!(
        "`{name}` cannot be used as a name: it must stay inside its folder, and not be empty or start with a dot"
    )))
}
