//! Replaces the `#include` lines of a C or C++ file with its local headers.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::search::HeaderSearch;
use crate::build::{LogicalLine, SIZE_LIMIT, guard_of, lines_of};
use crate::error::{Error, Result};
use crate::files::{self, Decoding};
use crate::text::show_size;

/// The compiler's own limit on nested includes.
const DEEPEST: usize = 200;

/// `forced` lists the headers that the compile command includes before the source, as `-include` does.
pub fn bundle(source: &Path, forced: &[String], root: &Path, search: &HeaderSearch) -> Result<Vec<u8>> {
    let mut bundler = HeaderBundler {
        search,
        source: files::resolved(source),
        text: Vec::new(),
        branches: vec![Vec::new()],
        once_guards: HashMap::new(),
    };
    for name in forced {
        match search.own_header(&format!("\"{name}\""), root) {
            Some(header) => bundler.add(&header, 1)?,
            None => bundler.text.extend(format!("#include <{name}>\n").bytes()),
        }
    }
    bundler.add(source, 0)?;
    Ok(bundler.text)
}

struct HeaderBundler<'a> {
    search: &'a HeaderSearch,
    source: PathBuf,
    text: Vec<u8>,
    /// For the file and each open `#if`: the guards that are certainly defined there.
    branches: Vec<Vec<String>>,
    /// The guards that replace `#pragma once`.
    once_guards: HashMap<PathBuf, String>,
}

impl HeaderBundler<'_> {
    fn add(&mut self, path: &Path, depth: usize) -> Result<()> {
        if depth > DEEPEST || self.text.len() as u64 > SIZE_LIMIT {
            let cause = format!("its includes are nested endlessly, or total more than {}", show_size(SIZE_LIMIT));
            return Err(Error::invalid(path, cause));
        }
        let bytes = files::read_bytes(path, Decoding::Text, SIZE_LIMIT)?;
        let lines = lines_of(&bytes);
        let has_once = lines.iter().any(|line| line.directive() == Some(("pragma", "once")));
        let new_guard = format!("BUNDLED_HEADER_{}", self.once_guards.len() + 1);
        let once = has_once.then(|| self.once_guards.entry(files::resolved(path)).or_insert(new_guard).clone());
        let own_guard = guard_of(&lines);
        if once.iter().chain(&own_guard).any(|guard| self.branches.iter().flatten().any(|known| known == guard)) {
            return Ok(());
        }
        // The text may appear twice: after an `#if` that skipped it, or because the source includes itself.
        once.iter().for_each(|guard| self.text.extend(format!("#ifndef {guard}\n#define {guard}\n").bytes()));
        self.innermost().extend(once.iter().chain(&own_guard).cloned());

        // A guard's own `#if` and `#endif` do not count as a branch.
        let is_code = |line: &LogicalLine| !line.code.trim().is_empty();
        let guard_lines = own_guard.map(|_| [lines.iter().position(is_code), lines.iter().rposition(is_code)]);
        let mut next_number = 1;
        for (index, line) in lines.iter().enumerate() {
            let number = next_number;
            next_number += 1 + memchr::memchr_iter(b'\n', line.text).count();
            match line.directive().filter(|_| !guard_lines.is_some_and(|own| own.contains(&Some(index)))) {
                Some(("pragma", "once")) => continue,
                Some(("include", argument)) => {
                    let name = self.search.expanded_name(path, number..next_number).unwrap_or(argument);
                    if let Some(header) = self.find(name, path) {
                        if files::resolved(&header) == self.source {
                            self.text.extend(b"#include __FILE__\n");
                        } else {
                            self.add(&header, depth + 1)?;
                        }
                        continue;
                    }
                }
                Some((name, argument)) => self.track_guards(name, argument),
                None => {}
            }
            self.copy(line, path);
        }
        once.iter().for_each(|_| self.text.extend(b"#endif\n"));
        Ok(())
    }

    fn innermost(&mut self) -> &mut Vec<String> {
        self.branches.last_mut().expect("the file itself is one")
    }

    fn track_guards(&mut self, directive: &str, argument: &str) {
        match directive {
            "if" | "ifdef" | "ifndef" => self.branches.push(Vec::new()),
            "else" | "elif" | "elifdef" | "elifndef" => self.innermost().clear(),
            "endif" if self.branches.len() > 1 => _ = self.branches.pop(),
            "undef" => self.branches.iter_mut().for_each(|known| known.retain(|guard| guard != argument)),
            _ => {}
        }
    }

    /// Copies a line. `__has_include` of a local header becomes `1`, because the bundle is compiled without that file.
    fn copy(&mut self, line: &LogicalLine, from: &Path) {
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

    /// `name` includes its quotes or its angle brackets.
    fn find(&self, name: &str, from: &Path) -> Option<PathBuf> {
        self.search.own_header(name, from.parent()?)
    }
}
