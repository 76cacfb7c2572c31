//! The checker against outputs that are known to be wrong, or right.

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
use crate::text::units::{GIB, count};

/// Each with what it is called, and on how many cases it is tried.
const JUNK: [(&str, &[u8], usize); 3] = [
    ("an empty output", b"", 20),
    ("junk as the output", b"qwerty zxcv ~!@ #$% asdf\nlorem ipsum {}\n", 4),
    ("bytes that are no text as the output", b"\x01\xff\xfe\x80 \x7f\xc3\x28\x02\n", 2),
];

pub fn misjudged_probes(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    let can_be_asked =
        subject.has_plain_checker() || puzzle.rules.checkers.is_empty() && puzzle.rules.interactor.is_none();
    let helper_tests = Vec::from_iter(
        puzzle
            .authoring
            .helper_tests
            .iter()
            .filter(|_| can_be_asked)
            .filter_map(|probe| Some((probe, probe.output.as_ref()?))),
    );
    subject.each(&helper_tests, |worker, (HelperTest { case, is_valid, .. }, output)| {
        let output = files::read_bytes(output, Decoding::Raw, GIB)?;
        let result = CaseResult::of(subject.evaluator().check_output(worker, &Trial::apart(case), output)?, &case.name);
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
    let mut cases = Vec::from_iter(subject.distinct_cases().into_iter().map(|index| &puzzle.cases[index]));
    // With an interactor, the checker reads what that wrote, and never a solution's output.
    cases.retain(|case| {
        subject.has_plain_checker()
            && puzzle.rules.interactor.is_none()
            && (case.answer.is_some() || !puzzle.rules.needs_answers())
    });
    let mut findings = Vec::new();
    for (name, junk, most) in JUNK {
        let spread = Vec::from_iter(cases.iter().step_by(cases.len().div_ceil(most).max(1)));
        let accepted = AtomicUsize::new(0);
        let mut found = subject.each(&spread, |worker, case| {
            let trial = Trial::apart(case);
            let result = CaseResult::of(subject.evaluator().check_output(worker, &trial, junk.to_vec())?, &case.name);
            // An empty answer may also be no more than a file that has to be there.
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
        // On some cases any output may be right, and on many an empty one. On all, junk never is.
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
