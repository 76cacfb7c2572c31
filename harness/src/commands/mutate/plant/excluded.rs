//! The parts of a file in which a bug could not change an answer: tests, assertions, debugging output, imports.

use std::ops::Range;

use super::code::SourceTokens;
use super::tokens::TokenKind;
use crate::puzzle::Define;
use crate::text::Syntax;

const RUST_MACROS: [&str; 7] = ["eprint", "eprintln", "dbg", "panic", "unreachable", "todo", "unimplemented"];
const WORDS_OF_C: [&str; 6] = ["cerr", "clog", "assert", "static_assert", "sync_with_stdio", "stderr"];

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    Mutable,
    /// A Rust assertion or similar macro. It gets no bug of its own, but changes when a type changes everywhere.
    TypesOnly,
    Excluded,
}

/// The scope of each token.
pub fn scopes(code: &SourceTokens, defines: &[Define]) -> Vec<Scope> {
    let excluded = match code.syntax {
        Syntax::Rust => code.indices().filter_map(|index| in_rust(code, index)).collect(),
        Syntax::C => {
            [directives(code, defines), code.indices().filter_map(|index| in_c(code, index)).collect()].concat()
        }
        _ => in_python(code),
    };
    let mut scopes = vec![Scope::Mutable; code.tokens.len()];
    code.indices().filter_map(|index| assertion(code, index)).for_each(|range| scopes[range].fill(Scope::TypesOnly));
    excluded.into_iter().for_each(|range| scopes[range].fill(Scope::Excluded));
    scopes
}

fn assertion(code: &SourceTokens, start: usize) -> Option<Range<usize>> {
    let name = code.at(start);
    let is_assertion = RUST_MACROS.contains(&name) || name.trim_start_matches("debug_").starts_with("assert");
    (code.syntax == Syntax::Rust && is_assertion && code.at(start + 1) == "!")
        .then(|| Some(start..code.partner(start + 2)? + 1))?
}

fn in_rust(code: &SourceTokens, start: usize) -> Option<Range<usize>> {
    let end_of_item = |from| code.find(from, &[";", "{"]).map(|end| code.partner(end).unwrap_or(end));
    let last = match (code.at(start), code.at(start + 1)) {
        ("#", "[" | "!") => {
            let is_inner = code.at(start + 1) == "!";
            let end = code.partner(start + 1 + usize::from(is_inner))?;
            let is_for_tests = code.has(start..end, &["test", "bench"]) && !code.has(start..end, &["cfg_attr"]);
            match is_for_tests && !is_negated(code, start..end) {
                true if is_inner => {
                    code.parent(start).and_then(|open| code.partner(open)).unwrap_or(code.tokens.len() - 1)
                }
                true => end_of_item(end + 1).unwrap_or(end),
                false => end,
            }
        }
        ("use" | "extern", _) => code.find(start, &[";", "fn"])?,
        _ => return None,
    };
    Some(start..last + 1)
}

/// Whether an attribute says `not(test)`.
fn is_negated(code: &SourceTokens, attribute: Range<usize>) -> bool {
    attribute.into_iter().any(|index| code.at(index) == "not" && code.at(index + 2) == "test")
}

/// The debugging or setup statement that has this token, from the start of its call.
fn in_c(code: &SourceTokens, index: usize) -> Option<Range<usize>> {
    let start = match code.at(index) {
        "stderr" => code.parent(index)?.checked_sub(1)?,
        "dbg" | "debug" if code.at(index + 1) == "(" => index,
        "tie" if [".", "->"].contains(&code.before(index)) => index,
        word if WORDS_OF_C.contains(&word) => index,
        _ => return None,
    };
    // A macro's body has no semicolon of its own.
    let starts_directive = |index: usize| code.tokens[index].starts_line && code.at(index) != "<<" && index > start;
    let end = code.onwards(start).take_while(|&index| code.at(index) != ";" && !starts_directive(index)).last()?;
    Some(start..code.partner(end).unwrap_or(end).max(end) + 1)
}

/// Each directive except a macro's body, and the code that is compiled only for debugging or tests.
fn directives(code: &SourceTokens, defines: &[Define]) -> Vec<Range<usize>> {
    let is_off = |name: &str| {
        let is_defined = code.indices().any(|index| code.before(index) == "define" && code.at(index) == name)
            || defines.iter().any(|define| define.name == name);
        name == "0" || ["LOCAL", "DEBUG", "TEST"].iter().any(|word| name.contains(word)) && !is_defined
    };
    let (mut parts, mut branches_off) = (Vec::new(), Vec::new());
    for line in code.lines() {
        let directive = (code.at(line.start) == "#").then(|| code.at(line.start + 1));
        let words =
            (line.start + 2..line.end).filter(|&index| !code.is(index, TokenKind::Symbol)).map(|index| code.at(index));
        let words = Vec::from_iter(words.filter(|&word| word != "defined"));
        match (directive, &words[..]) {
            (Some("if" | "ifdef"), [name]) => branches_off.push(is_off(name) && !code.has(line.clone(), &["!"])),
            (Some("if" | "ifdef" | "ifndef"), _) => branches_off.push(false),
            (Some("else" | "elif"), _) => branches_off.last_mut().into_iter().for_each(|is_off| *is_off = false),
            (Some("endif"), _) => _ = branches_off.pop(),
            _ => {}
        }
        match directive {
            _ if branches_off.contains(&true) => parts.push(line),
            Some("define") => parts.push(line.start..line.end.min(line.start + 3)),
            Some(_) => parts.push(line),
            None => {}
        }
    }
    parts
}

fn in_python(code: &SourceTokens) -> Vec<Range<usize>> {
    let lines = code.lines();
    let indent = |line: &Range<usize>| {
        let before = &code.text[..code.tokens[line.start].span.start];
        before.len() - before.rfind(['\n', '\r']).map_or(0, |end| end + 1)
    };
    let part = |(number, line): (usize, &Range<usize>)| {
        let name = code.at(line.start + 1);
        // A `test_case` that is called is the solution itself.
        let is_unused_test = || name.to_lowercase().starts_with("test") && code.count(name) == 1;
        match code.at(line.start) {
            "def" | "class" if is_unused_test() || code.has(line.clone(), &["TestCase"]) => {
                let body = lines[number + 1..].iter().take_while(|inner| indent(inner) > indent(line));
                Some(line.start..body.last().unwrap_or(line).end)
            }
            "import" | "from" | "assert" | "raise" | "@" => Some(line.clone()),
            _ => code.has(line.clone(), &["__name__", "stderr", "logging"]).then(|| line.clone()),
        }
    };
    lines.iter().enumerate().filter_map(part).collect()
}
