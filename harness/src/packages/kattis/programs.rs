//! A package's programs: each is a file or a folder.

use std::path::{Path, PathBuf};

use super::listed_in;
use super::manifest::KattisManifest;
use crate::cases::is_note;
use crate::config::{Languages, is_header};
use crate::error::{Error, Result};
use crate::files;
use crate::packages::submission::{detect_among, is_program};
use crate::places::Places;
use crate::puzzle::{BuildOptions, Helper, Protocol, Recipe, Source, Validator};
use crate::text::{MIB, is_kattis_name};

/// C++23, in the spelling that older versions of gcc also accept.
const STANDARD: &str = "gnu++2b";

/// Either of these tools can run a Checktestdata file.
const CHECKTESTDATA: &str = "checktestdata";
const PYCTD: &str = "pyctd";

pub struct Programs<'a> {
    pub package: &'a Path,
    pub manifest: &'a KattisManifest,
    pub languages: &'a Languages,
    /// Files that are ignored because the format does not allow their names.
    pub misnamed: Vec<PathBuf>,
    /// Files among the output validators or graders that are not programs.
    non_programs: Vec<PathBuf>,
}

impl<'a> Programs<'a> {
    pub fn new(package: &'a Path, manifest: &'a KattisManifest, languages: &'a Languages) -> Self {
        Self { package, manifest, languages, misnamed: Vec::new(), non_programs: Vec::new() }
    }

    /// The settings that all the package's programs share. The path is empty.
    pub fn base_source(&self) -> Source {
        let build_options =
            BuildOptions { standard: Some(STANDARD.to_owned()), has_kattis_names: true, ..BuildOptions::default() };
        Source { constants: self.manifest.constants.clone(), build_options, ..Source::default() }
    }

    /// A program's files, except those whose names the format does not allow.
    pub fn files_of(&mut self, path: &Path) -> Result<Vec<PathBuf>> {
        if !path.is_dir() {
            return Ok(vec![path.to_owned()]);
        }
        let is_listed = |file: &PathBuf| files::below(file, path).iter().all(is_kattis_name);
        let (listed, others): (Vec<_>, Vec<_>) = files::walk_sorted(path)?.into_iter().partition(is_listed);
        self.misnamed.extend(others);
        Ok(listed)
    }

    /// Returns `None` if the path is not a program.
    fn helper(&mut self, path: &Path) -> Result<Option<Source>> {
        let files = self.files_of(path)?;
        let recipe = if ["build", "run"].iter().any(|script| path.join(script).is_file()) {
            Recipe::Scripts
        } else if files.iter().any(|file| is_program(file, self.languages)) {
            detect_among(&files, self.languages).map_or(Recipe::Detect, Recipe::Language)
        } else {
            return Ok(None);
        };
        Ok(Some(Source { path: path.to_owned(), recipe, ..self.base_source() }))
    }

    fn helpers_among(&mut self, paths: Vec<PathBuf>) -> Result<Vec<Source>> {
        let mut helpers = Vec::new();
        for path in paths {
            match self.helper(&path)? {
                Some(helper) => helpers.push(helper),
                None if is_note(&path) || is_header(&path) || files::ending(&path) == "template" => {}
                None => self.non_programs.push(path),
            }
        }
        Ok(helpers)
    }

    fn helpers_in(&mut self, folder: &str) -> Result<Vec<Source>> {
        let paths = listed_in(&self.package.join(folder), &mut self.misnamed)?;
        self.helpers_among(paths)
    }

    pub fn output_validators(&mut self) -> Result<Vec<Helper>> {
        let (single, manifest) = (self.package.join("output_validator"), self.manifest);
        let inside = files::entries(&single)?;
        let found = match &inside[..] {
            _ if manifest.legacy && !manifest.is("custom") => {
                let Some(unused) = self.helpers_in("output_validators")?.pop() else { return Ok(Vec::new()) };
                let cause = "this program would not be used; add `validation: custom` to problem.yaml, or remove it";
                return Err(Error::invalid(&unused.path, cause));
            }
            // Drafts of 2025-09 still had the older folder.
            [] => self.helpers_in("output_validators")?,
            [only] if only.is_dir() => self.helpers_among(inside.clone())?,
            _ => self.helpers_among(vec![single.clone()])?,
        };
        if found.is_empty() && manifest.is("custom") {
            let cause = "problem.yaml asks for custom validation, but output_validators/ holds no program";
            return Err(Error::invalid(self.package, cause));
        } else if found.is_empty() && !self.non_programs.is_empty() {
            let cause = "it should be the output validator, but it is not in a known language";
            return Err(Error::invalid(&self.non_programs[0], cause));
        }
        Ok(found.into_iter().map(|source| Helper { source, protocol: Protocol::Kattis }).collect())
    }

    pub fn input_validators(&mut self) -> Result<Vec<Validator>> {
        let mut validators = Vec::new();
        for folder in ["input_validators", "input_format_validators"] {
            for path in listed_in(&self.package.join(folder), &mut self.misnamed)? {
                validators.extend(self.input_validator(path)?);
            }
        }
        Ok(validators)
    }

    fn input_validator(&mut self, path: PathBuf) -> Result<Option<Validator>> {
        let is_installed = |tool| files::on_path(tool, self.package).is_some();
        let tool = match files::ending(&path).as_str() {
            _ if self.languages.for_file(&path).is_some() => None,
            "ctd" if !is_installed(CHECKTESTDATA) && is_installed(PYCTD) => Some(PYCTD),
            "ctd" => Some(CHECKTESTDATA),
            "viva" => Some("viva"),
            _ => None,
        };
        let Some(tool) = tool else {
            let validator = |mut source: Source| {
                source.build_options.runs_with_own_files = true;
                Validator { accepting: &[42], ..Validator::of_package(source) }
            };
            return Ok(self.helper(&path)?.map(validator));
        };
        // A file that is converted to Python once takes half the time on each input.
        if let Some(python) = (tool == PYCTD).then(|| python_of(&files::on_path(PYCTD, self.package)?)).flatten() {
            let source = Source { path, recipe: Recipe::Pyctd { python }, ..self.base_source() };
            return Ok(Some(Validator { accepting: &[42], takes_args: false, ..Validator::of_package(source) }));
        }
        let source = Source { path, recipe: Recipe::Script(tool.to_owned()), ..self.base_source() };
        Ok(Some(Validator { takes_file: true, takes_args: false, ..Validator::of_package(source) }))
    }

    pub fn group_grader(&mut self) -> Result<Source> {
        let cause = "a group has `grading: custom`, so this must hold exactly one program";
        let found = <[_; 1]>::try_from(self.helpers_in("graders")?);
        found.map(|[grader]| grader).map_err(|_| Error::invalid(&self.package.join("graders"), cause))
    }

    /// The format does not say how generators are called, so `stress` uses one only if there are no others.
    pub fn only_generator(&mut self) -> Result<Option<Source>> {
        let mut found = files::entries(&self.package.join("generators"))?;
        found.retain(|path| self.languages.for_file(path).is_some());
        if let [only] = &found[..] { self.helper(only) } else { Ok(None) }
    }

    pub fn warnings(&self, places: &Places) -> Vec<String> {
        let lists =
            [(&self.misnamed, "the format does not allow the name"), (&self.non_programs, "it is not a program")];
        let warning = |(paths, why): (&Vec<PathBuf>, _)| {
            (!paths.is_empty()).then(|| format!("ignored, because {why}: {}", places.show_some(paths)))
        };
        lists.into_iter().filter_map(warning).collect()
    }
}

/// The Python interpreter in a script's `#!` line. The scripts that pip installs have such a line.
fn python_of(script: &Path) -> Option<String> {
    let text = files::read_string(script, MIB).ok()?;
    let named = text.lines().next()?.strip_prefix("#!")?;
    let is_python = Path::new(named).file_name()?.to_str()?.starts_with("python");
    (is_python && Path::new(named).is_file()).then(|| named.to_owned())
}
