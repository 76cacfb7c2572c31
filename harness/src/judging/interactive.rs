//! Judges a case in which the program talks with an interactor.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use super::checker::{self, HelperCall};
use super::judgement::{Failure, Judgement, Outcome};
use super::{Evaluator, HelperProgram, Trial, Worker, batch, diagnosis, protocol};
use crate::build::Program;
use crate::error::{IoContext, Result};
use crate::process::{AbnormalEnd, Dialogue, Execution, Tail, run_dialogue};
use crate::scoring::Verdict;
use crate::text::SearchableText;

pub fn judge(
    evaluator: &Evaluator,
    worker: &mut Worker,
    program: &Program,
    interactor: &HelperProgram,
    trial: &Trial,
) -> Result<Judgement> {
    let puzzle = evaluator.puzzle;
    let interactor_folder = worker.helper.folder_for(&interactor.program.command)?;
    let mut call = HelperCall::prepare("interactor", interactor, interactor_folder.path(), puzzle, trial)?;
    call.job.is_shown = trial.is_shown;
    let solution_folder = worker.solution.folder_for(&program.command)?;
    let job = trial.job_in(solution_folder.path(), program, evaluator.job_for(program))?;
    let ruling =
        |execution: &Execution, said: &Tail| call.ruling(execution, b"", &|| SearchableText::of([said.bytes()]));
    let rejects = |execution: &Execution, said: &Tail| ruling(execution, said).outcome != Outcome::Accepted;
    let dialogue = run_dialogue((solution_folder, &job), (interactor_folder, &call.job), rejects)?;

    let failure = diagnosis::failure(&dialogue.solution, program, trial);
    let mut judgement = decide(failure, &dialogue, ruling(&dialogue.interactor, &dialogue.said));
    if judgement.outcome == Outcome::Accepted && !evaluator.helpers.checkers.is_empty() {
        // The checkers read the interactor's output file instead of the solution's output.
        let mut output =
            take_output(&call.output, worker.helper.host.scratch()).system("make a file for the output")?;
        let checked = match trial.answer {
            None if puzzle.rules.needs_answers() => batch::unanswered(trial, &mut output)?,
            _ => checker::check(evaluator, &mut worker.helper, trial, &output)?,
        };
        judgement = checked.or_score_of(&judgement);
    }
    call.finish()?;
    judgement.evidence().transcript = Some(dialogue.transcript);
    Ok(judgement.with_run(&dialogue.solution, program, trial, puzzle.rules.decoding))
}

/// Opens the interactor's output file, or an empty file if it wrote none. Windows gets a copy, because the interactor's
/// folder is about to be emptied, and an open file would prevent that.
fn take_output(path: &Path, scratch: &Path) -> io::Result<File> {
    match protocol::open_written(path) {
        Some(mut file) if cfg!(windows) => {
            let mut copy = tempfile::tempfile_in(scratch)?;
            io::copy(&mut file, &mut copy)?;
            copy.rewind().map(|()| copy)
        }
        Some(file) => Ok(file),
        None => tempfile::tempfile_in(scratch),
    }
}

/// The first of these decides: the interactor failed or rejected the solution during the dialogue; the solution failed;
/// the interactor's final judgement.
fn decide(failure: Option<Failure>, dialogue: &Dialogue, ruling: Judgement) -> Judgement {
    let Some(failure) = failure else { return ruling };
    let ending = dialogue.interactor.exit_code();
    if ending == Err(AbnormalEnd::Stopped) || ruling.outcome == Outcome::Accepted && !dialogue.was_deadlocked {
        return Judgement::of_failure(failure);
    }
    if !dialogue.interactor_saw_end && ruling.outcome != Outcome::Accepted {
        return ruling;
    }
    match failure {
        // An interactor that ends when its input is closed was waiting for input, even if it then crashes.
        Failure::Stopped(AbnormalEnd::Idle(deadline))
            if dialogue.was_deadlocked && matches!(ending, Ok(_) | Err(AbnormalEnd::Signal(_))) =>
        {
            Judgement::of_failure(Failure::Deadlock(deadline))
        }
        _ if ruling.verdict() == Verdict::Je => ruling,
        _ => Judgement::of_failure(failure),
    }
}
