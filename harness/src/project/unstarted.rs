//! Sources that nobody has started to write: empty files, and untouched templates.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::templates::{self, TEMPLATES};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::text::{MIB, code_lines, folder_name};

/// The templates that a source may be a copy of. Each folder is searched once.
pub struct Templates<'a> {
    root: &'a Path,
    built_in: HashSet<String>,
    by_folder: HashMap<PathBuf, HashSet<String>>,
}

impl<'a> Templates<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, built_in: HashSet::new(), by_folder: HashMap::new() }
    }

    /// Marks the puzzle's unstarted solutions as skipped, where judge.toml asks for that.
    pub fn skip_unstarted(&mut self, puzzle: &mut PuzzleDraft) {
        for solution in puzzle.solutions.iter_mut().filter(|solution| solution.is_skipped_if_unstarted) {
            let Some(code) = code_in(&solution.source.path).filter(|_| solution.fault.is_none()) else { continue };
            if code.is_empty() {
                solution.skip = Some("not started: the file has no code".to_owned());
            } else if self.has(&code, &solution.source.path) {
                solution.skip = Some("not started: the file is still the template".to_owned());
            }
        }
    }

    /// A template counts if it is in a folder above the source, or beside it.
    fn has(&mut self, code: &str, source: &Path) -> bool {
        if self.built_in.is_empty() {
            self.built_in.extend(templates::BUILT_IN.iter().map(|(ending, text)| code_of(text, ending)));
        }
        let mut folders = source.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root));
        self.built_in.contains(code)
            || !is_named_as_template(source)
                && folders.any(|folder| {
                    self.by_folder.entry(folder.to_owned()).or_insert_with(|| templates_in(folder)).contains(code)
                })
    }
}

fn is_named_as_template(path: &Path) -> bool {
    let name = folder_name(path).to_lowercase();
    let mut words = name.trim_start_matches('_').split('.').next().unwrap_or_default().rsplit(['_', '-']);
    words.next().is_some_and(|last| ["template", TEMPLATES, "tmpl"].contains(&last)) || name.starts_with("template_")
}

fn templates_in(folder: &Path) -> HashSet<String> {
    let named = files::entries(folder).unwrap_or_default().into_iter().filter(|path| is_named_as_template(path));
    // A folder of that name may be a library of finished algorithms, so only the usual names of a first file count.
    let is_a_start = |path: &PathBuf| {
        is_named_as_template(path)
            || path
                .file_stem()
                .is_some_and(|stem| ["solution", "main"].iter().any(|name| stem.eq_ignore_ascii_case(name)))
    };
    let paths = named.flat_map(|path| {
        if path.is_dir() {
            files::entries(&path).unwrap_or_default().into_iter().filter(is_a_start).collect()
        } else {
            vec![path]
        }
    });
    paths.filter_map(|path| code_in(&path)).chain(of_cargo_compete(folder)).collect()
}

fn of_cargo_compete(folder: &Path) -> Option<String> {
    let settings: toml::Table = files::read_string(&folder.join("compete.toml"), MIB).ok()?.parse().ok()?;
    Some(code_of(settings.get("template")?.get("src")?.as_str()?, "rs"))
}

fn code_in(path: &Path) -> Option<String> {
    Some(code_of(&files::read_source(path).ok()?, &files::ending(path)))
}

/// The text without comments and spaces, since a tool may add the problem's address or format the file.
fn code_of(text: &str, ending: &str) -> String {
    code_lines(text, ending).iter().flat_map(|line| line.split_whitespace()).collect()
}
