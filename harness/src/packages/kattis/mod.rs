//! Kattis, ICPC and DOMjudge problem packages, in the legacy and 2025-09 formats.

mod budget;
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
use std::sync::Arc;

use crate::cases::{ReaderContext, unusable};
use crate::error::{Error, Result};
use crate::files::{self, Decoding};
use crate::places::Places;
use crate::puzzle::PuzzleDraft;
use crate::scoring::PointsRule;
use crate::text::is_kattis_name;
use groups::GroupFolder;
use manifest::KattisManifest;
use programs::Programs;

pub const MANIFEST: &str = "problem.yaml";

/// The file with a group's settings, in the legacy format and in 2025-09.
const GROUP_FILES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// Older packages and DOMjudge's packages may have no problem.yaml.
pub fn owns_without_manifest(folder: &Path) -> bool {
    folder.join(domjudge::SETTINGS).is_file()
        || folder.join("submissions").is_dir()
            && ["data/secret", "data/sample"].iter().any(|cases| folder.join(cases).is_dir())
}

pub fn read(folder: &Path, context: &ReaderContext) -> Result<PuzzleDraft> {
    let mut puzzle = PuzzleDraft::new(context.name_of(folder), folder.join("data"));
    let manifest = KattisManifest::read(&folder.join(MANIFEST), &mut puzzle)?;
    puzzle.rules.decoding = Decoding::Raw;
    puzzle.rules.default_points_rule =
        if manifest.is("score") { PointsRule::Nothing } else { PointsRule::PASS_OR_FAIL };
    let mut programs = Programs::new(folder, &manifest, context.languages);
    puzzle.rules.checkers = programs.output_validators()?;
    puzzle.authoring.package_validators = programs.input_validators()?;
    puzzle.authoring.generator = programs.only_generator()?;
    let has_custom_validator = !puzzle.rules.checkers.is_empty();
    if (manifest.is("interactive") || puzzle.rules.passes.is_some()) && puzzle.rules.checkers.len() > 1 {
        return Err(Error::invalid(folder, "an interactive or multi-pass problem has only one output validator"));
    } else if manifest.is("interactive") {
        puzzle.rules.interactor = puzzle.rules.checkers.pop();
    }
    domjudge::apply(&mut puzzle, folder)?;
    data::add_cases(&mut puzzle, has_custom_validator, &mut programs)?;
    generators::check(&mut puzzle, folder, context)?;
    if manifest.is("scoring") {
        add_scoring(&mut puzzle, &manifest)?;
    }
    if puzzle.scoring.as_ref().is_some_and(|scoring| scoring.has_custom_grader()) {
        puzzle.rules.group_grader = Some(programs.group_grader()?);
    }
    puzzle.rules.default_case_options = puzzle.cases.last().and_then(|case| case.options.clone());
    submissions::add(&mut puzzle, &mut programs)?;
    puzzle.warnings.extend(programs.warnings(context.places));
    check_supported(&mut puzzle, folder, &manifest, context.places)?;
    Ok(puzzle)
}

fn add_scoring(puzzle: &mut PuzzleDraft, manifest: &KattisManifest) -> Result<()> {
    let data = GroupFolder::read(&puzzle.case_folder.path, puzzle, &Vec::from_iter(0..puzzle.cases.len()), manifest)?;
    // problemtools still grades drafts of 2025-09 by the legacy rules.
    let scoring = if manifest.legacy || data.has_any(&legacy_scoring::KEYS) && !data.has_any(&scoring::KEYS) {
        legacy_scoring::read(&data, &mut puzzle.cases, manifest)?
    } else {
        if let Some(key) = legacy_scoring::KEYS.iter().find(|key| data.has_any(&[key])) {
            let message = format!("the groups are scored by the keys of 2025-09, so `{key}` has no effect; remove it");
            puzzle.add_fault(&data.origin, message);
        }
        scoring::read(&data, &mut puzzle.cases)?
    };
    puzzle.scoring = Some(Arc::new(scoring));
    Ok(())
}

fn check_supported(puzzle: &mut PuzzleDraft, folder: &Path, manifest: &KattisManifest, places: &Places) -> Result<()> {
    if manifest.is("submit-answer") {
        puzzle.unsupported = Some("submit-answer problems are not supported yet".to_owned());
    } else if manifest.is("interactive") && puzzle.rules.interactor.is_none() && !puzzle.cases.is_empty() {
        return Err(Error::invalid(folder, "an interactive problem needs exactly one output validator"));
    }
    let static_validator = folder.join("static_validator");
    if !files::entries(&static_validator)?.is_empty() {
        let cause = "the judge cannot run a static validator; remove it, or select the cases with --case";
        unusable::add(puzzle, &static_validator, cause, places);
    }
    Ok(())
}

/// A folder's entries. An entry whose name the format does not allow goes to `misnamed` instead.
fn listed_in(folder: &Path, misnamed: &mut Vec<PathBuf>) -> Result<Vec<PathBuf>> {
    let (listed, others): (Vec<_>, Vec<_>) =
        files::entries(folder)?.into_iter().partition(|path| path.file_name().is_some_and(is_kattis_name));
    others.iter().for_each(|path| log::debug!("{} is ignored: the format does not allow its name", path.display()));
    misnamed.extend(others);
    Ok(listed)
}
