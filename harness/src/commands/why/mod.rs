//! `judge why`: looks for the cause of a failure.

use std::path::PathBuf;

use clap::Args;

use crate::context::{Cases, Command, Context, Group, Question, Reference, Status, SummaryFiles, explain, parse_args};
use crate::engine::JudgingOptions;
use crate::error::Result;

pub const COMMAND: Command = Command {
    name: "why",
    group: Group::MOST_USED,
    about: "Look for the cause of a failure",
    examples: &["judge why", "judge why card-swap/dfs --case two-boards"],
    add_args: Why::augment_args,
    run: |context, matches| why(context, &parse_args(matches)),
};

#[derive(Args)]
struct Why {
    /// PUZZLE, PUZZLE/SOLUTION, or any source file [default: everything that fails]
    #[arg(value_name = "SELECTOR")]
    selectors: Vec<String>,
    #[command(flatten)]
    cases: Cases,

    /// Write the findings as JSON; - is stdout
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    #[command(flatten)]
    reference: Reference,
    #[command(flatten)]
    judging: JudgingOptions,
}

fn why(context: &Context, args: &Why) -> Result<Status> {
    let (engine, mut selection) = context.open(&args.judging, &args.reference.add_to(&args.selectors))?;
    args.reference.apply(&mut selection)?;
    let question = Question {
        cases: &args.cases.globs,
        only: None,
        files: &SummaryFiles { json: args.json.clone(), markdown: None },
        advice: &context.advice(&args.judging, &engine.places),
    };
    explain(context, &engine, selection, &question)
}
