//! Shows one failure in full.

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use crate::compare::{DiffLine, DiffRow};
use crate::report::CaseResult;
use crate::report::formats::page::{BAD, BOLD, DIM, GOOD, PLAIN, Page, clip_end, clip_start, paint, verdict_style};
use crate::report::formats::wording::{Problem, difference};
use crate::scoring::Verdict;
use crate::text::{show_kib, show_ms};

/// The greatest width of a diff on a terminal, and its width in a pipe.
const WIDEST_DIFF: usize = 160;
const PIPED_DIFF: usize = 120;

impl Page {
    pub fn problem(&mut self, problem: Problem) {
        self.headline(problem.verdict(), &problem.headline());
        match problem {
            Problem::Solution(solution, message) if solution.verdict == Verdict::Ce => self.compiler_error(message),
            Problem::Solution(_, message) => self.indented(message, PLAIN),
            Problem::Case(_, result) => self.evidence(result),
        }
        self.command("again", &problem.again());
        let why = problem.why();
        if let Some(exec) = problem.exec().filter(|_| why.is_none() || self.shows_all) {
            self.command("exec", &exec);
        }
        why.iter().for_each(|why| self.command("why", why));
    }

    pub fn headline(&mut self, verdict: Verdict, text: &str) {
        self.labelled(&format!("{verdict}  "), verdict_style(verdict, false), text, BOLD);
    }

    pub fn field(&mut self, name: &str, text: &str) {
        self.labelled(&format!("  {:<8}", format!("{name}:")), DIM, text, PLAIN);
    }

    /// A command is never wrapped, so that it can be pasted.
    pub fn command(&mut self, name: &str, command: &str) {
        if !command.is_empty() {
            self.text += &format!("  {}{command}\n", paint(DIM, format!("{:<8}", format!("{name}:"))));
        }
    }

    /// The one-line result of `judge exec`. If the input is not a case, only a failure shows a verdict.
    pub fn executed(&mut self, result: &CaseResult, is_case: bool) {
        let is_failure = ![Verdict::Ac, Verdict::NoAns].contains(&result.verdict);
        let verdict = if is_case || is_failure { format!("{}  ", result.verdict) } else { String::new() };
        let figures = result.ran.then(|| format!("{} · {}", show_ms(result.cpu_ms), show_kib(result.memory_kib)));
        let difference = result.mismatch.as_deref().map(difference);
        let message = result.message.as_ref().filter(|_| is_failure).map(|message| message.replace('\n', " "));
        let score =
            result.score.filter(|_| is_case && result.verdict == Verdict::Ac).map(|score| format!("score {score}"));
        let parts = Vec::from_iter(figures.into_iter().chain(score).chain(message.or(difference)));
        let verdict = paint(verdict_style(result.verdict, !is_failure), verdict);
        self.text += &format!("{verdict}{}\n", paint(DIM, parts.join(" · ")));
    }

    /// Shows data without wrapping its lines, so that a grid keeps its shape.
    pub fn data(&mut self, name: &str, text: &str) {
        let width = self.width().min(WIDEST_DIFF).saturating_sub(10);
        let drawn = |line: &str| {
            let kept = line.trim_end_matches(' ');
            clip_end(&(kept.to_owned() + &"·".repeat(line.len() - kept.len())), width)
        };
        let lines = Vec::from_iter(text.split('\n').map(drawn)).join("\n");
        self.field(name, if text.is_empty() { "(empty)" } else { &lines });
    }

    pub fn evidence(&mut self, result: &CaseResult) {
        let evidence = result.evidence.as_deref();
        match (evidence.filter(|evidence| !evidence.diff.is_empty()), &result.mismatch) {
            (Some(evidence), _) => {
                self.diff(&evidence.diff);
                evidence.left_out.iter().for_each(|left_out| self.indented(&format!("… {left_out}"), DIM));
            }
            (None, Some(mismatch)) => {
                self.indented(&format!("expected: {}\nactual:   {}", mismatch.expected, mismatch.actual), PLAIN)
            }
            (None, None) => {}
        }
        // A sanitizer's exit code says nothing that its report does not.
        if result.verdict != Verdict::Re || evidence.is_none_or(|evidence| evidence.crash.is_none()) {
            result.message.iter().for_each(|message| self.indented(message, PLAIN));
        }
        let Some(evidence) = evidence else { return };
        if let Some(crash) = &evidence.crash {
            let width = self.width().saturating_sub(10);
            let fitted = |line: &str| if line.starts_with(' ') { clip_end(line, width) } else { line.to_owned() };
            self.field("crash", &Vec::from_iter(crash.lines().map(fitted)).join("\n"));
        }
        for (name, text) in [("input", &evidence.input), ("output", &evidence.output)] {
            text.iter().for_each(|text| self.data(name, text));
        }
        if let Some(transcript) = &evidence.transcript {
            self.field("said", if transcript.is_empty() { "(nothing, by either side)" } else { transcript });
        }
        evidence.stderr.iter().for_each(|stderr| self.field("stderr", stderr));
        evidence.hint.iter().for_each(|hint| self.field("hint", hint));
    }

    fn diff(&mut self, rows: &[DiffRow]) {
        let number = |line: &Option<DiffLine>| line.as_ref().map(|line| line.line);
        let numbers = rows.iter().flat_map(|row| [number(&row.expected), number(&row.actual)]).flatten();
        let digits = numbers.max().unwrap_or(0).to_string().len();
        // The output's line numbers are shown only if they differ from the answer's.
        let has_drifted =
            rows.iter().any(|row| number(&row.expected).zip(number(&row.actual)).is_some_and(|(a, b)| a != b));
        let gutter = |line: Option<u64>| {
            paint(DIM, format!("{:>digits$}  ", line.map_or_else(String::new, |line| line.to_string())))
        };

        let width = if self.width() == usize::MAX { PIPED_DIFF } else { self.width().min(WIDEST_DIFF) };
        let room = width.saturating_sub(5 + (digits + 2) * if has_drifted { 2 } else { 1 });
        let needed = |side: fn(&DiffRow) -> &Option<DiffLine>| {
            rows.iter().filter_map(|row| side(row).as_ref()).map(full_width).max().unwrap_or(0)
        };
        let left = needed(|row| &row.expected)
            .min((room / 2).max(room.saturating_sub(needed(|row| &row.actual))))
            .max("expected".len());
        let right = room.saturating_sub(left).max("actual".len());

        let bar = paint(DIM, "│");
        let second_gutter = |line| if has_drifted { gutter(line) } else { String::new() };
        let (expected, actual) = (paint(DIM, format!("{:<left$}", "expected")), paint(DIM, "actual"));
        self.text += &format!("  {}{expected} {bar} {}{actual}\n", gutter(None), second_gutter(None));
        for row in rows {
            let (expected, used) = cell(&row.expected, row.differs, left, GOOD.underline());
            let (actual, _) = cell(&row.actual, row.differs, right, BAD.underline());
            let first = number(&row.expected).or(number(&row.actual).filter(|_| !has_drifted));
            // Without colour, only this sign marks a wrong line.
            let sign = if row.differs { paint(BAD, "≠") } else { bar.clone() };
            let (padding, second) = (" ".repeat(left.saturating_sub(used)), second_gutter(number(&row.actual)));
            let line = format!("  {}{expected}{padding} {sign} {second}{actual}", gutter(first));
            self.text += &format!("{}\n", line.trim_end());
        }
    }
}

fn full_width(line: &DiffLine) -> usize {
    line.before.width() + line.marked.width() + line.after.width()
}

/// A line clipped so that its marked part stays in view, and the width that it takes.
fn cell(line: &Option<DiffLine>, differs: bool, width: usize, style: Style) -> (String, usize) {
    let Some(line) = line else { return if differs { (paint(DIM, "(none)"), 6) } else { (String::new(), 0) } };
    let marked =
        clip_end(&line.marked, width.saturating_sub(line.before.width().min(width / 4) + line.after.width().min(1)));
    let room = width.saturating_sub(marked.width());
    let before = clip_start(&line.before, room.saturating_sub(line.after.width()).max(room / 2));
    let after = clip_end(&line.after, room.saturating_sub(before.width()));
    let used = before.width() + marked.width() + after.width();
    (format!("{before}{}{after}", if marked.is_empty() { marked } else { paint(style, marked) }), used)
}

/// A failure as plain text, for formats that quote it.
pub fn plain(problem: Problem) -> String {
    let mut page = Page::new(None);
    page.problem(problem);
    anstream::adapter::strip_str(&page.text).to_string()
}
