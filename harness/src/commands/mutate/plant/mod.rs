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
use crate::text::Syntax;
use code::SourceTokens;
use excluded::Scope;

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The file's syntax, if bugs can be planted in its language.
pub fn supported_syntax(path: &Path) -> Option<Syntax> {
    Some(Syntax::of_ending(&files::ending(path))).filter(|&syntax| syntax != Syntax::JavaLike)
}

#[derive(Clone)]
struct Edit {
    /// The index of the first token that is replaced.
    index: usize,
    span: Range<usize>,
    new: String,
}

impl Edit {
    fn of(code: &SourceTokens, indices: Range<usize>, new: impl Into<String>) -> Self {
        let span = code.tokens[indices.start].span.start..code.tokens[indices.end - 1].span.end;
        Self { index: indices.start, span, new: new.into() }
    }
}

/// One edit, or the same edit everywhere it applies.
pub struct Bug {
    edits: Vec<Edit>,
}

/// A bug as it is shown: the first line that it changes.
pub struct BugDescription {
    pub line: usize,
    pub before: Vec<u8>,
    pub after: Vec<u8>,
    pub old: Vec<u8>,
    pub new: String,
    pub further_lines: usize,
}

/// The bugs are in the order of the file.
pub fn bugs(source: &[u8], syntax: Syntax, defines: &[Define]) -> Vec<Bug> {
    // Bytes that are not ASCII are replaced one for one, so offsets hold in any encoding.
    let mark = if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let letter = |&byte: &u8| if byte.is_ascii() { char::from(byte) } else { '_' };
    let text = "\n".repeat(mark) + &String::from_iter(source[mark..].iter().map(letter));
    let code = SourceTokens::new(&text, syntax);
    let scopes = excluded::scopes(&code, defines);
    let is_within = |edit: &Edit, allowed: &[Scope]| {
        let mut indices = (edit.index..scopes.len()).take_while(|&index| code.tokens[index].span.start < edit.span.end);
        indices.all(|index| allowed.contains(&scopes[index])) && !text[edit.span.clone()].contains(['\n', '\r'])
    };
    let is_allowed = |edit: &Edit| is_within(edit, &[Scope::Mutable]);

    let mut narrowings = types::narrowings(&code);
    narrowings.retain(|edit| is_within(edit, &[Scope::Mutable, Scope::TypesOnly]));
    let everywhere = types::everywhere(&narrowings).into_iter().filter(|edits| edits.iter().any(is_allowed));
    let others =
        [operators::swaps, operators::short_loops, numbers::changes, statements::drops].map(|kind| kind(&code));
    let singles = others.into_iter().flatten().chain(narrowings).filter(is_allowed).map(|edit| vec![edit]);
    let mut bugs = Vec::from_iter(singles.chain(everywhere).map(|edits| Bug { edits }));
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

    pub fn describe(&self, source: &[u8]) -> BugDescription {
        let line_of = |edit: &Edit| memchr::memchr_iter(b'\n', &source[..edit.span.start]).count();
        let first = &self.edits[0];
        let line_in = |text: &[u8]| {
            let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
            text.split(|&byte| byte == b'\n').nth(line_of(first)).unwrap_or_default().trim_ascii().to_vec()
        };
        BugDescription {
            line: line_of(first) + 1,
            before: line_in(source),
            after: line_in(&self.planted_in(source)),
            old: source[first.span.clone()].trim_ascii().to_vec(),
            new: first.new.clone(),
            further_lines: HashSet::<usize>::from_iter(self.edits.iter().map(line_of)).len() - 1,
        }
    }
}
