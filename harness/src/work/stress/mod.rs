//! Hunts for an input on which a solution fails, makes it small, and saves it as a case.

mod hunt;
mod lists;
mod shrink;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::Workshop;
use super::consensus::{Broken, Panel};
use crate::discover::cases::answer_path;
use crate::files::{self, Existing, Fingerprint};
use crate::judging::is_near_miss;
use crate::model::error::{Error, Result};
use crate::model::puzzle::{Case, Limits, Puzzle};
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;
use crate::text;
use hunt::{Catch, Hunt};

/// How many inputs are generated at each smaller size.
const SEEDS_PER_SIZE: u64 = 30;

/// Shrinking is bounded by counts and by time limits, not by the clock, so that it ends the same
/// way on any machine.
const MOST_SHRINK_ATTEMPTS: usize = 10_000;
const TIMEOUTS_ALLOWANCE: Duration = Duration::from_secs(30);
const FEWEST_TIMEOUTS: u32 = 10;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    pub max_size: u64,
}

pub enum Outcome {
    Clean { rounds: usize, largest_size: u64, compared: usize, elapsed: Duration },
    Found(Box<Finding>),
    Broken(Broken),
}

pub struct Finding {
    pub solution: String,
    /// Whose output it was held to.
    pub against: Option<String>,
    pub result: CaseResult,
    /// Of the first failing input.
    pub seed: u64,
    pub size: u64,
    pub round: usize,
    pub first_length: usize,
    pub length: usize,
    pub has_validator: bool,
    pub saved: Saved,
}

pub struct Saved {
    pub case: Case,
    pub is_new: bool,
}

pub fn stress(workshop: &Workshop, puzzle: &Puzzle, bounds: Bounds) -> Result<Outcome> {
    let Some(generator) = &puzzle.generator else {
        let name = &puzzle.name;
        return Err(Error::message(format!(
            "{name} has no generator: set generator = \"cases/{name}/generator.rs\" under [puzzle.{name}] in judge.toml.\n\
             It is run as `generator SEED SIZE` and prints one input."
        )));
    };
    let generator = workshop.build_generator(puzzle, generator)?;
    let panel = match Panel::convene(workshop, puzzle)? {
        Ok(panel) => panel,
        Err(broken) => return Ok(Outcome::Broken(broken)),
    };
    let hunt = Hunt::new(workshop, &panel, &generator, bounds);
    let started = Instant::now();
    let (round, first) = match hunt.search()? {
        Ok(found) => found,
        Err(rounds) => {
            let (largest_size, compared) = (hunt.reach(rounds), panel.members.len());
            return Ok(Outcome::Clean { rounds, largest_size, compared, elapsed: started.elapsed() });
        }
    };

    let ((seed, size), first_length) = (hunt.arguments(round), first.input.len());
    workshop.progress.begin("shrinking", None);
    let catch = minimise(workshop, &hunt, &panel, regenerate(workshop, &hunt, &puzzle.limits, first, (seed, size)));
    let saved = save(puzzle, &catch)?;
    let result = workshop.locate(CaseResult { case: saved.case.name.clone(), ..catch.result }, &saved.case);
    Ok(Outcome::Found(Box::new(Finding {
        solution: panel.name(catch.member).to_owned(),
        against: catch.leader.filter(|_| result.verdict == Verdict::Wa).map(|leader| panel.name(leader).to_owned()),
        result,
        seed,
        size,
        round: round + 1,
        first_length,
        length: catch.input.len(),
        has_validator: puzzle.validator.is_some(),
        saved,
    })))
}

/// Looks for the same failure among inputs generated at smaller sizes.
fn regenerate(workshop: &Workshop, hunt: &Hunt, limits: &Limits, catch: Catch, (seed, size): (u64, u64)) -> Catch {
    let sizes = std::iter::successors(Some(1u64), |size| Some(size.saturating_add(1 + size / 8)))
        .take_while(|&smaller| smaller < size);
    let tries: Vec<_> =
        sizes.flat_map(|size| (0..SEEDS_PER_SIZE).map(move |offset| (seed.wrapping_add(offset), size))).collect();
    let found = workshop.crew.find_first(tries.len(), |station, at| {
        workshop.progress.step(false);
        let input = hunt.generate(station, tries[at]).ok().filter(|input| input.len() < catch.input.len())?;
        hunt.reproduce(station, input, &catch).filter(|smaller| !is_near_miss(&smaller.result, limits))
    });
    found.map_or(catch, |(_, smaller)| smaller)
}

/// Edits the input itself, which is safe only with a validator to say what is still an input.
fn minimise(workshop: &Workshop, hunt: &Hunt, panel: &Panel, mut catch: Catch) -> Catch {
    let (Some(_), Ok(text)) = (&panel.kit.validator, String::from_utf8(catch.input.clone())) else { return catch };
    let limits = panel.kit.puzzle.limits;
    let mut allowance = TIMEOUTS_ALLOWANCE.max(limits.time * FEWEST_TIMEOUTS);
    workshop.crew.alone(|station| {
        shrink::shrink(text, MOST_SHRINK_ATTEMPTS, &mut |candidate| {
            if workshop.host.cancel.is_set() || allowance.is_zero() {
                return None;
            }
            workshop.progress.step(false);
            let Some(smaller) = hunt.reproduce(station, candidate.into(), &catch) else { return Some(false) };
            if smaller.result.verdict == Verdict::Tle {
                allowance = allowance.saturating_sub(limits.time);
            }
            // A case that only just times out would pass on another day.
            let is_sure = !is_near_miss(&smaller.result, &limits);
            if is_sure {
                catch = smaller;
            }
            Some(is_sure)
        })
    });
    catch
}

fn save(puzzle: &Puzzle, catch: &Catch) -> Result<Saved> {
    let read = |path: &PathBuf, limit: usize| text::read_bytes(path, puzzle.decoding, 4 * limit as u64 + 4).ok();
    let known = puzzle.cases.iter().find(|case| read(&case.input, catch.input.len()).as_ref() == Some(&catch.input));
    let mut case = known.cloned().unwrap_or_else(|| {
        let name = format!("stress-{}", &Fingerprint::default().add(&catch.input).finish()[..8]);
        Case { input: puzzle.cases_dir.join(format!("{name}.in")), name, ..Case::default() }
    });
    if known.is_none() {
        Existing::Keep.check(&case.input)?;
    }
    // The answer goes first: alone it is only a warning, where an input alone is a failure.
    if let (Some(answer), None) = (&catch.answer, &case.answer) {
        files::write(case.answer.insert(answer_path(&case.input)), answer, Existing::Keep)?;
    }
    if known.is_none() {
        files::write(&case.input, &catch.input, Existing::Keep)?;
    }
    Ok(Saved { case, is_new: known.is_none() })
}
