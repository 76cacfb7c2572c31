//! What to run, and on which terms.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tail;
use super::trace::Trace;
use crate::compare::Spacing;
use crate::files::Decoding;
use crate::puzzle::{Limits, Rules};
use crate::sys::{self, Budget, Request};
use crate::text::units::{GIB, KIB, MIB};

/// A program may run this much past its time limit, to tell a near miss from a clear one.
pub const OVERTIME: f64 = 1.25;

/// The most that the JVM takes as a thread's stack.
const LARGEST_RUNTIME_STACK: u64 = GIB;

/// With less, a runtime would refuse to start, and a tiny memory limit would give RE in place of MLE.
const SMALLEST_HEAP: u64 = 16 * MIB;

/// Keeps a program that writes files without end from filling the disk.
const LARGEST_FILE: u64 = GIB;

/// In the sandbox. A compiler may start one for each core.
const MOST_PROCESSES: u64 = 16;
const COMPILER_PROCESSES: u64 = 256;

/// Something that can be run.
#[derive(Clone, Default)]
pub struct Command {
    /// The first is an absolute path. `{memory_kib}`, `{stack_kib}` and `{heap_mib}` are filled in at each run.
    pub argv: Vec<OsString>,
    /// `NAME=value`, with the same placeholders.
    pub environment: Vec<OsString>,
    /// Of the user's variables, it gets only those that a compiler needs in order to start.
    pub has_clean_environment: bool,
    /// What its runtime needs besides the heap. `{heap_mib}` leaves room for this.
    pub runtime_memory: u64,
    /// In a sandbox, all that it may read outside its working folder.
    pub readable: Option<Vec<PathBuf>>,
    /// In a sandbox, its system calls are restricted too.
    pub filtered: bool,
    pub is_compiler: bool,
    /// Collects what all its runs look for.
    pub trace: Option<Arc<Trace>>,
}

impl Command {
    pub fn set_variable(&mut self, name: &str, value: &str) {
        let start = format!("{name}=");
        self.environment.retain(|entry| !entry.as_encoded_bytes().starts_with(start.as_bytes()));
        self.environment.push((start + value).into());
    }

    /// A program that must gain privileges could not do so while it was traced.
    pub fn traced(self) -> Self {
        let trace = (!sys::needs_privileges(Path::new(&self.argv[0]))).then(Arc::default);
        Self { trace, ..self }
    }

    /// The command untraced, if tracing has slowed it down. What its runs read is then no longer known.
    pub fn without_costly_trace(&self) -> Option<Self> {
        self.trace.as_ref().filter(|trace| trace.is_costly())?.note_gap();
        Some(Self { trace: None, ..self.clone() })
    }
}

/// One run of a command.
pub struct Job<'a> {
    pub command: &'a Command,
    pub args: Vec<OsString>,
    pub limits: Limits,
    pub output_limit: u64,
    pub stack: u64,
    pub largest_file: u64,
    /// Where it starts, if not in its working folder.
    pub start_in: Option<&'a Path>,
    /// Standard error goes where the output does.
    pub merges_errors: bool,
    /// How much of the end of its stderr is kept.
    pub errors_kept: usize,
    /// All that it prints is also passed to the judge's own streams, as it comes.
    pub is_shown: bool,
    /// On Windows, where runtimes print a line feed as CRLF, the judge then takes CRLF for a line feed.
    pub prints_text: bool,
}

impl<'a> Job<'a> {
    pub fn new(command: &'a Command, limits: Limits) -> Self {
        Self {
            command,
            args: Vec::new(),
            limits,
            output_limit: limits.output_for(0),
            stack: limits.memory,
            largest_file: LARGEST_FILE,
            start_in: None,
            merges_errors: false,
            errors_kept: tail::KEPT,
            is_shown: false,
            prints_text: true,
        }
    }

    /// One whose output is a case's, or is judged. That is text, unless the cases are raw and compared exactly.
    pub fn under_rules(rules: &Rules, command: &'a Command, limits: Limits) -> Self {
        let is_binary = rules.decoding == Decoding::Raw && rules.comparison.spacing == Spacing::Exact;
        Self { prints_text: !is_binary, ..Self::new(command, limits) }
    }

    /// A compiler or the like. Each of its threads would take a stack as large as the memory limit.
    pub fn for_tool(command: &'a Command, limits: Limits, start_in: &'a Path) -> Self {
        Self { stack: 64 * MIB, start_in: Some(start_in), ..Self::new(command, limits) }
    }

    /// Fills in the placeholders that depend on the memory limit.
    pub(super) fn fill(&self, word: &OsString) -> OsString {
        let Some(word) = word.to_str().filter(|word| word.contains("ib}")) else { return word.clone() };
        let memory = self.limits.memory;
        // A collector's own tables grow with the heap, and it may pass its limit a little before it collects.
        let heap = (memory - memory / 20).saturating_sub(self.command.runtime_memory).max(SMALLEST_HEAP);
        word.replace("{memory_kib}", &(memory / KIB).to_string())
            .replace("{stack_kib}", &(memory.min(LARGEST_RUNTIME_STACK) / KIB).to_string())
            .replace("{heap_mib}", &(heap / MIB).to_string())
            .into()
    }

    pub(super) fn request(&self, folder: &Path) -> Request {
        let Limits { time, memory, .. } = self.limits;
        let fill = |word| self.fill(word);
        let mut environment = Vec::from_iter(self.command.environment.iter().map(fill));
        let names: &[&str] = match self.command.readable {
            _ if cfg!(windows) => &["TMPDIR=", "TEMP=", "TMP="],
            Some(_) => &["TMPDIR=", "HOME="],
            None => &["TMPDIR="],
        };
        environment.extend(names.iter().map(|name| OsString::from_iter([name.as_ref(), folder.as_os_str()])));
        Request {
            argv: self.command.argv.iter().map(fill).chain(self.args.iter().cloned()).collect(),
            environment,
            has_clean_environment: self.command.has_clean_environment,
            folder: self.start_in.unwrap_or(folder).to_owned(),
            writable: folder.to_owned(),
            readable: self.command.readable.clone(),
            filtered: self.command.filtered,
            traced: self.command.trace.is_some(),
            budget: Budget {
                cpu: time.mul_f64(OVERTIME),
                wall: Some(self.limits.wall()),
                memory,
                ignores_peak: self.command.is_compiler,
                stack: self.stack,
                file_size: self.largest_file,
                processes: if self.command.is_compiler { COMPILER_PROCESSES } else { MOST_PROCESSES },
            },
        }
    }
}
