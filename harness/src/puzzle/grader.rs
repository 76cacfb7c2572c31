//! Code that is built with each solution, which is then only a function.

use std::path::PathBuf;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Grader {
    /// judge.toml's: a file, or a folder with files or folders for several languages. Every solution needs its part.
    At { path: PathBuf, puzzle: String },
    /// A package's: files, each with its language.
    Files { parts: Vec<(String, PathBuf)>, puzzle: String },
    /// Kattis's: for a language or for `default`, a folder whose files are laid over the solution's own.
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
