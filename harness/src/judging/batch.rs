//! One case in which the program reads an input and prints an output.

use std::fs::File;
use std::io::{self, Read};

use super::trial::{Trial, head};
use super::verdict::{Finding, measured};
use super::{Kit, Station, checker};
use crate::build::Program;
use crate::compare::compare;
use crate::model::error::{Context, Result};
use crate::model::report::CaseResult;
use crate::model::verdict::Verdict;
use crate::process::Runner;

/// What reading an output came to.
enum Reading {
    Found(Finding),
    /// Kept for the checkers, which run only if the program ends well.
    Kept(File),
}

impl Reading {
    fn take(
        kit: &Kit,
        helper: &Runner,
        trial: &Trial,
        answer: Option<Box<dyn Read + '_>>,
        output: &mut dyn Read,
    ) -> Result<Self> {
        let Some(mut answer) = answer else {
            return Ok(Self::Found(Finding { output: Some(head(output)), ..Finding::new(Verdict::NoAns, None) }));
        };
        if !kit.checkers.is_empty() {
            let mut kept = tempfile::tempfile_in(helper.host.scratch()).system("make a file for the output")?;
            io::copy(output, &mut kept).system("keep the output for the checker")?;
            return Ok(Self::Kept(kept));
        }
        let explanation =
            compare(&mut answer, output, trial.comparison(kit.puzzle)).system("compare with the answer")?;
        let verdict = if explanation.is_some() { Verdict::Wa } else { Verdict::Ac };
        Ok(Self::Found(Finding { explanation: explanation.map(Box::new), ..Finding::new(verdict, None) }))
    }

    fn finding(self, kit: &Kit, helper: &mut Runner, trial: &Trial) -> Result<Finding> {
        match self {
            Self::Found(finding) => Ok(finding),
            Self::Kept(output) => checker::check(kit, helper, trial, output),
        }
    }
}

pub fn judge(kit: &Kit, station: &mut Station, program: &Program, trial: &Trial) -> Result<CaseResult> {
    let puzzle = kit.puzzle;
    let (answer, answer_size) = trial.answer.map(|answer| answer.open(puzzle.decoding)).transpose()?.unzip();
    let (mut input, _) = trial.input.open(puzzle.decoding)?;
    let (stage, mut job) = trial.set_up(&mut station.solution, &program.command, puzzle.limits)?;
    job.output_limit = puzzle.limits.output_for(answer_size.unwrap_or(0));

    let mut running = stage.start_on(&job, &mut input)?;
    let reading = Reading::take(kit, &station.helper, trial, answer, &mut running);
    // If the run broke down, that is why reading failed.
    let execution = running.finish()?;
    let reading = reading?;
    let finding = match Finding::against(&execution, &program.language) {
        Some(failure) => failure,
        None => reading.finding(kit, &mut station.helper, trial)?,
    };
    Ok(finding.conclude(&execution, &program.language, trial, puzzle.decoding))
}

pub fn capture(kit: &Kit, station: &mut Station, program: &Program, trial: &Trial) -> Result<(CaseResult, Vec<u8>)> {
    let puzzle = kit.puzzle;
    let (stage, job) = trial.set_up(&mut station.solution, &program.command, puzzle.limits)?;
    let (execution, output) = stage.capture(&job, &mut trial.input.open(puzzle.decoding)?.0, u64::MAX)?;
    let finding = Finding::against(&execution, &program.language).unwrap_or(Finding::new(Verdict::Ac, None));
    Ok((finding.onto(measured(trial, &execution, Some(&program.language)), trial, puzzle.decoding), output))
}

pub fn check(
    kit: &Kit,
    station: &mut Station,
    ran: &CaseResult,
    mut output: &[u8],
    trial: &Trial,
) -> Result<CaseResult> {
    let decoding = kit.puzzle.decoding;
    let answer = trial.answer.map(|answer| answer.open(decoding)).transpose()?.map(|(stream, _)| stream);
    let finding =
        Reading::take(kit, &station.helper, trial, answer, &mut output)?.finding(kit, &mut station.helper, trial)?;
    Ok(finding.onto(ran.clone(), trial, decoding))
}
