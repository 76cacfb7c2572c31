//! `data/`: the cases, and the settings that they inherit from their groups.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::manifest::Manifest;
use super::{allowance, is_listed, yaml};
use crate::discover::folder_name;
use crate::files;
use crate::model::comparison::{Comparison, Numbers, Spacing, Tolerance};
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::puzzle::{Case, CaseOptions, Puzzle};
use crate::model::units::parse_tolerance;

/// Only a link that loops makes groups this deep.
const DEEPEST_GROUP: usize = 32;

/// Folders in `data/` that test the validators, not the submissions.
const FOR_VALIDATORS: [&str; 6] = ["invalid", "valid", "bad", "fuzz", "testing_tool_test", "generators"];

/// What may stand beside a case, or in its place in the statement.
const COMPANIONS: [&str; 4] = ["yaml", "interaction", "statement", "download"];

struct Reader<'a> {
    puzzle: &'a mut Puzzle,
    manifest: &'a Manifest,
    custom_validator: bool,
}

pub fn add_cases(puzzle: &mut Puzzle, manifest: &Manifest, custom_validator: bool) -> Result<()> {
    let data = puzzle.cases_dir.clone();
    let mut reader = Reader { puzzle, manifest, custom_validator };
    let top = reader.options(&Arc::default(), &manifest.validator_flags, &data.with_file_name(super::MANIFEST))?;
    let top = reader.group_options(&data, Arc::new(top))?;
    for path in files::entries(&data)? {
        let name = folder_name(&path);
        if name == "sample" || name == "secret" {
            reader.add_group(&path, &top, 0)?;
        } else if files::ending(&path) != "yaml" && !FOR_VALIDATORS.iter().any(|start| name.starts_with(start)) {
            reader.puzzle.strays.push(path);
        }
    }
    Ok(())
}

impl Reader<'_> {
    fn add_group(&mut self, folder: &Path, inherited: &Arc<CaseOptions>, depth: usize) -> Result<()> {
        if depth > DEEPEST_GROUP {
            return Err(Error::invalid(folder, "test groups nest too deeply; a link probably loops"));
        }
        let options = self.group_options(folder, Arc::clone(inherited))?;
        let mut entries = files::entries(folder)?;
        let names: u64 = entries.iter().map(|path| allowance::FILE + path.as_os_str().len() as u64).sum();
        self.manifest.allowance.spend(allowance::GROUP + names, &self.puzzle.cases_dir)?;
        entries.sort_by_cached_key(|path| {
            if files::ending(path) == "in" { path.file_stem() } else { path.file_name() }.map(ToOwned::to_owned)
        });
        let present: HashSet<_> = entries.iter().cloned().collect();
        for path in entries {
            let sibling = |ending| Some(path.with_extension(ending)).filter(|path| present.contains(path));
            match files::ending(&path).as_str() {
                _ if !is_listed(&path) => self.puzzle.strays.push(path),
                "in" if !path.is_dir() => {
                    let options = self.case_options(&options, sibling("yaml"), sibling("files"))?;
                    let name = escape::path(files::below(&path, &self.puzzle.cases_dir).with_extension(""));
                    self.puzzle.cases.push(Case { name, answer: sibling("ans"), input: path, options: Some(options) });
                }
                "ans" if sibling("in").is_none() => self.puzzle.orphans.push(path),
                "ans" | "out" if sibling("in").is_some() && sibling("ans").is_some() => {}
                "files" if sibling("in").is_some() => {}
                _ if path.is_dir() || files::is_lost_folder(&path) => self.add_group(&path, &options, depth + 1)?,
                ending if COMPANIONS.contains(&ending) => {}
                _ => self.puzzle.strays.push(path),
            }
        }
        Ok(())
    }

    fn group_options(&self, folder: &Path, inherited: Arc<CaseOptions>) -> Result<Arc<CaseOptions>> {
        super::GROUP_FILES.iter().try_fold(inherited, |options, name| self.changed_by(&folder.join(name), options))
    }

    fn case_options(
        &self,
        group: &Arc<CaseOptions>,
        settings: Option<PathBuf>,
        files: Option<PathBuf>,
    ) -> Result<Arc<CaseOptions>> {
        let mut options =
            settings.iter().try_fold(Arc::clone(group), |options, path| self.changed_by(path, options))?;
        if files.is_some() {
            Arc::make_mut(&mut options).files = files;
        }
        Ok(options)
    }

    fn changed_by(&self, path: &Path, mut options: Arc<CaseOptions>) -> Result<Arc<CaseOptions>> {
        let settings = yaml::read(path, &self.manifest.constants)?;
        self.manifest.allowance.spend(allowance::VALUE * yaml::size(&settings), path)?;
        let flags = &settings["output_validator_flags"];
        if let Some(own) =
            yaml::words(&settings["output_validator_args"]).or_else(|| yaml::words(flags.get("flags").unwrap_or(flags)))
        {
            options = Arc::new(self.options(&options, &[self.manifest.validator_flags.clone(), own].concat(), path)?);
        }
        if let Some(args) = yaml::words(&settings["args"]) {
            self.manifest.allowance.spend_on_words(&args, path)?;
            Arc::make_mut(&mut options).args = args.into();
        }
        Ok(options)
    }

    fn options(&self, base: &Arc<CaseOptions>, validator_args: &[String], origin: &Path) -> Result<CaseOptions> {
        self.manifest.allowance.spend_on_words(validator_args, origin)?;
        let comparison =
            (!self.custom_validator).then(|| default_validator(validator_args, self.manifest.legacy)).transpose();
        let comparison = comparison.map_err(|cause| Error::invalid(origin, cause))?;
        Ok(CaseOptions { comparison, checker_args: validator_args.into(), ..CaseOptions::clone(base) })
    }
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
