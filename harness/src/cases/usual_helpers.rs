//! The files among a puzzle's cases that need no key in judge.toml: input.spec, a generator and a validator.

use std::path::{Path, PathBuf};

use super::kinds::is_input_spec;
use crate::config::Languages;
use crate::files;
use crate::puzzle::{PuzzleDraft, Source, Validator};
use crate::spec::Spec;

/// A plain run uses none of them, except to make the cases of `[[generate]]` tables.
pub fn add_usual_helpers(puzzle: &mut PuzzleDraft, languages: &Languages) {
    // Looking for each name is quicker than listing a large folder of cases again.
    let folders = || [&puzzle.case_folder.path].into_iter().chain(&puzzle.case_folder.places);
    let spec = folders()
        .flat_map(|folder| ["input.spec", "input.spec.txt"].map(|name| folder.join(name)))
        .find(|path| path.is_file());
    puzzle.authoring.spec = spec.or_else(|| puzzle.strays.iter().find(|path| is_input_spec(path)).cloned());
    let called = |stem: &str| -> Option<PathBuf> {
        let is_it = |path: &&PathBuf| has_stem(path, stem) && languages.for_file(path).is_some();
        let mut found = puzzle.strays.iter().filter(is_it);
        found.next().filter(|_| found.next().is_none()).cloned()
    };
    let (generator, validator) = (called("generator").or_else(|| called("gen")), called("validator"));
    let authoring = &mut puzzle.authoring;
    if authoring.generator.is_none() {
        // A program that the user wrote is better than a guess, even if the guess was saved first.
        let is_outranked = |spec: &PathBuf| generator.is_some() && Spec::load(spec).is_ok_and(|spec| spec.is_guessed());
        authoring.generator =
            authoring.spec.clone().filter(|spec| !is_outranked(spec)).or(generator.clone()).map(Source::at);
    }
    if puzzle.rules.validators.is_empty() && authoring.package_validators.is_empty() {
        authoring.usual_validator = validator.map(|path| Validator::of_project(Source::at(path)));
    }
    let used = [authoring.generator.as_ref(), authoring.usual_validator.as_ref().map(|validator| &validator.source)];
    puzzle
        .strays
        .retain(|path| used.iter().flatten().all(|source| files::normalized(&source.path) != files::normalized(path)));
}

fn has_stem(path: &Path, stem: &str) -> bool {
    path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}
