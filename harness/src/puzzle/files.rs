//! Where a puzzle's files are.

use std::path::PathBuf;

use super::{Authoring, CaseNames, Rules, Solution};

/// Where a puzzle's cases are stored.
#[derive(Clone, Debug, Default)]
pub struct CaseFolder {
    /// The main folder, where a new case goes.
    pub path: PathBuf,
    /// All the folders, zips and single files that the cases are read from. Empty for a package.
    pub places: Vec<PathBuf>,
    pub new_cases: NewCases,
    pub names: Option<CaseNames>,
    /// Data files that belong to no case. A new answer must not be confused with one of them.
    pub unpaired_files: Vec<PathBuf>,
}

/// How a new case must be named, so that it is found.
#[derive(Clone, Debug, PartialEq)]
pub enum NewCases {
    /// The text is empty unless several puzzles share the folder.
    StartingWith(String),
    /// The layout matches no name that the judge would give a new case.
    Nowhere,
}

impl Default for NewCases {
    fn default() -> Self {
        Self::StartingWith(String::new())
    }
}

impl NewCases {
    pub fn prefix(&self) -> &str {
        if let Self::StartingWith(prefix) = self { prefix } else { "" }
    }
}

impl CaseFolder {
    /// What the names of the puzzle's new files start with.
    pub fn prefix(&self) -> &str {
        self.new_cases.prefix()
    }

    /// Where the puzzle's input.spec is, or would be.
    pub fn spec_path(&self) -> PathBuf {
        self.path.join(format!("{}{}", self.prefix(), crate::spec::FILE_NAME))
    }
}

/// The parts of a puzzle or a draft that refer to files.
#[derive(Clone, Copy)]
pub struct PuzzleFiles<'a> {
    pub rules: &'a Rules,
    pub authoring: &'a Authoring,
    pub solutions: &'a [Solution],
    pub case_folder: &'a CaseFolder,
}

impl<'a> PuzzleFiles<'a> {
    /// The files and folders of all the programs that are not solutions.
    pub fn helper_paths(self) -> impl Iterator<Item = &'a PathBuf> {
        let Rules { checkers, interactor, validators, group_grader, external_source, .. } = self.rules;
        let checks = checkers.iter().chain(interactor).map(|helper| &helper.source);
        let validators = validators.iter().map(|validator| &validator.source);
        let sources = checks.chain(validators).chain(group_grader).chain(&self.authoring.generator);
        let grader = external_source.grader.iter().flat_map(|grader| grader.paths());
        sources.map(|source| &source.path).chain(grader)
    }
}
