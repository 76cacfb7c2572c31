//! Cases that have the same input.

use std::collections::HashMap;

use super::Subject;
use crate::cache::fingerprint::Digest;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::Result;
use crate::files;
use crate::judging::Trial;

/// Those that are the same file are so on purpose.
pub fn same_inputs(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    let cases = Vec::from_iter(subject.distinct_cases().into_iter().map(|index| &puzzle.cases[index]));
    let digests = subject.engine.workers.map(&cases, |_, case| {
        let options = case.options.as_ref().map(|options| (&options.args, &options.files));
        let mut input = Trial::apart(case).open_input(puzzle).ok()?;
        Some(
            Digest::default()
                .add_value(options.filter(|(args, files)| !args.is_empty() || files.is_some()))
                .add_stream(&mut input)
                .ok()?
                .finish(),
        )
    })?;
    let (mut firsts, mut findings) = (HashMap::new(), Vec::new());
    for (case, digest) in cases.into_iter().zip(digests).filter_map(|(case, digest)| Some((case, digest?))) {
        let first = *firsts.entry(digest).or_insert(case);
        if first.name != case.name && (case.embedded().is_some() || !files::is_same(&first.input, &case.input)) {
            findings.push(
                Level::Note
                    .finding(format!("it is a duplicate of {}, with the same input", first.name))
                    .on_case(&case.name),
            );
        }
    }
    Ok(findings)
}
