//! From cases' results to the verdicts of solutions, and to whether a run is as expected.

use super::expectation::Expectation;
use super::report::{CaseResult, Report, SolutionReport, TIMEOUTS_BEFORE_SKIPPING};
use super::verdict::Verdict;

impl Report {
    /// Works out every verdict and `ok` from the cases' results.
    pub fn settle(&mut self) {
        for solution in &mut self.solutions {
            let first_unseen = solution.cases.len() - solution.unseen_after_timeouts(self.run_all);
            solution.skip_from(first_unseen);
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
    /// How many cases follow the last timeout that is tolerated.
    pub fn unseen_after_timeouts(&self, run_all: bool) -> usize {
        if run_all || Expectation::new(&self.expect).needs_every_case() {
            return 0;
        }
        let mut timeouts = self.cases.iter().enumerate().filter(|(_, result)| result.verdict == Verdict::Tle);
        timeouts.nth(TIMEOUTS_BEFORE_SKIPPING - 1).map_or(0, |(last, _)| self.cases.len() - last - 1)
    }

    /// Even cases that happened to be run are skipped, so that the report is the same at any job count
    /// and in any number of shards.
    fn skip_from(&mut self, first: usize) {
        let reason = format!("after {TIMEOUTS_BEFORE_SKIPPING} timeouts; --run-all runs every case");
        for result in &mut self.cases[first..] {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::expectation::Rule;
    use crate::model::report::{PuzzleReport, Shard};
    use Verdict::{Ac, Ce, Je, NoAns, Re, Skip, Tle, Wa};

    fn report(expected: &[Verdict], verdicts: &[Verdict]) -> Report {
        let solution = SolutionReport {
            puzzle: "p".to_owned(),
            solution: "a".to_owned(),
            verdict: Skip,
            ok: false,
            path: String::new(),
            message: None,
            expect: if expected.is_empty() { Vec::new() } else { vec![Rule::expecting(expected)] },
            unmet: None,
            exec: String::new(),
            compiler_warnings: None,
            time_limit_ms: None,
            again: String::new(),
            cases: verdicts.iter().map(|&verdict| CaseResult::not_run("case", verdict, None)).collect(),
        };
        Report { solutions: vec![solution], ..Report::default() }
    }

    /// The solution's verdict, whether the run is as expected, and whether an expected failure is lacking.
    fn settled(mut report: Report) -> (Verdict, bool, bool) {
        report.settle();
        (report.solutions[0].verdict, report.ok, report.solutions[0].unmet.is_some())
    }

    #[test]
    fn the_first_failure_is_the_verdict_and_only_an_expected_one_is_ok() {
        for (expected, verdicts, outcome) in [
            (&[][..], &[Ac, Ac][..], (Ac, true, false)),
            (&[], &[Ac, Re, Wa], (Re, false, false)),
            (&[], &[Ac, Skip], (Skip, true, false)),
            (&[], &[Skip], (Skip, false, false)),
            (&[], &[NoAns], (NoAns, false, false)),
            (&[Wa], &[Ac, Wa], (Wa, true, false)),
            (&[Wa], &[Ac, Ac], (Ac, false, true)),
            (&[Wa], &[Wa, Re], (Wa, false, false)),
            (&[Wa], &[Wa, Je], (Wa, false, false)),
            (&[Ce], &[Ce], (Ce, true, false)),
        ] {
            assert_eq!(settled(report(expected, verdicts)), outcome, "{expected:?} {verdicts:?}");
        }
    }

    #[test]
    fn what_follows_three_timeouts_does_not_count_unless_all_is_run() {
        let run = || report(&[Tle], &[Tle, Ac, Tle, Tle, Wa, Ac]);
        assert_eq!([false, true].map(|run_all| run().solutions[0].unseen_after_timeouts(run_all)), [2, 0]);
        assert_eq!(settled(run()), (Tle, true, false));
        assert_eq!(settled(Report { run_all: true, ..run() }), (Tle, false, false));
    }

    #[test]
    fn a_part_of_a_run_need_not_hold_the_expected_failure() {
        let shard = Shard { index: 1, count: 2, plan: String::new(), files: [].into(), undecided: Vec::new() };
        assert_eq!(settled(Report { shard: Some(shard), ..report(&[Wa], &[Ac]) }), (Ac, true, false));
        let selection = PuzzleReport {
            name: "p".to_owned(),
            title: None,
            time_limit_ms: 1.0,
            time_limit_inferred: false,
            memory_limit_kib: 1,
            check: String::new(),
            input_file: String::new(),
            output_file: String::new(),
            partial: true,
        };
        assert_eq!(settled(Report { puzzles: vec![selection], ..report(&[Wa], &[Ac]) }), (Ac, true, false));
    }

    #[test]
    fn an_interrupted_run_is_never_ok() {
        assert_eq!(settled(Report { interrupted: true, ..report(&[], &[Ac]) }), (Ac, false, false));
    }
}
