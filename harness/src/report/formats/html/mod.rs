//! One self-contained page. It has no script: the filter is a checkbox, and the charts are SVG.

pub mod chart;
mod scores;

use std::collections::HashMap;
use std::io::{self, Write};

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::changes::{self, ChangeRow};
use super::extension::Extension;
use super::scores::Scores;
use super::wording::{self, COLUMNS, Problem, SolutionRow};
use crate::compare::DiffLine;
use crate::report::change::{Change, ChangeKind};
use crate::report::{CaseResult, PuzzleReport, Report, SolutionReport};
use crate::scoring::{Expectation, Verdict};
use crate::text::{count, show_kib, show_ms};

/// Failures after this many are collapsed at first.
const FAILURES_OPEN: usize = 10;
const FAILURES_OPEN_EACH: usize = 3;

/// A solution's further failures are collapsed together, so that the next solution's failures stay easy to find.
const FAILURES_LISTED_EACH: usize = 10;

const PASSING_OPEN: usize = 3;

pub fn write(report: &Report, extension: &dyn Extension, out: &mut dyn Write) -> io::Result<()> {
    let (summary, (attention, passing)) = (wording::summary(report), wording::by_attention(report));
    // A few puzzles are quicker to read than to open one by one.
    let starts_open = attention.is_empty() && passing.len() <= PASSING_OPEN || report.is_timed;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { "judge: " (summary) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    h1 class=(if report.ok { "good" } else { "bad" }) { (summary) }
                    @if let Some(machine) = &report.machine { p.dim { (machine.cpu) " · " (count(machine.cores, "core")) " · " (machine.os) } }
                    @for warning in report.warnings.iter() { p.warning { (warning) } }
                }
                input #failures-only type="checkbox";
                label for="failures-only" { "Show only failures" }
                main {
                    @if report.ok { p.when-filtered { "Nothing failed." } }
                    (failure_list(report))
                    (change_list(report))
                    @for puzzle in &attention { section {
                        h2 id=(anchor(&puzzle.name, "", "")) { (puzzle.name) " " small { (wording::puzzle_summary(puzzle, &report.solutions_of(puzzle))) } }
                        (puzzle_body(report, extension, puzzle))
                    } }
                    @if !passing.is_empty() { section.passing {
                        h2 { (count(passing.len(), "puzzle")) " as expected" }
                        @for puzzle in &passing { details.puzzle open[starts_open] {
                            @let solutions = report.solutions_of(puzzle);
                            summary { b { (puzzle.name) } " " small { (wording::passed(&solutions)) } }
                            // A link to something inside a folded puzzle opens it.
                            div id=(anchor(&puzzle.name, "", "")) {
                                p.dim { (wording::puzzle_summary(puzzle, &solutions)) }
                                (puzzle_body(report, extension, puzzle))
                            }
                        } }
                    } }
                }
            }
        }
    };
    writeln!(out, "{}", page.0)
}

fn tone(verdict: Verdict, as_expected: bool) -> &'static str {
    match verdict {
        Verdict::Skip => "skip",
        _ if !as_expected => "bad",
        Verdict::Ac => "good",
        _ => "expected",
    }
}

pub fn table(headings: &[&str], rows: impl Iterator<Item = impl IntoIterator<Item = String>>) -> Markup {
    html! { .scroll { table {
        thead { tr { @for heading in headings { th { (heading) } } } }
        tbody { @for row in rows { tr { @for cell in row { td { (cell) } } } } }
    } } }
}

/// The id of a failure, or of a puzzle if the other names are empty.
fn anchor(puzzle: &str, solution: &str, case: &str) -> String {
    format!("at-{:x}", xxhash_rust::xxh3::xxh3_64([puzzle, solution, case].join("\n").as_bytes()))
}

fn anchor_of(problem: Problem) -> String {
    let SolutionReport { puzzle, solution, .. } = problem.solution();
    anchor(puzzle, solution, if let Problem::Case(_, result) = problem { &result.case } else { "" })
}

fn failure_list(report: &Report) -> Markup {
    let failing = Vec::from_iter(report.solutions.iter().map(Problem::all_of).filter(|problems| !problems.is_empty()));
    // The details of a single failure are right below.
    html! { @if failing.len() > 1 { section {
        h2 { "Failures" }
        .scroll { table {
            thead { tr { th { "verdict" } th { "solution" } th { "cases" } th {} } }
            tbody { @for problems in &failing { tr {
                td.bad { (problems[0].verdict().to_string()) } td { (problems[0].solution().label()) }
                td { (wording::failed_cases(problems)) } td { a href={ "#" (anchor_of(problems[0])) } { "details" } }
            } } }
        } }
    } } }
}

fn change_list(report: &Report) -> Markup {
    let by_label: HashMap<_, _> = report.solutions.iter().map(|solution| (solution.label(), solution)).collect();
    let target = |change: &Change| {
        let is_it = |problem: &Problem| !matches!(problem, Problem::Case(_, result) if Some(&result.case) != change.case.as_ref());
        let problem = Problem::with_old_ones(by_label.get(&change.label())?).into_iter().find(is_it);
        Some(problem.map_or_else(|| anchor(&change.puzzle, "", ""), anchor_of))
    };
    let rows = changes::rows(report, true);
    html! { @if report.baseline.is_some() { section {
        h2 { "Against " (changes::compared_with(report)) " " small { (changes::overview(report)) } }
        @if !rows.is_empty() { .scroll.changes { table {
            thead { tr { th { "change" } th { "what" } th { "how" } th {} } }
            tbody { @for ChangeRow { first, cells } in &rows {
                tr.regression[first.kind.is_decline() || first.kind == ChangeKind::NewlyFailing] {
                    @for cell in cells { td { (cell) } }
                    td { @if let Some(target) = target(first) { a href={ "#" (target) } { "details" } } }
                }
            } }
        } } }
    } } }
}

/// The failures come right after the table of solutions, and before any chart.
fn puzzle_body(report: &Report, extension: &dyn Extension, puzzle: &PuzzleReport) -> Markup {
    let solutions = report.solutions_of(puzzle);
    let mut open = 0..FAILURES_OPEN;
    html! {
        .scroll { table {
            thead { tr { @for heading in COLUMNS { th { (heading) } } } }
            tbody { @for solution in &solutions {
                @let row = SolutionRow::of(solution);
                tr.passing[solution.ok] {
                    th { (solution.solution) }
                    td class=(tone(solution.verdict, solution.ok)) { (row.verdict) }
                    td { (row.passed) } td { (row.slowest) " " span.dim.wide { (row.slowest_case) } } td { (row.total) } td { (row.memory) }
                }
            } }
        } }
        @for note in wording::notes(&solutions) { p.dim { (note) } }
        @for solution in &solutions {
            @let problems = new_ones_first(solution);
            @let (listed, rest) = problems.split_at(problems.len().min(FAILURES_LISTED_EACH));
            @for (index, &problem) in listed.iter().enumerate() {
                (failure(problem, index < FAILURES_OPEN_EACH && !problem.is_old() && open.next().is_some()))
            }
            @if !rest.is_empty() { details {
                summary { (solution.label()) " fails " (count(rest.len(), "more case")) }
                @for &problem in rest { (failure(problem, false)) }
            } }
        }
        @if let Some(scores) = Scores::of(puzzle, &solutions) { (scores::section(&scores, puzzle, &solutions)) }
        @if let Some(more) = extension.html(puzzle, &solutions) { (more) }
        @if !solutions.iter().any(|solution| solution.is_by_size) {
            .passing { (chart::times(puzzle, &solutions)) }
        }
        (grid(&solutions))
    }
}

fn new_ones_first(solution: &SolutionReport) -> Vec<Problem<'_>> {
    let mut problems = Problem::with_old_ones(solution);
    problems.sort_by_key(|problem| problem.is_old());
    problems
}

fn failure(problem: Problem, is_open: bool) -> Markup {
    let body = match problem {
        Problem::Solution(_, message) => html! { pre { (message) } },
        Problem::Case(_, result) => evidence(result),
    };
    html! { details open[is_open] {
        summary { b.bad { (problem.verdict().to_string()) } " " (problem.headline()) @if problem.is_old() { " (still failing)" } }
        // A link to something inside a folded failure opens it.
        div id=(anchor_of(problem)) { (body) dl {
            dt { "again" } dd { pre { (problem.again()) } }
            @if let Some(exec) = problem.exec() { dt { "exec" } dd { pre { (exec) } } }
            @if let Some(why) = problem.why() { dt { "why" } dd { pre { (why) } } }
        } }
    } }
}

fn grid(solutions: &[&SolutionReport]) -> Markup {
    let expectations: Vec<_> = solutions.iter().map(|solution| Expectation::new(&solution.expect)).collect();
    let cells = |at: usize| {
        let columns = solutions.iter().zip(&expectations);
        columns.filter_map(move |(solution, expectation)| {
            solution.cases.get(at).map(|result| (solution, result, expectation.permits(&result.case, result.verdict)))
        })
    };
    let label = |result: &CaseResult| html! { b { (result.verdict.to_string()) } @if let Some(score) = result.score { " " (score.to_string()) } @if result.ran { span.wide { " " (show_ms(result.cpu_ms)) } } @if result.reused { " (reused)" } };
    html! {
        h3 { "Verdicts" }
        .scroll.grid tabindex="0" { table {
            thead { tr { th { "case" } @for solution in solutions { th.passing[solution.ok] { (solution.solution) } } } }
            tbody { @for (at, first) in solutions.iter().take(1).flat_map(|solution| &solution.cases).enumerate() {
                tr.passing[cells(at).all(|(.., as_expected)| as_expected)] {
                    th { (first.case) }
                    @for (solution, result, as_expected) in cells(at) {
                        td.(tone(result.verdict, as_expected)).passing[solution.ok] title=[result.ran.then(|| show_kib(result.memory_kib))] {
                            @if as_expected { (label(result)) } @else {
                                a href={ "#" (anchor(&solution.puzzle, &solution.solution, if solution.message.is_some() { "" } else { &result.case })) } { (label(result)) }
                            }
                        }
                    }
                }
            } }
        } }
    }
}

fn evidence(result: &CaseResult) -> Markup {
    let side = |line: &Option<DiffLine>| {
        html! {
            @match line {
                Some(line) => { td.number { (line.line) } td { (line.before) @if !line.marked.is_empty() { mark { (line.marked) } } (line.after) } }
                None => { td.number {} td {} }
            }
        }
    };
    let evidence = result.evidence.as_deref();
    let texts = evidence.iter().flat_map(|evidence| {
        [
            ("crash", &evidence.crash),
            ("input", &evidence.input),
            ("output", &evidence.output),
            ("said", &evidence.transcript),
            ("stderr", &evidence.stderr),
            ("hint", &evidence.hint),
        ]
    });
    html! {
        @if let Some(evidence) = evidence.filter(|evidence| !evidence.diff.is_empty()) {
            table.diff {
                thead { tr { th.number {} th { "expected" } th.number {} th { "actual" } } }
                tbody { @for row in &evidence.diff { tr.differs[row.differs] { (side(&row.expected)) (side(&row.actual)) } } }
            }
            @if let Some(left_out) = &evidence.left_out { p.dim { "… " (left_out) } }
        } @else if let Some(mismatch) = &result.mismatch {
            dl { dt { "expected" } dd { pre { (mismatch.expected) } } dt { "actual" } dd { pre { (mismatch.actual) } } }
        }
        @if let Some(message) = &result.message { pre { (message) } }
        dl { @for (name, text) in texts { @if let Some(text) = text { dt { (name) } dd { pre { (text) } } } } }
    }
}
