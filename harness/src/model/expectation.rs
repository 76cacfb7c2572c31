//! What a solution is meant to get, which is separate from what it gets.

use serde::{Deserialize, Serialize};

use super::names::Pattern;
use super::report::CaseResult;
use super::verdict::Verdict;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    /// A pattern for the cases that the rule is about; all of them when absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cases: Option<String>,
    /// Every case gets one of these.
    pub permitted: Vec<Verdict>,
    /// Unless this is empty, some case gets one of these.
    pub required: Vec<Verdict>,
    /// Some case's checker message holds this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

impl Rule {
    /// Some case gets one of `verdicts`, and the rest are AC.
    pub fn expecting(verdicts: &[Verdict]) -> Self {
        Self::permitting(verdicts, verdicts)
    }

    /// AC is permitted too.
    pub fn permitting(others: &[Verdict], required: &[Verdict]) -> Self {
        let mut permitted = [&[Verdict::Ac], others].concat();
        permitted.sort();
        permitted.dedup();
        Self { cases: None, permitted, required: required.to_vec(), message: None }
    }
}

/// A solution's rules, ready to be applied. With no rules, every case must be AC.
pub struct Expectation<'a>(Vec<(&'a Rule, Option<Pattern>)>);

impl<'a> Expectation<'a> {
    pub fn new(rules: &'a [Rule]) -> Self {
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

    /// Whether some requirement could be met only by cases that come after permitted timeouts.
    pub fn needs_every_case(&self) -> bool {
        let allows_timeouts =
            self.0.iter().all(|(rule, scope)| scope.is_some() || rule.permitted.contains(&Verdict::Tle));
        let is_open = |rule: &Rule| {
            rule.message.is_some()
                || !rule.required.is_empty() && (rule.cases.is_some() || !rule.required.contains(&Verdict::Tle))
        };
        allows_timeouts && self.0.iter().any(|(rule, _)| is_open(rule))
    }

    /// The first requirement that `results` fail. One that a skipped case might have met is left open.
    pub fn unmet(&self, results: &[CaseResult]) -> Option<String> {
        self.0.iter().find_map(|(rule, scope)| {
            let results: Vec<_> = results.iter().filter(|result| in_scope(scope, &result.case)).collect();
            if results.is_empty() || results.iter().any(|result| result.verdict == Verdict::Skip) {
                return None;
            }
            let place = rule.cases.as_ref().map_or("some case".to_owned(), |cases| format!("some case of {cases}"));
            if !rule.required.is_empty() && !results.iter().any(|result| rule.required.contains(&result.verdict)) {
                let all_passed = results.iter().all(|result| result.verdict == Verdict::Ac);
                let outcome =
                    if all_passed { "every case passed: the cases are too weak to catch it" } else { "none got it" };
                return Some(format!("expected {} on {place}, but {outcome}", Verdict::any_of(&rule.required)));
            }
            let text = rule.message.as_deref()?;
            let said =
                results.iter().any(|result| result.message.as_ref().is_some_and(|message| message.contains(text)));
            (!said).then(|| format!("expected the checker to say `{text}` on {place}, but it never did"))
        })
    }
}

fn in_scope(scope: &Option<Pattern>, case: &str) -> bool {
    scope.as_ref().is_none_or(|pattern| pattern.covers(case))
}
