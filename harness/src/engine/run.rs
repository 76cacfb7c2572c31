//! Builds a plan, judges it, and makes the report.

use super::entrant::Entrant;
use super::history::History;
use super::schedule::{self, ScheduleOptions, SolutionRun};
use super::{BuildList, BuiltPuzzle, BuiltSolution, Engine, Plan, Policy, SelectedPuzzle, Tracing, inference};
use crate::cache::{Digest, Fingerprint, Fingerprints};
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Judgement, Outcome, Trial};
use crate::process;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::report::{CaseResult, Report, SolutionReport, VERSION};
use crate::scoring::{GraderResults, Verdict};
use crate::text::{escape, milliseconds};

/// Why a case was skipped, if `--fail-fast` stopped the run.
pub const AFTER_FAIL_FAST: &str = "after a failure, with --fail-fast";

/// The commands that a report suggests.
pub trait Advice {
    fn again(&self, selector: &str) -> String;
    /// The `exec` command for a solution, or an empty string if there is none.
    fn exec(&self, selector: &str) -> String;
    /// The same for `why`.
    fn why(&self, selector: &str) -> String;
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
    /// The fingerprints of each of the report's solutions. There are none without tracing.
    pub solutions: Vec<Fingerprints>,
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

    /// The solutions, in the order of the report.
    pub fn entrants(&self) -> Vec<Entrant<'_>> {
        let puzzles = self.plan.puzzles.iter().zip(&self.puzzles);
        puzzles
            .flat_map(|(selected, puzzle)| {
                puzzle.solutions.iter().map(move |solution| Entrant { selected, puzzle, solution })
            })
            .collect()
    }

    pub fn judge(&self, options: ScheduleOptions, advice: &dyn Advice) -> Judged {
        let (Self { engine, plan, .. }, entrants) = (self, self.entrants());
        if let Some(earlier) = options.earlier {
            entrants
                .iter()
                .zip(self.fingerprints())
                .for_each(|(entrant, now)| earlier.begin(&entrant.label(), &now, engine.scope()));
        }
        let history = History::load(&engine.cache, &engine.places.root);
        let mut solutions = self.results_of(&entrants, Some(&history), options, Some(advice));
        let selectors = plan.puzzles.iter().flat_map(|selected| &selected.selectors);
        let repeat = options.repeat.map_or_else(String::new, |runs| format!(" --repeat {runs}"));
        for ((solution, selector), &entrant) in solutions.iter_mut().zip(selectors).zip(&entrants) {
            (solution.again, solution.exec) = (advice.again(selector) + &repeat, advice.exec(selector));
            solution.why = advice.why(selector);
            engine.remember_failures(entrant, solution.cases.iter().enumerate());
        }
        let warnings = [plan.warnings.to_vec(), engine.take_warnings()].concat();
        let warnings = Vec::from_iter(warnings.iter().map(|warning| engine.places.shorten(&escape::block(warning))));
        let mut report = Report {
            version: VERSION,
            machine: Some(process::machine()),
            run_all: options.run_all,
            shard: plan.shard.clone(),
            warnings: warnings.into(),
            puzzles: plan.puzzles.iter().map(SelectedPuzzle::describe).collect(),
            solutions,
            interrupted: engine.host.cancel.is_set(),
            ..Report::default()
        };
        history.update(&report.solutions);
        report.settle();
        if options.names_tests {
            engine.name_wrong_tests(&entrants, &mut report.solutions);
        }
        let solutions = self.finish_fingerprints(&entrants, options);
        let mut fingerprint = self.case_fingerprint.clone();
        solutions.iter().for_each(|fingerprints| fingerprints.add_to(&mut fingerprint));
        if let Some(shard) = &mut report.shard {
            shard.plan = Digest::of((&shard.plan, fingerprint.terms()));
            shard.files = fingerprint.own_files(&engine.places.root);
        }
        Judged { report, fingerprint, solutions }
    }

    /// Judges other programs, such as old versions, in the places of some of the plan's solutions.
    pub fn judge_stand_ins(&self, stand_ins: &[Entrant], options: ScheduleOptions) -> Result<Vec<SolutionReport>> {
        let mut report = Report {
            run_all: options.run_all,
            shard: self.plan.shard.clone(),
            puzzles: self.plan.puzzles.iter().map(SelectedPuzzle::describe).collect(),
            solutions: self.results_of(stand_ins, None, options, None),
            ..Report::default()
        };
        report.settle();
        if self.engine.host.cancel.is_set() { Err(Error::Cancelled) } else { Ok(report.solutions) }
    }

    /// Adds what lets a later run see which programs and inputs have changed. This reads every input again.
    pub fn add_digests(&self, Judged { report, solutions, .. }: &mut Judged) {
        let untraced = if solutions.is_empty() { self.fingerprints() } else { Vec::new() };
        for Fingerprints { program, .. } in solutions.iter().chain(&untraced) {
            let files = program.own_files(&self.engine.scope().root).into_iter();
            report.files.extend(files.filter(|(name, digest)| !digest.is_empty() && !name.contains('*')));
        }
        let mut solutions = report.solutions.iter_mut();
        for SelectedPuzzle { puzzle, .. } in &self.plan.puzzles {
            let digests =
                self.engine.workers.map(&puzzle.cases, |_, case| input_digest(puzzle, case)).unwrap_or_default();
            for solution in solutions.by_ref().take(puzzle.solutions.len()) {
                solution.cases.iter_mut().zip(&digests).for_each(|(result, digest)| result.input_digest = *digest);
            }
        }
    }

    /// `Report::settle` adds the verdicts later.
    fn results_of(
        &self,
        entrants: &[Entrant],
        history: Option<&History>,
        options: ScheduleOptions,
        advice: Option<&dyn Advice>,
    ) -> Vec<SolutionReport> {
        let mut judgements = self.run_solutions(entrants, history, options).into_iter();
        let report = |&Entrant { selected, puzzle, solution }: &Entrant| {
            let judgements = if solution.program.is_ok() { judgements.next() } else { None };
            let cases = self.results(selected, solution, judgements.unwrap_or_default(), advice);
            let mut report = self.solution_report(selected, solution, cases);
            if solution.program.is_ok() {
                report.grader_results = self.ask_group_grader(&puzzle.evaluator, &report);
            }
            report
        };
        entrants.iter().map(report).collect()
    }

    /// The judgements of each solution that has a program. Empty if `--fail-fast` stops the run before it starts.
    fn run_solutions(
        &self,
        entrants: &[Entrant],
        history: Option<&History>,
        options: ScheduleOptions,
    ) -> Vec<Vec<Option<Judgement>>> {
        let (mut runs, mut has_failed) = (Vec::new(), false);
        for Entrant { puzzle, solution: BuiltSolution { solution, program, .. }, .. } in entrants {
            match program {
                Ok(program) => runs.push(SolutionRun::new(puzzle, solution, program, options)),
                Err(not_run) => has_failed |= !solution.may_get(not_run.verdict),
            }
        }
        if has_failed && options.fail_fast {
            return Vec::new();
        }
        schedule::run(self.engine, runs, history, options)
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

    fn fingerprints(&self) -> Vec<Fingerprints> {
        self.puzzles.iter().flat_map(|built| built.fingerprints(self.engine.scope())).collect()
    }

    /// Stores each solution's final fingerprints with its results, and returns them.
    fn finish_fingerprints(&self, entrants: &[Entrant], options: ScheduleOptions) -> Vec<Fingerprints> {
        let mut all = if self.tracing == Tracing::On { self.fingerprints() } else { Vec::new() };
        if let Some(earlier) = options.earlier {
            entrants.iter().zip(&mut all).for_each(|(entrant, now)| earlier.end(&entrant.label(), now));
        }
        all
    }

    fn results(
        &self,
        selected: &SelectedPuzzle,
        solution: &BuiltSolution,
        judgements: Vec<Option<Judgement>>,
        advice: Option<&dyn Advice>,
    ) -> Vec<CaseResult> {
        let puzzle = &selected.puzzle;
        let why_unreached = if self.engine.host.cancel.is_set() { "interrupted" } else { AFTER_FAIL_FAST };
        let mut judgements = judgements.into_iter();
        let result = |(index, case): (usize, &Case)| {
            let result = match (judgements.next().flatten(), &solution.program) {
                (Some(mut judgement), _) => {
                    if let Some(advice) = advice.filter(|_| judgement.outcome == Outcome::NoAnswer) {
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

    fn solution_report(
        &self,
        selected: &SelectedPuzzle,
        built @ BuiltSolution { solution, program, .. }: &BuiltSolution,
        cases: Vec<CaseResult>,
    ) -> SolutionReport {
        let (places, limit) = (&self.engine.places, selected.puzzle.rules.limits.time);
        let (not_run, program) = (program.as_ref().err(), program.as_ref().ok());
        let own_limit = program.map(|program| program.language.time_limit(limit));
        SolutionReport {
            path: places.show(&solution.source.path),
            program: built.terms(),
            time_limit_ms: own_limit.filter(|&own| own != limit).map(milliseconds),
            interpreter: program.and_then(|program| interpreter(solution, &program.language.name)),
            message: not_run.map(|not_run| places.shorten(&not_run.cause)),
            expect: solution.expect.clone(),
            compiler_warnings: program.and_then(|program| Some(places.shorten(program.warnings.as_ref()?))),
            ..SolutionReport::new(&selected.puzzle.name, &solution.name, cases)
        }
    }
}

/// Line ends and encodings do not count, as they do not for a solution.
fn input_digest(puzzle: &Puzzle, case: &Case) -> Option<u32> {
    let mut input = Trial::standalone(case).open_input(puzzle).ok().filter(|_| case.fault().is_none())?;
    u32::from_str_radix(&Digest::default().add_stream(&mut input).ok()?.finish()[..8], 16).ok()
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
