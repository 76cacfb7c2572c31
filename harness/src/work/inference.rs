//! Works out a package's time limit from the submissions that must be in time.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Engine;
use super::prepare::{BuiltPuzzle, Tracing};
use super::schedule::{self, Rules, SolutionRun};
use crate::files;
use crate::fingerprint::Fingerprint;
use crate::judging::Judgement;
use crate::model::error::{Error, Result};
use crate::model::names::Pattern;
use crate::model::puzzle::{Case, Inference, Puzzle};
use crate::model::units::show_time;
use crate::model::verdict::Verdict;
use crate::plan::{Plan, SelectedPuzzle, case_terms};
use crate::process;

/// A run that takes longer than this sets no limit: it is a timeout by any standard.
const LONGEST_RUN: Duration = Duration::from_secs(30);

/// For a package whose limit cannot be inferred.
const FALLBACK_TIME_LIMIT: Duration = Duration::from_secs(10);

/// It is kept, so that judging one's own solution does not pay for it every time.
#[derive(Serialize, Deserialize)]
struct Measurement {
    slowest: Duration,
    fingerprint: Fingerprint,
}

/// Gives each puzzle that still lacks one its time limit.
pub fn settle_limits(engine: &Engine, plan: &mut Plan) -> Result<()> {
    for SelectedPuzzle { puzzle, whole, .. } in &mut plan.puzzles {
        let (Some(whole), Some(inference), None) = (whole.take(), puzzle.inference, &puzzle.unsupported) else {
            continue;
        };
        puzzle.limits.time = time_limit(engine, whole, inference)?.unwrap_or_else(|| {
            let (name, limit) = (&puzzle.name, show_time(FALLBACK_TIME_LIMIT));
            plan.warnings.push(format!(
                "{name}: no submission that sets the time limit could be run, so it is {limit}; --time-limit sets another"
            ));
            puzzle.inference = None;
            FALLBACK_TIME_LIMIT
        });
    }
    Ok(())
}

/// `None` if no submission that would set the limit can be run.
fn time_limit(engine: &Engine, mut puzzle: Puzzle, inference: Inference) -> Result<Option<Duration>> {
    puzzle.solutions.retain(|solution| !solution.sets_time_limit.is_empty());
    puzzle.limits.time = LONGEST_RUN;
    puzzle.debug = false;
    let built = engine.prepare(&[&puzzle], Tracing::On)?.remove(0);
    let mut fingerprint = of_programs(engine, &built);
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
    let slowest = match record.load::<Measurement>() {
        Some(known) if known.fingerprint.still_holds() => known.slowest,
        _ => {
            let judgements = measure(engine, &built)?;
            let in_time = judgements.iter().filter(|(judgement, _)| judgement.verdict() != Verdict::Tle);
            let Some(slowest) =
                in_time.filter_map(|(judgement, factor)| Some(judgement.usage?.cpu.div_f64(*factor))).max()
            else {
                return Ok(None);
            };
            if judgements.iter().all(|(judgement, _)| judgement.verdict() != Verdict::Je) {
                fingerprint.include_files(&of_programs(engine, &built));
                record.save(&Measurement { slowest, fingerprint });
            }
            slowest
        }
    };
    let steps = (slowest.as_secs_f64() * inference.multiplier / inference.resolution.as_secs_f64()).ceil().max(1.0);
    Ok(Some(inference.resolution.saturating_mul(steps as u32)))
}

fn of_programs(engine: &Engine, built: &BuiltPuzzle) -> Fingerprint {
    let mut all = Fingerprint::default();
    built.fingerprints(engine.scope()).iter().for_each(|fingerprint| all.include(fingerprint));
    all
}

/// Each judgement comes with its language's time factor.
fn measure(engine: &Engine, built: &BuiltPuzzle) -> Result<Vec<(Judgement, f64)>> {
    let (mut runs, mut factors) = (Vec::new(), Vec::new());
    for solution in &built.solutions {
        let Ok(program) = &solution.program else { continue };
        let patterns: Vec<_> =
            solution.solution.sets_time_limit.iter().map(|cases| Pattern::within_names(cases)).collect();
        let counts = |case: &Case| patterns.iter().any(|pattern| pattern.covers(&case.name));
        runs.push(SolutionRun::new(built, solution.solution, program, Rules::default()).only(counts));
        factors.push(program.language.time_factor.unwrap_or(1.0));
    }
    schedule::run(engine, &runs, None, Rules::default());
    if engine.host.cancel.is_set() {
        return Err(Error::Cancelled);
    }
    let of_run =
        |(run, factor): (SolutionRun, f64)| run.into_judgements().into_iter().flatten().zip(std::iter::repeat(factor));
    Ok(runs.into_iter().zip(factors).flat_map(of_run).collect())
}
