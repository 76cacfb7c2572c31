//! One operator or word for another, and loops that stop one short.

use super::code::Code;
use super::tokens::Kind;
use super::{Edit, Syntax};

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

/// Each is put for the other.
const WORDS: [(&str, &str); 6] =
    [("true", "false"), ("True", "False"), ("and", "or"), ("break", "continue"), ("++", "--"), ("..", "..=")];

/// The same, where they are called.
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

/// These are only put right, as most containers lack the other of their pair.
const COMMON: [&str; 3] = ["push_back", "pop", "append"];

pub fn swaps(code: &Code) -> Vec<Edit> {
    let mut is_bracket = vec![false; code.tokens.len()];
    for start in code.places() {
        code.end_of_generics(start).into_iter().for_each(|end| [is_bracket[start], is_bracket[end]] = [true; 2]);
    }
    let edits = |place| replacements(code, place).into_iter().map(move |new| Edit::of(code, place..place + 1, new));
    code.places().filter(|&place| !is_bracket[place]).flat_map(edits).chain(dropped_nots(code)).collect()
}

fn other_of(pairs: &[(&'static str, &'static str)], word: &str) -> Option<&'static str> {
    pairs.iter().find_map(|&(one, other)| (word == one).then_some(other).or((word == other).then_some(one)))
}

fn replacements(code: &Code, place: usize) -> Vec<&'static str> {
    let (text, next) = (code.at(place), code.at(place + 1));
    let is_declared = ["fn", "def", "operator"].contains(&code.before(place));
    match text {
        _ if is_declared || COMMON.contains(&text) => Vec::new(),
        ".." | "..=" if !code.follows_value(place) || [")", "]", "}", ","].contains(&next) => Vec::new(),
        "*" | "&" | "|" | "&&" if !code.is_evenly_spaced(place) || [">", ">>", ")", ","].contains(&next) => Vec::new(),
        "%" if code.syntax == Syntax::Python && place > 0 && code.is(place - 1, Kind::Quoted) => Vec::new(),
        "%" if code.syntax == Syntax::Python => vec!["//"],
        "<<" | ">>" if is_shift(code, place) => vec![if text == "<<" { ">>" } else { "<<" }],
        _ => match OPERATORS.iter().find(|(sign, _)| *sign == text) {
            Some((_, others)) if code.follows_value(place) => others.to_vec(),
            Some(_) => Vec::new(),
            None => Vec::from_iter(other_of(&WORDS, text).or(other_of(&FUNCTIONS, text).filter(|_| next == "("))),
        },
    }
}

/// Not a stream's, nor the end of two lists of types.
fn is_shift(code: &Code, place: usize) -> bool {
    let mut statement = (0..place).rev().take_while(|&other| ![";", "{", "}"].contains(&code.at(other)));
    let has_stream =
        statement.any(|other| code.parent(other) == code.parent(place) && ["cout", "cin"].contains(&code.at(other)));
    let has_number =
        code.is(place + 1, Kind::Number) || code.at(place) == "<<" && place > 0 && code.is(place - 1, Kind::Number);
    has_number && !has_stream
}

fn dropped_nots(code: &Code) -> impl Iterator<Item = Edit> {
    let is_not = |&place: &usize| match code.at(place) {
        "not" => code.syntax != Syntax::Rust,
        "!" => {
            code.syntax != Syntax::Python
                && !code.follows_value(place)
                && !["#", "->", "operator"].contains(&code.before(place))
        }
        _ => false,
    };
    code.places().filter(is_not).filter_map(|place| {
        let span = code.tokens[place].span.start..code.tokens.get(place + 1)?.span.start;
        Some(Edit { span, ..Edit::of(code, place..place + 1, "") })
    })
}

/// Takes one from the bound of each counting loop.
pub fn short_loops(code: &Code) -> Vec<Edit> {
    let bound = |start: usize| {
        let end = end_of_bound(code, start)?;
        let last = end.checked_sub(1).filter(|&last| !code.is(last, Kind::Number) && code.follows_value(end))?;
        Some(Edit::of(code, last..end, format!("{} - 1", code.at(last))))
    };
    code.places().filter_map(bound).collect()
}

/// The token after the bound of the loop that starts here.
fn end_of_bound(code: &Code, start: usize) -> Option<usize> {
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
            let mut commas = code.onwards(start + 2).filter(|&place| code.at(place) == ",");
            commas.nth(1).or(code.partner(start + 1))
        }
        _ => None,
    }
}
