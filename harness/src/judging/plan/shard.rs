//! Splitting a plan among machines.

use super::Plan;
use crate::files::Fingerprint;
use crate::model::error::{Error, Result};
use crate::model::puzzle::Puzzle;
use crate::model::report::Shard;

impl Plan {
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
    let helpers = puzzle.helper_sources();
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
