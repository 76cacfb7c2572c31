//! Judges a mutant on the puzzle's cases, until one catches it.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use super::copies::{BuiltCopy, Change, Copies, Effort};
use super::cutoff_for;
use crate::build::Program;
use crate::judging::{Evaluator, Judgement, Trial, Worker};
use crate::model::error::{Error, Result};
use crate::model::puzzle::Case;
use crate::model::verdict::Verdict;
use crate::work::Engine;

/// A case that takes an unoptimised build longer than this is left to the usual one.
const QUICK: Duration = Duration::from_millis(60);

pub struct Screen<'a> {
    copies: &'a Copies<'a>,
    evaluator: &'a Evaluator<'a>,
    /// Most mutants fail here, for the price of an unoptimised build.
    quick: Vec<Hurdle<'a>>,
    all: Vec<Hurdle<'a>>,
}

struct Hurdle<'a> {
    case: &'a Case,
    /// That of the unchanged copy.
    time: Duration,
    catches: AtomicUsize,
}

pub enum Screening<'a> {
    Unbuilt,
    Caught(&'a Case, Judgement),
    Passed(BuiltCopy),
}

impl<'a> Screen<'a> {
    /// Also returns an unchanged copy. That must pass, or a mutant's failure would say nothing.
    pub fn set_up(
        copies: &'a Copies<'a>,
        evaluator: &'a Evaluator<'a>,
        cases: &[&'a Case],
        efforts: &[Effort],
    ) -> Result<(Self, BuiltCopy)> {
        let engine = copies.engine;
        engine.progress.begin("building", None);
        let mut built = engine.workers.map(efforts, |worker, &effort| copies.build(worker, None, effort))?.into_iter();
        let usual = built.next().expect("the usual build is the first")?;
        let usual = usual.map_err(|message| copies.unlike(&format!("does not compile:\n{message}")))?;
        let all = hurdles(engine, evaluator, &usual.program, cases, Duration::MAX)?;
        let all = all.into_iter().collect::<Result<_, _>>().map_err(|failure| copies.unlike(&failure))?;
        let quick = match built.next() {
            Some(Ok(Ok(copy))) => hurdles(engine, evaluator, &copy.program, cases, QUICK)?,
            _ => Vec::new(),
        };
        Ok((Self { copies, evaluator, quick: quick.into_iter().flatten().collect(), all }, usual))
    }

    pub fn judge(&self, worker: &mut Worker, change: Change) -> Result<Screening<'a>> {
        if !self.quick.is_empty() {
            match self.judge_with(worker, change, Effort::Unoptimised, &self.quick)? {
                Screening::Passed(_) => {}
                failed => return Ok(failed),
            }
        }
        self.judge_with(worker, change, Effort::Usual, &self.all)
    }

    fn judge_with(
        &self,
        worker: &mut Worker,
        change: Change,
        effort: Effort,
        hurdles: &[Hurdle<'a>],
    ) -> Result<Screening<'a>> {
        let Ok(copy) = self.copies.build(worker, Some(change), effort)? else { return Ok(Screening::Unbuilt) };
        let mut order = Vec::from_iter(hurdles);
        order.sort_by_cached_key(|hurdle| (Reverse(hurdle.catches.load(Relaxed)), hurdle.time));
        for Hurdle { case, time, catches } in order {
            let trial = Trial::apart(case).cut_off_at(cutoff_for(*time));
            let judgement = self.evaluator.evaluate(worker, &copy.program, &trial)?;
            if judgement.verdict() != Verdict::Ac {
                catches.fetch_add(1, Relaxed);
                return Ok(Screening::Caught(case, judgement));
            }
        }
        Ok(Screening::Passed(copy))
    }
}

/// For each case, its hurdle or how the program fails it.
fn hurdles<'a>(
    engine: &Engine,
    evaluator: &Evaluator,
    program: &Program,
    cases: &[&'a Case],
    cutoff: Duration,
) -> Result<Vec<Result<Hurdle<'a>, String>>> {
    engine.progress.begin("timing", Some(cases.len()));
    let hurdles = engine.workers.map(cases, |worker, &case| {
        engine.progress.step(false);
        let judgement = evaluator.evaluate(worker, program, &Trial::apart(case).cut_off_at(cutoff))?;
        Ok(match judgement.usage.filter(|_| judgement.verdict() == Verdict::Ac) {
            Some(usage) => Ok(Hurdle { case, time: usage.cpu + usage.idle, catches: AtomicUsize::new(0) }),
            None => Err(failure_in_words(engine, judgement, case)),
        })
    })?;
    hurdles.into_iter().collect()
}

pub fn failure_in_words(engine: &Engine, judgement: Judgement, case: &Case) -> String {
    let result = engine.result(judgement, case);
    let said = result.evidence.and_then(|evidence| evidence.stderr);
    let details = result.message.into_iter().chain(said).map(|text| format!("\n{text}"));
    format!("gets {} on {}{}", result.verdict, case.name, String::from_iter(details))
}

impl Copies<'_> {
    fn unlike(&self, failure: &str) -> Error {
        let path = self.engine.places.show(&self.request.source.path);
        let advice =
            if self.sandbox && !self.request.sandbox { "\n--no-sandbox runs the mutants unconfined" } else { "" };
        Error::message(format!("{path} passes, but an unchanged copy of it {failure}{advice}"))
    }
}
