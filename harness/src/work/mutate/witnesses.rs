//! The other solutions that can be trusted. Where the original itself is wrong, it may be the mutant that is right.

use std::time::Duration;

use super::samples::{ORIGINAL, Sample};
use crate::build::Program;
use crate::judging::{Evaluator, Outcome, Trial, Worker};
use crate::model::error::{Error, Result};
use crate::model::puzzle::{Case, Puzzle};
use crate::work::Engine;
use crate::work::consensus::Consensus;
use crate::work::prepare::{BuiltPuzzle, Tracing};

/// A witness may be a brute force, so it is tried only on a few cases, and briefly.
const CASES_TRIED: usize = 20;
const TIME_TRIED: Duration = Duration::from_millis(200);

/// The puzzle's first solution, and those of its others that are built and not plainly wrong.
pub fn gather<'a>(engine: &Engine, puzzle: &'a Puzzle) -> Result<Consensus<'a>> {
    let BuiltPuzzle { evaluator, solutions: built, .. } = engine.prepare(&[puzzle], Tracing::Off)?.remove(0);
    let mut solutions = Vec::new();
    for one in built {
        let fault = match one.program {
            Err(not_run) if solutions.is_empty() => return Err(Error::Message(not_run.cause)),
            Err(not_run) => format!("gets {}", not_run.verdict),
            Ok(program) => match (!solutions.is_empty()).then(|| wrong_case(engine, &evaluator, &program)).flatten() {
                Some(case) => format!("is wrong on {}", case.name),
                None => {
                    solutions.push((one.solution, program));
                    continue;
                }
            },
        };
        engine.warn(format!("{} {fault}, so it does not check the answers", one.solution.name));
    }
    Ok(Consensus { evaluator, solutions })
}

fn wrong_case<'a>(engine: &Engine, evaluator: &Evaluator<'a>, program: &Program) -> Option<&'a Case> {
    let cases = &evaluator.puzzle.cases;
    let found = engine.workers.find_first(cases.len().min(CASES_TRIED), |worker, index| {
        let judgement =
            evaluator.evaluate(worker, program, &Trial::apart(&cases[index]).cut_off_at(TIME_TRIED)).ok()?;
        (judgement.outcome == Outcome::Rejected).then_some(())
    });
    found.map(|(index, ())| &cases[index])
}

/// Whether more of them speak against the original's answer than for it. They are asked once.
pub fn dispute(engine: &Engine, consensus: &Consensus, worker: &mut Worker, sample: &Sample) -> bool {
    *sample.is_disputed.get_or_init(|| {
        let (mut against, mut agreeing) = (Vec::new(), 0);
        for witness in consensus.everyone().into_iter().filter(|&index| index != ORIGINAL) {
            let asked =
                consensus.ask_trusting(worker, sample.input.trial(0), &[ORIGINAL, witness], &|one| one == witness);
            let Ok(agreement) = asked else { return true };
            if agreement.failures.iter().any(|(failed, _)| *failed == ORIGINAL) {
                against.push(&consensus.solution(witness).name);
            } else if agreement.accepted.contains(&witness) {
                agreeing += 1;
            }
        }
        let is_disputed = against.len() > agreeing;
        if is_disputed {
            let original = consensus.solution(ORIGINAL);
            engine.warn(format!(
                "{} and {} differ on some inputs, which are not used; `judge stress {}` shows one",
                original.name,
                against[0],
                consensus.evaluator.puzzle.label(original)
            ));
        }
        is_disputed
    })
}
