//! Checks that each case has an answer, and that the checker accepts it.

use super::Subject;
use crate::commands::verify::finding::{Finding, Level};
use crate::error::Result;
use crate::judging::Trial;
use crate::puzzle::{Case, Protocol};
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::text::count;

/// If at least this many answers are all rejected, the cause is probably the package's design.
const MANY: usize = 3;

pub fn missing(Subject { puzzle, .. }: &Subject) -> Result<Vec<Finding>> {
    let is_missing = |case: &&Case| puzzle.rules.needs_answers() && case.answer.is_none() && case.fault().is_none();
    let cases = puzzle.cases.iter().filter(is_missing);
    Ok(cases.map(|case| Level::Error.finding("it has no answer").on_case(&case.name)).collect())
}

/// A reference that prints nothing makes empty answers, and then passes them.
pub fn all_empty(Subject { puzzle, .. }: &Subject) -> Result<Vec<Finding>> {
    let is_empty = |case: &Case| {
        case.answer.is_some()
            && Trial::standalone(case).read_answer(puzzle).is_ok_and(|answer| answer.trim_ascii().is_empty())
    };
    let passes_silence = puzzle.rules.compares_outputs()
        && puzzle.cases.iter().any(|case| case.recipe().is_some())
        && puzzle.cases.iter().all(is_empty);
    let message = "every answer is empty, so a solution that prints nothing passes";
    Ok(Vec::from_iter(passes_silence.then(|| Level::Error.finding(message))))
}

pub fn rejected(subject: &Subject) -> Result<Vec<Finding>> {
    let puzzle = subject.puzzle;
    if !subject.has_plain_checker() || !puzzle.rules.needs_answers() {
        return Ok(Vec::new());
    }
    let mut cases = subject.distinct_cases();
    cases.retain(|case| case.answer.is_some());
    let findings = subject.each(&cases, |worker, case| {
        let trial = Trial::standalone(case);
        let result =
            CaseResult::of(subject.evaluator().check_output(worker, &trial, trial.read_answer(puzzle)?)?, &case.name);
        let message = match result.verdict {
            Verdict::Ac => return Ok(None),
            Verdict::Wa => "the checker rejects its answer",
            _ => "the checker fails on its answer",
        };
        Ok(Some(Level::Error.finding(format!("{message}: {}", result.message.unwrap_or_default())).on_case(&case.name)))
    })?;
    // In a Kattis package, an answer may hold only what the checker needs, such as the best cost.
    let mut checkers = puzzle.rules.checkers.iter();
    let is_kattis = checkers.all(|one| one.protocol == Protocol::Kattis && one.source.build_options.has_kattis_names);
    if is_kattis && findings.len() == cases.len() && cases.len() >= MANY {
        let (answers, first) = (count(cases.len(), "answer"), &findings[0].message);
        let message = format!("the checker accepts none of its {answers} as an output; on the first, {first}");
        return Ok(vec![Level::Warning.finding(message)]);
    }
    Ok(findings)
}
