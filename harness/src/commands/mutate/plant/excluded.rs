//! The parts of a file in which a bug could not change an answer: tests, assertions, debugging output, imports.

use std::ops::Range;

use super::Syntax;
use super::code::Code;
use super::tokens::Kind;
use crate::puzzle::Define;

const RUST_MACROS: [&str; 7] = ["eprint", "eprintln", "dbg", "panic", "unreachable", "todo", "unimplemented"];
const WORDS_OF_C: [&str; 6] = ["cerr", "clog", "assert", "static_assert", "sync_with_stdio", "stderr"];

#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    Open,
    /// An assertion or the like in Rust. It gets no bug of its own, but must follow a change of type.
    Aside,
    Spared,
}

/// For each token.
pub fn parts(code: &Code, defines: &[Define]) -> Vec<Part> {
    let spared = match code.syntax {
        Syntax::Rust => code.places().filter_map(|place| in_rust(code, place)).collect(),
        Syntax::C => {
            [directives(code, defines), code.places().filter_map(|place| in_c(code, place)).collect()].concat()
        }
        _ => in_python(code),
    };
    let mut parts = vec![Part::Open; code.tokens.len()];
    code.places().filter_map(|place| aside(code, place)).for_each(|aside| parts[aside].fill(Part::Aside));
    spared.into_iter().for_each(|spared| parts[spared].fill(Part::Spared));
    parts
}

fn aside(code: &Code, start: usize) -> Option<Range<usize>> {
    let name = code.at(start);
    let is_aside = RUST_MACROS.contains(&name) || name.trim_start_matches("debug_").starts_with("assert");
    (code.syntax == Syntax::Rust && is_aside && code.at(start + 1) == "!")
        .then(|| Some(start..code.partner(start + 2)? + 1))?
}

fn in_rust(code: &Code, start: usize) -> Option<Range<usize>> {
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
fn is_negated(code: &Code, attribute: Range<usize>) -> bool {
    attribute.into_iter().any(|place| code.at(place) == "not" && code.at(place + 2) == "test")
}

/// From the start of the expression that has such a word, to the end of its statement.
fn in_c(code: &Code, place: usize) -> Option<Range<usize>> {
    let start = match code.at(place) {
        "stderr" => code.parent(place)?.checked_sub(1)?,
        "dbg" | "debug" if code.at(place + 1) == "(" => place,
        "tie" if [".", "->"].contains(&code.before(place)) => place,
        word if WORDS_OF_C.contains(&word) => place,
        _ => return None,
    };
    // A macro's body has no semicolon of its own.
    let starts_directive = |place: usize| code.tokens[place].starts_line && code.at(place) != "<<" && place > start;
    let end = code.onwards(start).take_while(|&place| code.at(place) != ";" && !starts_directive(place)).last()?;
    Some(start..code.partner(end).unwrap_or(end).max(end) + 1)
}

/// All of each directive but the body of a macro, and all that is compiled only for debugging or tests.
fn directives(code: &Code, defines: &[Define]) -> Vec<Range<usize>> {
    let is_off = |name: &str| {
        let is_defined = code.places().any(|place| code.before(place) == "define" && code.at(place) == name)
            || defines.iter().any(|define| define.name == name);
        name == "0" || ["LOCAL", "DEBUG", "TEST"].iter().any(|word| name.contains(word)) && !is_defined
    };
    let (mut parts, mut branches_off) = (Vec::new(), Vec::new());
    for line in code.lines() {
        let directive = (code.at(line.start) == "#").then(|| code.at(line.start + 1));
        let words = (line.start + 2..line.end).filter(|&place| !code.is(place, Kind::Sign)).map(|place| code.at(place));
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

fn in_python(code: &Code) -> Vec<Range<usize>> {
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
