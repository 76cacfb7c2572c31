//! `submissions/`: the programs, and what their folders and submissions.yaml expect of them.

use std::path::Path;
use std::sync::Arc;

use serde_json::{Value, json};

use super::manifest::Manifest;
use super::{allowance, is_listed, yaml};
use crate::config::language::Languages;
use crate::discover::folder_name;
use crate::discover::submission::{detect, not_installed, submission};
use crate::files;
use crate::model::constants::Constants;
use crate::model::error::{Error, Result};
use crate::model::expectation::Rule;
use crate::model::grader::Grader;
use crate::model::names::Pattern;
use crate::model::puzzle::{Puzzle, Solution, Source};
use crate::model::scoring::{Score, Scoring};
use crate::model::verdict::Verdict;

/// The keys of submissions.yaml that are not patterns for cases.
const KEYS: [&str; 9] = [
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

/// What each folder means, written as submissions.yaml would.
fn folder_defaults(legacy: bool) -> Value {
    let mut folders = json!({
        "accepted": { "permitted": "AC" },
        "rejected": { "required": "RTE TLE WA" },
        "wrong_answer": { "permitted": "AC WA", "required": "WA" },
        "time_limit_exceeded": { "permitted": "AC TLE", "required": "TLE" },
        "run_time_error": { "permitted": "AC RTE", "required": "RTE" },
        "brute_force": { "permitted": "AC RTE TLE", "required": "RTE TLE" },
    });
    if legacy {
        folders["wrong_answer"]["use_for_time_limit"] = false.into();
        folders["time_limit_exceeded"]["permitted"] = "AC WA TLE".into();
        folders["run_time_error"]["permitted"] = Value::Null;
    }
    folders
}

pub fn add(puzzle: &mut Puzzle, package: &Path, manifest: &Manifest, languages: &Languages) -> Result<()> {
    let folder = package.join("submissions");
    let settings_path = folder.join("submissions.yaml");
    let mut settings = folder_defaults(manifest.legacy);
    for (pattern, changes) in yaml::entries(&yaml::read(&settings_path, &Constants::default())?) {
        let patterns = yaml::entries(changes).map(|(cases, _)| cases).chain([pattern]);
        for pattern in patterns.filter(|pattern| !KEYS.contains(&pattern.as_str())) {
            manifest.allowance.spend(allowance::PATTERN + allowance::FILE * pattern.len() as u64, &settings_path)?;
        }
        yaml::entries(changes).for_each(|(key, value)| settings[pattern][key] = value.clone());
    }
    let settings: Vec<_> =
        yaml::entries(&settings).map(|(pattern, keys)| (Pattern::within_names(pattern), keys)).collect();

    puzzle.for_guests = Source { grader: Some(Arc::new(Grader::Included(includes(package)?))), ..Source::default() };
    for group in files::entries(&folder)?.into_iter().filter(|path| path.is_dir() && is_listed(path)) {
        for path in files::entries(&group)?.into_iter().filter(|path| is_listed(path)) {
            let name = format!("{}/{}", folder_name(&group), folder_name(&path));
            let matching: Vec<_> =
                settings.iter().filter(|(pattern, _)| pattern.covers(&name)).map(|(_, keys)| *keys).collect();
            let copied: usize = matching.iter().map(|keys| keys.to_string().len()).sum();
            manifest.allowance.spend(allowance::FILE + allowance::WORD * copied as u64, &settings_path)?;
            let text = |key: &str| matching.iter().rev().find_map(|keys| keys[key].as_str());
            let language = match text("language") {
                Some(code) => languages
                    .named(language_name(code))
                    .map(|language| language.name.clone())
                    .ok_or_else(|| not_installed(code)),
                None => detect(&path, languages)?,
            };
            let source = Source {
                path,
                entry: text("entrypoint").map(str::to_owned),
                constants: manifest.constants.clone(),
                ..puzzle.for_guests.clone()
            };
            let mut solution = submission(name, source, language);
            expect(&mut solution, &matching).map_err(|cause| Error::invalid(&settings_path, cause))?;
            match &puzzle.scoring {
                Some(scoring) => expect_of_score(&mut solution, &folder_name(&group), scoring, manifest.legacy),
                None if solution.expect.iter().any(|rule| rule.score.is_some()) => {
                    return Err(Error::invalid(&settings_path, "`score` is only for problems of `type: scoring`"));
                }
                None => {}
            }
            puzzle.solutions.push(solution);
        }
    }
    Ok(())
}

/// The judge's name for one of the format's language codes.
fn language_name(code: &str) -> &str {
    if code == "python3" { "python" } else { code }
}

fn includes(package: &Path) -> Result<Vec<(String, std::path::PathBuf)>> {
    let folders = files::entries(&package.join("include"))?.into_iter().filter(|path| path.is_dir());
    Ok(folders.map(|path| (language_name(&folder_name(&path)).to_owned(), path)).collect())
}

fn expect(solution: &mut Solution, matching: &[&Value]) -> Result<(), String> {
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
        // An unlabelled submission may do anything.
        solution.expect.push(Rule::anything());
    } else if solution.expect.iter().all(|rule| *rule == Rule::permitting(&[], &[])) {
        solution.expect.clear();
    }
    Ok(())
}

fn add_rule(solution: &mut Solution, cases: Option<String>, keys: &Value) -> Result<(), String> {
    let anything = Rule::anything();
    let mut rule = Rule {
        permitted: verdicts(&keys["permitted"])?.unwrap_or_else(|| anything.permitted.clone()),
        required: verdicts(&keys["required"])?.unwrap_or_default(),
        message: keys["message"].as_str().map(crate::model::escape::line),
        score: score_range(&keys["score"])?,
        ..Rule::default()
    };
    let for_time_limit = &keys["use_for_time_limit"];
    if for_time_limit == "lower" {
        rule.permitted.retain(|&verdict| verdict != Verdict::Tle);
    } else if for_time_limit == "upper" {
        rule.required = vec![Verdict::Tle];
    }
    if !rule.permitted.contains(&Verdict::Tle) && for_time_limit != false {
        solution.sets_time_limit.push(cases.clone().unwrap_or_else(|| "*".to_owned()));
    }
    if rule != anything {
        solution.expect.push(Rule { cases, ..rule });
    }
    Ok(())
}

/// What a folder's name means in a scored package. In the legacy format, that is the verdict that the groups come to.
fn expect_of_score(solution: &mut Solution, folder: &str, scoring: &Scoring, legacy: bool) {
    let coming_to = |overall: &[Verdict]| Rule { overall: overall.to_vec(), ..Rule::anything() };
    let rule = match folder {
        "accepted" if legacy => {
            let ignores_samples = scoring.whole().is_some_and(|whole| whole.counts_only_last);
            let rule = Rule { cases: ignores_samples.then(|| "secret".to_owned()), ..Rule::permitting(&[], &[]) };
            Rule { overall: vec![Verdict::Ac], full_score: Some(true), ..rule }
        }
        "accepted" if solution.expect.is_empty() => Rule { full_score: Some(true), ..Rule::permitting(&[], &[]) },
        _ if !legacy => return,
        "partially_accepted" => Rule { full_score: Some(false), ..coming_to(&[Verdict::Ac]) },
        "wrong_answer" => coming_to(&[Verdict::Wa]),
        "time_limit_exceeded" => coming_to(&[Verdict::Tle]),
        "run_time_error" => coming_to(&[Verdict::Re, Verdict::Mle, Verdict::Ole]),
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
        "TLE" => Ok(vec![Verdict::Tle]),
        // The format has no verdicts of its own for the other limits.
        "RTE" => Ok(vec![Verdict::Re, Verdict::Mle, Verdict::Ole]),
        _ => Err(format!("`{name}` is not AC, WA, TLE or RTE")),
    };
    yaml::words(value).map(|names| Ok(names.iter().map(ours).collect::<Result<Vec<_>, _>>()?.concat())).transpose()
}
