//! Running a generator.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::PathBuf;

use super::protocol::open_written;
use super::worker::Worker;
use crate::build::Program;
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::process::Job;
use crate::puzzle::{Limits, Puzzle};
use crate::text::MIB;

const LARGEST_INPUT: u64 = 256 * MIB;

/// Returns the input that the generator prints, or writes to `file`. It is decoded like a saved input.
pub fn generate(
    worker: &mut Worker,
    puzzle: &Puzzle,
    generator: &Program,
    args: &[String],
    file: Option<&str>,
) -> Result<Vec<u8>> {
    let limits = Limits { output: Some(LARGEST_INPUT), ..puzzle.rules.helper_limits.run };
    let job = Job {
        args: args.iter().map(Into::into).collect(),
        ..Job::under_rules(&puzzle.rules, &generator.command, limits)
    };
    let folder = RefCell::new(PathBuf::new());
    let (execution, printed) = worker.run_helper(&job, u64::MAX, |working_folder| {
        working_folder.clone_into(&mut folder.borrow_mut());
        generator.copy_working_files(working_folder).map(|()| Box::new(io::empty()) as Box<dyn Read>)
    })?;
    let fault = match (execution.exit_code(), file.map(|name| (name, open_written(&folder.borrow().join(name))))) {
        (Ok(0), None) => return decoded(&printed[..], puzzle),
        (Ok(0), Some((_, Some(written)))) => {
            let folder = folder.borrow();
            files::check_disk_space(&folder)
                .file("rely on the generator's file, since there is no room in", &folder)?;
            return decoded(written, puzzle);
        }
        (Ok(0), Some((name, None))) => format!("wrote no file {name}"),
        (Ok(code), _) => format!("ended with exit code {code}"),
        (Err(abnormal_end), _) => abnormal_end.to_string(),
    };
    let said = execution.stderr.show(&generator.language.crash).unwrap_or_default();
    Err(Error::message(format!("the generator {fault}\n{said}").trim_end()))
}

fn decoded(stream: impl Read, puzzle: &Puzzle) -> Result<Vec<u8>> {
    let mut input = Vec::new();
    let read = files::decoded(stream, puzzle.rules.decoding).read_to_end(&mut input);
    read.map(|_| input).system("use what the generator printed")
}
