//! Searches for an input on which a solution fails, makes it small, and saves it as a case.

use std::time::{Duration, Instant};

use super::report::{Counterexample, Coverage, Round};
use super::search::{FailingInput, SearchEnd, StressSearch};
use super::sizes::Bounds;
use crate::engine::Engine;
use crate::error::Result;
use crate::puzzle::Puzzle;
use crate::scoring::Verdict;
use crate::search::shrink::{self, Ending};
use crate::search::{Consensus, FoundCase, Generators};
use crate::spec::Spec;

/// How many inputs are generated at each smaller size.
const SEEDS_PER_SIZE: u64 = 30;

/// Shrinking is limited by the number of attempts and of timeouts, so that it gives the same result on any machine.
/// Only slow programs reach the deadline.
const LEAST_SHRINK_TIME: Duration = Duration::from_secs(60);
const EXTREME_SHRINK_TIME: Duration = Duration::from_secs(15);
const MOST_SHRINK_ATTEMPTS: usize = 10_000;
const TIMEOUTS_ALLOWANCE: Duration = Duration::from_secs(30);
const FEWEST_TIMEOUTS: u32 = 10;

pub enum Finding {
    Failure(Box<Counterexample>),
    Nothing(Coverage),
}

pub fn find(engine: &Engine, consensus: &Consensus, generators: &Generators, bounds: Bounds) -> Result<Finding> {
    let (puzzle, search) = (consensus.evaluator.puzzle, StressSearch::new(engine, consensus, generators, bounds));
    let (round, first) = match search.run()? {
        SearchEnd::Found(round, failing) => (round, *failing),
        SearchEnd::Exhausted(coverage) => {
            return Ok(Finding::Nothing(Coverage { has_sizes: search.has_sizes(), ..coverage }));
        }
    };
    let (first_length, is_extreme) = (first.input.len(), bounds.size.is_some());
    engine.progress.begin("shrinking", None);
    let time =
        if is_extreme { Some(EXTREME_SHRINK_TIME) } else { bounds.duration.map(|time| time.max(LEAST_SHRINK_TIME)) };
    let deadline = time.map(|time| Instant::now() + time);
    let has_time = || deadline.is_none_or(|deadline| Instant::now() < deadline);
    // A spec shrinks an input in fewer runs than it takes to try other seeds.
    let smaller = if generators.generating_spec().is_some() {
        first
    } else {
        regenerate(engine, &search, first, round, &has_time)
    };
    // An extreme input that takes too long is useful because it is large.
    let (failing, shrinking) = if is_extreme && smaller.judgement.verdict() != Verdict::Re {
        (smaller, Ending::Finished)
    } else {
        minimise(engine, &search, puzzle, generators.spec.as_ref(), smaller, &has_time)
    };
    let found = FoundCase { by: "stress", input: &failing.input, answer: failing.answer.as_deref() };
    // Nothing is written into a package, and an input from a guess may not be valid.
    let is_in_cache = !super::guessing::can_save(engine, puzzle) || generators.is_guessed();
    let (case, is_new) =
        if is_in_cache { (found.keep_in_cache(engine)?, true) } else { found.save(puzzle, &engine.places)? };
    let also_fails = consensus.stored_failures.get(&failing.solution).map(|failure| failure.case.name.clone());
    let (length, FailingInput { solution, judgement, author, .. }) = (failing.input.len(), failing);
    let disagreement = consensus.disagreement(engine, (solution, judgement), author, &case);
    let is_undecided = disagreement.against.is_some()
        && case.answer.is_none()
        && !author.is_some_and(|author| consensus.is_reference(author));
    Ok(Finding::Failure(Box::new(Counterexample {
        disagreement,
        round,
        first_length,
        length,
        shrinking,
        is_extreme,
        needs_debug: false,
        is_in_cache,
        is_undecided,
        case,
        is_new,
        also_fails,
    })))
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

/// Edits the input itself. This needs a spec or a validator, to check that the edited input is still valid.
fn minimise(
    engine: &Engine,
    search: &StressSearch,
    puzzle: &Puzzle,
    spec: Option<&Spec>,
    mut failing: FailingInput,
    has_time: &dyn Fn() -> bool,
) -> (FailingInput, Ending) {
    let input = failing.input.clone();
    let mut allowance = TIMEOUTS_ALLOWANCE.max(puzzle.rules.limits.time * FEWEST_TIMEOUTS);
    let ending = engine.workers.alone(|worker| {
        shrink::shrink_input(&input, spec, search.has_validators(), MOST_SHRINK_ATTEMPTS, &mut |candidate| {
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
    (failing, ending)
}
