//! Reads a stack trace, for the error and for the frames that are in the user's own code.

mod native;
mod runtime;

use std::path::{Path, PathBuf};

use crate::build::{COPIES, Program};
use crate::cache::Scope;
use crate::config::is_header;
use crate::files::{self, Decoding};
use crate::text::{MIB, count, escape, grouped};

/// A trace has up to 255 frames, and a C++ name can take kilobytes.
pub const LONGEST_REPORT: usize = 4 << 20;
/// The memory that a sanitizer needs for its report, in addition to an eighth of what the program uses.
pub const SANITIZER_MEMORY: u64 = 96 * MIB;
const FRAMES_SHOWN: usize = 4;
const LONGEST_TEXT: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Crash {
    pub error: String,
    /// The user's frames, from the innermost.
    pub frames: Vec<Frame>,
    /// For the report of a sanitizer or a Rust panic: how many bytes at the end of stderr belong to it.
    pub report_length: Option<usize>,
    /// Whether the error ended a thread. Otherwise, a program that went on has caught the error and only printed it.
    pub is_of_a_thread: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub path: PathBuf,
    pub line: usize,
    pub column: Option<usize>,
    pub function: String,
}

impl Crash {
    /// `None` unless the text has a report that is known. `scope` tells the user's files from a library's.
    pub fn read(stderr: &[u8], program: &Program, scope: &Scope) -> Option<Self> {
        let mut crash = native::read(stderr).or_else(|| runtime::read(&String::from_utf8_lossy(stderr), program))?;
        crash.error = clip(&crash.error);
        crash.is_of_a_thread = ["Exception in thread", "panicked at"]
            .iter()
            .any(|sign| memchr::memmem::find(stderr, sign.as_bytes()).is_some());
        crash.frames = users_frames(crash.frames, program, scope);
        Some(crash)
    }

    /// The error, and then each frame with its line of source.
    pub fn text(&self) -> String {
        let mut shown = vec![self.error.clone()];
        let runs = Vec::from_iter(self.frames.chunk_by(Frame::is_on_same_line));
        for run in runs.iter().take(FRAMES_SHOWN) {
            let frame @ Frame { path, line, function, .. } = &run[0];
            let times = if run.len() > 1 { format!(", {} deep", grouped(run.len())) } else { String::new() };
            shown.push(format!("{}:{line}: in {function}{times}", escape::path(path)));
            shown.extend(frame.source().map(|(_, text)| format!("    {text}")));
        }
        let more: usize = runs.iter().skip(FRAMES_SHOWN).map(|run| run.len()).sum();
        shown.extend((more > 0).then(|| format!("… and {}", count(more, "more call"))));
        shown.join("\n")
    }
}

impl Frame {
    /// The user's frames in a text that names places as `FILE:LINE`, such as the output of Valgrind.
    pub fn all_in(text: &str, program: &Program, scope: &Scope) -> Vec<Self> {
        users_frames(runtime::frames(text, program), program, scope)
    }

    pub fn is_on_same_line(&self, other: &Self) -> bool {
        (&self.path, self.line, &self.function) == (&other.path, other.line, &other.function)
    }

    /// The column at which the line's code starts, and that code.
    pub fn source(&self) -> Option<(usize, String)> {
        let text = files::read_bytes(&self.path, Decoding::Text, 16 * MIB).ok()?;
        let line = text.split(|&byte| byte == b'\n').nth(self.line.checked_sub(1)?)?;
        let indent = line.len() - line.trim_ascii_start().len();
        Some((indent + 1, clip(&String::from_utf8_lossy(line.trim_ascii()).replace('\t', " "))))
    }
}

fn users_frames(mut frames: Vec<Frame>, program: &Program, scope: &Scope) -> Vec<Frame> {
    frames.retain_mut(|frame| {
        frame.function = clip(&frame.function);
        users_file(&frame.path, program, scope).map(|path| frame.path = path).is_some()
    });
    // The judge may have added code of its own below the user's last line.
    let added = frames.iter().take_while(|frame| frame.source().is_none_or(|(_, text)| text.is_empty())).count();
    frames.split_off(added)
}

/// The file's real path, or `None` if it belongs to a library.
fn users_file(path: &Path, program: &Program, scope: &Scope) -> Option<PathBuf> {
    let is_copy = |copy: &Path| {
        // A program from the cache names the temporary folder of the run that built it.
        let was_temporary = || path.ends_with(Path::new(COPIES).join(copy)) && !path.exists();
        path.strip_prefix(".").unwrap_or(path) == copy
            || scope.is_derived(path) && path.ends_with(copy)
            || was_temporary()
    };
    let was_copied = program.originals.iter().find(|(copy, _)| is_copy(copy));
    let path = was_copied.map_or_else(|| files::normalized(&scope.root.join(path)), |(_, original)| original.clone());
    // A program can forge a report, so only source files are ever quoted.
    let is_code = program.language.owns(&path) || is_header(&path);
    let is_users = program.sources.contains(&path) || is_code && path.is_file() && !scope.is_installed(&path);
    is_users.then_some(path)
}

fn clip(text: &str) -> String {
    let cut = text.char_indices().nth(LONGEST_TEXT);
    escape::line(cut.map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at])))
}
