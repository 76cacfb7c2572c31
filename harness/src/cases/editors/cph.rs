//! Competitive Programming Helper, an extension for VS Code.

use std::path::Path;

use serde::Deserialize;

use super::{Problem, SIZE_LIMIT, parse, test};
use crate::error::Result;
use crate::files;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ProblemFile {
    name: Option<String>,
    tests: Vec<Test>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

pub fn read(path: &Path) -> Result<Problem> {
    let file: ProblemFile = parse(&files::read_string(path, SIZE_LIMIT)?, path, "CPH")?;
    Ok(Problem {
        title: file.name.filter(|name| !name.starts_with("Local: ")),
        time_ms: file.time_limit,
        memory_mib: file.memory_limit,
        needs_checker: file.custom_checker_path.is_some_and(|path| !path.is_empty()),
        needs_interactor: file.interactive == Some(true),
        ..with_tests(file.tests)
    })
}

/// The file of CPH 3.
pub fn read_only_tests(path: &Path) -> Result<Problem> {
    parse(&files::read_string(path, SIZE_LIMIT)?, path, "CPH").map(with_tests)
}

fn with_tests(tests: Vec<Test>) -> Problem {
    Problem {
        tests: tests.into_iter().map(|Test { input, output }| test(input, output)).collect(),
        ..Problem::default()
    }
}
