//! Polygon packages, unpacked.

mod scoring;
mod solutions;
mod xml;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Found, Setting, folder_name};
use crate::model::comparison::Spacing;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::named_files::{NamedFiles, parse_file_name};
use crate::model::puzzle::{Case, Helper, Limits, Protocol, Puzzle, Recipe, Source};
use crate::model::units::{MIB, count};
use crate::{files, text};
use xml::{File, Problem, Program, Testset};

pub const MANIFEST: &str = "problem.xml";

const SIZE_LIMIT: u64 = 16 * MIB;
const MOST_TESTS: usize = 1_000_000;

// These keep a small file from asking for a great many results.
const MOST_MISSING_TESTS: usize = 2000;
const MOST_SOLUTIONS: usize = 1000;
const LONGEST_PATTERN: usize = 200;

pub(super) fn read(folder: &Path, setting: &Setting) -> Result<Found> {
    let manifest = folder.join(MANIFEST);
    let invalid = |cause: String| Error::invalid(&manifest, cause);
    let Problem { names, judging, files, assets } = quick_xml::de::from_str(&text::read_string(&manifest, SIZE_LIMIT)?)
        .map_err(|error| invalid(error.to_string()))?;
    let testset = judging.testset.iter().find(|testset| testset.name == "tests").or(judging.testset.first());
    let testset = testset.ok_or_else(|| invalid("it has no testset".to_owned()))?;
    let helper = |program: &Program| Helper { source: program.source.locate(folder), protocol: Protocol::Testlib };
    let mut puzzle = Puzzle {
        name: folder_name(folder),
        title: names.name.first().map(|name| escape::prose(&name.value)),
        limits: Limits {
            time: Duration::from_millis(testset.time_limit.into()),
            memory: testset.memory_limit,
            output: None,
        },
        checkers: assets.checker.iter().map(helper).collect(),
        interactor: assets.interactor.as_ref().map(helper),
        cases_dir: folder.to_owned(),
        cases: cases(folder, testset).map_err(invalid)?,
        ..Puzzle::default()
    };
    puzzle.comparison.spacing = Spacing::Tokens;
    if assets.solutions.solution.len() > MOST_SOLUTIONS {
        return Err(invalid(format!("it has more than the limit of {}", count(MOST_SOLUTIONS, "solution"))));
    }
    scoring::add(&mut puzzle, testset, judging.points_are_percent).map_err(invalid)?;
    puzzle.for_guests.grader = solutions::grader(&files, folder);
    for program in &assets.solutions.solution {
        puzzle.solutions.push(solutions::read(program, &puzzle, testset, setting.languages)?);
    }

    let [input, output] =
        [&judging.input_file, &judging.output_file].map(|name| parse_file_name(name).map_err(invalid));
    puzzle.file_names = NamedFiles { input: input?, output: output? };
    if puzzle.interactor.is_some() && !puzzle.file_names.are_streams() {
        puzzle.unsupported = Some("interaction through named files is not supported".to_owned());
    } else if judging.run_count.is_some_and(|runs| runs > 1) {
        puzzle.unsupported = Some("Polygon's multi-pass problems are not supported yet".to_owned());
    }
    let name = &puzzle.name;
    if judging.testset.len() > 1 {
        puzzle.warnings.push(format!("{name}: only the testset `{}` is judged", testset.name));
    }
    match puzzle.cases.iter().filter(|case| !case.input.exists()).count() {
        0 => {}
        missing => puzzle
            .warnings
            .push(format!("{name} lacks {}; only a full package has the generated ones", count(missing, "test"))),
    }
    puzzle.strays = unlisted_files(&puzzle.cases)?;
    Ok(puzzle.into())
}

impl File {
    fn locate(&self, folder: &Path) -> Source {
        let is_python2 = ["python.2", "python.pypy2"].iter().any(|kind| self.kind.starts_with(kind));
        let recipe = if is_python2 { Recipe::Language("python2".to_owned()) } else { Recipe::Detect };
        Source { recipe, ..Source::at(folder.join(&self.path)) }
    }
}

fn cases(folder: &Path, testset: &Testset) -> Result<Vec<Case>, String> {
    let total = testset.test_count.unwrap_or(testset.tests.test.len());
    if total > MOST_TESTS {
        return Err(format!("it has {}; the limit is {}", count(total, "test"), count(MOST_TESTS, "test")));
    }
    let mut missing = 0;
    let case = |number| {
        let input = folder.join(numbered(&testset.input_path_pattern, number)?);
        missing += usize::from(!input.exists());
        if missing > MOST_MISSING_TESTS {
            return Err(format!("it lacks more than the limit of {}", count(MOST_MISSING_TESTS, "test")));
        }
        let answer = testset.answer_path_pattern.as_ref().map(|pattern| numbered(pattern, number)).transpose()?;
        let answer = answer.map(|path| folder.join(path)).filter(|path| path.symlink_metadata().is_ok());
        Ok(Case { name: folder_name(&input), input, answer, options: None })
    };
    (1..=total).map(case).collect()
}

/// The files beside the tests that problem.xml does not count among them.
fn unlisted_files(cases: &[Case]) -> Result<Vec<PathBuf>> {
    let listed: HashSet<_> = cases.iter().flat_map(Case::paths).collect();
    let Some(folder) = cases.first().and_then(|case| case.input.parent()) else { return Ok(Vec::new()) };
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
