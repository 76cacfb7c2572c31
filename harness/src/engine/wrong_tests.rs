//! Names the wrong test in the failures that a report shows, where an input holds many tests.

use std::io::Read;
use std::time::{Duration, Instant};

use super::{Engine, Entrant};
use crate::judging::{FailedCase, TestNumber, Trial, Worker, head};
use crate::report::{CaseResult, SolutionReport};
use crate::scoring::Verdict;
use crate::text::MIB;

/// A report shows about this many failures in full.
const MOST_FAILURES: usize = 12;
const MOST_FAILURES_EACH: usize = 3;
/// The search takes a few more runs. For a slow or large case, that is left to `judge why`.
const SLOWEST_RUN_MS: f64 = 400.0;
const LARGEST_INPUT: u64 = 2 * MIB;
const TIME: Duration = Duration::from_secs(5);
const WITNESSES: usize = 3;

impl Engine {
    pub(super) fn name_wrong_tests(&self, entrants: &[Entrant], solutions: &mut [SolutionReport]) {
        let mut failures = Vec::new();
        for (at, solution) in solutions.iter().enumerate().filter(|(_, solution)| !solution.ok) {
            let is_worth_it = |result: &&CaseResult| {
                [Verdict::Wa, Verdict::Re].contains(&result.verdict) && result.ran && result.cpu_ms < SLOWEST_RUN_MS
            };
            let results = solution.surprises().filter(is_worth_it).take(MOST_FAILURES_EACH);
            let cases = results.filter_map(|result| solution.cases.iter().position(|own| own.case == result.case));
            failures.extend(cases.enumerate().map(|(turn, case)| (turn, at, case)));
        }
        failures.sort_unstable();
        failures.truncate(MOST_FAILURES);
        let deadline = Instant::now() + TIME;
        let found = self.workers.map(&failures, |worker, &(_, at, case)| {
            wrong_test(worker, entrants[at], case, &solutions[at].cases[case], deadline)
        });
        for (&(_, at, case), found) in failures.iter().zip(found.unwrap_or_default()) {
            if let Some(((number, input), evidence)) = found.zip(solutions[at].cases[case].evidence.as_mut()) {
                (evidence.test, evidence.input) = (Some(number), Some(input));
            }
        }
    }
}

fn read_if_small(stream: impl Read) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    let size = stream.take(LARGEST_INPUT).read_to_end(&mut bytes).ok()?;
    ((size as u64) < LARGEST_INPUT).then_some(bytes)
}

/// Returns the test, and the start of its input.
fn wrong_test(
    worker: &mut Worker,
    Entrant { puzzle, solution, .. }: Entrant,
    case: usize,
    result: &CaseResult,
    deadline: Instant,
) -> Option<(TestNumber, String)> {
    let (evaluator, program) = (&puzzle.evaluator, solution.program.as_ref().ok()?);
    let trial = Trial::standalone(&evaluator.puzzle.cases[case]);
    let input = read_if_small(trial.open_input(evaluator.puzzle).ok()?)?;
    let answer = read_if_small(trial.open_answer(evaluator.puzzle).ok()?)?;
    let failed = FailedCase {
        evaluator,
        program,
        trial,
        input: &input,
        answer: &answer,
        is_wrong_answer: result.verdict == Verdict::Wa,
        wrong_line: result.mismatch.as_ref().map(|mismatch| mismatch.line),
        witnesses: WITNESSES,
        deadline,
    };
    let wrong = failed.first_wrong_test(worker)?;
    Some((TestNumber { index: wrong.index + 1, of: wrong.count() }, head(&mut wrong.text())))
}
