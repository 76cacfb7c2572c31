//! Finds what there is to judge. Each layout has a reader, and all yield the same [`Puzzle`].

pub mod cases;
mod kattis;
mod polygon;
mod project;
mod submission;

use std::path::{Path, PathBuf};

use crate::config::language::Languages;
use crate::config::{self, Config};
use crate::files;
use crate::model::error::{Context, Error, Result};
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Puzzle, Solution};

pub use project::{CASES, SOLUTIONS};

/// Where things are, and how their paths are shown.
#[derive(Clone)]
pub struct Places {
    pub root: PathBuf,
    pub current: PathBuf,
}

impl Places {
    /// The folder given with `-C`, or the nearest project or package from the working folder up.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let here = Self::at(given)?;
        let above = here.root.ancestors().skip(1).take_while(|_| given.is_none());
        let root = if Layout::of(&here.root).is_some() || !packages_in(&here.root)?.is_empty() {
            Some(here.root.as_path())
        } else {
            above.into_iter().find(|folder| Layout::of(folder).is_some())
        };
        let Some(root) = root.map(Path::to_owned) else {
            let searched = if given.is_some() { "here" } else { "here or above" };
            let cause = format!(
                "there is no judge.toml or problem package {searched}; `judge init` starts a project, and `judge test` needs none"
            );
            return Err(Error::invalid(&here.root, cause));
        };
        Ok(Self { root, ..here })
    }

    /// Exactly the given folder, or the working folder.
    pub fn at(given: Option<&Path>) -> Result<Self> {
        let current = std::env::current_dir().system("find the working folder")?;
        let root = given.map_or_else(|| Ok(current.clone()), |folder| folder.canonicalize().file("open", folder))?;
        if root.is_dir() {
            Ok(Self { root, current })
        } else {
            Err(Error::invalid(&root, "it is not a folder; an archive must be unpacked first"))
        }
    }

    /// From the working folder if the path is below it, and otherwise from the root.
    pub fn show(&self, path: &Path) -> String {
        let root_is_below = self.root.starts_with(&self.current) && self.current.parent().is_some();
        escape::path(files::below(path, if root_is_below { &self.current } else { &self.root }))
    }

    /// A message, with the paths in it as [`Self::show`] gives them.
    pub fn shorten(&self, message: &str) -> String {
        let shown = self.show(&self.root.join("x"));
        if self.root.parent().is_none() {
            message.to_owned()
        } else {
            message.replace(&escape::path(self.root.join("")), &shown[..shown.len() - 1])
        }
    }

    pub fn is_project(&self) -> bool {
        Layout::of(&self.root) == Some(Layout::Project)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Project,
    Kattis,
    Polygon,
    /// A folder of packages, with a judge.toml for their languages.
    Packages,
}

impl Layout {
    fn of(folder: &Path) -> Option<Self> {
        let has = |name| folder.join(name).symlink_metadata().is_ok();
        if has(kattis::MANIFEST) {
            Some(Self::Kattis)
        } else if has(polygon::MANIFEST) {
            Some(Self::Polygon)
        } else if has(config::FILE_NAME)
            && !has(SOLUTIONS)
            && packages_in(folder).is_ok_and(|packages| !packages.is_empty())
        {
            Some(Self::Packages)
        } else {
            (has(config::FILE_NAME) || has(SOLUTIONS) && has(CASES)).then_some(Self::Project)
        }
    }
}

fn packages_in(folder: &Path) -> Result<Vec<PathBuf>> {
    // A Polygon contest keeps its problems one folder down.
    let folder = if folder.join("contest.xml").exists() { &folder.join("problems") } else { folder };
    let mut packages = files::entries(folder)?;
    packages.retain(|path| [kattis::MANIFEST, polygon::MANIFEST].iter().any(|name| path.join(name).exists()));
    Ok(packages)
}

pub struct Project {
    pub places: Places,
    pub languages: Languages,
    pub puzzles: Vec<Puzzle>,
    pub warnings: Vec<String>,
}

impl Project {
    pub fn read(places: Places) -> Result<Self> {
        let (config, languages) = Config::load(&places.root)?;
        let package = |folder: &PathBuf| match Layout::of(folder) {
            Some(Layout::Kattis) => kattis::read(folder, &languages),
            _ => polygon::read(folder, &languages),
        };
        let (mut puzzles, warnings) = match Layout::of(&places.root) {
            Some(Layout::Project) => project::read(&places, &config, &languages)?,
            Some(Layout::Kattis | Layout::Polygon) => (vec![package(&places.root)?], config.warnings_for_packages()),
            Some(Layout::Packages) | None => {
                (packages_in(&places.root)?.iter().map(package).collect::<Result<_>>()?, config.warnings_for_packages())
            }
        };
        puzzles.sort_by(|a, b| natural_order(&a.name, &b.name));
        Ok(Self { places, languages, puzzles, warnings })
    }

    /// One program and one folder of cases. Inside a project, its languages and defaults apply.
    pub fn loose(places: Places, solution: Solution, cases_dir: &Path) -> Result<Self> {
        let configured = places.root.ancestors().find(|folder| folder.join(config::FILE_NAME).is_file());
        let (config, languages) = Config::load(configured.unwrap_or(&places.root))?;
        let cases_dir = places.root.join(cases_dir);
        let cases_dir = cases_dir.canonicalize().file("open the folder of cases", &cases_dir)?;
        let (cases, warnings) = cases::read(&cases_dir, &places)?;
        let mut puzzle = Puzzle { cases, warnings, solutions: vec![solution], ..Puzzle::default() };
        config.configure(&mut puzzle)?;
        let puzzle = Puzzle { name: folder_name(&cases_dir), cases_dir, ..puzzle };
        Ok(Self { places, languages, puzzles: vec![puzzle], warnings: Vec::new() })
    }
}

pub fn folder_name(path: &Path) -> String {
    escape::path(path.file_name().unwrap_or_default())
}
