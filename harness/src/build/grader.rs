//! Which of a grader's files go with a solution, and under which names.

use std::path::{Path, PathBuf};

use super::sources::SIZE_LIMIT;
use crate::config::{Language, Languages};
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::Grader;
use crate::text::has_word;

/// What a grader calls the solution's file or module.
const SOLUTION: &str = "solution";

/// A file, and its name among the files of a program.
#[derive(Clone)]
pub struct ProgramFile {
    pub name: PathBuf,
    pub path: PathBuf,
}

/// The file at `root`, or all the files in that folder.
pub fn parts_at(root: &Path) -> Result<Vec<ProgramFile>> {
    if !root.is_dir() {
        return Ok(vec![ProgramFile { name: root.file_name().unwrap_or_default().into(), path: root.to_owned() }]);
    }
    let part = |path: PathBuf| ProgramFile { name: files::below(&path, root).to_owned(), path };
    Ok(files::walk_sorted(root)?.into_iter().map(part).collect())
}

/// Empty if a package has no grader for the language, whose solutions are then whole programs.
pub fn parts_for(grader: &Grader, language: &Language, languages: &Languages) -> Result<Vec<ProgramFile>> {
    // PyPy runs what is written for Python.
    let is_this_language = |name: &str| name == language.name || name == "python" && language.name == "pypy";
    match grader {
        Grader::Included(folders) => {
            let own = folders.iter().find(|(name, _)| is_this_language(name));
            let folder = own.or_else(|| folders.iter().find(|(name, _)| name == "default"));
            folder.map_or(Ok(Vec::new()), |(_, folder)| parts_at(folder))
        }
        Grader::Files { parts: all, .. } => {
            let own = all.iter().filter(|(name, _)| is_this_language(name)).map(|(_, path)| parts_at(path));
            Ok(own.collect::<Result<Vec<_>>>()?.concat())
        }
        Grader::At { path, .. } => {
            let own_folder = files::entries(path).unwrap_or_default().into_iter().find(|entry| {
                entry.is_dir() && entry.file_name().and_then(|name| name.to_str()).is_some_and(is_this_language)
            });
            let mut parts = parts_at(path)?;
            parts.retain(|ProgramFile { name, .. }| {
                let folder = name.parent().and_then(|folder| folder.iter().next()?.to_str());
                let is_shared = languages.for_file(name).is_none() && languages.missing_for(name).is_none();
                folder.is_none_or(|folder| languages.named(folder).is_none())
                    && (is_shared || own_folder.is_none() && language.owns(name))
            });
            parts.extend(own_folder.as_deref().map(parts_at).transpose()?.unwrap_or_default());
            if !parts.iter().any(|part| language.owns(&part.name)) {
                return Err(Error::invalid(path, format!("there is no grader for {} here", language.name)));
            }
            Ok(parts)
        }
    }
}

/// Gives a solution of one file the names by which its grader may know it. In a Kattis package it keeps its name.
pub fn rename(
    own: ProgramFile,
    grader: &Grader,
    parts: &[ProgramFile],
    language: &Language,
) -> Result<Vec<ProgramFile>> {
    let ending = parts.iter().find(|part| language.owns(&part.name)).map_or(&own.name, |part| &part.name);
    let ending = files::ending(ending);
    let called = |stem: &str| ProgramFile { name: format!("{stem}.{ending}").into(), path: own.path.clone() };
    let is_free = |copy: &ProgramFile| parts.iter().all(|part| part.name != copy.name);
    let mut copies = vec![called(SOLUTION)];
    match grader {
        Grader::Included(_) => return Ok(vec![own]),
        _ if !is_free(&copies[0]) => {
            let cause = format!("its grader has a file {SOLUTION}.{ending}, which is the name that it is given");
            return Err(Error::invalid(&own.path, cause));
        }
        // Where modules are imported by name, olympiads name the module after the task.
        Grader::At { puzzle, .. } | Grader::Files { puzzle, .. } if language.entry.is_some() && puzzle != SOLUTION => {
            let imports_it = |part: &ProgramFile| {
                let text = files::read_string(&part.path, SIZE_LIMIT).unwrap_or_default();
                ["import ", "from ", "mod ", "./"].iter().any(|lead| has_word(&text, &format!("{lead}{puzzle}")))
            };
            copies.extend(Some(called(puzzle)).filter(|copy| is_free(copy) && parts.iter().any(imports_it)));
        }
        _ => {}
    }
    Ok(copies)
}
