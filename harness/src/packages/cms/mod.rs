//! Batch tasks in the Italian format of CMS and task-maker.

mod checks;
mod subtasks;

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use serde_json::Value;

use super::submission::{detect, helper_source, is_program, submission};
use crate::cases::ReaderContext;
use crate::compare::Spacing;
use crate::config::{Languages, is_header, yaml};
use crate::error::{Error, Result};
use crate::files::{self, Decoding};
use crate::puzzle::{
    Constants, Define, Grader, Helper, NamedFiles, Protocol, PuzzleDraft, Source, Validator, parse_file_name,
};
use crate::scoring::PointsRule;
use crate::text::{escape, folder_name, parse_size, parse_time};

/// task-maker generates task.yaml from task.yaml.orig.
const MANIFESTS: [&str; 2] = ["task.yaml.orig", "task.yaml"];

const CHECKERS: [&str; 4] = ["check/checker", "cor/correttore", "check/correttore", "cor/checker"];

/// Generators and validators expect these files in their working folder.
const CONSTRAINTS: [&str; 3] = ["gen/limiti.yaml", "gen/constraints.yaml", "gen/gen.toml"];

struct Task<'a> {
    folder: &'a Path,
    manifest: PathBuf,
    settings: Value,
    languages: &'a Languages,
}

pub fn owns(folder: &Path) -> bool {
    MANIFESTS.iter().chain(&["task.toml"]).any(|name| folder.join(name).is_file())
        && ["gen", "sol", "input"].iter().any(|name| folder.join(name).is_dir())
}

pub fn read(folder: &Path, context: &ReaderContext) -> Result<PuzzleDraft> {
    let [original, written] = MANIFESTS.map(|name| folder.join(name));
    let manifest = if original.is_file() { original } else { written };
    let settings = yaml::read(&manifest, &Constants::default())?;
    let task = Task { folder, manifest, settings, languages: context.languages };
    let mut puzzle = PuzzleDraft::new(context.name_of(folder), folder.to_owned());
    puzzle.title = task.settings["title"].as_str().map(escape::prose);
    puzzle.unsupported = task.why_unsupported()?;
    puzzle.rules.decoding = Decoding::Raw;
    puzzle.rules.defines = vec![Define { name: "EVAL".to_owned(), value: None }];
    puzzle.rules.default_points_rule = PointsRule::SHARE;
    puzzle.rules.comparison.spacing = Spacing::TokensByLine;
    task.apply_settings(&mut puzzle).map_err(|cause| Error::invalid(&task.manifest, cause))?;
    puzzle.rules.external_source.grader = task.grader()?;
    for path in files::entries(&folder.join("sol"))? {
        if !task.is_solution(&path) {
            log::debug!("{} is not a submission: it is a grader, a stub, a template or not a program", path.display());
            continue;
        }
        let (name, language) = (folder_name(&path), detect(&path, task.languages)?);
        puzzle.solutions.push(submission(name, Source { path, ..puzzle.rules.external_source.clone() }, language));
    }
    if puzzle.unsupported.is_some() {
        return Ok(puzzle);
    }

    puzzle.authoring.reference = task.only(&["sol/solution", "sol/soluzione"])?.map(|path| folder_name(&path));
    let checker = task.helper(&CHECKERS)?;
    if let (None, Some(path)) = (&checker, task.named(&CHECKERS)?.iter().find(|path| !is_header(path))) {
        return Err(Error::invalid(path, "it should be the checker, but it is not in a known language"));
    }
    puzzle.rules.checkers = Vec::from_iter(checker.map(|source| Helper { source, protocol: Protocol::Cms }));
    let validator = task.helper(&["gen/validator", "gen/valida"])?;
    puzzle.authoring.package_validators =
        Vec::from_iter(validator.map(|source| Validator { takes_file: true, ..Validator::of_package(source) }));
    let subtasks = subtasks::add(&mut puzzle, &task)?;
    puzzle.rules.default_case_options = puzzle.cases.last().and_then(|case| case.options.clone());
    checks::add(&mut puzzle, &subtasks)?;
    Ok(puzzle)
}

impl Task<'_> {
    fn why_unsupported(&self) -> Result<Option<String>> {
        let has = |stems: &[&str]| Ok::<_, Error>(!self.named(stems)?.is_empty());
        let what = if self.settings.is_null() && self.folder.join("task.toml").exists() {
            "task.toml is"
        } else if has(&["check/manager", "cor/manager"])? {
            "communication tasks are"
        } else if has(&["check/controller", "cor/controller"])? {
            "task-maker's interactive tasks are"
        } else if yaml::truth(&self.settings["output_only"]) == Some(true) {
            "output-only tasks are"
        } else if self.folder.join("gen/cases.gen").exists() && !self.folder.join("input").is_dir() {
            let cause = "gen/cases.gen is not supported; run task-maker once, so that the cases are in input/";
            return Ok(Some(cause.to_owned()));
        } else {
            return Ok(None);
        };
        Ok(Some(format!("{what} not supported")))
    }

    fn apply_settings(&self, puzzle: &mut PuzzleDraft) -> Result<(), String> {
        let setting = |keys: &[&str]| {
            let value = keys.iter().find_map(|key| self.settings.get(key))?;
            Some(if value.is_null() { String::new() } else { yaml::scalar(value) })
        };
        let limits = &mut puzzle.rules.limits;
        limits.time = setting(&["time_limit", "timeout"]).map_or(Ok(limits.time), |text| parse_time(&text))?;
        limits.memory = setting(&["memory_limit", "memlimit"]).map_or(Ok(limits.memory), |text| parse_size(&text))?;
        let file = |key: &str, usual: &str| {
            let usual = if self.manifest.ends_with(MANIFESTS[0]) { "" } else { usual };
            parse_file_name(setting(&[key]).as_deref().unwrap_or(usual))
        };
        puzzle.rules.file_names =
            NamedFiles { input: file("infile", "input.txt")?, output: file("outfile", "output.txt")? };
        Ok(())
    }

    fn number<T: FromStr>(&self, key: &str) -> Result<Option<T>> {
        let value = Some(&self.settings[key]).filter(|value| !value.is_null());
        let wrong =
            |value: &Value| Error::invalid(&self.manifest, format!("`{key}` must be a plain number, not {value}"));
        value.map(|value| yaml::scalar(value).parse().map_err(|_| wrong(value))).transpose()
    }

    fn is_solution(&self, path: &Path) -> bool {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        is_program(path, self.languages) && !["grader", "stub"].contains(&&*stem) && !stem.starts_with("template")
    }

    fn grader(&self) -> Result<Option<Arc<Grader>>> {
        let mut parts = Vec::new();
        for path in files::entries(&self.folder.join("sol"))? {
            if is_header(&path) {
                parts.extend(["c", "cpp"].map(|language| (language.to_owned(), path.clone())));
            } else if path.file_stem().is_some_and(|stem| stem == "grader") {
                parts.extend(self.languages.for_file(&path).map(|language| (language.name.clone(), path.clone())));
            }
        }
        let puzzle = self.settings["name"].as_str().map_or_else(|| folder_name(self.folder), str::to_owned);
        Ok(parts.iter().any(|(_, path)| !is_header(path)).then(|| Arc::new(Grader::Files { parts, puzzle })))
    }

    /// The files that have one of these paths, with any extension or none.
    fn named(&self, stems: &[&str]) -> Result<Vec<PathBuf>> {
        let mut found = Vec::new();
        for stem in stems.iter().map(|stem| self.folder.join(stem)) {
            let entries = files::entries(stem.parent().unwrap_or(self.folder))?.into_iter();
            found.extend(entries.filter(|path| path.with_extension("") == stem && path.is_file()));
        }
        Ok(found)
    }

    /// The one program with one of these paths. A source file is preferred to its compiled executable.
    fn only(&self, stems: &[&str]) -> Result<Option<PathBuf>> {
        let (sources, others): (Vec<_>, Vec<_>) =
            self.named(stems)?.into_iter().partition(|path| is_program(path, self.languages));
        match &sources[..] {
            [first, second, ..] => {
                Err(Error::invalid(first, format!("{} has the same role; remove one of the two", folder_name(second))))
            }
            _ => Ok(sources.into_iter().chain(others.into_iter().filter(|path| path.extension().is_none())).next()),
        }
    }

    fn helper(&self, stems: &[&str]) -> Result<Option<Source>> {
        let mut source = self.only(stems)?.map(|path| helper_source(path, self.languages));
        let constraints = CONSTRAINTS.iter().map(|name| self.folder.join(name)).filter(|path| path.is_file());
        let constraints = constraints.map(|path| (PathBuf::from(folder_name(&path)), path));
        source.iter_mut().for_each(|source| source.build_options.working_files = constraints.clone().collect());
        Ok(source)
    }
}
