//! The files among a puzzle's cases that need no key in judge.toml: input.spec, a generator and a validator.

use std::path::{Path, PathBuf};

use super::kinds::is_input_spec;
use super::{ReaderContext, shares_folder_with_sources};
use crate::files;
use crate::places::Kind;
use crate::puzzle::{PuzzleDraft, Source, Validator};
use crate::spec::{self, Spec};

/// A plain run uses none of them, except to make the cases of `[[generate]]` tables.
pub fn add_usual_helpers(puzzle: &mut PuzzleDraft, context: &ReaderContext) {
    // Looking for each name is quicker than listing a large folder of cases again.
    let folders = [&puzzle.case_folder.path].into_iter().chain(&puzzle.case_folder.places);
    let mut usual =
        Vec::from_iter(folders.flat_map(|folder| ["input.spec", "input.spec.txt"].map(|name| folder.join(name))));
    // The files beside the sources, where those share a folder with the cases.
    let is_external = puzzle.solutions.iter().any(|solution| solution.is_external);
    let is_beside = shares_folder_with_sources(puzzle) || is_external && context.places.kind == Kind::Loose;
    let folder = puzzle.solutions.first().and_then(|solution| solution.source.path.parent()).filter(|_| is_beside);
    usual.extend(folder.map(|folder| folder.join(spec::FILE_NAME)));
    let is_alone = puzzle.case_folder.prefix().is_empty();
    let own = Some(puzzle.case_folder.spec_path()).filter(|path| path.is_file());
    let spec = own.or_else(|| usual.into_iter().find(|path| path.is_file() && (is_alone || describes(path, puzzle))));
    puzzle.authoring.spec = spec.or_else(|| puzzle.strays.iter().find(|path| is_input_spec(path)).cloned());

    let mut nearby = folder.filter(|_| is_alone).and_then(|folder| files::entries(folder).ok()).unwrap_or_default();
    nearby.retain(|path| {
        puzzle.solutions.iter().all(|solution| solution.source.path != *path) && !puzzle.strays.contains(path)
    });
    let called = |stem: &str| -> Option<PathBuf> {
        let is_it = |path: &&PathBuf| has_stem(path, stem) && context.languages.for_file(path).is_some();
        let mut found = puzzle.strays.iter().chain(&nearby).filter(is_it);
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

/// In a folder of several puzzles, input.spec is for those whose first input fits it. A broken one is for them all, so
/// that its mistake is shown.
fn describes(path: &Path, puzzle: &PuzzleDraft) -> bool {
    let input = puzzle.cases.first().and_then(|case| match case.embedded() {
        Some(embedded) => Some(embedded.input.clone().into_bytes()),
        None => files::read_bytes(&case.input, puzzle.rules.decoding, 16 * crate::text::MIB).ok(),
    });
    Spec::load(path).ok().zip(input).is_none_or(|(spec, input)| spec.check(&input).is_ok())
}

fn has_stem(path: &Path, stem: &str) -> bool {
    path.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem))
}
