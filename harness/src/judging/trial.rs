//! A case as judging sees it, whether it is on disk or was just generated.

use std::io::{self, Read};
use std::path::Path;

use crate::model::comparison::{Comparison, Decoding};
use crate::model::error::Result;
use crate::model::escape;
use crate::model::puzzle::{Case, CaseOptions, Limits, Puzzle};
use crate::process::{Command, Job, Runner, Stage};
use crate::{files, text};

const HEAD_BYTES: usize = 400;
const HEAD_LINES: usize = 8;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
}

impl<'a> Data<'a> {
    /// A stream, and roughly its size.
    pub fn open(self, decoding: Decoding) -> Result<(Box<dyn Read + 'a>, u64)> {
        match self {
            Self::Bytes(bytes) => Ok((Box::new(bytes), bytes.len() as u64)),
            Self::File(path) => {
                let (stream, size) = text::open(path, decoding)?;
                Ok((Box::new(Named { stream, path }), size))
            }
        }
    }
}

/// Puts a file's name into the errors from reading it.
struct Named<'a> {
    stream: Box<dyn Read>,
    path: &'a Path,
}

impl Read for Named<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).map_err(|error| io::Error::other(format!("{}: {error}", self.path.display())))
    }
}

/// The first lines of a stream, as text.
pub fn head(stream: &mut dyn Read) -> String {
    let mut bytes = Vec::new();
    _ = stream.take(HEAD_BYTES as u64 + 1).read_to_end(&mut bytes);
    let is_cut = bytes.len() > HEAD_BYTES;
    let lines: Vec<_> = bytes.strip_suffix(b"\n").unwrap_or(&bytes).split(|&byte| byte == b'\n').collect();
    let text = lines.iter().take(HEAD_LINES).map(escape::line).collect::<Vec<_>>().join("\n");
    if is_cut || lines.len() > HEAD_LINES { text + "…" } else { text }
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub name: &'a str,
    pub input: Data<'a>,
    pub answer: Option<Data<'a>>,
    pub options: Option<&'a CaseOptions>,
}

impl<'a> Trial<'a> {
    pub fn of(case: &'a Case) -> Self {
        Self {
            name: &case.name,
            input: Data::File(&case.input),
            answer: case.answer.as_deref().map(Data::File),
            options: case.options.as_deref(),
        }
    }

    pub fn generated(input: &'a [u8]) -> Self {
        Self { name: "", input: Data::Bytes(input), answer: None, options: None }
    }

    pub fn answered(self, answer: &'a [u8]) -> Self {
        Self { answer: Some(Data::Bytes(answer)), ..self }
    }

    pub fn comparison(&self, puzzle: &Puzzle) -> Comparison {
        self.options.and_then(|options| options.comparison).unwrap_or(puzzle.comparison)
    }

    /// A solution's job on this case, and its working folder with the case's files in it.
    pub fn set_up<'r>(
        &self,
        runner: &'r mut Runner,
        command: &'a Command,
        limits: Limits,
    ) -> Result<(Stage<'r>, Job<'a>)> {
        let stage = runner.stage_for(command)?;
        let mut job = Job::new(command, limits);
        if let Some(options) = self.options {
            job.args = options.args.iter().map(Into::into).collect();
            options.files.iter().try_for_each(|folder| files::copy_folder(folder, stage.folder()))?;
        }
        Ok((stage, job))
    }
}
