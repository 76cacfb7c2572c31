//! What is shown about a run that was not accepted.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::crash::Crash;
use crate::compare::DiffRow;
use crate::text::{escape, grouped};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Evidence {
    pub path: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<DiffRow>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub left_out: Option<String>,
    /// The first wrong test, if the input holds many. `input` is then that test's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub test: Option<TestNumber>,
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
    /// In a checked build: the error and where it arose, in any language.
    #[serde(skip)]
    pub trace: Option<Box<Crash>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TestNumber {
    /// Counted from 1.
    pub index: usize,
    pub of: usize,
}

impl std::fmt::Display for TestNumber {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "test {} of {}", grouped(self.index), grouped(self.of))
    }
}

const HEAD_BYTES: usize = 1000;
const HEAD_LINES: usize = 12;

/// The first lines of a stream, as text.
pub fn head(stream: &mut dyn Read) -> String {
    let mut bytes = Vec::new();
    _ = stream.take(HEAD_BYTES as u64 + 1).read_to_end(&mut bytes);
    let lines: Vec<_> = bytes.strip_suffix(b"\n").unwrap_or(&bytes).split(|&byte| byte == b'\n').collect();
    let text = lines.iter().take(HEAD_LINES).map(escape::data).collect::<Vec<_>>().join("\n");
    match (lines.len() > HEAD_LINES, bytes.len() > HEAD_BYTES) {
        (true, _) => text + "\n…",
        (false, true) => text + "…",
        (false, false) => text,
    }
}
