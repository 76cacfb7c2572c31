//! Tests the checker on outputs that are known to be wrong or right.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::Subject;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::Result;
use crate::files::{self, Decoding};
use crate::judging::Trial;
use crate::puzzle::HelperTest;
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::text::{GIB, count};

/// Wrong outputs: a description, the bytes, and the most cases to try them on.
const JUNK: [(&str, &[u8], usize); 3] = [
    ("an empty output", b"", 20),
    ("junk as the output", b"qwerty zxcv ~!@ #$% asdf\nlorem ipsum {}\n", 4),
    ("bytes that are not text as the output", b"\x01\xff\xfe\x80 \x7f\xc3\x28\x02\n", 2),
];

pub fn failed_helper_tests(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    if !subject.has_plain_checker() && (!puzzle.rules.checkers.is_empty() || puzzle.rules.interactor.is_some()) {
        return Ok(Vec::new());
    }
    let helper_tests = puzzle.authoring.helper_tests.iter();
    let helper_tests = Vec::from_iter(helper_tests.filter_map(|test| Some((test, test.output.as_ref()?))));
    subject.each(&helper_tests, |worker, (HelperTest { case, is_valid, .. }, output)| {
        let output = files::read_bytes(output, Decoding::Raw, GIB)?;
        let result =
            CaseResult::of(subject.evaluator().check_output(worker, &Trial::standalone(case), output)?, &case.name);
        let message = match (result.verdict, is_valid) {
            (Verdict::Ac, true) | (Verdict::Wa, false) => return Ok(None),
            (Verdict::Ac, false) => "this wrong output is accepted".to_owned(),
            (verdict, _) => format!("this output gets {verdict}: {}", result.message.unwrap_or_default()),
        };
        Ok(Some(Level::Error.finding(message).on_case(&case.name)))
    })
}

pub fn accepts_junk(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    // With an interactor, the checker reads the interactor's output and never the solution's.
    if !subject.has_plain_checker() || puzzle.rules.interactor.is_some() {
        return Ok(Vec::new());
    }
    let mut cases = subject.distinct_cases();
    cases.retain(|case| case.answer.is_some() || !puzzle.rules.needs_answers());
    let mut findings = Vec::new();
    for (name, junk, most) in JUNK {
        let spread = Vec::from_iter(cases.iter().step_by(cases.len().div_ceil(most).max(1)));
        let accepted = AtomicUsize::new(0);
        let mut found = subject.each(&spread, |worker, case| {
            let trial = Trial::standalone(case);
            let result = CaseResult::of(subject.evaluator().check_output(worker, &trial, junk.to_vec())?, &case.name);
            // If the answer is empty, an empty output may be right, or the file may be only a placeholder.
            let may_be_right =
                || junk.is_empty() && trial.read_answer(puzzle).is_ok_and(|answer| answer.trim_ascii().is_empty());
            let message = match result.verdict {
                Verdict::Ac if !may_be_right() && result.score.is_none_or(|score| score.0 != 0.0) => {
                    accepted.fetch_add(1, Relaxed);
                    format!("the checker accepts {name}")
                }
                Verdict::Je => format!("given {name}, {}", result.message.unwrap_or_default()),
                _ => return Ok(None),
            };
            Ok(Some(Level::Warning.finding(message).on_case(&case.name)))
        })?;
        // Any output may be right on some cases, and an empty output on many. But junk is never right on all.
        if !junk.is_empty() && accepted.into_inner() == spread.len() {
            found.iter_mut().for_each(|finding| finding.level = Level::Error);
        }
        let others = found.len().saturating_sub(1);
        findings.extend(found.into_iter().next().map(|first| match others {
            0 => first,
            _ => Finding {
                message: format!("here and on {} of those tried, {}", count(others, "more case"), first.message),
                ..first
            },
        }));
    }
    Ok(findings)
}
