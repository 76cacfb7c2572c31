//! Finds the first wrong test of the case, and whether it fails alone.

use std::time::Duration;

use super::finding::{Finding, Kind, Notes, WrongTest};
use super::subject::{Attempt, Build, Subject};
use crate::judging::{Alone, Example, FailedCase, TestNumber};
use crate::scoring::Verdict;
use crate::text::{count, grouped};

const WITNESSES: usize = 8;

/// With this many tests, an answer has one line for each by design, and not by chance.
const ENOUGH_TESTS: usize = 20;

/// Returns a smaller input that fails. `whole` is a run on the whole case.
pub fn look(subject: &Subject, build: &Build, whole: &Attempt, notes: &mut Notes) -> Option<Example> {
    subject.engine.progress.begin("looking for the wrong test", None);
    let failed = FailedCase {
        evaluator: &build.evaluator,
        program: &build.program,
        trial: subject.trial(),
        input: &subject.whole.input,
        answer: subject.whole.answer.as_deref().unwrap_or_default(),
        is_wrong_answer: whole.judgement.verdict() == Verdict::Wa,
        wrong_line: whole.judgement.mismatch.as_ref().map(|mismatch| mismatch.line),
        witnesses: WITNESSES,
        deadline: subject.deadline,
    };
    let (wrong, alone) = subject.engine.workers.alone(|worker| {
        let wrong = failed.first_wrong_test(worker)?;
        wrong.run_alone(worker).map(|alone| (wrong, alone))
    })?;
    let (Alone::Fails(example) | Alone::Passes { example, .. }) = &alone;
    match is_confirmed(subject, example) {
        Some(true) => {}
        Some(false) => return None,
        None if example.answer.is_some() && (wrong.is_guessed() || wrong.count() < ENOUGH_TESTS) => {
            let what = if wrong.is_guessed() {
                "the form of the input is a guess"
            } else {
                "which lines belong to which test is a guess"
            };
            notes.doubt = Some(format!(
                "the expected output was cut from the case's answer, and {what}; check it before you save it"
            ));
        }
        None => {}
    }
    notes.passing_input = wrong.passing_input();
    let number = TestNumber { index: wrong.index + 1, of: wrong.count() };
    let name = number.to_string().replacen('t', "T", 1);
    let (mut finding, example) = match alone {
        Alone::Fails(example) => {
            notes.ruled_out.push("something that is left over from an earlier test: it fails alone too".to_owned());
            (Finding::new(Kind::Test, format!("{name} is the first one that fails, and it fails alone too.")), example)
        }
        Alone::Passes { earlier, example } => {
            let earlier = match &Vec::from_iter(earlier.iter().map(|index| grouped(index + 1)))[..] {
                [one] => format!("test {one}"),
                [some @ .., last] if some.len() < 4 => format!("tests {} and {last}", some.join(", ")),
                many => count(many.len(), "earlier test"),
            };
            let message = format!(
                "{name} passes alone, and fails after {earlier}. So a variable is not reset, or some input is left unread.\n\
                 Look at the variables that live longer than one test, such as a visited array, a graph or a best value. \
                 Also check that each test reads all of its input."
            );
            (Finding::new(Kind::State, message), example)
        }
    };
    if notes.doubt.is_some() {
        finding.message += &format!("\nThat the case splits into {} like this is a guess.", count(number.of, "test"));
    }
    let input = String::from_utf8_lossy(&example.input).into_owned();
    notes.add(Finding { test: Some(WrongTest { index: number.index, of: number.of, input }), ..finding });
    Some(example)
}

/// Whether a solution that passes the stored cases passes this part of one too. If it does not, the input was split
/// wrongly. `None` if there is no such solution.
fn is_confirmed(subject: &Subject, example: &Example) -> Option<bool> {
    example.answer.as_ref()?;
    let witness = subject.passing_solution(|_| true).ok()??;
    let build = (&witness.evaluator, &*witness.solutions[0].1);
    let attempt = subject.engine.workers.alone(|worker| subject.run(worker, build, example, Duration::MAX)).ok()?;
    let verdict = attempt.judgement.verdict();
    [Verdict::Ac, Verdict::Wa, Verdict::Re].contains(&verdict).then_some(verdict == Verdict::Ac)
}
