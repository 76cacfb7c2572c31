//! Writes the answers that the reference gives, or on which the solutions agree.

use std::collections::HashSet;
use std::path::PathBuf;

use crate::cases::path_for_answer;
use crate::engine::{CompileError, Engine};
use crate::error::{Error, Result};
use crate::files::{self, Existing};
use crate::judging::Worker;
use crate::puzzle::{Case, Puzzle, Solution};
use crate::scoring::Verdict;
use crate::search::{Consensus, Disagreement};

pub enum BlessResult {
    /// `authors` are the solutions that agree on the answer.
    Written {
        path: PathBuf,
        authors: Vec<String>,
        /// Whether it replaces an answer with another text.
        is_changed: bool,
    },
    Disputed(Box<Disagreement>),
    /// The only solution that could give the answers fails a stored case.
    FailsStoredCase(Box<Disagreement>),
    DoesNotCompile(CompileError),
    Failed(Error),
}

/// With [`Existing::Replace`], existing answers are written again. `all_cases` includes unselected cases.
pub fn bless(
    engine: &Engine,
    puzzle: &Puzzle,
    mut all_cases: Vec<Case>,
    existing: Existing,
) -> Result<Vec<BlessResult>> {
    // The other cases stay in the puzzle, since new answer files are named like theirs.
    let is_wanted = |&index: &usize| {
        let case = &puzzle.cases[index];
        case.recipe().is_none() && (case.answer.is_none() || existing == Existing::Replace)
    };
    let wanted = Vec::from_iter((0..puzzle.cases.len()).filter(is_wanted));
    if wanted.is_empty() || !puzzle.rules.needs_answers() {
        return Ok(Vec::new());
    }
    let solutions = solutions_to_ask(puzzle);
    if solutions.is_empty() {
        let cause = "has no solution that is expected to pass, so no answers can be written";
        return Err(Error::message(format!("{} {cause}", puzzle.name)));
    }
    let mut consensus = match Consensus::set_up(engine, puzzle, solutions, engine.policy)? {
        Ok(consensus) => consensus,
        Err(error) => return Ok(vec![BlessResult::DoesNotCompile(error)]),
    };
    // With no reference and no second solution, only the stored cases can show that the solution is right.
    if puzzle.authoring.reference.is_none() && consensus.solutions.len() == 1 {
        let to_answer = HashSet::<_>::from_iter(wanted.iter().map(|&index| &puzzle.cases[index].name));
        all_cases.retain(|case| !to_answer.contains(&case.name));
        consensus.try_on_stored_cases(engine, &consensus.all_solutions(), &all_cases)?;
        if let Some(failure) = consensus.first_stored_failure(engine) {
            return Ok(vec![BlessResult::FailsStoredCase(Box::new(failure))]);
        }
    }
    engine.progress.begin("finding answers", Some(wanted.len()));
    engine.workers.map(&wanted, |worker, &index| {
        let result = bless_case(engine, &consensus, worker, index, existing).unwrap_or_else(BlessResult::Failed);
        engine.progress.step(false);
        result
    })
}

/// The trusted solutions, except those that are expected to fail somewhere, such as a slow brute force.
fn solutions_to_ask(puzzle: &Puzzle) -> Vec<&Solution> {
    let may_pass = |solution: &Solution| {
        solution.expect.iter().all(|rule| rule.required.contains(&Verdict::Ac) || rule.full_score == Some(true))
    };
    let trusted = puzzle.solutions.iter().filter(|solution| puzzle.trusts(solution));
    trusted.filter(|solution| puzzle.authoring.reference.is_some() || may_pass(solution)).collect()
}

fn bless_case(
    engine: &Engine,
    consensus: &Consensus,
    worker: &mut Worker,
    index: usize,
    existing: Existing,
) -> Result<BlessResult> {
    let puzzle = consensus.evaluator.puzzle;
    let case = &puzzle.cases[index];
    let path = path_for_answer(puzzle, case, &engine.places)?;
    let stamps = || Vec::from_iter(case.paths().map(|path| files::stamp(path)));
    let stamps_before = stamps();
    let agreement = consensus.ask(worker, consensus.evaluator.trial(index), &consensus.all_solutions())?;
    if let Some(flaw) = consensus.flaw_in_answer(&agreement) {
        return Err(Error::invalid(&case.input, flaw));
    }
    let author = agreement.answer.as_ref().map(|answer| answer.author);
    let is_fatal = |(index, _): &&(usize, _)| author.is_none_or(|author| author == *index);
    if let Some(failure) = consensus.surprise(&agreement).or(agreement.failures.iter().find(is_fatal)) {
        return Ok(BlessResult::Disputed(Box::new(consensus.disagreement(engine, failure.clone(), author, case))));
    }
    let answer = agreement.answer.ok_or_else(|| Error::invalid(&case.input, "no solution gave an answer"))?;
    if stamps() != stamps_before {
        let cause = "the case was changed while its answer was being found, so none is written; run bless again";
        return Err(Error::invalid(&case.input, cause));
    }
    let trial = consensus.evaluator.trial(index);
    let is_changed = trial.has_answer() && trial.read_answer(puzzle).is_ok_and(|old| old != answer.bytes);
    // If an answer has appeared since the cases were read, the user wrote it, so it is kept.
    files::write(&path, answer.bytes, if case.answer.is_some() { existing } else { Existing::Keep })?;
    let authors = agreement.accepted.iter().map(|&index| consensus.solution(index).name.clone()).collect();
    Ok(BlessResult::Written { path, authors, is_changed })
}
