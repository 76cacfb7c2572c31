//! Input and output through named files, and the signs that a solution expects them.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::protocol::open_written;
use super::trial::{Data, Trial};
use super::{checker, signs};
use crate::build::Program;
use crate::error::Result;
use crate::files;
use crate::process::{Job, Tail};
use crate::puzzle::{FilesInSource, NamedFiles, is_input_name, is_output_name};
use crate::text::{MIB, escape, source};

/// A small output limit must not stop a program's scratch files.
const LEAST_ROOM_FOR_FILES: u64 = 64 * MIB;

/// The files that one program may use instead of its streams.
pub struct Files<'a> {
    inputs: &'a [String],
    outputs: &'a [String],
    /// The program may use the streams too.
    are_optional: bool,
    /// Whether the source names an output file and no input file, so that file may only be for debugging.
    prefers_stdout: bool,
}

/// Why the puzzle cannot be judged with these names.
pub fn conflict(names: &NamedFiles, are_optional: bool, is_interactive: bool) -> Option<&'static str> {
    if names.are_streams() || are_optional && is_interactive {
        None
    } else if is_interactive {
        Some("an interactor talks through stdin and stdout; set input_file and output_file to \"\" for this puzzle")
    } else {
        // If the program wrote nothing, the input would be taken as its output.
        names.input.eq_ignore_ascii_case(&names.output).then_some("input_file and output_file must differ")
    }
}

impl<'a> Files<'a> {
    pub fn of(names: &'a NamedFiles, are_optional: bool, program: &'a Program) -> Self {
        if are_optional && names.are_streams() {
            let FilesInSource { inputs, outputs } = program.files_in_source();
            return Self { inputs, outputs, are_optional, prefers_stdout: inputs.is_empty() };
        }
        let list = |name: &'a String| if name.is_empty() { &[] } else { std::slice::from_ref(name) };
        Self { inputs: list(&names.input), outputs: list(&names.output), are_optional, prefers_stdout: false }
    }

    pub fn are_none(&self) -> bool {
        self.inputs.is_empty() && self.outputs.is_empty()
    }

    pub fn may_hold_output(&self) -> bool {
        !self.outputs.is_empty()
    }

    pub fn may_use_stdout(&self) -> bool {
        self.are_optional || self.outputs.is_empty()
    }

    /// Writes the input files. Returns the stream for stdin.
    pub fn set_up<'i>(
        &self,
        folder: &Path,
        open_input: impl Fn() -> Result<Box<dyn Read + 'i>>,
        job: &mut Job,
    ) -> Result<Box<dyn Read + 'i>> {
        if self.may_hold_output() {
            job.largest_file = LEAST_ROOM_FOR_FILES.max(job.output_limit + 1);
        }
        for name in self.inputs {
            checker::write(&folder.join(name), &mut open_input()?)?;
        }
        if self.are_optional || self.inputs.is_empty() { open_input() } else { Ok(Box::new(io::empty())) }
    }

    /// The name of the file with the program's output, once it has ended. `None` if the output is what it printed.
    pub fn output(&self, folder: &Path, has_printed: bool) -> Option<&str> {
        let size = |name: &String| folder.join(name).symlink_metadata().ok().map(|status| status.len());
        let name = match self.are_optional {
            false => self.outputs.first(),
            true if has_printed && self.prefers_stdout => None,
            true => self.outputs.iter().find(|name| size(name).is_some_and(|size| size > 0)),
        };
        name.map(String::as_str)
    }
}

/// The file and its size, or what the solution did wrong.
pub fn open_output(folder: &Path, name: &str, has_printed: bool) -> Result<(File, u64), String> {
    let path = folder.join(name);
    match (path.symlink_metadata(), open_written(&path)) {
        (Ok(status), Some(file)) => Ok((file, status.len())),
        (Ok(status), None) if status.is_symlink() => {
            Err(format!("the output file {name} is a link, which is not followed"))
        }
        (Ok(_), None) => Err(format!("the output file {name} is not a regular file that can be read")),
        (Err(_), _) if has_printed => {
            Err(format!("the output file {name} is missing; the solution printed to stdout instead"))
        }
        (Err(_), _) => Err(format!("the output file {name} is missing")),
    }
}

/// The facts about a failed run that a hint is based on.
pub struct Clues<'a> {
    pub program: &'a Program,
    pub folder: &'a Path,
    pub ignored_stdin: bool,
    pub printed: bool,
    pub stderr: &'a Tail,
}

/// Suggests settings if the solution seems to use files that it was not given.
pub fn hint(names: &Files, trial: &Trial, clues: &Clues) -> Option<String> {
    let is_given = |name: &str| {
        let of_case = trial.options.and_then(|options| options.files.as_ref());
        names.inputs.iter().chain(names.outputs).any(|own| own == name)
            || clues.program.working_files.iter().any(|(own, _)| own.as_os_str() == name)
            || of_case.is_some_and(|files| files.join(name).exists())
    };
    let left = files::entries(clues.folder).unwrap_or_default().into_iter().filter(|path| path.is_file());
    let mut left =
        Vec::from_iter(left.filter_map(|path| path.file_name().map(escape::path)).filter(|name| !is_given(name)));
    left.retain(|name| is_output_name(name) || !clues.printed && !name.starts_with("core") && !is_input_name(name));
    let likeliest = left.iter().min_by_key(|name| !is_output_name(name));
    let written = likeliest.filter(|_| names.outputs.iter().all(|name| !clues.folder.join(name).exists()));

    let mentioned = if clues.ignored_stdin { mentioned_inputs(clues, written) } else { Vec::new() };
    let sought = mentioned.iter().min().filter(|_| !mentioned.iter().any(|name| is_given(name)));
    let uses =
        [sought.map(|name| ("looks for", "input_file", name)), written.map(|name| ("wrote", "output_file", name))];
    let texts =
        uses.into_iter().flatten().map(|(verb, key, name)| (format!("{verb} {name}"), format!("{key} = \"{name}\"")));
    let (action, keys) = texts.reduce(|a, b| (a.0 + " and " + &b.0, a.1 + " and " + &b.1))?;
    Some(format!("it {action}; for named files, set {keys} in judge.toml, or give --input-file and --output-file"))
}

/// The input files that the solution's stderr names, or else those that its source names.
fn mentioned_inputs(clues: &Clues, written: Option<&String>) -> Vec<String> {
    let said = String::from_utf8_lossy(clues.stderr.bytes());
    let words = said.split(|c: char| c.is_whitespace() || "'\"`():,".contains(c));
    let in_message = Vec::from_iter(words.filter(|word| is_input_name(word) && *word != "System.in").map(escape::line));
    if !in_message.is_empty() {
        return in_message;
    }
    let in_source = clues.program.sources.iter().flat_map(|path| {
        let text = signs::start_of(Data::File(path));
        source::file_names(&String::from_utf8_lossy(&text), &files::ending(path), written)
    });
    in_source.filter(|name| is_input_name(name)).map(escape::line).collect()
}
