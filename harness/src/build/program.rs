//! The result of a build.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::cache::{Fingerprint, Scope};
use crate::config::Language;
use crate::error::Error;
use crate::files;
use crate::places::SOLUTIONS;
use crate::process::Command;
use crate::puzzle::FilesInSource;
use crate::text::{escape, has_word};

pub struct Build {
    pub program: Result<Arc<Program>, BuildError>,
    /// Covers only the build, whether or not it succeeded.
    pub(super) fingerprint: Fingerprint,
}

#[derive(Clone, Default)]
pub struct Program {
    pub command: Command,
    pub language: Arc<Language>,
    pub sources: Vec<PathBuf>,
    /// For each source that was copied: the copy's path as it appears in messages, and the path of the user's file.
    pub originals: Vec<(PathBuf, PathBuf)>,
    /// The files to copy into the working folder: the name there, and the path to copy from.
    pub working_files: Vec<(PathBuf, PathBuf)>,
    pub warnings: Option<String>,
    /// Set if the program has run-time checks. The scope tells the user's frames in a stack trace from the others.
    pub checked: Option<Scope>,
    /// What to suggest if the program fails.
    pub hint: Option<String>,
    /// The program may load more code as it runs.
    pub is_script: bool,
    /// Worked out when it is first needed.
    pub files_in_source: OnceLock<FilesInSource>,
}

impl Program {
    pub fn files_in_source(&self) -> &FilesInSource {
        self.files_in_source.get_or_init(|| FilesInSource::of(&self.sources))
    }

    pub fn copy_working_files(&self, folder: &Path) -> Result<(), Error> {
        self.working_files.iter().try_for_each(|(name, path)| files::copy_into(path, folder, name))
    }

    pub fn with_command(&self, command: Command) -> Self {
        Self { command, ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source is at fault. Holds the compiler's message.
    Compile(String),
    NotInstalled(String),
    Judge(String),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Judge(escape::block(error.to_string()))
    }
}

/// Adds the hint to the compiler's message, or keeps it in case the program fails.
pub fn with_hint(built: Result<Program, BuildError>, hint: Option<String>) -> Result<Program, BuildError> {
    match (built, hint) {
        (Err(BuildError::Compile(message)), Some(hint)) => Err(BuildError::Compile(format!("{message}\nhint: {hint}"))),
        (built, hint) => Ok(Program { hint, ..built? }),
    }
}

impl Build {
    /// A digest of everything that was known before the build.
    pub fn key(&self) -> String {
        self.fingerprint.key()
    }

    pub fn terms(&self) -> &str {
        self.fingerprint.terms()
    }

    /// Covers the build, and what the program's runs so far have read.
    pub fn fingerprint(&self, scope: &Scope) -> Fingerprint {
        let mut fingerprint = self.fingerprint.clone();
        let Ok(program) = &self.program else { return fingerprint };
        let is_traced = program.command.trace.as_ref().is_some_and(|trace| fingerprint.add_trace(trace, scope));
        if program.is_script && !is_traced {
            add_likely_modules(&mut fingerprint, program, scope);
        }
        fingerprint
    }
}

/// An untraced script could load anything, so its results are never reused. `watch` and shards still need
/// a list of files, so this adds the shared code, and the files beside the script that it or those files name.
fn add_likely_modules(fingerprint: &mut Fingerprint, program: &Program, scope: &Scope) {
    fingerprint.mark_partial("the script's runs were not traced, so it may have loaded any file");
    let is_shared = |path: &PathBuf| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"_"));
    let library = scope.root.join(SOLUTIONS);
    let folders: HashSet<_> =
        program.sources.iter().filter_map(|path| path.parent()).chain([library.as_path()]).collect();
    let entries = folders.into_iter().flat_map(|folder| files::entries(folder).unwrap_or_default());
    let (shared, mut neighbours): (Vec<_>, Vec<_>) = entries.partition(is_shared);
    let in_shared = shared.iter().flat_map(|path| files::walk(path).flatten());
    let mut pending = Vec::from_iter(in_shared.chain(shared.clone()).filter(|path| program.language.owns(path)));
    pending.extend(program.sources.iter().cloned());
    neighbours.retain(|path| program.language.owns(path));
    while let Some(path) = pending.pop() {
        fingerprint.add_file(&path, scope);
        let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap_or_default()).into_owned();
        let is_named =
            |path: &mut PathBuf| path.file_stem().is_some_and(|stem| has_word(&text, &stem.to_string_lossy()));
        pending.extend(neighbours.extract_if(.., is_named));
    }
}
