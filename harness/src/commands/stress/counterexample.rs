//! Searches for an input on which a solution fails, makes it small, and saves it as a case.

use std::time::{Duration, Instant};

use super::report::{Counterexample, Coverage, Round, StressResult};
use super::search::{FailingInput, SearchEnd, StressSearch};
use super::sizes::Bounds;
use crate::engine::Engine;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::scoring::Verdict;
use crate::search::{Consensus, FoundCase, Generators, shrink};

/// How many inputs are generated at each smaller size.
const SEEDS_PER_SIZE: u64 = 30;

/// Shrinking is limited by the number of attempts and of timeouts, so that it gives the same result on any machine.
/// Only slow programs reach the deadline.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(60);
const MOST_SHRINK_ATTEMPTS: usize = 10_000;
const TIMEOUTS_ALLOWANCE: Duration = Duration::from_secs(30);
const FEWEST_TIMEOUTS: u32 = 10;

pub fn stress(engine: &Engine, puzzle: &Puzzle, bounds: Bounds) -> Result<StressResult> {
    let generators = Generators::build(engine, puzzle)?;
    let mut consensus = match Consensus::set_up(engine, puzzle, &puzzle.solutions, engine.policy.for_new_inputs())? {
        Ok(consensus) => consensus,
        Err(error) => return Ok(StressResult::DoesNotCompile(error)),
    };
    consensus.try_on_stored_cases(engine, &consensus.trusted(), &puzzle.cases)?;
    let stored_failure = || consensus.first_stored_failure(engine).map(Box::new).map(StressResult::FailsStoredCase);
    if let Some(failure) = stored_failure().filter(|_| consensus.trusted().is_empty()) {
        return Ok(failure);
    }
    let search = StressSearch::new(engine, &consensus, &generators, bounds);
    let started = Instant::now();
    let (round, first) = match search.run()? {
        SearchEnd::Found(round, failing) => (round, *failing),
        SearchEnd::Exhausted(coverage) => {
            return Ok(stored_failure().unwrap_or(StressResult::NoFailure {
                coverage: Coverage { has_sizes: search.has_sizes(), ..coverage },
                solutions: consensus.solutions.len(),
                elapsed: started.elapsed(),
            }));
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
    let also_fails = consensus.stored_failures.get(&failing.solution).map(|failure| failure.case.name.clone());
    let (length, FailingInput { solution, judgement, author, .. }) = (failing.input.len(), failing);
    let disagreement = consensus.disagreement(engine, (solution, judgement), author, &case);
    let counterexample = Counterexample { disagreement, round, first_length, length, case, is_new, also_fails };
    Ok(StressResult::Found(Box::new(counterexample)))
}

/// Looks for the same failure among inputs generated at smaller sizes.
fn regenerate(
    engine: &Engine,
    search: &StressSearch,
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
        let input = search.generate(worker, seed, size).ok()?.filter(|input| input.len() < failing.input.len())?;
        search.reproduce(worker, input, &failing).filter(|smaller| !smaller.judgement.is_near_miss())
    });
    found.map_or(failing, |(_, smaller)| smaller)
}

/// Edits the input itself. This needs a validator, to check that the edited input is still valid.
fn minimise(
    engine: &Engine,
    search: &StressSearch,
    puzzle: &Puzzle,
    mut failing: FailingInput,
    has_time: &dyn Fn() -> bool,
) -> FailingInput {
    let (true, Ok(text)) = (search.has_validators(), String::from_utf8(failing.input.clone())) else { return failing };
    let mut allowance = TIMEOUTS_ALLOWANCE.max(puzzle.rules.limits.time * FEWEST_TIMEOUTS);
    engine.workers.alone(|worker| {
        shrink::shrink(text, MOST_SHRINK_ATTEMPTS, &mut |candidate| {
            if engine.host.cancel.is_set() || allowance.is_zero() || !has_time() {
                return None;
            }
            engine.progress.step(false);
            let Some(smaller) = search.reproduce(worker, candidate.into(), &failing) else { return Some(false) };
            if smaller.judgement.verdict() == Verdict::Tle {
                allowance = allowance.saturating_sub(puzzle.rules.limits.time);
            }
            // A case that only just times out might pass in another run.
            let is_sure = !smaller.judgement.is_near_miss();
            if is_sure {
                failing = smaller;
            }
            Some(is_sure)
        })
    });
    failing
}
