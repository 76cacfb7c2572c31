//! `data/`: the cases, and the settings that they inherit from their groups.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use super::manifest::{KattisManifest, check_spelling};
use super::programs::Programs;
use super::{budget, listed_in};
use crate::cases::unusable;
use crate::compare::{Comparison, Numbers, Spacing, Tolerance};
use crate::config::yaml;
use crate::error::{Error, Result};
use crate::files;
use crate::packages::submission::is_program;
use crate::puzzle::{Case, CaseOptions, HelperTest, PuzzleDraft, ValidatorArgs};
use crate::text::{escape, folder_name, parse_tolerance, without_ending};

/// Groups are nested this deep only if a link forms a loop.
const DEEPEST_GROUP: usize = 32;

/// Folders in `data/` that are for other tools.
const FOR_TOOLS: [&str; 5] = ["invalid", "valid", "fuzz", "testing_tool_test", "generators"];

/// Extensions of the files that hold a case's settings, or that replace the case in the statement.
const COMPANIONS: [&str; 4] = ["yaml", "interaction", "statement", "download"];

/// The keys that could change a verdict or a score, and valid keys with a similar spelling.
#[rustfmt::skip]
const KEYS: [&str; 17] = [
    "on_reject", "grading", "grader_flags", "accept_score", "reject_score", "range", "scoring", "max_score", "score_aggregation",
    "require_pass", "args", "input_validator_flags", "input_validator_args", "output_validator_flags", "output_validator_args",
    "static_validator_args", "static_validation_score",
];

struct DataReader<'a> {
    puzzle: &'a mut PuzzleDraft,
    manifest: &'a KattisManifest,
    custom_validator: bool,
    misnamed: Vec<PathBuf>,
}

pub fn add_cases(puzzle: &mut PuzzleDraft, custom_validator: bool, programs: &mut Programs) -> Result<()> {
    let (manifest, languages) = (programs.manifest, programs.languages);
    let data = puzzle.case_folder.path.clone();
    let mut reader = DataReader { puzzle, manifest, custom_validator, misnamed: Vec::new() };
    let top = reader.options(&Arc::default(), &manifest.validator_flags, &data.with_file_name(super::MANIFEST))?;
    let top = reader.group_options(&data, Arc::new(top))?;
    for path in listed_in(&data, &mut reader.misnamed)? {
        let name = folder_name(&path);
        if name == "sample" || name == "secret" {
            reader.add_group(&path, &top, 0)?;
        } else if let Some((is_valid, has_outputs)) = kind_of_helper_tests(&name).filter(|_| path.is_dir()) {
            reader.add_helper_tests(&path, &top, is_valid, has_outputs)?;
        } else if files::ending(&path) == "yaml" || FOR_TOOLS.iter().any(|start| name.starts_with(start)) {
            log::debug!("{} is not a case: it holds settings, or is for another tool", path.display());
        } else if is_program(&path, languages) || files::ending(&path) == "h" {
            // Packages often keep the programs that made the cases here.
            log::debug!("{} is not a case: it is source code", path.display());
        } else {
            reader.puzzle.strays.push(path);
        }
    }
    for path in reader.misnamed {
        if unusable::holds_cases(&path) {
            let cause = "the format does not allow this file name; use only letters, digits, `_`, `.` and `-`, \
                         and do not start with `-`";
            puzzle.add_fault(&path, Error::invalid(&path, cause));
        } else {
            programs.misnamed.push(path);
        }
    }
    Ok(())
}

/// For a folder of tests for the validators: whether its tests are valid, and whether they have outputs.
fn kind_of_helper_tests(folder: &str) -> Option<(bool, bool)> {
    match folder.trim_end_matches('s') {
        "invalid_input" | "bad" => Some((false, false)),
        "invalid_output" => Some((false, true)),
        "valid_output" => Some((true, true)),
        _ => None,
    }
}

impl DataReader<'_> {
    fn add_helper_tests(
        &mut self,
        folder: &Path,
        inherited: &Arc<CaseOptions>,
        is_valid: bool,
        has_outputs: bool,
    ) -> Result<()> {
        log::debug!("{} holds tests of the validators, not cases", folder.display());
        let PuzzleDraft { cases, strays, orphans, .. } = &*self.puzzle;
        let (cases, strays, orphans) = (cases.len(), strays.len(), orphans.len());
        let misnamed = self.misnamed.len();
        self.add_group(folder, inherited, 0)?;
        // These files do not affect judging, so they get no warnings.
        self.misnamed.truncate(misnamed);
        self.puzzle.strays.truncate(strays);
        self.puzzle.orphans.truncate(orphans);
        for case in self.puzzle.cases.split_off(cases) {
            // In BAPCtools' older `bad` folder, a case with an answer does not test the input validators.
            if has_outputs || case.answer.is_none() || !folder.ends_with("bad") {
                let output = has_outputs.then(|| case.input.with_extension("out"));
                self.puzzle.authoring.helper_tests.push(HelperTest { case, output, is_valid });
            }
        }
        Ok(())
    }

    fn add_group(&mut self, folder: &Path, inherited: &Arc<CaseOptions>, depth: usize) -> Result<()> {
        if depth > DEEPEST_GROUP {
            return Err(Error::invalid(folder, "test groups nest too deeply; a link probably loops"));
        }
        let options = self.group_options(folder, Arc::clone(inherited))?;
        let mut entries = listed_in(folder, &mut self.misnamed)?;
        let names: u64 = entries.iter().map(|path| budget::FILE + path.as_os_str().len() as u64).sum();
        self.manifest.budget.spend(budget::GROUP + names, &self.puzzle.case_folder.path)?;
        entries.sort_by_cached_key(|path| {
            if files::ending(path) == "in" { path.file_stem() } else { path.file_name() }.map(ToOwned::to_owned)
        });
        let present: HashSet<_> = entries.iter().cloned().collect();
        for path in entries {
            let sibling = |ending| Some(path.with_extension(ending)).filter(|path| present.contains(path));
            match files::ending(&path).as_str() {
                "in" if !path.is_dir() => {
                    let mut options = Arc::clone(&options);
                    if let Some(settings) = sibling("yaml") {
                        options = self.apply_file(&settings, options)?;
                    }
                    if let Some(files) = sibling("files") {
                        Arc::make_mut(&mut options).files = Some(files);
                    }
                    let name = escape::path(files::below(&path, &self.puzzle.case_folder.path).with_extension(""));
                    self.puzzle.cases.push(Case { name, answer: sibling("ans"), input: path, options: Some(options) });
                }
                "ans" | "out" if sibling("interaction").or(sibling("in.statement")).is_some() => {
                    log::debug!("{} is not a case: it belongs to a sample for the statement", path.display());
                }
                "ans" if sibling("in").is_none() => self.puzzle.orphans.push(path),
                "ans" | "out" if sibling("in").is_some() && sibling("ans").is_some() => {}
                "files" if sibling("in").is_some() => {}
                _ if path.is_dir() || files::is_broken_folder_link(&path) => {
                    self.add_group(&path, &options, depth + 1)?
                }
                ending if COMPANIONS.contains(&ending) => {
                    log::debug!("{} is not a case: it holds settings, or is for the statement", path.display());
                }
                _ => self.puzzle.strays.push(path),
            }
        }
        Ok(())
    }

    fn group_options(&self, folder: &Path, inherited: Arc<CaseOptions>) -> Result<Arc<CaseOptions>> {
        super::GROUP_FILES.iter().try_fold(inherited, |options, name| self.apply_file(&folder.join(name), options))
    }

    fn apply_file(&self, path: &Path, mut options: Arc<CaseOptions>) -> Result<Arc<CaseOptions>> {
        let settings = yaml::read(path, &self.manifest.constants)?;
        self.manifest.budget.spend(budget::VALUE * yaml::size(&settings), path)?;
        check_spelling(&settings, &KEYS).map_err(|cause| Error::invalid(path, cause))?;
        let flags = &settings["output_validator_flags"];
        if let Some(own) =
            yaml::words(&settings["output_validator_args"]).or_else(|| yaml::words(flags.get("flags").unwrap_or(flags)))
        {
            options = Arc::new(self.options(&options, &[self.manifest.validator_flags.clone(), own].concat(), path)?);
        }
        if let Some(given) = ["input_validator_args", "input_validator_flags"].iter().find_map(|key| settings.get(key))
        {
            self.manifest.budget.spend(budget::WORD * given.to_string().len() as u64, path)?;
            Arc::make_mut(&mut options).validator_args = Arc::new(validator_args(given));
        }
        if let Some(args) = yaml::words(&settings["args"]) {
            self.manifest.budget.spend_on_words(&args, path)?;
            Arc::make_mut(&mut options).args = args.into();
        }
        Ok(options)
    }

    fn options(&self, base: &Arc<CaseOptions>, validator_args: &[String], origin: &Path) -> Result<CaseOptions> {
        self.manifest.budget.spend_on_words(validator_args, origin)?;
        let comparison =
            (!self.custom_validator).then(|| default_validator(validator_args, self.manifest.legacy)).transpose();
        let comparison = comparison.map_err(|cause| Error::invalid(origin, cause))?;
        Ok(CaseOptions { comparison, checker_args: validator_args.into(), ..CaseOptions::clone(base) })
    }
}

/// A list of arguments is for all the input validators. A map names the validator for each list.
fn validator_args(given: &Value) -> ValidatorArgs {
    let words = |value: &Value| yaml::words(value).unwrap_or_default();
    let by_name = match (given["name"].as_str(), given.get("flags")) {
        _ if !given.is_object() => return ValidatorArgs { for_all: words(given), ..ValidatorArgs::default() },
        (Some(name), Some(flags)) => vec![(name, words(flags))],
        _ => yaml::entries(given).map(|(name, args)| (name.as_str(), words(args))).collect(),
    };
    let by_name = by_name.into_iter().map(|(name, args)| (without_ending(name).to_owned(), args)).collect();
    ValidatorArgs { by_name, ..ValidatorArgs::default() }
}

/// What the format's default validator does when given `args`.
fn default_validator(args: &[String], legacy: bool) -> Result<Comparison, String> {
    let mut comparison = Comparison { spacing: Spacing::Tokens, ignore_case: true, tolerance: None };
    let (mut absolute, mut relative) = (None, None);
    let mut args = args.iter();
    while let Some(arg) = args.next() {
        let bounds = match arg.as_str() {
            "case_sensitive" => {
                comparison.ignore_case = false;
                continue;
            }
            "space_change_sensitive" => {
                comparison.spacing = Spacing::Exact;
                continue;
            }
            "float_absolute_tolerance" => vec![&mut absolute],
            "float_relative_tolerance" => vec![&mut relative],
            "float_tolerance" => vec![&mut absolute, &mut relative],
            _ => return Err(format!("the default validator has no flag `{arg}`")),
        };
        let error = parse_tolerance(args.next().ok_or_else(|| format!("`{arg}` needs a number after it"))?)?;
        for bound in bounds {
            if bound.replace(error).is_some() && !legacy {
                return Err(format!("`{arg}` sets a tolerance that is already set"));
            }
        }
    }
    let numbers = if legacy { Numbers::DecimalOrHexadecimal } else { Numbers::Decimal };
    let tolerance = Tolerance { absolute: absolute.unwrap_or(0.0), relative: relative.unwrap_or(0.0), numbers };
    Ok(Comparison { tolerance: absolute.or(relative).map(|_| tolerance), ..comparison })
}
