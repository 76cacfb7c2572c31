//! `judge bless`.

use super::Status;
use super::args::Bless;
use super::context::Context;
use crate::discover::Project;
use crate::files::Existing;
use crate::model::error::Result;
use crate::model::units::count;
use crate::model::verdict::Verdict;
use crate::output::terminal::layout::PLAIN;
use crate::work::bless::{self, Blessing};
use crate::work::consensus::Broken;

const REFUSALS_SHOWN: usize = 10;

pub fn bless(context: &Context, args: &Bless) -> Result<Status> {
    let console = &context.console;
    let (workshop, plan) =
        context.plan(&args.judging, &args.puzzles, &args.cases.globs, || Project::read(context.project_places()?))?;
    console.warn(&plan.warnings);
    let (mut status, mut written, mut refused) = (Status::AsExpected, 0, 0);
    for entry in plan.entries {
        let name = entry.puzzle.name.clone();
        let blessings = bless::bless(&workshop, entry.puzzle, Existing::from_flag(args.overwrite.overwrite))?;
        let blessings = blessings.unwrap_or_else(|broken| {
            status = status.max(show_broken(context, &broken));
            Vec::new()
        });
        for blessing in blessings {
            match blessing {
                Blessing::Written { path, by } => {
                    written += 1;
                    console.say(&format!("wrote {}, from {by}", workshop.places.show(&path)));
                }
                Blessing::Refused { solution, against, result } => {
                    refused += 1;
                    status = status.max(if result.verdict == Verdict::Je {
                        Status::CouldNotJudge
                    } else {
                        Status::Unexpected
                    });
                    if refused <= REFUSALS_SHOWN {
                        let mut page = console.page();
                        page.dissent(&format!("{name}/{solution}"), against.as_deref(), &result);
                        console.show(&(page.text + "\n"));
                    }
                }
                Blessing::Failed(error) => {
                    refused += 1;
                    status = Status::CouldNotJudge;
                    console.error(&error);
                }
            }
        }
    }
    console.say(&match (written, refused) {
        (0, 0) if status == Status::AsExpected => "no answer is missing".to_owned(),
        (_, 0) => format!("{} written", count(written, "answer")),
        _ => format!(
            "{} written · {refused} not, for want of a valid input and agreement on it",
            count(written, "answer")
        ),
    });
    Ok(status)
}

pub fn show_broken(context: &Context, Broken { label, message }: &Broken) -> Status {
    let mut page = context.console.page();
    page.headline(Verdict::Ce, &format!("{label} does not compile"));
    page.indented(message, PLAIN);
    context.console.show(&page.text);
    Status::Unexpected
}
