//! What `--case` stands for: a name, a folder of cases, a glob, or a path.

use std::path::{Path, PathBuf};

use crate::files;
use crate::places::Places;
use crate::puzzle::Case;
use crate::text::{Pattern, escape};

pub struct CaseFilter<'a> {
    text: String,
    pattern: Pattern,
    /// A report's paths start from the working folder or from the root.
    paths: [PathBuf; 2],
    places: &'a Places,
}

impl<'a> CaseFilter<'a> {
    pub fn new(text: &'a str, places: &'a Places) -> Self {
        let text = escape::display(text.as_ref());
        let paths = [&places.current, &places.root].map(|base| files::normalized(&base.join(&text)));
        Self { pattern: Pattern::new(&text), text, paths, places }
    }

    /// Whether each case is selected. The text is tried as a name, then as a glob, then as a path, until one matches.
    pub fn selected(&self, cases: &[Case]) -> Vec<bool> {
        let is_at = |file: &PathBuf| self.is_path_of(&self.places.original_path(file));
        let tests: [&dyn Fn(&Case) -> bool; 3] =
            [&|case| case.name == self.text, &|case| self.pattern.covers(&case.name), &|case| case.paths().any(is_at)];
        let mut selections = tests.iter().map(|test| Vec::from_iter(cases.iter().map(test)));
        selections.find(|selected| selected.contains(&true)).unwrap_or_else(|| vec![false; cases.len()])
    }

    fn is_path_of(&self, file: &Path) -> bool {
        self.paths.iter().any(|path| file.starts_with(path)) && self.text.contains(['/', '.'])
            || self.places.show(file) == self.text
    }
}
