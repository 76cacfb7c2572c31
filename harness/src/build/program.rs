//! What comes of a build.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::listing;
use crate::cache::fingerprint::{Fingerprint, Scope};
use crate::config::language::Language;
use crate::error::Error;
use crate::files;
use crate::process::Command;

pub struct Build {
    pub program: Result<Arc<Program>, BuildError>,
    /// Of the build alone, whether or not it succeeded.
    pub(super) fingerprint: Fingerprint,
}

#[derive(Clone, Default)]
pub struct Program {
    pub command: Command,
    pub language: Arc<Language>,
    /// The files that it was made from.
    pub sources: Vec<PathBuf>,
    /// Where copies of those were built or are run: each one's path as messages give it, and the user's own.
    pub originals: Vec<(PathBuf, PathBuf)>,
    /// What is copied into its working folder: each file's name there, and its path.
    pub working_files: Vec<(PathBuf, PathBuf)>,
    pub warnings: Option<String>,
    /// With run-time checks, it has the scope that tells the user's frames in a stack trace from the others.
    pub checked: Option<Scope>,
    /// What to suggest if it fails.
    pub hint: Option<String>,
    /// It may load more code as it runs.
    pub is_script: bool,
}

impl Program {
    pub fn copy_working_files(&self, folder: &Path) -> Result<(), Error> {
        self.working_files.iter().try_for_each(|(name, path)| files::copy_into(path, folder, name))
    }

    pub fn with_command(&self, command: Command) -> Self {
        Self { command, ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source's fault: the compiler's message.
    Compile(String),
    NotInstalled(String),
    Judge(String),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Judge(crate::text::escape::block(error.to_string()))
    }
}

impl Build {
    /// A name for all that was known before it was built.
    pub fn key(&self) -> String {
        self.fingerprint.key()
    }

    /// Covers the build, and what the program's runs so far have read.
    pub fn fingerprint(&self, scope: &Scope) -> Fingerprint {
        let mut fingerprint = self.fingerprint.clone();
        let Ok(program) = &self.program else { return fingerprint };
        let is_traced = program.command.trace.as_ref().is_some_and(|trace| fingerprint.add_trace(trace, scope));
        if program.is_script && !is_traced {
            listing::add_likely_modules(&mut fingerprint, program, scope);
        }
        fingerprint
    }
}
