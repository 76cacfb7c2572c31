//! `judge bundle`.

mod assemble;
mod c;
mod check;
mod flags;
mod rust;
mod search;

use clap::Args;

use crate::context::{Command, Context, Group, JudgingOptions, OneSolution, Status, parse_args};
use crate::error::{Error, Result};
use crate::puzzle::Define;
use check::Bundled;

pub const COMMAND: Command = Command {
    name: "bundle",
    group: Group::Solving,
    about: "Print a solution with its headers and modules, as one file",
    examples: &["judge bundle maze/bfs > submit.rs"],
    add_args: BundleArgs::augment_args,
    run: |context, matches| bundle(context, &parse_args(matches)),
};

#[derive(Args)]
struct BundleArgs {
    #[command(flatten)]
    one: OneSolution,
    /// A macro that the site defines, such as ONLINE_JUDGE or N=5; may be repeated
    #[arg(long = "define", value_name = "NAME", value_parser = Define::parse)]
    defines: Vec<Define>,
    /// Run the compiler and the programs in the sandbox (Linux 5.15 or later)
    #[arg(long)]
    sandbox: bool,
}

fn bundle(context: &Context, args: &BundleArgs) -> Result<Status> {
    let console = &context.console;
    let judging = JudgingOptions { sandbox: args.sandbox, defines: args.defines.clone(), ..JudgingOptions::default() };
    let (engine, mut plan) = context.one_solution_with_all_cases(&args.one, &judging)?;
    match check::bundle(&engine, plan.puzzles.remove(0).puzzle, &args.defines)? {
        Bundled::Done { bundle, was_run } => {
            console.write_raw(|out| out.write_all(&bundle.text));
            if !bundle.crates.is_empty() {
                console.remark(&format!(
                    "note: these crates are not bundled, so the site must have them: {}",
                    bundle.crates.join(", ")
                ));
            }
            if !was_run {
                console.remark("note: the bundle compiles alone, but there is no case to run it on");
            }
            return Ok(Status::AsExpected);
        }
        Bundled::DoesNotCompile(error) => {
            let mut page = console.page();
            error.show(&mut page);
            console.show_on_stderr(&page.text);
        }
        Bundled::Refused(cause) => console.error(&Error::Message(cause)),
    }
    Ok(Status::Unexpected)
}
