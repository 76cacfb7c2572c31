//! Source code as tokens. Comments are dropped, and each literal is one token.

use std::ops::Range;

use crate::text::syntax::line_continuation;
use crate::text::{Piece, Syntax, pieces};

/// An operator comes before any shorter operator that it starts with.
const OPERATORS: &str =
    "<<= >>= **= //= ..= ... <=> << >> <= >= == != && || ++ -- += -= *= /= %= &= |= ^= -> => :: := .. ** //";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TokenKind {
    Word,
    Number,
    Literal,
    Lifetime,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub span: Range<usize>,
    /// Whether the token is the first on its line. A backslash joins two lines into one.
    pub starts_line: bool,
}

/// `text` must be ASCII.
pub fn tokens(text: &str, syntax: Syntax) -> Vec<Token> {
    let (mut tokens, mut starts_line) = (Vec::<Token>::new(), true);
    for (piece, span) in pieces(text.as_bytes(), syntax).filter(|(piece, _)| *piece != Piece::Comment) {
        let mut at = span.start;
        while at < span.end {
            let rest = &text[at..span.end];
            let space = rest.starts_with(|c: char| c.is_ascii_whitespace()).then_some(1);
            if let Some(length) = space.or(line_continuation(rest.as_bytes())) {
                starts_line |= rest.starts_with(['\n', '\r']);
                at += length;
                continue;
            }
            let is_field = syntax == Syntax::Rust && tokens.last().is_some_and(|last| &text[last.span.clone()] == ".");
            let (kind, length) = if piece == Piece::Literal {
                (TokenKind::Literal, rest.len())
            } else {
                unquoted(rest, syntax, is_field)
            };
            tokens.push(Token { kind, span: at..at + length, starts_line });
            (at, starts_line) = (at + length, false);
        }
    }
    tokens
}

fn word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len())]
}

/// `is_field` is true after a dot in Rust, where `0.1` is two tuple fields.
fn unquoted(text: &str, syntax: Syntax, is_field: bool) -> (TokenKind, usize) {
    let is_digit = |c: char| c.is_ascii_digit();
    let starts_fraction = syntax != Syntax::Rust && text.starts_with('.') && text[1..].starts_with(is_digit);
    if text.starts_with(is_digit) || starts_fraction {
        (TokenKind::Number, if is_field { word(text).len() } else { number(text, syntax) })
    } else if !word(text).is_empty() {
        (TokenKind::Word, word(text).len())
    } else if let Some(name) = text.strip_prefix('\'') {
        (TokenKind::Lifetime, 1 + word(name).len())
    } else {
        let is_there = |symbol: &&str| match *symbol {
            "++" | "--" => syntax == Syntax::C,
            "**" | "**=" | ":=" => syntax == Syntax::Python,
            "::" => syntax != Syntax::Python,
            _ => true,
        };
        let symbol = OPERATORS.split(' ').filter(is_there).find(|symbol| text.starts_with(symbol));
        (TokenKind::Symbol, symbol.map_or(1, str::len))
    }
}

fn number(text: &str, syntax: Syntax) -> usize {
    let is_hex = text.starts_with("0x") || text.starts_with("0X");
    let mut end = word(text).len();
    loop {
        let (so_far, rest) = text.split_at(end);
        let goes_on = match rest.as_bytes() {
            [b'.', b'.', ..] => false,
            [b'.', next, ..] if syntax == Syntax::Rust => !next.is_ascii_alphabetic() && *next != b'_',
            [b'.', ..] => !so_far.contains('.'),
            [b'+' | b'-', next, ..] => {
                !is_hex && so_far.ends_with(['e', 'E']) && next.is_ascii_digit() && !so_far.ends_with("size")
            }
            [b'\'', next, ..] => syntax == Syntax::C && next.is_ascii_hexdigit(),
            _ => false,
        };
        if !goes_on {
            return end;
        }
        end += 1 + word(&rest[1..]).len();
    }
}
