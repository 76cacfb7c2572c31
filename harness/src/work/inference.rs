//! Works out a package's time limit from the submissions that must be in time.

use std::time::Duration;

use super::Workshop;
use super::schedule::{self, Lane, Rules, Validity};
use crate::files::Fingerprint;
use crate::model::error::{Error, Result};
use crate::model::names::Pattern;
use crate::model::puzzle::{Inference, Puzzle};
use crate::model::verdict::Verdict;
use crate::sys;

/// A run that takes longer than this sets no limit: it is a timeout by any standard.
const LONGEST_RUN: Duration = Duration::from_secs(30);

/// `None` if no submission that would set the limit can be run.
pub fn time_limit(workshop: &Workshop, mut puzzle: Puzzle, inference: Inference) -> Result<Option<Duration>> {
    puzzle.solutions.retain(|solution| !solution.sets_time_limit.is_empty());
    puzzle.limits.time = LONGEST_RUN;
    puzzle.debug = false;
    let prepared = workshop.prepare(&[&puzzle])?.remove(0);
    let runnable: Vec<_> = puzzle
        .solutions
        .iter()
        .zip(&prepared.programs)
        .filter_map(|(solution, program)| Some((solution, program.as_ref().ok()?)))
        .collect();

    // The measurement is kept, so that judging one's own solution does not pay for it every time.
    let mut subject = Fingerprint::default();
    subject.add(puzzle.terms()).add_value(sys::machine());
    for (solution, program) in &runnable {
        subject.add(&program.fingerprint).add_value(&solution.sets_time_limit);
    }
    for helper in prepared.kit.helpers() {
        subject.add(&helper.fingerprint);
    }
    for case in &puzzle.cases {
        subject.add(case.terms()).add_value(sys::stamp(&case.input));
    }
    let record = workshop.cache.record("slowest", subject.finish());
    let mut slowest_ms: Option<f64> = record.load();

    if slowest_ms.is_none() {
        let validity = Validity::new(&prepared.kit);
        let mut lanes = Vec::new();
        for (solution, program) in runnable {
            let patterns: Vec<_> = solution.sets_time_limit.iter().map(|cases| Pattern::within_names(cases)).collect();
            lanes.push(
                Lane::new(&prepared.kit, solution, program, &validity)
                    .only(|case| patterns.iter().any(|pattern| pattern.covers(&case.name))),
            );
        }
        schedule::run(workshop, &lanes, None, Rules::default());
        let results: Vec<_> = lanes.into_iter().flat_map(Lane::into_results).flatten().collect();
        let is_complete = results.iter().all(|result| result.verdict != Verdict::Je);
        slowest_ms = results
            .iter()
            .filter(|result| result.ran() && result.verdict != Verdict::Tle)
            .map(|result| result.cpu_ms)
            .reduce(f64::max);
        if workshop.host.cancel.is_set() {
            return Err(Error::Cancelled);
        }
        slowest_ms.iter().filter(|_| is_complete).for_each(|slowest| record.save(slowest));
    }
    let steps = |slowest_ms: f64| {
        (slowest_ms / 1e3 * inference.multiplier / inference.resolution.as_secs_f64()).ceil().max(1.0)
    };
    Ok(slowest_ms.map(|slowest_ms| inference.resolution.saturating_mul(steps(slowest_ms) as u32)))
}
