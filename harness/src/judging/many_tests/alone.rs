//! Runs the first wrong test alone. If it then passes, finds the fewest earlier tests that break it.

use super::lines::{self, Lines};
use super::{Run, WrongTest};
use crate::judging::{Judgement, Worker};
use crate::scoring::Verdict;

/// An answer is put together only for this many tests, since each needs a run of its own.
const MOST_TESTS_ANSWERED: usize = 20;
const LAST_WITNESSES: usize = 8;

/// A whole input, with its answer if that is known.
#[derive(Clone)]
pub struct Example {
    pub input: Vec<u8>,
    pub answer: Option<Vec<u8>>,
}

pub enum Alone {
    Fails(Example),
    /// The test is right alone, and wrong after the `earlier` tests. The example holds those and the test itself.
    Passes {
        earlier: Vec<usize>,
        example: Example,
    },
}

impl WrongTest<'_> {
    /// `None` if the runs show neither for sure.
    pub fn run_alone(&self, worker: &mut Worker) -> Option<Alone> {
        let Self { many, index, start } = self;
        let alone = many.run(worker, [*index])?;
        if !many.is_right(worker, &alone, *index..index + 1, *start)? {
            let is_alike = alone.has_ended() == many.case.is_wrong_answer;
            let answer = self.own_answer(&alone).map(lines::join);
            return is_alike.then_some(Alone::Fails(Example { input: alone.input, answer }));
        }
        // Queries that build on one another can look like tests, and the late ones then depend on the most.
        let later = LAST_WITNESSES.min(self.count() - index - 1);
        let are_tests = !(many.is_guessed && many.is_checked_without_answer())
            && many.first_pass_alone(worker, many.case.witnesses.min(*index))?
            && many.last_pass_alone(worker, later, &many.answer)?;
        if !are_tests || !self.fails_after(worker, &Vec::from_iter(0..*index), &alone)? {
            return None;
        }
        let earlier = self.fewest_earlier(worker, &alone);
        let indexes = [&earlier[..], &[*index]].concat();
        let example = Example { input: many.tests.only(&indexes), answer: self.answer_to(worker, &earlier, &alone) };
        // Many quick tests add up to a timeout, and that is no fault of any of them.
        let verdict = many.run(worker, indexes)?.judgement.verdict();
        let time = many.case.evaluator.limits.time;
        let is_quick = |judgement: &Judgement| judgement.usage.is_some_and(|usage| usage.cpu * 20 < time);
        let only_adds_up = match verdict {
            Verdict::Tle => earlier.len() > 2 || !is_quick(&alone.judgement),
            verdict => [Verdict::Mle, Verdict::Ole].contains(&verdict),
        };
        (!only_adds_up).then_some(Alone::Passes { earlier, example })
    }

    /// The test's lines of the answer, if it is known where they end.
    fn own_answer(&self, alone: &Run) -> Option<&[Vec<u8>]> {
        let (many, index, start) = (&self.many, self.index, self.start);
        let each = many.answer.len() / self.count();
        let is_uniform =
            each * self.count() == many.answer.len() && start == index * each && alone.output.len() == each;
        match &many.starts {
            _ if many.is_checked_without_answer() => None,
            // That the answer has as many lines as there are tests may be chance.
            Some(_) if many.answer.len() == self.count() && alone.output.len() > 1 => None,
            Some(starts) => many.answer.get(start..starts[index + 1]),
            None if index + 1 == self.count() => many.answer.get(start..),
            None => many.answer.get(start..start + each).filter(|_| is_uniform),
        }
    }

    /// Whether the test is wrong when it follows the `earlier` tests. `alone` is its right run.
    fn fails_after(&self, worker: &mut Worker, earlier: &[usize], alone: &Run) -> Option<bool> {
        let many = &self.many;
        let run = many.run(worker, earlier.iter().copied().chain([self.index]))?;
        if run.has_ended() != many.case.is_wrong_answer {
            return Some(false);
        } else if !run.has_ended() || many.is_checked_without_answer() {
            // The earlier tests must not fail by themselves.
            let before = many.run(worker, earlier.iter().copied())?;
            return Some(run.judgement.verdict().is_failure() && before.judgement.verdict() != run.judgement.verdict());
        }
        let start = match many.answer.len() == self.count() {
            true => earlier.len(),
            false => many.run(worker, earlier.iter().copied())?.output.len(),
        };
        let output = run.output.get(start..).unwrap_or_default().to_vec();
        let last = Run { input: alone.input.clone(), output, ..run };
        Some(!many.accepts(worker, &last, &alone.output)?)
    }

    /// Removes earlier tests, by halves first, for as long as the test still fails and there is time.
    fn fewest_earlier(&self, worker: &mut Worker, alone: &Run) -> Vec<usize> {
        let mut earlier = Vec::from_iter(0..self.index);
        if self.index > 1 && self.fails_after(worker, &[self.index - 1], alone) == Some(true) {
            return vec![self.index - 1];
        }
        let mut length = earlier.len() / 2;
        while length > 0 {
            let mut at = 0;
            while at < earlier.len() && length < earlier.len() {
                let fewer = [&earlier[..at], earlier.get(at + length..).unwrap_or_default()].concat();
                match self.fails_after(worker, &fewer, alone) {
                    Some(true) => earlier = fewer,
                    Some(false) => at += length,
                    None => return earlier,
                }
            }
            length = if length == 1 { 0 } else { length.div_ceil(2) };
        }
        earlier
    }

    /// The stored answer's lines for these tests. Where those are not known, each test's output when it is run alone.
    fn answer_to(&self, worker: &mut Worker, earlier: &[usize], alone: &Run) -> Option<Vec<u8>> {
        let many = &self.many;
        let mut answer = Lines::new();
        for &index in earlier {
            answer.extend(match &many.starts {
                Some(starts) => many.answer[starts[index]..starts[index + 1]].to_vec(),
                None if earlier.len() > MOST_TESTS_ANSWERED => return None,
                None => many.run(worker, [index])?.output,
            });
        }
        answer.extend_from_slice(self.own_answer(alone).unwrap_or(&alone.output));
        (!many.is_checked_without_answer()).then(|| lines::join(&answer))
    }
}
