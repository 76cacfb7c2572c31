//! `judge bundle`.

use super::Status;
use super::args::{Bundle, Judging, OneSolution};
use super::context::Context;
use crate::model::error::Result;
use crate::work::bundle::{self, Bundled};

pub fn bundle(context: &Context, args: &Bundle) -> Result<Status> {
    let console = &context.console;
    let one = OneSolution { selector: args.selector.clone(), folder: None };
    let (engine, plan) = context.one_solution(&one, &Judging { sandbox: args.sandbox, ..Judging::default() }, &[])?;
    match bundle::bundle(&engine, &plan.puzzles[0].puzzle)? {
        Bundled::Done(bundle) => {
            console.write_raw(|out| out.write_all(&bundle.text));
            if !bundle.crates.is_empty() {
                console.remark(&format!("note: not bundled, so the site must have them: {}", bundle.crates.join(", ")));
            }
            Ok(Status::AsExpected)
        }
        Bundled::DoesNotCompile(error) => {
            let mut page = console.page();
            page.compile_error(&error);
            console.show_on_stderr(&page.text);
            Ok(Status::Unexpected)
        }
    }
}
