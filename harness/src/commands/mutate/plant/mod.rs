//! The bugs that can be planted in a source file. Each kind has a file here.

mod code;
mod excluded;
mod numbers;
mod operators;
mod statements;
#[cfg(test)]
mod tests;
mod tokens;
mod types;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use crate::files;
use crate::puzzle::Define;
use crate::text::syntax::Syntax;
use code::Code;
use excluded::Part;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The file's syntax, if bugs can be planted in its language.
pub fn supported_syntax(path: &Path) -> Option<Syntax> {
    Some(Syntax::of_ending(&files::ending(path))).filter(|&syntax| syntax != Syntax::JavaLike)
}

#[derive(Clone)]
struct Edit {
    /// The first token that it replaces.
    place: usize,
    span: Range<usize>,
    new: String,
}

impl Edit {
    fn of(code: &Code, places: Range<usize>, new: impl Into<String>) -> Self {
        Self { place: places.start, span: code.span(places), new: new.into() }
    }
}

/// One edit, or the same one wherever it applies.
pub struct Bug {
    edits: Vec<Edit>,
}

/// A bug as it is shown: on the first line that it changes.
pub struct Description {
    pub line: usize,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub old: Vec<u8>,
    pub new: String,
    pub further_lines: usize,
}

/// In the order of the file.
pub fn bugs(source: &[u8], syntax: Syntax, defines: &[Define]) -> Vec<Bug> {
    // Whatever the encoding, each byte keeps its place.
    let mark = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let letter = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { '_' };
    let text = "\n".repeat(mark) + &String::from_iter(source[mark..].iter().map(letter));
    let code = Code::new(&text, syntax);
    let parts = excluded::parts(&code, defines);
    let is_within = |edit: &Edit, allowed: &[Part]| {
        let mut places = (edit.place..parts.len()).take_while(|&place| code.tokens[place].span.start < edit.span.end);
        places.all(|place| allowed.contains(&parts[place])) && !text[edit.span.clone()].contains(['\n', '\r'])
    };
    let is_allowed = |edit: &Edit| is_within(edit, &[Part::Open]);

    let mut narrowings = types::narrowings(&code);
    narrowings.retain(|edit| is_within(edit, &[Part::Open, Part::Aside]));
    let throughout = types::throughout(&narrowings).into_iter().filter(|edits| edits.iter().any(is_allowed));
    let others =
        [operators::swaps, operators::short_loops, numbers::changes, statements::drops].map(|kind| kind(&code));
    let singles = others.into_iter().flatten().chain(narrowings).filter(is_allowed).map(|edit| vec![edit]);
    let mut bugs = Vec::from_iter(singles.chain(throughout).map(|edits| Bug { edits }));
    bugs.sort_by_key(|bug| bug.edits[0].span.start);
    let mut seen = HashSet::from([xxhash_rust::xxh3::xxh3_64(source)]);
    bugs.retain(|bug| seen.insert(xxhash_rust::xxh3::xxh3_64(&bug.planted_in(source))));
    bugs
}

impl Bug {
    pub fn planted_in(&self, source: &[u8]) -> Vec<u8> {
        let mut text = source.to_vec();
        for Edit { span, new, .. } in self.edits.iter().rev() {
            text.splice(span.clone(), new.bytes());
        }
        text
    }

    pub fn describe(&self, source: &[u8]) -> Description {
        let line_of = |edit: &Edit| memchr::memchr_iter(b'\n', &source[..edit.span.start]).count();
        let first = &self.edits[0];
        let line_in = |text: &[u8]| {
            let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
            text.split(|&byte| byte == b'\n').nth(line_of(first)).unwrap_or_default().trim_ascii().to_vec()
        };
        Description {
            line: line_of(first) + 1,
            before: line_in(source),
            after: line_in(&self.planted_in(source)),
            old: source[first.span.clone()].trim_ascii().to_vec(),
            new: first.new.clone(),
            further_lines: HashSet::<usize>::from_iter(self.edits.iter().map(line_of)).len() - 1,
        }
    }
}
