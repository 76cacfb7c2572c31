//! The files in which editors' plug-ins keep a source's cases. The judge reads them, and never writes to them.

mod cph;
mod cph_ng;
mod fast_olympic_coding;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::{Case, CaseOptions, EmbeddedCase, PuzzleDraft};
use crate::text::{MIB, escape, folder_name, time_from_seconds};

const SIZE_LIMIT: u64 = 64 * MIB;

pub const CPH_FOLDER: &str = ".cph";
pub const CPH_NG_FOLDER: &str = ".cph-ng";

/// What follows the source's name in the name of its file, and the reader of that file.
type Format = (&'static str, fn(&Path) -> Result<Problem>);

const FORMATS: [Format; 5] = [
    (".prob", cph::read),
    (".tcs", cph::read_only_tests),
    (".bin", cph_ng::read),
    (":tests", fast_olympic_coding::read),
    ("__tests", fast_olympic_coding::read),
];

/// What one file says about a problem.
#[derive(Default)]
struct Problem {
    title: Option<String>,
    tests: Vec<EmbeddedCase>,
    time_ms: Option<f64>,
    memory_mib: Option<f64>,
    needs_checker: bool,
    needs_interactor: bool,
}

fn format_of(path: &Path) -> Option<(&str, &'static Format)> {
    let name = path.file_name()?.to_str()?;
    let (start, format) = FORMATS.iter().find_map(|format| Some((name.strip_suffix(format.0)?, format)))?;
    // Other tools call a compiled program `a.cpp.bin`.
    let is_in_place = format.0 != ".bin" || path.iter().any(|folder| folder == CPH_NG_FOLDER);
    // CPH hides its file, and adds a digest of the source's path on its author's machine.
    let source = start.strip_prefix('.').and_then(|hidden| Some(hidden.rsplit_once('_')?.0)).unwrap_or(start);
    (is_in_place && source.contains('.')).then_some((source, format))
}

/// The name of the source whose cases are in this file. `None` if it is not an editor's file.
pub fn source_of(path: &Path) -> Option<&str> {
    format_of(path).map(|(source, _)| source)
}

/// A glob for the names of files like this one. `source` is a glob for the start of the source's name.
pub fn glob_like(path: &Path, source: &str) -> String {
    let hidden = if folder_name(path).starts_with('.') { "." } else { "" };
    format!("{hidden}{source}*{}", format_of(path).map_or("", |(_, format)| format.0))
}

/// The hidden folders that may hold the files for the sources in `folder`. CPH-NG's is at the top of the editor's
/// workspace, and has the same subfolders.
pub fn hidden_folders(folder: &Path) -> impl Iterator<Item = PathBuf> {
    let of_workspace = |top: &Path| PathBuf::from_iter(top.join(CPH_NG_FOLDER).iter().chain(files::below(folder, top)));
    [folder.join(CPH_FOLDER)].into_iter().chain(folder.ancestors().map(of_workspace))
}

/// The editors' files for a source, in its own folder and in CPH's.
pub(super) fn files_beside(source: &Path) -> Vec<PathBuf> {
    let (name, folders) = (folder_name(source), [".", CPH_FOLDER].map(|name| source.with_file_name(name)));
    let paths = folders.iter().flat_map(|folder| folder.read_dir().into_iter().flatten().flatten());
    paths.map(|entry| files::normalized(&entry.path())).filter(|path| source_of(path) == Some(&name)).collect()
}

/// Gives the puzzle the cases and the limits in these files.
pub(super) fn read_all(puzzle: &mut PuzzleDraft, paths: &[PathBuf]) {
    let mut titles: Vec<(&PathBuf, String)> = Vec::new();
    for (path, (_, (_, read))) in paths.iter().filter_map(|path| Some((path, format_of(path)?))) {
        let problem = match read(path) {
            Ok(problem) => problem,
            Err(error) => {
                puzzle.add_fault(path, error);
                continue;
            }
        };
        // A source that was moved leaves its old file behind, and a new source may then take its name.
        let rival = titles.iter().find(|(_, title)| problem.title.as_ref().is_some_and(|own| own != title));
        if let Some((other, _)) = rival {
            let [one, other] = [path, other].map(escape::path);
            puzzle.unsupported = Some(format!("{other} and {one} are for two different problems; remove the old one"));
        }
        titles.extend(problem.title.clone().map(|title| (path, title)));
        problem.apply(puzzle, path);
    }
}

impl Problem {
    fn apply(self, puzzle: &mut PuzzleDraft, path: &Path) {
        let rules = &mut puzzle.rules;
        let time: Option<Duration> = self.time_ms.and_then(|ms| time_from_seconds(ms / 1000.0));
        rules.limits.time = time.unwrap_or(rules.limits.time);
        let memory = self.memory_mib.filter(|mib| (1.0..=1e6).contains(mib)).map(|mib| (mib * MIB as f64) as u64);
        rules.limits.memory = memory.unwrap_or(rules.limits.memory);
        if self.needs_interactor && rules.interactor.is_none() {
            puzzle.unsupported = Some("it is interactive; give it an `interactor`, or --interactor".to_owned());
        } else if self.needs_checker && rules.compares_outputs() {
            puzzle.unsupported = Some("the editor uses a checker for it; give it a `checker`, or --checker".to_owned());
        }

        // An editor starts each new test with two empty boxes.
        let is_blank = |text: &str| text.trim().is_empty();
        for (number, mut test) in (1..).zip(self.tests) {
            test.answer.take_if(|answer| is_blank(answer));
            let is_known = puzzle.cases.iter().any(|case| case.embedded() == Some(&test));
            if is_known || test.answer.is_none() && is_blank(&test.input) {
                continue;
            }
            log::debug!("{} holds the case {number}, in an editor's format", path.display());
            let answer = test.answer.as_ref().map(|_| path.to_owned());
            let options = Some(Arc::new(CaseOptions { embedded: Some(test), ..CaseOptions::default() }));
            puzzle.cases.push(Case { name: number.to_string(), input: path.to_owned(), answer, options });
        }
    }
}

fn test(input: String, answer: String) -> EmbeddedCase {
    EmbeddedCase { input, answer: Some(answer), other_answers: Vec::new() }
}

fn parse<T: serde::de::DeserializeOwned>(text: &str, path: &Path, tool: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| Error::invalid(path, format!("it is not a file of {tool}: {error}")))
}
