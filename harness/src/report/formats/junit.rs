//! JUnit XML: a suite for each solution, and a test for each of its cases.

use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::changes;
use super::extension::Extension;
use super::terminal::plain;
use super::wording::Problem;
use crate::report::{Change, ChangeKind, Report, SolutionReport};
use crate::scoring::{Expectation, Verdict};

const FAILURE: &str = "failure";
const ERROR: &str = "error";
const SKIPPED: &str = "skipped";

struct TestCase<'a> {
    name: &'a str,
    ms: f64,
    /// `None` if the test passed.
    outcome: Option<TestOutcome>,
}

struct TestOutcome {
    element: &'static str,
    kind: String,
    message: String,
    text: String,
}

impl TestOutcome {
    fn of_change(change: &Change) -> Self {
        let parts = changes::cells(change);
        Self { element: FAILURE, kind: parts[0].clone(), message: parts.join(": "), text: parts.join(": ") }
    }

    fn of(problem: Problem) -> Option<Self> {
        let verdict = problem.verdict();
        let element = if verdict == Verdict::Je { ERROR } else { FAILURE };
        let message = format!("{verdict} {}", problem.headline());
        if problem.is_old() {
            // A CI system fails the job for any `failure`.
            return Some(Self {
                element: SKIPPED,
                kind: String::new(),
                message: format!("still failing: {message}"),
                text: String::new(),
            });
        }
        Some(Self { element, kind: verdict.to_string(), message, text: plain(problem) })
    }
}

fn tests<'a>(report: &Report, solution: &'a SolutionReport) -> Vec<TestCase<'a>> {
    let whole =
        |name, message| TestCase { name, ms: 0.0, outcome: TestOutcome::of(Problem::Solution(solution, message)) };
    if let Some(message) = solution.message.as_ref().filter(|_| !solution.ok && solution.unmet.is_none()) {
        let name = if solution.cases.iter().any(|result| result.ran) { "(score)" } else { "(build)" };
        return vec![whole(name, message)];
    }
    let expectation = Expectation::new(&solution.expect);
    let declines = report.declines_of(solution);
    let cases = solution.cases.iter().map(|result| {
        let outcome = if result.verdict == Verdict::Skip {
            let message = result.message.as_ref().or(solution.message.as_ref()).cloned().unwrap_or_default();
            Some(TestOutcome { element: SKIPPED, kind: String::new(), message, text: String::new() })
        } else if !expectation.permits(&result.case, result.verdict) {
            TestOutcome::of(Problem::Case(solution, result))
        } else {
            declines
                .iter()
                .copied()
                .find(|change| change.case.as_ref() == Some(&result.case))
                .map(TestOutcome::of_change)
        };
        TestCase { name: &result.case, ms: result.wall_ms, outcome }
    });
    let of_whole = declines.iter().filter(|change| change.case.is_none()).map(|change| {
        let name = match change.kind {
            ChangeKind::NewlyFailing => "(judged)",
            ChangeKind::Worse => "(score)",
            _ => "(speed)",
        };
        TestCase { name, ms: 0.0, outcome: Some(TestOutcome::of_change(change)) }
    });
    cases.chain(solution.unmet.iter().map(|unmet| whole("(expected verdict)", unmet))).chain(of_whole).collect()
}

fn tally<'a>(
    tests: impl Iterator<Item = &'a TestCase<'a>> + Clone,
    elements: &[(&'static str, &str)],
) -> Vec<(&'static str, String)> {
    let having = |element| {
        tests.clone().filter(|test| test.outcome.as_ref().is_some_and(|outcome| outcome.element == element)).count()
    };
    let counts = elements.iter().map(|&(attribute, element)| (attribute, having(element).to_string()));
    let time = ("time", seconds(tests.clone().map(|test| test.ms).sum()));
    [("tests", tests.clone().count().to_string())].into_iter().chain(counts).chain([time]).collect()
}

/// The schema allows three decimals.
fn seconds(ms: f64) -> String {
    format!("{:.3}", ms.abs() / 1e3)
}

fn borrowed<'a>(attributes: &'a [(&'a str, String)]) -> impl Iterator<Item = (&'a str, &'a str)> {
    attributes.iter().map(|(name, value)| (*name, value.as_str()))
}

pub fn write(report: &Report, extension: &dyn Extension, out: &mut dyn Write) -> io::Result<()> {
    const COUNTED: [(&str, &str); 3] = [("failures", FAILURE), ("errors", ERROR), ("skipped", SKIPPED)];
    let suites: Vec<_> = report.solutions.iter().map(|solution| (solution, tests(report, solution))).collect();
    let totals = tally(suites.iter().flat_map(|(_, tests)| tests), &COUNTED[..2]);
    let mut writer = Writer::new_with_indent(&mut *out, ' ', 2);
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer
        .create_element("testsuites")
        .with_attribute(("name", "judge"))
        .with_attributes(borrowed(&totals))
        .write_inner_content(|writer| {
            for (solution, tests) in &suites {
                let label = solution.label();
                let suite = writer.create_element("testsuite").with_attribute(("name", label.as_str()));
                suite.with_attributes(borrowed(&tally(tests.iter(), &COUNTED))).write_inner_content(|writer| {
                    let scores = [("score", solution.score), ("max_score", solution.max_score)];
                    let scores = scores.into_iter().filter_map(|(name, score)| Some((name, score?.0)));
                    let properties = Vec::from_iter(extension.junit_properties(solution).into_iter().chain(scores));
                    if !properties.is_empty() {
                        write_properties(writer, &properties)?;
                    }
                    tests.iter().try_for_each(|test| write_test(writer, &class_name(solution), test))
                })?;
            }
            Ok(())
        })?;
    writeln!(out)
}

fn write_properties(writer: &mut Writer<impl Write>, properties: &[(&str, f64)]) -> io::Result<()> {
    let properties = writer.create_element("properties").write_inner_content(|writer| {
        properties.iter().try_for_each(|(name, value)| {
            let element = writer.create_element("property");
            element.with_attributes([("name", *name), ("value", &value.to_string())]).write_empty().map(drop)
        })
    });
    properties.map(drop)
}

/// Readers such as Jenkins split the name at its last dot, into a package and a class. With `p/dfs.rs` the class would
/// be `rs`, so the name is `p.dfs_rs`.
fn class_name(solution: &SolutionReport) -> String {
    format!("{}.{}", solution.puzzle, solution.solution.replace('.', "_"))
}

fn write_test(writer: &mut Writer<impl Write>, class: &str, test: &TestCase) -> io::Result<()> {
    let attributes = [("name", test.name), ("classname", class), ("time", &seconds(test.ms))];
    let element = writer.create_element("testcase").with_attributes(attributes);
    let Some(outcome) = &test.outcome else { return element.write_empty().map(drop) };
    let element = element.write_inner_content(|writer| {
        let inner = writer.create_element(outcome.element).with_attribute(("message", outcome.message.as_str()));
        if outcome.element == SKIPPED {
            return inner.write_empty().map(drop);
        }
        inner
            .with_attribute(("type", outcome.kind.as_str()))
            .write_text_content(BytesText::new(&outcome.text))
            .map(drop)
    });
    element.map(drop)
}
