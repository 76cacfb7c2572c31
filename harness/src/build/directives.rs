//! Splits C or C++ text into lines as the preprocessor does, to find its directives.

use crate::text::{Piece, Syntax, pieces};

/// A line that continues past any line break in a comment, in a literal or after a backslash.
pub struct LogicalLine<'a> {
    pub text: &'a [u8],
    /// The text without comments.
    pub code: String,
}

impl LogicalLine<'_> {
    /// The directive's name and its argument.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.trim().strip_prefix('#')?.trim_start();
        let (name, argument) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
        Some((name, argument.trim()))
    }
}

/// The macro of the file's include guard.
pub fn guard_of(lines: &[LogicalLine]) -> Option<String> {
    let mut code = lines.iter().filter(|line| !line.code.trim().is_empty()).map(LogicalLine::directive);
    let (Some(("ifndef", guard)), Some(("define", definition))) = (code.next()?, code.next()?) else { return None };
    let mut depth = 1;
    for directive in code {
        depth += match directive {
            _ if depth == 0 => return None,
            Some(("if" | "ifdef" | "ifndef", _)) => 1,
            Some(("endif", _)) => -1,
            Some(("else" | "elif", _)) if depth == 1 => return None,
            _ => 0,
        };
    }
    (depth == 0 && definition.split_whitespace().next() == Some(guard)).then(|| guard.to_owned())
}

pub fn lines_of(text: &[u8]) -> Vec<LogicalLine<'_>> {
    let (mut lines, mut start, mut code) = (Vec::new(), 0, Vec::new());
    let line = |text, code: Vec<u8>| LogicalLine { text, code: String::from_utf8_lossy(&code).into_owned() };
    for (piece, span) in pieces(text, Syntax::C) {
        match piece {
            Piece::Comment => code.push(b' '),
            Piece::Literal => code.extend(&text[span]),
            Piece::Code => span.for_each(|at| match text[at] {
                b'\n' if text[..at].ends_with(b"\\") => _ = code.pop(),
                b'\n' => {
                    lines.push(line(&text[start..at], std::mem::take(&mut code)));
                    start = at + 1;
                }
                byte => code.push(byte),
            }),
        }
    }
    lines.extend((start < text.len()).then(|| line(&text[start..], code)));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_directive_is_one() {
        let text = b"/*\n#include <a>\n*/ auto s = R\"x(\n#include <b>\n)\")x\"; // \\\n#include <c>\n\
                     int n = 1'000; char q = '\"';\n  #  include /* why */ <d> // why";
        let lines = lines_of(text);
        assert_eq!(Vec::from_iter(lines.iter().filter_map(LogicalLine::directive)), [("include", "<d>")]);
        assert_eq!(Vec::from_iter(lines.iter().map(|line| line.text)).join(&b'\n'), text);
    }
}
