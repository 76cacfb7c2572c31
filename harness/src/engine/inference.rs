//! Infers a package's time limit from the submissions that must not time out.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::plan::{Plan, SelectedPuzzle, case_terms};
use super::schedule::{self, ScheduleOptions, SolutionRun};
use super::{BuiltPuzzle, Engine, Policy, Tracing};
use crate::cache::Fingerprint;
use crate::error::{Error, Result};
use crate::puzzle::{Case, Limits, Puzzle, TimeLimitInference};
use crate::scoring::Verdict;
use crate::text::{Pattern, show_time};
use crate::{files, process};

/// A run that takes longer than this sets no limit: it is a timeout by any standard.
const LONGEST_RUN: Duration = Duration::from_secs(30);

const FALLBACK_TIME_LIMIT: Duration = Duration::from_secs(10);

/// The measurement is cached, so that it is not repeated each time a user judges a solution.
#[derive(Serialize, Deserialize)]
struct Measurement {
    slowest: Duration,
    /// The labels of the solutions that passed every case.
    passed: Vec<String>,
    fingerprint: Fingerprint,
}

/// Sets the time limit of each puzzle that has none. Returns the labels of the solutions that passed every case while
/// they were timed, and so are known to be well within the limit.
pub fn infer_time_limits(engine: &Engine, plan: &mut Plan) -> Result<Vec<String>> {
    let mut passed = Vec::new();
    for SelectedPuzzle { puzzle, whole, .. } in &mut plan.puzzles {
        let (Some(whole), Some(inference), None) = (whole.take(), puzzle.inference, &puzzle.unsupported) else {
            continue;
        };
        if let Some(measurement) = measurement(engine, &whole)? {
            puzzle.rules.limits.time = time_limit(measurement.slowest, inference);
            passed.extend(measurement.passed);
        } else {
            let (name, limit) = (&puzzle.name, show_time(FALLBACK_TIME_LIMIT));
            plan.warnings.push(format!(
                "{name}: no submission that sets the time limit could be run, so it is {limit}; --time-limit sets another"
            ));
            (puzzle.rules.limits.time, puzzle.inference) = (FALLBACK_TIME_LIMIT, None);
        }
    }
    Ok(passed)
}

fn time_limit(slowest: Duration, TimeLimitInference { multiplier, resolution }: TimeLimitInference) -> Duration {
    let steps = (slowest.as_secs_f64() * multiplier / resolution.as_secs_f64()).ceil().max(1.0);
    resolution.saturating_mul(steps as u32)
}

/// `None` if no submission that would set the limit can be run.
fn measurement(engine: &Engine, puzzle: &Puzzle) -> Result<Option<Measurement>> {
    let policy = Policy {
        tracing: Tracing::On,
        limits: |puzzle| Limits { time: LONGEST_RUN, ..puzzle.rules.limits },
        ..Policy::default()
    };
    let solutions = puzzle.solutions.iter().filter(|solution| !solution.sets_time_limit.is_empty());
    let built = engine.prepare(puzzle, solutions, policy)?;
    let mut fingerprint = programs_fingerprint(engine, &built);
    fingerprint.add_local(process::machine());
    for solution in &built.solutions {
        fingerprint.add_terms((&solution.solution.sets_time_limit, solution.program.is_ok()));
    }
    for case in &puzzle.cases {
        fingerprint.add_terms(case_terms(case));
        let in_folders = case.paths().filter(|path| path.is_dir()).flat_map(|folder| files::walk(folder).flatten());
        fingerprint.add_local(Vec::from_iter(case.paths().cloned().chain(in_folders).map(|path| files::stamp(&path))));
    }

    let record = engine.cache.record("slowest", fingerprint.key());
    if let Some(known) = record.load::<Measurement>()
        && known.fingerprint.clone().if_it_holds_in(engine.scope()).is_some()
    {
        log::debug!("the measurement for the time limit of {} is reused: nothing has changed", puzzle.name);
        return Ok(Some(known));
    }
    log::debug!("the submissions of {} are timed: no measurement for its time limit is up to date", puzzle.name);
    let runnable = built.solutions.iter().filter_map(|one| Some((one.solution, one.program.as_ref().ok()?)));
    let runs = runnable.clone().map(|(solution, program)| {
        let patterns = Vec::from_iter(solution.sets_time_limit.iter().map(|cases| Pattern::within_names(cases)));
        let counts = |case: &Case| patterns.iter().any(|pattern| pattern.covers(&case.name));
        SolutionRun::new(&built, solution, program, ScheduleOptions::default()).only(counts)
    });
    let judged = schedule::run(engine, runs.collect(), None, ScheduleOptions::default());
    if engine.host.cancel.is_set() {
        return Err(Error::Cancelled);
    }

    let (mut slowest, mut passed, mut has_judge_error) = (None, Vec::new(), false);
    for ((solution, program), judgements) in runnable.zip(judged) {
        let time_factor = program.language.time_factor.unwrap_or(1.0);
        let in_time = judgements.iter().flatten().filter(|judgement| judgement.verdict() != Verdict::Tle);
        slowest = slowest.max(in_time.filter_map(|judgement| Some(judgement.usage?.cpu.div_f64(time_factor))).max());
        let count = |verdict| judgements.iter().flatten().filter(|judgement| judgement.verdict() == verdict).count();
        passed.extend((count(Verdict::Ac) == puzzle.cases.len()).then(|| puzzle.label(solution)));
        has_judge_error |= count(Verdict::Je) > 0;
    }
    let Some(slowest) = slowest else { return Ok(None) };
    fingerprint.include_files(&programs_fingerprint(engine, &built));
    let measurement = Measurement { slowest, passed, fingerprint };
    if !has_judge_error {
        record.save(&measurement);
    }
    Ok(Some(measurement))
}

fn programs_fingerprint(engine: &Engine, built: &BuiltPuzzle) -> Fingerprint {
    let mut all = Fingerprint::default();
    built.fingerprints(engine.scope()).iter().for_each(|fingerprints| fingerprints.add_to(&mut all));
    all
}
