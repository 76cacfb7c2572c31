//! Compares the old and the present version of each solution, for `--against`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Check;
use super::old_tree::OldTree;
use super::pair::Pair;
use crate::cache::{Fingerprint, Fingerprints};
use crate::engine::{BuiltPlan, Engine, Entrant, Plan, ScheduleOptions, case_digest};
use crate::error::{Error, Result};
use crate::puzzle::{Case, Puzzle};
use crate::report::baseline::{CaseHistory, Differences};
use crate::report::{CaseResult, Change, ChangeKind, Measure, Report, SolutionReport};
use crate::scoring::Verdict;

pub struct Comparer<'a> {
    check: &'a Check,
    built: &'a BuiltPlan<'a>,
    tree: &'a OldTree,
    has_other_changes: bool,
    options: ScheduleOptions<'a>,
    pub differences: Differences,
}

impl<'a> Comparer<'a> {
    pub fn new(check: &'a Check, built: &'a BuiltPlan<'a>, tree: &'a OldTree, options: ScheduleOptions<'a>) -> Self {
        let has_other_changes = has_other_changes(tree, built.plan);
        Self { check, built, tree, has_other_changes, options, differences: Differences::default() }
    }

    pub fn add_gone_solutions(&mut self, old_puzzles: &[&Puzzle], report: &Report) {
        let present: HashSet<_> = report.solutions.iter().map(SolutionReport::label).collect();
        let old = old_puzzles.iter().flat_map(|puzzle| {
            puzzle.solutions.iter().map(|solution| SolutionReport::new(&puzzle.name, &solution.name, Vec::new()))
        });
        let gone = old.filter(|old| !present.contains(&old.label()));
        self.differences.changes.extend(gone.map(|old| Change::new(ChangeKind::Gone, &old)));
    }

    /// Whether all that a program or a puzzle's helpers read is the same in the old commit.
    fn reads_same_files(&self, fingerprint: &Fingerprint) -> bool {
        (fingerprint.is_complete() || !self.has_other_changes)
            && fingerprint.is_same_in(&self.tree.top, &self.tree.copy)
            && fingerprint.paths().all(|path| self.tree.changed_file_at(path).is_none())
    }

    /// Deals with the solutions that are new, or that pass and have not changed. Returns the indexes of the others.
    pub fn settle_unchanged(
        &mut self,
        old_engine: &Engine,
        old: &Plan,
        report: &mut Report,
        fingerprints: &[Fingerprints],
    ) -> Vec<usize> {
        let old_puzzles: HashMap<_, _> =
            old.puzzles.iter().map(|selected| (&selected.puzzle.name, &selected.puzzle)).collect();
        let (engine, mut open) = (self.built.engine, Vec::new());
        for (index, entrant) in self.built.entrants().into_iter().enumerate() {
            let (puzzle, solution, now) =
                (&entrant.selected.puzzle, entrant.solution.solution, &mut report.solutions[index]);
            let old_puzzle =
                old_puzzles.get(&puzzle.name).filter(|_| !self.tree.is_unknown_to_git(&solution.source.path));
            let found =
                old_puzzle.and_then(|&old| Some((old, old.solutions.iter().find(|old| old.name == solution.name)?)));
            let Some((old_puzzle, old_solution)) = found else {
                let after = (!now.ok).then(|| Measure { verdict: now.verdict, ..Measure::default() });
                self.differences.changes.push(Change { after, ..Change::new(ChangeKind::New, now) });
                continue;
            };
            let terms = engine.builder.terms(&engine.policy.solution_request(puzzle, solution));
            now.unchanged = terms.is_some()
                && terms == old_engine.builder.terms(&old_engine.policy.solution_request(old_puzzle, old_solution))
                && (&solution.skip, &solution.fault) == (&old_solution.skip, &old_solution.fault)
                && self.reads_same_files(&fingerprints[index].program);
            log::debug!(
                "{} has {}",
                now.label(),
                if now.unchanged { "not changed" } else { "changed, or reads a file that has" }
            );
            self.add_new_and_gone_cases(entrant, old_puzzle, now);
            if !now.unchanged
                || !now.ok
                || solution.expect != old_solution.expect
                || report.shard.is_some() && !now.expect.is_empty()
            {
                open.push(index);
            }
        }
        open
    }

    fn add_new_and_gone_cases(&mut self, entrant: Entrant, old: &Puzzle, now: &SolutionReport) {
        let old_names: HashSet<_> = old.cases.iter().map(|case| &case.name).collect();
        let new = now.cases.iter().filter(|result| !old_names.contains(&result.case));
        self.differences.changes.extend(new.map(|result| Change::on_case(ChangeKind::New, now, None, Some(result))));
        if !entrant.selected.partial {
            let earlier =
                Vec::from_iter(old.cases.iter().map(|case| CaseResult::not_run(&case.name, Verdict::Skip, None)));
            self.differences.add_gone_cases(&earlier, now, &entrant.selected.cases_in_other_shards);
        }
    }

    pub fn compare_open(
        &mut self,
        old: &BuiltPlan,
        open: &[usize],
        report: &mut Report,
        fingerprints: &[Fingerprints],
    ) -> Result<()> {
        let old_entrants: HashMap<_, _> =
            old.entrants().into_iter().map(|entrant| (entrant.label(), entrant)).collect();
        let entrants = self.built.entrants();
        let versions = |index: usize| (entrants[index], old_entrants[&entrants[index].label()]);
        let changed =
            open.iter().map(|&index| (index, versions(index))).filter(|&(index, _)| !report.solutions[index].unchanged);
        let (changed, stand_ins): (Vec<_>, Vec<_>) =
            changed.map(|(index, (new, old))| (index, Entrant { solution: old.solution, ..new })).unzip();
        let results = self.built.judge_stand_ins(&stand_ins, ScheduleOptions { earlier: None, ..self.options })?;
        let mut results: HashMap<_, _> = changed.into_iter().zip(results).collect();
        for &index in open {
            let ((entrant, old_entrant), fingerprints) = (versions(index), &fingerprints[index]);
            let old_fingerprints = old_entrant.fingerprints(old.engine.scope());
            let now = &mut report.solutions[index];
            self.refuse_present_files(&now.label(), &old_fingerprints.program)?;
            let mut then = results.remove(&index).unwrap_or_else(|| now.clone());
            then.expect.clone_from(&old_entrant.solution.solution.expect);
            let roots = [self.built.engine, old.engine].map(|engine| engine.scope().root.as_path());
            now.unchanged |= have_read_the_same([&fingerprints.program, &old_fingerprints.program], roots);
            match &old_entrant.solution.program {
                _ if now.unchanged => {}
                Ok(program) => {
                    self.check.measure(
                        Pair::new(self.built.engine, entrant, &then, Some(program), now),
                        &mut self.differences,
                    )?;
                }
                Err(not_run) if not_run.verdict != Verdict::Skip && now.count(Verdict::Ac) > 0 => {
                    let cause = old
                        .engine
                        .places
                        .shorten(not_run.cause.lines().find(|line| line.contains("error")).unwrap_or(&not_run.cause));
                    report.warnings.push(format!(
                        "the old {} could not be built, so its speed is not compared: {cause}",
                        now.label()
                    ));
                }
                Err(_) => {}
            }
            let has_same_rules = fingerprints.rules.terms() == old_fingerprints.rules.terms()
                && self.reads_same_files(&fingerprints.rules);
            let now = &report.solutions[index];
            let history = self.case_history(entrant, old_entrant, now);
            if !has_same_rules {
                judge_failures_by_old_rules(old.engine, old_entrant, &mut then, now, &history)?;
            }
            self.differences
                .add_verdicts(report, &then, now, |case| history.get(case).copied().unwrap_or(CaseHistory::Same));
            if !entrant.selected.partial {
                let has_same_cases = history.values().all(|&history| history == CaseHistory::Same)
                    && now.cases.len() + entrant.selected.cases_in_other_shards.len()
                        == old_entrant.selected.puzzle.cases.len();
                let is_comparable = has_same_rules && has_same_cases && then.expect == now.expect;
                // A shard has too few results to know whether the old program did as expected, unless it is the same one.
                if report.shard.is_some() && now.unchanged && is_comparable {
                    self.differences.undecided.push(Change::new(ChangeKind::StillFailing, now));
                } else {
                    self.differences.add_expectation(now, is_comparable && then.unmet.is_some());
                }
            }
        }
        Ok(())
    }

    /// An old program that reads a changed file from the working tree would hide the change.
    fn refuse_present_files(&self, label: &str, old: &Fingerprint) -> Result<()> {
        let Some(path) = old.paths().find_map(|path| self.tree.changed_file_at(path)) else { return Ok(()) };
        let cause = format!(
            "the old {label} reads this changed file by its absolute path or through an ignored file, so --against cannot give it the old file. \
             Name it by a relative path, by {{root}} in judge.toml, or through a variable such as PYTHONPATH or CPATH"
        );
        Err(Error::invalid(&path, cause))
    }

    /// The history of each case. Files are compared only for a solution that fails, or that must fail.
    fn case_history<'n>(&self, new: Entrant<'n>, old: Entrant, now: &SolutionReport) -> HashMap<&'n str, CaseHistory> {
        let old_cases: HashMap<_, _> = old.selected.puzzle.cases.iter().map(|case| (&case.name, case)).collect();
        let history = |case: &Case| match old_cases.get(&case.name) {
            None if case.recipe().is_some() => CaseHistory::Changed,
            None => CaseHistory::New,
            Some(_) if now.ok && now.expect.is_empty() => CaseHistory::Same,
            Some(_) if case.recipe().is_none() && case.paths().any(|path| self.is_outside_git(path)) => {
                CaseHistory::Changed
            }
            Some(old) if case_digest(case).is_ok_and(|new| case_digest(old).is_ok_and(|old| old == new)) => {
                CaseHistory::Same
            }
            Some(_) => CaseHistory::Changed,
        };
        new.selected.puzzle.cases.iter().map(|case| (case.name.as_str(), history(case))).collect()
    }

    fn is_outside_git(&self, case_file: &Path) -> bool {
        self.tree.is_unknown_to_git(&crate::files::resolved(&self.built.engine.places.original_path(case_file)))
    }
}

/// Whether any file has changed that is neither a case nor a solution. A program that was not traced may have read it.
fn has_other_changes(tree: &OldTree, plan: &Plan) -> bool {
    let puzzles = || plan.puzzles.iter().map(|selected| &selected.puzzle);
    let sources = puzzles().flat_map(|puzzle| &puzzle.solutions).map(|solution| &solution.source.path);
    let known: HashSet<&PathBuf> =
        puzzles().flat_map(|puzzle| &puzzle.cases).flat_map(Case::paths).chain(sources).collect();
    tree.changed.iter().any(|path| !known.contains(path))
}

/// Whether two versions have the same sources and commands, and their runs read the same files. A new file in a
/// folder that Python lists is then no change.
fn have_read_the_same(versions: [&Fingerprint; 2], roots: [&Path; 2]) -> bool {
    let files_read = |side: usize| -> BTreeMap<_, _> {
        let files = versions[side].own_files(roots[side]).into_iter();
        files.filter(|(name, digest)| !digest.is_empty() && !name.contains('*')).collect()
    };
    versions.iter().all(|version| version.is_complete())
        && versions[0].terms() == versions[1].terms()
        && files_read(0) == files_read(1)
}

/// With a new checker or new limits, the old program may fail a case that it passed at the old commit.
fn judge_failures_by_old_rules(
    old_engine: &Engine,
    old: Entrant,
    then: &mut SolutionReport,
    now: &SolutionReport,
    history: &HashMap<&str, CaseHistory>,
) -> Result<()> {
    let failing: HashSet<_> = now.surprises().map(|result| &result.case).collect();
    let old_indexes: HashMap<_, _> = old.selected.puzzle.cases.iter().map(|case| &case.name).zip(0..).collect();
    let is_wanted =
        |result: &&mut CaseResult| failing.contains(&result.case) && history[result.case.as_str()] == CaseHistory::Same;
    for result in then.cases.iter_mut().filter(is_wanted) {
        *result = match &old.solution.program {
            Ok(program) => old_engine.judge_alone(old.puzzle, program, old_indexes[&result.case])?,
            Err(not_run) => CaseResult::not_run(&result.case, not_run.verdict, None),
        };
    }
    Ok(())
}
