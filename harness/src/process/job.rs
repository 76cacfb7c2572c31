//! What to run, and under which limits.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::tail;
use super::trace::Trace;
use crate::compare::Spacing;
use crate::files::Decoding;
use crate::puzzle::{Limits, Rules};
use crate::sys::{self, Budget, Request};
use crate::text::{GIB, KIB, MIB};

/// A program may run for this multiple of its time limit, to tell a near miss from a clear timeout.
pub const OVERTIME: f64 = 1.25;

/// The largest stack that the JVM accepts for a thread.
const LARGEST_RUNTIME_STACK: u64 = GIB;

/// With a smaller heap a runtime refuses to start, and a tiny memory limit would give RE instead of MLE.
const SMALLEST_HEAP: u64 = 16 * MIB;

/// Keeps a program that writes files without end from filling the disk.
const LARGEST_FILE: u64 = GIB;

/// The sandbox's limits on processes. A compiler may start one for each core.
const MOST_PROCESSES: u64 = 16;
const COMPILER_PROCESSES: u64 = 256;

#[derive(Clone, Default)]
pub struct Command {
    /// The program's absolute path, then its arguments. Each run fills in `{memory_kib}`, `{stack_kib}` and
    /// `{heap_mib}`.
    pub argv: Vec<OsString>,
    /// `NAME=value`, with the same placeholders.
    pub environment: Vec<OsString>,
    /// The program inherits only the variables that a compiler needs in order to start.
    pub has_clean_environment: bool,
    /// The memory that the runtime needs besides the heap. `{heap_mib}` leaves room for it.
    pub runtime_memory: u64,
    /// The paths that the program may read outside its working folder. `None` means no sandbox.
    pub readable: Option<Vec<PathBuf>>,
    /// The sandbox also restricts the program's system calls.
    pub filtered: bool,
    pub is_compiler: bool,
    /// Collects the paths that the command's runs look up.
    pub trace: Option<Arc<Trace>>,
    /// The signal that makes the program print its stack trace, if it is to get that when it exceeds a limit.
    pub last_signal: Option<i32>,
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

    /// An untraced copy, if tracing has slowed the command down. The trace is then marked as incomplete.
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
    /// The folder to start in, instead of the working folder.
    pub start_in: Option<&'a Path>,
    /// Stderr goes into the same pipe as stdout.
    pub merges_errors: bool,
    /// How many bytes of the end of stderr are kept.
    pub errors_kept: usize,
    /// The program's output is also copied to the judge's own streams, as it arrives.
    pub is_shown: bool,
    /// The judge reads CRLF in the output as LF on Windows, where runtimes print LF as CRLF.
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

    /// A job whose output is judged or becomes a case. The output is text, unless cases are raw and compared exactly.
    pub fn under_rules(rules: &Rules, command: &'a Command, limits: Limits) -> Self {
        let is_binary = rules.decoding == Decoding::Raw && rules.comparison.spacing == Spacing::Exact;
        Self { prints_text: !is_binary, ..Self::new(command, limits) }
    }

    /// A job for a compiler or a similar tool. The stack is small, because every thread would get one of that size.
    pub fn for_tool(command: &'a Command, limits: Limits, start_in: &'a Path) -> Self {
        Self { stack: 64 * MIB, start_in: Some(start_in), ..Self::new(command, limits) }
    }

    /// Fills in the placeholders that depend on the memory limit.
    pub(super) fn fill(&self, word: &OsString) -> OsString {
        let Some(word) = word.to_str().filter(|word| word.contains("ib}")) else { return word.clone() };
        let memory = self.limits.memory;
        // A garbage collector's tables grow with the heap, and it may exceed its limit a little before it collects.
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
                last_signal: self.command.last_signal,
            },
        }
    }
}
