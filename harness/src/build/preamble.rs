//! The start of a C++ file, up to a header that is slow to compile.
//!
//! The compiler reads a precompiled preamble first, and then reads the same lines again in the file. So a preamble
//! has only lines that mean the same the second time. A file with any other line is compiled without one.

use super::directives::lines_of;
use crate::text::{Piece, Syntax, has_word, pieces};

pub const STANDARD: &str = "bits/stdc++.h";
pub const TESTLIB: &str = "testlib.h";

/// Macros that the standard library reads and never changes.
#[rustfmt::skip]
const SWITCHES: [&str; 8] = [
    "NDEBUG", "_GLIBCXX_DEBUG", "_GLIBCXX_DEBUG_PEDANTIC", "_GLIBCXX_ASSERTIONS", "_GLIBCXX_SANITIZE_VECTOR",
    "_USE_MATH_DEFINES", "_CRT_SECURE_NO_WARNINGS", "_CRT_SECURE_NO_DEPRECATE",
];

/// Users' macros that the standard library does not use.
const CONDITIONS: [&str; 4] = ["LOCAL", "DEBUG", "_DEBUG", "ONLINE_JUDGE"];

const PROBLEM: &str = "PROBLEM";

/// Words whose meaning depends on the file that is compiled, or that can hide a pragma.
const NEVER_PRECOMPILED: [&str; 5] = ["__BASE_FILE__", "__INCLUDE_LEVEL__", "__TIMESTAMP__", "_Pragma", PROBLEM];

#[derive(Debug, PartialEq)]
pub struct Preamble {
    /// The lines above the header, without comments.
    pub lines: String,
    pub header: &'static str,
    pub is_quoted: bool,
}

impl Preamble {
    pub fn of(source: &str) -> Option<Self> {
        let (mut lines, mut depth) = (String::new(), 0u32);
        for line in lines_of(source.trim_start_matches('\u{feff}').as_bytes()) {
            if is_ambiguous(&String::from_utf8_lossy(line.text)) {
                return None;
            } else if line.code.trim().is_empty() {
                continue;
            }
            let (kind, argument) = line.directive()?;
            match (kind, &words_of(argument)[..]) {
                ("include", _) if depth == 0 => {
                    let is_it = |header: &&str| {
                        [format!("<{header}>"), format!("\"{header}\"")].iter().any(|name| name == argument)
                    };
                    let header = [STANDARD, TESTLIB].into_iter().find(is_it)?;
                    return Some(Self { lines, header, is_quoted: argument.starts_with('"') });
                }
                // Library Checker tests name their problem here, which would give each file its own preamble.
                ("define", [PROBLEM, ..]) => continue,
                ("define", [name] | [name, "1"]) if SWITCHES.contains(name) => {}
                // gcc ignores this pragma. `GCC optimize` and `GCC target` define more macros when precompiled.
                ("pragma", ["comment", ..]) => {}
                ("ifdef" | "ifndef", [name]) if CONDITIONS.contains(name) => depth += 1,
                ("else", []) => {}
                ("endif", []) => depth = depth.checked_sub(1)?,
                _ => return None,
            }
            lines += &format!("#{kind} {argument}\n");
        }
        None
    }

    /// Whether a header that the user may have written means the same when it is precompiled below these lines.
    pub fn can_precede(&self, header: &[u8]) -> bool {
        lines_of(header).iter().all(|line| {
            let is_harmless = match line.directive() {
                Some(("pragma", argument)) => {
                    matches!(words_of(argument)[..], ["once" | "comment" | "warning", ..] | ["GCC", "system_header"])
                }
                // The preamble is read again after the header, so the header must not change its macros.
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

fn words_of(argument: &str) -> Vec<&str> {
    argument.split([' ', '\t', '(']).filter(|word| !word.is_empty()).collect()
}

/// Whether some compiler or standard could end this line, or a comment in it, elsewhere than [`lines_of`] does.
fn is_ambiguous(line: &str) -> bool {
    let line = line.trim_end();
    let is_ambiguous_piece = |piece, text: &str| {
        let has_line_ending_in = |end| text.split(['\n', '\r']).any(|line| line.trim_end().ends_with(end));
        match piece {
            Piece::Comment => has_line_ending_in(if text.starts_with("//") { "\\" } else { "*\\" }),
            // Older standards have no digit separators and no raw strings.
            _ => text.contains(['\\', '\r', '\'']) || piece == Piece::Literal && !text.starts_with('"'),
        }
    };
    // In some standards `??/` is a backslash.
    line.contains("??/")
        || pieces(line.as_bytes(), Syntax::C).any(|(piece, span)| is_ambiguous_piece(piece, &line[span]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines_above(start: &str) -> Option<String> {
        Preamble::of(&format!("{start}#include<bits/stdc++.h> // all\nint main() {{}}")).map(|preamble| preamble.lines)
    }

    #[test]
    fn comments_are_dropped_and_harmless_lines_kept() {
        assert_eq!(lines_above("\u{feff}/* it's /\\\n b */ // c\r\n\n#define PROBLEM \"http://x\"\n").unwrap(), "");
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
            "// joined \\ \n",
            "/* closed *\\\n/ int first; /* */\n",
            "#pragma comment(x)\r#define int long\n",
            "#define PROBLEM \\\n",
            "#define PROBLEM R\"(\" /* )\"\n",
        ] {
            assert_eq!(lines_above(start), None, "{start}");
        }
    }
}
