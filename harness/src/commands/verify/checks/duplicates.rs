//! Finds cases that have the same input.

use std::collections::HashMap;

use super::Subject;
use crate::cache::Digest;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::Result;
use crate::files;
use crate::judging::Trial;

/// Cases that share one file are not reported, since that is done on purpose.
pub fn same_inputs(subject: &Subject) -> Result<Vec<Finding>> {
    let (puzzle, cases) = (subject.puzzle, subject.distinct_cases());
    let digests = subject.engine.workers.map(&cases, |_, case| {
        let options = case.options.as_ref().map(|options| (&options.args, &options.files));
        let mut input = Trial::standalone(case).open_input(puzzle).ok()?;
        let options = options.filter(|(args, files)| !args.is_empty() || files.is_some());
        Some(Digest::default().add_value(options).add_stream(&mut input).ok()?.finish())
    })?;
    let (mut firsts, mut findings) = (HashMap::new(), Vec::new());
    for (case, digest) in cases.into_iter().zip(digests).filter_map(|(case, digest)| Some((case, digest?))) {
        let first = *firsts.entry(digest).or_insert(case);
        if first.name != case.name && (case.embedded().is_some() || !files::is_same(&first.input, &case.input)) {
            let message = format!("it is a duplicate of {}, with the same input", first.name);
            findings.push(Level::Note.finding(message).on_case(&case.name));
        }
    }
    Ok(findings)
}
