//! Reads a testset's tests, which may have to be generated, and the tests of the validators and the checker.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::MANIFEST;
use super::xml::{Files, HelperTests, Program, Test, Testset};
use crate::error::Result;
use crate::files;
use crate::puzzle::{Case, GeneratorCall, HelperTest, ValidatorArgs};
use crate::text::{count, folder_name};

const MOST_TESTS: usize = 1_000_000;

// Without these limits, a small file could ask for a very large number of results.
const MOST_MISSING_TESTS: usize = 2000;
const LONGEST_PATTERN: usize = 200;

fn size_of(testset: &Testset) -> usize {
    testset.test_count.unwrap_or(0).max(testset.tests.len())
}

pub fn check_total(testsets: &[Testset]) -> Result<(), String> {
    let total = testsets.iter().map(size_of).fold(0, usize::saturating_add);
    if total > MOST_TESTS {
        return Err(format!("it has {}; the limit is {}", count(total, "test"), count(MOST_TESTS, "test")));
    }
    Ok(())
}

/// `missing` counts the missing tests of all the testsets together.
pub fn read(testset: &Testset, files: &Files, folder: &Path, missing: &mut usize) -> Result<Vec<Case>, String> {
    let case = |number: usize| {
        let test = testset.tests.get(number - 1);
        let mut case = stored(folder, &testset.input_path_pattern, testset.answer_path_pattern.as_deref(), number)?;
        let is_missing = case.input.symlink_metadata().is_err();
        *missing += usize::from(is_missing);
        if *missing > MOST_MISSING_TESTS {
            return Err(format!("it lacks more than the limit of {}", count(MOST_MISSING_TESTS, "test")));
        }
        match test.filter(|_| is_missing).and_then(|test| generator_call(test, files, folder)) {
            Some(generator_call) => case = Case::generated(case.name, generator_call),
            None if case.answer.is_none() && !is_missing => case.take_answer_from_reference(),
            None => {}
        }
        let group = test.and_then(|test| test.group.as_deref()).into_iter().flat_map(|group| ["--group", group]);
        let for_all = ["--testset", &testset.name].into_iter().chain(group).map(str::to_owned).collect();
        case.options_mut().validator_args = Arc::new(ValidatorArgs { for_all, ..ValidatorArgs::default() });
        Ok(case)
    };
    (1..=size_of(testset)).map(case).collect()
}

/// Returns `None` for a manual test, or if the test's generator is not in the package.
pub fn generator_call(test: &Test, files: &Files, folder: &Path) -> Option<GeneratorCall> {
    let mut words = shlex::split(test.command.as_deref()?)?.into_iter();
    let name = words.next()?;
    let is_named = |program: &&Program| {
        Path::new(&program.source.path).file_stem().is_some_and(|stem| *stem == *name.trim_end_matches(".exe"))
    };
    let generator = Arc::new(files.executables.iter().find(is_named)?.source.locate(folder));
    let file =
        test.from_file.clone().filter(|file| Path::new(file).file_name().is_some_and(|name| name == file.as_str()));
    (file == test.from_file).then(|| GeneratorCall { generator, args: words.collect(), file })
}

/// The tests of a validator or a checker, except those whose files are missing.
pub fn helper_tests(program: &Program, folder: &Path) -> Result<Vec<HelperTest>, String> {
    let Some(HelperTests { input_path_pattern, output_path_pattern, answer_path_pattern, tests }) = &program.testset
    else {
        return Ok(Vec::new());
    };
    let mut helper_tests = Vec::new();
    for (number, test) in (1..).zip(tests.iter()) {
        let case = stored(folder, input_path_pattern, answer_path_pattern.as_deref(), number)?;
        let output = output_path_pattern.as_ref().map(|pattern| numbered(pattern, number)).transpose()?;
        let is_valid = match test.verdict.as_deref() {
            Some("valid" | "ok") => true,
            Some("invalid" | "wrong-answer" | "presentation-error") => false,
            _ => continue,
        };
        let name = format!("{}/{}", folder_name(case.input.parent().unwrap_or(folder)), case.name);
        let output = output.map(|path| folder.join(path));
        helper_tests.extend(case.input.exists().then_some(HelperTest {
            case: Case { name, ..case },
            output,
            is_valid,
        }));
    }
    Ok(helper_tests)
}

fn stored(folder: &Path, inputs: &str, answers: Option<&str>, number: usize) -> Result<Case, String> {
    let input = folder.join(numbered(inputs, number)?);
    let answer = answers.map(|pattern| numbered(pattern, number)).transpose()?;
    let answer = answer.map(|path| folder.join(path)).filter(|path| path.symlink_metadata().is_ok());
    Ok(Case { name: folder_name(&input), input, answer, options: None })
}

/// The files in the tests' folder that problem.xml does not list.
pub fn unlisted_files(cases: &[Case]) -> Result<Vec<PathBuf>> {
    let listed: HashSet<_> = cases.iter().flat_map(Case::paths).collect();
    let Some(folder) = cases.iter().find(|case| case.generator_call().is_none()).and_then(|case| case.input.parent())
    else {
        return Ok(Vec::new());
    };
    let mut unlisted = files::entries(folder)?;
    unlisted.retain(|path| !listed.contains(path) && !path.is_dir() && !path.ends_with(MANIFEST));
    Ok(unlisted)
}

/// `tests/07` from `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Result<String, String> {
    if pattern.len() > LONGEST_PATTERN {
        return Err(format!("a path pattern is longer than the limit of {LONGEST_PATTERN} bytes"));
    }
    let fill = || {
        let (start, rest) = pattern.split_once('%')?;
        let (width, end) = rest.split_once('d')?;
        let width: u8 = if width.is_empty() { 0 } else { width.parse().ok()? };
        Some(format!("{start}{number:0width$}{end}", width = width.into()))
    };
    fill().ok_or_else(|| format!("the path pattern `{pattern}` has no %d"))
}
