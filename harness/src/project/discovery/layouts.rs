//! The puzzles that judge.toml's `[[layout]]` tables describe.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::{Sites, is_present};
use crate::cases::context::ReaderContext;
use crate::cases::{folder_of, kinds};
use crate::config::language::Languages;
use crate::config::path_pattern::Names;
use crate::config::{self, Layout};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{CASES, SOLUTIONS};
use crate::project::tree;
use crate::text::escape;

/// The files that the layouts have spoken for, which the judge's own layout then leaves alone.
#[derive(Default)]
pub struct Claims {
    sources: HashSet<PathBuf>,
    case_places: HashSet<PathBuf>,
    /// All of those, and the folders that they are in.
    holders: HashSet<PathBuf>,
}

impl Claims {
    pub fn cover(&self, path: &Path) -> bool {
        self.sources.contains(path)
            || !self.case_places.is_empty() && path.ancestors().any(|place| self.case_places.contains(place))
    }

    pub fn has_source(&self, path: &Path) -> bool {
        self.sources.contains(path)
    }

    pub fn are_within(&self, folder: &Path) -> bool {
        self.holders.contains(folder)
    }

    fn add_source(&mut self, path: &Path) {
        self.add_holders(path);
        self.sources.insert(path.to_owned());
    }

    fn add_case_place(&mut self, path: &Path) {
        self.add_holders(path);
        self.case_places.insert(path.to_owned());
    }

    fn add_holders(&mut self, path: &Path) {
        for holder in path.ancestors() {
            if !self.holders.insert(holder.to_owned()) {
                break;
            }
        }
    }
}

/// One way to take a source.
struct Reading {
    /// Its place among the layouts.
    layout: usize,
    puzzle: String,
    case_places: Vec<PathBuf>,
}

impl Reading {
    fn has_cases(&self, languages: &Languages) -> bool {
        let is_data = |path: PathBuf| kinds::could_be_data(&path) && !kinds::belongs_with_sources(&path, languages);
        self.case_places.iter().any(|place| place.is_file() || files::walk(&folder_of(place)).flatten().any(is_data))
    }
}

pub fn find(sites: &mut Sites, setting: &ReaderContext) -> Result<Claims> {
    let (root, layouts) = (&setting.places.root, &setting.config.layouts);
    let starts = layouts.iter().flat_map(|layout| [layout.solutions.fixed_start(), layout.cases.fixed_start()]);
    let mut unreadable = Vec::new();
    let all_files = files_below(starts.collect(), root, &mut unreadable)?;
    let places_of = |layout: &Layout, names: Names| {
        Vec::from_iter(layout.case_places(names).into_iter().map(|place| files::tidied(&root.join(place))))
    };

    let (mut claims, mut is_used) = (Claims::default(), vec![false; layouts.len()]);
    // For each layout: the puzzles that it gives sources to, and whether it finds a place of cases for any.
    let mut outcomes = vec![(Vec::new(), false); layouts.len()];
    for (name, path) in &all_files {
        if setting.languages.for_file(path).is_none() && kinds::missing_language(path, setting.languages).is_none() {
            continue;
        }
        let (mut readings, mut is_matched) = (Vec::new(), false);
        for (index, (layout, is_used)) in layouts.iter().zip(&mut is_used).enumerate() {
            let Some(names) = layout.solutions.captures(name) else { continue };
            (*is_used, is_matched) = (true, true);
            if !layout.excludes(name) {
                readings.push(Reading { layout: index, puzzle: names.joined(), case_places: places_of(layout, names) });
            }
        }
        // Of layouts that disagree on its puzzle, the first that has cases for it is believed. The usual one is last.
        let usual_cases = path.parent().and_then(|folder| folder.strip_prefix(root.join(SOLUTIONS)).ok());
        let is_usual =
            usual_cases.is_some_and(|name| !name.as_os_str().is_empty() && root.join(CASES).join(name).is_dir());
        let is_contested = is_usual || readings.iter().any(|reading| reading.puzzle != readings[0].puzzle);
        let with_cases = readings.iter().find(|reading| !is_contested || reading.has_cases(setting.languages));
        if !is_matched || is_usual && with_cases.is_none() && !readings.is_empty() {
            continue;
        }
        claims.add_source(path);
        let Some(chosen) = with_cases.or(readings.first()) else { continue };
        let (puzzles, finds_cases) = &mut outcomes[chosen.layout];
        puzzles.push(chosen.puzzle.clone());
        *finds_cases = *finds_cases || chosen.case_places.iter().any(|place| is_present(place));
        let site = sites.of(&chosen.puzzle);
        site.sources.push(path.clone());
        for place in
            readings.iter().filter(|reading| reading.puzzle == chosen.puzzle).flat_map(|reading| &reading.case_places)
        {
            site.add_case_place(place.clone());
            claims.add_case_place(place);
        }
    }

    for (layout, (puzzles, finds_cases)) in layouts.iter().zip(outcomes) {
        for (puzzle, place) in unsolved(layout, &all_files, &claims) {
            claims.add_case_place(&place);
            sites.of(&puzzle).add_case_place(place);
        }
        for puzzle in puzzles.iter().filter(|_| !finds_cases) {
            let (pattern, file) = (escape::line(&layout.cases.text), config::FILE_NAME);
            sites.of(puzzle).fault_without_cases = Some(format!(
                "the layout's `{pattern}` leads to no cases for any puzzle; correct it in {file}, or add a case"
            ));
        }
    }
    sites.unused_layout = is_used.iter().position(|is_used| !is_used);
    unreadable.iter().for_each(|error| add_unreadable(error, sites, &claims, setting));
    Ok(claims)
}

/// A closed folder where solutions could be becomes a puzzle that is JE. One among a puzzle's cases is found with them.
fn add_unreadable(error: &Error, sites: &mut Sites, claims: &Claims, setting: &ReaderContext) {
    let Error::File { path, source, .. } = error else { return };
    let name = escape::path(files::below(path, &setting.places.root));
    let is_searched =
        |layout: &Layout| format!("{name}/").starts_with(&layout.solutions.fixed_start()) && !layout.excludes(&name);
    if claims.cover(path) || !setting.config.layouts.iter().any(is_searched) {
        return;
    } else if source.kind() != io::ErrorKind::PermissionDenied {
        return sites.warnings.push(error.to_string());
    }
    let message = format!("{error}; make it readable, or add it to the layout's `exclude`");
    let site = sites.of(&name);
    site.unjudged.push((path.clone(), message.clone()));
    site.fault_without_cases = Some(message);
}

/// Each file by the name that patterns are matched with. `starts` are folders, as patterns spell them.
fn files_below(mut starts: Vec<String>, root: &Path, unreadable: &mut Vec<Error>) -> Result<BTreeMap<String, PathBuf>> {
    starts.sort();
    starts.dedup_by(|inner, outer| {
        inner.strip_prefix(outer.as_str()).is_some_and(|rest| !rest.starts_with(['.', '/', '_']))
    });
    let mut all = BTreeMap::new();
    for start in starts {
        let folder = files::tidied(&root.join(&start));
        let found = if folder.is_dir() { tree::files(&folder, unreadable)? } else { Vec::new() };
        all.extend(found.into_iter().map(|(name, path)| (format!("{start}{name}"), path)));
    }
    Ok(all)
}

/// The places of cases that no solution has led to. A pattern of placeholders alone would match any folder.
fn unsolved(layout: &Layout, all_files: &BTreeMap<String, PathBuf>, claims: &Claims) -> BTreeMap<String, PathBuf> {
    let mut found = BTreeMap::new();
    let is_telling = layout.cases.has_puzzle() && layout.cases.has_contest() == layout.solutions.has_contest();
    if !is_telling || !layout.cases.has_fixed_text() {
        return found;
    }
    for (name, path) in all_files.iter().filter(|(name, path)| !claims.cover(path) && !layout.excludes(name)) {
        let mut places = Path::new(name).ancestors().zip(path.ancestors());
        found.extend(places.find_map(|(name, place)| {
            let names = layout.cases.captures(name.to_str()?)?;
            let is_place = place != path || folder_of(place) != place;
            (is_place && !claims.are_within(place)).then(|| (names.joined(), place.to_owned()))
        }));
    }
    found
}
