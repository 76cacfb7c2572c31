//! Finds which cases each source in a repository belongs with, and the `[[layout]]` that describes this.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::cache::is_zip;
use crate::cases::{self, kinds};
use crate::config::{Languages, PathPattern};
use crate::text::without_ending;

#[rustfmt::skip]
const CASE_FOLDERS: &[&str] = &[
    "test", "tests", "testcase", "testcases", "test_cases", "test-cases", "testdata", "test_data", "test-data",
    "sample", "samples", "case", "cases", "data", "examples", "io",
];

#[rustfmt::skip]
const SOURCE_FOLDERS: &[&str] = &[
    "src", "bin", "source", "sources", "code", "sol", "solution", "solutions", "contests", "problems", "solver",
];

/// A folder with more sources than this is taken to hold several problems.
const MOST_SOLUTIONS: usize = 8;

/// The two patterns of a `[[layout]]`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayoutPatterns {
    pub solutions: String,
    pub cases: String,
}

/// The files of a repository. Paths are relative to its top folder, whose own path is empty.
#[derive(Default)]
pub struct Survey<'a> {
    /// The sources in each folder.
    pub sources: BTreeMap<&'a str, Vec<&'a str>>,
    /// The files that are neither sources nor files that support them.
    pub data: BTreeSet<&'a str>,
    /// Folders, zips and cargo-compete files that may hold cases, by the name that their puzzle would have.
    places: HashMap<&'a str, BTreeSet<&'a str>>,
    has_cases: RefCell<HashMap<String, bool>>,
}

pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

fn is_one_of(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_packed(path: &str) -> bool {
    is_zip(Path::new(path)) || cases::is_suite(Path::new(path))
}

/// Joins literal parts and placeholders into a pattern.
fn pattern<'a>(pieces: impl IntoIterator<Item = &'a [&'a str]>) -> String {
    let piece = |part: &&str| {
        if part.starts_with("{puzzle}") || ["{contest}", "*"].contains(part) {
            (*part).to_owned()
        } else {
            PathPattern::escape(part)
        }
    };
    Vec::from_iter(pieces.into_iter().flatten().map(piece)).join("/")
}

/// Keeps leading folders such as `src`, and replaces the rest with `{contest}`.
fn with_contest<'a>(folders: &[&'a str]) -> Vec<&'a str> {
    let mut kept = Vec::from_iter(folders.iter().copied().take_while(|name| is_one_of(SOURCE_FOLDERS, name)));
    kept.extend((kept.len() < folders.len()).then_some("{contest}"));
    kept
}

impl<'a> Survey<'a> {
    pub fn of(files: &'a [(String, PathBuf)], languages: &Languages) -> Self {
        let mut survey = Self::default();
        for (name, path) in files {
            if languages.for_file(path).is_some() {
                survey.sources.entry(split(name).0).or_default().push(name);
            } else if !kinds::belongs_with_sources(path, languages)
                && (!cases::is_suite(path) || cases::seems_to_be_suite(path))
            {
                survey.data.insert(name);
                survey.add_places_of(name);
            }
        }
        survey
    }

    fn add_places_of(&mut self, file: &'a str) {
        let folders = file.match_indices('/').map(|(slash, _)| &file[..slash]);
        for place in folders.chain(is_packed(file).then_some(file)) {
            let (above, name) = split(if place == file { without_ending(file) } else { place });
            let name = if is_one_of(CASE_FOLDERS, name) { split(above).1 } else { name };
            self.places.entry(name).or_default().insert(place);
        }
    }

    /// The data in a folder and below it, but not in other folders of sources.
    fn data_below(&self, folder: &str) -> Vec<String> {
        let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let below = self.data.range(start.as_str()..).take_while(|file| file.starts_with(&start));
        let is_own = |file: &&&str| {
            file.match_indices('/').all(|(slash, _)| slash < start.len() || !self.sources.contains_key(&file[..slash]))
        };
        below.filter(is_own).map(|file| file[start.len()..].to_owned()).collect()
    }

    fn has_cases(&self, place: &str) -> bool {
        let look = || {
            let files = self.data_below(place);
            self.data.contains(place)
                || files.iter().any(|file| is_zip(Path::new(file)) && !file.contains('/'))
                || cases::has_pairs(&files)
        };
        *self.has_cases.borrow_mut().entry(place.to_owned()).or_insert_with(look)
    }

    /// The layout for a source that is named after its puzzle.
    pub fn layout_of_file(&self, source: &str) -> Option<LayoutPatterns> {
        let (folder, file) = split(source);
        let stem = without_ending(file);
        if stem.eq_ignore_ascii_case("main") || stem == split(folder).1 {
            return None;
        }
        self.layout_by_name(folder, stem, &["{puzzle}.*"])
    }

    /// The layouts for a folder of one puzzle's solutions: one for each place that has its cases.
    pub fn layouts_of_folder(&self, folder: &str) -> Vec<LayoutPatterns> {
        let all = parts(folder);
        let depth = all.iter().rposition(|name| !is_one_of(SOURCE_FOLDERS, name)).map_or(0, |last| last + 1);
        let (home, inner) = all.split_at(depth);
        let (own, inner) = match home.split_last() {
            Some((_, above)) => ([with_contest(above), vec!["{puzzle}"]].concat(), [inner, &["*"]].concat()),
            None => (Vec::new(), [inner, &["{puzzle}.*"]].concat()),
        };
        let layout = |place: &[&str]| LayoutPatterns {
            solutions: pattern([&own[..], &inner]),
            cases: Some(pattern([&own[..], place])).filter(|cases| !cases.is_empty()).unwrap_or(".".to_owned()),
        };

        let home_text = home.join("/");
        let named = self.places.get(home.last().copied().unwrap_or_default()).into_iter().flatten();
        let inside = named
            .filter(|place| split(place).0 == home_text && is_one_of(CASE_FOLDERS, without_ending(split(place).1)));
        let inside = Vec::from_iter(inside.filter(|place| self.has_cases(place)).map(|place| split(place).1));
        let mut layouts = Vec::from_iter(inside.iter().map(|place| layout(&[place])));

        let mut rest = self.data_below(&home_text);
        // If other puzzles' folders are beside it, a folder of cases belongs to a puzzle with no solution.
        let is_other_puzzle =
            |other: &&str| split(other).0 == home_text && *other != folder && !inside.contains(&split(other).1);
        let is_contest = self.sources.keys().any(is_other_puzzle);
        rest.retain(|file| {
            !(inside.iter().any(|place| Path::new(file).starts_with(place)) || is_contest && file.contains('/'))
        });
        if cases::has_pairs(&rest) || rest.iter().any(|file| is_zip(Path::new(file))) {
            layouts.push(layout(&[]));
        }
        if layouts.is_empty()
            && let Some((name, above)) = home.split_last()
        {
            layouts.extend(self.layout_by_name(&above.join("/"), name, &[&["{puzzle}"], &inner[..]].concat()));
        }
        layouts
    }

    /// Finds the nearest cases that are named `name`. The source or folder of sources with that name is in `folder`.
    fn layout_by_name(&self, folder: &str, name: &str, source_end: &[&str]) -> Option<LayoutPatterns> {
        let ours = parts(folder);
        let layout_with = |place: &&str| {
            let mut theirs = parts(place);
            let at =
                theirs.iter().rposition(|part| *part == name || is_packed(part) && without_ending(part) == name)?;
            let named = format!("{{puzzle}}{}", &theirs[at][name.len()..]);
            let place_end = [&[named.as_str()], &theirs.split_off(at)[1..]].concat();
            let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
            let (our_rest, their_rest) = (&ours[shared..], &theirs[shared..]);
            // Two trees may mirror each other, as `src/abc1/a.c` and `tests/abc1/a/` do.
            let mirrored = our_rest.iter().rev().zip(their_rest.iter().rev()).take_while(|(a, b)| a == b).count();
            let [our_own, their_own] = [our_rest, their_rest].map(|rest| &rest[..rest.len() - mirrored]);
            let is_plausible =
                our_own.iter().all(|part| is_one_of(SOURCE_FOLDERS, part)) || name.len() > 1 && !their_own.is_empty();
            if !is_plausible
                || !their_own.iter().all(|part| is_one_of(CASE_FOLDERS, part))
                || self.sources.contains_key(place)
                || !self.has_cases(place)
            {
                return None;
            }
            let (start, middle) = if mirrored > 0 {
                (ours[..shared].to_vec(), &["{contest}"][..])
            } else {
                (with_contest(&ours[..shared]), &[][..])
            };
            let is_cargo_compete = cases::is_suite(Path::new(place)) && source_end == ["{puzzle}.*"];
            let source_end = if is_cargo_compete { &["{puzzle}.rs"] } else { source_end };
            let layout = LayoutPatterns {
                solutions: pattern([&start[..], our_own, middle, source_end]),
                cases: pattern([&start[..], their_own, middle, &place_end]),
            };
            Some(((shared + mirrored, is_packed(place), place_end.len() == 1), layout))
        };
        self.places.get(name)?.iter().filter_map(layout_with).max().map(|(_, layout)| layout)
    }

    /// Whether the sources of a folder seem to solve different problems, so that its cases are not for them all.
    pub fn holds_several_problems(&self, folder: &str, sources: &[&str]) -> bool {
        let stems: HashSet<_> = sources.iter().map(|source| without_ending(split(source).1).to_lowercase()).collect();
        let data = self.data_below(folder);
        let has_own_cases = |stem: &&String| {
            let ends_word = |rest: &str| rest.starts_with(|c: char| !c.is_alphabetic());
            data.iter().any(|file| split(file).1.to_lowercase().strip_prefix(stem.as_str()).is_some_and(ends_word))
        };
        let letters = stems.iter().filter(|stem| stem.len() == 1).count();
        let with_own_cases = stems.iter().filter(has_own_cases).count();
        let unnumbered: HashSet<_> =
            stems.iter().map(|stem| stem.trim_end_matches(|c: char| c.is_ascii_digit())).collect();
        unnumbered.len() > MOST_SOLUTIONS
            || unnumbered.contains("") && stems.len() > MOST_SOLUTIONS
            || letters >= 4
            || with_own_cases >= 2
            || with_own_cases == 1 && letters >= 2
    }
}
