//! `judge verify`.

use std::io::{self, Write};

use super::Status;
use super::args::Verify;
use super::context::Context;
use super::destination::Destination;
use crate::discover::Project;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::finding::{Level, Verification};
use crate::model::report::VERSION;
use crate::output::{findings, json};
use crate::work::verify;

type Format = fn(&Verification, &mut dyn Write) -> io::Result<()>;

pub fn verify(context: &Context, args: &Verify) -> Result<Status> {
    let console = &context.console;
    let (engine, mut selection) = context.open(&args.judging, &args.puzzles, || Project::read(context.places()?))?;
    // Here a puzzle's own warnings are findings.
    let of_puzzles = Vec::from_iter(
        selection.project.puzzles.iter_mut().map(|puzzle| (puzzle.name.clone(), std::mem::take(&mut puzzle.warnings))),
    );
    let mut plan = context.plan_all(selection, &[])?;
    if plan.puzzles.is_empty() {
        console.warn(&plan.warnings);
        return Err(Error::message("there is no puzzle to check"));
    }
    for (name, warnings) in of_puzzles {
        plan.puzzles
            .iter_mut()
            .filter(|selected| selected.puzzle.name == name)
            .for_each(|selected| selected.puzzle.warnings.clone_from(&warnings));
    }
    let formats: [(_, Format); 2] = [(&args.json, json::write_value), (&args.markdown, findings::write_markdown)];
    let wanted = Vec::from_iter(
        formats.into_iter().filter_map(|(path, format)| Some((Destination::of(path.as_ref()?), format))),
    );
    if let [(first, _), (second, _)] = wanted[..]
        && first.is_same(second)
    {
        return Err(Error::message("--json and --markdown cannot both go to one place"));
    }
    wanted.iter().try_for_each(|(destination, _)| {
        destination.spare(plan.files(&engine.places)).and_then(|()| destination.spare_work())
    })?;

    let mut findings = verify::verify(&engine, &mut plan)?;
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
    page.verification(&verification, console.detail);
    if wanted.iter().any(|(destination, _)| *destination == Destination::Stdout) {
        console.show_on_stderr(&page.text);
    } else {
        console.show(&page.text);
    }
    wanted.iter().try_for_each(|(destination, format)| destination.write(console, |out| format(&verification, out)))?;
    Ok(if verification.ok { Status::AsExpected } else { Status::Unexpected })
}
