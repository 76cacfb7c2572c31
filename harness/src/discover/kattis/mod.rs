//! Kattis and ICPC problem packages, in the legacy and 2025-09 formats.

mod allowance;
mod data;
mod groups;
mod legacy_scoring;
mod manifest;
mod scoring;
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
use crate::model::scoring::Worth;
use manifest::Manifest;

pub const MANIFEST: &str = "problem.yaml";

/// The settings of a group, in the legacy format and in 2025-09.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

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
        worth: Worth::PASS_OR_FAIL,
        passes: manifest.is("multi-pass").then_some(manifest.passes),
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
    if puzzle.passes.is_some() && puzzle.helper_sources().count() > 1 {
        return Err(Error::invalid(folder, "a multi-pass problem has only one output validator"));
    }
    data::add_cases(&mut puzzle, &manifest, custom)?;
    if manifest.is("scoring") {
        groups::add_scoring(&mut puzzle, &manifest)?;
    } else if manifest.is("score") {
        puzzle.worth = Worth::Nothing;
    }
    if puzzle.scoring.as_ref().is_some_and(|scoring| scoring.has_custom_grader()) {
        puzzle.group_grader = Some(helper(group_grader(folder)?, &manifest, languages)?.source);
    }
    submissions::add(&mut puzzle, folder, &manifest, languages)?;

    let name = &puzzle.name;
    puzzle.unsupported =
        manifest.is("submit-answer").then(|| "submit-answer problems are not supported yet".to_owned());
    if !files::entries(&folder.join("static_validator"))?.is_empty() {
        puzzle.warnings.push(format!(
            "{name}: static validators are not supported yet, so this one is not run, and gives no points"
        ));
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

fn group_grader(folder: &Path) -> Result<PathBuf> {
    let graders = folder.join("graders");
    let mut found = files::entries(&graders)?;
    found.retain(|path| is_listed(path));
    match found.len() {
        1 => Ok(found.remove(0)),
        _ => Err(Error::invalid(&graders, "a group has `grading: custom`, so this must hold exactly one program")),
    }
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
