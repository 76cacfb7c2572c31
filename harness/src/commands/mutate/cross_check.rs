//! Checks the original's answers with other trusted solutions. If the original is wrong, the mutant may be right.

use super::extra_cases::{ExtraCase, ORIGINAL, Opinion};
use crate::config;
use crate::engine::{BuiltPuzzle, Engine};
use crate::error::{Error, Result};
use crate::judging::Worker;
use crate::puzzle::Puzzle;
use crate::search::Consensus;
use crate::text::without_ending;

/// Builds the original, and keeps each other solution that builds and passes the stored cases.
pub fn gather<'a>(engine: &Engine, puzzle: &'a Puzzle) -> Result<Consensus<'a>> {
    let BuiltPuzzle { evaluator, solutions: built, .. } =
        engine.prepare(puzzle, &puzzle.solutions, engine.policy.for_new_inputs())?;
    let leave_out = |name: &str, why: String| engine.warn(format!("{name} {why}, so it does not check the answers"));
    let mut solutions = Vec::new();
    for one in built {
        match one.program {
            Ok(program) => solutions.push((one.solution, program)),
            Err(not_run) if solutions.is_empty() => return Err(Error::Message(not_run.cause)),
            Err(not_run) => leave_out(&one.solution.name, format!("gets {}", not_run.verdict)),
        }
    }
    let mut consensus = Consensus::new(evaluator, solutions);
    consensus.try_on_stored_cases(engine, &consensus.all_solutions()[ORIGINAL + 1..], &puzzle.cases)?;
    for (index, failure) in std::mem::take(&mut consensus.stored_failures).into_iter().rev() {
        let (other, _) = consensus.solutions.remove(index);
        leave_out(&other.name, format!("is wrong on {}", failure.case.name));
    }
    Ok(consensus)
}

fn needs_no_confirmation(consensus: &Consensus) -> bool {
    let puzzle = consensus.evaluator.puzzle;
    !puzzle.rules.needs_answers() || puzzle.authoring.reference.as_ref() == Some(&consensus.solution(ORIGINAL).name)
}

/// Fails if nothing can confirm the original's answers, because then no case could be saved.
pub fn require_confirmation(consensus: &Consensus) -> Result<()> {
    if needs_no_confirmation(consensus) || consensus.solutions.len() > 1 {
        return Ok(());
    }
    let name = &consensus.solution(ORIGINAL).name;
    Err(Error::message(format!(
        "--save needs answers that can be trusted, and no other solution can confirm those of {name}.\n\
         Add a second solution or, if you are sure of this one, set reference = \"{}\" under [puzzle.{}] in judge.toml",
        without_ending(name),
        config::key(&consensus.evaluator.puzzle.name)
    )))
}

/// The other solutions are asked only once about each extra.
pub fn opinion(engine: &Engine, consensus: &Consensus, worker: &mut Worker, extra: &ExtraCase) -> Opinion {
    *extra.opinion.get_or_init(|| {
        let (mut against, mut agreeing) = (Vec::new(), 0);
        for other in consensus.all_solutions().into_iter().filter(|&index| index != ORIGINAL) {
            let asked = consensus.ask_trusting(worker, extra.input.trial(0), &[ORIGINAL, other], &|one| one == other);
            let Ok(agreement) = asked else { return Opinion::Disputed };
            if agreement.failures.iter().any(|(failed, _)| *failed == ORIGINAL) {
                against.push(&consensus.solution(other).name);
            } else if agreement.accepted.contains(&other) {
                agreeing += 1;
            }
        }
        if against.len() > agreeing {
            let original = consensus.solution(ORIGINAL);
            engine.warn(format!(
                "{} and {} differ on some inputs, which are not used; `judge stress {}` shows one",
                original.name,
                against[0],
                consensus.evaluator.puzzle.label(original)
            ));
            Opinion::Disputed
        } else if agreeing > 0 || needs_no_confirmation(consensus) {
            Opinion::Confirmed
        } else {
            Opinion::Unconfirmed
        }
    })
}
