//! Source code as tokens, without its comments, and with each string as one token that is never looked into.

use std::ops::Range;

use super::Dialect;

/// Longest first.
const OPERATORS: &str =
    "<<= >>= **= //= ..= ... <=> << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= -> => :: := .. ** //";

const RAW_PREFIXES_OF_C: [&str; 5] = ["R", "LR", "uR", "UR", "u8R"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Word,
    Number,
    /// A string or a character.
    Quoted,
    Lifetime,
    Sign,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
    /// No token stands before it on its line, or on one that a backslash joins to that.
    pub starts_line: bool,
}

/// `text` must be ASCII.
pub fn tokens(text: &str, dialect: Dialect) -> Vec<Token> {
    let (mut tokens, mut at, mut starts_line) = (Vec::<Token>::new(), 0, true);
    while at < text.len() {
        let rest = &text[at..];
        if let Some(length) = gap(rest, dialect) {
            starts_line |= rest.starts_with(['\n', '\r']);
            at += length;
            continue;
        }
        let is_field = dialect == Dialect::Rust && tokens.last().is_some_and(|last| &text[last.span.clone()] == ".");
        let (kind, length) = match quoted(rest, dialect) {
            Some(length) => (Kind::Quoted, length),
            None => unquoted(rest, dialect, is_field),
        };
        tokens.push(Token { kind, span: at..at + length, starts_line });
        (at, starts_line) = (at + length, false);
    }
    tokens
}

fn run_of(text: &str, belongs: impl Fn(char) -> bool) -> usize {
    text.find(|c| !belongs(c)).unwrap_or(text.len())
}

fn word(text: &str) -> &str {
    &text[..run_of(text, |c| c.is_ascii_alphanumeric() || c == '_')]
}

/// The length up to and with the next `end` at or after `from`, or else of all.
fn through(text: &str, from: usize, end: &str) -> usize {
    text[from..].find(end).map_or(text.len(), |at| from + at + end.len())
}

fn joined_line_end(text: &str) -> Option<usize> {
    ["\\\r\n", "\\\n"].iter().find(|end| text.starts_with(**end)).map(|end| end.len())
}

/// The length of the white space or comment that the text starts with.
fn gap(text: &str, dialect: Dialect) -> Option<usize> {
    let rest_of_line = |from: usize| from + run_of(&text[from..], |c| c != '\n' && c != '\r');
    match dialect {
        _ if text.starts_with(|c: char| c.is_ascii_whitespace()) => Some(1),
        _ if text.starts_with('\\') => joined_line_end(text),
        Dialect::Python => text.starts_with('#').then(|| rest_of_line(0)),
        Dialect::Rust if text.starts_with("//") => Some(rest_of_line(0)),
        Dialect::Rust if text.starts_with("/*") => Some(nested_comment(text)),
        Dialect::C if text.starts_with("//") => {
            let mut end = rest_of_line(0);
            while let Some(length) = joined_line_end(&text[end - 1..]) {
                end = rest_of_line(end - 1 + length);
            }
            Some(end)
        }
        Dialect::C if text.starts_with("/*") => Some(through(text, 2, "*/")),
        _ => None,
    }
}

fn nested_comment(text: &str) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        (depth, at) = match text.get(at..at + 2) {
            Some("/*") => (depth + 1, at + 2),
            Some("*/") => (depth - 1, at + 2),
            _ => (depth, at + 1),
        };
    }
    at
}

/// The length of the string or character that the text starts with.
fn quoted(text: &str, dialect: Dialect) -> Option<usize> {
    let prefix = word(text);
    let rest = &text[prefix.len()..];
    let length = match dialect {
        Dialect::Rust if ["r", "br", "cr"].contains(&prefix) && rest.trim_start_matches('#').starts_with('"') => {
            let hashes = &rest[..run_of(rest, |c| c == '#')];
            through(rest, hashes.len() + 1, &format!("\"{hashes}"))
        }
        Dialect::C if RAW_PREFIXES_OF_C.contains(&prefix) && rest.starts_with('"') => {
            let open = rest.find('(')?;
            through(rest, open, &format!("){}\"", &rest[1..open]))
        }
        _ if !rest.starts_with(['"', '\'']) || !is_prefix(prefix, dialect) => return None,
        Dialect::Rust if is_lifetime(rest) => return None,
        Dialect::Python => python_string(rest, prefix.contains(['f', 'F', 't', 'T'])),
        Dialect::C => escaped(rest, &rest[..1], false, false),
        Dialect::Rust => escaped(rest, &rest[..1], true, false),
    };
    Some(prefix.len() + length)
}

fn is_prefix(word: &str, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Rust => ["", "b", "c"].contains(&word),
        Dialect::C => ["", "L", "u", "U", "u8"].contains(&word),
        Dialect::Python => ["", "r", "b", "u", "f", "t", "rb", "br", "rf", "fr", "rt", "tr"]
            .iter()
            .any(|prefix| word.eq_ignore_ascii_case(prefix)),
    }
}

fn is_lifetime(text: &str) -> bool {
    text.strip_prefix('\'').is_some_and(|rest| !word(rest).is_empty() && !rest[word(rest).len()..].starts_with('\''))
}

fn python_string(text: &str, has_fields: bool) -> usize {
    let is_triple = text.starts_with("'''") || text.starts_with("\"\"\"");
    escaped(text, &text[..if is_triple { 3 } else { 1 }], is_triple, has_fields)
}

/// A string in which a backslash escapes. One with `{fields}` may have other strings in those.
fn escaped(text: &str, quote: &str, spans_lines: bool, has_fields: bool) -> usize {
    let (mut at, mut depth) = (quote.len(), 0usize);
    while let Some(rest) = text.get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest.as_bytes()[0] {
            _ if depth == 0 && rest.starts_with(quote) => return at + quote.len(),
            b'\n' if !spans_lines => return at,
            b'\\' if has_fields && rest[1..].starts_with(['{', '}']) => 1,
            b'\\' => joined_line_end(rest).unwrap_or(2),
            b'{' if has_fields && depth == 0 && rest.starts_with("{{") => 2,
            b'{' if has_fields => {
                depth += 1;
                1
            }
            b'}' => {
                depth = depth.saturating_sub(1);
                1
            }
            b'"' | b'\'' if depth > 0 => python_string(rest, false),
            _ => 1,
        };
    }
    text.len()
}

/// `is_field` after Rust's dot, where `0.1` is two numbers.
fn unquoted(text: &str, dialect: Dialect, is_field: bool) -> (Kind, usize) {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts_fraction = dialect != Dialect::Rust && text.starts_with('.') && text[1..].starts_with(is_digit);
    if text.starts_with(is_digit) || starts_fraction {
        (Kind::Number, if is_field { word(text).len() } else { number(text, dialect) })
    } else if !word(text).is_empty() {
        (Kind::Word, word(text).len())
    } else if is_lifetime(text) {
        (Kind::Lifetime, 1 + word(&text[1..]).len())
    } else {
        let is_there = |sign: &&str| match *sign {
            "++" | "--" => dialect == Dialect::C,
            "**" | "**=" | ":=" => dialect == Dialect::Python,
            "::" => dialect != Dialect::Python,
            _ => true,
        };
        let sign = OPERATORS.split(' ').filter(is_there).find(|sign| text.starts_with(sign));
        (Kind::Sign, sign.map_or(1, str::len))
    }
}

fn number(text: &str, dialect: Dialect) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let mut end = word(text).len();
    loop {
        let (so_far, rest) = text.split_at(end);
        let goes_on = match rest.as_bytes() {
            [b'.', b'.', ..] => false,
            [b'.', next, ..] if dialect == Dialect::Rust => !next.is_ascii_alphabetic() && *next != b'_',
            [b'.', ..] => !so_far.contains('.'),
            [b'+' | b'-', next, ..] => {
                !is_hex && so_far.ends_with(['e', 'E']) && next.is_ascii_digit() && !so_far.ends_with("size")
            }
            [b'\'', next, ..] => dialect == Dialect::C && next.is_ascii_hexdigit(),
            _ => false,
        };
        if !goes_on {
            return end;
        }
        end += 1 + word(&rest[1..]).len();
    }
}
