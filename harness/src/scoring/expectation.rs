//! What a solution is expected to get, and whether its results meet that expectation.

use serde::{Deserialize, Serialize};

use super::skipping::Skip;
use super::{CaseGrade, Grade, Grades, Score, Scoring, Verdict};
use crate::text::Pattern;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ExpectRule {
    /// A pattern for the cases that the rule applies to. `None` means all cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// Every case must get one of these verdicts.
    pub permitted: Vec<Verdict>,
    /// Some case must get one of these verdicts, unless the list is empty.
    pub required: Vec<Verdict>,
    /// The checker's message for some case must contain this text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// The lowest and highest expected score of the whole puzzle, or of each group that `cases` matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<[Score; 2]>,
    /// The verdict of the whole puzzle must be one of these, unless the list is empty.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub overall: Vec<Verdict>,
    /// If false, the score must be less than the full score. If true, a lower score gets a warning.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub full_score: Option<bool>,
    /// If the first failure has a required verdict, any later failure is only a warning.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub first_decides: bool,
}

impl ExpectRule {
    /// Some case gets one of `verdicts`, and the rest are AC.
    pub fn expecting(verdicts: &[Verdict]) -> Self {
        Self::permitting(verdicts, verdicts)
    }

    /// Permits AC and `others`.
    pub fn permitting(others: &[Verdict], required: &[Verdict]) -> Self {
        let mut permitted = [&[Verdict::Ac], others].concat();
        permitted.sort_unstable();
        permitted.dedup();
        Self { permitted, required: required.to_vec(), ..Self::default() }
    }

    /// Every case must be AC.
    pub fn accepted() -> Self {
        Self::permitting(&[], &[])
    }

    /// A solution that runs may get any verdict.
    pub fn anything() -> Self {
        Self::permitting(&Verdict::REJECTIONS, &[])
    }

    /// Permits any verdict, including CE.
    pub fn unlabelled() -> Self {
        Self::permitting(&[&Verdict::REJECTIONS[..], &[Verdict::Ce]].concat(), &[])
    }

    /// Whether the rule requires a failure or a certain score, and does not only permit one.
    pub fn requires_imperfect_result(&self) -> bool {
        !self.required.is_empty()
            || self.full_score.map_or(self.score.is_some(), |is_full| !is_full)
            || self.overall.iter().any(|verdict| verdict.is_failure())
    }

    /// If the rule expects the full score, makes it permit only AC, even on a sample that has no points.
    pub fn require_ac_for_full_score(&mut self, scoring: &Scoring) {
        let full = scoring.whole().and_then(|whole| whole.max_score).filter(|_| self.cases.is_none());
        if self.score.zip(full).is_some_and(|([least, _], full)| !Score(full).is_above(least)) {
            (self.permitted, self.full_score) = (vec![Verdict::Ac], Some(true));
        }
    }

    /// The expected score, as in `30` or `10 to 60`.
    pub fn score_in_words(&self) -> Option<String> {
        self.score.map(|[least, most]| if least == most { least.to_string() } else { format!("{least} to {most}") })
    }
}

/// A solution's rules, ready to be applied. With no rules, every case must be AC.
pub struct Expectation<'a>(Vec<(&'a ExpectRule, Option<Pattern>)>);

impl<'a> Expectation<'a> {
    pub fn new(rules: &'a [ExpectRule]) -> Self {
        Self(rules.iter().map(|rule| (rule, rule.cases.as_deref().map(Pattern::within_names))).collect())
    }

    pub fn permits(&self, case: &str, verdict: Verdict) -> bool {
        match verdict {
            Verdict::Skip => true,
            Verdict::Je | Verdict::NoAns => false,
            _ if self.0.is_empty() => verdict == Verdict::Ac,
            Verdict::Ce => self.0.iter().any(|(rule, _)| rule.permitted.contains(&verdict)),
            _ => self.0.iter().all(|(rule, scope)| !in_scope(scope, case) || rule.permitted.contains(&verdict)),
        }
    }

    /// For each case, why it need not be run. A case is skipped only if no score depends on it, and if its verdict
    /// could not change whether the solution did as expected.
    ///
    /// More results never take a case off this list, so the schedule, the shards and the report agree.
    pub fn skips(&self, scoring: Option<&Scoring>, results: &[CaseGrade]) -> Vec<Option<Skip>> {
        let no_groups = Scoring::default();
        let scoring = scoring.unwrap_or(&no_groups);
        let mut skips = scoring.skips(results);
        if skips.iter().all(Option::is_none) {
            return skips;
        }
        let ranks = scoring.running_order();
        let mut order = Vec::from_iter(0..results.len());
        order.sort_by_key(|&index| ranks.get(results[index].case));
        for index in order {
            let CaseGrade { case, grade, .. } = results[index];
            skips[index] = skips[index].filter(|&skip| !self.depends_on(case, skip));
            if skips[index].is_none() && !self.permits(case, grade.verdict) {
                // The solution has failed, whatever the later cases give.
                break;
            }
        }
        skips
    }

    /// Whether the case could still break a rule, or be the one that meets it, after the failures that led to `skip`.
    fn depends_on(&self, case: &str, skip: Skip) -> bool {
        let causes: &[Verdict] = if skip == Skip::AfterTimeouts { &[Verdict::Tle] } else { &Verdict::REJECTIONS };
        let could_break = |rule: &ExpectRule| {
            !rule.first_decides && Verdict::REJECTIONS.iter().any(|verdict| !rule.permitted.contains(verdict))
        };
        let could_be_unmet = |rule: &ExpectRule| {
            let leaves_it_unmet = |cause: &Verdict| !rule.required.contains(cause) && rule.permitted.contains(cause);
            rule.message.is_some()
                || !rule.required.is_empty() && (rule.cases.is_some() || causes.iter().any(leaves_it_unmet))
        };
        let mut rules = self.0.iter().filter(|(_, scope)| in_scope(scope, case));
        self.0.is_empty() || rules.any(|(rule, _)| could_break(rule) || could_be_unmet(rule))
    }

    /// The first requirement that the groups' grades fail, unless it depends on a skipped case.
    pub fn unmet_by_grades(&self, scoring: &Scoring, grades: &Grades) -> Option<String> {
        let whole = grades.of_whole();
        self.0.iter().find_map(|(rule, scope)| {
            if whole == Grade::UNKNOWN {
                return None;
            } else if !rule.overall.is_empty() && !rule.overall.contains(&whole.verdict) {
                let expected = Verdict::any_of(&rule.overall);
                return Some(format!("expected the overall verdict {expected}, but it is {}", whole.verdict));
            } else if rule.full_score == Some(false)
                && let Some((best, score)) = scoring.best().zip(whole.score)
                && !scoring.objective.prefers(Score(best), Score(score))
            {
                return Some(format!("expected less than the full score, but it has all {}", Score(best)));
            }
            let (range, expected) = rule.score.zip(rule.score_in_words())?;
            let Some(pattern) = scope else {
                return miss(range, whole).map(|got| format!("expected a score of {expected}, but {got}"));
            };
            let mut named =
                scoring.groups.iter().zip(&grades.of_groups).filter(|(group, _)| pattern.matches(&group.name));
            if named.clone().next().is_none() {
                let cases = rule.cases.as_ref()?;
                return Some(format!("expected a score of {expected} on {cases}, which is not a group"));
            }
            named.find_map(|(group, &grade)| {
                Some(format!("expected a score of {expected} on {}, but {}", group.name, miss(range, grade)?))
            })
        })
    }

    /// The first requirement that `results` fail, unless a skipped case might have met it.
    pub fn unmet(&self, results: &[CaseGrade]) -> Option<String> {
        self.0.iter().find_map(|(rule, scope)| {
            let results: Vec<_> = results.iter().filter(|result| in_scope(scope, result.case)).collect();
            if results.is_empty() || results.iter().any(|result| result.grade.verdict == Verdict::Skip) {
                return None;
            }
            let target = rule.cases.as_ref().map_or("some case".to_owned(), |cases| format!("some case of {cases}"));
            if !rule.required.is_empty() && !results.iter().any(|result| rule.required.contains(&result.grade.verdict))
            {
                let all_passed = results.iter().all(|result| result.grade.verdict == Verdict::Ac);
                let outcome =
                    if all_passed { "every case passed: the cases are too weak to catch it" } else { "none got it" };
                return Some(format!("expected {} on {target}, but {outcome}", Verdict::any_of(&rule.required)));
            }
            let text = rule.message.as_deref()?;
            let said = results.iter().any(|result| result.message.is_some_and(|message| message.contains(text)));
            (!said).then(|| format!("expected the checker to say `{text}` on {target}, but it never did"))
        })
    }
}

/// Describes the grade's score, if it is missing or outside the range.
fn miss([least, most]: [Score; 2], grade: Grade) -> Option<String> {
    match grade.score.map(Score) {
        Some(score) => (least.is_above(score) || score.is_above(most)).then(|| format!("it scores {score}")),
        None => Some("it has no score, because a case failed".to_owned()),
    }
}

fn in_scope(scope: &Option<Pattern>, case: &str) -> bool {
    scope.as_ref().is_none_or(|pattern| pattern.covers(case))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Verdict::{Ac, Ce, Je, NoAns, Re, Skip, Tle, Wa};

    fn on(cases: &str, rule: ExpectRule) -> ExpectRule {
        ExpectRule { cases: Some(cases.to_owned()), ..rule }
    }

    fn unmet(rules: &[ExpectRule], results: &[(&str, Verdict, &str)]) -> Option<String> {
        let results = results.iter().map(|&(case, verdict, message)| CaseGrade {
            case,
            grade: Grade { verdict, score: None },
            message: Some(message),
        });
        Expectation::new(rules).unmet(&Vec::from_iter(results))
    }

    #[test]
    fn every_rule_that_covers_a_case_must_permit_its_verdict() {
        let permitted = |rules: &[ExpectRule], case| {
            let all = [Ac, Wa, Tle, Re, Ce, NoAns, Je, Skip].into_iter();
            Vec::from_iter(all.filter(|&verdict| Expectation::new(rules).permits(case, verdict)))
        };
        assert_eq!(permitted(&[], "1"), [Ac, Skip]);
        assert_eq!(permitted(&[ExpectRule::expecting(&[Ce, Je, NoAns])], "1"), [Ac, Ce, Skip]);
        let rules = [ExpectRule::expecting(&[Wa, Tle]), on("sample", ExpectRule::permitting(&[Wa, Re], &[]))];
        assert_eq!(permitted(&rules, "secret/1"), [Ac, Wa, Tle, Skip]);
        assert_eq!(permitted(&rules, "sample/1"), [Ac, Wa, Skip]);
    }

    #[test]
    fn a_requirement_is_met_only_within_its_cases() {
        let rules = [on("large", ExpectRule::expecting(&[Tle]))];
        assert_eq!(unmet(&rules, &[("small/1", Ac, ""), ("large/1", Tle, "")]), None);
        assert!(unmet(&rules, &[("small/1", Tle, ""), ("large/1", Ac, "")]).unwrap().contains("some case of large"));
        assert_eq!(unmet(&rules, &[("large/1", Ac, ""), ("large/2", Skip, "")]), None);
    }

    #[test]
    fn a_required_message_must_be_said() {
        let rules = [ExpectRule { message: Some("cycle".to_owned()), ..ExpectRule::expecting(&[Wa]) }];
        assert_eq!(unmet(&rules, &[("1", Wa, "it has a cycle")]), None);
        assert!(unmet(&rules, &[("1", Wa, "too long")]).unwrap().contains("`cycle`"));
    }

    /// The indexes of the skipped cases. In `verdicts`, a case that is not yet judged is SKIP.
    fn skipped(rules: &[ExpectRule], verdicts: &[Verdict]) -> Vec<usize> {
        let results = verdicts.iter().map(|&verdict| CaseGrade {
            case: "large/1",
            grade: Grade { verdict, score: None },
            message: None,
        });
        let skips = Expectation::new(rules).skips(None, &Vec::from_iter(results));
        (0..verdicts.len()).filter(|&index| skips[index].is_some()).collect()
    }

    #[test]
    fn cases_after_three_timeouts_are_skipped_once_the_solution_has_failed() {
        assert_eq!(skipped(&[], &[Tle, Tle, Skip, Skip]), [0; 0]);
        assert_eq!(skipped(&[], &[Tle, Skip, Tle, Tle, Skip, Tle]), [4, 5]);
        assert_eq!(skipped(&[ExpectRule::expecting(&[Tle])], &[Tle, Tle, Tle, Skip, Wa, Skip]), [5]);
    }

    #[test]
    fn permitted_timeouts_skip_only_cases_that_cannot_matter() {
        let skips_the_rest = |rule| skipped(&[rule], &[Tle, Tle, Tle, Skip]) == [3];
        assert!(skips_the_rest(ExpectRule::anything()));
        assert!(skips_the_rest(ExpectRule { first_decides: true, ..ExpectRule::expecting(&[Tle]) }));
        assert!(!skips_the_rest(ExpectRule::expecting(&[Tle])));
        assert!(!skips_the_rest(ExpectRule { required: vec![Re], ..ExpectRule::anything() }));
        assert!(!skips_the_rest(on("large", ExpectRule { required: vec![Tle], ..ExpectRule::anything() })));
    }
}
