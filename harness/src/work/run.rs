//! From a plan to a report.

use std::time::Duration;

use super::history::History;
use super::prepare::Prepared;
pub use super::schedule::Rules;
use super::schedule::{self, Lane, Validity};
use super::{Workshop, inference};
use crate::judging::Trial;
use crate::judging::plan::{Entry, Plan};
use crate::model::error::Result;
use crate::model::escape;
use crate::model::expectation::Expectation;
use crate::model::puzzle::Case;
use crate::model::report::{CaseResult, PuzzleReport, Report, SolutionReport, VERSION};
use crate::model::units::{KIB, milliseconds, show_time};
use crate::model::verdict::Verdict;
use crate::sys;

/// For a package whose limit cannot be inferred.
const FALLBACK_TIME_LIMIT: Duration = Duration::from_secs(10);

/// The commands that a report suggests.
pub trait Advice {
    fn again(&self, selector: &str) -> String;
    fn write_answer(&self, puzzle: &str, case: &Case) -> String;
}

/// A plan whose programs are built.
pub struct Ready<'a> {
    pub(super) workshop: &'a Workshop,
    pub(super) plan: &'a Plan,
    prepared: Vec<Prepared<'a>>,
}

impl<'a> Ready<'a> {
    pub fn new(workshop: &'a Workshop, plan: &'a mut Plan) -> Result<Self> {
        for Entry { puzzle, whole, .. } in &mut plan.entries {
            let Some((whole, inference)) = whole.take().zip(puzzle.inference).filter(|_| puzzle.unsupported.is_none())
            else {
                continue;
            };
            puzzle.limits.time = inference::time_limit(workshop, whole, inference)?.unwrap_or_else(|| {
                let limit = show_time(FALLBACK_TIME_LIMIT);
                plan.warnings.push(format!("{}: no submission that sets the time limit could be run, so it is {limit}; --time-limit sets another", puzzle.name));
                puzzle.inference = None;
                FALLBACK_TIME_LIMIT
            });
        }
        let prepared = workshop.prepare(&plan.entries.iter().map(|entry| &entry.puzzle).collect::<Vec<_>>())?;
        Ok(Self { workshop, plan, prepared })
    }

    pub fn judge(&self, rules: Rules, advice: &dyn Advice) -> Report {
        let Self { workshop, plan, .. } = *self;
        let validities: Vec<_> = self.prepared.iter().map(|prepared| Validity::new(&prepared.kit)).collect();
        let mut lanes = Vec::new();
        let mut refused = false;
        for (Prepared { kit, programs }, validity) in self.prepared.iter().zip(&validities) {
            for (solution, program) in kit.puzzle.solutions.iter().zip(programs) {
                match program {
                    Ok(program) => lanes.push(Lane::new(kit, solution, program, validity)),
                    Err((verdict, _)) => refused |= !Expectation::new(&solution.expect).permits("", *verdict),
                }
            }
        }
        let history = History::load(&workshop.cache, &workshop.places.root);
        if !(refused && rules.fail_fast) {
            schedule::run(workshop, &lanes, Some(&history), rules);
        }

        let mut results = lanes.into_iter().map(Lane::into_results);
        let mut report = Report {
            version: VERSION,
            machine: Some(sys::machine()),
            interrupted: workshop.host.cancel.is_set(),
            run_all: rules.run_all,
            shard: plan.shard.clone(),
            warnings: plan.warnings.iter().map(|warning| workshop.places.shorten(&escape::block(warning))).collect(),
            puzzles: plan.entries.iter().map(describe).collect(),
            ..Report::default()
        };
        let not_run = if report.interrupted { "interrupted" } else { "after a failure, with --fail-fast" };
        for (entry, prepared) in plan.entries.iter().zip(&self.prepared) {
            let puzzle = &entry.puzzle;
            for ((solution, program), selector) in puzzle.solutions.iter().zip(&prepared.programs).zip(&entry.selectors)
            {
                let (verdict, message) = program
                    .as_ref()
                    .err()
                    .map(|(verdict, message)| (*verdict, workshop.places.shorten(message)))
                    .unzip();
                let results = if program.is_ok() {
                    results.next().expect("a lane for each program")
                } else {
                    vec![None; puzzle.cases.len()]
                };
                let complete = |(index, result): (usize, Option<CaseResult>)| {
                    let case = &puzzle.cases[index];
                    let unjudged = || {
                        CaseResult::not_run(
                            &case.name,
                            verdict.unwrap_or(Verdict::Skip),
                            verdict.is_none().then(|| not_run.to_owned()),
                        )
                    };
                    let mut result = result.unwrap_or_else(unjudged);
                    if result.verdict == Verdict::NoAns {
                        result.message = Some(format!(
                            "there is no answer to check it against; {}",
                            advice.write_answer(&puzzle.name, case)
                        ));
                    }
                    result.position = entry.positions.as_ref().map(|positions| positions[index]);
                    workshop.locate(result, case)
                };
                report.solutions.push(SolutionReport {
                    puzzle: puzzle.name.clone(),
                    solution: solution.name.clone(),
                    verdict: Verdict::Skip,
                    ok: false,
                    path: workshop.places.show(&solution.source.path),
                    message,
                    expect: solution.expect.clone(),
                    unmet: None,
                    again: advice.again(selector),
                    cases: results.into_iter().enumerate().map(complete).collect(),
                });
            }
        }
        history.update(&report.solutions);
        report.settle();
        report
    }

    /// Judges one case with nothing beside it. `solution` counts as in the report.
    pub(super) fn judge_alone(&self, solution: usize, case: usize) -> Option<CaseResult> {
        let (kit, program) = self
            .prepared
            .iter()
            .flat_map(|prepared| prepared.programs.iter().map(move |program| (&prepared.kit, program)))
            .nth(solution)?;
        let case = &kit.puzzle.cases[case];
        let result =
            self.workshop.crew.alone(|station| kit.judge(station, program.as_ref().ok()?, &Trial::of(case)))?;
        Some(self.workshop.locate(result, case))
    }
}

impl Workshop {
    /// Says where a failure's case is, and shortens the paths in what else is said.
    pub(super) fn locate(&self, mut result: CaseResult, case: &Case) -> CaseResult {
        let mut stderr = None;
        if let Some(evidence) = &mut result.evidence {
            evidence.path = self.places.show(&case.input);
            stderr = evidence.stderr.as_mut();
        }
        for text in stderr.into_iter().chain(&mut result.message) {
            *text = self.places.shorten(text);
        }
        result
    }
}

pub fn describe(Entry { puzzle, partial, .. }: &Entry) -> PuzzleReport {
    PuzzleReport {
        name: puzzle.name.clone(),
        title: puzzle.title.clone(),
        time_limit_ms: milliseconds(puzzle.limits.time),
        time_limit_inferred: puzzle.inference.is_some(),
        memory_limit_kib: puzzle.limits.memory / KIB,
        check: puzzle.check_name(),
        partial: *partial || puzzle.debug,
    }
}
