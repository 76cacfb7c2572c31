//! A C or C++ file with its local headers in place.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::build::sources::SIZE_LIMIT;
use crate::files;
use crate::model::comparison::Decoding;
use crate::model::error::{Error, Result};
use crate::model::units::show_size;
use crate::text;

/// The compiler's own limit.
const DEEPEST: usize = 200;

/// `searched` are the user's own folders of headers.
pub fn bundle(source: &Path, searched: &[PathBuf]) -> Result<Vec<u8>> {
    let mut bundler = Bundler { searched, text: Vec::new(), branches: vec![Vec::new()], once_guards: HashMap::new() };
    bundler.add(source, 0)?;
    Ok(bundler.text)
}

struct Bundler<'a> {
    searched: &'a [PathBuf],
    text: Vec<u8>,
    /// For the file and each open `#if`: the guards that are sure to be defined there.
    branches: Vec<Vec<String>>,
    /// Made up for the headers that have `#pragma once`.
    once_guards: HashMap<PathBuf, String>,
}

/// Up to a line's end that is not within a comment or a literal, nor follows a backslash.
struct Line<'a> {
    text: &'a [u8],
    /// Without its comments.
    code: String,
}

impl Line<'_> {
    fn directive(&self) -> Option<(&str, &str)> {
        let rest = self.code.trim().strip_prefix('#')?.trim_start();
        let (name, argument) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
        Some((name, argument.trim()))
    }
}

impl Bundler<'_> {
    fn add(&mut self, path: &Path, depth: usize) -> Result<()> {
        if depth > DEEPEST || self.text.len() as u64 > SIZE_LIMIT {
            let cause = format!("its includes nest without end, or come to more than {}", show_size(SIZE_LIMIT));
            return Err(Error::invalid(path, cause));
        }
        let bytes = text::read_bytes(path, Decoding::Text, SIZE_LIMIT)?;
        let lines = lines_of(&bytes);
        let has_once = lines.iter().any(|line| line.directive() == Some(("pragma", "once")));
        let made_up = format!("BUNDLED_HEADER_{}", self.once_guards.len() + 1);
        let once = has_once.then(|| self.once_guards.entry(files::resolved(path)).or_insert(made_up).clone());
        let own_guard = guard_of(&lines);
        if once.iter().chain(&own_guard).any(|guard| self.branches.iter().flatten().any(|known| known == guard)) {
            return Ok(());
        }
        // Within an `#if` it may be left out, and be needed again further on.
        let needs_guard = once.as_ref().filter(|guard| self.branches.len() > 1 || self.mentions(guard));
        needs_guard.iter().for_each(|guard| self.text.extend(format!("#ifndef {guard}\n#define {guard}\n").bytes()));
        self.innermost().extend(once.iter().chain(&own_guard).cloned());

        // A guard's own `#if` and `#endif` are no branch.
        let is_code = |line: &Line| !line.code.trim().is_empty();
        let guard_lines = own_guard.map(|_| [lines.iter().position(is_code), lines.iter().rposition(is_code)]);
        for (index, line) in lines.iter().enumerate() {
            match line.directive().filter(|_| !guard_lines.is_some_and(|own| own.contains(&Some(index)))) {
                Some(("pragma", "once")) => continue,
                Some(("include", name)) => {
                    if let Some(header) = self.find(name, path) {
                        self.add(&header, depth + 1)?;
                        continue;
                    }
                }
                Some((name, argument)) => self.follow(name, argument),
                None => {}
            }
            self.copy(line, path);
        }
        needs_guard.iter().for_each(|_| self.text.extend(b"#endif\n"));
        Ok(())
    }

    fn mentions(&self, guard: &str) -> bool {
        memchr::memmem::find(&self.text, format!("#define {guard}\n").as_bytes()).is_some()
    }

    fn innermost(&mut self) -> &mut Vec<String> {
        self.branches.last_mut().expect("the file itself is one")
    }

    fn follow(&mut self, directive: &str, argument: &str) {
        match directive {
            "if" | "ifdef" | "ifndef" => self.branches.push(Vec::new()),
            "else" | "elif" | "elifdef" | "elifndef" => self.innermost().clear(),
            "endif" if self.branches.len() > 1 => _ = self.branches.pop(),
            "undef" => self.branches.iter_mut().for_each(|known| known.retain(|guard| guard != argument)),
            _ => {}
        }
    }

    /// A local header will not be there when the bundle is compiled, so a test for one is answered now.
    fn copy(&mut self, line: &Line, from: &Path) {
        let mut answered = line.code.clone();
        for rest in line.code.split("__has_include").skip(1).filter(|_| line.directive().is_some()) {
            if let Some((test, _)) = rest.split_once(')')
                && self.find(test.trim_start_matches([' ', '(']).trim_end(), from).is_some()
            {
                answered = answered.replace(&format!("__has_include{test})"), "1");
            }
        }
        self.text.extend(if answered == line.code { line.text } else { answered.as_bytes() });
        self.text.push(b'\n');
    }

    /// `name` has its quotes or its angle brackets.
    fn find(&self, name: &str, from: &Path) -> Option<PathBuf> {
        let quoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
        let name = quoted.or_else(|| name.strip_prefix('<')?.strip_suffix('>'))?;
        let folders = quoted.and(from.parent()).into_iter().chain(self.searched.iter().map(PathBuf::as_path));
        folders.map(|folder| folder.join(name)).find(|path| path.is_file())
    }
}

/// The macro of an `#ifndef` and a `#define` that enclose all of a file.
fn guard_of(lines: &[Line]) -> Option<String> {
    let mut code = lines.iter().filter(|line| !line.code.trim().is_empty()).map(Line::directive);
    let (Some(("ifndef", guard)), Some(("define", definition))) = (code.next()?, code.next()?) else { return None };
    let mut depth = 1;
    for directive in code {
        depth += match directive {
            _ if depth == 0 => return None,
            Some(("if" | "ifdef" | "ifndef", _)) => 1,
            Some(("endif", _)) => -1,
            Some(("else" | "elif", _)) if depth == 1 => return None,
            _ => 0,
        };
    }
    (depth == 0 && definition.split_whitespace().next() == Some(guard)).then(|| guard.to_owned())
}

fn lines_of(text: &[u8]) -> Vec<Line<'_>> {
    let (mut lines, mut start, mut at, mut code) = (Vec::new(), 0, 0, Vec::new());
    while start < text.len() {
        if at == text.len() || text[at] == b'\n' {
            lines.push(Line {
                text: &text[start..at],
                code: String::from_utf8_lossy(&std::mem::take(&mut code)).into_owned(),
            });
            (start, at) = (at + 1, at + 1);
            continue;
        }
        let piece = &text[at..at + length_of_piece(&text[..at], &text[at..])];
        code.extend(if [b"//", b"/*"].iter().any(|comment| piece.starts_with(*comment)) {
            b" "
        } else if piece == b"\\\n" {
            &[][..]
        } else {
            piece
        });
        at += piece.len();
    }
    lines
}

/// Of the comment, the literal or the one character that `rest` starts with.
fn length_of_piece(before: &[u8], rest: &[u8]) -> usize {
    let through = |from: usize, end: &[u8]| {
        memchr::memmem::find(&rest[from..], end).map_or(rest.len(), |at| from + at + end.len())
    };
    let until_unescaped = |end: u8| {
        let mut at = 1;
        while at < rest.len() && rest[at] != end && rest[at] != b'\n' {
            at += 1 + usize::from(rest[at] == b'\\');
        }
        (at + usize::from(rest.get(at) == Some(&end) && end != b'\n')).min(rest.len())
    };
    let word =
        || before.rsplit(|byte| !byte.is_ascii_alphanumeric() && !b"_'".contains(byte)).next().unwrap_or_default();
    match rest {
        [b'/', b'*', ..] => through(2, b"*/"),
        [b'/', b'/', ..] => until_unescaped(b'\n'),
        [b'\\', b'\n', ..] => 2,
        [b'"', ..] if [&b"R"[..], b"LR", b"uR", b"UR", b"u8R"].contains(&word()) => {
            let opening = through(0, b"(");
            through(opening, &[b")", &rest[1..opening.max(2) - 1], b"\""].concat())
        }
        // In a number it only separates digits.
        [b'\'', ..] if word().first().is_some_and(u8::is_ascii_digit) => 1,
        [quote @ (b'"' | b'\''), ..] => until_unescaped(*quote),
        _ => 1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_directive_is_one() {
        let text = b"/*\n#include <a>\n*/ auto s = R\"x(\n#include <b>\n)\")x\"; // \\\n#include <c>\n\
                     int n = 1'000; char q = '\"';\n  #  include /* why */ <d> // why";
        let lines = lines_of(text);
        assert_eq!(Vec::from_iter(lines.iter().filter_map(Line::directive)), [("include", "<d>")]);
        assert_eq!(Vec::from_iter(lines.iter().map(|line| line.text)).join(&b'\n'), text);
    }
}
