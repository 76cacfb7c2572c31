//! Judges a mutant on the puzzle's cases, until one catches it.

use std::cmp::Reverse;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::bounds::{WorkBounds, cutoff_for};
use super::copies::{BuiltCopy, Change, Copies, Effort};
use crate::build::Program;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Judgement, Trial, Worker};
use crate::puzzle::Case;
use crate::scoring::Verdict;

/// A case that takes an unoptimised build longer than this is run only with the usual build.
const QUICK: Duration = Duration::from_millis(60);
/// After a mutant is cut off on this many cases, it is given the whole time limit.
const MOST_CUT_OFF: usize = 2;

pub struct StoredCases<'a> {
    copies: &'a Copies<'a>,
    evaluator: &'a Evaluator<'a>,
    /// The cases for an unoptimised build, which is cheap and catches most mutants.
    quick: Vec<TimedCase<'a>>,
    all: Vec<TimedCase<'a>>,
}

struct TimedCase<'a> {
    case: &'a Case,
    /// The time that the unchanged copy took.
    time: Duration,
    catches: AtomicUsize,
}

pub enum StoredResult<'a> {
    Unbuilt,
    Caught(&'a Case, Judgement),
    /// No case catches the mutant, but this case got JE.
    NotJudged(&'a Case, Judgement),
    /// The mutant was stopped early on this case, and no time was left to run it up to the time limit.
    CutOff(&'a Case),
    Passed(BuiltCopy),
}

impl<'a> StoredCases<'a> {
    /// Also returns an unchanged copy. That copy must pass, or a mutant's failure would mean nothing.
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
        let copy_fails = |failure: &str| {
            let path = engine.places.show(&copies.request.source.path);
            let is_sandbox_optional = copies.sandbox && !copies.request.sandbox;
            let advice = if is_sandbox_optional { "\n--no-sandbox runs the mutants outside the sandbox" } else { "" };
            Error::message(format!("{path} passes, but an unchanged copy of it {failure}{advice}"))
        };
        let usual = usual.map_err(|message| copy_fails(&format!("does not compile:\n{message}")))?;
        let all = timed_cases(engine, evaluator, &usual.program, cases, Duration::MAX)?;
        let all = all.into_iter().collect::<Result<_, _>>().map_err(|failure| copy_fails(&failure))?;
        let quick = match built.next() {
            Some(Ok(Ok(copy))) => timed_cases(engine, evaluator, &copy.program, cases, QUICK)?,
            _ => Vec::new(),
        };
        Ok((Self { copies, evaluator, quick: quick.into_iter().flatten().collect(), all }, usual))
    }

    pub fn judge(&self, worker: &mut Worker, change: Change, bounds: &WorkBounds) -> Result<StoredResult<'a>> {
        if !self.quick.is_empty() {
            let Ok(copy) = self.copies.build(worker, Some(change), Effort::Unoptimised)? else {
                return Ok(StoredResult::Unbuilt);
            };
            for timed_case in most_promising_first(&self.quick) {
                let judgement = self.run(worker, &copy.program, timed_case.case, cutoff_for(timed_case.time))?;
                match judgement.verdict() {
                    Verdict::Ac => {}
                    Verdict::Wa | Verdict::Re => return Ok(timed_case.catch(judgement)),
                    // The limits apply only to the usual build.
                    _ => break,
                }
            }
        }
        let Ok(copy) = self.copies.build(worker, Some(change), Effort::Usual)? else {
            return Ok(StoredResult::Unbuilt);
        };
        self.judge_usual_build(worker, copy, bounds)
    }

    fn judge_usual_build(&self, worker: &mut Worker, copy: BuiltCopy, bounds: &WorkBounds) -> Result<StoredResult<'a>> {
        let limit = copy.program.language.time_limit(self.evaluator.puzzle.rules.limits.time);
        let (mut slow, mut not_judged) = (Vec::new(), None);
        let mut check = |timed_case: &TimedCase<'a>, judgement: Judgement| match judgement.verdict() {
            Verdict::Ac => None,
            Verdict::Je => {
                not_judged.get_or_insert(StoredResult::NotJudged(timed_case.case, judgement));
                None
            }
            _ => Some(timed_case.catch(judgement)),
        };
        // Another case may catch a slow mutant at once, which is cheaper than waiting for the time limit.
        for timed_case in most_promising_first(&self.all) {
            let run = (slow.len() < MOST_CUT_OFF)
                .then(|| self.run(worker, &copy.program, timed_case.case, cutoff_for(timed_case.time)));
            match run.transpose()?.filter(|judgement| judgement.verdict() != Verdict::Tle) {
                None => slow.push(timed_case),
                Some(judgement) => {
                    if let Some(caught) = check(timed_case, judgement) {
                        return Ok(caught);
                    }
                }
            }
        }
        for timed_case in slow {
            if bounds.is_over() {
                return Ok(StoredResult::CutOff(timed_case.case));
            }
            let mut judgement = self.run(worker, &copy.program, timed_case.case, limit)?;
            if judgement.is_near_miss() {
                judgement = self.evaluator.evaluate(worker, &copy.program, &Trial::standalone(timed_case.case))?;
            }
            if let Some(caught) = check(timed_case, judgement) {
                return Ok(caught);
            }
        }
        Ok(not_judged.unwrap_or(StoredResult::Passed(copy)))
    }

    fn run(&self, worker: &mut Worker, program: &Program, case: &Case, cutoff: Duration) -> Result<Judgement> {
        self.evaluator.evaluate(worker, program, &Trial::standalone(case).cut_off_at(cutoff))
    }
}

impl<'a> TimedCase<'a> {
    fn catch(&self, judgement: Judgement) -> StoredResult<'a> {
        self.catches.fetch_add(1, Relaxed);
        StoredResult::Caught(self.case, judgement)
    }
}

/// Sorts by the number of mutants caught, and then by speed.
fn most_promising_first<'h, 'a>(timed_cases: &'h [TimedCase<'a>]) -> Vec<&'h TimedCase<'a>> {
    let mut order = Vec::from_iter(timed_cases);
    order.sort_by_cached_key(|timed_case| (Reverse(timed_case.catches.load(Relaxed)), timed_case.time));
    order
}

/// For each case, the program's time or a description of its failure.
fn timed_cases<'a>(
    engine: &Engine,
    evaluator: &Evaluator,
    program: &Program,
    cases: &[&'a Case],
    cutoff: Duration,
) -> Result<Vec<Result<TimedCase<'a>, String>>> {
    engine.progress.begin("timing", Some(cases.len()));
    let timed_cases = engine.workers.map(cases, |worker, &case| {
        engine.progress.step(false);
        let judgement = evaluator.evaluate(worker, program, &Trial::standalone(case).cut_off_at(cutoff))?;
        Ok(match judgement.usage.filter(|_| judgement.verdict() == Verdict::Ac) {
            Some(usage) => Ok(TimedCase { case, time: usage.cpu + usage.idle, catches: AtomicUsize::new(0) }),
            None => Err(failure_in_words(engine, judgement, case)),
        })
    })?;
    timed_cases.into_iter().collect()
}

pub fn failure_in_words(engine: &Engine, judgement: Judgement, case: &Case) -> String {
    let result = engine.result(judgement, case);
    let said = result.evidence.and_then(|evidence| evidence.stderr);
    let details = result.message.into_iter().chain(said).map(|text| format!("\n{text}"));
    format!("gets {} on {}{}", result.verdict, case.name, String::from_iter(details))
}
