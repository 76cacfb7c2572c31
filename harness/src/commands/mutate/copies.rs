//! Builds changed copies of a solution. The files that the solution reads are copied too, in the same layout,
//! so that the copy finds its modules and headers.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::build::{BuildError, BuildRequest, Program};
use crate::config::Language;
use crate::engine::Engine;
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Existing};
use crate::judging::Worker;
use crate::process::Runner;
use crate::puzzle::Source;

const UNOPTIMISED_RUST: [&str; 2] = ["-Copt-level=0", "-Cdebug-assertions=off"];

pub struct Copies<'a> {
    pub engine: &'a Engine,
    /// The request for the unchanged solution.
    pub request: BuildRequest<'a>,
    pub files: BTreeSet<PathBuf>,
    pub sandbox: bool,
}

/// The copy's files are deleted when this is dropped.
pub struct BuiltCopy {
    pub program: Arc<Program>,
    _folder: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Quick to build, and slow to run. Only for Rust.
    Unoptimised,
    Usual,
}

/// A file, and the text to put in its place.
pub type Change<'a> = (&'a Path, &'a [u8]);

impl Copies<'_> {
    /// The inner error is the compiler's message.
    pub fn build(
        &self,
        worker: &mut Worker,
        change: Option<Change>,
        effort: Effort,
    ) -> Result<Result<BuiltCopy, String>> {
        let folder = tempfile::tempdir_in(self.engine.host.scratch()).system("make a folder for a mutant")?;
        let top = folder.path().join("files");
        for file in &self.files {
            files::copy_into(file, &top, &from_top(file))?;
        }
        if let Some((file, text)) = change {
            // The copy may be of a file that cannot be written.
            _ = std::fs::remove_file(top.join(from_top(file)));
            files::write(&top.join(from_top(file)), text, Existing::Keep)?;
        }

        let source = Source { path: top.join(from_top(&self.request.source.path)), ..self.request.source.clone() };
        match self.compile(&mut worker.solution, &source, folder.path(), effort) {
            _ if worker.is_cancelled() => Err(Error::Cancelled),
            Ok(program) => Ok(Ok(BuiltCopy { program: Arc::new(program), _folder: folder })),
            Err(BuildError::Compile(message)) => Ok(Err(message)),
            Err(BuildError::Judge(cause) | BuildError::NotInstalled(cause)) => Err(Error::Message(cause)),
        }
    }

    /// `folder` holds the copied files, and receives the build.
    fn compile(
        &self,
        runner: &mut Runner,
        source: &Source,
        folder: &Path,
        effort: Effort,
    ) -> Result<Program, BuildError> {
        let builder = &self.engine.builder;
        let libraries = vec![folder.to_owned(), builder.library()];
        let mut sources = builder.gather(source)?;
        sources.libraries.clone_from(&libraries);
        if effort == Effort::Unoptimised {
            let mut language = Language { static_flags: Vec::new(), ..Language::clone(&sources.language) };
            language.compile.extend(UNOPTIMISED_RUST.map(str::to_owned));
            sources.language = Arc::new(language);
        }
        // The copy uses the crates of the unchanged solution, which are built without a sandbox if that solution is.
        let manifest = builder.manifest_for(&self.request, &sources)?;
        let request = BuildRequest { source, sandbox: self.sandbox, ..self.request.clone() };
        let mut program =
            builder.build_uncached(runner, &request, sources, manifest.as_ref(), &folder.join("build"))?;
        // A compiled solution may also read these files as it runs.
        if let (Some(readable), Some(policy)) = (&mut program.command.readable, &builder.policy) {
            readable.extend(policy.readable(&[], libraries));
            readable.sort();
            readable.dedup();
        }
        Ok(program)
    }
}

fn from_top(path: &Path) -> PathBuf {
    files::normalized(path).components().filter(|part| matches!(part, Component::Normal(_))).collect()
}
