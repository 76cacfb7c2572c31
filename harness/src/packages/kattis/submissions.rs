//! `submissions/`: the programs, and how each is built.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::manifest::KattisManifest;
use super::programs::Programs;
use super::{budget, domjudge, labels};
use crate::cases::is_note;
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::packages::submission::{detect_among, is_program, not_installed, submission};
use crate::puzzle::{Constants, Grader, PuzzleDraft, Solution, Source};
use crate::scoring::ExpectRule;
use crate::text::{Pattern, escape, folder_name, show_size, some_of};

const SETTINGS: &str = "submissions.yaml";

/// The folders in which DOMjudge ignores `@EXPECTED_RESULTS@`.
const USUAL_FOLDERS: [&str; 4] = ["accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"];

pub fn add(puzzle: &mut PuzzleDraft, programs: &mut Programs) -> Result<()> {
    let folder = programs.package.join("submissions");
    let settings = read_settings(&folder.join(SETTINGS), programs)?;
    let by_pattern =
        Vec::from_iter(yaml::entries(&settings).map(|(pattern, keys)| (Pattern::within_names(pattern), keys)));
    let rules =
        yaml::entries(&settings).flat_map(|(_, keys)| yaml::entries(keys).map(|(_, inner)| inner).chain([keys]));
    puzzle.rules.expected_messages =
        rules.filter_map(|keys| keys.get("message")?.as_str().map(str::to_owned)).collect();

    let mut source = programs.base_source();
    source.grader = Some(Arc::new(Grader::Included(includes(programs.package)?)));
    source.build_options.prefers_pypy = true;
    source.build_options.runs_with_own_files = true;
    puzzle.rules.external_source = source;
    for entry in enabled_in(&folder, programs)? {
        let paths = if entry.is_dir() { enabled_in(&entry, programs)? } else { vec![entry.clone()] };
        let mut has_unlabelled = false;
        for path in paths {
            if path == entry && !is_program(&path, programs.languages) || !path.is_dir() && is_note(&path) {
                log::debug!("{} is not a submission: it is not a program", path.display());
                continue;
            }
            let name = escape::path(files::below(&path, &folder));
            let matching =
                Vec::from_iter(by_pattern.iter().filter(|(pattern, _)| pattern.covers(&name)).map(|(_, keys)| *keys));
            let mut solution = read_one(path, name, &matching, puzzle, programs)?;
            if solution.expect == [ExpectRule::unlabelled()] && entry.is_dir() {
                match misspelt_folder(&folder_name(&entry)) {
                    Some(fault) => solution.fault = Some(fault),
                    None => has_unlabelled = true,
                }
            }
            puzzle.solutions.push(solution);
        }
        if has_unlabelled {
            let (name, folder) = (&puzzle.name, folder_name(&entry));
            let warning =
                format!("{name}: submissions/{folder}/ is not a known folder, so its solutions may get any verdict");
            puzzle.warnings.push(warning);
        }
    }
    puzzle.rules.external_source.constants = Arc::default();
    check_patterns(puzzle, &settings, &folder.join(SETTINGS));
    Ok(())
}

/// Setters disable a submission by starting its name with a symbol such as `#` or `-`. Any other name that the format
/// does not allow is probably an accident, so that submission is judged.
fn enabled_in(folder: &Path, programs: &mut Programs) -> Result<Vec<PathBuf>> {
    let is_enabled = |path: &PathBuf| folder_name(path).starts_with(|c: char| c.is_alphanumeric() || c == '_');
    let (enabled, disabled): (Vec<_>, Vec<_>) = files::entries(folder)?.into_iter().partition(is_enabled);
    disabled.iter().for_each(|path| log::debug!("{} is not a submission: its name disables it", path.display()));
    programs.misnamed.extend(disabled);
    Ok(enabled)
}

/// Nothing would be expected of the submissions in a folder such as `acepted`, so they could not fail.
fn misspelt_folder(name: &str) -> Option<String> {
    let known = labels::folder_defaults(false);
    let is_close = |known: &&String| strsim::damerau_levenshtein(&name.to_lowercase(), known) <= 2;
    let meant = yaml::entries(&known).map(|(known, _)| known).find(is_close)?;
    Some(format!("submissions/{name}/ is not a known folder; rename it to {meant}/, or give it rules in {SETTINGS}"))
}

/// Why the package's own judge would refuse a submission without running it.
fn why_refused(files: &[PathBuf], language: &str, manifest: &KattisManifest) -> Option<String> {
    let size: u64 = files.iter().filter_map(|file| file.metadata().ok()).map(|status| status.len()).sum();
    if let Some(limit) = manifest.code_limit.filter(|&limit| size > limit) {
        return Some(format!("it is over the code limit of {}; raise `limits.code`, or shorten it", show_size(limit)));
    }
    let allowed = &manifest.languages;
    (!allowed.is_empty() && allowed.iter().all(|code| language_name(code) != language)).then(|| {
        format!("problem.yaml allows only {}; add its language to `languages`", escape::line(allowed.join(", ")))
    })
}

/// A pattern that matches nothing is a fault, because its rules would never be checked.
fn check_patterns(puzzle: &mut PuzzleDraft, settings: &Value, path: &Path) {
    let usual = labels::folder_defaults(false);
    let solutions = Vec::from_iter(puzzle.solutions.iter().map(|solution| &solution.name));
    let cases = Vec::from_iter(puzzle.cases.iter().map(|case| &case.name));
    let covers_none = |pattern: &str, names: &[&String]| {
        let pattern = Pattern::within_names(pattern);
        !names.iter().any(|name| pattern.covers(name))
    };
    let mut unmatched = BTreeSet::new();
    for (pattern, keys) in
        yaml::entries(settings).filter(|(pattern, _)| usual.get(pattern.trim_end_matches("/*")).is_none())
    {
        let asks_something = yaml::entries(keys).any(|(key, _)| !["authors", "model_solution"].contains(&key.as_str()));
        if asks_something && covers_none(pattern, &solutions) {
            unmatched.insert(escape::line(pattern));
        }
    }
    let rules = puzzle.solutions.iter().flat_map(|solution| &solution.expect);
    let of_cases: HashSet<_> = rules.filter_map(|rule| rule.cases.as_ref()).collect();
    unmatched.extend(of_cases.into_iter().filter(|pattern| covers_none(pattern, &cases)).map(escape::line));
    if !unmatched.is_empty() {
        let cause = format!("nothing matches {}; correct or remove the pattern", some_of(unmatched.into_iter()));
        puzzle.add_fault(path, Error::invalid(path, cause));
    }
}

/// The keys for each pattern: the defaults of the standard folders, overridden by submissions.yaml.
fn read_settings(path: &Path, Programs { manifest, .. }: &Programs) -> Result<Value> {
    let mut settings = labels::folder_defaults(manifest.legacy);
    for (pattern, changes) in yaml::entries(&yaml::read(path, &Constants::default())?) {
        let patterns = yaml::entries(changes).map(|(cases, _)| cases).chain([pattern]);
        for pattern in patterns.filter(|pattern| !labels::KEYS.contains(&pattern.as_str())) {
            manifest.budget.spend(budget::PATTERN + budget::FILE * pattern.len() as u64, path)?;
        }
        yaml::entries(changes).for_each(|(key, value)| settings[pattern][key] = value.clone());
    }
    Ok(settings)
}

/// `matching` holds the settings whose patterns match this submission.
fn read_one(
    path: PathBuf,
    name: String,
    matching: &[&Value],
    puzzle: &mut PuzzleDraft,
    programs: &mut Programs,
) -> Result<Solution> {
    let (manifest, languages) = (programs.manifest, programs.languages);
    let settings_path = programs.package.join("submissions").join(SETTINGS);
    let copied: usize = matching.iter().map(|keys| keys.to_string().len()).sum();
    manifest.budget.spend(budget::FILE + budget::WORD * copied as u64, &settings_path)?;

    let files = programs.files_of(&path)?;
    let text = |key: &str| matching.iter().rev().find_map(|keys| keys[key].as_str());
    let language = match text("language") {
        Some(code) => languages
            .named(language_name(code))
            .map(|language| language.name.clone())
            .ok_or_else(|| not_installed(code)),
        None => detect_among(&files, languages),
    };
    let mut source =
        Source { path, entry: text("entrypoint").map(str::to_owned), ..puzzle.rules.external_source.clone() };
    source.build_options.prefers_pypy = text("language") != Some("python3numpy");
    source.build_options.links_gmp = matches!(text("language"), Some("cgmp" | "cppgmp"));
    let folder = name.split('/').next().unwrap_or_default().to_owned();
    let fault = language.as_ref().ok().and_then(|language| why_refused(&files, language, manifest));
    let mut solution = Solution { fault, ..submission(name, source, language) };

    labels::expect(&mut solution, matching).map_err(|cause| Error::invalid(&settings_path, cause))?;
    if !USUAL_FOLDERS.contains(&folder.as_str())
        && let Some(rule) = files.iter().find_map(|file| domjudge::expected_results(file).transpose())
    {
        solution.expect = vec![rule?];
    } else if matching.is_empty() {
        solution.expect = vec![ExpectRule::unlabelled()];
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
