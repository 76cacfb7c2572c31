//! Checks that a bundle does what its solution does.

use crate::build::Program;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{Evaluator, Judgement, Outcome, Trial};

/// Runs both programs on the first case that the solution finishes. Returns any reason not to trust the bundle.
pub fn compare_runs(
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
