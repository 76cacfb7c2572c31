//! The entry: the command line, and one file for each command.

mod add;
mod args;
mod bench;
mod bless;
mod bundle;
mod companion;
mod console;
mod context;
mod destination;
mod exec;
mod list;
mod listen;
mod mutate;
mod one_puzzle;
mod publish;
mod run;
mod scaffold;
mod stress;
mod summaries;
mod test;
mod verify;
mod watch;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::cache::Cache;
use crate::model::error::{Error, Result};
use crate::model::units::{count, show_size};
use crate::process;
use crate::work::merge::merge;
use args::{Cli, Command};
use context::Context;
use publish::Publisher;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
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
        Command::Run(args) => run::run(context, &args),
        Command::List(args) => list::list(context, &args),
        Command::Test(args) => test::test(context, &args),
        Command::Exec(args) => exec::exec(context, &args),
        Command::Bundle(args) => bundle::bundle(context, &args),
        Command::Init(args) => scaffold::init(context, &args),
        Command::New(args) => scaffold::new(context, &args),
        Command::Add(args) => add::add(context, &args),
        Command::Bless(args) => bless::bless(context, &args),
        Command::Stress(args) => stress::stress(context, &args),
        Command::Verify(args) => verify::verify(context, &args),
        Command::Mutate(args) => mutate::mutate(context, &args),
        Command::Watch(args) => watch::watch(context, &args),
        Command::Listen(args) => listen::listen(context, &args),
        Command::Bench(args) => bench::bench(context, &args),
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
fn check_name(name: &str, folders_allowed: bool) -> Result<()> {
    let is_plain = |part: &str| {
        !part.trim().is_empty()
            && !crate::files::is_ignored(part.as_ref())
            && !part.contains(|c: char| c.is_control() || c == '\\')
    };
    if name.split('/').all(is_plain) && (folders_allowed || !name.contains('/')) {
        let fault = name.split('/').find_map(crate::model::names::fault_on_windows);
        return fault.map_or(Ok(()), |fault| Err(Error::message(format!("`{name}` cannot be used: {fault}"))));
    }
    let name = crate::model::escape::line(name);
    Err(Error::message(format!(
        "`{name}` cannot be used as a name: it must stay inside its folder, and not be empty or start with a dot"
    )))
}
