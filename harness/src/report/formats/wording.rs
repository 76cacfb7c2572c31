//! The texts that all the formats share.

use std::collections::BTreeSet;

use super::page::clip_end;
use super::{changes, scores};
use crate::compare::Mismatch;
use crate::report::{CaseResult, PuzzleReport, Report, SolutionReport};
use crate::scoring::{ExpectRule, Verdict};
use crate::text::{KIB, count, grouped, shell_word, show_kib, show_limit_ms, show_ms, show_size, some_of};

/// One thing to fix.
#[derive(Clone, Copy)]
pub enum Problem<'a> {
    /// A problem with the whole solution: it did not build, or it did not fail as expected.
    Solution(&'a SolutionReport, &'a str),
    Case(&'a SolutionReport, &'a CaseResult),
}

impl<'a> Problem<'a> {
    /// The problems that fail the run.
    pub fn all_of(solution: &'a SolutionReport) -> Vec<Self> {
        let mut problems = Self::with_old_ones(solution);
        problems.retain(|problem| !problem.is_old());
        problems
    }

    pub fn with_old_ones(solution: &'a SolutionReport) -> Vec<Self> {
        match solution.unmet.as_ref().or(solution.message.as_ref()) {
            _ if solution.ok => Vec::new(),
            Some(message) => vec![Self::Solution(solution, message)],
            None => solution.surprises().map(|result| Self::Case(solution, result)).collect(),
        }
    }

    /// With `--against`: the old version has this problem too.
    pub fn is_old(self) -> bool {
        match self {
            Self::Solution(solution, _) => !solution.has_new_failure(),
            Self::Case(_, result) => result.is_old_failure,
        }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Solution(solution, _) => solution.verdict,
            Self::Case(_, result) => result.verdict,
        }
    }

    /// The text that follows the verdict.
    pub fn headline(self) -> String {
        let label = self.solution().label();
        match self {
            Self::Solution(solution, _) if solution.unmet.is_some() => format!("{label} did not do as expected"),
            Self::Solution(solution, _) if solution.verdict == Verdict::Ce => format!("{label} does not compile"),
            Self::Solution(..) => format!("{label} could not be judged"),
            Self::Case(_, result) => headline(&label, result),
        }
    }

    pub fn again(self) -> String {
        match self {
            Self::Case(solution, result) if !solution.is_by_size => again(&solution.again, &result.case),
            _ => self.solution().again.clone(),
        }
    }

    /// The command that shows all that the solution printed.
    pub fn exec(self) -> Option<String> {
        let Self::Case(solution, result) = self else { return None };
        if solution.is_by_size {
            return Some(format!("{} --input {}", solution.exec, shell_word(&result.evidence.as_ref()?.path)));
        }
        (result.ran && !solution.exec.is_empty()).then(|| again(&solution.exec, &result.case))
    }

    /// The command that looks for the cause, if the solution is to blame for a case.
    pub fn why(self) -> Option<String> {
        let Self::Case(solution, result) = self else { return None };
        let has_cause = result.ran && Verdict::REJECTIONS.contains(&result.verdict) && !solution.is_by_size;
        (has_cause && !solution.why.is_empty()).then(|| again(&solution.why, &result.case))
    }

    pub fn solution(self) -> &'a SolutionReport {
        let (Self::Solution(solution, _) | Self::Case(solution, _)) = self;
        solution
    }

    /// A key that is equal for failures with the same message. `None` for a failure with a diff, which is never
    /// grouped.
    pub fn grouping_key(self) -> Option<(Verdict, String)> {
        match self {
            Self::Solution(_, message) => Some((self.verdict(), message.to_owned())),
            Self::Case(_, result) if result.mismatch.is_some() => None,
            Self::Case(_, result) => {
                let evidence =
                    result.evidence.iter().flat_map(|evidence| [&evidence.crash, &evidence.stderr]).flatten();
                // A panic message includes the thread's id, which changes with each run.
                let said = evidence
                    .flat_map(|text| text.lines())
                    .map(|line| line.split_once(") panicked").map_or(line, |(_, rest)| rest));
                Some((result.verdict, result.message.iter().map(String::as_str).chain(said).collect()))
            }
        }
    }
}

pub fn headline(label: &str, result: &CaseResult) -> String {
    let place =
        result.evidence.as_ref().map(|evidence| &evidence.path).filter(|path| !path.is_empty()).unwrap_or(&result.case);
    let difference = result.mismatch.as_ref().map_or_else(String::new, |mismatch| {
        let token = mismatch.token.map_or_else(String::new, |token| format!(", token {}", grouped(token)));
        format!(", first difference at line {}{token}", mismatch.line)
    });
    let how_often = if result.runs > 0 {
        format!(" (fails {} of {})", grouped(result.failed_runs), count(result.runs, "run"))
    } else {
        String::new()
    };
    let test = result.evidence.as_ref().and_then(|evidence| evidence.test).map(|test| format!(", in {test}"));
    format!("{label} on {place}{how_often}{difference}{}", test.unwrap_or_default())
}

/// The first few cases that a solution fails.
pub fn failed_cases(problems: &[Problem]) -> String {
    let name = |problem: &Problem| match problem {
        Problem::Case(_, result) => result.case.clone(),
        Problem::Solution(solution, _) if solution.unmet.is_some() => "not as expected".to_owned(),
        Problem::Solution(..) => "all".to_owned(),
    };
    some_of(problems.iter().map(name))
}

/// The puzzles that have a failure or a regression, with the newest troubles first, and the other puzzles.
pub fn by_attention(report: &Report) -> (Vec<&PuzzleReport>, Vec<&PuzzleReport>) {
    let having =
        |test: fn(&&SolutionReport) -> bool| report.solutions.iter().filter(test).map(|solution| &solution.puzzle);
    let declined = report.declines().map(|change| &change.puzzle);
    let urgent: BTreeSet<_> = having(|solution| solution.has_new_failure()).chain(declined).collect();
    let failing: BTreeSet<_> = having(|solution| !solution.ok).collect();
    let (mut attention, passing): (Vec<_>, _) =
        report.puzzles.iter().partition(|puzzle| urgent.contains(&puzzle.name) || failing.contains(&puzzle.name));
    attention.sort_by_key(|puzzle| !urgent.contains(&puzzle.name));
    (attention, passing)
}

/// One line for a puzzle that needs no attention, as in `2 solutions · 12 cases · slowest 3.1 ms`.
pub fn passed(solutions: &[&SolutionReport]) -> String {
    let results = solutions.iter().flat_map(|solution| &solution.cases).filter(|result| result.ran);
    let slowest = results
        .map(|result| result.cpu_ms)
        .reduce(f64::max)
        .map_or("not run".to_owned(), |ms| format!("slowest {}", show_ms(ms)));
    let cases = solutions.first().map_or(0, |solution| solution.cases.len());
    format!("{} · {} · {slowest}", count(solutions.len(), "solution"), count(cases, "case"))
}

pub fn difference(mismatch: &Mismatch) -> String {
    let [expected, actual] = [&mismatch.expected, &mismatch.actual].map(|line| clip_end(line, 24));
    format!("line {} is `{actual}`, not `{expected}`", mismatch.line)
}

pub fn again(command: &str, case: &str) -> String {
    format!("{command} --case{}{}", if case.starts_with('-') { '=' } else { ' ' }, shell_word(case))
}

/// `12 cases · 1 s · 256 MiB`.
pub fn puzzle_summary(puzzle: &PuzzleReport, solutions: &[&SolutionReport]) -> String {
    let noun = if solutions.iter().any(|solution| solution.is_by_size) { "size" } else { "case" };
    let cases = count(solutions.first().map_or(0, |solution| solution.cases.len()), noun);
    let time = show_limit_ms(puzzle.time_limit_ms) + if puzzle.time_limit_inferred { " (inferred)" } else { "" };
    puzzle_summary_with_time(puzzle, cases, time)
}

pub fn puzzle_summary_with_time(puzzle: &PuzzleReport, cases: String, time: String) -> String {
    let check = Some(puzzle.check.clone()).filter(|check| check != "lines");
    let parts = [cases, time, show_size(puzzle.memory_limit_kib.saturating_mul(KIB))];
    let passes = puzzle.passes.map(|passes| format!("{passes} passes"));
    let goal = puzzle.scoring.as_deref().map(scores::goal);
    let files = match (puzzle.input_file.as_str(), puzzle.output_file.as_str()) {
        ("", "") => None,
        ("", output) => Some(format!("stdin → {output}")),
        (input, "") => Some(format!("{input} → stdout")),
        (input, output) => Some(format!("{input} → {output}")),
    };
    let optional = [check, passes, goal, files, puzzle.title.clone()];
    Vec::from_iter(parts.into_iter().chain(optional.into_iter().flatten())).join(" · ")
}

pub const COLUMNS: [&str; 6] = ["solution", "verdict", "passed", "slowest", "total", "memory"];

/// A solution's row in the table of its puzzle.
pub struct SolutionRow<'a> {
    pub verdict: String,
    pub passed: String,
    pub slowest: String,
    pub slowest_case: &'a str,
    pub total: String,
    pub memory: String,
}

impl<'a> SolutionRow<'a> {
    pub fn of(solution: &'a SolutionReport) -> Self {
        let ran = || solution.cases.iter().filter(|result| result.ran);
        let slowest = ran().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms));
        let remark = match (solution.ok, solution.verdict.is_failure()) {
            (true, true) if !solution.expect.iter().any(ExpectRule::requires_imperfect_result) => " (allowed)",
            (true, true) => " (expected)",
            (false, _) if !solution.has_new_failure() => " (failed before)",
            (false, false) => " (unexpected)",
            _ => "",
        };
        Self {
            verdict: format!("{}{remark}", solution.verdict),
            passed: format!("{}/{}", solution.count(Verdict::Ac), solution.cases.len()),
            slowest: slowest.map_or_else(String::new, |result| show_ms(result.cpu_ms)),
            slowest_case: slowest.map_or("", |result| &result.case),
            total: slowest.map_or_else(String::new, |_| show_ms(ran().map(|result| result.cpu_ms).sum())),
            memory: ran().map(|result| result.memory_kib).max().map_or_else(String::new, show_kib),
        }
    }
}

/// What the rows of a puzzle's table do not show.
pub fn notes(solutions: &[&SolutionReport]) -> Vec<String> {
    let interpreters = BTreeSet::from_iter(solutions.iter().filter_map(|solution| solution.interpreter.as_ref()));
    let ran = |interpreter: &String| {
        let own =
            Vec::from_iter(solutions.iter().filter(|solution| solution.interpreter.as_ref() == Some(interpreter)));
        format!("{interpreter} ran {}", some_of(own.iter().map(|solution| solution.solution.clone())))
    };
    interpreters.into_iter().map(ran).chain(solutions.iter().flat_map(|solution| notes_on(solution))).collect()
}

fn notes_on(solution: &SolutionReport) -> impl Iterator<Item = String> {
    let limit = solution.time_limit_ms.map(show_limit_ms);
    let limit = limit.map(|limit| format!("{} has {limit}, by its language's time_factor", solution.solution));
    // A case that fails unexpectedly says this in its own headline.
    let varying = solution.cases.iter().filter(|result| solution.ok && (1..result.runs).contains(&result.failed_runs));
    let varying = varying.map(|result| {
        format!(
            "{} fails {} of {} on {}",
            solution.solution,
            result.failed_runs,
            count(result.runs, "run"),
            result.case
        )
    });
    limit.into_iter().chain(varying.take(3)).chain(skipped(solution).filter(|_| !solution.is_by_size))
}

fn skipped(solution: &SolutionReport) -> Option<String> {
    let first = solution.cases.iter().find(|result| result.verdict == Verdict::Skip)?;
    if !solution.groups.is_empty() && solution.unneeded_cases == solution.count(Verdict::Skip) {
        // The table of groups already shows these cases.
        return None;
    }
    Some(match &solution.message {
        Some(reason) => format!("{} skipped: {reason}", solution.solution),
        None => {
            let cases = count(solution.count(Verdict::Skip), "case");
            format!("{}: {cases} skipped, {}", solution.solution, first.message.as_deref().unwrap_or("not run"))
        }
    })
}

pub fn summary(report: &Report) -> String {
    let total = report.solutions.len();
    let failed = report.solutions.iter().filter(|solution| solution.has_new_failure()).count();
    let still_failing = report.solutions.iter().filter(|solution| !solution.ok).count() - failed;
    let skipped = report.solutions.iter().filter(|solution| solution.ok && solution.verdict == Verdict::Skip).count();
    let failing_as_expected = report.solutions.iter().any(|solution| solution.ok && solution.verdict.is_failure());
    let outcome = match failed {
        _ if report.judged_nothing() => "nothing was judged".to_owned(),
        0 if failing_as_expected => format!("{} did as expected", count(total - skipped - still_failing, "solution")),
        0 => format!("{} passed", count(total - skipped - still_failing, "solution")),
        _ => format!("{failed} of {} failed", count(total, "solution")),
    };
    let tally = |number: usize, text: String| (number > 0).then_some(text);
    let errors = report.solutions.iter().filter(|solution| solution.has_judge_error()).count();
    let reused = report.results().filter(|result| result.reused).count();
    let run_results = report.results().filter(|result| result.ran && !result.reused && !result.is_shared);
    let runs: u64 = run_results.map(|result| u64::from(result.runs.max(1))).sum();
    let unneeded_cases = report.solutions.iter().map(|solution| solution.unneeded_cases).sum();
    let is_by_group =
        report.solutions.iter().any(|solution| solution.unneeded_cases > 0 && !solution.groups.is_empty());
    let why_unneeded = if is_by_group { "failures" } else { "timeouts" };
    let revision = report.comparison.as_ref().and_then(|comparison| comparison.revision.as_ref());
    let conclusion = revision.filter(|_| !report.interrupted && !report.could_not_judge()).map(|revision| {
        match (report.ok, &report.shard) {
            (true, Some(_)) => format!("no new failure against {revision}; `judge merge` compares the speeds"),
            (true, None) => format!("no regression against {revision}"),
            (false, _) => format!("regression against {revision}"),
        }
    });
    let work = if report.is_timed { "timed".to_owned() } else { count(runs, "run") };
    let parts = [
        report.interrupted.then(|| "interrupted".to_owned()),
        report.shard.as_ref().map(|shard| format!("shard {}/{}", shard.index, shard.count)),
        conclusion,
        (still_failing == 0 || still_failing < total).then_some(outcome),
        tally(still_failing, format!("{still_failing} still failing")),
        tally(errors, format!("{errors} could not be judged (JE)")),
        tally(skipped, format!("{skipped} skipped")),
        tally(unneeded_cases, format!("{} not judged after {why_unneeded} (--run-all)", count(unneeded_cases, "case"))),
        Some(changes::tallies(report).join(" · ")).filter(|tallies| !tallies.is_empty()),
        tally(reused, format!("{} reused", count(reused, "result"))),
        Some(format!("{work} in {:.2} s", report.elapsed_ms / 1e3)),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}
