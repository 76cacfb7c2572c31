//! What a puzzle's programs are made from.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use super::constants::Constants;
use super::grader::Grader;

/// What a program is made from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Source {
    /// A file, or a folder of files.
    pub path: PathBuf,
    pub recipe: Recipe,
    /// The file or class to start from, where a folder has several.
    pub entry: Option<String>,
    pub grader: Option<Arc<Grader>>,
    pub constants: Arc<Constants>,
    pub build_options: BuildOptions,
}

/// How a package's own tools build and run a program, where that is not how the judge would.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct BuildOptions {
    /// Of C++, as `-std=` takes it.
    pub standard: Option<String>,
    pub include_folders: Vec<PathBuf>,
    /// A C or C++ program is linked with the GMP library.
    pub links_gmp: bool,
    /// The name and the text of a header that those tools would write into the package.
    pub header: Option<(String, String)>,
    /// Python is run by PyPy, where that is installed.
    pub prefers_pypy: bool,
    /// Of a folder, only the files whose names Kattis allows count.
    pub has_kattis_names: bool,
    /// Its own files, and its grader's, are in its working folder.
    pub brings_its_files: bool,
    /// So are these, each under the name that comes first.
    pub working_files: Vec<(PathBuf, PathBuf)>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Recipe {
    /// The file endings tell the language.
    #[default]
    Detect,
    Language(String),
    /// A folder with a `run` script, or a `build` script that makes one.
    Scripts,
    /// One file, which this program is given to run.
    Script(String),
    /// A Checktestdata file, which `pyctd` turns into a program for this Python.
    Pyctd {
        python: String,
    },
    /// Nothing to build; `path` is only a label.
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
    /// Called as in testlib, but any exit code other than 0 rejects.
    #[serde(skip)]
    LibraryChecker,
}

/// A program that says whether an input is valid.
#[derive(Clone, Debug)]
pub struct Validator {
    pub source: Source,
    /// As a case's arguments name it.
    pub name: String,
    /// The exit codes that mean yes.
    pub accepting: &'static [i32],
    /// Its first argument is a file with the input, which is on stdin too.
    pub takes_file: bool,
    /// It is given the case's arguments for validators.
    pub takes_args: bool,
    /// A package's: left out with a warning when its language is not installed.
    pub optional: bool,
}

impl Validator {
    pub fn of_project(source: Source) -> Self {
        Self { accepting: &[0, 42], takes_args: false, optional: false, ..Self::of_package(source) }
    }

    /// A package's, which accepts by exit code 0.
    pub fn of_package(source: Source) -> Self {
        let name = source.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { source, name, accepting: &[0], takes_file: false, takes_args: true, optional: true }
    }
}
