//! Matches a selector with puzzles and solutions, by name or by path.

use std::path::{Path, PathBuf};

use crate::config::{FILE_NAME, Languages, Names, is_header};
use crate::error::{Error, Result};
use crate::files;
use crate::places::{Places, SOLUTIONS};
use crate::puzzle::{Case, Puzzle, PuzzleDraft, PuzzleFiles, Solution, Source};
use crate::scoring::ExpectRule;
use crate::text::some_of;
use crate::text::{Pattern, escape, folder_name, nearest_few, without_ending};

/// The endings of settings and documents.
const SHARED_ENDINGS: [&str; 8] = ["toml", "lock", "yaml", "yml", "json", "mod", "md", "txt"];

pub struct Choice {
    pub puzzle: bool,
    pub solutions: Vec<bool>,
    /// A selector is the exact name or path of one of its solutions.
    pub has_named_solution: bool,
    /// The files among the puzzle's cases that selectors name.
    pub case_files: Vec<PathBuf>,
    /// A selector names the puzzle or a solution, so `case_files` do not narrow the choice.
    pub wants_all_cases: bool,
}

impl Choice {
    pub fn new(puzzle: &PuzzleDraft, chosen: bool) -> Self {
        let solutions = vec![chosen; puzzle.solutions.len()];
        Self { puzzle: chosen, solutions, has_named_solution: false, case_files: Vec::new(), wants_all_cases: chosen }
    }

    pub fn add_all(&mut self, puzzle: &PuzzleDraft) {
        self.add(puzzle, true, |_| true);
    }

    /// Chooses the `whole` puzzle or the `wanted` solutions. Returns whether anything matched.
    fn add(&mut self, puzzle: &PuzzleDraft, whole: bool, wanted: impl Fn(&Solution) -> bool) -> bool {
        let mut any = whole;
        for (chosen, solution) in self.solutions.iter_mut().zip(&puzzle.solutions) {
            if whole || wanted(solution) {
                (*chosen, any) = (true, true);
            }
        }
        self.puzzle |= any;
        self.wants_all_cases |= any;
        any
    }

    /// A package may allow a submission any verdict, or skip it. But a user who names that submission wants to know
    /// whether it passes.
    fn require_verdict(&mut self, solution: &mut Solution) {
        self.has_named_solution = true;
        (solution.optional, solution.is_skipped_if_unstarted) = (false, false);
        if let Some(reason) = solution.skip.take() {
            solution.fault = Some(format!("it cannot be run: {reason}"));
        }
        if solution.expect == [ExpectRule::unlabelled()] || solution.expect == [ExpectRule::anything()] {
            solution.expect.clear();
        }
    }
}

pub fn choose_by_name(puzzles: &mut [PuzzleDraft], chosen: &mut [Choice], selector: &str) -> bool {
    let selector = escape::display(selector.as_ref());
    let (pattern, is_only_puzzle) = (Pattern::within_names(&selector), puzzles.len() == 1);
    let mut any = false;
    for (puzzle, choice) in puzzles.iter_mut().zip(chosen) {
        let puzzle_name = puzzle.name.clone();
        let has_name = |solution: &Solution, is_wanted: &dyn Fn(&str) -> bool| {
            [&solution.name, without_ending(&solution.name)]
                .iter()
                .any(|name| is_wanted(&format!("{puzzle_name}/{name}")) || is_only_puzzle && is_wanted(name))
        };
        any |= choice
            .add(puzzle, pattern.covers(&puzzle.name), |solution| has_name(solution, &|name| pattern.covers(name)));
        let named = puzzle.solutions.iter_mut().filter(|solution| has_name(solution, &|name| name == selector));
        named.for_each(|solution| choice.require_verdict(solution));
    }
    any
}

pub fn choose_by_path(
    puzzles: &mut [PuzzleDraft],
    chosen: &mut [Choice],
    selector: &str,
    places: &Places,
) -> Result<()> {
    let existing = existing_path(selector, places);
    // A compiled program is often called `b`, as its puzzle is.
    let may_be_a_start = existing.as_ref().is_none_or(|path| files::is_program(path));
    if may_be_a_start && choose_by_start(puzzles, chosen, selector, places)? {
        return Ok(());
    }
    let Some(given) = existing else {
        let labels = puzzles.iter().flat_map(|puzzle| {
            puzzle.solutions.iter().map(move |solution| format!("{}/{}", puzzle.name, solution.name))
        });
        let labels = labels.filter(|_| selector.contains('/') || puzzles.len() == 1);
        let names = Vec::from_iter(labels.chain(puzzles.iter().map(|puzzle| puzzle.name.clone())));
        let complaint = format!("no puzzle, solution or file matches `{selector}`");
        return Err(nothing_matches(&complaint, selector, names.iter().map(String::as_str)));
    };
    let path = resolved(&given);
    let mut any = false;
    for (puzzle, choice) in puzzles.iter_mut().zip(&mut *chosen) {
        let named = puzzle.solutions.iter_mut().filter(|solution| resolved(&solution.source.path) == path);
        named.for_each(|solution| choice.require_verdict(solution));
        let mut case_paths = [&puzzle.case_folder.path].into_iter().chain(&puzzle.case_folder.places);
        let has_cases_there = case_paths.any(|case_path| resolved(case_path).starts_with(&path));
        let is_whole = has_cases_there || has_helper_at(puzzle, &path);
        any |= choice.add(puzzle, is_whole, |solution| {
            let source = resolved(&solution.source.path);
            source.starts_with(&path) || path.starts_with(&source)
        });
    }
    if !any && !is_source(&path) {
        for (puzzle, choice) in puzzles.iter().zip(&mut *chosen).filter(|(puzzle, _)| is_among_cases(puzzle, &path)) {
            (choice.puzzle, choice.solutions, any) = (true, vec![true; puzzle.solutions.len()], true);
            choice.case_files.push(path.clone());
        }
    }
    if !any
        && path == places.current
        && let Some(index) = puzzle_around(&Vec::from_iter(puzzles.iter().map(PuzzleDraft::files)), &path)
    {
        any = chosen[index].add(&puzzles[index], true, |_| true);
    }
    if any {
        return Ok(());
    }
    let hints = [path.file_stem(), path.parent().and_then(Path::file_name)];
    let named = hints.into_iter().flatten().find_map(|hint| {
        puzzles.iter().position(|puzzle| hint == puzzle.name.as_str()).or_else(|| {
            let mut alike = (0..puzzles.len()).filter(|&index| Path::new(&puzzles[index].name).ends_with(hint));
            alike.next().filter(|_| alike.next().is_none())
        })
    });
    let Some(index) = named.or((puzzles.len() == 1).then_some(0)) else {
        let cause = "it is not a solution of any puzzle; name it or its folder after a puzzle, or use `judge test`";
        return Err(Error::invalid(&given, cause));
    };
    let puzzle = &mut puzzles[index];
    let name = Some(folder_name(&path)).filter(|name| puzzle.solutions.iter().all(|solution| solution.name != *name));
    let name = name.unwrap_or_else(|| escape::path(&path));
    log::debug!("{selector} is not a known solution, so it is added to {}", puzzle.name);
    let source = Source { path, ..puzzle.rules.external_source.clone() };
    puzzle.solutions.push(Solution { name, source, is_external: true, ..Solution::default() });
    chosen[index].solutions.push(true);
    (chosen[index].puzzle, chosen[index].has_named_solution, chosen[index].wants_all_cases) = (true, true, true);
    Ok(())
}

/// Chooses the puzzle whose last name starts with the selector, or a solution of it, as in `b` or `b/dfs`.
fn choose_by_start(
    puzzles: &mut [PuzzleDraft],
    chosen: &mut [Choice],
    selector: &str,
    places: &Places,
) -> Result<bool> {
    if let Some(index) = puzzle_starting_with(puzzles, selector, places)? {
        chosen[index].add_all(&puzzles[index]);
        return Ok(true);
    }
    let Some((start, solution)) = selector.rsplit_once('/') else { return Ok(false) };
    let Some(index) = puzzle_starting_with(puzzles, start, places)? else { return Ok(false) };
    Ok(choose_by_name(&mut puzzles[index..=index], &mut chosen[index..=index], solution))
}

/// The one puzzle whose last name starts with the text's last name, in any letter case. A whole last name wins over a
/// start, and a puzzle in the working folder wins over the others. It is an error if several fit equally well.
pub fn puzzle_starting_with(puzzles: &[PuzzleDraft], text: &str, places: &Places) -> Result<Option<usize>> {
    let text = text.to_lowercase();
    let wanted = Names::of(&text);
    let fit = |puzzle: &PuzzleDraft| {
        let name = puzzle.name.to_lowercase();
        let own = Names::of(&name);
        let is_here = puzzle.solutions.iter().any(|solution| solution.source.path.starts_with(&places.current));
        let fits = !wanted.puzzle.is_empty()
            && own.puzzle.starts_with(wanted.puzzle)
            && Path::new(own.contest).ends_with(wanted.contest);
        fits.then_some((is_here, own.puzzle == wanted.puzzle))
    };
    let best = puzzles.iter().filter_map(fit).max();
    match Vec::from_iter((0..puzzles.len()).filter(|&index| best.is_some() && fit(&puzzles[index]) == best))[..] {
        [] => Ok(None),
        [index] => Ok(Some(index)),
        ref several => {
            let names = some_of(several.iter().map(|&index| puzzles[index].name.clone()));
            Err(Error::message(format!("`{text}` could be any of these puzzles: {names}")))
        }
    }
}

fn existing_path(selector: &str, places: &Places) -> Option<PathBuf> {
    [&places.current, &places.root].into_iter().map(|base| base.join(selector)).find(|path| path.exists())
}

fn is_source(path: &Path) -> bool {
    Languages::built_in().for_file(path).is_some()
}

fn has_helper_at(puzzle: &PuzzleDraft, path: &Path) -> bool {
    puzzle.files().helper_paths().any(|helper| path.starts_with(resolved(helper)))
}

/// A package's cases are already read. A project's are not, so any file in a folder of cases counts.
fn is_among_cases(puzzle: &PuzzleDraft, file: &Path) -> bool {
    let mut places = puzzle.case_folder.places.iter();
    places.any(|place| file.starts_with(resolved(place))) || puzzle.cases.iter().any(|case| has_file(case, file))
}

/// `file` must be resolved.
pub fn has_file(case: &Case, file: &Path) -> bool {
    case.paths().any(|own| own.file_name() == file.file_name() && resolved(own) == file || file.starts_with(own))
}

/// Whether the selector is a file that any solution could depend on, such as judge.toml or a library's header. A list
/// of changed files has such paths.
pub fn is_shared_file(puzzles: &[PuzzleDraft], selector: &str, places: &Places) -> bool {
    let Some(path) = existing_path(selector, places).filter(|path| path.is_file()).map(|path| resolved(&path)) else {
        return false;
    };
    let has_part_starting_with = |first: u8| {
        path.strip_prefix(&places.root)
            .is_ok_and(|inside| inside.iter().any(|part| part.as_encoded_bytes()[0] == first))
    };
    // A name such as Makefile or LICENSE, but not a compiled program.
    let is_plain_file =
        path.extension().is_none() && path.metadata().is_ok_and(|status| !files::is_executable(&status));
    let is_shared = is_header(&path)
        || is_plain_file
        || SHARED_ENDINGS.contains(&files::ending(&path).as_str())
        || has_part_starting_with(b'_') && path.starts_with(places.root.join(SOLUTIONS))
        || has_part_starting_with(b'.') && !is_source(&path);
    let is_own = |puzzle: &PuzzleDraft| {
        is_among_cases(puzzle, &path) && !is_header(&path)
            || puzzle.solutions.iter().any(|solution| resolved(&solution.source.path) == path)
    };
    is_shared && (path.ends_with(FILE_NAME) || !puzzles.iter().any(is_own))
}

/// The index of the only puzzle with solutions or cases in this folder, or in the nearest parent that has any.
pub fn puzzle_around(puzzles: &[PuzzleFiles], folder: &Path) -> Option<usize> {
    let folders_of = |puzzle: &PuzzleFiles| {
        let of_solutions = puzzle.solutions.iter().filter_map(|solution| solution.source.path.parent());
        Vec::from_iter(of_solutions.chain([puzzle.case_folder.path.as_path()]).map(Path::to_owned))
    };
    let all = Vec::from_iter(puzzles.iter().map(folders_of));
    let within = |folder: &Path| {
        Vec::from_iter((0..all.len()).filter(|&index| all[index].iter().any(|own| own.starts_with(folder))))
    };
    let (nearest, found) =
        folder.ancestors().map(|folder| (folder, within(folder))).find(|(_, found)| !found.is_empty())?;
    let [index] = found[..] else { return None };
    (nearest == folder || all[index].iter().any(|own| own == nearest)).then_some(index)
}

/// Resolves `..` and linked folders. A linked file is not resolved, because two solutions may link to the same file.
fn resolved(path: &Path) -> PathBuf {
    let in_real_folder = || Some(files::real(path.parent()?).ok()?.join(path.file_name()?));
    path.is_file().then(in_real_folder).flatten().or_else(|| files::real(path).ok()).unwrap_or_else(|| path.to_owned())
}

pub fn selector_for(puzzle: &Puzzle, solution: &Solution, places: &Places) -> String {
    if solution.is_external {
        return places.as_argument(&solution.source.path);
    }
    let short = without_ending(&solution.name);
    let is_unique = puzzle.solutions.iter().filter(|other| other.is_called(short)).count() == 1;
    format!("{}/{}", puzzle.name, if is_unique { short } else { &solution.name })
}

pub fn nothing_matches<'a>(complaint: &str, text: &str, names: impl Iterator<Item = &'a str>) -> Error {
    match nearest_few(text, names).as_str() {
        "" => Error::message(complaint),
        nearest => Error::message(format!("{complaint}; the nearest names are {nearest}")),
    }
}
