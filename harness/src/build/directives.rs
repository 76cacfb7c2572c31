//! Splits C or C++ text into lines as the preprocessor does, to find its directives.

/// Up to a line's end that is not within a comment or a literal, nor follows a backslash.
pub struct Line<'a> {
    pub text: &'a [u8],
    /// Without its comments.
    pub code: String,
}

impl Line<'_> {
    pub fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.trim().strip_prefix('#')?.trim_start();
        let (name, argument) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
        Some((name, argument.trim()))
    }
}

/// The macro of an `#ifndef` and a `#define` that enclose all of a file.
pub fn guard_of(lines: &[Line]) -> Option<String> {
    let mut code = lines.iter().filter(|line| !line.code.trim().is_empty()).map(Line::directive);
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

pub fn lines_of(text: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut at, mut code) = (Vec::new(), 0, 0, Vec::new());
    while start < text.len() {
        if at == text.len() || text[at] == b'\n' {
            lines.push(Line {
                text: &text[start..at],
                code: String::from_utf8_lossy(&std::mem::take(&mut code)).into_owned(),
            });
            (start, at) = (at + 1, at + 1);
            continue;
        }
        let piece = &text[at..at + length_of_piece(&text[..at], &text[at..])];
        code.extend(if [b"//", b"/*"].iter().any(|comment| piece.starts_with(*comment)) {
            b" "
        } else if piece == b"\\\n" {
            &[][..]
        } else {
            piece
        });
        at += piece.len();
    }
    lines
}

/// Of the comment, the literal or the one character that `rest` starts with.
fn length_of_piece(before: &[u8], rest: &[u8]) -> usize {
    let through = |from: usize, end: &[u8]| {
        memchr::memmem::find(&rest[from..], end).map_or(rest.len(), |at| from + at + end.len())
    };
    let until_unescaped = |end: u8| {
        let mut at = 1;
        while at < rest.len() && rest[at] != end && rest[at] != b'\n' {
            at += 1 + usize::from(rest[at] == b'\\');
        }
        (at + usize::from(rest.get(at) == Some(&end) && end != b'\n')).min(rest.len())
    };
    let word =
        || before.rsplit(|byte| !byte.is_ascii_alphanumeric() && !b"_'".contains(byte)).next().unwrap_or_default();
    match rest {
        [b'/', b'*', ..] => through(2, b"*/"),
        [b'/', b'/', ..] => until_unescaped(b'\n'),
        [b'\\', b'\n', ..] => 2,
        [b'"', ..] if [&b"R"[..], b"LR", b"uR", b"UR", b"u8R"].contains(&word()) => {
            let opening = through(0, b"(");
            through(opening, &[b")", &rest[1..opening.max(2) - 1], b"\""].concat())
        }
        // In a number it only separates digits.
        [b'\'', ..] if word().first().is_some_and(u8::is_ascii_digit) => 1,
        [quote @ (b'"' | b'\''), ..] => until_unescaped(*quote),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_directive_is_one() {
        let text = b"/*\n#include <a>\n*/ auto s = R\"x(\n#include <b>\n)\")x\"; // \\\n#include <c>\n\
                     int n = 1'000; char q = '\"';\n  #  include /* why */ <d> // why";
        let lines = lines_of(text);
        assert_eq!(Vec::from_iter(lines.iter().filter_map(Line::directive)), [("include", "<d>")]);
        assert_eq!(Vec::from_iter(lines.iter().map(|line| line.text)).join(&b'\n'), text);
    }
}
