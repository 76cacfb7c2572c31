//! `judge bless`.

mod answers;
mod print;

use std::collections::HashMap;

use crate::cli::Status;
use crate::cli::commands::Bless;
use crate::context::Context;
use crate::error::Result;
use crate::files::Existing;
use crate::project::Project;
use crate::scoring::verdict::Verdict;
use answers::Blessing;

const REFUSALS_SHOWN: usize = 10;

pub fn bless(context: &Context, args: &Bless) -> Result<Status> {
    let console = &context.console;
    let (engine, selection) =
        context.open(&args.judging, &args.puzzles, || Project::read(context.project_places()?))?;
    let puzzles = selection.project.puzzles.iter();
    let mut all_cases = HashMap::<_, _>::from_iter(puzzles.map(|puzzle| (puzzle.name.clone(), puzzle.cases.clone())));
    let plan = context.plan_runnable(selection, &args.cases.globs)?;
    console.warn(&plan.warnings);
    let (mut status, mut written, mut refused) = (Status::AsExpected, 0, 0);
    for selected in plan.puzzles {
        let cases = all_cases.remove(&selected.puzzle.name).unwrap_or_default();
        for blessing in answers::bless(&engine, selected.puzzle, cases, Existing::from_flag(args.overwrite.overwrite))?
        {
            match blessing {
                Blessing::Written { path, authors } => {
                    written += 1;
                    console.say(&print::written(&path, &authors, &engine.places));
                }
                Blessing::Disputed(disagreement) => {
                    refused += 1;
                    let is_judge_error = disagreement.result.verdict == Verdict::Je;
                    status = status.max(if is_judge_error { Status::CouldNotJudge } else { Status::Unexpected });
                    if refused <= REFUSALS_SHOWN {
                        console.show_page(|page| {
                            page.disagreement(&disagreement);
                            page.blank();
                        });
                    }
                }
                Blessing::FailsStoredCase(failure) => {
                    status = status.max(Status::Unexpected);
                    console.show_page(|page| page.stored_failure(&failure));
                }
                Blessing::DoesNotCompile(error) => {
                    status = status.max(Status::Unexpected);
                    console.show_page(|page| page.compile_error(&error));
                }
                Blessing::Failed(error) => {
                    refused += 1;
                    status = Status::CouldNotJudge;
                    console.error(&error);
                }
            }
        }
    }
    console.warn(&engine.take_warnings());
    console.say(&print::summary(written, refused, status == Status::AsExpected));
    Ok(status)
}
