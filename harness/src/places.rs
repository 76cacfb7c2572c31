//! Where the project is, and how its paths are shown.

use std::path::{Path, PathBuf};

use crate::cache::archive::{Archives, is_zip};
use crate::config::language::Languages;
use crate::error::{Context, Error, Result};
use crate::files;
use crate::project::readers::{self, PACKAGES_IN_FOLDER, PROJECT};
use crate::text::escape;
use crate::text::names::some_of;

#[derive(Clone)]
pub struct Places {
    pub root: PathBuf,
    pub current: PathBuf,
    pub archives: Archives,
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
        let advice = if here.is_in_archive() {
            "for a zip of cases, there is `judge test FILE --cases ZIP`"
        } else if has_sources(&here.root) {
            "`judge init --adopt` takes these solutions as they are laid out, `judge init` starts a project, and `judge test` needs none"
        } else {
            "`judge init` starts a project, and `judge test` needs none"
        };
        Err(Error::invalid(
            &here.as_known(&here.root),
            format!("there is no judge.toml or problem package {searched}; {advice}"),
        ))
    }

    /// Exactly the given folder or zip, or the working folder.
    pub fn at(given: Option<&Path>) -> Result<Self> {
        let current = files::real(".").system("find the working folder")?;
        let root = given.map_or_else(|| Ok(current.clone()), |folder| files::real(folder).file("open", folder))?;
        let archives = Archives::default();
        if root.is_dir() {
            return Ok(Self { root, current, archives });
        } else if !is_zip(&root) {
            return Err(Error::invalid(&root, "it is not a folder or a zip; any other archive must be unpacked first"));
        }
        let mut root = archives.open(&root)?;
        while readers::for_folder(&root).is_none_or(|reader| reader.name == PACKAGES_IN_FOLDER)
            && let [only] = &files::entries(&root)?[..]
            && only.is_dir()
        {
            root.clone_from(only);
        }
        Ok(Self { root, current, archives })
    }

    pub fn is_in_archive(&self) -> bool {
        self.archives.origin(&self.root).is_some()
    }

    /// The path, or if it is in the cache, where it is in its archive.
    pub fn as_known(&self, path: &Path) -> PathBuf {
        self.archives.origin(path).unwrap_or_else(|| path.to_owned())
    }

    /// What paths are shown relative to.
    fn base(&self) -> &Path {
        let root_is_below = self.root.starts_with(&self.current) && self.current.parent().is_some();
        if root_is_below || self.is_in_archive() { &self.current } else { &self.root }
    }

    /// From the working folder if the path is below it, and otherwise from the root.
    pub fn show(&self, path: &Path) -> String {
        escape::path(files::below(&self.as_known(path), self.base()))
    }

    /// A message, with the paths in it as [`Self::show`] gives them.
    pub fn shorten(&self, message: &str) -> String {
        let folders = self.archives.all().into_iter().map(|(folder, _)| folder).chain([self.root.clone()]);
        folders.filter(|folder| folder.parent().is_some()).fold(message.to_owned(), |message, folder| {
            let shown = self.show(&folder.join("x"));
            escape::respell(&message, &folder.join(""))
                .replace(&escape::path(folder.join("")), &shown[..shown.len() - 1])
        })
    }

    /// The error, without the cache's paths for what is in an archive.
    pub fn explain(&self, error: Error) -> Error {
        match error {
            Error::File { .. } | Error::Invalid { .. } if self.is_in_archive() => {
                Error::message(self.shorten(&error.to_string()))
            }
            _ => error,
        }
    }

    /// A few of the paths, and how many more there are.
    pub fn show_some(&self, paths: &[PathBuf]) -> String {
        some_of(paths.iter().map(|path| self.show(path)))
    }

    /// Whether it is one that commands may write into.
    pub fn is_project(&self) -> bool {
        readers::for_folder(&self.root).is_some_and(|reader| reader.name == PROJECT) && !self.is_in_archive()
    }
}

/// After a brief look, since the folder could be a home folder or larger.
fn has_sources(folder: &Path) -> bool {
    let languages = Languages::built_in();
    files::walk_without(folder, files::is_generated)
        .take(20_000)
        .flatten()
        .any(|path| languages.for_file(&path).is_some())
}
