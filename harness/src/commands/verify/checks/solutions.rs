//! Checks how near the solutions come to the time limit, and which cases catch the wrong solutions.

use std::time::Duration;

use super::Subject;
use crate::commands::verify::finding::{Finding, Level};
use crate::engine::{Engine, Policy, ScheduleOptions, SolutionRun, Validation, schedule};
use crate::error::{Error, Result};
use crate::judging::Judgement;
use crate::puzzle::{Limits, Puzzle, Solution};
use crate::scoring::{ExpectRule, Verdict};
use crate::text::{Pattern, count, milliseconds, show_ms, show_time};

/// Two timeouts are enough to tell whether only one case catches a slow solution.
const TIMEOUTS_AWAITED: usize = 2;

/// One solution's result on one case, under the real time limit.
struct Run<'a> {
    case: &'a str,
    verdict: Verdict,
    cpu: Duration,
    /// Whether it exceeded even the raised limit.
    is_far_too_slow: bool,
}

/// Raises the time limit to the time that a slow solution should still exceed.
pub fn policy(engine: &Engine) -> Policy {
    Policy {
        limits: |Puzzle { rules, authoring, .. }| Limits {
            time: rules.limits.time.mul_f64(authoring.margins.slow_factor.max(1.0)),
            ..rules.limits
        },
        has_raised_limit: true,
        validation: Validation::None,
        ..engine.policy
    }
}

/// The solutions whose times and verdicts are checked.
pub fn to_time(puzzle: &Puzzle) -> Vec<&Solution> {
    // Without a solution that is meant to pass, any other may show that the cases can be passed.
    let takes_all = !puzzle.solutions.iter().any(is_meant_to_pass);
    let is_timed = |solution: &&Solution| takes_all || is_meant_to_fail(solution) || is_meant_to_pass(solution);
    puzzle.solutions.iter().filter(is_timed).collect()
}

pub fn is_meant_to_fail(solution: &Solution) -> bool {
    solution.expect.iter().any(|rule| {
        rule.requires_imperfect_result()
            && !rule.required.iter().any(|verdict| [Verdict::Ac, Verdict::Ce].contains(verdict))
    })
}

fn is_meant_to_pass(solution: &Solution) -> bool {
    let asks_for_all =
        |rule: &ExpectRule| rule.full_score == Some(true) || rule.cases.is_none() && rule.permitted == [Verdict::Ac];
    solution.expect.is_empty() || solution.expect.iter().any(asks_for_all)
}

pub fn margins_and_catches(subject: &Subject) -> Result<Vec<Finding>> {
    let (engine, puzzle, built) = (subject.engine, subject.puzzle, subject.for_solutions);
    let (mut findings, mut runs, mut solutions) = (Vec::new(), Vec::new(), Vec::new());
    for one in &built.solutions {
        match &one.program {
            Err(not_run) if not_run.verdict == Verdict::Skip => {}
            Err(not_run) => {
                let cause = not_run.cause.lines().next().unwrap_or_default();
                let message = format!("it gets {}, so it cannot test the cases: {cause}", not_run.verdict);
                let level = if not_run.verdict == Verdict::Je { Level::Error } else { Level::Warning };
                findings.push(level.finding(message).of_solution(&one.solution.name));
            }
            Ok(program) => {
                let run = SolutionRun::new(built, one.solution, program, ScheduleOptions::default());
                runs.push(run.until_timeouts(TIMEOUTS_AWAITED));
                solutions.push((one.solution, program.language.time_limit(puzzle.rules.limits.time)));
            }
        }
    }
    let judged = schedule::run(engine, runs, None, ScheduleOptions::default());
    if engine.host.cancel.is_set() {
        return Err(Error::Cancelled);
    }
    let mut is_passed = subject.has_passing_solution;
    for (judgements, (solution, limit)) in judged.into_iter().zip(solutions) {
        let mut own = Vec::from_iter(judge_error(puzzle, &judgements));
        let runs = under_limit(puzzle, judgements, limit);
        // Other checks report a case that cannot be judged or has no answer.
        is_passed |= !runs.iter().any(|run| Verdict::REJECTIONS.contains(&run.verdict));
        if is_meant_to_fail(solution) {
            own.extend(slow_margin(puzzle, solution, &runs, limit).into_iter().chain(catches(puzzle, &runs)));
        } else if is_meant_to_pass(solution) {
            own.extend(right_margin(puzzle, &runs, limit));
        }
        findings.extend(own.into_iter().map(|finding| finding.of_solution(&solution.name)));
    }
    if !is_passed {
        findings.push(Level::Error.finding(match puzzle.solutions.is_empty() {
            true => "it has no solution, so nothing shows that its cases can be passed",
            false => "no solution passes all its cases",
        }));
    }
    Ok(findings)
}

/// The first run that could not be judged, such as one whose output crashed the checker.
fn judge_error(puzzle: &Puzzle, judgements: &[Option<Judgement>]) -> Option<Finding> {
    let mut judged =
        puzzle.cases.iter().zip(judgements).filter_map(|(case, judgement)| Some((case, judgement.as_ref()?)));
    let (case, judgement) =
        judged.find(|(case, judgement)| judgement.verdict() == Verdict::Je && case.fault().is_none())?;
    let cause = judgement.message.as_deref().unwrap_or_default();
    Some(Level::Error.finding(format!("it could not be judged on {}: {cause}", case.name)).on_case(&case.name))
}

/// Applies the real limit. Runs after the last awaited timeout are dropped, since they happened only by chance.
fn under_limit(puzzle: &Puzzle, judgements: Vec<Option<Judgement>>, limit: Duration) -> Vec<Run<'_>> {
    let mut runs: Vec<Run> = Vec::new();
    for (case, judgement) in puzzle.cases.iter().zip(judgements) {
        let timeouts = runs.iter().filter(|run| run.is_far_too_slow).count();
        let Some(judgement) = judgement.filter(|_| timeouts < TIMEOUTS_AWAITED) else { break };
        let cpu = judgement.usage.map_or(Duration::ZERO, |usage| usage.cpu);
        let verdict = if cpu > limit { Verdict::Tle } else { judgement.verdict() };
        runs.push(Run { case: &case.name, verdict, cpu, is_far_too_slow: judgement.verdict() == Verdict::Tle });
    }
    runs
}

fn right_margin(puzzle: &Puzzle, runs: &[Run], limit: Duration) -> Option<Finding> {
    let slowest = runs.iter().max_by_key(|run| run.cpu)?;
    let mut rejections = runs.iter().filter(|run| Verdict::REJECTIONS.contains(&run.verdict));
    let failure = rejections.find(|run| run.is_far_too_slow || run.verdict != Verdict::Tle);
    let (factor, limit_shown) = (puzzle.authoring.margins.correct_factor, show_time(limit));
    let (run, message) = match failure {
        Some(run) => (run, format!("it is meant to pass, but gets {} on {}", run.verdict, run.case)),
        None if slowest.cpu.mul_f64(factor) > limit => {
            let (time, case) = (show_ms(milliseconds(slowest.cpu)), slowest.case);
            let advice = format!("which should be at least {factor} times that");
            (slowest, format!("it takes {time} on {case}, too near the time limit of {limit_shown}, {advice}"))
        }
        None => return None,
    };
    Some(Level::Warning.finding(message).on_case(run.case))
}

/// Warns if the solution only just times out, for each of its rules that requires TLE and nothing else.
fn slow_margin(puzzle: &Puzzle, solution: &Solution, runs: &[Run], limit: Duration) -> Vec<Finding> {
    let needs_timeout = |rule: &&ExpectRule| rule.required == [Verdict::Tle] || rule.overall == [Verdict::Tle];
    let too_near = |cases: Option<&str>| {
        let scope = cases.map(Pattern::within_names);
        let own = Vec::from_iter(runs.iter().filter(|run| scope.as_ref().is_none_or(|scope| scope.covers(run.case))));
        let slowest = own.iter().max_by_key(|run| run.cpu).filter(|slowest| slowest.verdict == Verdict::Tle)?;
        let (time, limit, factor) =
            (show_ms(milliseconds(slowest.cpu)), show_time(limit), puzzle.authoring.margins.slow_factor);
        let message = format!(
            "it takes only {time} on {}, too near the time limit of {limit}; it should take at least {factor} times that",
            slowest.case
        );
        (runs.len() == puzzle.cases.len() && !own.iter().any(|run| run.is_far_too_slow))
            .then(|| Level::Warning.finding(message).on_case(slowest.case))
    };
    solution.expect.iter().filter(needs_timeout).filter_map(|rule| too_near(rule.cases.as_deref())).collect()
}

fn catches(puzzle: &Puzzle, runs: &[Run]) -> Option<Finding> {
    let catching = Vec::from_iter(runs.iter().filter(|run| Verdict::REJECTIONS.contains(&run.verdict)));
    let is_whole = runs.len() == puzzle.cases.len();
    Some(match catching[..] {
        [] if runs.iter().any(|run| run.verdict != Verdict::Ac) => return None,
        // A score can be less than full even if every case is accepted.
        [] if puzzle.scoring.is_some() => Level::Note.finding("no case rejects it"),
        [] => Level::Warning.finding("it is meant to fail, but no case catches it"),
        [only] if is_whole => Level::Note
            .finding(format!("only one case catches it: {} alone ({})", only.case, only.verdict))
            .on_case(only.case),
        _ => {
            let cases = format!("{}{}", if is_whole { "" } else { "at least " }, count(catching.len(), "case"));
            let names = Vec::from_iter(catching.iter().map(|run| run.case)).join(", ");
            Level::Note.finding(format!("it is caught by {cases}: {names}"))
        }
    })
}
