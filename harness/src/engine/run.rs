//! Builds a plan, judges it, and makes the report.

use super::history::History;
use super::schedule::{self, ScheduleOptions, SolutionRun};
use super::{BuildList, BuiltPuzzle, BuiltSolution, Engine, Plan, Policy, SelectedPuzzle, Tracing, inference};
use crate::cache::{Digest, Fingerprint};
use crate::error::Result;
use crate::judging::{Evaluator, Judgement, Outcome};
use crate::process;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::report::{CaseResult, CurrentRun, Report, SolutionReport, VERSION};
use crate::scoring::{GraderResults, Verdict};
use crate::text::{escape, milliseconds};

/// The commands that a report suggests.
pub trait Advice {
    fn again(&self, selector: &str) -> String;
    /// The `exec` command for a solution, or an empty string if there is none.
    fn exec(&self, selector: &str) -> String;
    fn write_answer(&self, puzzle: &Puzzle, case: &Case) -> String;
}

/// A plan whose programs are built.
pub struct BuiltPlan<'a> {
    pub engine: &'a Engine,
    pub plan: &'a Plan,
    pub puzzles: Vec<BuiltPuzzle<'a>>,
    tracing: Tracing,
    /// What the generated cases depend on.
    case_fingerprint: Fingerprint,
}

pub struct Judged {
    pub report: Report,
    /// What the report depends on, except the cases. It is empty without tracing.
    pub fingerprint: Fingerprint,
}

impl<'a> BuiltPlan<'a> {
    /// Shards and the reuse of results need a policy with tracing.
    pub fn new(engine: &'a Engine, plan: &'a mut Plan, policy: Policy) -> Result<Self> {
        let case_fingerprint = engine.generate_cases(plan.puzzles.iter_mut().map(|selected| &mut selected.puzzle))?;
        inference::infer_time_limits(engine, plan)?;
        plan.warnings.extend(engine.take_warnings());
        let lists =
            plan.puzzles.iter().map(|SelectedPuzzle { puzzle, .. }| BuildList::new(puzzle, &puzzle.solutions, policy));
        let (puzzles, _) = engine.prepare_all(&Vec::from_iter(lists), &[])?;
        Ok(Self { engine, plan, puzzles, tracing: policy.tracing, case_fingerprint })
    }

    pub fn judge(&self, options: ScheduleOptions, advice: &dyn Advice) -> Judged {
        let Self { engine, plan, .. } = *self;
        if let Some(earlier) = options.earlier {
            self.fingerprints().for_each(|(label, fingerprint)| earlier.begin(&label, &fingerprint));
        }
        let history = History::load(&engine.cache, &engine.places.root);
        let mut judgements = self.run_solutions(&history, options).into_iter();

        let warnings = [plan.warnings.to_vec(), engine.take_warnings()].concat();
        let warnings = Vec::from_iter(warnings.iter().map(|warning| engine.places.shorten(&escape::block(warning))));
        let mut report = Report {
            version: VERSION,
            machine: Some(process::machine()),
            run_all: options.run_all,
            shard: plan.shard.clone(),
            warnings: warnings.into(),
            puzzles: plan.puzzles.iter().map(SelectedPuzzle::describe).collect(),
            ..Report::default()
        };
        for (selected, built) in plan.puzzles.iter().zip(&self.puzzles) {
            for (solution, selector) in built.solutions.iter().zip(&selected.selectors) {
                let judgements = if solution.program.is_ok() { judgements.next() } else { None };
                let cases = self.results(selected, solution, judgements.unwrap_or_default(), advice);
                let (again, exec) = (advice.again(selector), advice.exec(selector));
                let mut results = SolutionReport { again, exec, ..self.solution_report(selected, solution, cases) };
                if solution.program.is_ok() {
                    results.grader_results = self.ask_group_grader(&built.evaluator, &results);
                }
                report.solutions.push(results);
            }
        }
        report.interrupted = engine.host.cancel.is_set();
        history.update(&report.solutions);
        report.settle();

        let fingerprint = self.finish_fingerprints(options);
        if let Some(shard) = &mut report.shard {
            shard.plan = Digest::of((&shard.plan, fingerprint.terms()));
            shard.files = fingerprint.own_files(&engine.places.root);
        }
        Judged { report, fingerprint }
    }

    /// The judgements of each solution that has a program. Empty if `--fail-fast` stops the run before it starts.
    fn run_solutions(&self, history: &History, options: ScheduleOptions) -> Vec<Vec<Option<Judgement>>> {
        let (mut runs, mut has_failed) = (Vec::new(), false);
        for built in &self.puzzles {
            for BuiltSolution { solution, program, .. } in &built.solutions {
                match program {
                    Ok(program) => runs.push(SolutionRun::new(built, solution, program, options)),
                    Err(not_run) => has_failed |= !solution.may_get(not_run.verdict),
                }
            }
        }
        if has_failed && options.fail_fast {
            return Vec::new();
        }
        schedule::run(self.engine, runs, Some(history), options)
    }

    fn ask_group_grader(&self, evaluator: &Evaluator, solution: &SolutionReport) -> GraderResults {
        let mut grader_results = GraderResults::default();
        if let Some(scoring) = evaluator.puzzle.scoring.as_ref().filter(|scoring| scoring.has_custom_grader()) {
            scoring.grade(&solution.case_grades(), &mut |args, members| {
                let ruling = self.engine.workers.alone(|worker| evaluator.grade_group(worker, args, members));
                if !self.engine.host.cancel.is_set() {
                    grader_results.add(args, members, ruling.clone());
                }
                ruling
            });
        }
        grader_results
    }

    /// Each solution's label and fingerprint.
    fn fingerprints(&self) -> impl Iterator<Item = (String, Fingerprint)> {
        self.puzzles.iter().flat_map(|built| {
            let labels = built.solutions.iter().map(|solution| built.evaluator.puzzle.label(solution.solution));
            labels.zip(built.fingerprints(self.engine.scope()))
        })
    }

    /// Stores each solution's final fingerprint with its results, and returns the fingerprint of the whole run.
    fn finish_fingerprints(&self, options: ScheduleOptions) -> Fingerprint {
        let mut whole = self.case_fingerprint.clone();
        if self.tracing == Tracing::On {
            for (label, mut fingerprint) in self.fingerprints() {
                if let Some(earlier) = options.earlier {
                    earlier.end(&label, &mut fingerprint);
                }
                whole.include(&fingerprint);
            }
        }
        whole
    }

    fn results(
        &self,
        selected: &SelectedPuzzle,
        solution: &BuiltSolution,
        judgements: Vec<Option<Judgement>>,
        advice: &dyn Advice,
    ) -> Vec<CaseResult> {
        let puzzle = &selected.puzzle;
        let why_unreached =
            if self.engine.host.cancel.is_set() { "interrupted" } else { "after a failure, with --fail-fast" };
        let mut judgements = judgements.into_iter();
        let result = |(index, case): (usize, &Case)| {
            let result = match (judgements.next().flatten(), &solution.program) {
                (Some(mut judgement), _) => {
                    if judgement.outcome == Outcome::NoAnswer {
                        let advice = advice.write_answer(puzzle, case);
                        judgement.message = Some(format!("there is no answer to check it against; {advice}"));
                    }
                    self.engine.result(judgement, case)
                }
                (None, Ok(_)) => CaseResult::not_run(&case.name, Verdict::Skip, Some(why_unreached.to_owned())),
                (None, Err(not_run)) => CaseResult::not_run(&case.name, not_run.verdict, None),
            };
            CaseResult { position: selected.positions.as_ref().map(|positions| positions[index]), ..result }
        };
        puzzle.cases.iter().enumerate().map(result).collect()
    }

    /// `Report::settle` adds the verdict later.
    fn solution_report(
        &self,
        selected: &SelectedPuzzle,
        BuiltSolution { solution, program, .. }: &BuiltSolution,
        cases: Vec<CaseResult>,
    ) -> SolutionReport {
        let (places, limit) = (&self.engine.places, selected.puzzle.rules.limits.time);
        let (not_run, program) = (program.as_ref().err(), program.as_ref().ok());
        let own_limit = program.map(|program| program.language.time_limit(limit));
        SolutionReport {
            path: places.show(&solution.source.path),
            time_limit_ms: own_limit.filter(|&own| own != limit).map(milliseconds),
            interpreter: program.and_then(|program| interpreter(solution, &program.language.name)),
            message: not_run.map(|not_run| places.shorten(&not_run.cause)),
            expect: solution.expect.clone(),
            compiler_warnings: program.and_then(|program| Some(places.shorten(program.warnings.as_ref()?))),
            ..SolutionReport::new(&selected.puzzle.name, &solution.name, cases)
        }
    }
}

impl CurrentRun for BuiltPlan<'_> {
    fn cases_in_other_shards(&self, puzzle: &str) -> Option<&[String]> {
        let selected = self.plan.puzzles.iter().find(|selected| selected.puzzle.name == puzzle)?;
        (!selected.partial).then_some(&selected.cases_in_other_shards)
    }

    fn judge_alone(&self, solution: usize, case: usize) -> Option<CaseResult> {
        let mut solutions =
            self.puzzles.iter().flat_map(|built| built.solutions.iter().map(|solution| (&built.evaluator, solution)));
        let (evaluator, solution) = solutions.nth(solution)?;
        let program = solution.program.as_ref().ok()?;
        let judgement = self.engine.workers.alone(|worker| evaluator.evaluate(worker, program, &evaluator.trial(case)));
        Some(self.engine.result(judgement.ok()?, &evaluator.puzzle.cases[case]))
    }
}

/// The interpreter's name, but only if the package prefers PyPy: the choice then depends on what is installed.
fn interpreter(solution: &Solution, language: &str) -> Option<String> {
    let name = match language {
        "pypy" => "PyPy",
        "python" => "CPython",
        _ => return None,
    };
    solution.source.build_options.prefers_pypy.then(|| name.to_owned())
}
