//! Runs a program under a debugger or a similar tool, on the terminal and without limits.

use std::ffi::OsString;
use std::fs::File;
use std::path::Path;
use std::process::Command;

use super::debug_log::command_line;
use super::job::Job;
use crate::error::{Error, IoContext, Result};
use crate::sys;
use crate::text::{program_name, shell};

/// The tool's command line. The program's command line is appended to it.
pub struct Tool(pub Vec<String>);

impl Tool {
    fn is(&self, names: &[&str]) -> bool {
        names.iter().any(|name| program_name(&self.0[0]).contains(name))
    }

    /// A profiler's results would mislead if the program were not optimised.
    pub fn is_profiler(&self) -> bool {
        self.is(&["perf", "time", "samply", "flamegraph"])
            || self.0.iter().any(|word| word.ends_with("grind") && word.starts_with("--tool="))
    }
}

/// Returns the tool's exit code. The program reads `input`, or else the judge's stdin.
pub fn run_under(tool: &Tool, job: &Job, input: Option<&Path>, folder: &Path) -> Result<u8> {
    let request = job.request(folder);
    let (program, args) = request.argv.split_first().expect("a command has a program");
    let mut command = Command::new(&tool.0[0]);
    let quoted = |word: &OsString| match word.to_string_lossy() {
        // A debugger on Windows hands the words to the system, which knows only these quotes.
        word if cfg!(windows) => format!("\"{}\"", word.replace('"', "\\\"")),
        word => shell::for_unix(&word),
    };
    // A debugger needs stdin for itself, so the program's input is set before the user's own commands run.
    if tool.is(&["gdb"]) {
        let words = args.iter().map(quoted).chain(input.map(|path| format!("< {}", quoted(&path.into()))));
        let rest = tool.0[1..].iter().filter(|word| *word != "--args");
        command.args(["-q", "-ex", &format!("set args {}", Vec::from_iter(words).join(" "))]).args(rest).arg(program);
    } else if tool.is(&["lldb"]) {
        let settings =
            input.map(|path| ["-O".to_owned(), format!("settings set target.input-path {}", quoted(&path.into()))]);
        command.args(settings.into_iter().flatten()).args(&tool.0[1..]).arg("--").args(&request.argv);
    } else {
        command.args(&tool.0[1..]).args(&request.argv);
        if let Some(path) = input {
            command.stdin(File::open(path).file("read", path)?);
        }
    }
    let environment = Vec::from_iter(job.command.environment.iter().map(|entry| job.fill(entry)));
    let variables = environment.iter().filter_map(|entry| entry.to_str()?.split_once('='));
    let name = &tool.0[0];
    log::debug!("{name} starts in {}, with no limits: {name} {}", folder.display(), command_line(command.get_args()));
    let status = sys::run_in_foreground(command.envs(variables).current_dir(folder), job.stack);
    let code = status.map_err(|error| Error::message(format!("cannot start `{name}`: {error}")))?;
    log::debug!("{name} exited with code {code}");
    Ok(code)
}
