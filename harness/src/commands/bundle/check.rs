//! Makes one file of a solution, and checks that it does what the solution does.

use super::assemble::Bundle;
use crate::build::{BuildError, Program};
use crate::engine::{BuiltPuzzle, CompileError, Engine, NotRun, Policy, Validation};
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Judgement, Outcome, Trial};
use crate::puzzle::{Define, Puzzle};
use crate::scoring::Verdict;

pub enum Bundled {
    Done {
        bundle: Box<Bundle>,
        /// False if the puzzle has no case.
        was_run: bool,
    },
    DoesNotCompile(CompileError),
    Refused(String),
}

/// The puzzle has one solution. `site_defines` are the macros that the user says the contest site defines.
pub fn bundle(engine: &Engine, mut puzzle: Puzzle, site_defines: &[Define]) -> Result<Bundled> {
    if puzzle.cases.iter().any(|case| case.generator_call().is_none()) {
        puzzle.cases.retain(|case| case.generator_call().is_none());
    } else {
        engine.generate_cases([&mut puzzle])?;
    }
    let label = puzzle.label(&puzzle.solutions[0]);
    let does_not_compile = |label, message: &str| {
        Ok(Bundled::DoesNotCompile(CompileError { label, message: engine.places.shorten(message) }))
    };
    let cannot_build = |cause: &str| Err(Error::Message(engine.places.shorten(cause)));
    let policy = Policy { validation: Validation::None, gives_scores: false, ..engine.policy };
    let BuiltPuzzle { evaluator, mut solutions, .. } = engine.prepare(&puzzle, &puzzle.solutions, policy)?;
    let solution = match solutions.remove(0).program {
        Ok(program) => program,
        Err(NotRun { verdict: Verdict::Ce, cause }) => return does_not_compile(label, &cause),
        Err(NotRun { cause, .. }) => return cannot_build(&cause),
    };
    let request = policy.solution_request(&puzzle, &puzzle.solutions[0]);
    engine.progress.begin("bundling", None);
    let bundle =
        match engine.workers.alone(|worker| engine.builder.bundle(&mut worker.solution, &request, site_defines)) {
            Ok(bundle) => Box::new(bundle),
            Err(BuildError::Compile(message)) => return does_not_compile(format!("the bundle of {label}"), &message),
            Err(BuildError::NotInstalled(cause) | BuildError::Judge(cause)) => return cannot_build(&cause),
        };
    let was_run = !puzzle.cases.is_empty();
    let objection = if was_run { compare_runs(engine, &evaluator, &solution, &bundle.program)? } else { None };
    Ok(objection.map_or(Bundled::Done { bundle, was_run }, |cause| Bundled::Refused(format!("{label}: {cause}"))))
}

/// Runs both programs on the first case that the solution finishes. Returns any reason not to trust the bundle.
fn compare_runs(
    engine: &Engine,
    evaluator: &Evaluator,
    solution: &Program,
    bundle: &Program,
) -> Result<Option<String>> {
    let puzzle = evaluator.puzzle;
    let run = |program, trial: Trial| engine.workers.alone(|worker| evaluator.evaluate(worker, program, &trial));
    let mut first_failure = None;
    for (index, case) in puzzle.cases.iter().enumerate() {
        let trial = evaluator.trial(index);
        let describe = |judgement: Judgement| {
            let result = engine.result(judgement, case);
            format!("{}{}", result.verdict, result.message.map(|message| format!(" ({message})")).unwrap_or_default())
        };
        // An interactor needs the answer, and then the verdicts are compared instead of the outputs.
        let for_output = if puzzle.rules.interactor.is_some() { trial } else { trial.keeping_output() };
        let (expected, input) = (run(solution, for_output)?, engine.places.show(&case.input));
        if !has_finished(&expected) {
            first_failure.get_or_insert(format!("{} on {input}", describe(expected)));
            continue;
        }
        let actual = run(bundle, for_output)?;
        let is_accepted = |program| Ok::<_, Error>(run(program, trial)?.outcome == Outcome::Accepted);
        // A program that picks one of several right answers at random may print another one each time.
        if (actual.outcome, &actual.output) == (expected.outcome, &expected.output)
            || is_accepted(solution)? && is_accepted(bundle)?
        {
            return Ok(None);
        }
        let difference = if actual.outcome == expected.outcome {
            "does not print what the solution prints".to_owned()
        } else {
            format!("gets {}, and the solution does not", describe(actual))
        };
        let hint = bundle.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
        return Ok(Some(format!("on {input}, the bundle {difference}{hint}")));
    }
    Ok(first_failure
        .map(|failure| format!("the bundle cannot be checked, because the solution finishes no case: {failure}")))
}

fn has_finished(judgement: &Judgement) -> bool {
    matches!(judgement.outcome, Outcome::Accepted | Outcome::Rejected | Outcome::NoAnswer)
}
