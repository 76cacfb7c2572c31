//! GitHub Actions: annotations, and keeping other text from being taken for workflow commands.

use super::changes;
use super::terminal::plain;
use super::wording::Problem;
use crate::report::{ChangeKind, Report, SolutionReport};
use crate::text::count;

/// GitHub shows only this many errors of one step, and as many warnings. It drops the others without a word.
const MOST_ANNOTATIONS: usize = 10;

struct Annotation<'a> {
    solution: &'a SolutionReport,
    title: String,
    message: String,
}

/// An error for each solution that fails the run, and a warning for each that failed before too. `in_checkout` gives
/// GitHub's path for a file, if that differs from the report's.
pub fn annotations(report: &Report, in_checkout: fn(&str) -> Option<String>) -> String {
    let (mut errors, mut warnings) = (Vec::new(), Vec::new());
    for solution in &report.solutions {
        let label = solution.label();
        let (old, new): (Vec<_>, Vec<_>) =
            Problem::with_old_ones(solution).into_iter().partition(|problem| problem.is_old());
        for (problems, annotations, remark) in [(new, &mut errors, ""), (old, &mut warnings, " (still failing)")] {
            if let [first, rest @ ..] = &problems[..] {
                let more =
                    if rest.is_empty() { String::new() } else { format!("and {}", count(rest.len(), "more case")) };
                let title = format!("{} {label}{remark}", first.verdict());
                annotations.push(Annotation { solution, title, message: plain(*first) + &more });
            }
        }
        for alike in report.declines_of(solution).chunk_by(|a, b| a.kind == b.kind) {
            let what = match alike[0].kind {
                ChangeKind::NewlyFailing => "is no longer judged",
                ChangeKind::Worse => "scores worse",
                ChangeKind::MoreMemory => "needs more memory",
                _ => "got slower",
            };
            let message = Vec::from_iter(alike.iter().map(|change| changes::cells(change).join(": "))).join("\n");
            errors.push(Annotation { solution, title: format!("{label} {what}"), message });
        }
    }
    commands("error", &errors, in_checkout) + &commands("warning", &warnings, in_checkout)
}

/// If there are too many annotations, the last one names all those that are left.
fn commands(level: &str, annotations: &[Annotation], in_checkout: fn(&str) -> Option<String>) -> String {
    let (shown, rest) = annotations.split_at(if annotations.len() > MOST_ANNOTATIONS {
        MOST_ANNOTATIONS - 1
    } else {
        annotations.len()
    });
    let mut lines = String::from_iter(shown.iter().map(|annotation| command(level, annotation, in_checkout)));
    if !rest.is_empty() {
        let titles = Vec::from_iter(rest.iter().map(|annotation| annotation.title.as_str())).join("\n");
        lines += &format!("::{level} title={} more::{}\n", rest.len(), data(&titles));
    }
    lines
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn command(
    level: &str,
    Annotation { solution, title, message }: &Annotation,
    in_checkout: fn(&str) -> Option<String>,
) -> String {
    let file = &in_checkout(&solution.path).unwrap_or_else(|| solution.path.clone());
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    // A compiler or a panic says where it happened, as `path:line:column`.
    let mention = format!("{}:", solution.path);
    let mut mentions = message.split(&mention).skip(1);
    let line = mentions.find_map(|rest| rest.split(':').next()?.parse::<u32>().ok()).unwrap_or(1);
    format!("::{level} file={},line={line},title={}::{}\n", property(file), property(title), data(message.trim_end()))
}

/// Escapes workflow commands: the runner obeys `::name` at the start of any line, even indented, and `##[name]`
/// anywhere. `escape` escapes one character in the text's own format.
pub fn defuse(text: &str, escape: fn(char) -> String) -> String {
    let defuse_line = |line: &str| {
        // Colour codes may come first.
        let is_command = anstream::adapter::strip_str(line).to_string().trim_start().starts_with("::");
        if is_command { line.replacen(':', &escape(':'), 1) } else { line.to_owned() }
    };
    text.replace("##[", &format!("##{}", escape('['))).split_inclusive('\n').map(defuse_line).collect()
}
