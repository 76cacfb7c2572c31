//! Which solutions run on which cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::discover::{Places, folder_name};
use crate::files::Fingerprint;
use crate::model::comparison::{Comparison, Spacing, Tolerance};
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::names::{Pattern, nearest_few, without_ending};
use crate::model::puzzle::{Puzzle, Solution, Source};
use crate::model::report::Shard;
use crate::model::units::count;

/// Sanitizers and overflow checks take about this much more.
const DEBUG_TIME_FACTOR: u32 = 5;
const DEBUG_MEMORY_FACTOR: u64 = 4;

/// Settings from the command line, which win over those in files.
#[derive(Clone, Default)]
pub struct Overrides {
    pub time_limit: Option<Duration>,
    pub memory_limit: Option<u64>,
    pub compare: Option<Spacing>,
    pub tolerance: Option<f64>,
    pub sandbox: bool,
    pub debug: bool,
}

impl Overrides {
    pub fn apply(&self, puzzle: &mut Puzzle) {
        let change = |comparison: &mut Comparison| {
            comparison.spacing = self.compare.unwrap_or(comparison.spacing);
            // Bytes are bytes, even in a package that ignores case.
            comparison.ignore_case &= self.compare != Some(Spacing::Exact);
            comparison.tolerance = self.tolerance.map(Tolerance::either).or(comparison.tolerance);
        };
        if self.compare.is_some() || self.tolerance.is_some() {
            change(&mut puzzle.comparison);
            let options = puzzle.cases.iter_mut().filter_map(|case| case.options.as_mut());
            options.filter_map(|options| Arc::make_mut(options).comparison.as_mut()).for_each(change);
            if !puzzle.checkers.is_empty() || puzzle.interactor.is_some() {
                puzzle.warnings.push(format!(
                    "{} is judged by its {}, so --compare and --tolerance do not apply",
                    puzzle.name,
                    puzzle.check_name()
                ));
            }
        }
        if self.debug {
            puzzle.limits.time *= DEBUG_TIME_FACTOR;
            puzzle.limits.memory *= DEBUG_MEMORY_FACTOR;
            puzzle.inference.iter_mut().for_each(|inference| inference.multiplier *= f64::from(DEBUG_TIME_FACTOR));
        }
        if let Some(time) = self.time_limit {
            (puzzle.limits.time, puzzle.inference) = (time, None);
        }
        puzzle.limits.memory = self.memory_limit.unwrap_or(puzzle.limits.memory);
        puzzle.sandbox |= self.sandbox;
        puzzle.debug = self.debug;
    }
}

pub struct Plan {
    pub entries: Vec<Entry>,
    pub warnings: Vec<String>,
    pub shard: Option<Shard>,
}

/// A puzzle, with only its selected solutions and cases.
pub struct Entry {
    pub puzzle: Puzzle,
    /// Some of its cases are left out.
    pub partial: bool,
    /// What selects each of its solutions alone.
    pub selectors: Vec<String>,
    /// The puzzle with all its cases and solutions, if its time limit is to be inferred from them.
    pub whole: Option<Puzzle>,
    /// In a shard, each case's place among the selected ones.
    pub positions: Option<Vec<u32>>,
    /// The names of the cases that are left to other shards.
    pub elsewhere: Vec<String>,
}

impl Plan {
    /// Everything that is selected, even a puzzle that lacks cases or solutions.
    pub fn select(mut puzzles: Vec<Puzzle>, selectors: &[String], cases: &[String], places: &Places) -> Result<Self> {
        let mut chosen: Vec<Choice> = puzzles.iter().map(|puzzle| Choice::new(puzzle, selectors.is_empty())).collect();
        for selector in selectors {
            if !choose_by_name(&puzzles, &mut chosen, selector) {
                choose_by_path(&mut puzzles, &mut chosen, selector, places)?;
            }
        }
        let patterns: Vec<_> = cases.iter().map(|pattern| Pattern::new(pattern)).collect();
        let picked: Vec<_> = puzzles.into_iter().zip(chosen).filter(|(_, choice)| choice.puzzle).collect();
        for (pattern, text) in patterns.iter().zip(cases) {
            let names = || picked.iter().flat_map(|(puzzle, _)| &puzzle.cases).map(|case| case.name.as_str());
            if !names().any(|name| pattern.covers(name)) {
                return Err(nothing_matches(&format!("no case matches `{text}`"), text, names()));
            }
        }

        let mut plan = Self { entries: Vec::new(), warnings: Vec::new(), shard: None };
        for (mut puzzle, choice) in picked {
            let whole = puzzle.inference.map(|_| puzzle.clone());
            let total = puzzle.cases.len();
            if !patterns.is_empty() {
                // A name that is also a folder's, or that looks like a glob, means that one case.
                let exact: Vec<_> =
                    cases.iter().map(|text| puzzle.cases.iter().any(|case| case.name == *text)).collect();
                let selects = |name: &str| {
                    (0..cases.len()).any(|at| if exact[at] { cases[at] == name } else { patterns[at].covers(name) })
                };
                puzzle.cases.retain(|case| selects(&case.name));
            }
            if puzzle.cases.is_empty() && total > 0 {
                continue;
            }
            let selectors = puzzle.solutions.iter().zip(&choice.solutions).filter(|(_, chosen)| **chosen);
            let selectors = selectors.map(|(solution, _)| selector_for(&puzzle, solution)).collect();
            let mut wanted = choice.solutions.into_iter();
            puzzle.solutions.retain(|_| wanted.next() == Some(true));
            plan.warnings.append(&mut puzzle.warnings);
            plan.entries.push(Entry {
                partial: puzzle.cases.len() < total,
                puzzle,
                selectors,
                whole,
                positions: None,
                elsewhere: Vec::new(),
            });
        }
        Ok(plan)
    }

    /// Drops the puzzles that have nothing to run, with a warning each.
    pub fn keep_runnable(&mut self) {
        self.entries.retain(|Entry { puzzle, .. }| {
            let name = &puzzle.name;
            let solutions = || {
                puzzle
                    .solutions
                    .iter()
                    .map(|solution| format!("{name}/{}", solution.name))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            self.warnings.extend(match (puzzle.cases.len(), puzzle.solutions.len()) {
                (0, 0) => Some(format!("{name} has no cases and no solutions")),
                (0, _) => Some(format!("{name} has no cases to run on: {}", solutions())),
                (cases, 0) => Some(format!("{name} has {} but no solution", count(cases, "case"))),
                _ => puzzle.unsupported.as_ref().map(|why| format!("{name} is not judged: {why}")),
            });
            !puzzle.cases.is_empty() && !puzzle.solutions.is_empty()
        });
    }

    /// Keeps every `count`th case, counting across the puzzles, with all its solutions.
    pub fn take_shard(&mut self, index: usize, count: usize, run_all: bool) -> Result<()> {
        let mut plan = Fingerprint::default();
        plan.add_value(run_all);
        let mut turns = (1..=count).cycle();
        for entry in &mut self.entries {
            let puzzle = &mut entry.puzzle;
            if puzzle.inference.is_some() {
                return Err(Error::message(format!(
                    "the time limit of {} is inferred, so shards could disagree on it; give --time-limit",
                    puzzle.name
                )));
            }
            add_puzzle(&mut plan, puzzle);
            let (ours, theirs): (Vec<_>, Vec<_>) =
                (0..).zip(std::mem::take(&mut puzzle.cases)).partition(|_| turns.next() == Some(index));
            let (positions, cases) = ours.into_iter().unzip();
            (entry.positions, puzzle.cases) = (Some(positions), cases);
            entry.elsewhere = theirs.into_iter().map(|(_, case)| case.name).collect();
        }
        self.shard = Some(Shard { index, count, plan: plan.finish(), undecided: Vec::new() });
        Ok(())
    }
}

/// All that decides a verdict, and nothing that depends on where the project is.
fn add_puzzle(plan: &mut Fingerprint, puzzle: &Puzzle) {
    plan.add(&puzzle.name).add(puzzle.terms());
    let helpers =
        puzzle.checkers.iter().chain(&puzzle.interactor).map(|helper| &helper.source).chain(&puzzle.validator);
    let sources = puzzle.solutions.iter().map(|solution| &solution.source).chain(helpers).map(|source| &source.path);
    for path in sources.chain(puzzle.cases.iter().flat_map(|case| [&case.input].into_iter().chain(&case.answer))) {
        // A file that cannot be read is JE in whichever shard needs it.
        _ = plan.add_path(path);
    }
    for solution in &puzzle.solutions {
        plan.add(&solution.name).add_value(&solution.expect);
    }
    for case in &puzzle.cases {
        plan.add(&case.name).add(case.terms());
    }
}

struct Choice {
    puzzle: bool,
    solutions: Vec<bool>,
}

impl Choice {
    fn new(puzzle: &Puzzle, chosen: bool) -> Self {
        Self { puzzle: chosen, solutions: vec![chosen; puzzle.solutions.len()] }
    }

    /// Whether there was anything to choose.
    fn add(&mut self, puzzle: &Puzzle, whole: bool, wanted: impl Fn(&Solution) -> bool) -> bool {
        let mut any = whole;
        for (chosen, _) in
            self.solutions.iter_mut().zip(&puzzle.solutions).filter(|(_, solution)| whole || wanted(solution))
        {
            (*chosen, any) = (true, true);
        }
        self.puzzle |= any;
        any
    }
}

fn choose_by_name(puzzles: &[Puzzle], chosen: &mut [Choice], selector: &str) -> bool {
    let pattern = Pattern::within_names(selector);
    let mut any = false;
    for (puzzle, choice) in puzzles.iter().zip(chosen) {
        let matches = |name: &str| {
            pattern.covers(&format!("{}/{name}", puzzle.name)) || puzzles.len() == 1 && pattern.covers(name)
        };
        any |= choice.add(puzzle, pattern.matches(&puzzle.name), |solution| {
            matches(&solution.name) || matches(without_ending(&solution.name))
        });
    }
    any
}

fn choose_by_path(puzzles: &mut [Puzzle], chosen: &mut [Choice], selector: &str, places: &Places) -> Result<()> {
    let Some(given) =
        [&places.current, &places.root].into_iter().map(|base| base.join(selector)).find(|path| path.exists())
    else {
        let labels = puzzles.iter().flat_map(|puzzle| {
            puzzle.solutions.iter().map(move |solution| format!("{}/{}", puzzle.name, solution.name))
        });
        let names: Vec<_> = labels
            .filter(|_| selector.contains('/') || puzzles.len() == 1)
            .chain(puzzles.iter().map(|puzzle| puzzle.name.clone()))
            .collect();
        return Err(nothing_matches(
            &format!("no puzzle, solution or file matches `{selector}`"),
            selector,
            names.iter().map(String::as_str),
        ));
    };
    let path = located(&given);
    let mut any = false;
    for (puzzle, choice) in puzzles.iter().zip(&mut *chosen) {
        any |= choice.add(puzzle, located(&puzzle.cases_dir) == path, |solution| {
            located(&solution.source.path).starts_with(&path)
        });
    }
    if any {
        return Ok(());
    }
    let hints = [path.file_stem(), path.parent().and_then(Path::file_name)];
    let named =
        hints.into_iter().flatten().find_map(|hint| puzzles.iter().position(|puzzle| hint == puzzle.name.as_str()));
    let Some(index) = named.or((puzzles.len() == 1).then_some(0)) else {
        return Err(Error::invalid(
            &given,
            "it is no puzzle's solution; name it or its folder after a puzzle, or use `judge test`",
        ));
    };
    let puzzle = &mut puzzles[index];
    let name = Some(folder_name(&path)).filter(|name| puzzle.solutions.iter().all(|solution| solution.name != *name));
    let name = name.unwrap_or_else(|| escape::path(&path));
    puzzle.solutions.push(Solution {
        name,
        source: Source { path, ..puzzle.for_guests.clone() },
        guest: true,
        ..Solution::default()
    });
    chosen[index].solutions.push(true);
    chosen[index].puzzle = true;
    Ok(())
}

/// Without `..` or linked folders. A linked file stays itself, as two solutions may link to one.
fn located(path: &Path) -> PathBuf {
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.is_file()
        .then(in_real_folder)
        .flatten()
        .or_else(|| path.canonicalize().ok())
        .unwrap_or_else(|| path.to_owned())
}

fn selector_for(puzzle: &Puzzle, solution: &Solution) -> String {
    if solution.guest {
        return escape::path(&solution.source.path);
    }
    let short = without_ending(&solution.name);
    let is_unique = puzzle.solutions.iter().filter(|other| other.is_called(short)).count() == 1;
    format!("{}/{}", puzzle.name, if is_unique { short } else { &solution.name })
}

fn nothing_matches<'a>(complaint: &str, text: &str, names: impl Iterator<Item = &'a str>) -> Error {
    match nearest_few(text, names).as_str() {
        "" => Error::message(complaint),
        nearest => Error::message(format!("{complaint}; the nearest names are {nearest}")),
    }
}
