//! Searches for an input on which a solution fails, makes it small, and saves it as a case.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::search::{FailingInput, Round, Search, SearchEnd};
use crate::engine::Engine;
use crate::error::Result;
use crate::puzzle::{Case, Puzzle};
use crate::scoring::verdict::Verdict;
use crate::search::consensus::{CompileError, Consensus, Disagreement, Setup};
use crate::search::found_cases::FoundCase;
use crate::search::generators::Generators;
use crate::search::shrink;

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
    NoFailure {
        coverage: Coverage,
        solutions: usize,
        elapsed: Duration,
    },
    /// No generated input showed a failure, or there was no solution left to give the answers.
    FailsStoredCase(Box<Disagreement>),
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
    /// The rounds that were not played because the generator printed nothing.
    pub empty_inputs: usize,
    /// The digest of the first input that was compared.
    pub first_input: Option<u64>,
    pub inputs_differ: bool,
    /// Some input that was compared was more than white space.
    pub has_input: bool,
    /// The same for the answers, where they are compared as text.
    pub has_answer: bool,
    /// The solution that the command line names was compared in no round.
    pub misses_named_solution: bool,
    /// By solution.
    pub absences: BTreeMap<String, Absence>,
    /// By solution, the rounds in which it was wrong, as `expect` allows.
    pub excused_answers: BTreeMap<String, usize>,
}

/// Why rounds without a failure show nothing.
#[derive(Clone, Copy)]
pub enum NothingCompared {
    EmptyInputs,
    OneSolution,
    NoTwoOutputs,
    SameInput,
    EmptyOutputs,
    NamedSolution,
}

impl Coverage {
    pub fn why_nothing_compared(&self, solutions: usize) -> Option<NothingCompared> {
        match self.rounds_compared {
            0 if self.rounds > 0 && self.empty_inputs == self.rounds => Some(NothingCompared::EmptyInputs),
            0 if solutions == 1 && self.absences.is_empty() => Some(NothingCompared::OneSolution),
            0 => Some(NothingCompared::NoTwoOutputs),
            _ if !self.has_input => Some(NothingCompared::EmptyInputs),
            _ if self.rounds > 1 && !self.inputs_differ => Some(NothingCompared::SameInput),
            _ if !self.has_answer => Some(NothingCompared::EmptyOutputs),
            _ if self.misses_named_solution => Some(NothingCompared::NamedSolution),
            _ => None,
        }
    }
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
    /// A stored case that the solution fails too, which is why its output was not the answer.
    pub also_fails: Option<String>,
}

pub fn stress(engine: &Engine, puzzle: &Puzzle, bounds: Bounds) -> Result<StressResult> {
    let generators = Generators::build(engine, puzzle)?;
    let mut consensus = match Consensus::set_up(engine, puzzle)? {
        Setup::Built(consensus) => consensus,
        Setup::DoesNotCompile(error) => return Ok(StressResult::DoesNotCompile(error)),
    };
    consensus.try_on_stored_cases(engine, &consensus.trusted(), &puzzle.cases)?;
    let stored_failure = || consensus.first_stored_failure(engine).map(Box::new).map(StressResult::FailsStoredCase);
    if let Some(failure) = stored_failure().filter(|_| consensus.trusted().is_empty()) {
        return Ok(failure);
    }
    let search = Search::new(engine, &consensus, &generators, bounds);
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
    let FailingInput { input, solution, judgement, author, .. } = failing;
    let disagreement = consensus.disagreement(engine, (solution, judgement), author, &case);
    Ok(StressResult::Found(Box::new(Counterexample {
        disagreement,
        round,
        first_length,
        length: input.len(),
        case,
        is_new,
        also_fails,
    })))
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
        let input = search.generate(worker, seed, size).ok()?.filter(|input| input.len() < failing.input.len())?;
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
