//! `submissions/`: the programs, and how each is built.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::programs::Programs;
use super::{allowance, domjudge, labels, listed_in};
use crate::discover::kinds::is_note;
use crate::discover::submission::{detect_among, is_program, not_installed, submission};
use crate::discover::{folder_name, yaml};
use crate::files;
use crate::model::constants::Constants;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::expectation::Rule;
use crate::model::grader::Grader;
use crate::model::names::{Pattern, nearest, some_of};
use crate::model::puzzle::{Puzzle, Solution, Source};
use crate::model::units::show_size;

const SETTINGS: &str = "submissions.yaml";

/// Those in which DOMjudge goes by the folder alone.
const USUAL_FOLDERS: [&str; 4] = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

pub fn add(puzzle: &mut Puzzle, programs: &mut Programs) -> Result<()> {
    let folder = programs.package.join("submissions");
    let settings = read_settings(&folder.join(SETTINGS), programs)?;
    let by_pattern =
        Vec::from_iter(yaml::entries(&settings).map(|(pattern, keys)| (Pattern::within_names(pattern), keys)));
    let sought =
        yaml::entries(&settings).flat_map(|(_, keys)| yaml::entries(keys).map(|(_, inner)| inner).chain([keys]));
    puzzle.sought_messages = sought.filter_map(|keys| keys.get("message")?.as_str().map(str::to_owned)).collect();

    puzzle.for_guests =
        Source { grader: Some(Arc::new(Grader::Included(includes(programs.package)?))), ..programs.usual_source() };
    (puzzle.for_guests.customs.prefers_pypy, puzzle.for_guests.customs.brings_its_files) = (true, true);
    for entry in listed_in(&folder, &mut programs.misnamed)? {
        let mut paths = if entry.is_dir() { listed_in(&entry, &mut programs.misnamed)? } else { vec![entry.clone()] };
        paths.retain(|path| path != &entry || is_program(path, programs.languages));
        paths.retain(|path| path.is_dir() || !is_note(path));
        let mut unlabelled = 0;
        for path in paths {
            let name = escape::path(files::below(&path, &folder));
            let matching =
                Vec::from_iter(by_pattern.iter().filter(|(pattern, _)| pattern.covers(&name)).map(|(_, keys)| *keys));
            let solution = read_one(path, name, &matching, puzzle, programs)?;
            unlabelled += usize::from(solution.expect == [Rule::unlabelled()]);
            puzzle.solutions.push(solution);
        }
        if unlabelled > 0 && entry.is_dir() {
            let name = folder_name(&entry);
            let meant = nearest(&name, yaml::entries(&settings).map(|(known, _)| known.as_str()));
            let advice = meant.map(|meant| format!("; is {meant}/ meant?")).unwrap_or_default();
            puzzle.warnings.push(format!(
                "{}: submissions/{name}/ is no known folder, so nothing is expected of its solutions{advice}",
                puzzle.name
            ));
        }
    }
    puzzle.for_guests.constants = Arc::default();
    warn_of_idle_patterns(puzzle, &settings);
    Ok(())
}

/// What a pattern that matches nothing asks for is never checked.
fn warn_of_idle_patterns(puzzle: &mut Puzzle, settings: &Value) {
    let usual = labels::folder_defaults(false);
    let solutions = Vec::from_iter(puzzle.solutions.iter().map(|solution| &solution.name));
    let cases = Vec::from_iter(puzzle.cases.iter().map(|case| &case.name));
    let covers_none = |pattern: &str, names: &[&String]| {
        let pattern = Pattern::within_names(pattern);
        !names.iter().any(|name| pattern.covers(name))
    };
    let mut idle = BTreeSet::new();
    for (pattern, keys) in
        yaml::entries(settings).filter(|(pattern, _)| usual.get(pattern.trim_end_matches("/*")).is_none())
    {
        let asks_something = yaml::entries(keys).any(|(key, _)| !["authors", "model_solution"].contains(&key.as_str()));
        if asks_something && covers_none(pattern, &solutions) {
            idle.insert(escape::line(pattern));
        }
    }
    let of_cases = BTreeSet::from_iter(
        puzzle.solutions.iter().flat_map(|solution| &solution.expect).filter_map(|rule| rule.cases.as_ref()),
    );
    idle.extend(of_cases.into_iter().filter(|pattern| covers_none(pattern, &cases)).map(escape::line));
    if !idle.is_empty() {
        puzzle.warnings.push(format!("{}: in {SETTINGS}, nothing matches {}", puzzle.name, some_of(idle.into_iter())));
    }
}

/// Each pattern's keys, laid over what the usual folders mean.
fn read_settings(path: &Path, Programs { manifest, .. }: &Programs) -> Result<Value> {
    let mut settings = labels::folder_defaults(manifest.legacy);
    for (pattern, changes) in yaml::entries(&yaml::read(path, &Constants::default())?) {
        let patterns = yaml::entries(changes).map(|(cases, _)| cases).chain([pattern]);
        for pattern in patterns.filter(|pattern| !labels::KEYS.contains(&pattern.as_str())) {
            manifest.allowance.spend(allowance::PATTERN + allowance::FILE * pattern.len() as u64, path)?;
        }
        yaml::entries(changes).for_each(|(key, value)| settings[pattern][key] = value.clone());
    }
    Ok(settings)
}

/// `matching` are the settings whose patterns cover it.
fn read_one(
    path: PathBuf,
    name: String,
    matching: &[&Value],
    puzzle: &mut Puzzle,
    programs: &mut Programs,
) -> Result<Solution> {
    let (manifest, languages) = (programs.manifest, programs.languages);
    let settings_path = programs.package.join("submissions").join(SETTINGS);
    let copied: usize = matching.iter().map(|keys| keys.to_string().len()).sum();
    manifest.allowance.spend(allowance::FILE + allowance::WORD * copied as u64, &settings_path)?;

    let files = programs.files_of(&path)?;
    let size: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|status| status.len()).sum();
    if let Some(limit) = manifest.code_limit.filter(|&limit| size > limit) {
        puzzle.warnings.push(format!(
            "{}/{name} is over the code limit of {}, but is judged",
            puzzle.name,
            show_size(limit)
        ));
    }
    let text = |key: &str| matching.iter().rev().find_map(|keys| keys[key].as_str());
    let language = match text("language") {
        Some(code) => languages
            .named(language_name(code))
            .map(|language| language.name.clone())
            .ok_or_else(|| not_installed(code)),
        None => detect_among(&files, languages),
    };
    let mut source = Source { path, entry: text("entrypoint").map(str::to_owned), ..puzzle.for_guests.clone() };
    source.customs.prefers_pypy = text("language") != Some("python3numpy");
    let folder = name.split('/').next().unwrap_or_default().to_owned();
    let mut solution = submission(name, source, language);

    labels::expect(&mut solution, matching).map_err(|cause| Error::invalid(&settings_path, cause))?;
    if !USUAL_FOLDERS.contains(&folder.as_str())
        && let Some(rule) = files.iter().find_map(|file| domjudge::expected_results(file).transpose())
    {
        solution.expect = vec![rule?];
    } else if matching.is_empty() {
        solution.expect = vec![Rule::unlabelled()];
    }
    if puzzle.scoring.is_some() {
        labels::expect_of_score(&mut solution, &folder, manifest.legacy);
    } else if solution.expect.iter().any(|rule| rule.score.is_some()) {
        return Err(Error::invalid(&settings_path, "`score` is only for problems of `type: scoring`"));
    } else if manifest.legacy && USUAL_FOLDERS.contains(&folder.as_str()) {
        solution.expect.iter_mut().filter(|rule| rule.cases.is_none()).for_each(|rule| rule.first_decides = true);
    }
    Ok(solution)
}

/// The judge's name for one of the format's language codes.
fn language_name(code: &str) -> &str {
    match code {
        "python3" | "python3numpy" => "python",
        "cppgmp" => "cpp",
        "cgmp" => "c",
        _ => code,
    }
}

fn includes(package: &Path) -> Result<Vec<(String, PathBuf)>> {
    let folders = files::entries(&package.join("include"))?.into_iter().filter(|path| path.is_dir());
    Ok(folders.map(|path| (language_name(&folder_name(&path)).to_owned(), path)).collect())
}
