//! GitHub Actions: annotations, and keeping other text from being taken for workflow commands.

use super::terminal::plain;
use super::wording::{self, Problem};
use crate::report::{ChangeKind, Report, SolutionReport};
use crate::text::count;

/// An annotation for each solution that failed, got slower or scores worse. `in_checkout` gives GitHub's path for a
/// file, if that differs from the report's.
pub fn annotations(report: &Report, in_checkout: fn(&str) -> Option<String>) -> String {
    let mut lines = String::new();
    for solution in &report.solutions {
        let file = in_checkout(&solution.path).unwrap_or_else(|| solution.path.clone());
        let label = solution.label();
        if let [first, rest @ ..] = &Problem::all_of(solution)[..] {
            let more = if rest.is_empty() { String::new() } else { format!("and {}", count(rest.len(), "more case")) };
            lines += &annotation(&file, solution, &format!("{} {label}", first.verdict()), &(plain(*first) + &more));
        }
        for (kind, title) in [(ChangeKind::Worse, "scores worse"), (ChangeKind::Slower, "got slower")] {
            let changes = report.changes_of(solution, kind).into_iter();
            let changes = Vec::from_iter(changes.map(|change| wording::change(change).join(": ")));
            if !changes.is_empty() {
                lines += &annotation(&file, solution, &format!("{label} {title}"), &changes.join("\n"));
            }
        }
    }
    lines
}

fn annotation(file: &str, solution: &SolutionReport, title: &str, message: &str) -> String {
    let data = |text: &str| text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A");
    let property = |text: &str| data(text).replace(':', "%3A").replace(',', "%2C");
    // A compiler or a panic says where it happened, as `path:line:column`.
    let mention = format!("{}:", solution.path);
    let mut mentions = message.split(&mention).skip(1);
    let line = mentions.find_map(|rest| rest.split(':').next()?.parse::<u32>().ok()).unwrap_or(1);
    format!("::error file={},line={line},title={}::{}\n", property(file), property(title), data(message.trim_end()))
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
