//! The start of a C++ file, up to a header that is slow to compile.
//!
//! A precompiled start is read ahead of the file, which then goes through those lines again. So only lines that
//! mean the same the second time are taken; any other leaves the file to be compiled plainly.

use super::directives::lines_of;
use crate::text::source::has_word;

pub const STANDARD: &str = "bits/stdc++.h";
pub const TESTLIB: &str = "testlib.h";

/// Switches that the library reads and never changes.
#[rustfmt::skip]
const SWITCHES: [&str; 8] = [
    "NDEBUG", "_GLIBCXX_DEBUG", "_GLIBCXX_DEBUG_PEDANTIC", "_GLIBCXX_ASSERTIONS", "_GLIBCXX_SANITIZE_VECTOR",
    "_USE_MATH_DEFINES", "_CRT_SECURE_NO_WARNINGS", "_CRT_SECURE_NO_DEPRECATE",
];

/// The user's own, which the library knows nothing of.
const CONDITIONS: [&str; 4] = ["LOCAL", "DEBUG", "_DEBUG", "ONLINE_JUDGE"];

const PROBLEM: &str = "PROBLEM";

/// These depend on which file the compiler was started on, or can hide a pragma.
const NEVER_PRECOMPILED: [&str; 5] = ["__BASE_FILE__", "__INCLUDE_LEVEL__", "__TIMESTAMP__", "_Pragma", PROBLEM];

#[derive(Debug, PartialEq)]
pub struct Preamble {
    /// Those above the header, without comments.
    pub lines: String,
    pub header: &'static str,
    pub is_quoted: bool,
}

impl Preamble {
    pub fn of(source: &str) -> Option<Self> {
        let (mut rest, mut lines, mut depth) = (source.trim_start_matches('\u{feff}'), String::new(), 0u32);
        loop {
            let directive = next_line(&mut rest)?;
            if directive.is_empty() {
                continue;
            }
            let directive = directive.strip_prefix('#')?.trim_start();
            let (kind, argument) =
                directive.split_at(directive.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(directive.len()));
            let argument = argument.trim();
            match (kind, &Vec::from_iter(argument.split([' ', '\t', '(']).filter(|word| !word.is_empty()))[..]) {
                ("include", _) if depth == 0 => {
                    let is_it = |header: &&str| {
                        [format!("<{header}>"), format!("\"{header}\"")].iter().any(|name| name == argument)
                    };
                    let header = [STANDARD, TESTLIB].into_iter().find(is_it)?;
                    // In some standards `??/` is a backslash, which can join two lines.
                    if source[..source.len() - rest.len()].contains("??/") {
                        return None;
                    }
                    return Some(Self { lines, header, is_quoted: argument.starts_with('"') });
                }
                // Library checkers name their problem here, which would give each file a start of its own.
                ("define", [PROBLEM, ..]) => continue,
                ("define", [name] | [name, "1"]) if SWITCHES.contains(name) => {}
                // gcc ignores this one. `GCC optimize` and `GCC target` define more macros when they are precompiled.
                ("pragma", ["comment", ..]) => {}
                ("ifdef" | "ifndef", [name]) if CONDITIONS.contains(name) => depth += 1,
                ("else", []) => {}
                ("endif", []) => depth = depth.checked_sub(1)?,
                _ => return None,
            }
            lines += &format!("#{kind} {argument}\n");
        }
    }

    /// Whether a header that the user may have written means the same when it is precompiled below these lines.
    pub fn can_precede(&self, header: &[u8]) -> bool {
        lines_of(header).iter().all(|line| {
            let is_harmless = match line.directive() {
                Some(("pragma", argument)) => {
                    let words = Vec::from_iter(argument.split([' ', '\t', '(']).filter(|word| !word.is_empty()));
                    matches!(words[..], ["once" | "comment" | "warning", ..] | ["GCC", "system_header"])
                }
                // The source goes through its first lines again, and must find their macros as it left them.
                Some(("define" | "undef", argument)) => {
                    let name = argument.split([' ', '\t', '(']).next().unwrap_or_default();
                    !has_word(&self.lines, name)
                }
                _ => true,
            };
            is_harmless && !NEVER_PRECOMPILED.iter().any(|word| has_word(&line.code, word))
        })
    }
}

/// Takes a line off `rest`, without its comments. `None` at the end, or where a backslash could join two lines.
fn next_line(rest: &mut &str) -> Option<String> {
    let (mut line, mut is_in_quotes) = (String::new(), false);
    loop {
        if !is_in_quotes && let Some(comment) = rest.strip_prefix("/*") {
            let (comment, after) = comment.split_once("*/")?;
            (*rest, line) = (after, line + " ");
            if comment.lines().any(|line| line.trim_end().ends_with("*\\")) {
                return None;
            }
        } else if !is_in_quotes && rest.starts_with("//") {
            let (comment, after) = rest.split_at(rest.find(['\n', '\r'])?);
            *rest = (!comment.trim_end().ends_with('\\')).then_some(after)?;
        } else {
            let next = rest.chars().next().filter(|&c| c != '\\')?;
            *rest = &rest[next.len_utf8()..];
            if next == '\n' || next == '\r' {
                return Some(line.trim().to_owned());
            }
            is_in_quotes ^= next == '"';
            line.push(next);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_above(start: &str) -> Option<String> {
        Preamble::of(&format!("{start}#include<bits/stdc++.h> // all\nint main() {{}}")).map(|preamble| preamble.lines)
    }

    #[test]
    fn comments_are_dropped_and_harmless_lines_kept() {
        assert_eq!(lines_above("\u{feff}/* a\n b */ // c\r\n\n#define PROBLEM \"http://x\"\n").unwrap(), "");
        assert_eq!(
            lines_above("# pragma comment(x) // fast\n#ifdef LOCAL\n#define _GLIBCXX_DEBUG\n#endif\n").unwrap(),
            "#pragma comment(x)\n#ifdef LOCAL\n#define _GLIBCXX_DEBUG\n#endif \n"
        );
    }

    #[test]
    fn anything_else_above_the_header_rules_it_out() {
        for start in [
            "#define private public\n",
            "#define max(a, b) a\n",
            "#pragma pack(1)\n",
            "#pragma GCC optimize(\"O3\")\n",
            "#pragma GCC target(\"avx2\")\n",
            "// joined ??/\n",
            "#undef NDEBUG\n",
            "#include <cstdio>\n",
            "#ifdef LOCAL\n",
            "#ifndef INT_MAX\n#define NDEBUG\n#endif\n",
            "int first;\n",
            "// joined \\\n",
            "/* unclosed\n",
        ] {
            assert_eq!(lines_above(start), None, "{start}");
        }
    }
}
