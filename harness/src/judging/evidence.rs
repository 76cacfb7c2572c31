//! What is shown of a run that was not accepted.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::crash;
use super::judgement::{Failure, Judgement, Outcome};
use super::trial::Trial;
use crate::build::Program;
use crate::compare::DiffRow;
use crate::files::Decoding;
use crate::process::{AbnormalEnd, Execution, Tail};
use crate::scoring::Verdict;
use crate::text::escape;
use crate::text::source::replace_word;

/// What a person needs in order to see why a case failed.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub path: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<String>,
    /// Under `--debug`: the error, and the user's own frames with their lines of source.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<String>,
    /// A setting that the solution may need.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
}

const HEAD_BYTES: usize = 1000;
const HEAD_LINES: usize = 12;

/// Rust's advice, which the judge's own setting of that variable makes useless.
const BACKTRACE_NOTE: &str = "note: run with `RUST_BACKTRACE=1` environment variable to display a backtrace";

/// The first lines of a stream, as text.
pub fn head(stream: &mut dyn Read) -> String {
    let mut bytes = Vec::new();
    _ = stream.take(HEAD_BYTES as u64 + 1).read_to_end(&mut bytes);
    let lines: Vec<_> = bytes.strip_suffix(b"\n").unwrap_or(&bytes).split(|&byte| byte == b'\n').collect();
    let text = lines.iter().take(HEAD_LINES).map(escape::line).collect::<Vec<_>>().join("\n");
    match (lines.len() > HEAD_LINES, bytes.len() > HEAD_BYTES) {
        (true, _) => text + "\n…",
        (false, true) => text + "…",
        (false, false) => text,
    }
}

impl Judgement {
    /// Adds the figures of the solution's run and, unless it was accepted, what may show why.
    pub(super) fn about(mut self, execution: &Execution, program: &Program, trial: &Trial, decoding: Decoding) -> Self {
        self.usage = Some(execution.usage);
        if self.outcome == Outcome::Accepted {
            self.evidence = None;
            return self;
        }
        let (has_crashed, is_to_blame) = (self.verdict() == Verdict::Re, self.blames_solution());
        let was_killed = matches!(self.outcome, Outcome::Failed(Failure::Stopped(AbnormalEnd::Signal(_))));
        let crash = program.checked.as_ref().and_then(|scope| crash::read(execution.stderr.bytes(), program, scope));
        let evidence = self.evidence();
        evidence.input = trial.input.open(decoding).ok().map(|(mut input, _)| head(&mut input));
        evidence.stderr = match &crash {
            Some(crash) => said_by(program, &execution.stderr.before_last(crash.report_length)),
            None => said_by(program, &execution.stderr),
        };
        evidence.crash = crash.map(|crash| crash.text);
        if has_crashed && evidence.transcript.is_none() {
            evidence.output = execution.stdout.show(&[]);
        }

        let is_in_library = evidence
            .stderr
            .as_ref()
            .is_some_and(|said| said.contains("panicked at /rustc/") || said.contains("panicked at library/"));
        let can_be_checked = program.checked.is_none() && program.language.reports_crashes();
        let to_debug =
            (can_be_checked && (was_killed || is_in_library)).then(|| "--debug can name the line".to_owned());
        let others =
            Vec::from_iter(program.hint.clone().filter(|_| is_to_blame).into_iter().chain(evidence.hint.take()));
        evidence.hint = if others.is_empty() { to_debug } else { Some(others.join("\n")) };
        self
    }
}

/// With the user's files in place of the judge's copies.
fn said_by(program: &Program, stderr: &Tail) -> Option<String> {
    let mut text = stderr.show(&program.language.crash)?;
    for source in &program.sources {
        text = escape::respell(&text, source);
    }
    for (copy, original) in &program.originals {
        text = escape::respell(&text, copy);
        let [copy, original] = if copy.is_absolute() {
            [copy, original].map(escape::path)
        } else {
            [copy, original].map(|path| format!("{}:", escape::path(path.file_name().unwrap_or_default())))
        };
        text = replace_word(&text, &copy, &original);
    }
    Some(text.replace(BACKTRACE_NOTE, "").trim_end().to_owned()).filter(|text| !text.is_empty())
}
