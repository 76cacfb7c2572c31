//! Code that is built with each solution, so that the solution only implements a function.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Grader {
    /// From judge.toml: a file, or a folder with a part for each language. Every solution needs a part in its language.
    At { path: PathBuf, puzzle: String },
    /// From a package: pairs of a language and a file.
    Files { parts: Vec<(String, PathBuf)>, puzzle: String },
    /// From a Kattis package: for each language or `default`, a folder whose files are copied over the solution's own.
    Included(Vec<(String, PathBuf)>),
}

impl Grader {
    pub fn paths(&self) -> Vec<&PathBuf> {
        match self {
            Self::At { path, .. } => vec![path],
            Self::Files { parts, .. } | Self::Included(parts) => parts.iter().map(|(_, path)| path).collect(),
        }
    }
}
