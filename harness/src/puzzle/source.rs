//! The sources of a puzzle's programs, and how to build them.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::{Constants, Grader};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// A file, or a folder of files.
    pub path: PathBuf,
    pub recipe: Recipe,
    /// The file or class to start from, if a folder has several.
    pub entry: Option<String>,
    pub grader: Option<Arc<Grader>>,
    pub constants: Arc<Constants>,
    pub build_options: BuildOptions,
}

/// How a package's own tools build and run a program, where that differs from the judge's defaults.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildOptions {
    /// The C++ standard, as a value for `-std=`.
    pub standard: Option<String>,
    pub include_folders: Vec<PathBuf>,
    /// A C or C++ program is linked with the GMP library.
    pub links_gmp: bool,
    /// The name and the text of a header that the package's tools would generate.
    pub header: Option<(String, String)>,
    /// Python is run by PyPy, if PyPy is installed.
    pub prefers_pypy: bool,
    /// In a folder, files whose names Kattis does not allow are ignored.
    pub has_kattis_names: bool,
    /// The program's source files and its grader's files are copied to its working folder.
    pub runs_with_own_files: bool,
    /// More files for the working folder: pairs of the name there and the path to copy from.
    pub working_files: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Recipe {
    /// The language is detected from the file extensions.
    #[default]
    Detect,
    Language(String),
    /// A folder with a `run` script, or a `build` script that makes one.
    Scripts,
    /// A single file that is run by the named interpreter.
    Script(String),
    /// A Checktestdata file, which `pyctd` converts to a program for this Python interpreter.
    Pyctd {
        python: String,
    },
    /// A command that needs no build. The source's `path` is only a label.
    Command(Vec<String>),
}

impl Source {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }
}

/// A checker or an interactor.
#[derive(Clone, Debug)]
pub struct Helper {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Cms,
    Atcoder,
    /// The checker is called as in testlib, but any exit code other than 0 rejects the output.
    #[serde(skip)]
    LibraryChecker,
}

/// A program that says whether an input is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub source: Source,
    /// The name by which a case's arguments refer to this validator.
    pub name: String,
    /// The exit codes that mean that the input is valid.
    pub accepting: &'static [i32],
    /// The first argument is the path of the input, which is also on stdin.
    pub takes_file: bool,
    /// The validator gets the case's validator arguments.
    pub takes_args: bool,
    /// If its language is not installed, the validator is skipped with a warning. Set for a package's validators.
    pub optional: bool,
}

impl Validator {
    pub fn of_project(source: Source) -> Self {
        Self { accepting: &[0, 42], takes_args: false, optional: false, ..Self::of_package(source) }
    }

    pub fn of_package(source: Source) -> Self {
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { source, name, accepting: &[0], takes_file: false, takes_args: true, optional: true }
    }
}
