//! The puzzles that judge.toml's `[[layout]]` tables describe.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::{CASES, SOLUTIONS, Sites};
use crate::config::language::Languages;
use crate::config::path_pattern::Names;
use crate::config::{self, Layout};
use crate::discover::cases::folder_of;
use crate::discover::{Setting, kinds, tree};
use crate::files;
use crate::model::error::Result;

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
    puzzle: String,
    case_places: Vec<PathBuf>,
}

impl Reading {
    fn has_cases(&self, languages: &Languages) -> bool {
        let is_data = |path: PathBuf| kinds::could_be_data(&path) && !kinds::belongs_with_sources(&path, languages);
        self.case_places.iter().any(|place| place.is_file() || files::walk(&folder_of(place)).flatten().any(is_data))
    }
}

pub fn find(sites: &mut Sites, setting: &Setting) -> Result<Claims> {
    let (root, layouts) = (&setting.places.root, &setting.config.layouts);
    let starts = layouts.iter().flat_map(|layout| [layout.solutions.fixed_start(), layout.cases.fixed_start()]);
    let all_files = files_below(starts.collect(), root, &mut sites.warnings)?;
    let places_of = |layout: &Layout, names: Names| {
        Vec::from_iter(layout.case_places(names).into_iter().map(|place| files::tidied(&root.join(place))))
    };

    let (mut claims, mut is_used) = (Claims::default(), vec![false; layouts.len()]);
    for (name, path) in &all_files {
        if setting.languages.for_file(path).is_none() && setting.languages.missing_for(path).is_none() {
            continue;
        }
        let (mut readings, mut is_matched) = (Vec::new(), false);
        for (layout, is_used) in layouts.iter().zip(&mut is_used) {
            let Some(names) = layout.solutions.captures(name) else { continue };
            (*is_used, is_matched) = (true, true);
            if !layout.excludes(name) {
                readings.push(Reading { puzzle: names.joined(), case_places: places_of(layout, names) });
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
        if setting.languages.for_file(path).is_none() {
            sites.in_other_languages.push(path.clone());
            continue;
        }
        let site = sites.of(&chosen.puzzle);
        site.sources.push(path.clone());
        for place in
            readings.iter().filter(|reading| reading.puzzle == chosen.puzzle).flat_map(|reading| &reading.case_places)
        {
            site.add_case_place(place.clone());
            claims.add_case_place(place);
        }
    }

    for (layout, is_used) in layouts.iter().zip(is_used) {
        for (puzzle, place) in unsolved(layout, &all_files, &claims) {
            claims.add_case_place(&place);
            sites.of(&puzzle).add_case_place(place);
        }
        if !is_used {
            sites.warnings.push(format!(
                "no source matches the layout `{}` in {}",
                layout.solutions.text,
                config::FILE_NAME
            ));
        }
    }
    Ok(claims)
}

/// Each file by the name that patterns are matched with. `starts` are folders, as patterns spell them.
fn files_below(mut starts: Vec<String>, root: &Path, warnings: &mut Vec<String>) -> Result<BTreeMap<String, PathBuf>> {
    starts.sort();
    starts.dedup_by(|inner, outer| {
        inner.strip_prefix(outer.as_str()).is_some_and(|rest| !rest.starts_with(['.', '/', '_']))
    });
    let mut all = BTreeMap::new();
    for start in starts {
        let folder = files::tidied(&root.join(&start));
        let found = if folder.is_dir() { tree::files(&folder, warnings)? } else { Vec::new() };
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
