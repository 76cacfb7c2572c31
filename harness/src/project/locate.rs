//! Finds the project or package that a command works on.

use std::path::Path;

use super::survey::roles::is_named_as_tool;
use crate::cache::{Archives, is_zip};
use crate::config::{self, Languages};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::packages::{DEEPEST_PACKAGE, has, has_packages, is_clearly_project, is_package};
use crate::places::{Kind, Places};
use crate::text::{folder_name, shell_word};

/// The folder given with `-C`, or the nearest project or package from the working folder up.
pub fn nearest(given: Option<&Path>) -> Result<Places> {
    let here = at(given)?;
    let above = here.root.ancestors().skip(1).take_while(|_| given.is_none());
    let mut candidates = [here.root.as_path()].into_iter().chain(above.filter(|folder| is_project_or_package(folder)));
    if let Some((root, kind)) = candidates.find_map(|folder| Some((folder.to_owned(), kind_of(folder)?))) {
        log::debug!("the root is {}, a folder that {}", root.display(), why_root(&root, kind));
        return Ok(Places { root, kind, ..here });
    }
    let searched = if given.is_some() { "here" } else { "here or above" };
    let advice = if here.is_in_archive() {
        "for a zip of cases, there is `judge test FILE --cases ZIP`".to_owned()
    } else if let Some(project) = project_below(&here) {
        format!("there is a project in {project}, so run `cd {}` first", shell_word(&project))
    } else if let Some(command) = command_for_loose_files(&here) {
        format!(
            "`{command}` works without one, and `judge init --adopt` makes a project of the solutions that are here"
        )
    } else if has_sources(&here.root) {
        "`judge init --adopt` takes these solutions as they are laid out, and `judge FILE` needs no project".to_owned()
    } else {
        "`judge init` starts a project, and `judge FILE` works without one".to_owned()
    };
    Err(Error::invalid(
        &here.original_path(&here.root),
        format!("there is no judge.toml or problem package {searched}; {advice}"),
    ))
}

/// The name of the only project that is directly in the working folder.
fn project_below(here: &Places) -> Option<String> {
    let entries = files::entries(&here.root).ok().filter(|_| here.root == here.current)?;
    let mut projects = entries.iter().filter(|folder| has(folder, config::FILE_NAME));
    projects.next().filter(|_| projects.next().is_none()).map(|folder| folder_name(folder))
}

/// The command that judges the sources in the working folder, if there are only a few.
fn command_for_loose_files(here: &Places) -> Option<String> {
    const MOST_NAMED: usize = 3;
    let languages = Languages::built_in();
    let entries = files::entries(&here.root).ok().filter(|_| here.root == here.current)?;
    let sources = entries.iter().filter(|path| languages.for_file(path).is_some()).map(|path| folder_name(path));
    let names = Vec::from_iter(sources.filter(|name| !is_named_as_tool(name)).map(|name| shell_word(&name)));
    let named = if names.len() > MOST_NAMED { &names[..1] } else { &names };
    (!names.is_empty()).then(|| format!("judge {}", named.join(" ")))
}

fn why_root(root: &Path, kind: Kind) -> &'static str {
    match kind {
        Kind::Packages if is_package(root) => "is a problem package",
        Kind::Packages => "contains problem packages",
        _ if has(root, config::FILE_NAME) => "has a judge.toml",
        _ => "has solutions/ and cases/",
    }
}

/// Exactly the given folder or zip, or the working folder, whatever is in it.
pub fn at(given: Option<&Path>) -> Result<Places> {
    let current = files::real(".").system("find the working folder")?;
    let mut root = given.map_or_else(|| Ok(current.clone()), |folder| files::real(folder).file("open", folder))?;
    let archives = Archives::default();
    if !root.is_dir() {
        if !is_zip(&root) {
            return Err(Error::invalid(&root, "it is not a folder or a zip; any other archive must be unpacked first"));
        }
        root = archives.open(&root)?;
        while !is_package(&root)
            && !is_project(&root)
            && let [only] = &files::entries(&root)?[..]
            && only.is_dir()
        {
            root.clone_from(only);
        }
    }
    Ok(Places { root, current, archives, kind: Kind::Loose })
}

fn kind_of(folder: &Path) -> Option<Kind> {
    if !is_package(folder) && is_project(folder) {
        Some(Kind::Project)
    } else {
        (is_package(folder) || has_packages(folder)).then_some(Kind::Packages)
    }
}

/// Looks only at the first files, since the folder could be a home folder or larger.
fn has_sources(folder: &Path) -> bool {
    let languages = Languages::built_in();
    files::walk_without(folder, files::is_generated)
        .take(20_000)
        .flatten()
        .any(|path| languages.for_file(&path).is_some())
}

/// Whether the folder itself is a project or a package. A folder that only contains packages, such as a home folder, is
/// neither.
pub fn is_project_or_package(folder: &Path) -> bool {
    has(folder, config::FILE_NAME) || is_project(folder) || is_package(folder)
}

/// A package, or a folder of packages, that has no judge.toml uses the one of its contest.
pub fn folder_of_config(root: &Path) -> &Path {
    let nearest = root.ancestors().take(1 + DEEPEST_PACKAGE).find(|folder| has(folder, config::FILE_NAME));
    nearest.filter(|&folder| folder != root && !is_project(root) && !is_project(folder)).unwrap_or(root)
}

/// A folder of packages may have a judge.toml too, for their languages.
pub fn is_project(folder: &Path) -> bool {
    is_clearly_project(folder) || has(folder, config::FILE_NAME) && !has_packages(folder)
}
