//! Shares out the files that layouts' globs match, where several puzzles have their cases in one folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::cases::{ReaderContext, editors, kinds};
use crate::config::{Layout, Names, PathPattern, Step};
use crate::files;
use crate::puzzle::NewCases;
use crate::text::{folder_name, without_ending};

/// What may stand between a puzzle's name and the name of a new case.
const SEPARATORS: [&str; 3] = ["_", "-", "."];

/// A longer name fits better, so `A2.in` belongs to the puzzle `A2` and not to `A`. Then the same letter case does.
type Fit = (usize, bool);

struct Entry {
    lower_case: String,
    name: String,
    is_folder: bool,
}

pub struct CaseGlobs<'a> {
    context: &'a ReaderContext<'a>,
    /// Each folder's entries, in order of `lower_case`.
    listings: HashMap<PathBuf, Rc<Vec<Entry>>>,
    /// The alternatives of each glob, for each contest.
    steps: HashMap<(&'a str, &'a str), Rc<Vec<Vec<Step>>>>,
    /// The files that each glob matches for each puzzle.
    matches: HashMap<(&'a str, Names<'a>), Vec<(PathBuf, Fit)>>,
    /// For each glob, the best fit of any puzzle to each file.
    best: HashMap<(&'a str, PathBuf), Fit>,
}

impl<'a> CaseGlobs<'a> {
    /// `sources` are all the sources, as the layouts' patterns see them. An excluded one keeps its files from the others.
    pub fn new(context: &'a ReaderContext<'a>, sources: impl Iterator<Item = &'a str> + Clone) -> Self {
        let (listings, steps, matches, best) = Default::default();
        let mut globs = Self { context, listings, steps, matches, best };
        for Layout { solutions, cases, .. } in context.config.layouts.iter().filter(|layout| layout.is_glob()) {
            sources.clone().filter_map(|source| solutions.captures(source)).for_each(|names| globs.add(cases, names));
        }
        globs
    }

    fn add(&mut self, pattern: &'a PathPattern, names: Names<'a>) {
        if self.matches.contains_key(&(pattern.text.as_str(), names)) {
            return;
        }
        let steps =
            self.steps.entry((&pattern.text, names.contest)).or_insert_with(|| pattern.steps(names.contest).into());
        let mut found = Vec::new();
        for steps in steps.clone().iter() {
            self.follow(steps, names.puzzle, (self.context.places.root.clone(), true), &mut found);
        }
        found.sort_unstable();
        found.dedup_by(|a, b| a.0 == b.0);
        found.retain(|(path, _)| kinds::could_hold_a_case(path, self.context.languages));
        let length = if pattern.has_puzzle() { names.puzzle.len() } else { 0 };
        let found = Vec::from_iter(found.into_iter().map(|(path, is_exact)| (path, (length, is_exact))));
        for (path, fit) in &found {
            let best = self.best.entry((&pattern.text, path.clone())).or_default();
            *best = (*best).max(*fit);
        }
        self.matches.insert((&pattern.text, names), found);
    }

    /// Adds the files that the steps lead to from `path`. `is_exact` is set while the letter case is the puzzle's own.
    fn follow(
        &mut self,
        steps: &[Step],
        puzzle: &str,
        (path, is_exact): (PathBuf, bool),
        found: &mut Vec<(PathBuf, bool)>,
    ) {
        let Some((step, rest)) = steps.split_first() else {
            return found.extend(path.is_file().then_some((path, is_exact)));
        };
        if let Step::Exactly(name) = step {
            let next = if name.is_empty() { PathBuf::from("/") } else { files::normalized(&path.join(name)) };
            return self.follow(rest, puzzle, (next, is_exact), found);
        }
        let entries = self.listing(&path);
        let Step::Matching(glob) = step else {
            self.follow(rest, puzzle, (path.clone(), is_exact), found);
            let folders = entries.iter().filter(|entry| entry.is_folder && !files::is_ignored(entry.name.as_ref()));
            for folder in folders.map(|entry| path.join(&entry.name)).filter(|folder| !folder.is_symlink()) {
                self.follow(steps, puzzle, (folder, is_exact), found);
            }
            return;
        };
        let start = glob.start(puzzle);
        let candidates = starting_with(&entries, &start).iter();
        let is_visible = |entry: &&Entry| {
            !files::is_ignored(if start.starts_with('.') { &entry.name[1..] } else { &entry.name[..] }.as_ref())
        };
        let candidates = candidates.filter(is_visible).filter(|entry| entry.is_folder != rest.is_empty());
        let mut matching =
            Vec::from_iter(candidates.filter_map(|entry| Some((entry, glob.matches(&entry.name, puzzle)?))));
        if glob.is_definite() && matching.iter().any(|(_, is_exact)| *is_exact) {
            matching.retain(|(_, is_exact)| *is_exact);
        }
        for (entry, is_same_case) in matching {
            let next = (path.join(&entry.name), is_exact && is_same_case);
            if rest.is_empty() { found.push(next) } else { self.follow(rest, puzzle, next, found) }
        }
    }

    fn listing(&mut self, folder: &Path) -> Rc<Vec<Entry>> {
        let list = || {
            let entry = |entry: std::fs::DirEntry| {
                let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
                let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
                Some(Entry { lower_case: name.to_ascii_lowercase(), name, is_folder })
            };
            let mut entries = Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().filter_map(entry));
            entries.sort_unstable_by(|a, b| a.lower_case.cmp(&b.lower_case));
            Rc::new(entries)
        };
        self.listings.entry(folder.to_owned()).or_insert_with(list).clone()
    }

    /// The files that the layout gives to this source's puzzle.
    pub fn files_of(&self, layout: &'a Layout, names: Names<'a>, source: &Path) -> Vec<PathBuf> {
        let pattern = layout.cases.text.as_str();
        let is_for_it = |owner: &str| {
            owner == folder_name(source)
                || without_ending(owner) == names.puzzle && source.with_file_name(owner).exists()
        };
        let is_its = |(path, fit): &&(PathBuf, Fit)| match editors::source_of(path) {
            Some(owner) => is_for_it(owner),
            None => self.best[&(pattern, path.clone())] == *fit,
        };
        self.matches[&(pattern, names)].iter().filter(is_its).map(|(path, _)| path.clone()).collect()
    }

    pub fn home_for_new_cases(&self, layout: &'a Layout, names: Names<'a>) -> (PathBuf, NewCases) {
        let alternatives = &self.steps[&(layout.cases.text.as_str(), names.contest)];
        home_by_steps(alternatives, names.puzzle, &self.context.places.root, &self.listings)
    }
}

/// The folder for a puzzle's new cases, and how to name them so that the layout's glob matches them.
pub fn home_for_new_cases(layout: &Layout, names: Names, root: &Path) -> (PathBuf, NewCases) {
    home_by_steps(&layout.cases.steps(names.contest), names.puzzle, root, &HashMap::new())
}

fn home_by_steps(
    alternatives: &[Vec<Step>],
    puzzle: &str,
    root: &Path,
    listings: &HashMap<PathBuf, Rc<Vec<Entry>>>,
) -> (PathBuf, NewCases) {
    // The folder that an alternative leads to, and whether no wildcard is on the way.
    let home_of = |steps: &'_ Vec<Step>| {
        let mut folder = root.to_owned();
        for step in &steps[..steps.len() - 1] {
            match step {
                Step::Exactly(name) => folder.push(name),
                Step::Matching(glob) if glob.is_definite() && glob.matches(puzzle, puzzle).is_some() => {
                    let entries =
                        listings.get(&folder).map_or(&[][..], |entries| starting_with(entries, &glob.start(puzzle)));
                    let spelled = entries
                        .iter()
                        .filter_map(|entry| Some((glob.matches(&entry.name, puzzle)?, &entry.name)))
                        .max();
                    folder.push(spelled.map_or(puzzle, |(_, name)| name));
                }
                Step::AnyFolders => {}
                Step::Matching(_) => return (folder, false),
            }
        }
        (files::normalized(&folder), true)
    };
    let (folder, _) = home_of(&alternatives[0]);
    let leading_there = alternatives.iter().filter(|steps| home_of(steps) == (folder.clone(), true));
    let globs = Vec::from_iter(
        leading_there.filter_map(|steps| if let Step::Matching(glob) = steps.last()? { Some(glob) } else { None }),
    );
    // No glob spells out a control character, so it stands for any name.
    let is_matched = |prefix: &String| {
        let names = ["in", "out"].map(|ending| format!("{prefix}\u{1}.{ending}"));
        names.iter().all(|name| globs.iter().any(|glob| glob.matches(name, puzzle).is_some()))
    };
    let mut prefixes = [String::new()].into_iter().chain(SEPARATORS.map(|separator| format!("{puzzle}{separator}")));
    let new_cases = prefixes.find(is_matched).map_or(NewCases::Nowhere, NewCases::StartingWith);
    (folder, new_cases)
}

fn starting_with<'e>(entries: &'e [Entry], start: &str) -> &'e [Entry] {
    let rest = &entries[entries.partition_point(|entry| entry.lower_case.as_str() < start)..];
    &rest[..rest.partition_point(|entry| entry.lower_case.starts_with(start))]
}
