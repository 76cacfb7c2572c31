//! What a submission's folder and submissions.yaml expect of it.

use serde_json::{Value, json};

use crate::config::yaml;
use crate::puzzle::Solution;
use crate::scoring::{ExpectRule, Score, Verdict};
use crate::text::escape;

/// The keys of submissions.yaml that are not patterns for cases.
pub const KEYS: [&str; 9] = [
    "language",
    "entrypoint",
    "authors",
    "model_solution",
    "permitted",
    "required",
    "score",
    "message",
    "use_for_time_limit",
];

/// The rules of each standard folder, in the syntax of submissions.yaml.
pub fn folder_defaults(legacy: bool) -> Value {
    let mut folders = json!({
        "accepted": { "permitted": "AC" },
        "rejected": { "required": "RTE TLE WA" },
        "wrong_answer": { "permitted": "AC WA", "required": "WA" },
        "time_limit_exceeded": { "permitted": "AC TLE", "required": "TLE" },
        "run_time_error": { "permitted": "AC RTE", "required": "RTE" },
        "brute_force": { "permitted": "AC RTE TLE", "required": "RTE TLE" },
        "partially_accepted": {},
        // DOMjudge adds these folders.
        "compiler_error": { "permitted": "AC CE", "required": "CE", "use_for_time_limit": false },
        "no_output": { "permitted": "AC WA", "required": "WA", "use_for_time_limit": false },
        "output_limit": { "permitted": "AC RTE", "required": "RTE", "use_for_time_limit": false },
    });
    if legacy {
        folders["wrong_answer"]["use_for_time_limit"] = false.into();
        folders["time_limit_exceeded"]["permitted"] = "AC WA TLE".into();
        folders["run_time_error"]["permitted"] = Value::Null;
    }
    folders
}

pub fn expect(solution: &mut Solution, matching: &[&Value]) -> Result<(), String> {
    for keys in matching {
        let groups = yaml::entries(keys).filter(|(key, _)| !KEYS.contains(&key.as_str()));
        for (cases, keys) in [(None, *keys)].into_iter().chain(groups.map(|(cases, keys)| (Some(cases.clone()), keys)))
        {
            if !keys.is_object() {
                return Err(format!("unknown key `{}`", cases.unwrap_or_default()));
            }
            add_rule(solution, cases, keys)?;
        }
    }
    if solution.expect.is_empty() {
        solution.expect.push(ExpectRule::anything());
    } else if solution.expect.iter().all(|rule| *rule == ExpectRule::accepted()) {
        solution.expect.clear();
    }
    Ok(())
}

fn add_rule(solution: &mut Solution, cases: Option<String>, keys: &Value) -> Result<(), String> {
    let anything = ExpectRule::anything();
    let mut rule = ExpectRule {
        permitted: verdicts(&keys["permitted"])?.unwrap_or_else(|| anything.permitted.clone()),
        required: verdicts(&keys["required"])?.unwrap_or_default(),
        message: keys["message"].as_str().map(escape::line),
        score: score_range(&keys["score"])?,
        ..ExpectRule::default()
    };
    let for_time_limit = &keys["use_for_time_limit"];
    if for_time_limit == "lower" {
        rule.permitted.retain(|&verdict| verdict != Verdict::Tle);
    } else if for_time_limit == "upper" {
        rule.required = vec![Verdict::Tle];
    }
    if !rule.permitted.contains(&Verdict::Tle) && yaml::truth(for_time_limit) != Some(false) {
        solution.sets_time_limit.push(cases.clone().unwrap_or_else(|| "*".to_owned()));
    }
    if rule != anything {
        solution.expect.push(ExpectRule { cases, ..rule });
    }
    Ok(())
}

/// Adds the rule that a folder implies in a scored package. A legacy folder names the overall verdict.
pub fn expect_of_score(solution: &mut Solution, folder: &str, legacy: bool) {
    let with_overall = |overall: &[Verdict]| ExpectRule { overall: overall.to_vec(), ..ExpectRule::anything() };
    let rule = match folder {
        "accepted" if legacy => {
            ExpectRule { full_score: Some(true), permitted: vec![Verdict::Ac], ..with_overall(&[Verdict::Ac]) }
        }
        "accepted" if solution.expect.is_empty() => ExpectRule { full_score: Some(true), ..ExpectRule::accepted() },
        _ if !legacy => return,
        "partially_accepted" => ExpectRule { full_score: Some(false), ..with_overall(&[Verdict::Ac]) },
        "wrong_answer" => with_overall(&[Verdict::Wa]),
        "time_limit_exceeded" => with_overall(&[Verdict::Tle]),
        "run_time_error" => with_overall(&[Verdict::Re, Verdict::Mle, Verdict::Ole]),
        _ => return,
    };
    solution.expect.retain(|rule| rule.cases.is_some() || rule.score.is_some() || rule.message.is_some());
    solution.expect.push(rule);
}

fn score_range(value: &Value) -> Result<Option<[Score; 2]>, String> {
    let Some(words) = yaml::words(value) else { return Ok(None) };
    match Vec::from_iter(words.iter().map(|word| word.parse::<f64>().ok().filter(|end| end.is_finite())))[..] {
        [Some(score)] => Ok(Some([Score(score); 2])),
        [Some(least), Some(most)] if least <= most => Ok(Some([Score(least), Score(most)])),
        _ => Err(format!("`score` is a number, or two with the lower first, not {value}")),
    }
}

fn verdicts(value: &Value) -> Result<Option<Vec<Verdict>>, String> {
    let ours = |name: &String| match name.as_str() {
        "AC" => Ok(vec![Verdict::Ac]),
        "WA" => Ok(vec![Verdict::Wa]),
        "CE" => Ok(vec![Verdict::Ce]),
        "TLE" => Ok(vec![Verdict::Tle]),
        // The format has no verdicts of its own for the other limits.
        "RTE" => Ok(vec![Verdict::Re, Verdict::Mle, Verdict::Ole]),
        _ => Err(format!("`{name}` is not AC, WA, TLE or RTE")),
    };
    yaml::words(value).map(|names| Ok(names.iter().map(ours).collect::<Result<Vec<_>, _>>()?.concat())).transpose()
}
