//! A case as judging sees it, whether it is on disk or was just generated.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use super::judgement::Judgement;
use crate::build::Program;
use crate::compare::Comparison;
use crate::error::{IoContext, Result};
use crate::files::{self, Decoding};
use crate::process::{Job, Runner, WorkingFolder};
use crate::puzzle::{Case, CaseOptions, Embedded, Puzzle};
use crate::text::escape;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
    /// A file that is never decoded.
    Verbatim(&'a Path),
}

impl<'a> Data<'a> {
    /// A stream, and roughly its size. Bytes are decoded just as they would be once saved as a file.
    pub fn open(self, decoding: Decoding) -> Result<(Box<dyn Read + 'a>, u64)> {
        match self {
            Self::Bytes(bytes) => Ok((files::decoded(bytes, decoding), bytes.len() as u64)),
            Self::Verbatim(path) => Self::File(path).open(Decoding::Raw),
            Self::File(path) => {
                let (stream, size) = files::open_decoded(path, decoding)?;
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
        self.stream.read(buffer).map_err(|error| io::Error::other(format!("{}: {error}", escape::display(self.path))))
    }
}

/// Once the validator has been asked: its objection to an input, if it has one.
pub type Validity = OnceLock<Option<Box<Judgement>>>;

/// An input that is not on disk.
pub struct GeneratedInput {
    pub bytes: Vec<u8>,
    validity: Validity,
}

impl GeneratedInput {
    pub fn new(bytes: Vec<u8>) -> Self {
        Self { bytes, validity: Validity::new() }
    }

    /// `position` orders it among others whose runs are in doubt.
    pub fn trial(&self, position: usize) -> Trial<'_> {
        let (input, validity) = (Data::Bytes(&self.bytes), Some(&self.validity));
        Trial {
            position,
            input,
            answer: None,
            options: None,
            validity,
            keeps_output: false,
            is_shown: false,
            carried: None,
            submitted: &[],
            cutoff: None,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub(super) position: usize,
    pub(super) input: Data<'a>,
    pub(super) answer: Option<Data<'a>>,
    pub(super) options: Option<&'a CaseOptions>,
    pub(super) validity: Option<&'a Validity>,
    pub(super) keeps_output: bool,
    pub(super) is_shown: bool,
    /// Where the checker's feedback folder is kept from one pass to the next.
    pub(super) carried: Option<&'a Path>,
    /// The solution's working files, which a checker finds in its folder too.
    pub(super) submitted: &'a [(PathBuf, PathBuf)],
    pub(super) cutoff: Option<Duration>,
}

impl<'a> Trial<'a> {
    /// One that is not among the puzzle's cases, and is not validated.
    pub fn apart(case: &'a Case) -> Self {
        Self::of(case, 0, None)
    }

    pub(super) fn of(case: &'a Case, position: usize, validity: Option<&'a Validity>) -> Self {
        let (input, answer) = match case.embedded() {
            None => (Data::File(&case.input), case.answer.as_deref().map(Data::File)),
            Some(Embedded { input, answer }) => {
                (Data::Bytes(input.as_bytes()), answer.as_ref().map(|answer| Data::Bytes(answer.as_bytes())))
            }
        };
        Self {
            position,
            input,
            answer,
            options: case.options.as_deref(),
            validity,
            keeps_output: false,
            is_shown: false,
            carried: None,
            submitted: &[],
            cutoff: None,
        }
    }

    /// With this as its time limit, if the puzzle's is longer. It must be generous: a run that passes it is not tried again.
    pub fn cut_off_at(self, time: Duration) -> Self {
        Self { cutoff: Some(time), ..self }
    }

    /// With no answer, and with the output kept in the judgement so that it can become one.
    pub fn seeking_answer(self) -> Self {
        Self { answer: None, keeps_output: true, ..self }
    }

    /// With all that the solution prints passed on to the judge's own streams.
    pub fn shown(self) -> Self {
        Self { is_shown: true, ..self }
    }

    pub fn answered(self, answer: &'a [u8]) -> Self {
        Self { answer: Some(Data::Bytes(answer)), keeps_output: false, ..self }
    }

    pub fn has_answer(&self) -> bool {
        self.answer.is_some()
    }

    /// Empty if it has none.
    pub fn read_answer(&self, puzzle: &Puzzle) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.answer
            .unwrap_or(Data::Bytes(b""))
            .open(puzzle.rules.decoding)?
            .0
            .read_to_end(&mut bytes)
            .system("read an answer")?;
        Ok(bytes)
    }

    pub fn open_input(&self, puzzle: &Puzzle) -> Result<Box<dyn Read + 'a>> {
        Ok(self.input.open(puzzle.rules.decoding)?.0)
    }

    pub(super) fn comparison(&self, puzzle: &Puzzle) -> Comparison {
        self.options.and_then(|options| options.comparison).unwrap_or(puzzle.rules.comparison)
    }

    /// A solution's working folder with the case's files in it, and its job.
    pub(super) fn set_up<'r>(
        &self,
        runner: &'r mut Runner,
        program: &'a Program,
        job: Job<'a>,
    ) -> Result<(WorkingFolder<'r>, Job<'a>)> {
        let folder = runner.folder_for(&program.command)?;
        let job = self.job_in(folder.path(), program, job)?;
        Ok((folder, job))
    }

    /// Puts the case's files into `folder`.
    pub(super) fn job_in(&self, folder: &Path, program: &'a Program, mut job: Job<'a>) -> Result<Job<'a>> {
        job.is_shown = self.is_shown;
        job.limits.time = job.limits.time.min(self.cutoff.unwrap_or(Duration::MAX));
        program.copy_working_files(folder)?;
        if let Some(options) = self.options {
            job.args = options.args.iter().map(Into::into).collect();
            if let Some(files) = &options.files {
                files::copy_folder(files, folder)?;
            }
        }
        Ok(job)
    }
}
