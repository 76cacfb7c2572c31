//! Splits source code into code, comments and literals. It accepts any bytes, and takes linear time.

use std::ops::Range;

/// The standard's limit for the `x` in C++'s `R"x(...)x"`.
const LONGEST_RAW_DELIMITER: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Syntax {
    /// C and C++.
    C,
    Rust,
    Python,
    /// Java, and the best guess for any other language.
    JavaLike,
}

impl Syntax {
    pub fn of_ending(ending: &str) -> Self {
        match ending {
            "c" | "cpp" | "cc" | "cxx" | "c++" | "h" | "hpp" | "hh" => Self::C,
            "rs" => Self::Rust,
            "py" | "py2" | "py3" | "pypy" => Self::Python,
            _ => Self::JavaLike,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece {
    Code,
    /// A line comment does not include the line break after it.
    Comment,
    /// A string or a character, with its prefix and its quotes.
    Literal,
}

/// The pieces cover the whole text, in order, and never split a UTF-8 character. An unclosed comment or literal
/// ends with the text, or with its line if it cannot span lines.
pub fn pieces(text: &[u8], syntax: Syntax) -> impl Iterator<Item = (Piece, Range<usize>)> {
    let (mut pieces, mut at) = (Vec::<(Piece, Range<usize>)>::new(), 0);
    while at < text.len() {
        let rest = &text[at..];
        let (piece, length) = (comment(rest, syntax).map(|length| (Piece::Comment, length)))
            .or_else(|| literal(rest, syntax).map(|length| (Piece::Literal, length)))
            .unwrap_or_else(|| (Piece::Code, code(rest, syntax)));
        match pieces.last_mut() {
            Some((Piece::Code, span)) if piece == Piece::Code => span.end += length,
            _ => pieces.push((piece, at..at + length)),
        }
        at += length;
    }
    pieces.into_iter()
}

/// The length of the backslash and line break that the text starts with.
pub fn line_continuation(text: &[u8]) -> Option<usize> {
    match text {
        [b'\\', b'\n', ..] => Some(2),
        [b'\\', b'\r', b'\n', ..] => Some(3),
        _ => None,
    }
}

fn word(text: &[u8]) -> &[u8] {
    &text[..text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()).count()]
}

/// The index after the first `closing` at or after `from`, or else the length of the text.
fn end_of(text: &[u8], from: usize, closing: &[u8]) -> usize {
    memchr::memmem::find(&text[from..], closing).map_or(text.len(), |at| from + at + closing.len())
}

/// The length of the first word or byte. A word is taken whole, so that its end is not mistaken for a prefix.
fn code(text: &[u8], syntax: Syntax) -> usize {
    let mut end = word(text).len().max(1);
    // In C's `1'000`, the quote only separates digits.
    while syntax == Syntax::C
        && text[0].is_ascii_digit()
        && matches!(text[end..], [b'\'', next, ..] if next.is_ascii_hexdigit())
    {
        end += 1 + word(&text[end + 1..]).len();
    }
    end
}

/// The length of the comment that the text starts with.
fn comment(text: &[u8], syntax: Syntax) -> Option<usize> {
    let line_end = |from: usize| memchr::memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |at| from + at);
    match (syntax, text) {
        (Syntax::Python, _) => text.starts_with(b"#").then(|| line_end(0)),
        (_, [b'/', b'/', ..]) => {
            let mut end = line_end(0);
            while let Some(length) = line_continuation(&text[end - 1..]).filter(|_| syntax == Syntax::C) {
                end = line_end(end - 1 + length);
            }
            Some(end)
        }
        (Syntax::Rust, [b'/', b'*', ..]) => Some(nested_comment(text)),
        (_, [b'/', b'*', ..]) => Some(end_of(text, 2, b"*/")),
        _ => None,
    }
}

fn nested_comment(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1usize, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text[at..] {
            [b'/', b'*', ..] => (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// The length of the string or character that the text starts with.
fn literal(text: &[u8], syntax: Syntax) -> Option<usize> {
    let (prefix, rest) = text.split_at(word(text).len());
    let prefix_is = |prefixes: &[&str]| prefixes.iter().any(|known| known.as_bytes() == prefix);
    let length = match (syntax, rest.first()?) {
        (Syntax::Rust, b'"' | b'#') if prefix_is(&["r", "br", "cr"]) => {
            let hashes = &rest[..rest.iter().take_while(|&&byte| byte == b'#').count()];
            rest.get(hashes.len()).filter(|&&byte| byte == b'"')?;
            end_of(rest, hashes.len() + 1, &[b"\"", hashes].concat())
        }
        (Syntax::C, b'"') if prefix_is(&["R", "LR", "uR", "UR", "u8R"]) => {
            let open = rest.iter().take(LONGEST_RAW_DELIMITER + 2).position(|&byte| byte == b'(')?;
            end_of(rest, open, &[b")", &rest[1..open], b"\""].concat())
        }
        (Syntax::Rust, b'\'') if is_lifetime(&rest[1..]) => return None,
        (Syntax::Rust, b'"' | b'\'') if prefix_is(&["", "b", "c"]) => quoted(rest, syntax, false),
        (Syntax::C, b'"' | b'\'') if prefix_is(&["", "L", "u", "U", "u8"]) => quoted(rest, syntax, false),
        (Syntax::JavaLike, b'"' | b'\'') if prefix.is_empty() => quoted(rest, syntax, false),
        (Syntax::Python, b'"' | b'\'') => match &prefix.to_ascii_lowercase()[..] {
            b"" | b"r" | b"b" | b"u" | b"rb" | b"br" => quoted(rest, syntax, false),
            b"f" | b"t" | b"rf" | b"fr" | b"rt" | b"tr" => quoted(rest, syntax, true),
            _ => return None,
        },
        _ => return None,
    };
    Some(prefix.len() + length)
}

fn is_lifetime(after_quote: &[u8]) -> bool {
    let name = word(after_quote);
    !name.is_empty() && after_quote.get(name.len()) != Some(&b'\'')
}

/// The length of a literal in which a backslash escapes. The `{fields}` of Python's f-strings may hold other strings.
fn quoted(text: &[u8], syntax: Syntax, has_fields: bool) -> usize {
    let is_triple = matches!(syntax, Syntax::Python | Syntax::JavaLike) && text.starts_with(&[text[0]; 3]);
    let quote = &text[..if is_triple { 3 } else { 1 }];
    let (mut at, mut depth) = (quote.len(), 0usize);
    while at < text.len() {
        let rest = &text[at..];
        at += match rest {
            _ if depth == 0 && rest.starts_with(quote) => return at + quote.len(),
            [b'\n', ..] if !is_triple && syntax != Syntax::Rust => return at,
            [b'\\', b'{' | b'}', ..] if has_fields => 1,
            [b'\\', ..] => line_continuation(rest).unwrap_or(2),
            [b'{', b'{', ..] if depth == 0 => 2,
            [brace @ (b'{' | b'}'), ..] if has_fields => {
                depth = if *brace == b'{' { depth + 1 } else { depth.saturating_sub(1) };
                1
            }
            [b'"' | b'\'', ..] if depth > 0 => quoted(rest, syntax, false),
            _ => 1,
        };
    }
    text.len()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Syntax::{C, JavaLike, Python, Rust};
    use super::*;

    /// Puts comments in `«»` and literals in `‹›`.
    fn marked(text: &str, syntax: Syntax) -> String {
        let mark = |(piece, span): (Piece, Range<usize>)| match piece {
            Piece::Code => text[span].to_owned(),
            Piece::Comment => format!("«{}»", &text[span]),
            Piece::Literal => format!("‹{}›", &text[span]),
        };
        pieces(text.as_bytes(), syntax).map(mark).collect()
    }

    #[test]
    fn each_syntax_has_its_own_comments_and_literals() {
        for (syntax, expected) in [
            (C, "«// a \\\r\nb»\n«/* /* */» 1'000 ‹u8'\"'› ‹R\"x()\" //\n)x\"› BAR‹\"(\\\"\"› ‹'t //›\n«/*/ a»"),
            (Rust, "«/* /* */ */» &'a ‹'中'› ‹b'\\''› r#a ‹r#\"\"\\\"#› ‹\"\n//\"› «// \\»\na"),
            (Python, "a // b «# '»\n‹'''\n#'a'''› ‹F'{d['#']} {{'› if‹\"\"› ‹rb'\\''›"),
            (JavaLike, "‹\"\"\"\n\" // \\\"\"\"\n\"\"\"› ‹'\"'› ‹\"\"› «// \\»\n«/* \" */»"),
        ] {
            assert_eq!(marked(&expected.replace(['«', '»', '‹', '›'], ""), syntax), expected);
        }
    }

    #[test]
    fn repeated_openings_take_linear_time() {
        for opening in ["R\"", "r#", "#", "/*", "f'{", "1'", "'a ", "a", "//\\\n"] {
            let text = opening.repeat(50_000);
            assert!([C, Rust, Python, JavaLike].iter().all(|&syntax| pieces(text.as_bytes(), syntax).count() > 0));
        }
    }

    proptest! {
        #[test]
        fn the_pieces_cover_any_text(text in "[Rrf1é\"'#/*(){}\\\\\r\n ]{0,30}", bytes: Vec<u8>) {
            for syntax in [C, Rust, Python, JavaLike] {
                prop_assert_eq!(&marked(&text, syntax).replace(['«', '»', '‹', '›'], ""), &text);
                prop_assert_eq!(pieces(&bytes, syntax).map(|(_, span)| span.len()).sum::<usize>(), bytes.len());
            }
        }
    }
}
