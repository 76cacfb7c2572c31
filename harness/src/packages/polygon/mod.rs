//! Polygon packages, unpacked.

mod cases;
mod scoring;
mod solutions;
mod xml;

use std::path::Path;

use quick_xml::DeError;

use crate::cases::context::ReaderContext;
use crate::cases::unusable;
use crate::compare::Spacing;
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::{
    BuildOptions, Case, Define, GeneratorCall, Helper, Limits, NamedFiles, ONLINE_JUDGE, Protocol, PuzzleDraft, Recipe,
    Rules, Source, Validator, parse_file_name,
};
use crate::text::escape;
use crate::text::units::{MIB, count, parse_size, parse_time};
use xml::{File, Problem, Program, Testset};

pub const MANIFEST: &str = "problem.xml";

const SIZE_LIMIT: u64 = 16 * MIB;

/// It keeps a small file from asking for a great many results.
const MOST_SOLUTIONS: usize = 1000;

pub fn read(folder: &Path, setting: &ReaderContext) -> Result<PuzzleDraft> {
    let manifest = folder.join(MANIFEST);
    let invalid = |cause: String| Error::invalid(&manifest, cause);
    let Problem { names, judging, files, assets } =
        quick_xml::de::from_str(&files::read_string(&manifest, SIZE_LIMIT)?).map_err(|error| match error {
            DeError::TooDeeplyNested(limit) => invalid(format!("it is nested deeper than the limit of {limit} levels")),
            error => invalid(error.to_string()),
        })?;
    let mut reader = cases::Reader::new(folder, &judging.testset, &files).map_err(invalid)?;
    let testset = judging.testset.iter().find(|testset| testset.name == "tests").or(judging.testset.first());
    let testset = testset.ok_or_else(|| invalid("it has no testset".to_owned()))?;
    let helper = |program: &Program| Helper { source: program.source.locate(folder), protocol: Protocol::Testlib };
    let validators = &assets.validators.validator;
    let mut puzzle = PuzzleDraft::new(setting.name_of(folder), folder.to_owned());
    puzzle.title = names.name.first().map(|name| escape::prose(&name.value));
    puzzle.rules = Rules {
        limits: limits_of(testset).map_err(invalid)?,
        checkers: assets.checker.iter().map(helper).collect(),
        interactor: assets.interactor.as_ref().map(helper),
        defines: vec![Define { name: ONLINE_JUDGE.to_owned(), value: None }],
        ..Rules::default()
    };
    puzzle.authoring.package_validators =
        validators.iter().map(|program| Validator::of_package(program.source.locate(folder))).collect();
    puzzle.cases = reader.read(testset).map_err(invalid)?;
    puzzle.rules.comparison.spacing = Spacing::Tokens;
    if assets.solutions.solution.len() > MOST_SOLUTIONS {
        return Err(invalid(format!("it has more than the limit of {}", count(MOST_SOLUTIONS, "solution"))));
    }
    scoring::add(&mut puzzle, testset, judging.points_are_percent).map_err(invalid)?;
    puzzle.rules.external_source.grader = solutions::grader(&files, folder);
    for program in &assets.solutions.solution {
        puzzle.solutions.push(solutions::read(program, &puzzle, testset, setting.languages)?);
    }
    let main = assets.solutions.solution.iter().position(|program| program.tag == "main");
    puzzle.authoring.reference = main.map(|index| puzzle.solutions[index].name.clone());
    for program in validators.iter().chain(&assets.checker) {
        puzzle.authoring.helper_tests.extend(cases::helper_tests(program, folder).map_err(invalid)?);
    }
    // testlib makes its seed of all the arguments, so one more gives another input of the same kind.
    let generations = testset.tests.test.iter().filter_map(|test| cases::generator_call(test, &files, folder));
    puzzle.authoring.seeded_calls = generations
        .map(|call| GeneratorCall { args: [call.args, vec!["{seed}".to_owned()]].concat(), ..call })
        .collect();

    let [input, output] =
        [&judging.input_file, &judging.output_file].map(|name| parse_file_name(name).map_err(invalid));
    puzzle.rules.file_names = NamedFiles { input: input?, output: output? };
    if puzzle.rules.interactor.is_some() && !puzzle.rules.file_names.are_streams() {
        puzzle.unsupported = Some("interaction through named files is not supported".to_owned());
    } else if judging.run_count.is_some_and(|runs| runs > 1) {
        puzzle.unsupported = Some("Polygon's multi-pass problems are not supported yet".to_owned());
    }
    for other in judging.testset.iter().filter(|other| !std::ptr::eq(*other, testset)) {
        let (name, cases) = (escape::line(&other.name), reader.read(other).map_err(invalid)?);
        let mut extra_tags = assets.solutions.solution.iter().flat_map(|program| &program.extra_tags.all);
        let has_own_rules = (other.time_limit, other.memory_limit) != (testset.time_limit, testset.memory_limit)
            || extra_tags.any(|extra| extra.testset.as_ref() == Some(&other.name));
        if has_own_rules && !cases.is_empty() {
            let cause = format!(
                "the testset `{name}` has limits or tags of its own, so it cannot be judged with `{}`; remove it",
                escape::line(&testset.name)
            );
            unusable::add(&mut puzzle, &manifest, &cause, setting.places);
        } else {
            puzzle.cases.extend(cases.into_iter().map(|case| Case { name: format!("{name}/{}", case.name), ..case }));
        }
    }
    let name = &puzzle.name;
    match puzzle.cases.iter().filter(|case| !case.input.exists()).count() {
        0 => {}
        missing => {
            puzzle.warnings.push(format!("{name} lacks {}; a full package has them all", count(missing, "test")))
        }
    }
    puzzle.strays = cases::unlisted_files(&puzzle.cases)?;
    Ok(puzzle)
}

fn limits_of(testset: &Testset) -> Result<Limits, String> {
    let time = parse_time(&format!("{}ms", testset.time_limit))?;
    Ok(Limits::new(time, parse_size(&format!("{}B", testset.memory_limit))?, None))
}

impl File {
    /// Its type, such as `cpp.g++17` or `python.pypy3-64`, says how it is built.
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
