//! cargo-compete's `testcases/NAME.yml`: a problem's cases, its time limit and its way of comparing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use crate::compare::{Comparison, Numbers, Spacing, Tolerance};
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::{Case, CaseNames, CaseOptions, EmbeddedCase, PuzzleDraft};
use crate::text::{MIB, escape, parse_time, some_of, time_from_seconds};

const LIMITS: yaml::YamlLimits = yaml::YamlLimits { bytes: 64 * MIB, values: 5_000_000 };

#[derive(Deserialize)]
struct Suite {
    #[serde(rename = "type")]
    kind: SuiteType,
    timelimit: Option<String>,
    #[serde(rename = "match", default)]
    matching: Value,
    #[serde(default)]
    cases: Vec<Sample>,
    #[serde(default)]
    extend: Vec<Extension>,
    #[serde(flatten)]
    unknown: BTreeMap<String, Value>,
}

#[derive(Deserialize)]
enum SuiteType {
    Batch,
    Interactive,
    Unsubmittable,
}

#[derive(Deserialize)]
struct Sample {
    name: Option<String>,
    #[serde(rename = "in")]
    input: String,
    out: Option<String>,
    #[serde(rename = "match", default)]
    matching: Value,
    #[serde(flatten)]
    unknown: BTreeMap<String, Value>,
}

/// More cases, in a folder.
#[derive(Deserialize)]
struct Extension {
    #[serde(rename = "type")]
    kind: String,
    path: Option<String>,
    #[serde(rename = "in")]
    input: Option<String>,
    out: Option<String>,
    #[serde(flatten)]
    unknown: BTreeMap<String, Value>,
}

pub fn is_suite(path: &Path) -> bool {
    ["yml", "yaml"].contains(&files::ending(path).as_str()) && !path.is_dir()
}

/// Tells a cargo-compete file from a repository's other YAML files, by its content.
pub fn seems_to_be_suite(path: &Path) -> bool {
    let is_its_type = |line: &str| ["type: Batch", "type: Interactive"].contains(&line.trim_end());
    files::read_string(path, LIMITS.bytes).is_ok_and(|text| text.lines().any(is_its_type))
}

/// Gives the puzzle the file's cases and settings, and returns the folders that it names for more cases.
pub fn read(puzzle: &mut PuzzleDraft, path: &Path) -> Vec<PathBuf> {
    let suite = files::read_string(path, LIMITS.bytes).and_then(|text| {
        let suite: Suite = serde_saphyr::from_str_with_options(&text, LIMITS.options()).map_err(|error| {
            Error::invalid(path, LIMITS.limit_message(&error).unwrap_or_else(|| error.without_snippet().to_string()))
        })?;
        suite.apply(puzzle, path).map_err(|cause| Error::invalid(path, cause))
    });
    suite.unwrap_or_else(|error| {
        puzzle.add_fault(path, error);
        Vec::new()
    })
}

impl Suite {
    fn apply(self, puzzle: &mut PuzzleDraft, path: &Path) -> Result<Vec<PathBuf>, String> {
        if let Some(limit) = &self.timelimit {
            log::debug!("{} sets the time limit {limit}, unless the puzzle's table has one", path.display());
            puzzle.rules.limits.time = time_limit(limit)?;
        }
        let has_own_judge = !puzzle.rules.compares_outputs();
        match self.kind {
            SuiteType::Interactive if puzzle.rules.interactor.is_none() => {
                puzzle.unsupported = Some("it is interactive, and judge.toml gives it no `interactor`".to_owned());
            }
            SuiteType::Batch if !has_own_judge && self.matching.get("Checker").is_some() => {
                puzzle.unsupported =
                    Some("its checker is a shell command; give it a `checker` in judge.toml".to_owned());
            }
            SuiteType::Batch if !has_own_judge => {
                puzzle.rules.comparison = comparison(&self.matching, puzzle.rules.comparison)?
            }
            SuiteType::Batch | SuiteType::Interactive | SuiteType::Unsubmittable => {}
        }

        let mut unused = BTreeSet::new();
        unused.extend(keys_with_values(&self.unknown));
        for (number, sample) in (1..).zip(self.cases) {
            unused.extend(keys_with_values(&sample.unknown).map(|key| format!("{key} of a single case")));
            let own = (!sample.matching.is_null())
                .then(|| comparison(&sample.matching, puzzle.rules.comparison))
                .transpose()?;
            let answer = sample.out.as_ref().map(|_| path.to_owned());
            let embedded = Some(EmbeddedCase { input: sample.input, answer: sample.out, other_answers: Vec::new() });
            let options = Some(Arc::new(CaseOptions { comparison: own, embedded, ..CaseOptions::default() }));
            let name = sample.name.filter(|name| !name.is_empty()).map_or_else(|| number.to_string(), escape::line);
            log::debug!("{} holds the case {name}, in cargo-compete's format", path.display());
            puzzle.cases.push(Case { name, input: path.to_owned(), answer, options });
        }
        let mut folders = Vec::new();
        for extension in self.extend {
            unused.extend(keys_with_values(&extension.unknown).map(|key| format!("{key} under `extend`")));
            let (Some(folder), Some(input), Some(answer)) = (extension.path, extension.input, extension.out) else {
                unused.insert(format!("the extension `{}`", extension.kind));
                continue;
            };
            let names = CaseNames::new(input.trim_start_matches('/'), answer.trim_start_matches('/'));
            // If these patterns cannot be used, the files that only they would pair are reported later.
            puzzle.case_folder.names = puzzle.case_folder.names.take().or(names.ok());
            folders.push(files::normalized(&path.with_file_name("").join(folder)));
        }
        if !unused.is_empty() {
            let cause = format!(
                "the judge cannot use {}; remove that, and put any further cases in the folder beside this file",
                some_of(unused.into_iter().map(escape::line))
            );
            puzzle.add_fault(path, Error::invalid(path, cause));
        }
        Ok(folders)
    }
}

/// One time, or a sum such as `2s 500ms` in which each part has its unit.
fn time_limit(text: &str) -> Result<Duration, String> {
    parse_time(text).or_else(|fault| {
        let part = |part: &str| parse_time(part).ok().filter(|_| part.ends_with(char::is_alphabetic));
        let sum = text.split_whitespace().map(part).sum::<Option<Duration>>();
        sum.filter(|sum| time_from_seconds(sum.as_secs_f64()).is_some()).ok_or(fault)
    })
}

fn keys_with_values(map: &BTreeMap<String, Value>) -> impl Iterator<Item = String> {
    map.iter().filter(|(_, value)| !value.is_null()).map(|(key, _)| format!("`{key}`"))
}

/// `Lines` is cargo-compete's default, so it does not change the `usual` comparison.
fn comparison(matching: &Value, usual: Comparison) -> Result<Comparison, String> {
    match (matching.as_str(), matching.get("Float")) {
        (Some("Lines"), _) => Ok(usual),
        (Some("Exact"), _) => Ok(Comparison { spacing: Spacing::Exact, ..usual }),
        (Some("SplitWhitespace"), _) => Ok(Comparison { spacing: Spacing::Tokens, ..usual }),
        (_, Some(errors)) => {
            let error = |key: &str| match &errors[key] {
                Value::Null => Ok(0.0),
                given => given
                    .as_f64()
                    .filter(|error| *error >= 0.0)
                    .ok_or_else(|| format!("`{key}` is {given}, not a tolerance")),
            };
            let tolerance = Tolerance {
                absolute: error("absolute_error")?,
                relative: error("relative_error")?,
                numbers: Numbers::Decimal,
            };
            Ok(Comparison { tolerance: Some(tolerance), ..usual })
        }
        _ if matching.is_null() => Ok(usual),
        _ => Err(format!("`match` is {matching}; the judge knows Lines, Exact, SplitWhitespace and Float")),
    }
}
