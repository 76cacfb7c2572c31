//! Making a compiler's messages easier to read.

use std::path::Path;

use super::layout::PRECOMPILED_HEADER;
use super::sources::Sources;
use crate::cache::Scope;
use crate::files;
use crate::text::{count, escape, replace_word};

const LINES_SHOWN: usize = 40;
const LONGEST_LINE: usize = 400;

/// Without `main`, MinGW looks for `WinMain`, the entry point of a graphical program.
const NO_MAIN: [&str; 2] = ["undefined reference to `main'", "undefined reference to `WinMain"];

/// Names the user's own files in place of the judge's copies, and drops lines about the judge's own build steps.
pub fn in_users_terms(messages: &[u8], sources: &Sources, scope: &Scope, copies: &Path) -> String {
    let shown = |path: &Path| escape::path(files::below(path, &scope.root));
    let mut text = escape::normalize_path(&escape::block(messages), &copies.join(""));
    for path in sources.on_disk() {
        text = escape::normalize_path(&escape::normalize_path(&text, &path), files::below(&path, &scope.root));
    }
    text = text.replace(&escape::path(copies.join("")), "");
    if scope.root.parent().is_some() {
        text =
            replace_word(&escape::normalize_path(&text, &scope.root.join("")), &escape::path(scope.root.join("")), "");
    }
    for (copy, original) in sources.originals() {
        text = escape::normalize_path(&text, &copy);
        text = replace_word(&text, &format!("{}:", escape::path(copy)), &format!("{}:", shown(&original)));
    }
    let source = shown(&sources.origin);
    let line_in_users_terms = |line: &str| match line.trim() {
        "Traceback (most recent call last):" => None,
        _ if line.contains("in statically linked applications") => None,
        _ if line.contains("(node:internal/") || line.starts_with("Node.js v") => None,
        _ if line.ends_with(" from <command-line>:") => None,
        _ if line.contains(PRECOMPILED_HEADER) => {
            Some(format!("{}from {source}:", line.split("from ").next().unwrap_or_default()))
        }
        _ if NO_MAIN.iter().any(|sign| line.contains(sign)) => {
            Some(format!("{source}: error: there is no function `main`"))
        }
        _ if line.contains(": in function `_start'")
            || line.contains("libmingw32_a-crt") && line.ends_with("`main':") =>
        {
            None
        }
        _ => Some(without_scratch_files(line, &source, scope).replace(" in crate `solution`", "")),
    };
    Vec::from_iter(text.lines().filter_map(line_in_users_terms)).join("\n").trim_end().to_owned()
}

/// The linker knows a source only as the object file that was made of it.
fn without_scratch_files(line: &str, source: &str, scope: &Scope) -> String {
    let is_object = |word: &str| word.ends_with(".o:") && scope.is_derived(Path::new(word));
    Vec::from_iter(line.split(' ').map(|word| if is_object(word) { format!("{source}:") } else { word.to_owned() }))
        .join(" ")
}

/// `messages` are from a build that succeeded.
pub fn warnings_in(messages: &str) -> Option<String> {
    // The JVM that runs a compiler prints warnings of its own.
    let lines = Vec::from_iter(messages.lines().filter(|line| !line.contains(" VM warning")));
    lines.iter().any(|line| line.contains("warning") || line.contains("Warning: ")).then(|| shorten(&lines.join("\n")))
}

/// The first error is the one to fix, so it comes first, with only the lines that say where it arose.
pub fn shorten(messages: &str) -> String {
    let all = Vec::from_iter(messages.lines());
    let is_error = |line: &&str| {
        !line.starts_with(' ')
            && (line.contains(": error: ") || line.contains(": fatal error: ") || line.starts_with("error"))
    };
    let first_error = all.iter().position(is_error).filter(|&at| !all[at].starts_with("collect2")).unwrap_or(0);
    let context = all[..first_error].iter().rev().take_while(|line| !line.contains("warning"));
    let mut lines = Vec::from_iter(
        context.filter(|line| line.contains("required from here") || line.contains(": In function")).take(1),
    );
    lines.extend(&all[first_error..]);

    let clip = |line: &&&str| {
        line.char_indices().nth(LONGEST_LINE).map_or_else(|| line.to_string(), |(at, _)| format!("{}…", &line[..at]))
    };
    let mut shown: Vec<_> = lines.iter().take(LINES_SHOWN).map(clip).collect();
    if lines.len() > LINES_SHOWN {
        shown.push(format!("… and at least {}", count(lines.len() - LINES_SHOWN, "more line")));
    }
    shown.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_error_comes_first_with_the_users_line_that_led_to_it() {
        let warnings = "a.cpp:1:1: warning: unused\n  1 | int x; // error: no\n".repeat(30);
        let chain = "In file included from a.cpp:1:\nx.h: In instantiation of 'f':\nx.h:2:   required from 'g'\n";
        let error = "a.cpp:9:   required from here\nx.h:3:1: error: no match\n  3 | a < b";
        assert_eq!(shorten(&format!("{warnings}{chain}{error}")), error);
    }
}
