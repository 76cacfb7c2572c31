//! `judge completions`: prints a shell's completion script.

use clap::Args;

use crate::context::{Command, Context, Group, Status, parse_args};
use crate::error::Result;

pub const COMMAND: Command = Command {
    name: "completions",
    group: Group::OTHER,
    about: "Print a script that adds Tab completion to your shell",
    examples: &["source <(judge completions bash)"],
    add_args: Completions::augment_args,
    run: |context, matches| completions(context, &parse_args(matches)),
};

#[derive(Args)]
struct Completions {
    /// The shell that you use
    shell: clap_complete::Shell,
}

fn completions(context: &Context, args: &Completions) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut (context.command_line)(), "judge", &mut script);
    context.console.write_raw(|out| out.write_all(&script));
    Ok(Status::AsExpected)
}
