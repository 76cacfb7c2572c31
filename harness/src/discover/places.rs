//! Where the project is, and how its paths are shown.

use std::path::{Path, PathBuf};

use super::readers::{self, PROJECT};
use crate::files;
use crate::model::error::{Context, Error, Result};
use crate::model::escape;
use crate::model::units::grouped;

#[derive(Clone)]
pub struct Places {
    pub root: PathBuf,
    pub current: PathBuf,
}

impl Places {
    /// The folder given with `-C`, or the nearest project or package from the working folder up.
    pub fn find(given: Option<&Path>) -> Result<Self> {
        let here = Self::at(given)?;
        if readers::for_folder(&here.root).is_some() {
            return Ok(here);
        }
        let mut above = here.root.ancestors().skip(1).take_while(|_| given.is_none());
        if let Some(root) = above.find(|folder| readers::is_marked(folder)) {
            return Ok(Self { root: root.to_owned(), ..here });
        }
        let searched = if given.is_some() { "here" } else { "here or above" };
        let advice = "`judge init` starts a project, and `judge test` needs none";
        Err(Error::invalid(&here.root, format!("there is no judge.toml or problem package {searched}; {advice}")))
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

    /// A few of the paths, and how many more there are.
    pub fn show_some(&self, paths: &[PathBuf]) -> String {
        const NAMED: usize = 5;
        let named = paths.iter().take(NAMED).map(|path| self.show(path)).collect::<Vec<_>>().join(", ");
        if paths.len() > NAMED { format!("{named} and {} more", grouped(paths.len() - NAMED)) } else { named }
    }

    pub fn is_project(&self) -> bool {
        readers::for_folder(&self.root).is_some_and(|reader| reader.name == PROJECT)
    }
}
