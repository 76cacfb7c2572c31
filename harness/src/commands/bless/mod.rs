//! `judge bless`: writes missing answers from the output of trusted solutions.

mod answers;
mod print;

use std::collections::HashMap;

use clap::Args;

use crate::context::check_is_writable;
use crate::context::{Cases, Command, Context, Group, Overwrite, Reference, Status, parse_args};
use crate::engine::JudgingOptions;
use crate::error::Result;
use crate::scoring::Verdict;
use answers::BlessResult;

pub const COMMAND: Command = Command {
    name: "bless",
    group: Group::SOLVING,
    about: "Write missing answers, using the output of trusted solutions",
    examples: &["judge bless card-swap"],
    add_args: Bless::augment_args,
    run: |context, matches| bless(context, &parse_args(matches)),
};

#[derive(Args)]
struct Bless {
    /// The puzzles to write answers for [default: all]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<String>,
    #[command(flatten)]
    cases: Cases,
    #[command(flatten)]
    overwrite: Overwrite,
    #[command(flatten)]
    reference: Reference,
    #[command(flatten)]
    judging: JudgingOptions,
}

const REFUSALS_SHOWN: usize = 10;

fn bless(context: &Context, args: &Bless) -> Result<Status> {
    let console = &context.console;
    let (engine, mut selection) = context.open(&args.judging, &args.puzzles)?;
    check_is_writable(&engine.places)?;
    args.reference.apply(&mut selection)?;
    let puzzles = selection.puzzles.iter();
    let mut all_cases = HashMap::<_, _>::from_iter(puzzles.map(|puzzle| (puzzle.name.clone(), puzzle.cases.clone())));
    let plan = context.plan_runnable(selection, &args.cases.globs)?;
    console.warn(&plan.warnings);
    let (mut status, mut written, mut refused) = (Status::AsExpected, 0, 0);
    for selected in plan.puzzles {
        let cases = all_cases.remove(&selected.puzzle.name).unwrap_or_default();
        for result in answers::bless(&engine, &selected.puzzle, cases, args.overwrite.existing())? {
            match result {
                BlessResult::Written { path, authors, is_changed } => {
                    written += 1;
                    console.say(&print::written(&path, &authors, is_changed, &engine.places));
                }
                BlessResult::Disputed(disagreement) => {
                    refused += 1;
                    let is_judge_error = disagreement.result.verdict == Verdict::Je;
                    status = status.max(if is_judge_error { Status::CouldNotJudge } else { Status::Unexpected });
                    if refused <= REFUSALS_SHOWN {
                        console.show_page(|page| {
                            disagreement.show(page);
                            page.blank();
                        });
                    }
                }
                BlessResult::FailsStoredCase(failure) => {
                    status = status.max(Status::Unexpected);
                    console.show_page(|page| failure.show_as_stored_failure(page));
                }
                BlessResult::DoesNotCompile(error) => {
                    status = status.max(Status::Unexpected);
                    console.show_page(|page| error.show(page));
                }
                BlessResult::Failed(error) => {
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
