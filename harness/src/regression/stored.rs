//! `--baseline`: compares a run with a stored report.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::Check;
use super::pair::Pair;
use crate::cache::{Digest, Fingerprint};
use crate::engine::{AFTER_FAIL_FAST, BuiltPlan, Judged, Plan};
use crate::error::{Error, Result};
use crate::process::Machine;
use crate::report::baseline::{CaseHistory, Differences};
use crate::report::{CaseResult, Change, ChangeKind, Comparison, Report, SolutionReport, saved};

pub struct Stored(Report);

/// Why a report lacks results, and what to do about it.
pub fn why_partial(report: &Report) -> Option<&'static str> {
    if report.interrupted {
        Some("the run that wrote it was interrupted; make it again")
    } else if report.shard.is_some() {
        Some("it is only one shard; join all the shards with `judge merge`")
    } else if report.puzzles.iter().any(|puzzle| puzzle.partial) {
        Some("it was made with --debug, or with only some of the cases; make it again with a whole run")
    } else {
        let was_stopped = report.results().any(|result| result.message.as_deref() == Some(AFTER_FAIL_FAST));
        was_stopped.then_some("--fail-fast stopped the run that wrote it; make it again without that option")
    }
}

impl Stored {
    pub fn load(path: &Path, plan: &Plan) -> Result<Self> {
        let report = saved::load(path)?;
        if let Some(cause) = why_partial(&report) {
            return Err(Error::invalid(path, format!("a partial report cannot be a baseline, and {cause}")));
        }
        let mut puzzles = plan.puzzles.iter().map(|selected| &selected.puzzle);
        let labels: HashSet<_> = report.solutions.iter().map(SolutionReport::label).collect();
        if !puzzles.any(|puzzle| puzzle.solutions.iter().any(|solution| labels.contains(&puzzle.label(solution)))) {
            return Err(Error::invalid(
                path,
                "it has none of the solutions of this run, so there is nothing to compare",
            ));
        }
        Ok(Self(report))
    }

    pub fn digest(&self) -> String {
        Digest::default().add_json(&self.0).finish()
    }

    /// Whether the baseline has a solution that `report` lacks.
    pub fn has_more_than(&self, report: &Report) -> bool {
        let labels: HashSet<_> = report.solutions.iter().map(SolutionReport::label).collect();
        self.0.solutions.iter().any(|solution| !labels.contains(&solution.label()))
    }

    pub fn compare(&self, check: &Check, built: &BuiltPlan, judged: &mut Judged) -> Result<Differences> {
        let Judged { report, solutions: fingerprints, .. } = judged;
        let known: HashSet<_> = self.0.solutions.iter().map(SolutionReport::label).collect();
        let missing = report.solutions.iter().map(SolutionReport::label).find(|label| !known.contains(label));
        if let Some(label) = missing.filter(|_| self.0.selected && check.everything_selected) {
            return Err(Error::message(format!(
                "the baseline is partial: it was made for only some solutions, and {label} is not among them. Select \
                 the same solutions, or make it again with a whole run"
            )));
        }
        report.comparison = Some(Comparison::default());
        report.warnings.extend(self.other_machine(report));
        let mut earlier: HashMap<_, _> = self.0.solutions.iter().map(|solution| (solution.label(), solution)).collect();
        let mut differences = Differences::default();
        for (index, entrant) in built.entrants().into_iter().enumerate() {
            let now = &mut report.solutions[index];
            let Some(then) = earlier.remove(&now.label()) else {
                differences.changes.push(Change::new(ChangeKind::New, now));
                continue;
            };
            let root = &built.engine.scope().root;
            now.unchanged = then.program == now.program && self.has_same_files(&fingerprints[index].program, root);
            if !now.unchanged {
                check.measure(Pair::new(built.engine, entrant, then, None, now), &mut differences)?;
            }
            let now = &report.solutions[index];
            let results: HashMap<_, _> = now.cases.iter().map(|result| (result.case.as_str(), result)).collect();
            let is_replaced = |before: &&CaseResult| {
                let after = results.get(before.case.as_str());
                after.is_some_and(|after| after.has_other_input_than(before) && after.verdict == before.verdict)
            };
            let replaced: HashSet<_> =
                then.cases.iter().filter(is_replaced).map(|before| before.case.as_str()).collect();
            let history = |case: &str| if replaced.contains(case) { CaseHistory::New } else { CaseHistory::Same };
            differences.add_verdicts(report, then, now, history);
            if !entrant.selected.partial {
                differences.add_gone_cases(&then.cases, now, &entrant.selected.cases_in_other_shards);
                if then.ok || then.unmet.is_some() {
                    differences.add_expectation(now, then.unmet.is_some());
                }
            }
        }
        if check.everything_selected {
            differences.changes.extend(earlier.into_values().map(|solution| Change::new(ChangeKind::Gone, solution)));
        }
        Ok(differences)
    }

    /// Whether each file that the program reads is known to be as it was in the baseline.
    fn has_same_files(&self, program: &Fingerprint, root: &Path) -> bool {
        let then: &BTreeMap<_, _> = &self.0.files;
        let mut now = program.own_files(root);
        // A list of modules changes with each new solution. A module that is gone matters only if it was in use.
        now.retain(|name, _| !name.contains('*'));
        !then.is_empty() && now.iter().all(|(name, digest)| then.get(name).map_or("", String::as_str) == digest)
    }

    fn other_machine(&self, report: &Report) -> Option<String> {
        let (then, now) = self.0.machine.as_ref().zip(report.machine.as_ref()).filter(|(then, now)| then != now)?;
        let [then, now] =
            [then, now].map(|Machine { cpu, cores, os, arch }| format!("{cpu}, {cores} cores, {os} {arch}"));
        Some(format!(
            "the baseline came from another kind of machine ({then}; this is {now}), so its times may mislead"
        ))
    }
}
