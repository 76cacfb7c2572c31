//! Tries a C or C++ solution with `long long` in place of `int`. No run-time check notices a number that is cut short
//! when it is read or assigned.

use super::finding::{Finding, Kind};
use super::subject::{Builds, Subject};
use crate::build::Variant;
use crate::error::Result;
use crate::judging::Example;
use crate::scoring::Verdict;

pub fn look(subject: &Subject, builds: &Builds, example: &Example) -> Result<Option<Finding>> {
    if !builds.is_c() || example.answer.is_none() || !subject.has_time() {
        return Ok(None);
    }
    subject.engine.progress.begin("trying wider integers", None);
    let Ok(build) = subject.build(subject.variant(Variant::WideIntegers))? else { return Ok(None) };
    let passes = subject.run_alone(&build, example)?.judgement.verdict() == Verdict::Ac;
    let message = "A number does not fit in an `int`: this input passes when every `int` is changed to `long long`.\n\
                   Look for an `int` that is read from the input, or that is given the result of a product or a sum.";
    Ok(passes.then(|| Finding::new(Kind::Overflow, message)))
}
