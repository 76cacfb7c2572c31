//! From cases' results to the verdicts of solutions, and to whether a run is as expected.

use super::expectation::Expectation;
use super::report::{CaseResult, Report, SolutionReport, TIMEOUTS_BEFORE_SKIPPING};
use super::verdict::Verdict;

impl Report {
    /// Works out every verdict and `ok` from the cases' results.
    pub fn settle(&mut self) {
        for solution in &mut self.solutions {
            if !self.run_all && !Expectation::new(&solution.expect).needs_every_case() {
                solution.skip_after_timeouts();
            }
            let partial = self.puzzles.iter().any(|puzzle| puzzle.name == solution.puzzle && puzzle.partial);
            solution.settle(!partial && self.shard.is_none());
        }
        self.ok = !self.interrupted
            && !self.could_not_judge()
            && self.slowdowns() == 0
            && self.solutions.iter().all(|solution| solution.ok);
    }
}

impl SolutionReport {
    /// Skips whatever follows the last tolerated timeout, even if it happened to be run, so that
    /// the report is the same at any job count and in any number of shards.
    fn skip_after_timeouts(&mut self) {
        let mut timeouts = self.cases.iter().enumerate().filter(|(_, result)| result.verdict == Verdict::Tle);
        let Some((last, _)) = timeouts.nth(TIMEOUTS_BEFORE_SKIPPING - 1) else { return };
        let reason = format!("after {TIMEOUTS_BEFORE_SKIPPING} timeouts; --run-all runs every case");
        for result in &mut self.cases[last + 1..] {
            let skipped = CaseResult::not_run(&result.case, Verdict::Skip, Some(reason.clone()));
            *result = CaseResult { position: result.position, ..skipped };
        }
    }

    fn settle(&mut self, complete: bool) {
        let first_failure = self.cases.iter().map(|result| result.verdict).find(|verdict| verdict.is_failure());
        let incomplete = self.cases.is_empty() || self.count(Verdict::Skip) > 0;
        self.verdict = first_failure.unwrap_or(if incomplete { Verdict::Skip } else { Verdict::Ac });
        let surprised = self.surprises().next().is_some();
        self.unmet = (complete && !surprised).then(|| Expectation::new(&self.expect).unmet(&self.cases)).flatten();
        self.ok = !surprised && self.unmet.is_none();
    }
}
