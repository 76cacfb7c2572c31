//! `judge bundle`.

mod check;

use crate::cli::Status;
use crate::cli::commands::Bundle;
use crate::context::Context;
use crate::context::options::Judging;
use crate::error::{Error, Result};
use check::Bundled;

pub fn bundle(context: &Context, args: &Bundle) -> Result<Status> {
    let console = &context.console;
    let judging = Judging { sandbox: args.sandbox, defines: args.defines.clone(), ..Judging::default() };
    let (engine, mut plan) = context.one_solution_with_all_cases(&args.one, &judging)?;
    match check::bundle(&engine, plan.puzzles.remove(0).puzzle, &args.defines)? {
        Bundled::Done { bundle, was_run } => {
            console.write_raw(|out| out.write_all(&bundle.text));
            if !bundle.crates.is_empty() {
                console.remark(&format!("note: not bundled, so the site must have them: {}", bundle.crates.join(", ")));
            }
            if !was_run {
                console.remark("note: the bundle compiles alone, but there is no case to run it on");
            }
            return Ok(Status::AsExpected);
        }
        Bundled::DoesNotCompile(error) => {
            let mut page = console.page();
            page.compile_error(&error);
            console.show_on_stderr(&page.text);
        }
        Bundled::Refused(cause) => console.error(&Error::Message(cause)),
    }
    Ok(Status::Unexpected)
}
