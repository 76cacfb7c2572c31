//! Where a report is written, and the checks that stop it from replacing the user's files.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::console::Console;
use crate::engine::Plan;
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Existing};
use crate::places::Places;
use crate::project::{is_in_folder_of, is_part_of_a_puzzle};

#[derive(Clone, Copy, PartialEq)]
pub enum Destination<'a> {
    Stdout,
    Stderr,
    Nowhere,
    /// A file that others also write to, such as a log or a device.
    Appended(&'a Path),
    /// A plain file. It is replaced in one step, so that a baseline is never left half written.
    Replaced(&'a Path),
}

impl<'a> Destination<'a> {
    pub fn of(path: &'a Path) -> Self {
        let is_step_summary =
            || std::env::var_os("GITHUB_STEP_SUMMARY").is_some_and(|summary| files::is_same(path, summary.as_ref()));
        if files::is_null_device(path) {
            Self::Nowhere
        } else if path == Path::new("-") || files::leads_to(io::stdout(), path) && !path.ends_with("stderr") {
            Self::Stdout
        } else if files::leads_to(io::stderr(), path) {
            Self::Stderr
        } else if files::names_open_file(path) || path.exists() && !path.is_file() || is_step_summary() {
            Self::Appended(path)
        } else {
            Self::Replaced(path)
        }
    }

    /// Whether two reports would be written to the same destination.
    pub fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Appended(ours) | Self::Replaced(ours), Self::Appended(theirs) | Self::Replaced(theirs)) => {
                files::is_same(ours, theirs)
            }
            _ => self == other && self != Self::Nowhere,
        }
    }

    /// Fails if the report would replace one of the files that the command reads.
    pub fn refuse_to_overwrite_inputs(self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let Self::Replaced(path) = self else { return Ok(()) };
        let Ok(real) = files::real(path) else { return Ok(()) };
        // There may be many inputs, so the names are compared before the files are.
        let is_it = |input: &Path| {
            [path, &real].iter().any(|own| own.file_name() == input.file_name()) && files::is_same(&real, input)
        };
        if inputs.into_iter().any(|input| is_it(input.as_ref())) {
            return Err(Error::invalid(path, "this command reads it, so a report cannot replace it"));
        }
        Ok(())
    }

    /// Fails if the report would replace a file of any puzzle, whether or not the command reads it.
    pub fn refuse_to_overwrite_puzzles(self, current: Option<(&Plan, &Places)>) -> Result<()> {
        let Self::Replaced(path) = self else { return Ok(()) };
        let Ok(real) = files::real(path) else { return Ok(()) };
        if let Some((plan, places)) = current {
            self.refuse_to_overwrite_inputs(plan.files(places))?;
        }
        let is_in_plan = |(plan, places): (&Plan, &Places)| {
            plan.puzzles.iter().any(|selected| is_in_folder_of(selected.puzzle.files(), &real, &places.root))
        };
        let root = current.map(|(_, places)| places.root.as_path());
        if current.is_some_and(is_in_plan) || is_part_of_a_puzzle(path, root) {
            let cause = "it is among a puzzle's solutions, cases or notes, so a report cannot replace it; \
                         write the report to another place";
            return Err(Error::invalid(path, cause));
        }
        Ok(())
    }

    pub fn write(self, console: &Console, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        match self {
            Self::Stdout => {
                console.write_raw(fill);
                Ok(())
            }
            Self::Stderr => buffered(io::stderr().lock(), fill).system("write to standard error"),
            Self::Nowhere => fill(&mut io::sink()).system("write a report"),
            Self::Appended(path) => {
                let file = File::options().append(true).create(true).open(path);
                file.and_then(|file| buffered(file, fill)).file("write", path)
            }
            Self::Replaced(path) => files::write_with(path, Existing::Replace, fill),
        }
    }
}

fn buffered(out: impl Write, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(out);
    fill(&mut out).and_then(|()| out.flush())
}
