//! Judges a selection, and explains what fails. `why` and `watch` both do this.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use serde::Serialize;

use super::{Context, ProjectAdvice, Status, Summaries, SummaryFiles};
use crate::cause::{self, Diagnosis, Failure, Finding, NextSteps};
use crate::engine::{BuiltPlan, Engine, Entrant, ScheduleOptions, Selection};
use crate::error::{Error, Result};
use crate::puzzle::Case;
use crate::report::formats::{DIM, Detail, GOOD, PLAIN, again};
use crate::report::{CaseResult, SolutionReport, VERSION};
use crate::scoring::Verdict;
use crate::text::{escape, shell_word, show_time, some_of};

const LEAST_TIME: Duration = Duration::from_secs(60);
/// Where the time limit is long, the experiments get this many times that.
const TIME_LIMITS: u32 = 30;

pub struct Question<'a> {
    pub cases: &'a [String],
    /// The label of the one solution to judge, among those that are selected.
    pub only: Option<&'a str>,
    pub files: &'a SummaryFiles,
    pub advice: &'a ProjectAdvice,
}

#[derive(Serialize)]
struct Explanation {
    version: u32,
    ok: bool,
    elapsed_ms: f64,
    findings: Vec<Finding>,
}

pub fn explain(context: &Context, engine: &Engine, selection: Selection, question: &Question) -> Result<Status> {
    let console = &context.console;
    let others: HashMap<_, _> =
        selection.puzzles.iter().map(|puzzle| (puzzle.name.clone(), puzzle.solutions.clone())).collect();
    let mut plan = context.plan_runnable(selection, question.cases)?;
    question.only.iter().for_each(|label| plan.keep_only(label));
    let summaries = Summaries::new(question.files, &plan, &engine.places)?;
    let built = BuiltPlan::new(engine, &mut plan, engine.policy)?;
    let report = built.judge(ScheduleOptions::default(), question.advice).report;
    if report.interrupted {
        return Err(Error::Cancelled);
    }
    console.warn(&report.warnings);
    let entrants = built.entrants();
    let (mut failures, mut page, mut findings) = (Vec::new(), console.page(), Vec::new());
    for (&entrant, solution) in entrants.iter().zip(&report.solutions).filter(|(_, solution)| !solution.ok) {
        match smallest_failure(entrant, solution) {
            Some((case, result)) => {
                let (verdict, hint) =
                    (result.verdict, result.evidence.as_ref().and_then(|evidence| evidence.hint.as_deref()));
                let puzzle = entrant.puzzle.evaluator.puzzle;
                failures.push((
                    Failure {
                        puzzle,
                        solution: entrant.solution.solution,
                        case,
                        verdict,
                        hint,
                        others: &others[&puzzle.name],
                    },
                    solution,
                ));
            }
            None => page.problems_of(solution),
        }
    }
    let longest = failures.iter().map(|(failure, _)| failure.puzzle.rules.limits.time * TIME_LIMITS).max();
    let time = longest.unwrap_or_default().max(LEAST_TIME);
    if !failures.is_empty() && console.detail > Detail::Quiet {
        console.remark(&format!("looking for the cause; this stops after about {}", show_time(time)));
    }
    let (deadline, mut failures) = (Instant::now() + time, failures.iter().peekable());
    while let Some((failure, solution)) = failures.next_if(|_| Instant::now() < deadline) {
        let diagnosis = cause::find(engine, failure, deadline)?;
        cause::show(&mut page, &diagnosis, &next_steps(question.advice, engine, failure, solution, &diagnosis));
        findings.extend(diagnosis.notes.findings);
        summaries.show(console, &std::mem::take(&mut page.text));
    }
    if failures.peek().is_some() {
        let labels = some_of(failures.map(|(_, solution)| solution.label()));
        page.paragraph(
            &format!("there was no time for {labels}; name one, as in `{} PUZZLE/SOLUTION`", context.command("why")),
            PLAIN,
        );
    }
    if report.ok {
        page.paragraph("nothing fails, so there is nothing to explain", GOOD);
        page.paragraph(
            &format!("if the contest's judge disagrees, `{}` looks for a failing input", context.command("stress")),
            DIM,
        );
    }
    console.warn(&engine.take_warnings());
    let explanation = Explanation { version: VERSION, ok: report.ok, elapsed_ms: context.elapsed_ms(), findings };
    summaries.publish(console, &page.text, &explanation, |_, _| Ok(()))?;
    Ok(Status::of(report.ok, report.could_not_judge()))
}

/// `None` if no run is to blame, as when the solution does not compile.
fn smallest_failure<'a>(entrant: Entrant<'a>, solution: &'a SolutionReport) -> Option<(&'a Case, &'a CaseResult)> {
    let puzzle = entrant.puzzle.evaluator.puzzle;
    let cases: HashMap<_, _> = puzzle.cases.iter().map(|case| (&case.name, case)).collect();
    let failed = solution.surprises().filter(|result| result.ran && Verdict::REJECTIONS.contains(&result.verdict));
    let size = |case: &Case| match case.embedded() {
        Some(embedded) => embedded.input.len() as u64,
        None => case.input.metadata().map_or(u64::MAX, |status| status.len()),
    };
    failed.filter_map(|result| Some((*cases.get(&result.case)?, result))).min_by_key(|(case, _)| size(case))
}

fn next_steps(
    advice: &ProjectAdvice,
    engine: &Engine,
    failure: &Failure,
    solution: &SolutionReport,
    diagnosis: &Diagnosis,
) -> NextSteps {
    let Some(case) = &diagnosis.smaller_case else {
        return NextSteps { save: String::new(), exec: again(&solution.exec, &failure.case.name) };
    };
    let exec = format!("{} --input {}", solution.exec, shell_word(&escape::path(&case.input)));
    let save = engine.places.is_writable().then(|| advice.add(failure.puzzle, case));
    NextSteps { save: save.unwrap_or_default(), exec }
}
