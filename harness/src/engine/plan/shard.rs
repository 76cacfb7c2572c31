//! Splitting a plan among machines.

use std::collections::BTreeMap;

use super::{Plan, case_digest};
use crate::cache::Digest;
use crate::error::{Error, Result};
use crate::puzzle::Puzzle;
use crate::report::Shard;

impl Plan {
    /// Keeps every `count`th case, counting across the puzzles, with all its solutions.
    pub fn take_shard(&mut self, index: usize, count: usize, run_all: bool, repeat: Option<u32>) -> Result<()> {
        let mut plan = Digest::default();
        plan.add_value((run_all, repeat));
        let mut scoring = BTreeMap::new();
        let mut turns = (1..=count).cycle();
        for selected in &mut self.puzzles {
            let puzzle = &mut selected.puzzle;
            let name = &puzzle.name;
            if puzzle.inference.is_some() {
                return Err(Error::message(format!(
                    "the time limit of {name} is inferred, so shards could disagree on it; give --time-limit"
                )));
            }
            if puzzle.rules.group_grader.is_some() {
                return Err(Error::message(format!(
                    "{name} has a custom grader, which `merge` could not run, so it cannot be judged with --shard"
                )));
            }
            add_puzzle(&mut plan, puzzle);
            scoring.extend(puzzle.scoring.as_deref().map(|own| (puzzle.name.clone(), own.clone())));
            let (ours, theirs): (Vec<_>, Vec<_>) =
                (0..).zip(std::mem::take(&mut puzzle.cases)).partition(|_| turns.next() == Some(index));
            let (positions, cases) = ours.into_iter().unzip();
            (selected.positions, puzzle.cases) = (Some(positions), cases);
            selected.cases_in_other_shards = theirs.into_iter().map(|(_, case)| case.name).collect();
        }
        self.shard = Some(Shard { index, count, plan: plan.finish(), scoring, ..Shard::default() });
        Ok(())
    }
}

/// Adds the selection, with the cases of every shard, to the digest. The programs are added after they are built.
fn add_puzzle(plan: &mut Digest, puzzle: &Puzzle) {
    plan.add(&puzzle.name).add_json(&puzzle.scoring.as_deref());
    for solution in &puzzle.solutions {
        plan.add(&solution.name).add_json(&solution.expect);
    }
    for case in &puzzle.cases {
        // A file that cannot be read is JE in whichever shard needs it.
        plan.add(&case.name).add(case_digest(case).unwrap_or_default());
    }
}
