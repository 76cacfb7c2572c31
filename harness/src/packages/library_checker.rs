//! Library Checker's problems. Their cases are generated, and then checked against stored hashes.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use toml::Value;

use super::check_count;
use super::submission::{detect, submission};
use crate::cases::ReaderContext;
use crate::config::{self, Languages};
use crate::error::{Error, Result};
use crate::files::{self, Decoding};
use crate::puzzle::{
    BuildOptions, Case, GeneratorCall, Grader, Helper, Limits, Protocol, PuzzleDraft, Solution, Source, Validator,
};
use crate::scoring::ExpectRule;
use crate::scoring::Verdict::{Mle, Ole, Re, Tle, Wa};
use crate::text::{GIB, MIB, escape, folder_name, some_of, time_from_seconds, without_ending};

const MANIFEST: &str = "info.toml";
const HASHES: &str = "hash.json";
const HEADER: &str = "params.h";
const REFERENCE: &str = "correct.cpp";

const MOST_CASES: usize = 10_000;

/// Library Checker's own script gives generators and verifiers no time limit.
const HELPER_TIME: Duration = Duration::from_secs(120);

#[derive(Deserialize)]
struct InfoToml {
    title: Option<String>,
    timelimit: f64,
    checker: Option<String>,
    verifier: Option<String>,
    #[serde(default)]
    tests: Vec<ListedTests>,
    #[serde(default)]
    solutions: Vec<ListedSolution>,
    #[serde(default)]
    params: toml::Table,
}

#[derive(Deserialize)]
struct ListedTests {
    name: String,
    number: usize,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ListedSolution {
    name: String,
    expect: String,
    allow_wa: bool,
    allow_re: bool,
    allow_tle: bool,
    function: bool,
}

pub fn owns(folder: &Path) -> bool {
    folder.join(MANIFEST).is_file() && ["gen", "sol"].iter().any(|name| folder.join(name).is_dir())
}

pub fn read(folder: &Path, context: &ReaderContext) -> Result<PuzzleDraft> {
    let manifest = folder.join(MANIFEST);
    let invalid = |cause: String| Error::invalid(&manifest, cause);
    let info: InfoToml = toml::from_str(&files::read_string(&manifest, MIB)?)
        .map_err(|error| invalid(config::toml_message(&error).to_owned()))?;
    let time = time_from_seconds(info.timelimit)
        .ok_or_else(|| invalid(format!("{} is not a valid time limit", info.timelimit)))?;
    let header = header(&info.params).map_err(invalid)?;
    let mut puzzle = PuzzleDraft::new(context.name_of(folder), folder.to_owned());
    puzzle.rules.decoding = Decoding::Raw;
    let written = files::read_string(&folder.join(HEADER), MIB);
    if written.is_ok_and(|written| macro_values(&written) != macro_values(&header)) {
        let cause = "its values differ from those in info.toml, and the compiler would use them; remove it";
        return Err(Error::invalid(&folder.join(HEADER), cause));
    }

    let common = folder.ancestors().skip(1).take(3).map(|above| above.join("common")).find(|common| common.is_dir());
    let build_options = BuildOptions {
        standard: Some("c++17".to_owned()),
        include_folders: Vec::from_iter(common),
        header: Some((HEADER.to_owned(), header)),
        ..BuildOptions::default()
    };
    let source = |path: &str| Source { build_options: build_options.clone(), ..Source::at(folder.join(path)) };
    puzzle.title = info.title.as_deref().map(escape::prose);
    puzzle.rules.limits = Limits { counts_sleep: true, ..Limits::new(time, GIB, None) };
    puzzle.rules.helper_limits.run.time = HELPER_TIME;
    let checker = source(info.checker.as_deref().unwrap_or("checker.cpp"));
    puzzle.rules.checkers = vec![Helper { source: checker, protocol: Protocol::LibraryChecker }];
    puzzle.authoring.package_validators =
        vec![Validator::of_package(source(info.verifier.as_deref().unwrap_or("verifier.cpp")))];

    let total = info.tests.iter().map(|tests| tests.number).fold(0, usize::saturating_add);
    check_count(total, MOST_CASES, "case").map_err(invalid)?;
    for tests in &info.tests {
        add_cases(&mut puzzle, tests, source(&format!("gen/{}", tests.name)));
    }
    add_hashes(&mut puzzle, &folder.join(HASHES))?;

    let reference = ListedSolution { name: REFERENCE.to_owned(), ..ListedSolution::default() };
    for listed in [&reference].into_iter().chain(info.solutions.iter().filter(|listed| listed.name != REFERENCE)) {
        puzzle.solutions.push(solution(listed, source(&format!("sol/{}", listed.name)), folder, context.languages)?);
    }
    puzzle.authoring.reference = Some(REFERENCE.to_owned());
    Ok(puzzle)
}

fn header(params: &toml::Table) -> Result<String, String> {
    let line = |(name, value): (&String, &Value)| match value {
        Value::Integer(whole) => Ok(format!("#define {name} (long long){whole}\n")),
        Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
        Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
        _ => Err(format!("the parameter {name} is not a number or a string")),
    };
    params.iter().map(line).collect()
}

/// Numbers are parsed, because Library Checker's script may format a fraction differently.
fn macro_values(header: &str) -> HashMap<&str, Result<f64, &str>> {
    let macros = header.lines().filter_map(|line| line.strip_prefix("#define ")?.split_once(' '));
    macros.map(|(name, value)| (name, value.parse().map_err(|_| value))).collect()
}

/// `random.cpp` gives `random_00` and so on, and `example.in` stands for `example_00.in` and so on.
fn add_cases(puzzle: &mut PuzzleDraft, ListedTests { name, number }: &ListedTests, source: Source) {
    let (generator, is_stored) = (Arc::new(source), files::ending(name.as_ref()) == "in");
    let call = |seed: String| GeneratorCall { generator: Arc::clone(&generator), args: vec![seed], file: None };
    for index in 0..*number {
        let name = format!("{}_{index:02}", escape::line(without_ending(name)));
        puzzle.cases.push(if is_stored {
            let mut case = Case { input: generator.path.with_file_name(format!("{name}.in")), name, ..Case::default() };
            case.take_answer_from_reference();
            case
        } else {
            Case::generated(name, call(index.to_string()))
        });
    }
    puzzle.authoring.seeded_calls.extend((!is_stored && name.contains("random")).then(|| call("{seed}".to_owned())));
}

fn add_hashes(puzzle: &mut PuzzleDraft, path: &Path) -> Result<()> {
    if !path.exists() {
        let name = &puzzle.name;
        puzzle.warnings.push(format!("{name} has no {HASHES}, so its cases cannot be checked against the site's"));
        return Ok(());
    }
    let mut hashes: BTreeMap<String, String> =
        serde_json::from_str(&files::read_string(path, 16 * MIB)?).map_err(|error| Error::invalid(path, error))?;
    for case in &mut puzzle.cases {
        let [input, answer] = ["in", "out"].map(|ending| hashes.remove(&format!("{}.{ending}", case.name)));
        let fault = format!("{} has no hashes for {}", escape::path(path), case.name);
        let options = case.options_mut();
        match (input.zip(answer), &mut options.recipe) {
            (Some((input, answer)), Some(recipe)) => recipe.hashes = Some([input, answer]),
            _ => options.fault = Some(fault),
        }
    }
    if !hashes.is_empty() {
        let names = some_of(hashes.into_keys().map(escape::line));
        let fault = format!("{HASHES} lists files that {MANIFEST} does not generate: {names}");
        puzzle.cases.push(Case::faulty(HASHES.to_owned(), path.to_owned(), fault));
    }
    Ok(())
}

fn solution(listed: &ListedSolution, mut source: Source, folder: &Path, languages: &Languages) -> Result<Solution> {
    if listed.function {
        let parts = files::entries(&folder.join("grader"))?.into_iter().map(|path| ("cpp".to_owned(), path)).collect();
        source.grader = Some(Arc::new(Grader::Files { parts, puzzle: folder_name(folder) }));
    }
    // Library Checker's script reports a run that exceeds any other limit as a crash.
    let kinds = [
        ("WA", listed.allow_wa, &[Wa][..]),
        ("RE", listed.allow_re, &[Re, Mle, Ole]),
        ("TLE", listed.allow_tle, &[Tle]),
    ];
    let required = match kinds.iter().find(|(name, ..)| *name == listed.expect) {
        Some((.., verdicts)) => verdicts,
        None if ["", "AC"].contains(&listed.expect.as_str()) => &[][..],
        None => {
            let cause = format!("`expect` is WA, TLE or RE, not `{}`", listed.expect);
            return Err(Error::invalid(&folder.join(MANIFEST), cause));
        }
    };
    let allowed = kinds.iter().filter(|(_, is_allowed, _)| *is_allowed).flat_map(|(.., verdicts)| *verdicts);
    let allowed = Vec::from_iter(allowed.chain(required).copied());
    let language = detect(&source.path, languages)?;
    let expect = Vec::from_iter((!allowed.is_empty()).then(|| ExpectRule::permitting(&allowed, required)));
    Ok(Solution { expect, ..submission(escape::line(&listed.name), source, language) })
}
