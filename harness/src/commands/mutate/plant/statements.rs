//! A statement that is left out, such as a reset between tests.

use std::ops::Range;

use super::Edit;
use super::code::SourceTokens;
use super::tokens::TokenKind;
use crate::text::Syntax;

/// A statement that starts with one of these words declares something, or has a body.
const NOT_DROPPED: &str = "let use const static type fn struct enum mod pub impl trait extern macro_rules typedef using \
    template class namespace public private protected friend if else for while do loop match switch case default goto \
    def elif try except finally with pass global nonlocal lambda async";

const PYTHON_HEADERS: [&str; 11] =
    ["if", "elif", "else", "for", "while", "def", "class", "try", "except", "finally", "with"];

pub fn drops(code: &SourceTokens) -> Vec<Edit> {
    match code.syntax {
        Syntax::Python => in_python(code).into_iter().map(|indices| Edit::of(code, indices, "pass")).collect(),
        _ => Vec::from_iter(code.indices().filter_map(|start| with_semicolon(code, start))),
    }
}

fn is_kept(word: &str) -> bool {
    NOT_DROPPED.split_ascii_whitespace().any(|kept| kept == word)
}

/// The keyword of the header, such as `if (…)`, that ends just before `index`.
fn header_before<'a>(code: &SourceTokens<'a>, index: usize) -> Option<&'a str> {
    match code.before(index) {
        "else" => Some("else"),
        ")" if code.syntax == Syntax::C => {
            let open = code.partner(index - 1)?;
            // Contestants' macros, such as `rep(i, n)`, are loops too.
            (open > 0 && code.is(open - 1, TokenKind::Word) && code.is(index, TokenKind::Word))
                .then(|| code.before(open))
        }
        _ => None,
    }
}

fn with_semicolon(code: &SourceTokens, start: usize) -> Option<Edit> {
    let block = code.parent(start).filter(|&block| code.at(block) == "{")?;
    let header = header_before(code, start);
    let is_start = header.is_some() || [";", "{", "}"].contains(&code.before(start));
    let can_start = code.is(start, TokenKind::Word) || ["*", "(", "++", "--"].contains(&code.at(start));
    let end = code.find(start, &[";", "{"]).filter(|&end| code.at(end) == ";")?;
    let can_drop = match code.at(start) {
        // Without its last `return`, a function does not compile or is undefined.
        "return" => header.is_some_and(|header| header == "if") || is_body_of_if(code, block),
        word => !is_kept(word) && !is_declaration(code, start),
    };
    (is_start && can_start && can_drop).then(|| Edit::of(code, start..end + 1, if header.is_some() { ";" } else { "" }))
}

fn is_body_of_if(code: &SourceTokens, block: usize) -> bool {
    let before = (0..block).rev().filter(|&index| code.parent(index) == code.parent(block));
    before.take_while(|&index| ![";", "}"].contains(&code.at(index))).any(|index| code.at(index) == "if")
}

/// Whether a C statement starts with a type and then a name.
fn is_declaration(code: &SourceTokens, start: usize) -> bool {
    if code.syntax != Syntax::C || !code.is(start, TokenKind::Word) || code.at(start) == "delete" {
        return false;
    }
    let mut last = start;
    while code.at(last + 1) == "::" {
        last += 2;
    }
    let next = code.end_of_generics(last + 1).unwrap_or(last) + 1;
    code.is(next, TokenKind::Word) || ["*", "&", "&&", "::"].contains(&code.at(next)) || code.at(start) == "auto"
}

fn in_python(code: &SourceTokens) -> Vec<Range<usize>> {
    let mut statements = Vec::new();
    for line in code.lines() {
        let has_header = PYTHON_HEADERS.contains(&code.at(line.start));
        let colon = code.find(line.start, &[":"]).filter(|_| has_header);
        let mut start = colon.map_or(line.start, |colon| colon + 1);
        while start < line.end {
            let end = code.onwards(start).take_while(|&index| index < line.end).find(|&index| code.at(index) == ";");
            let end = end.unwrap_or(line.end);
            statements.extend(can_drop_in_python(code, start..end).then_some(start..end));
            start = end + 1;
        }
    }
    statements
}

/// The only assignment to a name is kept, because without it the program could only crash.
fn can_drop_in_python(code: &SourceTokens, statement: Range<usize>) -> bool {
    let first = code.at(statement.start);
    let is_assignment =
        |index: usize| code.at(index).ends_with('=') && !["==", "!=", "<=", ">="].contains(&code.at(index));
    let assignments = || code.indices().filter(|&index| code.at(index) == first && is_assignment(index + 1)).count();
    let names_a_value = ["=", ",", ":"].contains(&code.at(statement.start + 1));
    !statement.is_empty()
        && code.is(statement.start, TokenKind::Word)
        && !is_kept(first)
        && code.at(statement.end - 1) != ":"
        && (!names_a_value || assignments() > 1)
}
