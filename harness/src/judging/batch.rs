//! Judges a case in which the program reads an input and prints an output.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use super::judgement::{Failure, Judgement, Outcome};
use super::named_files::{self, Clues};
use super::{Evaluator, Trial, Worker, checker, diagnosis, head};
use crate::build::Program;
use crate::compare::compare;
use crate::error::{IoContext, Result};
use crate::files;
use crate::process::{AbnormalEnd, Runner};

pub fn judge(evaluator: &Evaluator, worker: &mut Worker, program: &Program, trial: &Trial) -> Result<Judgement> {
    let puzzle = evaluator.puzzle;
    let (answer, answer_size) = trial.answer.map(|answer| answer.open(puzzle.rules.decoding)).transpose()?.unzip();
    let folder = worker.solution.folder_for(&program.command)?;
    let mut job = trial.job_in(folder.path(), program, evaluator.job_for(program))?;
    job.output_limit = evaluator.limits.output_for(answer_size.unwrap_or(0));
    let (names, path) = (&evaluator.files_of(program), folder.path().to_owned());
    let mut stdin = names.set_up(&path, || trial.open_input(puzzle), &mut job)?;

    let mut running = folder.start(&job, &mut stdin)?;
    let read = |output: &mut dyn Read| Output::read(evaluator, &worker.helper, trial, answer, output);
    let (execution, output) = if !names.may_hold_output() {
        let output = read(&mut running);
        // An error from the run comes first, because it would also make the reading fail.
        (running.finish()?, output?)
    } else {
        // Only when the program has ended is it known where its output is.
        let printed = names.may_use_stdout().then(|| keep(&worker.helper, &mut running));
        let mut execution = running.finish()?;
        let output = match names.output(&path, running.has_printed()) {
            None => read(&mut printed.expect("the output is a file wherever stdout is not allowed")?)?,
            Some(name) => match named_files::open_output(&path, name, running.has_printed()) {
                Ok((_, size)) if size > job.output_limit => {
                    execution.output_exceeded = Some(job.output_limit);
                    Output::Judged(Judgement::new(Outcome::Rejected, None))
                }
                Ok((mut file, _)) => {
                    if trial.is_shown {
                        _ = io::copy(&mut file, &mut io::stdout()).and_then(|_| io::stdout().flush());
                        file.rewind().file("read", &path.join(name))?;
                    }
                    read(&mut files::as_printed(file, job.prints_text))?
                }
                Err(cause) => Output::Judged(Judgement::new(Outcome::Rejected, Some(cause))),
            },
        };
        (execution, output)
    };

    let (usage, limit) = (execution.usage, execution.limits.time);
    let slept_too_long = evaluator.limits.counts_sleep && usage.cpu + usage.idle > limit;
    let failure = diagnosis::failure(&execution, program, trial)
        .or(slept_too_long.then_some(Failure::Stopped(AbnormalEnd::Idle(limit))));
    let mut judgement = match failure {
        Some(failure) => Judgement::of_failure(failure),
        None => output.conclude(evaluator, &mut worker.helper, trial)?,
    };
    if judgement.blames_solution() {
        let ignored_stdin = running.has_ignored_input();
        let clues =
            Clues { program, folder: &path, ignored_stdin, printed: running.has_printed(), stderr: &execution.stderr };
        judgement.evidence().hint = named_files::hint(names, trial, &clues);
    }
    Ok(judgement.with_run(&execution, program, trial, puzzle.rules.decoding))
}

/// Checks the output that an `earlier` run kept against the trial's answer.
pub fn check_kept(evaluator: &Evaluator, worker: &mut Worker, earlier: &Judgement, trial: &Trial) -> Result<Judgement> {
    let answer = trial.answer.map(|answer| answer.open(evaluator.puzzle.rules.decoding)).transpose()?;
    let mut output = earlier.output.as_deref().unwrap_or_default();
    let output = Output::read(evaluator, &worker.helper, trial, answer.map(|(stream, _)| stream), &mut output)?;
    let mut judgement = Judgement { usage: earlier.usage, ..output.conclude(evaluator, &mut worker.helper, trial)? };
    if judgement.outcome != Outcome::Accepted
        && let Some(kept) = &earlier.evidence
    {
        (judgement.evidence().input, judgement.evidence().stderr) = (kept.input.clone(), kept.stderr.clone());
    }
    Ok(judgement)
}

/// A solution's output after it has been read.
#[allow(clippy::large_enum_variant, reason = "there is one at a time, and most are `Judged`")]
enum Output {
    Judged(Judgement),
    /// The output is kept for the checkers, which run only if the program ends normally.
    Kept(File),
}

impl Output {
    fn read(
        evaluator: &Evaluator,
        helper: &Runner,
        trial: &Trial,
        answer: Option<Box<dyn Read + '_>>,
        output: &mut dyn Read,
    ) -> Result<Self> {
        if !evaluator.helpers.checkers.is_empty() && (answer.is_some() || !evaluator.puzzle.rules.needs_answers()) {
            return keep(helper, output).map(Self::Kept);
        }
        let Some(mut answer) = answer else { return unanswered(trial, output).map(Self::Judged) };
        let rules = trial.comparison(evaluator.puzzle);
        let difference = match trial.other_answers() {
            [] => compare(&mut answer, output, rules),
            others => {
                let mut printed = Vec::new();
                output.read_to_end(&mut printed).system("keep a program's output")?;
                let is_it = |other: &String| {
                    let mut other = files::decoded(other.as_bytes(), evaluator.puzzle.rules.decoding);
                    compare(&mut other, &mut &printed[..], rules).is_ok_and(|difference| difference.is_none())
                };
                if others.iter().any(is_it) { Ok(None) } else { compare(&mut answer, &mut &printed[..], rules) }
            }
        };
        let difference = difference.system("compare with the answer")?;
        Ok(Self::Judged(difference.map_or(Judgement::new(Outcome::Accepted, None), Judgement::of_difference)))
    }

    fn conclude(self, evaluator: &Evaluator, helper: &mut Runner, trial: &Trial) -> Result<Judgement> {
        match self {
            Self::Judged(judgement) => Ok(judgement),
            Self::Kept(output) => checker::check(evaluator, helper, trial, &output),
        }
    }
}

/// Copies the output to a temporary file, which is then read from its start.
fn keep(helper: &Runner, output: &mut dyn Read) -> Result<File> {
    let mut kept = tempfile::tempfile_in(helper.host.scratch()).system("make a file for the output")?;
    io::copy(output, &mut kept).and_then(|_| kept.rewind()).system("keep a program's output")?;
    Ok(kept)
}

pub fn unanswered(trial: &Trial, output: &mut dyn Read) -> Result<Judgement> {
    let mut judgement = Judgement::new(Outcome::NoAnswer, None);
    if trial.keeps_output {
        output.read_to_end(judgement.output.insert(Vec::new())).system("keep a program's output")?;
    } else {
        judgement.evidence().output = Some(head(output));
    }
    Ok(judgement)
}
