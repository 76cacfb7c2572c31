//! Checks the cases and limits rather than the solutions. Each file here is one kind of check.

mod answers;
mod checker;
mod duplicates;
mod generators;
mod groups;
mod inputs;
mod solutions;

use std::time::SystemTime;

use super::finding::{Finding, Level};
use crate::engine::{BuildList, BuiltPuzzle, Engine, Plan, SelectedPuzzle, infer_time_limits};
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Worker};
use crate::puzzle::{Case, Puzzle};

type Check = fn(&Subject) -> Result<Vec<Finding>>;

const CHECKS: [(&str, Check); 14] = [
    ("cases", inputs::faulty),
    ("inputs", inputs::invalid),
    ("inputs", inputs::misfits),
    ("validators", inputs::failed_helper_tests),
    ("validators", inputs::args_for_unknown_validators),
    ("groups", groups::empty),
    ("answers", answers::missing),
    ("answers", answers::all_empty),
    ("answers", answers::rejected),
    ("the checker", checker::failed_helper_tests),
    ("the checker", checker::accepts_junk),
    ("cases", duplicates::same_inputs),
    ("solutions", solutions::margins_and_catches),
    ("generators", generators::nondeterministic),
];

/// What a check looks at.
struct Subject<'a> {
    engine: &'a Engine,
    puzzle: &'a Puzzle,
    /// The puzzle built with all its validators and no solutions.
    for_cases: &'a BuiltPuzzle<'a>,
    /// The puzzle built with no validators, and with the raised time limit of [`solutions::policy`].
    for_solutions: &'a BuiltPuzzle<'a>,
    /// Whether a solution passed every case while the time limit was inferred. It is then not in `for_solutions`.
    has_passing_solution: bool,
    /// When the last case was generated.
    generated_at: SystemTime,
}

/// Returns the findings by puzzle, the worst first within each puzzle.
pub fn verify(engine: &Engine, plan: &mut Plan) -> Result<Vec<Finding>> {
    engine.generate_cases(plan.puzzles.iter_mut().map(|selected| &mut selected.puzzle))?;
    let generated_at = SystemTime::now();
    // Build everything in parallel now, since inferring the limits would build only a few of the solutions.
    let lists = plan.puzzles.iter().flat_map(|SelectedPuzzle { puzzle, .. }| {
        [
            BuildList::new(puzzle, [], engine.policy.for_new_inputs()),
            BuildList::new(puzzle, solutions::to_time(puzzle), solutions::policy(engine)),
        ]
    });
    engine.prepare_all(&Vec::from_iter(lists), &[])?;
    let mut about_builds = engine.take_warnings();
    let seen_to_pass = infer_time_limits(engine, plan)?;

    let mut findings = Vec::new();
    for SelectedPuzzle { puzzle, .. } in &plan.puzzles {
        let for_cases = &engine.prepare(puzzle, [], engine.policy.for_new_inputs())?;
        let mut timed = solutions::to_time(puzzle);
        timed.retain(|solution| {
            solutions::is_meant_to_fail(solution) || !seen_to_pass.contains(&puzzle.label(solution))
        });
        let mut own = Vec::from_iter(puzzle.warnings.iter().map(|warning| Level::Warning.finding(warning)));
        let is_own = |warning: &mut String| {
            puzzle.all_validators().any(|validator| warning.contains(&engine.places.show(&validator.source.path)))
        };
        own.extend(about_builds.extract_if(.., is_own).map(|warning| Level::Warning.finding(warning)));
        match (&puzzle.unsupported, &for_cases.helper_fault) {
            (Some(why), _) => own.push(Level::Error.finding(format!("it cannot be checked: {why}"))),
            (_, Some(fault)) => own.push(Level::Error.finding(fault)),
            _ if puzzle.cases.is_empty() => own.push(Level::Error.finding("it has no cases")),
            _ => {
                let for_solutions = &engine.prepare(puzzle, timed, solutions::policy(engine))?;
                let has_passing_solution =
                    puzzle.solutions.iter().any(|solution| seen_to_pass.contains(&puzzle.label(solution)));
                let subject = Subject { engine, puzzle, for_cases, for_solutions, has_passing_solution, generated_at };
                for (what, check) in CHECKS {
                    engine.progress.begin(&format!("checking {what} of {}", puzzle.name), None);
                    own.extend(check(&subject)?);
                }
            }
        }
        own.sort_by_key(|finding| finding.level);
        for finding in own {
            let message = engine.places.shorten(&finding.message);
            findings.push(Finding { puzzle: puzzle.name.clone(), message, ..finding });
        }
    }
    plan.warnings.extend(about_builds);
    Ok(findings)
}

impl Subject<'_> {
    fn evaluator(&self) -> &Evaluator<'_> {
        &self.for_cases.evaluator
    }

    /// Checks the items in parallel. If an item cannot be checked, the error becomes a finding.
    fn each<T: Sync>(
        &self,
        items: &[T],
        look: impl Fn(&mut Worker, &T) -> Result<Option<Finding>> + Sync,
    ) -> Result<Vec<Finding>> {
        let found = self.engine.workers.map(items, |worker, item| {
            self.engine.progress.step(false);
            look(worker, item).unwrap_or_else(|error: Error| Some(Level::Error.finding(error.to_string())))
        })?;
        Ok(found.into_iter().flatten().collect())
    }

    /// The cases that can be judged, except those that have the same files as an earlier case.
    fn distinct_cases(&self) -> Vec<&Case> {
        let sound = self.puzzle.cases.iter().enumerate().filter(|(_, case)| case.fault().is_none());
        sound
            .filter(|&(index, _)| !self.for_cases.identical_cases.repeats_earlier_case(index))
            .map(|(_, case)| case)
            .collect()
    }

    /// Whether there is a checker that can judge an output without a run of a solution.
    fn has_plain_checker(&self) -> bool {
        !self.puzzle.rules.checkers.is_empty() && self.puzzle.rules.passes.is_none()
    }
}
