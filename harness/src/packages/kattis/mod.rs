//! Kattis, ICPC and DOMjudge problem packages, in the legacy and 2025-09 formats.

mod allowance;
mod data;
mod domjudge;
mod generators;
mod groups;
mod labels;
mod legacy_scoring;
mod manifest;
mod programs;
mod scoring;
mod submissions;

use std::path::{Path, PathBuf};

use crate::cases::unusable;
use crate::compare::comparison::Decoding;
use crate::error::{Error, Result};
use crate::files;
use crate::places::Places;
use crate::project::{Found, Setting};
use crate::puzzle::Puzzle;
use crate::scoring::points::Worth;
use crate::text::names::is_kattis_name;
use manifest::Manifest;
use programs::Programs;

pub const MANIFEST: &str = "problem.yaml";

/// The settings of a group, in the legacy format and in 2025-09.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Older packages, and DOMjudge's, may have none.
pub fn owns_without_manifest(folder: &Path) -> bool {
    folder.join(domjudge::SETTINGS).is_file()
        || folder.join("submissions").is_dir()
            && ["data/secret", "data/sample"].iter().any(|cases| folder.join(cases).is_dir())
}

pub fn read(folder: &Path, setting: &Setting) -> Result<Found> {
    let manifest = Manifest::read(&folder.join(MANIFEST))?;
    let mut puzzle = Puzzle {
        name: setting.name_of(folder),
        title: manifest.title.clone(),
        limits: manifest.limits,
        inference: manifest.inference,
        margins: manifest.margins,
        helper_limits: manifest.helper_limits,
        counts_stderr: !manifest.legacy,
        decoding: Decoding::Raw,
        worth: if manifest.is("score") { Worth::Nothing } else { Worth::PASS_OR_FAIL },
        passes: manifest.is("multi-pass").then_some(manifest.passes),
        cases_dir: folder.join("data"),
        ..Puzzle::default()
    };
    let mut programs = Programs::new(folder, &manifest, setting.languages);
    puzzle.checkers = programs.output_validators()?;
    puzzle.package_validators = programs.input_validators()?;
    puzzle.generator = programs.only_generator()?;
    let custom = !puzzle.checkers.is_empty();
    if (manifest.is("interactive") || puzzle.passes.is_some()) && puzzle.checkers.len() > 1 {
        return Err(Error::invalid(folder, "an interactive or multi-pass problem has only one output validator"));
    } else if manifest.is("interactive") {
        puzzle.interactor = puzzle.checkers.pop();
    }
    domjudge::apply(&mut puzzle, folder)?;
    data::add_cases(&mut puzzle, custom, &mut programs)?;
    generators::check(&mut puzzle, folder, setting)?;
    if manifest.is("scoring") {
        groups::add_scoring(&mut puzzle, &manifest)?;
    }
    if puzzle.scoring.as_ref().is_some_and(|scoring| scoring.has_custom_grader()) {
        puzzle.group_grader = Some(programs.group_grader()?);
    }
    puzzle.usual_options = puzzle.cases.last().and_then(|case| case.options.clone());
    submissions::add(&mut puzzle, &mut programs)?;
    puzzle.warnings.extend(programs.warnings(setting.places));
    name_the_unsupported(&mut puzzle, folder, &manifest, setting.places)?;
    Ok(puzzle.into())
}

fn name_the_unsupported(puzzle: &mut Puzzle, folder: &Path, manifest: &Manifest, places: &Places) -> Result<()> {
    if manifest.is("submit-answer") {
        puzzle.unsupported = Some("submit-answer problems are not supported yet".to_owned());
    } else if manifest.is("interactive") && puzzle.interactor.is_none() && !puzzle.cases.is_empty() {
        return Err(Error::invalid(folder, "an interactive problem needs exactly one output validator"));
    }
    let static_validator = folder.join("static_validator");
    if !files::entries(&static_validator)?.is_empty() {
        let cause = "the judge cannot run a static validator; remove it, or select the cases with --case";
        unusable::add(puzzle, &static_validator, cause, places);
    }
    Ok(())
}

/// A folder's entries, but for those whose names the format does not allow, which are added to `misnamed`.
fn listed_in(folder: &Path, misnamed: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let (listed, others): (Vec<_>, Vec<_>) =
        files::entries(folder)?.into_iter().partition(|path| path.file_name().is_some_and(is_kattis_name));
    misnamed.extend(others);
    Ok(listed)
}
