//! Swapped operators and words, and loops that stop one step early.

use super::Edit;
use super::code::SourceTokens;
use super::tokens::TokenKind;
use crate::text::Syntax;

const OPERATORS: [(&str, &[&str]); 26] = [
    ("<", &["<="]),
    ("<=", &["<"]),
    (">", &[">="]),
    (">=", &[">"]),
    ("==", &["!="]),
    ("!=", &["=="]),
    ("+", &["-"]),
    ("-", &["+"]),
    ("*", &["+"]),
    ("/", &["*"]),
    ("//", &["/", "*"]),
    ("%", &["/"]),
    ("**", &["*"]),
    ("+=", &["-=", "="]),
    ("-=", &["+="]),
    ("*=", &["+="]),
    ("/=", &["*="]),
    ("//=", &["/="]),
    ("&&", &["||"]),
    ("||", &["&&"]),
    ("&", &["|"]),
    ("|", &["&"]),
    ("^", &["|"]),
    ("|=", &["="]),
    ("&=", &["="]),
    ("^=", &["|="]),
];

/// Pairs of words that replace each other.
const WORDS: [(&str, &str); 6] =
    [("true", "false"), ("True", "False"), ("and", "or"), ("break", "continue"), ("++", "--"), ("..", "..=")];

/// Pairs of functions whose calls replace each other.
const FUNCTIONS: [(&str, &str); 16] = [
    ("min", "max"),
    ("fmin", "fmax"),
    ("chmin", "chmax"),
    ("min_element", "max_element"),
    ("min_by_key", "max_by_key"),
    ("min_by", "max_by"),
    ("lower_bound", "upper_bound"),
    ("bisect_left", "bisect_right"),
    ("any", "all"),
    ("floor", "ceil"),
    ("front", "back"),
    ("first", "last"),
    ("pop_front", "pop_back"),
    ("push_front", "push_back"),
    ("popleft", "pop"),
    ("appendleft", "append"),
];

/// These functions are never replaced, because most containers lack the other one of the pair.
const NEVER_REPLACED: [&str; 3] = ["push_back", "pop", "append"];

pub fn swaps(code: &SourceTokens) -> Vec<Edit> {
    let mut is_bracket = vec![false; code.tokens.len()];
    for start in code.indices() {
        code.end_of_generics(start).into_iter().for_each(|end| [is_bracket[start], is_bracket[end]] = [true; 2]);
    }
    let edits = |index| replacements(code, index).into_iter().map(move |new| Edit::of(code, index..index + 1, new));
    code.indices().filter(|&index| !is_bracket[index]).flat_map(edits).chain(dropped_nots(code)).collect()
}

fn other_of(pairs: &[(&'static str, &'static str)], word: &str) -> Option<&'static str> {
    pairs.iter().find_map(|&(one, other)| (word == one).then_some(other).or((word == other).then_some(one)))
}

fn replacements(code: &SourceTokens, index: usize) -> Vec<&'static str> {
    let (text, next) = (code.at(index), code.at(index + 1));
    let is_declared = ["fn", "def", "operator"].contains(&code.before(index));
    match text {
        _ if is_declared || NEVER_REPLACED.contains(&text) => Vec::new(),
        ".." | "..=" if !code.follows_value(index) || [")", "]", "}", ","].contains(&next) => Vec::new(),
        "*" | "&" | "|" | "&&" if !code.is_evenly_spaced(index) || [">", ">>", ")", ","].contains(&next) => Vec::new(),
        "%" if code.syntax == Syntax::Python && index > 0 && code.is(index - 1, TokenKind::Literal) => Vec::new(),
        "%" if code.syntax == Syntax::Python => vec!["//"],
        "<<" | ">>" if is_shift(code, index) => vec![if text == "<<" { ">>" } else { "<<" }],
        _ => match OPERATORS.iter().find(|(symbol, _)| *symbol == text) {
            Some((_, others)) if code.follows_value(index) => others.to_vec(),
            Some(_) => Vec::new(),
            None => Vec::from_iter(other_of(&WORDS, text).or(other_of(&FUNCTIONS, text).filter(|_| next == "("))),
        },
    }
}

/// Whether a `<<` or `>>` is a shift, and not a stream operator or the end of nested generics.
fn is_shift(code: &SourceTokens, index: usize) -> bool {
    let mut statement = (0..index).rev().take_while(|&other| ![";", "{", "}"].contains(&code.at(other)));
    let has_stream =
        statement.any(|other| code.parent(other) == code.parent(index) && ["cout", "cin"].contains(&code.at(other)));
    let has_number = code.is(index + 1, TokenKind::Number)
        || code.at(index) == "<<" && index > 0 && code.is(index - 1, TokenKind::Number);
    has_number && !has_stream
}

fn dropped_nots(code: &SourceTokens) -> impl Iterator<Item = Edit> {
    let is_not = |&index: &usize| match code.at(index) {
        "not" => code.syntax != Syntax::Rust,
        "!" => {
            code.syntax != Syntax::Python
                && !code.follows_value(index)
                && !["#", "->", "operator"].contains(&code.before(index))
        }
        _ => false,
    };
    code.indices().filter(is_not).filter_map(|index| {
        let span = code.tokens[index].span.start..code.tokens.get(index + 1)?.span.start;
        Some(Edit { span, ..Edit::of(code, index..index + 1, "") })
    })
}

/// Subtracts one from the bound of each counting loop.
pub fn short_loops(code: &SourceTokens) -> Vec<Edit> {
    let bound = |start: usize| {
        let end = end_of_bound(code, start)?;
        let last = end.checked_sub(1).filter(|&last| !code.is(last, TokenKind::Number) && code.follows_value(end))?;
        Some(Edit::of(code, last..end, format!("{} - 1", code.at(last))))
    };
    code.indices().filter_map(bound).collect()
}

/// The token after the bound of the loop that starts here.
fn end_of_bound(code: &SourceTokens, start: usize) -> Option<usize> {
    match (code.syntax, code.at(start), code.at(start + 1)) {
        (Syntax::C, "for", "(") => {
            let first = code.find(start + 2, &[";"])?;
            let second = code.find(first + 1, &[";"])?;
            code.has(first..second, &["<"]).then_some(second)
        }
        (Syntax::Rust, "for", _) => {
            let body = code.find(start, &["{", ";"])?;
            code.find(start, &[".."]).filter(|&range| range + 1 < body).map(|_| body)
        }
        (Syntax::Python, "range", "(") => {
            let mut commas = code.onwards(start + 2).filter(|&index| code.at(index) == ",");
            commas.nth(1).or(code.partner(start + 1))
        }
        _ => None,
    }
}
