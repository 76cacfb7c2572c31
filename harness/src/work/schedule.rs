//! Runs solutions on cases in parallel, to the same results as one at a time would give.
//!
//! The work goes in passes. A pass leaves a solution alone once it has timed out a few times, and
//! after each pass the doubtful timeouts are run again with nothing beside them. If one of those
//! then passes, the next pass takes up the cases that were left.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, OnceLock};

use super::Workshop;
use super::history::History;
use super::recall::{self, Recall};
use crate::build::Program;
use crate::judging::{Data, Kit, Station, Trial, is_near_miss, judge_error, was_killed};
use crate::model::error::Error;
use crate::model::expectation::Expectation;
use crate::model::puzzle::{Case, Solution};
use crate::model::report::{CaseResult, EVIDENCE_KEPT, TIMEOUTS_BEFORE_SKIPPING};
use crate::model::units::milliseconds;
use crate::model::verdict::Verdict;

#[derive(Clone, Copy, Default)]
pub struct Rules<'a> {
    pub fail_fast: bool,
    pub run_all: bool,
    pub recall: Option<&'a Recall>,
}

/// For each case, the validator's objection: it is asked once, however many solutions there are.
pub struct Validity(Vec<OnceLock<Option<String>>>);

impl Validity {
    pub fn new(kit: &Kit) -> Self {
        Self(kit.validator.iter().flat_map(|_| &kit.puzzle.cases).map(|_| OnceLock::new()).collect())
    }

    fn objection(&self, kit: &Kit, station: &mut Station, index: usize) -> Option<&String> {
        let input = &kit.puzzle.cases[index].input;
        let ask = || match kit.objection(station, Data::File(input)) {
            Ok(objection) => objection.map(|why| format!("{} is not a valid input: {why}", input.display())),
            Err(error) => Some(error.to_string()),
        };
        self.0.get(index)?.get_or_init(ask).as_ref()
    }
}

/// One solution's way through its puzzle's cases.
pub struct Lane<'a> {
    kit: &'a Kit<'a>,
    program: &'a Program,
    validity: &'a Validity,
    label: String,
    expectation: Expectation<'a>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    results: Vec<Option<CaseResult>>,
    timeouts_this_pass: usize,
    /// Timeouts and kills that have not had their second look, with the keys to remember them under.
    doubtful: BTreeMap<usize, Option<String>>,
    /// It has timed out with nothing beside it, so a busy machine is not why it fails.
    timed_out_alone: bool,
    with_evidence: BTreeMap<Verdict, BTreeSet<usize>>,
}

impl State {
    /// Keeps the evidence of only the first failures of each kind, which bounds the memory used.
    fn store(&mut self, index: usize, result: CaseResult) {
        if let Some(old) = &self.results[index] {
            self.with_evidence.entry(old.verdict).or_default().remove(&index);
        }
        let kept = result.evidence.is_some().then(|| self.with_evidence.entry(result.verdict).or_default());
        self.results[index] = Some(result);
        if let Some(kept) = kept
            && kept.insert(index)
            && kept.len() > EVIDENCE_KEPT
            && let Some(last) = kept.pop_last().and_then(|last| self.results[last].as_mut())
        {
            last.evidence = None;
        }
    }

    /// The cases from here on are skipped.
    fn cutoff(&self, runs_all: bool) -> usize {
        let is_timeout =
            |index: &usize| self.results[*index].as_ref().is_some_and(|result| result.verdict == Verdict::Tle);
        let last = (0..self.results.len()).filter(is_timeout).nth(TIMEOUTS_BEFORE_SKIPPING - 1).filter(|_| !runs_all);
        last.map_or(self.results.len(), |last| last + 1)
    }
}

impl<'a> Lane<'a> {
    pub fn new(kit: &'a Kit, solution: &'a Solution, program: &'a Program, validity: &'a Validity) -> Self {
        let state = State { results: vec![None; kit.puzzle.cases.len()], ..State::default() };
        let label = format!("{}/{}", kit.puzzle.name, solution.name);
        Self {
            kit,
            program,
            validity,
            label,
            expectation: Expectation::new(&solution.expect),
            state: Mutex::new(state),
        }
    }

    /// Skips the cases that are not `wanted`.
    pub fn only(self, wanted: impl Fn(&Case) -> bool) -> Self {
        for (index, case) in self.kit.puzzle.cases.iter().enumerate().filter(|(_, case)| !wanted(case)) {
            self.state().store(index, CaseResult::not_run(&case.name, Verdict::Skip, None));
        }
        self
    }

    /// `None` for a case that was not run.
    pub fn into_results(self) -> Vec<Option<CaseResult>> {
        self.state.into_inner().expect("storing does not panic").results
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("storing does not panic")
    }

    fn case(&self, index: usize) -> &Case {
        &self.kit.puzzle.cases[index]
    }

    fn slot(&self, index: usize) -> String {
        format!("{}\n{}", self.label, self.case(index).name)
    }

    fn runs_all(&self, rules: Rules) -> bool {
        rules.run_all || self.expectation.needs_every_case()
    }

    fn is_surprise(&self, result: &CaseResult) -> bool {
        !self.expectation.permits(&result.case, result.verdict)
    }

    fn judge(&self, station: &mut Station, index: usize) -> Option<CaseResult> {
        let trial = Trial::of(self.case(index));
        match self.validity.objection(self.kit, station, index) {
            Some(_) if station.helper.host.cancel.is_set() => None,
            Some(objection) => judge_error(&trial, &Error::message(objection)),
            None => self.kit.judge(station, self.program, &trial),
        }
    }

    /// Returns whether the result was a surprise, unless the case was put off or cancelled.
    fn attempt(&self, station: &mut Station, index: usize, rules: Rules) -> Option<bool> {
        if !self.runs_all(rules) && self.state().timeouts_this_pass >= TIMEOUTS_BEFORE_SKIPPING {
            return None;
        }
        let key = rules.recall.and_then(|_| recall::key(self.kit, self.program, self.case(index)));
        let recalled = rules.recall.zip(key.as_ref()).and_then(|(recall, key)| recall.get(&self.slot(index), key));
        let result = recalled.or_else(|| self.judge(station, index))?;
        let (surprise, is_timeout) = (self.is_surprise(&result), result.verdict == Verdict::Tle);
        if (is_timeout || was_killed(&result)) && !result.reused {
            self.state().doubtful.insert(index, key);
        } else if !result.reused {
            self.remember(index, key, &result, rules);
        }
        let mut state = self.state();
        state.timeouts_this_pass += usize::from(is_timeout);
        state.store(index, result);
        Some(surprise)
    }

    fn remember(&self, index: usize, key: Option<String>, result: &CaseResult, rules: Rules) {
        // A file saved during the run may not be the one that was judged.
        if let Some((recall, key)) = rules.recall.zip(key)
            && recall::key(self.kit, self.program, self.case(index)).as_ref() == Some(&key)
        {
            recall.put(self.slot(index), key, result);
        }
    }

    /// Every near miss is run again. Of clear timeouts from a shared machine, one that holds is enough.
    fn settle_timeouts(&self, station: &mut Station, shared: bool, rules: Rules) {
        let doubtful = std::mem::take(&mut self.state().doubtful);
        for (index, key) in doubtful {
            let state = self.state();
            let mut result = state.results[index].clone().expect("a doubtful timeout has a result");
            let limits = &self.kit.puzzle.limits;
            // Even with one job, a program idles while the judge is suspended and does not read it.
            let was_idle = result.cpu_ms <= milliseconds(limits.time);
            let in_doubt = match result.verdict {
                Verdict::Tle => is_near_miss(&result, limits) || (shared || was_idle) && !state.timed_out_alone,
                _ => shared,
            };
            let is_skipped = in_doubt && index >= state.cutoff(self.runs_all(rules));
            drop(state);
            if is_skipped {
                continue;
            } else if in_doubt {
                let Some(again) = self.judge(station, index) else { return };
                result = again;
                self.state().timed_out_alone |= result.verdict == Verdict::Tle;
            }
            self.remember(index, key, &result, rules);
            self.state().store(index, result);
        }
    }
}

pub fn run(workshop: &Workshop, lanes: &[Lane], history: Option<&History>, rules: Rules) {
    // Slowest first packs best; but with `fail_fast`, what fails first must not depend on history.
    let mut history = history.filter(|_| !rules.fail_fast);
    loop {
        let mut tasks = Vec::new();
        for (number, lane) in (0u32..).zip(lanes) {
            let times = history.and_then(|history| history.of(&lane.label));
            let mut state = lane.state();
            state.timeouts_this_pass = 0;
            for index in (0..state.cutoff(lane.runs_all(rules))).filter(|&index| state.results[index].is_none()) {
                let failed_before = rules.recall.is_some_and(|recall| recall.failed_before(&lane.slot(index)));
                let time = times.and_then(|times| times.get(&lane.case(index).name).copied()).unwrap_or(0);
                tasks.push((Reverse(if failed_before { u32::MAX } else { time }), number, index as u32));
            }
        }
        if tasks.is_empty() || workshop.host.cancel.is_set() {
            return;
        }
        tasks.sort_unstable();
        history = None;

        workshop.progress.begin("judging", Some(tasks.len()));
        workshop.crew.share(tasks.len(), |station, task| {
            let (_, lane, index) = tasks[task];
            let surprise = lanes[lane as usize].attempt(station, index as usize, rules) == Some(true);
            workshop.progress.step(surprise);
            if surprise && rules.fail_fast { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let shared = workshop.crew.size().min(tasks.len()) > 1;
        for lane in lanes.iter().filter(|lane| !lane.state().doubtful.is_empty()) {
            workshop.progress.begin("checking timeouts alone", None);
            workshop.crew.alone(|station| lane.settle_timeouts(station, shared, rules));
        }
        if rules.fail_fast
            && lanes.iter().any(|lane| lane.state().results.iter().flatten().any(|result| lane.is_surprise(result)))
        {
            return;
        }
    }
}
