//! A package's solutions: what their tags expect of them, and the files that they are built with.

use std::path::Path;
use std::sync::Arc;

use super::MANIFEST;
use super::xml::{Files, Program, Resource, Testset};
use crate::config::Languages;
use crate::error::{Error, Result};
use crate::packages::submission::{detect, submission};
use crate::puzzle::{Grader, PuzzleDraft, Recipe, Solution, Source};
use crate::scoring::Verdict::{Ac, Mle, Ole, Re, Tle, Wa};
use crate::scoring::{ExpectRule, Verdict};
use crate::text::{escape, folder_name};

/// The prefix of Polygon's file types for each language.
const TYPES: [(&str, &str); 11] = [
    ("cpp", "cpp"),
    ("c.", "c"),
    ("java", "java"),
    ("kotlin", "kotlin"),
    ("python.2", "python2"),
    ("python.pypy2", "python2"),
    ("python.3", "python"),
    ("python.pypy3", "python"),
    ("rust", "rust"),
    ("go", "go"),
    ("js", "javascript"),
];

/// The resources that are built with solutions of certain types.
pub fn grader(files: &Files, folder: &Path) -> Option<Arc<Grader>> {
    let mut parts = Vec::new();
    for Resource { path, for_types, assets } in files.resources.iter() {
        if assets.as_ref().is_some_and(|users| users.iter().all(|user| user.name != "solution")) {
            continue;
        }
        for pattern in for_types.iter().flat_map(|types| types.split([';', ',', ' '])).filter(|kind| !kind.is_empty()) {
            let stem = pattern.trim_end_matches('*');
            let matching =
                TYPES.iter().filter(|(start, _)| stem.starts_with(start) || stem != pattern && start.starts_with(stem));
            parts.extend(matching.map(|(_, language)| ((*language).to_owned(), folder.join(path))));
        }
    }
    parts.sort_unstable();
    parts.dedup();
    (!parts.is_empty()).then(|| Arc::new(Grader::Files { parts, puzzle: folder_name(folder) }))
}

pub fn read(program: &Program, puzzle: &PuzzleDraft, testset: &Testset, languages: &Languages) -> Result<Solution> {
    let folder = &puzzle.case_folder.path;
    let source = Source { grader: puzzle.rules.external_source.grader.clone(), ..program.source.locate(folder) };
    let language = match &source.recipe {
        Recipe::Language(name) => Ok(name.clone()),
        _ => detect(&source.path, languages)?,
    };
    let mut solution = submission(folder_name(&source.path), source, language);
    let extras =
        program.extra_tags.iter().filter(|extra| extra.testset.as_ref().is_none_or(|name| *name == testset.name));
    let (for_groups, for_testset): (Vec<_>, Vec<_>) = extras.partition(|extra| extra.group.is_some());
    let rule_of = |tag: &str| {
        let unknown =
            || Error::invalid(&folder.join(MANIFEST), format!("{} has the unknown tag `{tag}`", solution.name));
        rule_for(tag).ok_or_else(unknown)
    };
    let tag = for_testset.last().map_or(&program.tag, |extra| &extra.tag);
    let usual = rule_of(tag)?;

    let cases_where = |is_meant: &dyn Fn(&Option<String>) -> bool| {
        let cases = puzzle.cases.iter().zip(testset.tests.iter()).filter(|(_, test)| is_meant(&test.group));
        Some(format!("{{{}}}", Vec::from_iter(cases.map(|(case, _)| case.name.as_str())).join(",")))
    };
    let mut rules = Vec::new();
    for extra in &for_groups {
        rules.push(ExpectRule { cases: cases_where(&|group| *group == extra.group), ..rule_of(&extra.tag)? });
    }
    if !rules.is_empty() {
        // In its group, a group's tag overrides the solution's tag.
        let cases = cases_where(&|group| for_groups.iter().all(|extra| extra.group != *group));
        rules.push(ExpectRule { cases, required: Vec::new(), ..usual.clone() });
        rules.push(ExpectRule { required: usual.required, ..ExpectRule::anything() });
    } else if usual != ExpectRule::accepted() && usual != ExpectRule::anything() {
        rules.push(usual);
    }
    solution.expect = rules;
    let is_empty = |group: &&String| testset.tests.iter().all(|test| test.group.as_ref() != Some(*group));
    if let Some(group) = for_groups.iter().filter_map(|extra| extra.group.as_ref()).find(is_empty) {
        let group = escape::line(group);
        solution.fault =
            Some(format!("it has a tag for the group `{group}`, which has no tests; correct it in {MANIFEST}"));
    }
    if tag == "do-not-run" {
        solution.skip = Some("tagged `do-not-run`".to_owned());
    }
    Ok(solution)
}

fn rule_for(tag: &str) -> Option<ExpectRule> {
    Some(match tag {
        "main" | "accepted" => ExpectRule::accepted(),
        "wrong-answer" | "presentation-error" => ExpectRule::expecting(&[Wa]),
        "time-limit-exceeded" => ExpectRule::expecting(&[Tle]),
        "memory-limit-exceeded" => ExpectRule::expecting(&[Mle]),
        "time-limit-exceeded-or-accepted" => ExpectRule::expecting(&[Tle, Ac]),
        "time-limit-exceeded-or-memory-limit-exceeded" => ExpectRule::expecting(&[Tle, Mle]),
        "runtime-error" | "failed" => ExpectRule::expecting(&[Re, Ole]),
        "rejected" => ExpectRule::expecting(&Verdict::REJECTIONS),
        "do-not-run" => ExpectRule::anything(),
        _ => return None,
    })
}
