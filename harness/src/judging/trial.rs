//! A case as judging sees it, whether it is on disk or was just generated.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;
use std::time::Duration;

use super::judgement::Judgement;
use crate::build::Program;
use crate::compare::Comparison;
use crate::error::{IoContext, Result};
use crate::files::{self, Decoding};
use crate::process::Job;
use crate::puzzle::{Case, CaseOptions, EmbeddedCase, Puzzle};
use crate::text::escape;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    File(&'a Path),
    Bytes(&'a [u8]),
    /// A file that is never decoded.
    Verbatim(&'a Path),
}

impl Default for Data<'_> {
    fn default() -> Self {
        Self::Bytes(b"")
    }
}

impl<'a> Data<'a> {
    /// Returns a stream and its approximate size. Bytes are decoded as if they had been saved in a file.
    pub fn open(self, decoding: Decoding) -> Result<(Box<dyn Read + 'a>, u64)> {
        match self {
            Self::Bytes(bytes) => Ok((files::decoded(bytes, decoding), bytes.len() as u64)),
            Self::Verbatim(path) => Self::File(path).open(Decoding::Raw),
            Self::File(path) => {
                let (stream, size) = files::open_decoded(path, decoding)?;
                Ok((Box::new(NamedStream { stream, path }), size))
            }
        }
    }
}

/// Puts a file's name into the errors from reading it.
struct NamedStream<'a> {
    stream: Box<dyn Read>,
    path: &'a Path,
}

impl Read for NamedStream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer).map_err(|error| io::Error::other(format!("{}: {error}", escape::display(self.path))))
    }
}

/// Set when an input is first validated: `None` if it is valid, or else the JE judgement.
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

    pub fn trial(&self, position: usize) -> Trial<'_> {
        let (input, validity) = (Data::Bytes(&self.bytes), Some(&self.validity));
        Trial { name: "a generated input", position, input, validity, ..Trial::default() }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Trial<'a> {
    pub(super) name: &'a str,
    /// Trials that wait for a rerun take turns in this order.
    pub(super) position: usize,
    pub(super) input: Data<'a>,
    pub(super) answer: Option<Data<'a>>,
    pub(super) options: Option<&'a CaseOptions>,
    pub(super) validity: Option<&'a Validity>,
    pub(super) keeps_output: bool,
    pub(super) is_shown: bool,
    /// Where the checker's feedback folder is kept from one pass to the next.
    pub(super) kept_feedback: Option<&'a Path>,
    pub(super) program: Option<&'a Program>,
    pub(super) cutoff: Option<Duration>,
    pub(super) has_no_rerun: bool,
}

impl fmt::Display for Trial<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let source = self.program.and_then(|program| program.sources.first());
        write!(formatter, "{} on {}", source.map_or("an output".to_owned(), escape::path), self.name)
    }
}

impl<'a> Trial<'a> {
    /// A trial that is not validated, for a case that need not be one of the puzzle's.
    pub fn standalone(case: &'a Case) -> Self {
        Self::of(case, 0, None)
    }

    pub(super) fn of(case: &'a Case, position: usize, validity: Option<&'a Validity>) -> Self {
        let (input, answer) = match case.embedded() {
            None => (Data::File(&case.input), case.answer.as_deref().map(Data::File)),
            Some(EmbeddedCase { input, answer, .. }) => {
                (Data::Bytes(input.as_bytes()), answer.as_ref().map(|answer| Data::Bytes(answer.as_bytes())))
            }
        };
        let options = case.options.as_deref();
        Self { name: &case.name, position, input, answer, options, validity, ..Self::default() }
    }

    /// Lowers the time limit to `time`. It must be generous, because a run that exceeds it gets no rerun.
    pub fn cut_off_at(self, time: Duration) -> Self {
        Self { cutoff: Some(time), ..self }
    }

    /// Drops the answer, and keeps the output in the judgement so that it can become the answer.
    pub fn keeping_output(self) -> Self {
        Self { answer: None, keeps_output: true, ..self }
    }

    /// The first result counts, even if a busy machine may have caused it.
    pub fn once(self) -> Self {
        Self { has_no_rerun: true, ..self }
    }

    /// Another input for the same case, with no answer. It is not validated.
    pub fn with_input(self, input: &'a [u8]) -> Self {
        Self { input: Data::Bytes(input), answer: None, validity: None, ..self }
    }

    pub fn comparison(&self, puzzle: &Puzzle) -> Comparison {
        self.options.and_then(|options| options.comparison).unwrap_or(puzzle.rules.comparison)
    }

    /// Copies all that the solution prints to the judge's own stdout and stderr.
    pub fn shown(self) -> Self {
        Self { is_shown: true, ..self }
    }

    pub fn answered(self, answer: &'a [u8]) -> Self {
        Self { answer: Some(Data::Bytes(answer)), keeps_output: false, ..self }
    }

    /// More outputs that are right, if the trial is a stored case that has some.
    pub(super) fn other_answers(&self) -> &[String] {
        let is_its_input =
            |case: &&EmbeddedCase| matches!(self.input, Data::Bytes(input) if input == case.input.as_bytes());
        let case =
            self.options.and_then(|options| options.embedded.as_ref()).filter(|case| !case.other_answers.is_empty());
        case.filter(is_its_input).map_or(&[], |case| &case.other_answers)
    }

    pub fn has_answer(&self) -> bool {
        self.answer.is_some()
    }

    pub fn read_input(&self, puzzle: &Puzzle) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_input(puzzle)?.read_to_end(&mut bytes).system("read an input")?;
        Ok(bytes)
    }

    /// A trial without an answer gives no bytes.
    pub fn read_answer(&self, puzzle: &Puzzle) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.open_answer(puzzle)?.read_to_end(&mut bytes).system("read an answer")?;
        Ok(bytes)
    }

    pub fn open_answer(&self, puzzle: &Puzzle) -> Result<Box<dyn Read + 'a>> {
        Ok(self.answer.unwrap_or_default().open(puzzle.rules.decoding)?.0)
    }

    pub fn open_input(&self, puzzle: &Puzzle) -> Result<Box<dyn Read + 'a>> {
        Ok(self.input.open(puzzle.rules.decoding)?.0)
    }

    /// Copies the files that the run needs into `folder`, and adds the trial's arguments and time limit to the job.
    pub(super) fn job_in(&self, folder: &Path, program: &'a Program, mut job: Job<'a>) -> Result<Job<'a>> {
        job.is_shown = self.is_shown;
        job.limits.time = job.limits.time.min(self.cutoff.unwrap_or(Duration::MAX));
        if let Some(options) = self.options {
            job.args = options.args.iter().map(Into::into).collect();
        }
        self.copy_files(program, folder).map(|()| job)
    }

    pub(super) fn copy_files(&self, program: &Program, folder: &Path) -> Result<()> {
        program.copy_working_files(folder)?;
        let case_files = self.options.and_then(|options| options.files.as_ref());
        case_files.map_or(Ok(()), |case_files| files::copy_folder(case_files, folder))
    }
}
