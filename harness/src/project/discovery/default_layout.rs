//! The default layout: `solutions/<puzzle>/` and `cases/<puzzle>/`, where the puzzle may be nested.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::layouts::Claims;
use super::misplaced::MisplacedCase;
use super::{Discovery, has_zip_beside};
use crate::cache::is_zip;
use crate::cases::{ReaderContext, is_scratch_name, kinds};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{CASES, SOLUTIONS};
use crate::project::survey::roles;
use crate::project::tree::{is_shared_code, is_skipped};
use crate::text::{escape, folder_name};

/// Only a link that loops makes contests this deep.
const MAX_CONTEST_DEPTH: usize = 16;

pub struct DefaultLayout<'a> {
    pub discovery: &'a mut Discovery,
    pub context: &'a ReaderContext<'a>,
    pub claims: &'a Claims,
}

impl DefaultLayout<'_> {
    fn folder(&self, top: &str, name: &Path) -> PathBuf {
        self.context.places.root.join(top).iter().chain(name).collect()
    }

    pub fn add_all(&mut self) -> Result<()> {
        let root = &self.context.places.root;
        let (entries, mut homeless) = (files::entries(root)?, Vec::new());
        // Cases next to a source are that file's own, as in `judge a.cpp`.
        if !entries.iter().any(|path| self.is_source(path)) {
            homeless = self.misplaced_among(entries, root);
            homeless.retain(|case| !is_scratch_name(&folder_name(&case.input)));
            self.discovery.outside.extend(homeless.iter().map(|case| case.input.clone()));
        }
        self.add_contest(Path::new(""), homeless)
    }

    fn misplaced_among(&self, mut paths: Vec<PathBuf>, folder: &Path) -> Vec<MisplacedCase> {
        paths.retain(|path| !self.claims.cover(path));
        MisplacedCase::among(paths, folder, self.context.languages)
    }

    /// `contest` is empty at the top. `homeless` are the cases in the folders above it, which are in no puzzle's folder.
    fn add_contest(&mut self, contest: &Path, mut homeless: Vec<MisplacedCase>) -> Result<()> {
        let places = self.context.places;
        let (mut names, mut zips, mut loose) = (BTreeSet::new(), Vec::new(), Vec::new());
        for top in [SOLUTIONS, CASES] {
            let could_be_case =
                |path: &PathBuf| (top == CASES || files::ending(path) == "in") && !self.claims.cover(path);
            let (folder, mut single_files) = (self.folder(top, contest), Vec::new());
            for path in files::entries(&folder)? {
                if files::is_broken_folder_link(&path) {
                    return Err(Error::invalid(&path, "it is a link to nothing"));
                } else if top == CASES && is_zip(&path) && !is_shared_code(&path) && could_be_case(&path) {
                    names.extend(path.file_stem().map(ToOwned::to_owned));
                    zips.push(path);
                } else if top == SOLUTIONS && self.is_source(&path) {
                    if !self.claims.has_source(&path) {
                        log::debug!("{} is not a solution: it is in no puzzle's folder", places.show(&path));
                        loose.push(path);
                    }
                } else if !path.is_dir() {
                    self.discovery.outside.extend(Some(path.clone()).filter(could_be_case));
                    single_files.push(path);
                } else if !is_skipped(&path) {
                    names.extend(path.file_name().map(ToOwned::to_owned));
                } else if is_shared_code(&path) {
                    self.discovery.outside.extend(files::walk(&path).flatten().filter(could_be_case));
                }
            }
            homeless.extend(self.misplaced_among(single_files, &folder));
        }
        // A file that has exactly a puzzle's name is that puzzle's concern.
        homeless.retain(|case| case.input.file_stem().is_none_or(|stem| !names.contains(stem)));
        for name in names {
            let (path, entries) = (contest.join(&name), self.solution_entries(&contest.join(&name))?);
            let zip = zips.iter().find(|zip| zip.file_stem() == Some(&name)).cloned();
            if self.is_contest(&path, &entries, zip.is_some())? {
                log::debug!("{} is a contest: it has folders and no solutions", escape::path(&path));
                self.discovery.outside.extend(zip);
                self.add_contest(&path, homeless.clone())?;
            } else {
                self.add_puzzle(&path, entries, zip, &loose, &homeless);
            }
        }
        Ok(())
    }

    fn solution_entries(&self, name: &Path) -> Result<Vec<PathBuf>> {
        let folder = self.folder(SOLUTIONS, name);
        let mut entries = if folder.is_file() { Vec::new() } else { files::entries(&folder)? };
        entries.retain(|path| !(self.claims.has_source(path) || is_shared_code(path) && is_skipped(path)));
        Ok(entries)
    }

    fn is_source(&self, path: &Path) -> bool {
        self.context.languages.for_file(path).is_some() && !path.is_dir()
    }

    fn has_cases(&self, name: &Path) -> bool {
        let folder = self.folder(CASES, name);
        folder.is_dir() || has_zip_beside(&folder)
    }

    /// A folder with subfolders and no solutions is a contest, unless judge.toml or its cases show that it is a puzzle.
    fn is_contest(&self, name: &Path, entries: &[PathBuf], has_zip: bool) -> Result<bool> {
        let inner = entries.iter().filter(|path| path.is_dir() && !files::is_generated(path));
        let mut inner = inner.filter_map(|path| Some(name.join(path.file_name()?))).peekable();
        if entries.iter().any(|path| self.is_source(path))
            || inner.peek().is_none()
            || name.iter().count() > MAX_CONTEST_DEPTH
        {
            return Ok(false);
        }
        let cases = self.folder(CASES, name);
        let has_own_cases = has_zip || cases.is_dir() && !files::entries(&cases)?.iter().all(|path| path.is_dir());
        Ok(inner.any(|inner| self.has_cases(&inner))
            || !has_own_cases && !self.context.config.has_puzzle(&escape::path(name)))
    }

    /// `loose` are the sources beside the puzzle's folder of solutions. `homeless` are the cases that lie above
    /// its folders.
    fn add_puzzle(
        &mut self,
        name: &Path,
        entries: Vec<PathBuf>,
        zip: Option<PathBuf>,
        loose: &[PathBuf],
        homeless: &[MisplacedCase],
    ) {
        let is_solution =
            |path: &PathBuf| self.is_source(path) || kinds::missing_language(path, self.context.languages).is_some();
        let (sources, others): (Vec<_>, Vec<_>) = entries.into_iter().partition(is_solution);
        let cases = self.folder(CASES, name);
        let is_claimed = |folder: &Path| self.claims.cover(folder) || self.claims.are_within(folder);
        if sources.is_empty()
            && zip.is_none()
            && is_claimed(&if cases.is_dir() { cases.clone() } else { self.folder(SOLUTIONS, name) })
        {
            return;
        }
        let places = self.context.places;
        for path in &sources {
            log::debug!("{} is a solution of {}, by its folder", places.show(path), escape::path(name));
        }
        for path in &others {
            log::debug!("{} is not a solution: it is not a file in a known language", places.show(path));
        }
        let mut misplaced_cases = self.cases_among_solutions(name, &others);
        let for_it = homeless.iter().filter(|case| !sources.is_empty() && case.may_be_for(&folder_name(name)));
        misplaced_cases.extend(for_it.map(|case| case.input.clone()));
        let why_not_judged =
            |path: PathBuf| Some((path.clone(), self.why_not_judged(name, &path, !sources.is_empty())?));
        let mut unjudged = Vec::from_iter(others.into_iter().filter_map(why_not_judged));
        let is_meant_for_it = |path: &&PathBuf| {
            path.file_stem() == name.file_name() && (sources.is_empty() || roles::by_text(path, &[]).is_none())
        };
        for path in loose.iter().filter(is_meant_for_it) {
            let folder = places.show(&self.folder(SOLUTIONS, name));
            unjudged.push((path.clone(), format!("a solution belongs in its puzzle's folder; move it into {folder}")));
        }
        let paths = self.discovery.of(&escape::path(name));
        paths.sources.extend(sources);
        paths.unjudged.extend(unjudged);
        paths.misplaced_cases.extend(misplaced_cases);
        [cases].into_iter().chain(zip).for_each(|place| paths.add_case_place(place));
    }

    /// Returns the inputs of the files that are clearly cases, and warns of the others.
    fn cases_among_solutions(&mut self, puzzle: &Path, entries: &[PathBuf]) -> Vec<PathBuf> {
        let (folders, mut paths): (Vec<_>, Vec<_>) = entries.iter().cloned().partition(|path| path.is_dir());
        for folder in folders.iter().filter(|folder| !is_skipped(folder)) {
            paths.extend(files::walk_without(folder, is_skipped).flatten());
        }
        let (mut clear, mut left_over) = (Vec::new(), Vec::new());
        for case in self.misplaced_among(paths, &self.folder(SOLUTIONS, puzzle)) {
            if case.is_clearly_a_case { &mut clear } else { &mut left_over }.push(case.input);
        }
        if !left_over.is_empty() {
            let (places, name) = (self.context.places, escape::path(puzzle));
            let (inputs, folder) = (places.show_some(&left_over), places.show(&self.folder(CASES, puzzle)));
            self.discovery.warnings.push(format!("{name} is not judged on {inputs}; cases belong in {folder}"));
        }
        clear
    }

    /// The message for a file or a folder that is among a puzzle's solutions and holds a program, but is not a source.
    fn why_not_judged(&self, puzzle: &Path, path: &Path, has_solutions: bool) -> Option<String> {
        // Notepad adds `.txt` to a name, and Windows then hides it.
        if files::ending(path) == "txt" && self.is_source(&path.with_extension("")) {
            let name = folder_name(&path.with_extension(""));
            return Some(format!("its name ends in .txt; rename it to {name}, or start its name with _"));
        } else if !path.is_dir() || files::is_generated(path) {
            return None;
        }
        let inner = puzzle.join(path.file_name().unwrap_or_default());
        let is_main =
            |path: &Path| path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main") || stem == "__main__");
        let mut files =
            files::entries(path).unwrap_or_default().into_iter().filter(|path| !self.claims.has_source(path));
        let has_program =
            files.any(|path| self.is_source(&path) && (!has_solutions || is_main(&path) || self.has_cases(&inner)));
        has_program.then(|| {
            let folder = self.context.places.show(&self.folder(SOLUTIONS, puzzle));
            format!(
                "{folder} is a puzzle, so its solutions are the files directly in it. Move this program there, or \
                 start its folder's name with _. A contest has a folder of solutions and one of cases for each puzzle"
            )
        })
    }
}
