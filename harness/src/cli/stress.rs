//! `judge stress`.

use std::collections::HashMap;
use std::time::Duration;

use super::Status;
use super::args::Stress;
use super::bless::show_broken;
use super::context::Context;
use crate::discover::Project;
use crate::judging::plan::Plan;
use crate::model::error::{Error, Result};
use crate::model::escape::shell_word;
use crate::model::expectation::Expectation;
use crate::model::puzzle::Puzzle;
use crate::model::units::{count, show_size};
use crate::model::verdict::Verdict;
use crate::output::terminal::again;
use crate::output::terminal::layout::{DIM, GOOD, PLAIN};
use crate::work::Workshop;
use crate::work::run::Advice;
use crate::work::stress::{self, Bounds, Finding, Outcome};

const USUAL_RUNS: usize = 1000;
const USUAL_DURATION: Duration = Duration::from_secs(60);

pub fn stress(context: &Context, args: &Stress) -> Result<Status> {
    let console = &context.console;
    let (workshop, puzzles, warnings) = context.open(&args.judging, || Project::read(context.project_places()?))?;
    console.warn(&warnings);
    let puzzle = choose(puzzles, &args.puzzle, &workshop)?;
    let (runs, duration) = if (args.runs, args.duration) == (None, None) {
        (Some(USUAL_RUNS), Some(USUAL_DURATION))
    } else {
        (args.runs, args.duration)
    };
    match stress::stress(&workshop, &puzzle, Bounds { seed: args.seed, runs, duration, max_size: args.max_size })? {
        Outcome::Broken(broken) => Ok(show_broken(context, &broken)),
        Outcome::Found(finding) => {
            show_finding(context, args, &workshop, &puzzle, &finding);
            Ok(Status::Unexpected)
        }
        Outcome::Clean { rounds, largest_size, compared, elapsed } => {
            if compared == 1 && puzzle.interactor.is_none() {
                console.warn(&[
                    "there is no second solution to compare with, so wrong answers could not show; add a brute force"
                        .to_owned(),
                ]);
            }
            let mut page = console.page();
            let (tally, seconds) = (count(rounds, "round"), elapsed.as_secs_f64());
            page.labelled(
                "",
                PLAIN,
                &format!(
                    "no failure in {tally}, up to size {largest_size} · {} · {seconds:.2} s",
                    count(compared, "solution")
                ),
                GOOD,
            );
            page.labelled(
                "",
                PLAIN,
                &format!("--seed {} goes on from here", args.seed.wrapping_add(rounds as u64)),
                DIM,
            );
            console.show(&page.text);
            Ok(Status::AsExpected)
        }
    }
}

/// The selected solutions of one puzzle, and those that they are held to.
fn choose(puzzles: Vec<Puzzle>, selector: &str, workshop: &Workshop) -> Result<Puzzle> {
    let mut solutions: HashMap<_, _> =
        puzzles.iter().map(|puzzle| (puzzle.name.clone(), puzzle.solutions.clone())).collect();
    let plan = Plan::select(puzzles, &[selector.to_owned()], &[], &workshop.places)?;
    let Ok([entry]) = <[_; 1]>::try_from(plan.entries) else {
        return Err(Error::message(format!("`{selector}` selects several puzzles, and stress takes one")));
    };
    let mut puzzle = entry.puzzle;
    let mut others = solutions.remove(&puzzle.name).unwrap_or_default();
    others.retain(|other| puzzle.solutions.iter().all(|solution| solution.name != other.name));
    others.retain(|other| match &puzzle.reference {
        Some(reference) => other.name == *reference,
        None => puzzle.solutions.len() == 1 && !Expectation::new(&other.expect).permits("", Verdict::Wa),
    });
    // Of two that differ, the earlier is believed.
    puzzle.solutions.splice(..0, others);
    Ok(puzzle)
}

fn show_finding(context: &Context, args: &Stress, workshop: &Workshop, puzzle: &Puzzle, finding: &Finding) {
    let Finding { seed, size, round, saved, .. } = finding;
    let label = format!("{}/{}", puzzle.name, finding.solution);
    let mut page = context.console.page();
    page.dissent(&label, finding.against.as_deref(), &finding.result);
    if finding.against.is_some() && saved.case.answer.is_none() {
        page.indented("either may be the wrong one; `reference` in judge.toml says which to trust", DIM);
    }
    page.field("found", &format!("in round {round}, with seed {seed} and size {size}"));

    let [from, to] = [finding.first_length, finding.length].map(|length| show_size(length as u64));
    let progress = if finding.length < finding.first_length {
        format!("from {from} to {to}")
    } else {
        format!("it stays at {to}")
    };
    page.field(
        "shrunk",
        &(progress + if finding.has_validator { "" } else { "; with a validator the input itself could be cut down" }),
    );

    let input = workshop.places.show(&saved.case.input);
    let note = match &saved.case.answer {
        _ if !saved.is_new => "was there already".to_owned(),
        Some(_) => "with its answer".to_owned(),
        None if puzzle.interactor.is_some() => "for the interactor".to_owned(),
        None => format!(
            "has no answer, as no solution could be trusted for it; after the fix, run {} {}",
            context.command("bless"),
            shell_word(&puzzle.name)
        ),
    };
    page.field("saved", &format!("{input} {note}"));
    page.again(&again(&context.advice(&args.judging).again(&label), &saved.case.name));
    context.console.show(&page.text);
}
