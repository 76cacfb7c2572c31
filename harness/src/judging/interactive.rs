//! One case in which the program talks with an interactor.

use std::os::fd::AsFd;
use std::sync::Arc;

use super::checker::{self, Papers};
use super::relay::{self, Dialogue};
use super::trial::{Data, Trial};
use super::verdict::Finding;
use super::{Examiner, Kit, Station};
use crate::build::Program;
use crate::model::error::{Context, Result};
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;
use crate::process::{Breach, Execution, Wiring};
use crate::sys;

pub fn judge(
    kit: &Kit,
    station: &mut Station,
    program: &Program,
    interactor: &Examiner,
    trial: &Trial,
) -> Result<CaseResult> {
    let puzzle = kit.puzzle;
    let host = Arc::clone(&station.solution.host);
    let their_stage = station.helper.stage_for(&interactor.program.command)?;
    let papers = Papers::lay_out(their_stage.folder(), puzzle, trial)?;
    let mut their_job = papers.job(interactor, puzzle, trial)?;
    let (our_stage, mut our_job) = trial.set_up(&mut station.solution, &program.command, puzzle.limits)?;
    (our_job.wiring, their_job.wiring) = (Wiring::Dialogue, Wiring::Dialogue);

    let (our_input, to_solution) = sys::pipe().system("make a pipe")?;
    let (their_input, to_interactor) = sys::pipe().system("make a pipe")?;
    let theirs = their_stage.start(&their_job, their_input.as_fd())?;
    let ours = our_stage.start(&our_job, our_input.as_fd())?;
    drop((our_input, their_input));
    let rule = |execution: &Execution| papers.ruling("interactor", interactor, execution, b"");
    let dialogue = relay::relay((ours, to_solution), (theirs, to_interactor), &host.cancel, rule)?;

    let mut finding =
        decide(Finding::against(&dialogue.solution, &program.language), &dialogue, rule(&dialogue.interactor));
    let needs_checking = finding.verdict == Verdict::Ac && !kit.checkers.is_empty();
    if needs_checking && trial.answer.is_none() && matches!(trial.input, Data::File(_)) {
        finding = Finding::new(Verdict::NoAns, None);
    } else if needs_checking {
        let result = checker::open_written(&papers.output).map_or_else(|| tempfile::tempfile_in(host.scratch()), Ok);
        finding = checker::check(kit, &mut station.helper, trial, result.system("make a file for the output")?)?;
    }
    finding.transcript = Some(dialogue.transcript);
    Ok(finding.conclude(&dialogue.solution, &program.language, trial, puzzle.decoding))
}

/// In order: an interactor that broke, or that rejected what it was told; the solution's own
/// failure; the interactor's last word.
fn decide(failure: Option<Finding>, dialogue: &Dialogue, ruling: Finding) -> Finding {
    let Some(failure) = failure else { return ruling };
    if dialogue.interactor.outcome() == Err(Breach::Stopped) {
        return failure;
    }
    if !dialogue.interactor_saw_end {
        return if ruling.verdict == Verdict::Ac { failure } else { ruling };
    }
    // One that ends once its input does was waiting for input, however badly it takes the news.
    let was_waiting = matches!(dialogue.interactor.outcome(), Ok(_) | Err(Breach::Signal(_)));
    if was_waiting && let Err(breach @ Breach::Idle(_)) = dialogue.solution.outcome() {
        let message = format!("{breach}: both sides were waiting for the other. Is a flush missing after the output?");
        return Finding::new(Verdict::Tle, Some(message));
    }
    if ruling.verdict == Verdict::Je { ruling } else { failure }
}
