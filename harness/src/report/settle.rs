//! Computes each solution's verdict and score from its cases' results, and whether the run was as expected.

use std::collections::HashSet;

use super::{CaseResult, ChangeKind, GroupReport, Report, SolutionReport};
use crate::scoring::{CaseGrade, ExpectRule, Expectation, Grade, Grades, Score, Scoring, Verdict};

impl Report {
    pub fn settle(&mut self) {
        for solution in &mut self.solutions {
            let puzzle = self.puzzles.iter().find(|puzzle| puzzle.name == solution.puzzle);
            let scoring = puzzle.and_then(|puzzle| puzzle.scoring.as_deref());
            let is_complete = self.shard.is_none() && !puzzle.is_some_and(|puzzle| puzzle.partial);
            if !self.run_all {
                solution.skip_unneeded(scoring);
            }
            if self.shard.is_none() {
                self.warnings.extend(solution.allow_later_failures());
            }
            solution.settle(is_complete);
            let Some(scoring) = scoring else { continue };
            solution.settle_score(scoring, is_complete);
            self.warnings.extend(solution.shortfall(scoring).filter(|_| is_complete));
        }
        if self.is_against() {
            self.mark_old_failures();
        }
        self.ok = !self.interrupted
            && !self.could_not_judge()
            && self.declines().next().is_none()
            && !self.solutions.iter().any(SolutionReport::has_new_failure);
    }

    fn mark_old_failures(&mut self) {
        let changes = self.baseline.iter().flatten().filter(|change| change.kind == ChangeKind::StillFailing);
        let old: HashSet<_> = changes.map(|change| (&change.puzzle, &change.solution, change.case.as_ref())).collect();
        for SolutionReport { puzzle, solution, cases, was_unmet, .. } in &mut self.solutions {
            *was_unmet = old.contains(&(puzzle, solution, None));
            for result in cases {
                result.is_old_failure =
                    result.verdict != Verdict::Je && old.contains(&(puzzle, solution, Some(&result.case)));
            }
        }
    }
}

impl SolutionReport {
    pub fn case_grades(&self) -> Vec<CaseGrade<'_>> {
        let grades = self.cases.iter().map(|result| CaseGrade {
            case: &result.case,
            grade: Grade { verdict: result.verdict, score: result.score.map(|score| score.0) },
            message: result.message.as_deref(),
        });
        grades.collect()
    }

    /// Marks unneeded cases as skipped even if they were run, so that the report does not depend on the number of jobs
    /// or shards.
    fn skip_unneeded(&mut self, scoring: Option<&Scoring>) {
        let skips = Expectation::new(&self.expect).skips(scoring, &self.case_grades());
        self.unneeded_cases = 0;
        for (result, skip) in self.cases.iter_mut().zip(skips) {
            // The schedule looks for these faults of a case even where it skips the run.
            let is_bad_case = result.verdict == Verdict::NoAns || result.verdict == Verdict::Je && !result.ran;
            if let Some(skip) = skip.filter(|_| !is_bad_case) {
                let skipped = CaseResult::not_run(&result.case, Verdict::Skip, Some(skip.reason()));
                *result = CaseResult { position: result.position, ..skipped };
                self.unneeded_cases += 1;
            }
        }
    }

    /// The legacy Kattis format checks only the first failure. This allows the later ones, and returns a warning.
    fn allow_later_failures(&mut self) -> Option<String> {
        let first = self.cases.iter().find(|result| result.verdict.is_failure())?;
        let later = self.surprises().find(|result| Verdict::REJECTIONS.contains(&result.verdict))?;
        let (first, label, CaseResult { verdict, case, .. }) = (first.verdict, self.label(), later);
        let warning = format!(
            "{label} gets {verdict} on {case}; the legacy format only requires that its first failure is {first}"
        );
        let rule = self.expect.iter_mut().find(|rule| rule.first_decides && rule.required.contains(&first))?;
        *rule = ExpectRule { required: rule.required.clone(), ..ExpectRule::anything() };
        Some(warning)
    }

    fn settle(&mut self, is_complete: bool) {
        let first_failure = self.cases.iter().map(|result| result.verdict).find(|verdict| verdict.is_failure());
        let incomplete = self.cases.is_empty() || self.count(Verdict::Skip) > 0;
        self.verdict = first_failure.unwrap_or(if incomplete { Verdict::Skip } else { Verdict::Ac });
        let surprised = self.surprises().next().is_some();
        self.unmet =
            (is_complete && !surprised).then(|| Expectation::new(&self.expect).unmet(&self.case_grades())).flatten();
        self.ok = !surprised && self.unmet.is_none();
    }

    fn settle_score(&mut self, scoring: &Scoring, is_complete: bool) {
        let grades = if self.verdict == Verdict::Ce {
            let nothing = Grade { verdict: Verdict::Ce, score: (!scoring.is_open_ended()).then_some(0.0) };
            Grades { of_groups: vec![nothing; scoring.groups.len()], ..Grades::default() }
        } else {
            scoring.grade(&self.case_grades(), &mut |args, members| self.grader_results.get(args, members))
        };
        let reports =
            scoring.groups.iter().zip(&grades.of_groups).enumerate().map(|(index, (group, grade))| GroupReport {
                group: group.name.clone(),
                verdict: grade.verdict,
                score: grade.score.map(Score::rounded),
                max_score: group.max_score.map(Score::rounded),
                message: grades.remarks.get(&index).cloned(),
            });
        self.groups = reports.collect();
        (self.score, self.max_score) = self.groups.pop().map_or((None, None), |whole| (whole.score, whole.max_score));

        if let Some(fault) = grades.fault {
            (self.verdict, self.ok, self.message, self.unmet) = (Verdict::Je, false, Some(fault), None);
        } else if self.ok && is_complete {
            self.unmet = Expectation::new(&self.expect).unmet_by_grades(scoring, &grades);
            self.ok = self.unmet.is_none();
        }
    }

    /// A warning for an accepted solution with less than the full score. This is not a failure: a heuristic may be
    /// right on every case and still not be the best.
    fn shortfall(&self, scoring: &Scoring) -> Option<String> {
        if !self.ok || self.expect.iter().all(|rule| rule.full_score != Some(true)) {
            return None;
        }
        let (score, best) = self.score.zip(scoring.best().map(Score))?;
        let warning = format!("{} is labelled as accepted, but scores {score} of {best}", self.label());
        scoring.objective.prefers(best, score).then_some(warning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::{PuzzleReport, Shard};
    use Verdict::{Ac, Ce, Je, NoAns, Re, Skip, Tle, Wa};

    fn report(expected: &[Verdict], verdicts: &[Verdict]) -> Report {
        let cases = verdicts.iter().map(|&verdict| CaseResult::not_run("case", verdict, None)).collect();
        let expect = if expected.is_empty() { Vec::new() } else { vec![ExpectRule::expecting(expected)] };
        let solution = SolutionReport { expect, ..SolutionReport::new("p", "a", cases) };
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
    fn what_follows_three_unexpected_timeouts_is_skipped_unless_all_is_run() {
        let unneeded_cases = |run_all| {
            let mut report = Report { run_all, ..report(&[], &[Tle, Ac, Tle, Tle, Wa, Ac, Je, NoAns]) };
            report.settle();
            report.solutions[0].unneeded_cases
        };
        assert_eq!([false, true].map(unneeded_cases), [2, 0]);
    }

    #[test]
    fn expected_timeouts_do_not_hide_a_wrong_answer() {
        assert_eq!(settled(report(&[Tle], &[Tle, Ac, Tle, Tle, Wa, Ac])), (Tle, false, false));
    }

    #[test]
    fn a_part_of_a_run_need_not_hold_the_expected_failure() {
        let shard = Shard { index: 1, count: 2, ..Shard::default() };
        assert_eq!(settled(Report { shard: Some(shard), ..report(&[Wa], &[Ac]) }), (Ac, true, false));
        let selection = PuzzleReport { name: "p".to_owned(), partial: true, ..PuzzleReport::default() };
        assert_eq!(settled(Report { puzzles: vec![selection], ..report(&[Wa], &[Ac]) }), (Ac, true, false));
    }

    #[test]
    fn an_interrupted_run_is_never_ok() {
        assert_eq!(settled(Report { interrupted: true, ..report(&[], &[Ac]) }), (Ac, false, false));
    }
}
