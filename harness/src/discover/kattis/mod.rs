//! Kattis and ICPC problem packages, in the legacy and 2025-09 formats.

mod allowance;
mod data;
mod manifest;
mod submissions;
mod yaml;

use std::path::{Path, PathBuf};

use super::submission::detect;
use super::{Found, Setting, folder_name};
use crate::config::language::Languages;
use crate::files;
use crate::model::comparison::Decoding;
use crate::model::error::{Error, Result};
use crate::model::puzzle::{Helper, Protocol, Puzzle, Recipe, Source};
use manifest::Manifest;

pub const MANIFEST: &str = "problem.yaml";

pub(super) fn read(folder: &Path, setting: &Setting) -> Result<Found> {
    let languages = setting.languages;
    let manifest = Manifest::read(&folder.join(MANIFEST))?;
    let mut puzzle = Puzzle {
        name: folder_name(folder),
        title: manifest.title.clone(),
        limits: manifest.limits,
        inference: manifest.inference,
        helper_limits: manifest.helper_limits,
        decoding: Decoding::Raw,
        cases_dir: folder.join("data"),
        ..Puzzle::default()
    };

    let mut validators = validators(folder, &manifest)?
        .into_iter()
        .map(|path| helper(path, &manifest, languages))
        .collect::<Result<Vec<_>>>()?;
    let custom = !validators.is_empty();
    if manifest.is("interactive") {
        if validators.len() != 1 {
            return Err(Error::invalid(folder, "an interactive problem needs exactly one output validator"));
        }
        puzzle.interactor = validators.pop();
    }
    puzzle.checkers = validators;
    data::add_cases(&mut puzzle, &manifest, custom)?;
    submissions::add(&mut puzzle, folder, &manifest, languages)?;

    let name = &puzzle.name;
    puzzle.unsupported = ["multi-pass", "submit-answer"]
        .iter()
        .find(|kind| manifest.is(kind))
        .map(|kind| format!("{kind} problems are not supported yet"));
    if manifest.is("scoring") {
        puzzle.warnings.push(format!("{name}: scores are not supported yet; each case still gets its verdict"));
    }
    if !files::entries(&folder.join("static_validator"))?.is_empty() {
        puzzle.warnings.push(format!("{name}: static validators are not supported yet, so this one is not run"));
    }
    Ok(puzzle.into())
}

fn validators(folder: &Path, manifest: &Manifest) -> Result<Vec<PathBuf>> {
    let single = folder.join("output_validator");
    let inside = files::entries(&single)?;
    let found = match &inside[..] {
        _ if manifest.legacy && !manifest.is("custom") => return Ok(Vec::new()),
        // Drafts of 2025-09 still had the older folder.
        [] => files::entries(&folder.join("output_validators"))?,
        [only] if only.is_dir() => inside,
        _ => vec![single],
    };
    if found.is_empty() && manifest.is("custom") {
        return Err(Error::invalid(
            folder,
            "problem.yaml asks for custom validation, but output_validators/ holds no program",
        ));
    }
    Ok(found)
}

fn helper(path: PathBuf, manifest: &Manifest, languages: &Languages) -> Result<Helper> {
    let recipe = if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
        Recipe::Scripts
    } else {
        detect(&path, languages)?.map_or(Recipe::Detect, Recipe::Language)
    };
    Ok(Helper {
        source: Source { recipe, constants: manifest.constants.clone(), ..Source::at(path) },
        protocol: Protocol::Kattis,
    })
}

/// The format has the judge pass over files whose names it does not allow.
fn is_listed(path: &Path) -> bool {
    !folder_name(path).starts_with('-')
}
