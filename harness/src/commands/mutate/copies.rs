//! Builds changed copies of a solution. Each stands among copies of the files that the solution reads, laid out as
//! those are, so that it finds its modules and headers.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use tempfile::TempDir;

use crate::build::{BuildError, BuildRequest, Draft, Program};
use crate::engine::Engine;
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Existing};
use crate::judging::Worker;
use crate::puzzle::Source;

pub struct Copies<'a> {
    pub engine: &'a Engine,
    /// That of the solution itself.
    pub request: BuildRequest<'a>,
    pub files: BTreeSet<PathBuf>,
    pub sandbox: bool,
}

/// Its files go when it does.
pub struct BuiltCopy {
    pub program: Arc<Program>,
    _folder: TempDir,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Quick to build, and slow to run.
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
        let Self { engine, request, .. } = self;
        let folder = tempfile::tempdir_in(engine.host.scratch()).system("make a folder for a mutant")?;
        let top = folder.path().join("files");
        for file in &self.files {
            files::copy_into(file, &top, &from_top(file))?;
        }
        if let Some((file, text)) = change {
            // The copy may be of a file that cannot be written.
            _ = std::fs::remove_file(top.join(from_top(file)));
            files::write(&top.join(from_top(file)), text, Existing::Keep)?;
        }

        let original = &request.source.path;
        let source = Source { path: top.join(from_top(original)), ..request.source.clone() };
        let is_unoptimised = effort == Effort::Unoptimised;
        let draft = Draft { original, folder: folder.path(), is_trusted: !request.sandbox, is_unoptimised };
        let request = BuildRequest { source: &source, sandbox: self.sandbox, draft: Some(draft), ..request.clone() };
        match engine.builder.build(&mut worker.solution, &request).program {
            _ if worker.is_cancelled() => Err(Error::Cancelled),
            Ok(program) => Ok(Ok(BuiltCopy { program, _folder: folder })),
            Err(BuildError::Compile(message)) => Ok(Err(message)),
            Err(BuildError::Judge(cause) | BuildError::NotInstalled(cause)) => Err(Error::Message(cause)),
        }
    }
}

fn from_top(path: &Path) -> PathBuf {
    files::tidied(path).components().filter(|part| matches!(part, Component::Normal(_))).collect()
}
