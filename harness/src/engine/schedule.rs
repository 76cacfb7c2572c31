//! Runs solutions on cases in parallel. The results are the same as if they ran one at a time.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard};

use super::history::History;
use super::identical_cases::SharedRuns;
use super::plan::case_digest;
use super::{BuiltPuzzle, EarlierResults, Engine};
use crate::build::Program;
use crate::error::Result;
use crate::judging::{Evaluator, Judgement, Outcome, Worker};
use crate::puzzle::{Case, Solution};
use crate::report::EVIDENCE_KEPT;
use crate::scoring::{CaseGrade, Expectation, Grade, Scoring, Verdict};

/// `--repeat` stops if a case begins with this many timeouts, since each takes the whole time limit.
const TIMEOUTS_REPEATED: u32 = 3;

#[derive(Clone, Copy, Default)]
pub struct ScheduleOptions<'a> {
    /// How many times each case is run, if more than once.
    pub repeat: Option<u32>,
    pub fail_fast: bool,
    pub run_all: bool,
    /// The report names the wrong test of an input that holds many, which takes a few more runs.
    pub names_tests: bool,
    pub earlier: Option<&'a EarlierResults>,
}

/// One solution's progress through its puzzle's cases.
pub struct SolutionRun<'a> {
    evaluator: &'a Evaluator<'a>,
    program: &'a Program,
    label: String,
    expectation: Expectation<'a>,
    skipping: Skipping,
    repeat: Option<u32>,
    shared: SharedRuns<'a>,
    results: Mutex<Results>,
}

#[derive(Clone, Copy, PartialEq)]
enum Skipping {
    Never,
    /// Skips the cases that can change neither a score nor the exit code.
    Unneeded,
    /// Skips all cases after this many timeouts.
    AfterTimeouts(usize),
}

impl<'a> SolutionRun<'a> {
    pub fn new(
        BuiltPuzzle { evaluator, identical_cases, .. }: &'a BuiltPuzzle,
        solution: &'a Solution,
        program: &'a Program,
        options: ScheduleOptions,
    ) -> Self {
        let puzzle = evaluator.puzzle;
        let needs_all_cases = options.run_all || puzzle.scoring.as_deref().is_some_and(Scoring::is_plain_sum);
        Self {
            evaluator,
            program,
            label: puzzle.label(solution),
            expectation: Expectation::new(&solution.expect),
            skipping: if needs_all_cases { Skipping::Never } else { Skipping::Unneeded },
            repeat: options.repeat,
            shared: SharedRuns::new(identical_cases),
            results: Mutex::new(Results::new(puzzle.cases.len())),
        }
    }

    pub fn only(self, wanted: impl Fn(&Case) -> bool) -> Self {
        for (index, _) in self.evaluator.puzzle.cases.iter().enumerate().filter(|(_, case)| !wanted(case)) {
            self.results().store(index, Judgement::new(Outcome::Skipped, None));
        }
        self
    }

    /// Skips the remaining cases after `most` timeouts, whatever the puzzle's groups and the expectation say.
    pub fn until_timeouts(self, most: usize) -> Self {
        Self { skipping: Skipping::AfterTimeouts(most), ..self }
    }

    fn results(&self) -> MutexGuard<'_, Results> {
        self.results.lock().expect("storing does not panic")
    }

    /// Returns whether the case was judged and got an unexpected verdict.
    fn judge(&self, worker: &mut Worker, index: usize, earlier: Option<&EarlierResults>) -> bool {
        let puzzle = self.evaluator.puzzle;
        let (case, trial) = (&puzzle.cases[index], self.evaluator.trial(index));
        if self.results().judgements[index].is_some() {
            return false;
        }
        // Skipping must not hide a case that has no answer, or that cannot be judged.
        let is_needed = || !self.results().skipped[index] || !trial.has_answer() && puzzle.rules.needs_answers();
        if !is_needed() {
            let Ok(Some(objection)) = self.evaluator.objection(worker, &trial) else { return false };
            self.results().store(index, objection);
            return true;
        }
        let reuse = earlier.and_then(|earlier| Some((earlier, case_digest(case).ok()?)));
        let reused = reuse
            .as_ref()
            .and_then(|(earlier, digest)| earlier.get(&self.label, &case.name, digest, self.repeat.unwrap_or(1)));
        let evaluate = || {
            self.repeated(&case.name, || self.evaluator.evaluate_if_needed(worker, self.program, &trial, &is_needed))
        };
        let Ok(judgement) = reused.map_or_else(|| self.shared.judge(puzzle, index, evaluate), Ok) else {
            return false;
        };

        let is_new = !judgement.reused && judgement.outcome != Outcome::Skipped;
        // A file saved during the run may not be the one that was judged.
        if let Some((earlier, digest)) = reuse
            && is_new
            && case_digest(case).is_ok_and(|now| now == digest)
        {
            earlier.put(&self.label, &case.name, digest, &judgement);
        }
        let is_surprise = !self.expectation.permits(&case.name, judgement.verdict());
        let is_failure = judgement.verdict().is_failure();
        self.results().store(index, judgement);
        if is_failure {
            self.update_skipped();
        }
        is_surprise
    }

    /// Evaluates a case as often as `--repeat` asks. Returns the first unexpected result, or else the first failure.
    fn repeated(&self, case: &str, mut evaluate: impl FnMut() -> Result<Judgement>) -> Result<Judgement> {
        let mut kept = evaluate()?;
        let Some(wanted) = self.repeat.filter(|_| kept.usage.is_some()) else { return Ok(kept) };
        let badness =
            |verdict: Verdict| (verdict == Verdict::Je, !self.expectation.permits(case, verdict), verdict.is_failure());
        let mut verdicts = vec![kept.verdict()];
        let is_hopeless = |verdicts: &[Verdict]| {
            self.skipping != Skipping::Never && *verdicts == [Verdict::Tle; TIMEOUTS_REPEATED as usize]
        };
        while verdicts.len() < wanted as usize && !is_hopeless(&verdicts) {
            let next = evaluate()?;
            verdicts.push(next.verdict());
            if badness(next.verdict()) > badness(kept.verdict()) {
                kept = next;
            }
        }
        let failed_runs = verdicts.iter().filter(|verdict| verdict.is_failure()).count() as u32;
        Ok(Judgement { runs: verdicts.len() as u32, failed_runs, ..kept })
    }

    fn update_skipped(&self) {
        let (puzzle, mut results) = (self.evaluator.puzzle, self.results());
        match self.skipping {
            Skipping::Never => {}
            Skipping::AfterTimeouts(most) => {
                if let Some(&last) = results.timeouts.iter().nth(most - 1) {
                    results.skipped[last + 1..].fill(true);
                }
            }
            // Without groups, only timeouts lead to skipping.
            Skipping::Unneeded if puzzle.scoring.is_none() && results.timeouts.is_empty() => {}
            Skipping::Unneeded => {
                let grade = |judgement: &Judgement| Grade { verdict: judgement.verdict(), score: judgement.score };
                let grades = puzzle.cases.iter().zip(&results.judgements).map(|(case, judgement)| CaseGrade {
                    case: &case.name,
                    grade: judgement.as_ref().map_or(Grade::UNKNOWN, grade),
                    message: None,
                });
                let skips = self.expectation.skips(puzzle.scoring.as_deref(), &Vec::from_iter(grades));
                results.skipped = skips.iter().map(Option::is_some).collect();
            }
        }
    }
}

/// One solution's judgements so far.
#[derive(Default)]
struct Results {
    judgements: Vec<Option<Judgement>>,
    skipped: Vec<bool>,
    timeouts: BTreeSet<usize>,
    with_evidence: HashMap<Verdict, BTreeSet<usize>>,
}

impl Results {
    fn new(cases: usize) -> Self {
        Self { judgements: vec![None; cases], skipped: vec![false; cases], ..Self::default() }
    }

    /// Only the first failures of each verdict keep their evidence, to limit memory use.
    fn store(&mut self, index: usize, judgement: Judgement) {
        let (verdict, has_evidence) = (judgement.verdict(), judgement.evidence.is_some());
        self.judgements[index] = Some(judgement);
        if verdict == Verdict::Tle {
            self.timeouts.insert(index);
        }
        if has_evidence {
            let kept = self.with_evidence.entry(verdict).or_default();
            kept.insert(index);
            if kept.len() > EVIDENCE_KEPT
                && let Some(last) = kept.pop_last().and_then(|last| self.judgements[last].as_mut())
            {
                last.evidence = None;
            }
        }
    }
}

/// One case of one solution. Tasks start in sorted order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    urgency: Reverse<u32>,
    /// In a scored puzzle the solutions take turns, so that a failure is known before the cases that it makes
    /// unnecessary.
    rank_in_groups: u32,
    run: u32,
    case: u32,
}

/// Earlier failures start first. Then come the slowest cases, so that the workers finish together. All timeouts count
/// as equally slow, so that they run in case order and the later ones can be skipped.
fn urgency(has_failed: bool, last_ms: Option<u32>, limit_ms: u32) -> Reverse<u32> {
    Reverse(if has_failed { u32::MAX } else { last_ms.unwrap_or(0).min(limit_ms) })
}

/// Returns each run's judgements, with `None` for a case that was not reached.
pub fn run(
    engine: &Engine,
    runs: Vec<SolutionRun>,
    history: Option<&History>,
    options: ScheduleOptions,
) -> Vec<Vec<Option<Judgement>>> {
    // With `fail_fast`, what fails first must not depend on history.
    let history = if options.fail_fast { None } else { history };
    let mut tasks = Vec::new();
    for (number, run) in (0..).zip(&runs) {
        let puzzle = run.evaluator.puzzle;
        let limit = run.program.language.time_limit(run.evaluator.limits.time);
        let times = history.and_then(|history| history.times.get(&run.label));
        let groups = puzzle.scoring.as_deref().filter(|_| run.skipping == Skipping::Unneeded);
        let order = groups.map(Scoring::running_order).unwrap_or_default();
        for (index, case) in (0..).zip(&puzzle.cases) {
            let has_failed = options.earlier.is_some_and(|earlier| earlier.has_failed(&run.label, &case.name));
            // With groups, the slowest cases do not start first, because an earlier failure may make them unnecessary.
            let last_ms = times.filter(|_| order.is_empty()).and_then(|times| times.get(&case.name).copied());
            let urgency = urgency(has_failed, last_ms, limit.as_millis() as u32);
            let rank_in_groups = order.get(case.name.as_str()).copied().unwrap_or(0);
            tasks.push(Task { urgency, rank_in_groups, run: number, case: index });
        }
    }
    tasks.sort_unstable();

    engine.progress.begin("judging", Some(tasks.len()));
    engine.workers.share(tasks.len(), &|worker, task| {
        let Task { run, case, .. } = tasks[task];
        let is_surprise = runs[run as usize].judge(worker, case as usize, options.earlier);
        engine.progress.step(is_surprise);
        if is_surprise && options.fail_fast { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    runs.iter().map(|run| std::mem::take(&mut run.results().judgements)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(outcome: Outcome) -> Judgement {
        Judgement { evidence: Some(Box::default()), ..Judgement::new(outcome, None) }
    }

    #[test]
    fn the_first_failures_of_each_kind_keep_their_evidence_in_whatever_order_they_end() {
        let mut results = Results::new(31);
        results.store(30, judged(Outcome::NoAnswer));
        (0..30).rev().for_each(|index| results.store(index, judged(Outcome::Rejected)));
        let kept = (0..31).filter(|&index| results.judgements[index].as_ref().unwrap().evidence.is_some());
        assert_eq!(Vec::from_iter(kept), Vec::from_iter((0..EVIDENCE_KEPT).chain([30])));
    }

    #[test]
    fn failures_start_first_then_timeouts_in_case_order_then_the_slowest() {
        let cases =
            [(false, None), (false, Some(1100)), (false, Some(40)), (false, Some(1250)), (true, None), (false, None)];
        let task = |(case, (has_failed, last_ms))| Task {
            urgency: urgency(has_failed, last_ms, 1000),
            rank_in_groups: 0,
            run: 0,
            case,
        };
        let tasks = BTreeSet::from_iter((0..).zip(cases).map(task));
        assert_eq!(Vec::from_iter(tasks.iter().map(|task| task.case)), [4, 1, 3, 2, 0, 5]);
    }
}
