//! The puzzles that judge.toml's `[[layout]]` tables describe.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use super::case_globs::CaseGlobs;
use super::{Discovery, is_present};
use crate::cases::{ReaderContext, folder_of, kinds};
use crate::config::{self, Languages, Layout, Names};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{CASES, SOLUTIONS};
use crate::project::tree;
use crate::text::escape;

/// The files that belong to a `[[layout]]`. The default layout ignores them.
#[derive(Default)]
pub struct Claims {
    sources: HashSet<PathBuf>,
    case_places: HashSet<PathBuf>,
    /// All the claimed paths, and the folders that contain them.
    ancestors: HashSet<PathBuf>,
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
        self.ancestors.contains(folder)
    }

    fn add_source(&mut self, path: &Path) {
        self.add_ancestors(path);
        self.sources.insert(path.to_owned());
    }

    fn add_case_place(&mut self, path: &Path) {
        self.add_ancestors(path);
        self.case_places.insert(path.to_owned());
    }

    fn add_ancestors(&mut self, path: &Path) {
        for ancestor in path.ancestors() {
            if !self.ancestors.insert(ancestor.to_owned()) {
                break;
            }
        }
    }
}

/// A layout that matches a source, and the puzzle that it gives.
struct LayoutMatch<'a> {
    layout: usize,
    names: Names<'a>,
    puzzle: String,
    case_places: Vec<PathBuf>,
}

impl LayoutMatch<'_> {
    fn has_cases(&self, languages: &Languages) -> bool {
        let is_data = |path: PathBuf| kinds::could_be_data(&path) && !kinds::belongs_with_sources(&path, languages);
        self.case_places.iter().any(|place| place.is_file() || files::walk(&folder_of(place)).flatten().any(is_data))
    }
}

pub fn find<'a>(discovery: &mut Discovery, context: &'a ReaderContext<'a>) -> Result<Claims> {
    let (root, layouts) = (&context.places.root, &context.config.layouts);
    let starts = layouts.iter().flat_map(|layout| [layout.solutions.fixed_start(), layout.cases.fixed_start()]);
    let mut unreadable = Vec::new();
    let all_files = files_below(starts.collect(), root, &mut unreadable)?;
    let is_source = |path: &Path| {
        context.languages.for_file(path).is_some() || kinds::missing_language(path, context.languages).is_some()
    };
    let sources = Vec::from_iter(all_files.iter().filter(|(_, path)| is_source(path)));
    let globs = CaseGlobs::new(context, sources.iter().map(|(name, _)| name.as_str()));
    let places_of = |layout: &'a Layout, names, source: &Path| match layout.is_glob() {
        true => globs.files_of(layout, names, source),
        false => layout.case_places(names).into_iter().map(|place| files::normalized(&root.join(place))).collect(),
    };

    let (mut claims, mut is_used) = (Claims::default(), vec![false; layouts.len()]);
    // For each layout: the puzzles that it gives sources to, and whether it finds a place of cases for any.
    let mut outcomes = vec![(Vec::new(), false); layouts.len()];
    if log::log_enabled!(log::Level::Debug) {
        let is_matched = |name: &str| layouts.iter().any(|layout| layout.solutions.captures(name).is_some());
        let others = all_files.iter().filter(|(name, path)| !is_source(path) && is_matched(name));
        others.for_each(|(name, _)| log::debug!("{name} is not a solution: no language has its file ending"));
    }
    for &(name, path) in &sources {
        let (mut matches, mut is_matched) = (Vec::new(), false);
        for (index, (layout, is_used)) in layouts.iter().zip(&mut is_used).enumerate() {
            let Some(names) = layout.solutions.captures(name) else { continue };
            (*is_used, is_matched) = (true, true);
            if layout.excludes(name) {
                log::debug!("{name} is excluded from the layout `{}`", layout.solutions.text);
            } else {
                matches.push(LayoutMatch {
                    layout: index,
                    puzzle: names.joined(),
                    names,
                    case_places: places_of(layout, names, path),
                });
            }
        }
        // If layouts give different puzzles, the first that has cases wins. The default layout comes last.
        let default_name = path.parent().and_then(|folder| folder.strip_prefix(root.join(SOLUTIONS)).ok());
        let is_default =
            default_name.is_some_and(|name| !name.as_os_str().is_empty() && root.join(CASES).join(name).is_dir());
        let is_contested = is_default || matches.iter().any(|found| found.puzzle != matches[0].puzzle);
        let with_cases = matches.iter().find(|found| !is_contested || found.has_cases(context.languages));
        if !is_matched {
            log::debug!("{name} matches no [[layout]]");
            continue;
        } else if is_default && with_cases.is_none() && !matches.is_empty() {
            log::debug!("{name} is left to the default layout: no [[layout]] has cases for it");
            continue;
        }
        claims.add_source(path);
        let Some(chosen) = with_cases.or(matches.first()) else { continue };
        let pattern = &layouts[chosen.layout].solutions.text;
        log::debug!("{name} is a solution of {}, by the layout `{pattern}`", chosen.puzzle);
        let (puzzles, finds_cases) = &mut outcomes[chosen.layout];
        puzzles.push(chosen.puzzle.clone());
        let of_puzzle = matches.iter().filter(|found| found.puzzle == chosen.puzzle);
        *finds_cases =
            *finds_cases || of_puzzle.clone().flat_map(|found| &found.case_places).any(|place| is_present(place));
        let paths = discovery.of(&chosen.puzzle);
        paths.sources.push(path.clone());
        for LayoutMatch { layout, names, case_places, .. } in of_puzzle {
            case_places.iter().for_each(|place| claims.add_case_place(place));
            if layouts[*layout].is_glob() {
                paths.case_files.extend_from_slice(case_places);
                paths.glob_homes.push(globs.home_for_new_cases(&layouts[*layout], *names));
            } else {
                case_places.iter().for_each(|place| paths.add_case_place(place.clone()));
            }
        }
    }

    for (layout, (puzzles, finds_cases)) in layouts.iter().zip(outcomes) {
        for (puzzle, place) in unsolved(layout, &all_files, &claims) {
            claims.add_case_place(&place);
            discovery.of(&puzzle).add_case_place(place);
        }
        for puzzle in puzzles.iter().filter(|_| !finds_cases) {
            let (pattern, file) = (escape::line(&layout.cases.text), config::FILE_NAME);
            discovery.of(puzzle).fault_without_cases = Some(format!(
                "the layout's `{pattern}` leads to no cases for any puzzle; correct it in {file}, or add a case"
            ));
        }
    }
    discovery.unused_layout = is_used.iter().position(|is_used| !is_used);
    unreadable.iter().for_each(|error| add_unreadable(error, discovery, &claims, context));
    Ok(claims)
}

/// An unreadable folder that could hold solutions becomes a puzzle that is JE. An unreadable folder of cases is
/// reported when the cases are read.
fn add_unreadable(error: &Error, discovery: &mut Discovery, claims: &Claims, context: &ReaderContext) {
    let Error::File { path, source, .. } = error else { return };
    let name = escape::path(files::below(path, &context.places.root));
    let is_searched =
        |layout: &Layout| format!("{name}/").starts_with(&layout.solutions.fixed_start()) && !layout.excludes(&name);
    if claims.cover(path) || !context.config.layouts.iter().any(is_searched) {
        return;
    } else if source.kind() != io::ErrorKind::PermissionDenied {
        return discovery.warnings.push(error.to_string());
    }
    let message = format!("{error}; make it readable, or add it to the layout's `exclude`");
    let paths = discovery.of(&name);
    paths.unjudged.push((path.clone(), message.clone()));
    paths.fault_without_cases = Some(message);
}

/// Each file, keyed by the name that patterns match. `starts` are folders, spelled as in the patterns.
fn files_below(mut starts: Vec<String>, root: &Path, unreadable: &mut Vec<Error>) -> Result<BTreeMap<String, PathBuf>> {
    starts.sort_unstable();
    starts.dedup_by(|inner, outer| {
        inner.strip_prefix(outer.as_str()).is_some_and(|rest| !rest.starts_with(['.', '/', '_']))
    });
    let mut all = BTreeMap::new();
    for start in starts {
        let folder = files::normalized(&root.join(&start));
        let found = if folder.is_dir() { tree::files(&folder, unreadable)? } else { Vec::new() };
        all.extend(found.into_iter().map(|(name, path)| (format!("{start}{name}"), path)));
    }
    Ok(all)
}

/// The cases of puzzles that have no solution. A pattern of only placeholders is skipped, since it would match any
/// folder.
fn unsolved(layout: &Layout, all_files: &BTreeMap<String, PathBuf>, claims: &Claims) -> BTreeMap<String, PathBuf> {
    let mut found = BTreeMap::new();
    let names_puzzle = layout.cases.has_puzzle() && layout.cases.has_contest() == layout.solutions.has_contest();
    if !names_puzzle || !layout.cases.has_fixed_text() || layout.is_glob() {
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
