//! Searches for an input on which a solution fails, makes it small, and saves it as a case.

mod search;
mod sizes;

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::consensus::{CompileError, Consensus, Disagreement, Setup};
use super::found_cases::FoundCase;
use super::generators::Generators;
use super::{Engine, shrink};
use crate::model::error::Result;
use crate::model::puzzle::{Case, Puzzle};
use crate::model::verdict::Verdict;
pub use search::Round;
use search::{FailingInput, Search, SearchEnd};

/// How many inputs are generated at each smaller size.
const SEEDS_PER_SIZE: u64 = 30;

/// Shrinking is bounded by counts and by time limits, so that it ends the same way on any machine.
/// Only slow programs meet the bound of the clock.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(60);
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

pub enum StressResult {
    NoFailure { coverage: Coverage, solutions: usize, elapsed: Duration },
    Found(Box<Counterexample>),
    DoesNotCompile(CompileError),
}

/// What the rounds that passed have shown.
#[derive(Default)]
pub struct Coverage {
    pub rounds: usize,
    pub largest_size: u64,
    /// Those in which a wrong answer would have been seen.
    pub rounds_compared: usize,
    pub largest_size_compared: u64,
    /// A package's own generators are given no size.
    pub has_sizes: bool,
    /// By solution.
    pub absences: BTreeMap<String, Absence>,
    /// By solution, the rounds in which it was wrong, as `expect` allows.
    pub excused_answers: BTreeMap<String, usize>,
}

/// The rounds in which a solution gave no output, as `expect` allows.
pub struct Absence {
    pub rounds: usize,
    pub least_size: u64,
}

pub struct Counterexample {
    pub disagreement: Disagreement,
    /// The first that failed.
    pub round: Round,
    pub first_length: usize,
    pub length: usize,
    pub case: Case,
    /// The puzzle did not have this input before.
    pub is_new: bool,
    /// The answer that the puzzle has for it lets the solution pass.
    pub contradicts_saved_answer: bool,
}

pub fn stress(engine: &Engine, puzzle: &Puzzle, bounds: Bounds) -> Result<StressResult> {
    let generators = Generators::build(engine, puzzle)?;
    let consensus = match Consensus::set_up(engine, puzzle)? {
        Setup::Built(consensus) => consensus,
        Setup::DoesNotCompile(error) => return Ok(StressResult::DoesNotCompile(error)),
    };
    let search = Search::new(engine, &consensus, &generators, bounds);
    let started = Instant::now();
    let (round, first) = match search.run()? {
        SearchEnd::Found(round, failing) => (round, *failing),
        SearchEnd::Exhausted(coverage) => {
            return Ok(StressResult::NoFailure {
                coverage: Coverage { has_sizes: search.has_sizes(), ..coverage },
                solutions: consensus.solutions.len(),
                elapsed: started.elapsed(),
            });
        }
    };

    let first_length = first.input.len();
    engine.progress.begin("shrinking", None);
    let deadline = bounds.duration.map(|duration| Instant::now() + duration.max(LEAST_SHRINK_TIME));
    let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
    let failing = minimise(engine, &search, puzzle, regenerate(engine, &search, first, round, &has_time), &has_time);
    let found = FoundCase { by: "stress", input: &failing.input, answer: failing.answer.as_deref() };
    // Nothing is written into a package.
    let (case, is_new) = match engine.places.is_project() {
        true => found.save(puzzle, &engine.places)?,
        false => (found.keep_in_cache(engine)?, true),
    };
    let contradicts_saved_answer = !is_new && passes_as_saved(engine, &consensus, &case, failing.solution)?;
    let FailingInput { input, solution, judgement, author, .. } = failing;
    let disagreement = consensus.disagreement(engine, (solution, judgement), author, &case);
    Ok(StressResult::Found(Box::new(Counterexample {
        disagreement,
        round,
        first_length,
        length: input.len(),
        case,
        is_new,
        contradicts_saved_answer,
    })))
}

fn passes_as_saved(engine: &Engine, consensus: &Consensus, case: &Case, solution: usize) -> Result<bool> {
    let evaluator = &consensus.evaluator;
    let saved = evaluator.puzzle.cases.iter().position(|known| known.name == case.name && known.answer.is_some());
    let Some(index) = saved.filter(|_| !engine.host.cancel.is_set()) else { return Ok(false) };
    let program = &consensus.solutions[solution].1;
    let judgement = engine.workers.alone(|worker| evaluator.evaluate(worker, program, &evaluator.trial(index)))?;
    Ok(judgement.verdict() == Verdict::Ac)
}

/// Looks for the same failure among inputs generated at smaller sizes.
fn regenerate(
    engine: &Engine,
    search: &Search,
    failing: FailingInput,
    round: Round,
    has_time: &(dyn Fn() -> bool + Sync),
) -> FailingInput {
    let sizes = std::iter::successors(Some(1u64), |size| Some(size.saturating_add(1 + size / 8)));
    let seeds = (0..SEEDS_PER_SIZE).map(|offset| round.seed.wrapping_add(offset));
    let tries: Vec<_> = sizes
        .take_while(|&size| if search.has_sizes() { size < round.size } else { size == 1 })
        .flat_map(|size| seeds.clone().map(move |seed| (seed, size)))
        .collect();
    let found = engine.workers.find_first(tries.len(), |worker, at| {
        engine.progress.step(false);
        let (seed, size) = has_time().then_some(tries[at])?;
        let input = search.generate(worker, seed, size).ok().filter(|input| input.len() < failing.input.len())?;
        search.reproduce(worker, input, &failing).filter(|smaller| !smaller.judgement.is_near_miss())
    });
    found.map_or(failing, |(_, smaller)| smaller)
}

/// Edits the input itself, which is safe only with a validator to say what is still an input.
fn minimise(
    engine: &Engine,
    search: &Search,
    puzzle: &Puzzle,
    mut failing: FailingInput,
    has_time: &dyn Fn() -> bool,
) -> FailingInput {
    let (true, Ok(text)) = (search.has_validators(), String::from_utf8(failing.input.clone())) else { return failing };
    let mut allowance = TIMEOUTS_ALLOWANCE.max(puzzle.limits.time * FEWEST_TIMEOUTS);
    engine.workers.alone(|worker| {
        shrink::shrink(text, MOST_SHRINK_ATTEMPTS, &mut |candidate| {
            if engine.host.cancel.is_set() || allowance.is_zero() || !has_time() {
                return None;
            }
            engine.progress.step(false);
            let Some(smaller) = search.reproduce(worker, candidate.into(), &failing) else { return Some(false) };
            if smaller.judgement.verdict() == Verdict::Tle {
                allowance = allowance.saturating_sub(puzzle.limits.time);
            }
            // A case that only just times out would pass on another day.
            let is_sure = !smaller.judgement.is_near_miss();
            if is_sure {
                failing = smaller;
            }
            Some(is_sure)
        })
    });
    failing
}
