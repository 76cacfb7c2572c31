//! Finds the first wrong test in an input that holds many.
//!
//! The program is only ever run on whole, valid inputs that hold some of the tests. So it does not matter how the
//! program reads its input, or when it prints.

mod alone;
mod lines;

use std::ops::Range;
use std::time::Instant;

use super::{Evaluator, Judgement, Outcome, Trial, Worker};
use crate::build::Program;
use crate::compare::compare;
use crate::puzzle::Puzzle;
use crate::spec::{self, Sample, Spec, Tests};
use lines::Lines;

pub use alone::{Alone, Example};

/// How many guesses of the input's form are tried.
const GUESSES: usize = 3;
/// How many lines an earlier test may have left out, and how many tests must then agree with the later lines.
const MOST_MISSING_LINES: usize = 50;
const TESTS_REALIGNED: usize = 8;

/// A case on which a program has failed.
#[derive(Clone, Copy)]
pub struct FailedCase<'a> {
    pub evaluator: &'a Evaluator<'a>,
    pub program: &'a Program,
    pub trial: Trial<'a>,
    pub input: &'a [u8],
    pub answer: &'a [u8],
    /// The output was wrong. Otherwise the program did not end normally.
    pub is_wrong_answer: bool,
    /// The answer's line with the first difference, from 1.
    pub wrong_line: Option<u64>,
    /// How many other tests must be right when run alone, before a guess of the input's form is believed.
    pub witnesses: usize,
    /// No run starts after this.
    pub deadline: Instant,
}

pub struct WrongTest<'a> {
    many: ManyTests<'a>,
    /// Counted from 0.
    pub index: usize,
    /// The index in the answer of the test's first line.
    start: usize,
}

/// Throughout, `None` from a method that runs the program also means that the time is up.
struct ManyTests<'a> {
    case: FailedCase<'a>,
    tests: Tests<'a>,
    is_guessed: bool,
    answer: Lines,
    starts: Option<Vec<usize>>,
}

/// One run on some of the tests.
struct Run {
    input: Vec<u8>,
    judgement: Judgement,
    output: Lines,
}

impl Run {
    fn has_ended(&self) -> bool {
        !matches!(self.judgement.outcome, Outcome::Failed(_))
    }
}

impl<'a> FailedCase<'a> {
    /// `None` unless the input can be split into two tests or more, and the runs leave no doubt about which is wrong.
    pub fn first_wrong_test(self, worker: &mut Worker) -> Option<WrongTest<'a>> {
        let rules = &self.evaluator.puzzle.rules;
        if rules.interactor.is_some() || rules.passes.is_some() || !self.input.trim_ascii().contains(&b'\n') {
            return None;
        }
        let answer = lines::split(self.answer);
        let sample =
            Sample { input: self.input.to_vec(), answer_lines: self.trial.has_answer().then_some(answer.len()) };
        splits(self.evaluator.puzzle, self.input, sample).into_iter().find_map(|(tests, is_guessed)| {
            let starts = lines::starts(&answer, tests.count());
            ManyTests { case: self, tests, is_guessed, answer: answer.clone(), starts }.first_wrong(worker)
        })
    }
}

/// The ways to split an input, each with whether it is a guess. A spec that the user wrote is the only way.
fn splits<'a>(puzzle: &Puzzle, input: &'a [u8], sample: Sample) -> Vec<(Tests<'a>, bool)> {
    let stored = puzzle.authoring.spec.as_deref().and_then(|path| Spec::load(path).ok());
    let stored = stored.filter(|spec| spec.check(input).is_ok());
    let specs = match stored {
        Some(spec) if !spec.is_guessed() => vec![spec],
        stored => stored.into_iter().chain(spec::guesses(&[sample], spec::FILE_NAME.as_ref(), usize::MAX)).collect(),
    };
    let mut found: Vec<(Tests, bool)> = Vec::new();
    for spec in specs {
        let is_new = |tests: &Tests| tests.count() > 1 && found.iter().all(|(known, _)| known.ranges != tests.ranges);
        if found.len() < GUESSES
            && let Some(tests) = spec.split(input).filter(is_new)
        {
            found.push((tests, spec.is_guessed()));
        }
    }
    found
}

impl<'a> ManyTests<'a> {
    fn first_wrong(self, worker: &mut Worker) -> Option<WrongTest<'a>> {
        let (index, start) = self.search(worker)?;
        let is_certain = !self.is_guessed && (self.starts.is_some() || self.is_checked_without_answer());
        let is_sure = is_certain || self.has_witnesses(worker, index)? && !self.may_be_shifted(worker, index, start)?;
        let is_sure = is_sure && self.explains_first_difference(worker, index)?;
        log::debug!("test {} of {} is the first to fail; that is sure: {is_sure}", index + 1, self.tests.count());
        is_sure.then_some(WrongTest { many: self, index, start })
    }

    /// A binary search for the fewest first tests that fail. Returns the last of them, and where its answer starts.
    fn search(&self, worker: &mut Worker) -> Option<(usize, usize)> {
        let (mut passing, mut failing, mut start) = (0, self.tests.count(), 0);
        let mut likely = self.test_of_wrong_line().map_or_else(Vec::new, |index| vec![index + 1, index]);
        while failing - passing > 1 {
            likely.retain(|count| (passing + 1..failing).contains(count));
            let count = likely.pop().unwrap_or(passing.midpoint(failing));
            let run = self.run(worker, 0..count)?;
            if run.has_ended() && (!self.case.is_wrong_answer || self.is_right(worker, &run, 0..count, 0)?) {
                (passing, start) = (count, run.output.len());
            } else {
                failing = count;
            }
        }
        let start = self.starts.as_ref().map_or(start, |starts| starts[passing]);
        // The case may fail only for its blank lines, or not in every run.
        let run = self.run(worker, 0..failing)?;
        let fails = !run.has_ended() || self.case.is_wrong_answer && !self.is_right(worker, &run, 0..failing, 0)?;
        (fails && run.has_ended() == self.case.is_wrong_answer).then_some((passing, start))
    }

    fn test_of_wrong_line(&self) -> Option<usize> {
        let line = self.wrong_line()?;
        Some(self.starts.as_ref()?.partition_point(|&start| start <= line) - 1)
    }

    /// The index in `answer` of the first line that differs.
    fn wrong_line(&self) -> Option<usize> {
        let before = self.case.answer.split(|&byte| byte == b'\n').take(self.case.wrong_line? as usize - 1);
        Some(before.filter(|line| !line.trim_ascii().is_empty()).count())
    }

    /// A program that prints too much at the end of every input fails on its first test alone. That test is not where
    /// the case goes wrong. So a difference after the test's own lines counts only if the test printed more lines.
    fn explains_first_difference(&self, worker: &mut Worker, wrong: usize) -> Option<bool> {
        let is_own_line = |line: &usize| self.starts.as_ref().is_some_and(|starts| *line < starts[wrong + 1]);
        let Some(line) = self.wrong_line().filter(|line| !is_own_line(line)) else { return Some(true) };
        let count = self.tests.count();
        let printed = self.run(worker, 0..wrong + 1)?.output.len();
        if line > printed || self.starts.is_none() || wrong + 1 == count {
            return Some(line <= printed);
        }
        Some(printed + self.run(worker, wrong + 1..count)?.output.len() == self.run(worker, 0..count)?.output.len())
    }

    /// Whether other tests give their own part of the answer when each is run alone, as the rows of one test would not.
    fn has_witnesses(&self, worker: &mut Worker, wrong: usize) -> Option<bool> {
        let (before, after) = (wrong.min(self.case.witnesses), self.tests.count() - wrong - 1);
        let after = after.min(self.case.witnesses.min(3).saturating_sub(before));
        if !self.first_pass_alone(worker, before)? {
            return Some(false);
        }
        if self.last_pass_alone(worker, after, &self.answer)? {
            return Some(true);
        }
        // The later tests may be wrong too. They are still tests if each prints alone what it printed in the case.
        let whole = self.run(worker, 0..self.tests.count())?;
        Some(if whole.has_ended() { self.last_pass_alone(worker, after, &whole.output)? } else { before >= 2 })
    }

    fn first_pass_alone(&self, worker: &mut Worker, count: usize) -> Option<bool> {
        let mut start = 0;
        for index in 0..count {
            let run = self.run(worker, [index])?;
            if !self.is_right(worker, &run, index..index + 1, start)? {
                return Some(false);
            }
            start += run.output.len();
        }
        Some(true)
    }

    fn last_pass_alone(&self, worker: &mut Worker, count: usize, mut expected: &[Vec<u8>]) -> Option<bool> {
        for index in (0..self.tests.count()).rev().take(count) {
            let run = self.run(worker, [index])?;
            let own;
            (expected, own) = expected.split_at(expected.len().saturating_sub(run.output.len()));
            if !self.accepts(worker, &run, own)? {
                return Some(false);
            }
        }
        Some(true)
    }

    /// If the test before printed too few lines, the first difference is in the lines of the next test.
    fn may_be_shifted(&self, worker: &mut Worker, wrong: usize, start: usize) -> Option<bool> {
        if self.starts.is_some() || wrong == 0 || !self.case.is_wrong_answer || self.is_checked_without_answer() {
            return Some(false);
        }
        let later = self.run(worker, (wrong..self.tests.count()).take(TESTS_REALIGNED))?.output;
        let rest = self.answer.get(start + 1..).unwrap_or_default();
        Some(rest.windows(later.len().max(1)).take(MOST_MISSING_LINES).any(|lines| self.match_as_text(lines, &later)))
    }

    fn run(&self, worker: &mut Worker, indexes: impl IntoIterator<Item = usize>) -> Option<Run> {
        let FailedCase { evaluator, program, trial, deadline, .. } = self.case;
        if Instant::now() > deadline {
            return None;
        }
        let input = self.tests.only(&Vec::from_iter(indexes));
        let judgement = evaluator.evaluate(worker, program, &trial.with_input(&input).keeping_output().once()).ok()?;
        let output = lines::split(judgement.output.as_deref().unwrap_or_default());
        (judgement.verdict() != crate::scoring::Verdict::Je).then_some(Run { input, judgement, output })
    }

    fn is_checked_without_answer(&self) -> bool {
        !self.case.evaluator.puzzle.rules.needs_answers()
    }

    /// Whether a run on these tests gave their part of the answer, which begins at the line `start`.
    fn is_right(&self, worker: &mut Worker, run: &Run, tests: Range<usize>, start: usize) -> Option<bool> {
        let rest = self.answer.get(start..).unwrap_or_default();
        match &self.starts {
            Some(starts) => self.accepts(worker, run, &self.answer[starts[tests.start]..starts[tests.end]]),
            None if tests.end == self.tests.count() => self.accepts(worker, run, rest),
            // Under a checker, a right output need not have as many lines as the answer.
            None => Some(
                self.accepts(worker, run, &rest[..run.output.len().min(rest.len())])?
                    || self.has_checker() && self.accepts(worker, run, rest)?,
            ),
        }
    }

    fn has_checker(&self) -> bool {
        !self.case.evaluator.puzzle.rules.checkers.is_empty()
    }

    fn accepts(&self, worker: &mut Worker, run: &Run, answer: &[Vec<u8>]) -> Option<bool> {
        if self.is_checked_without_answer() || !run.has_ended() || run.output.is_empty() {
            return Some(run.judgement.outcome == Outcome::Accepted);
        } else if !self.has_checker() {
            return Some(self.match_as_text(answer, &run.output));
        }
        let answer = lines::join(answer);
        let trial = self.case.trial.with_input(&run.input).answered(&answer);
        let checked = self.case.evaluator.check_output(worker, &trial, lines::join(&run.output)).ok()?;
        Some(checked.outcome == Outcome::Accepted)
    }

    fn match_as_text(&self, answer: &[Vec<u8>], output: &[Vec<u8>]) -> bool {
        let rules = self.case.trial.comparison(self.case.evaluator.puzzle);
        compare(&mut &lines::join(answer)[..], &mut &lines::join(output)[..], rules).is_ok_and(|found| found.is_none())
    }
}

impl WrongTest<'_> {
    pub fn count(&self) -> usize {
        self.many.tests.count()
    }

    pub fn is_guessed(&self) -> bool {
        self.many.is_guessed
    }

    /// An input that the program passes, unless the first test is the wrong one.
    pub fn passing_input(&self) -> Option<Vec<u8>> {
        (self.index > 0).then(|| self.many.tests.only(&[0]))
    }

    /// The test's own lines of the input.
    pub fn text(&self) -> &[u8] {
        self.many.tests.text(self.index)
    }
}
