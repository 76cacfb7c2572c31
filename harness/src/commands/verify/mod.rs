//! `judge verify`: looks for mistakes in a puzzle's cases, helpers and time limit.

mod checks;
mod finding;
mod print;

use std::collections::HashMap;
use std::mem::take;

use clap::Args;

use crate::context::{Command, Context, Group, Status, Summaries, SummaryFiles, parse_args};
use crate::engine::JudgingOptions;
use crate::error::{Error, Result};
use crate::report::VERSION;
use crate::text::escape;
use finding::{Level, Verification};

pub const COMMAND: Command = Command {
    name: "verify",
    group: Group::SETTING,
    about: "Look for mistakes in the cases, the checker and the time limit",
    examples: &["judge verify --strict", "judge verify -C PACKAGE"],
    add_args: Verify::augment_args,
    run: |context, matches| verify(context, &parse_args(matches)),
};

#[derive(Args)]
struct Verify {
    /// The puzzles to check [default: all]
    #[arg(value_name = "PUZZLE")]
    puzzles: Vec<String>,
    /// Fail on warnings as well as on errors
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    summaries: SummaryFiles,
    #[command(flatten)]
    judging: JudgingOptions,
}

fn verify(context: &Context, args: &Verify) -> Result<Status> {
    let console = &context.console;
    let (engine, mut selection) = context.open(&args.judging, &args.puzzles)?;
    // A puzzle's warnings become findings, so the plan must not take them.
    let puzzles = selection.puzzles.iter_mut();
    let mut warnings: HashMap<_, _> = puzzles.map(|puzzle| (puzzle.name.clone(), take(&mut puzzle.warnings))).collect();
    let mut plan = context.plan_all(selection, &[])?;
    if plan.puzzles.is_empty() {
        console.warn(&plan.warnings);
        return Err(Error::message("there is no puzzle to check"));
    }
    for selected in &mut plan.puzzles {
        selected.puzzle.warnings = warnings.remove(&selected.puzzle.name).unwrap_or_default();
    }
    let summaries = Summaries::new(&args.summaries, &plan, &engine.places)?;

    let mut findings = checks::verify(&engine, &mut plan)?;
    findings.iter_mut().for_each(|finding| finding.message = escape::block(&finding.message));
    let worst_allowed = if args.strict { Level::Note } else { Level::Warning };
    let verification = Verification {
        version: VERSION,
        ok: findings.iter().all(|finding| finding.level >= worst_allowed),
        elapsed_ms: context.elapsed_ms(),
        warnings: plan.warnings.iter().chain(&engine.take_warnings()).map(escape::block).collect(),
        puzzles: plan.puzzles.iter().map(|selected| selected.puzzle.name.clone()).collect(),
        findings,
    };
    console.warn(&verification.warnings);
    let mut page = console.page();
    print::verification(&mut page, &verification, console.detail);
    summaries.publish(console, &page.text, &verification, print::write_markdown)?;
    Ok(if verification.ok { Status::AsExpected } else { Status::Unexpected })
}
