//! Runs the solution again, to see whether it does the same each time.

use std::time::{Duration, SystemTime};

use super::finding::{Finding, Kind};
use super::subject::{Attempt, Build, Subject};
use crate::error::Result;
use crate::scoring::Verdict;

/// Quick programs are run more often, since two of their runs can agree by chance.
const RUNS: std::ops::RangeInclusive<u32> = 2..=12;
const TIME_FOR_RUNS: Duration = Duration::from_millis(200);

pub fn look(subject: &Subject, build: &Build, first: &Attempt) -> Result<Option<Finding>> {
    let unstable = |[one, other]: [String; 2]| {
        let message = format!(
            "It does not do the same in every run. In one run {one}, and in another {other}.\n\
             Look for the order of a hash set or map, random numbers, the clock, or a variable with no value."
        );
        Some(Finding::new(Kind::Unstable, message))
    };
    if first.judgement.verdict() == Verdict::Ac {
        return Ok(unstable([format!("it gets {}", subject.failure.verdict), "it passes".to_owned()]));
    }
    let time = first.judgement.usage.map_or(TIME_FOR_RUNS, |usage| usage.wall);
    let runs = (TIME_FOR_RUNS.div_duration_f64(time) as u32).clamp(*RUNS.start(), *RUNS.end());
    if reads_the_clock(build) {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        subject.engine.host.cancel.wait(Duration::from_millis((1020 - now.subsec_millis()).into()));
    }
    let again = subject.engine.workers.map(&Vec::from_iter(0..runs), |worker, _| {
        let again = subject.run(worker, (&build.evaluator, &build.program), &subject.whole, Duration::MAX).ok()?;
        subject.difference(first, &again)
    })?;
    Ok(again.into_iter().flatten().next().and_then(unstable))
}

/// A seed from `time(0)` changes only once a second, so the later runs must wait for the next one.
fn reads_the_clock(build: &Build) -> bool {
    let mut texts = build.program.sources.iter().filter_map(|path| std::fs::read(path).ok());
    texts.any(|text| memchr::memmem::find(&text, b"time(").is_some())
}
