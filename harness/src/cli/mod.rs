//! The entry: the command line, and one file for each command.

pub mod args;
pub mod commands;
mod help;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::cache::Cache;
use crate::commands::merge::shards::merge;
use crate::context::Context;
use crate::context::publish::Publisher;
use crate::error::{Error, Result};
use crate::process;
use crate::text::units::{count, show_size};
use args::{Cli, Command};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    AsExpected,
    Unexpected,
    CouldNotJudge,
    /// A signal's, or that of the program under `exec`.
    Code(u8),
}

pub fn main() -> ExitCode {
    process::survive_file_size_limit();
    let Cli { command, common } = Cli::read(std::env::args_os()).unwrap_or_else(|error| error.exit());
    let context = Context::new(common);
    let status = dispatch(&context, command)
        .and_then(|status| context.console.check().map(|()| status))
        .unwrap_or_else(|error| {
            context.console.error(&error);
            Status::CouldNotJudge
        });
    context.trim_cache();
    ExitCode::from(match context.signal_exit_code().map_or(status, Status::Code) {
        Status::AsExpected => 0,
        Status::Unexpected => 1,
        Status::CouldNotJudge => 2,
        Status::Code(code) => code,
    })
}

fn dispatch(context: &Context, command: Command) -> Result<Status> {
    match command {
        Command::Run(args) => crate::commands::run::run(context, &args),
        Command::List(args) => crate::commands::list::list(context, &args),
        Command::Test(args) => crate::commands::test::test(context, &args),
        Command::Exec(args) => crate::commands::exec::exec(context, &args),
        Command::Bundle(args) => crate::commands::bundle::bundle(context, &args),
        Command::Init(args) => crate::commands::new::init(context, &args),
        Command::New(args) => crate::commands::new::new(context, &args),
        Command::Add(args) => crate::commands::add::add(context, &args),
        Command::Bless(args) => crate::commands::bless::bless(context, &args),
        Command::Stress(args) => crate::commands::stress::stress(context, &args),
        Command::Verify(args) => crate::commands::verify::verify(context, &args),
        Command::Mutate(args) => crate::commands::mutate::mutate(context, &args),
        Command::Watch(args) => crate::commands::watch::watch(context, &args),
        Command::Listen(args) => crate::commands::listen::listen(context, &args),
        Command::Bench(args) => crate::commands::bench::bench(context, &args),
        Command::Merge(args) => {
            let publisher = Publisher::new(&args.reports)?;
            let shards = Vec::from_iter(args.shards.iter().flat_map(|path| crate::files::expanded(path)));
            publisher.spare_shards(&shards)?;
            publisher.publish(&context.console, &merge(&shards)?)
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "judge", &mut script);
            context.console.write_raw(|out| out.write_all(&script));
            Ok(Status::AsExpected)
        }
        Command::Clean => {
            let cache = Cache::locate()?;
            let cleaning = cache.clean()?;
            context.console.say(&format!("removed {} from {}", show_size(cleaning.bytes_freed), cache.root.display()));
            if cleaning.entries_in_use > 0 {
                context
                    .console
                    .say(&format!("kept {} that a running judge needs", count(cleaning.entries_in_use, "build")));
            }
            Ok(Status::AsExpected)
        }
    }
}

/// A name that will be part of a path must stay inside its folder, and not be hidden from the judge.
pub fn check_name(name: &str, folders_allowed: bool) -> Result<()> {
    let is_plain = |part: &str| {
        !part.trim().is_empty()
            && !crate::files::is_ignored(part.as_ref())
            && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    if name.split('/').all(is_plain) && (folders_allowed || !name.contains('/')) {
        let fault = name.split('/').find_map(crate::text::names::fault_on_windows);
        return fault.map_or(Ok(()), |fault| Err(Error::message(format!("`{name}` cannot be used: {fault}"))));
    }
    let name = crate::text::escape::line(name);
    Err(Error::message(format!(
        "`{name}` cannot be used as a name: it must stay inside its folder, and not be empty or start with a dot"
    )))
}
