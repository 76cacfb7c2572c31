//! FastOlympicCoding, a plug-in for Sublime Text.

use std::path::Path;

use serde::Deserialize;

use super::{Problem, SIZE_LIMIT, parse};
use crate::error::Result;
use crate::files;
use crate::puzzle::EmbeddedCase;

#[derive(Deserialize)]
struct Test {
    test: String,
    /// Each output that the user has accepted.
    #[serde(default)]
    correct_answers: Vec<String>,
}

pub fn read(path: &Path) -> Result<Problem> {
    let tests: Vec<Test> = parse(&files::read_string(path, SIZE_LIMIT)?, path, "FastOlympicCoding")?;
    let case = |Test { test, correct_answers }| {
        let mut answers = correct_answers.into_iter().filter(|answer| !answer.trim().is_empty());
        EmbeddedCase { input: test, answer: answers.next(), other_answers: answers.collect() }
    };
    Ok(Problem { tests: tests.into_iter().map(case).collect(), ..Problem::default() })
}
