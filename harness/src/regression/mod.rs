//! The regression check: compares a run with a stored baseline, or with an older revision of the sources.

mod against;
mod git;
mod interval;
mod memory;
mod old_project;
mod old_tree;
mod pair;
mod renames;
mod speed;
mod stored;
mod versions;

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;

use crate::engine::{BuiltPlan, Counter, Engine, Judged, JudgingOptions, Plan, ScheduleOptions};
use crate::error::{Error, Result};
use crate::report::baseline::Differences;
use crate::report::{Metric, Report};
use crate::text::{milliseconds, parse_time};
use against::Against;
use pair::Pair;
use speed::Thresholds;
use stored::Stored;

/// A change of fewer instructions is too small to matter, even in a program that does nearly nothing.
const INSTRUCTIONS_FLOOR: f64 = 10_000.0;

#[derive(Args)]
#[command(next_help_heading = "Regression checks")]
pub struct RegressionOptions {
    /// Compare with the sources in this git revision, such as main, and fail only for a regression
    #[arg(long, value_name = "REV", group = "earlier", conflicts_with = "fail_fast")]
    against: Option<String>,
    /// Compare with an earlier JSON report, and fail if a solution has become slower
    #[arg(long, value_name = "REPORT", group = "earlier")]
    baseline: Option<PathBuf>,
    /// What --against compares: time (the default), or instructions, which Valgrind counts
    #[arg(long, value_name = "WHAT", requires = "against", conflicts_with = "baseline", hide_possible_values = true)]
    measure: Option<Metric>,
    /// A solution is slower only if it takes more than this many times as long [default: 1.1; 1.02 for instructions;
    /// 1.5 with --baseline]
    #[arg(long, value_name = "RATIO", value_parser = parse_ratio, requires = "earlier")]
    slowdown_ratio: Option<f64>,
    /// A solution is slower only if its time grows by more than this [default: 1ms; 25ms with --baseline]
    #[arg(long, value_name = "TIME", value_parser = parse_floor, requires = "earlier")]
    slowdown_floor: Option<Duration>,
}

fn parse_ratio(text: &str) -> Result<f64, String> {
    let ratio = text.parse().ok().filter(|ratio: &f64| ratio.is_finite() && *ratio >= 1.0);
    ratio.ok_or_else(|| "write a number of at least 1, such as 1.5".to_owned())
}

fn parse_floor(text: &str) -> Result<Duration, String> {
    if text.trim_end_matches(['m', 's', ' ']) == "0" { Ok(Duration::ZERO) } else { parse_time(text) }
}

impl RegressionOptions {
    pub fn baseline(&self) -> Option<&Path> {
        self.baseline.as_deref()
    }

    /// An old failure does not fail a run with `--against`, so it must not be a reason to skip other cases.
    pub fn needs_all_cases(&self) -> bool {
        self.against.is_some()
    }

    fn thresholds(&self) -> Result<Thresholds> {
        let metric = self.measure.unwrap_or_default();
        let (ratio, floor, floor_per_case) = match metric {
            Metric::Instructions if self.slowdown_floor.is_some() => {
                return Err(Error::message(
                    "--slowdown-floor is a time, so it cannot be used with --measure instructions",
                ));
            }
            Metric::Instructions => (1.02, INSTRUCTIONS_FLOOR, 0.0),
            Metric::Time if self.against.is_some() => (1.1, 1.0, 0.0),
            // Starting a process takes a different time on each day and machine, and a baseline has only one run.
            Metric::Time => (1.5, 25.0, 1.0),
        };
        let (ratio, floor) = (self.slowdown_ratio.unwrap_or(ratio), self.slowdown_floor.map_or(floor, milliseconds));
        Ok(Thresholds { metric, ratio, floor, floor_per_case })
    }
}

pub struct Check {
    earlier: Earlier,
    thresholds: Thresholds,
    /// Everything was selected, so a solution that is missing from the run is gone.
    everything_selected: bool,
}

enum Earlier {
    Stored(Box<Stored>),
    Revision(Box<Against>),
}

impl Check {
    /// Fails before anything is built, if the comparison cannot be made. `None` if none was asked for.
    pub fn new(
        options: &RegressionOptions,
        engine: &Engine,
        plan: &Plan,
        judging: &JudgingOptions,
        everything_selected: bool,
    ) -> Result<Option<Self>> {
        let thresholds = options.thresholds()?;
        if thresholds.metric == Metric::Instructions {
            Counter::check(engine, plan.puzzles.iter().map(|selected| &selected.puzzle))?;
        }
        let earlier = match (&options.against, &options.baseline) {
            (Some(revision), _) => Earlier::Revision(Box::new(Against::new(revision, engine, plan, judging)?)),
            (_, Some(path)) => Earlier::Stored(Box::new(Stored::load(path, plan)?)),
            (None, None) => return Ok(None),
        };
        Ok(Some(Self { earlier, thresholds, everything_selected }))
    }

    /// Adds the comparison to the report. The run must have been traced.
    pub fn apply(&self, built: &BuiltPlan, judged: &mut Judged, options: ScheduleOptions) -> Result<()> {
        let (outcome, identity) = match &self.earlier {
            Earlier::Stored(stored) => (stored.compare(self, built, judged), stored.digest()),
            Earlier::Revision(against) => (against.compare(self, built, judged, options), against.commit.clone()),
        };
        let report = &mut judged.report;
        if let Some(shard) = &mut report.shard {
            // Shards that were compared with different things must not merge.
            shard.plan =
                crate::cache::Digest::default().add(&shard.plan).add(identity).add_json(&self.thresholds).finish();
        }
        report.interrupted |= built.engine.host.cancel.is_set();
        match outcome {
            Err(error) if !report.interrupted => return Err(error),
            Err(_) => report.comparison = None,
            Ok(differences) => {
                // A solution may have failed while it was being timed.
                report.settle();
                differences.add_to(report);
            }
        }
        report.settle();
        Ok(())
    }

    /// Adds the changes in speed and memory.
    fn measure(&self, mut pair: Pair, differences: &mut Differences) -> Result<()> {
        if !pair.cases.is_empty() {
            differences.changes.extend(memory::compare(&mut pair)?);
            speed::compare(&mut pair, &self.thresholds, differences)?;
        }
        Ok(())
    }

    /// Why `report` must not replace the baseline that it was compared with.
    pub fn why_not_next_baseline(&self, report: &Report) -> Option<&'static str> {
        let Earlier::Stored(stored) = &self.earlier else { return None };
        if !report.ok {
            Some("this run failed")
        } else {
            let lacks_solutions = !self.everything_selected && stored.has_more_than(report);
            (lacks_solutions || stored::why_partial(report).is_some()).then_some("this run is partial")
        }
    }
}
