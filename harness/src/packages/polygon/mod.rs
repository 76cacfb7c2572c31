//! Polygon packages, unpacked.

mod cases;
mod scoring;
mod solutions;
mod xml;

use std::path::Path;

use quick_xml::DeError;

use super::check_count;
use crate::cases::{ReaderContext, unusable};
use crate::compare::Spacing;
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::{
    BuildOptions, Case, Define, GeneratorCall, Helper, Limits, NamedFiles, ONLINE_JUDGE, Protocol, PuzzleDraft, Recipe,
    Source, Validator, parse_file_name,
};
use crate::text::{MIB, count, escape, parse_size, parse_time};
use xml::{Problem, Program, SourceFile, Testset};

pub const MANIFEST: &str = "problem.xml";

const SIZE_LIMIT: u64 = 16 * MIB;

const MOST_SOLUTIONS: usize = 1000;

pub fn read(folder: &Path, context: &ReaderContext) -> Result<PuzzleDraft> {
    let manifest = folder.join(MANIFEST);
    let invalid = |cause: String| Error::invalid(&manifest, cause);
    let Problem { names, judging, files, assets } =
        quick_xml::de::from_str(&files::read_string(&manifest, SIZE_LIMIT)?).map_err(|error| match error {
            DeError::TooDeeplyNested(limit) => invalid(format!("it is nested deeper than the limit of {limit} levels")),
            error => invalid(error.to_string()),
        })?;
    cases::check_total(&judging.testset).map_err(invalid)?;
    let mut missing_tests = 0;
    let mut cases_of = |testset| cases::read(testset, &files, folder, &mut missing_tests).map_err(invalid);
    let testset = judging.testset.iter().find(|testset| testset.name == "tests").or(judging.testset.first());
    let testset = testset.ok_or_else(|| invalid("it has no testset".to_owned()))?;
    let helper = |program: &Program| Helper { source: program.source.locate(folder), protocol: Protocol::Testlib };
    let validators = &assets.validators;
    let mut puzzle = PuzzleDraft::new(context.name_of(folder), folder.to_owned());
    puzzle.title = names.first().map(|name| escape::prose(&name.value));
    puzzle.rules.limits = limits_of(testset).map_err(invalid)?;
    puzzle.rules.checkers = assets.checker.iter().map(helper).collect();
    puzzle.rules.interactor = assets.interactor.as_ref().map(helper);
    puzzle.rules.defines = vec![Define { name: ONLINE_JUDGE.to_owned(), value: None }];
    puzzle.authoring.package_validators =
        validators.iter().map(|program| Validator::of_package(program.source.locate(folder))).collect();
    puzzle.cases = cases_of(testset)?;
    puzzle.rules.comparison.spacing = Spacing::Tokens;
    check_count(assets.solutions.len(), MOST_SOLUTIONS, "solution").map_err(invalid)?;
    scoring::add(&mut puzzle, testset, judging.points_are_percent).map_err(invalid)?;
    puzzle.rules.external_source.grader = solutions::grader(&files, folder);
    for program in assets.solutions.iter() {
        puzzle.solutions.push(solutions::read(program, &puzzle, testset, context.languages)?);
    }
    let main = assets.solutions.iter().position(|program| program.tag == "main");
    puzzle.authoring.reference = main.map(|index| puzzle.solutions[index].name.clone());
    for program in validators.iter().chain(&assets.checker) {
        puzzle.authoring.helper_tests.extend(cases::helper_tests(program, folder).map_err(invalid)?);
    }
    // testlib computes its seed from all the arguments, so an extra argument gives another input of the same kind.
    let calls = testset.tests.iter().filter_map(|test| cases::generator_call(test, &files, folder));
    puzzle.authoring.seeded_calls = calls.map(GeneratorCall::with_seed).collect();

    let [input, output] =
        [&judging.input_file, &judging.output_file].map(|name| parse_file_name(name).map_err(invalid));
    puzzle.rules.file_names = NamedFiles { input: input?, output: output? };
    if puzzle.rules.interactor.is_some() && !puzzle.rules.file_names.are_streams() {
        puzzle.unsupported = Some("interaction through named files is not supported".to_owned());
    } else if judging.run_count.is_some_and(|runs| runs > 1) {
        puzzle.unsupported = Some("Polygon's multi-pass problems are not supported yet".to_owned());
    }
    for other in judging.testset.iter().filter(|other| !std::ptr::eq(*other, testset)) {
        let (name, cases) = (escape::line(&other.name), cases_of(other)?);
        let mut extra_tags = assets.solutions.iter().flat_map(|program| program.extra_tags.iter());
        let has_own_rules = (other.time_limit, other.memory_limit) != (testset.time_limit, testset.memory_limit)
            || extra_tags.any(|extra| extra.testset.as_ref() == Some(&other.name));
        if has_own_rules && !cases.is_empty() {
            let cause = format!(
                "the testset `{name}` has limits or tags of its own, so it cannot be judged with `{}`; remove it",
                escape::line(&testset.name)
            );
            unusable::add(&mut puzzle, &manifest, &cause, context.places);
        } else {
            puzzle.cases.extend(cases.into_iter().map(|case| Case { name: format!("{name}/{}", case.name), ..case }));
        }
    }
    let missing = puzzle.cases.iter().filter(|case| !case.input.exists()).count();
    if missing > 0 {
        puzzle.warnings.push(format!("{} lacks {}; a full package has them all", puzzle.name, count(missing, "test")));
    }
    puzzle.strays = cases::unlisted_files(&puzzle.cases)?;
    Ok(puzzle)
}

fn limits_of(testset: &Testset) -> Result<Limits, String> {
    let time = parse_time(&format!("{}ms", testset.time_limit))?;
    Ok(Limits::new(time, parse_size(&format!("{}B", testset.memory_limit))?, None))
}

impl SourceFile {
    /// The file's type, such as `cpp.g++17` or `python.pypy3-64`, says how it is built.
    fn locate(&self, folder: &Path) -> Source {
        let is_python2 = ["python.2", "python.pypy2"].iter().any(|kind| self.kind.starts_with(kind));
        let recipe = if is_python2 { Recipe::Language("python2".to_owned()) } else { Recipe::Detect };
        let standard = match self.kind.rsplit_once("++").map(|(_, year)| year) {
            Some(year @ ("11" | "14" | "17" | "20")) => Some(format!("gnu++{year}")),
            Some("23") => Some("gnu++2b".to_owned()),
            _ => self.kind.starts_with("cpp.ms").then(|| "gnu++17".to_owned()),
        };
        let build_options =
            BuildOptions { standard, prefers_pypy: self.kind.contains("pypy"), ..BuildOptions::default() };
        Source { recipe, build_options, ..Source::at(folder.join(&self.path)) }
    }
}
