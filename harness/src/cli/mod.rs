//! The entry point: parses the command line, runs the command, and gives the exit code.

mod args;
mod definition;

use std::io::Write;
use std::process::ExitCode;

use crate::context::{Context, Status, parse_args};
use crate::process;
use crate::text::escape;

pub fn main() -> ExitCode {
    process::survive_file_size_limit();
    start_debug_log();
    let words = Vec::from_iter(std::env::args_os());
    let (command, matches) = args::parse(words.clone()).unwrap_or_else(|error| error.exit());
    let context = Context::new(parse_args(&matches), definition::with_all_commands);
    let result = (command.run)(&context, &matches).and_then(|status| context.console.check().map(|()| status));
    let status = result.unwrap_or_else(|error| {
        context.console.error(&error);
        if let Some(name) = args::misspelt_command(&words, &error.to_string()) {
            context.console.remark(&format!("did you mean `judge {name}`?"));
        }
        Status::CouldNotJudge
    });
    context.trim_cache();
    ExitCode::from(context.signal_exit_code().unwrap_or(status.exit_code()))
}

/// `JUDGE_LOG=debug` turns it on. Without that variable there is no logger, and no message is even formatted.
fn start_debug_log() {
    if let Ok(filter) = std::env::var("JUDGE_LOG") {
        env_logger::Builder::new()
            .parse_filters(&filter)
            .format(|out, record| writeln!(out, "[{}] {}", record.target(), escape::line(record.args().to_string())))
            .init();
    }
}
