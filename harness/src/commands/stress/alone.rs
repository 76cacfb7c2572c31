//! What can be found with one solution and a spec: crashes, overflows, and inputs that take too much time or memory.

use std::time::Duration;

use super::counterexample::{Finding, find};
use super::report::{Counterexample, Survival};
use super::sizes::Bounds;
use crate::engine::{Engine, Policy};
use crate::error::Result;
use crate::search::{Consensus, Generators};
use crate::spec::Size;

/// Enough for each order of values and each shape of tree, grid and tests.
const EXTREME_INPUTS: usize = 12;
/// A checked build starts slowly, so it gets fewer of the small inputs.
const SMALL_CHECKED_INPUTS: usize = 150;
const SMALL_CHECKED_TIME: Duration = Duration::from_secs(10);

/// `plain` has the one solution, under the real limits.
pub fn try_extremes(
    engine: &Engine,
    plain: &Consensus,
    generators: &Generators,
    bounds: Bounds,
) -> Result<Result<Survival, Box<Counterexample>>> {
    let (puzzle, (solution, program)) = (plain.evaluator.puzzle, &plain.solutions[0]);
    let extreme = Bounds { runs: Some(EXTREME_INPUTS), duration: None, size: Some(Size::Max), ..bounds };
    let small = Bounds {
        runs: Some(bounds.runs.map_or(SMALL_CHECKED_INPUTS, |runs| runs.min(SMALL_CHECKED_INPUTS))),
        duration: Some(SMALL_CHECKED_TIME),
        ..bounds
    };
    if let Finding::Failure(found) = find(engine, plain, generators, extreme)? {
        return Ok(Err(found));
    }
    let mut survival = Survival { inputs: EXTREME_INPUTS, was_checked: engine.policy.debug };
    if !engine.policy.debug && !program.language.debug.is_empty() {
        match Consensus::set_up(engine, puzzle, [*solution], Policy::checked(engine.policy.for_new_inputs())) {
            Ok(Ok(mut checked)) => {
                // The checks take time and memory, so only the plain build must keep to those limits.
                checked.may_be_slow.push(0);
                for bounds in [small, extreme] {
                    if let Finding::Failure(found) = find(engine, &checked, generators, bounds)? {
                        return Ok(Err(Box::new(Counterexample { needs_debug: true, ..*found })));
                    }
                }
                survival.was_checked = true;
            }
            Ok(Err(error)) => engine.warn(format!("no checked build was tried: {}", error.message)),
            Err(error) if engine.host.cancel.is_set() => return Err(error),
            Err(error) => engine.warn(format!("no checked build was tried: {error}")),
        }
    }
    Ok(Ok(survival))
}
