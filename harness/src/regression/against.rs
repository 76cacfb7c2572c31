//! `--against`: compares a run with the sources of an older commit, in the same job.
//!
//! Changed programs are built from the old sources too, and judged on the present cases by the present rules.
//! A failure is an old one only if the old commit has it on the same case by its own rules.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::Check;
use super::git::Repository;
use super::old_project::OldProject;
use super::old_tree::OldTree;
use super::renames::Renames;
use super::versions::Comparer;
use crate::engine::{BuiltPlan, Engine, Judged, JudgingOptions, Plan, Policy, ScheduleOptions, Tracing};
use crate::error::{Error, Result};
use crate::puzzle::{Case, Puzzle, Recipe};
use crate::report::baseline::Differences;
use crate::report::{Change, ChangeKind, Comparison, Report};
use crate::text::escape;
use crate::{cases, files};

pub struct Against {
    repository: Repository,
    revision: String,
    pub commit: String,
    judging: JudgingOptions,
}

impl Against {
    pub fn new(revision: &str, engine: &Engine, plan: &Plan, judging: &JudgingOptions) -> Result<Self> {
        for puzzle in plan.puzzles.iter().map(|selected| &selected.puzzle) {
            let has_groups = puzzle.scoring.as_ref().is_some_and(|scoring| !scoring.is_plain_sum());
            let cause = if engine.places.is_in_archive() {
                "it cannot be used with a zip; unpack the zip into a git repository".to_owned()
            } else if puzzle.solutions.iter().any(|solution| matches!(solution.source.recipe, Recipe::Command(_))) {
                "it cannot be used with --command, since git has no old version of a command".to_owned()
            } else if has_groups && plan.shard.is_some() {
                format!("it cannot be used with --shard for {}, whose score needs all of its cases", puzzle.name)
            } else {
                continue;
            };
            return Err(Error::message(format!("--against compares sources in git, so {cause}")));
        }
        let repository = Repository::containing(&engine.places.root)?;
        let (revision, commit) = repository.merge_base(revision)?;
        Ok(Self { repository, revision, commit, judging: judging.clone() })
    }

    pub fn compare(
        &self,
        check: &Check,
        built: &BuiltPlan,
        judged: &mut Judged,
        options: ScheduleOptions,
    ) -> Result<Differences> {
        let Judged { report, solutions: fingerprints, .. } = judged;
        let (revision, commit) = (Some(self.revision.clone()), Some(self.commit.clone()));
        report.comparison =
            Some(Comparison { revision, commit, measure: check.thresholds.metric, timings: Vec::new() });
        built.engine.progress.begin(&format!("reading {}", self.revision), None);
        let tree = OldTree::new(&self.repository, &self.commit, &built.engine.host)?;
        if tree.is_unknown_to_git(&built.engine.places.root) {
            return Err(Error::invalid(
                &built.engine.places.root,
                "git ignores this folder, so --against has no old version",
            ));
        }
        let renames = Renames::since(&self.commit, &self.repository, &tree)?;
        let OldProject { engine, mut plan, other_puzzles } =
            match OldProject::read(&tree, &renames, built.engine, built.plan, &self.judging, check.everything_selected)
            {
                Ok(old) => old,
                Err(error) => {
                    let cause = error.to_string().replace(&escape::path(tree.copy.join("")), "");
                    report.warnings.push(format!(
                        "{} has no project that can be read, so every solution is new: {cause}",
                        self.revision
                    ));
                    let mut differences = Differences::default();
                    differences.changes.extend(report.solutions.iter().map(|now| Change::new(ChangeKind::New, now)));
                    return Ok(differences);
                }
            };
        let mut comparer = Comparer::new(check, built, &tree, options);
        if check.everything_selected {
            let old_puzzles =
                Vec::from_iter(plan.puzzles.iter().map(|selected| &selected.puzzle).chain(&other_puzzles));
            self.refuse_lost_cases(&old_puzzles, built.plan, &tree, &renames)?;
            comparer.add_gone_solutions(&old_puzzles, report);
            report.warnings.extend(unused_new_cases(&tree, built));
        }
        let open = comparer.settle_unchanged(&engine, &plan, report, fingerprints);
        keep_only(&mut plan, &open, report);
        tree.link_neighbours(open.iter().flat_map(|&index| fingerprints[index].program.paths()));
        let old = BuiltPlan::new(&engine, &mut plan, Policy { tracing: Tracing::On, ..engine.policy })?;
        comparer.compare_open(&old, &open, report, fingerprints)?;
        Ok(comparer.differences)
    }

    /// A solution that has lost its cases is not run, so no later change to it could fail.
    fn refuse_lost_cases(
        &self,
        old_puzzles: &[&Puzzle],
        present: &Plan,
        tree: &OldTree,
        renames: &Renames,
    ) -> Result<()> {
        let mut old_cases = HashMap::new();
        for puzzle in old_puzzles.iter().filter(|puzzle| !puzzle.cases.is_empty()) {
            old_cases.extend(puzzle.solutions.iter().map(|solution| (&solution.source.path, &puzzle.cases)));
        }
        let is_still_there = |case: &Case| tree.top.join(files::below(&case.input, &tree.copy)).exists();
        let had_cases = |source: &&PathBuf| match renames.old_path_of(source) {
            // A new source from a template looks to git like a deleted one, whose cases were deleted with it.
            Some(old) => old_cases.get(old).is_some_and(|cases| cases.iter().any(is_still_there)),
            None => old_cases.contains_key(&tree.old_path(source)),
        };
        let Some(source) = present.without_cases.iter().find(had_cases) else { return Ok(()) };
        let cause = format!(
            "it had cases at {}, and has none now; put its cases where the judge finds them, or start its name with _",
            self.revision
        );
        Err(Error::invalid(source, cause))
    }
}

/// A warning for the new cases that no layout leads to, since the change's author will think that they were judged.
fn unused_new_cases(tree: &OldTree, built: &BuiltPlan) -> Option<String> {
    let places = &built.engine.places;
    let case_places = built.plan.puzzles.iter().flat_map(|selected| &selected.puzzle.case_folder.places);
    let in_use: HashSet<&Path> = case_places.map(PathBuf::as_path).collect();
    let is_unused = |path: &&PathBuf| {
        path.starts_with(&places.root)
            && cases::is_named_as_case(path)
            && !tree.old_path(path).exists()
            && !path.ancestors().any(|place| in_use.contains(place))
    };
    let mut unused = Vec::from_iter(tree.changed.iter().filter(is_unused).cloned());
    unused.sort_unstable();
    let advice = "if they belong to a solution, add a [[layout]] for it to judge.toml";
    (!unused.is_empty())
        .then(|| format!("no puzzle is judged on the new files {}; {advice}", places.show_some(&unused)))
}

/// Keeps the old versions of the `open` solutions, which are indexes into the report.
fn keep_only(plan: &mut Plan, open: &[usize], report: &Report) {
    let open = Vec::from_iter(open.iter().map(|&index| &report.solutions[index]));
    let labels: HashSet<_> = open.iter().map(|solution| solution.label()).collect();
    let failing: HashSet<_> = open.iter().filter(|solution| !solution.ok).map(|solution| &solution.puzzle).collect();
    for selected in &mut plan.puzzles {
        let name = selected.puzzle.name.clone();
        selected.puzzle.solutions.retain(|solution| labels.contains(&format!("{name}/{}", solution.name)));
        // The old time limit and the old generated cases take time to work out, and matter only for a failure.
        if !failing.contains(&name) {
            selected.whole = None;
            selected.puzzle.cases.retain(|case| case.recipe().is_none());
        }
    }
    plan.puzzles.retain(|selected| !selected.puzzle.solutions.is_empty());
}
