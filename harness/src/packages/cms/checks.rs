//! task-maker's `@check-` comments, which say what a solution should get on some subtasks.

use crate::error::{Error, Result};
use crate::files;
use crate::puzzle::PuzzleDraft;
use crate::scoring::Verdict::{Mle, Ole, Re, Tle, Wa};
use crate::scoring::{ExpectRule, Group, Score, Verdict};
use crate::text::{MIB, Pattern, escape};

/// The gap must be larger than the margin within which scores count as equal.
const LEAST_PARTIAL_SCORE: f64 = 1e-5;

/// A solution without such comments may get any verdict, unless it is the reference.
pub fn add(puzzle: &mut PuzzleDraft, subtasks: &[Group]) -> Result<()> {
    for solution in &mut puzzle.solutions {
        let text = files::read_string(&solution.source.path, MIB).unwrap_or_default();
        let invalid = |cause: String| Error::invalid(&solution.source.path, escape::line(cause));
        for (kind, patterns) in text.lines().filter_map(|line| line.split_once("@check-")?.1.split_once(':')) {
            for pattern in patterns.split_whitespace().filter(|word| !["*/", "*)", "}"].contains(word)) {
                let glob = Pattern::new(pattern);
                let named = Vec::from_iter(subtasks.iter().filter(|group| glob.matches(&group.name)));
                if named.is_empty() {
                    let (kind, pattern) = (escape::line(kind), escape::line(pattern));
                    solution.fault =
                        Some(format!("@check-{kind} names `{pattern}`, which is not a subtask; correct or remove it"));
                }
                for group in named {
                    let rules = rules(kind, group).ok_or_else(|| invalid(format!("there is no @check-{kind}")))?;
                    solution.expect.extend(rules);
                }
            }
        }
        let must_pass =
            |subtask: &Group| solution.expect.iter().any(|rule| rules("accepted", subtask) == Some(vec![rule.clone()]));
        let must_pass_all =
            solution.expect.iter().all(|rule| !rule.requires_imperfect_result()) && subtasks.iter().all(must_pass);
        if must_pass_all || puzzle.authoring.reference.as_ref() == Some(&solution.name) {
            solution.expect.clear();
        } else if solution.expect.is_empty() {
            solution.expect.push(ExpectRule::unlabelled());
        }
    }
    Ok(())
}

fn rules(kind: &str, group: &Group) -> Option<Vec<ExpectRule>> {
    let cases = Some(format!("{{{}}}", Vec::from_iter(group.cases()).join(",")));
    let requiring = |required: &[Verdict]| ExpectRule {
        cases: cases.clone(),
        required: required.to_vec(),
        ..ExpectRule::anything()
    };
    let points = group.max_score.unwrap_or(0.0);
    let scoring = |least: f64, most: f64| {
        let cases = Some(group.name.clone()).filter(|name| !name.is_empty());
        ExpectRule { cases, score: Some([Score(least.min(most)), Score(most)]), ..ExpectRule::anything() }
    };
    Some(match kind {
        "accepted" => vec![ExpectRule { cases, ..ExpectRule::accepted() }],
        "partial-score" => {
            vec![
                ExpectRule { cases: cases.clone(), ..ExpectRule::expecting(&[Wa]) },
                scoring(LEAST_PARTIAL_SCORE, points),
            ]
        }
        "zero" => vec![requiring(&Verdict::REJECTIONS), scoring(0.0, 0.0)],
        "wrong-answer" => vec![requiring(&[Wa])],
        "time-limit-exceeded" | "wall-time-limit-exceeded" => vec![requiring(&[Tle])],
        "memory-limit-exceeded" => vec![requiring(&[Mle])],
        "runtime-error" => vec![requiring(&[Re, Ole])],
        _ => return None,
    })
}
