//! A statement that is left out, such as a reset between tests.

use std::ops::Range;

use super::code::Code;
use super::tokens::Kind;
use super::{Edit, Syntax};

/// What starts with one of these declares something, or has a body.
const NOT_DROPPED: &str = "let use const static type fn struct enum mod pub impl trait extern macro_rules typedef using \
    template class namespace public private protected friend if else for while do loop match switch case default goto \
    def elif try except finally with pass global nonlocal lambda async";

const PYTHON_HEADERS: [&str; 11] =
    ["if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with"];

pub fn drops(code: &Code) -> Vec<Edit> {
    match code.syntax {
        Syntax::Python => in_python(code).into_iter().map(|places| Edit::of(code, places, "pass")).collect(),
        _ => Vec::from_iter(code.places().filter_map(|start| with_semicolon(code, start))),
    }
}

fn is_kept(word: &str) -> bool {
    NOT_DROPPED.split_ascii_whitespace().any(|kept| kept == word)
}

/// The keyword of the `if (…)` or the like that ends just before `place`.
fn header_before<'a>(code: &Code<'a>, place: usize) -> Option<&'a str> {
    match code.before(place) {
        "else" => Some("else"),
        ")" if code.syntax == Syntax::C => {
            let open = code.partner(place - 1)?;
            // Contestants' macros, such as `rep(i, n)`, are loops too.
            (open > 0 && code.is(open - 1, Kind::Word) && code.is(place, Kind::Word)).then(|| code.before(open))
        }
        _ => None,
    }
}

fn with_semicolon(code: &Code, start: usize) -> Option<Edit> {
    let block = code.parent(start).filter(|&block| code.at(block) == "{")?;
    let header = header_before(code, start);
    let is_start = header.is_some() || [";", "{", "}"].contains(&code.before(start));
    let can_start = code.is(start, Kind::Word) || ["*", "(", "++", "--"].contains(&code.at(start));
    let end = code.find(start, &[";", "{"]).filter(|&end| code.at(end) == ";")?;
    let is_worth_it = match code.at(start) {
        // Without its last `return`, a function does not compile or is undefined.
        "return" => header.is_some_and(|header| header == "if") || is_of_if(code, block),
        word => !is_kept(word) && !is_declaration(code, start),
    };
    (is_start && can_start && is_worth_it)
        .then(|| Edit::of(code, start..end + 1, if header.is_some() { ";" } else { "" }))
}

fn is_of_if(code: &Code, block: usize) -> bool {
    let before = (0..block).rev().filter(|&place| code.parent(place) == code.parent(block));
    before.take_while(|&place| ![";", "}"].contains(&code.at(place))).any(|place| code.at(place) == "if")
}

/// In C, a type and then a name.
fn is_declaration(code: &Code, start: usize) -> bool {
    if code.syntax != Syntax::C || !code.is(start, Kind::Word) || code.at(start) == "delete" {
        return false;
    }
    let mut last = start;
    while code.at(last + 1) == "::" {
        last += 2;
    }
    let next = code.end_of_generics(last + 1).unwrap_or(last) + 1;
    code.is(next, Kind::Word) || ["*", "&", "&&", "::"].contains(&code.at(next)) || code.at(start) == "auto"
}

fn in_python(code: &Code) -> Vec<Range<usize>> {
    let mut statements = Vec::new();
    for line in code.lines() {
        let has_header = PYTHON_HEADERS.contains(&code.at(line.start));
        let colon = code.find(line.start, &[":"]).filter(|_| has_header);
        let mut start = colon.map_or(line.start, |colon| colon + 1);
        while start < line.end {
            let end = code.onwards(start).take_while(|&place| place < line.end).find(|&place| code.at(place) == ";");
            let end = end.unwrap_or(line.end);
            statements.extend(is_worth_dropping(code, start..end).then_some(start..end));
            start = end + 1;
        }
    }
    statements
}

/// Not the only assignment to a name, without which the program could only crash.
fn is_worth_dropping(code: &Code, statement: Range<usize>) -> bool {
    let first = code.at(statement.start);
    let is_assignment =
        |place: usize| code.at(place).ends_with('=') && !["==", "!=", "<=", ">="].contains(&code.at(place));
    let assignments = || code.places().filter(|&place| code.at(place) == first && is_assignment(place + 1)).count();
    let names_a_value = ["=", ",", ":"].contains(&code.at(statement.start + 1));
    !statement.is_empty()
        && code.is(statement.start, Kind::Word)
        && !is_kept(first)
        && code.at(statement.end - 1) != ":"
        && (!names_a_value || assignments() > 1)
}
