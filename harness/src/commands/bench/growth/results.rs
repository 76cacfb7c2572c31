//! Puts the timings into an ordinary report, so that every format can show them and their failures.

use super::timing::{Runs, SIZE_TOO_LARGE, SolutionTimes, StopCause};
use crate::engine::{BuiltSolution, Engine};
use crate::error::Result;
use crate::judging::{Judgement, Outcome};
use crate::puzzle::{Case, Solution};
use crate::report::{CaseResult, Report};
use crate::scoring::{ExpectRule, Verdict};
use crate::search::{Consensus, FoundCase};

/// `report` has the `built` solutions, with no cases yet. `records` has only the solutions that could be run.
pub fn fill(
    engine: &Engine,
    report: &mut Report,
    built: &[BuiltSolution],
    consensus: &Consensus,
    records: &[SolutionTimes],
    sizes: &[u64],
) -> Result<()> {
    let mut records = records.iter();
    for (solution, built) in report.solutions.iter_mut().zip(built) {
        let record = built.program.as_ref().map(|_| records.next().expect("each program has a record"));
        let result = |&size: &u64| {
            let name = format!("size {size}");
            let not_run = |verdict, why| Ok(CaseResult::not_run(&name, verdict, why));
            match record.map(|record| (record.by_size.get(&size), &record.stop)) {
                Err(unbuilt) => not_run(unbuilt.verdict, None),
                Ok((Some(runs), _)) => Ok(CaseResult::of(middle_run(runs), &name)),
                Ok((None, Some(stop))) if stop.size == size => failure(engine, consensus, stop, name),
                Ok((None, Some(stop))) => not_run(Verdict::Skip, Some(format!("after {}", stop.judgement.verdict()))),
                Ok((None, None)) => not_run(Verdict::Skip, Some("interrupted".to_owned())),
            }
        };
        solution.cases = sizes.iter().map(result).collect::<Result<_>>()?;
        (solution.expect, solution.is_by_size) = (vec![permitted_verdicts(built.solution)], true);
    }
    report.puzzles.iter_mut().for_each(|puzzle| puzzle.partial = true);
    report.settle();
    Ok(())
}

fn middle_run(runs: &Runs) -> Judgement {
    let mut usages = runs.usages.clone();
    usages.sort_by_key(|usage| usage.cpu + usage.idle);
    let outcome = if runs.was_wrong { Outcome::Rejected } else { Outcome::Accepted };
    Judgement { usage: usages.get(usages.len() / 2).copied(), ..Judgement::new(outcome, None) }
}

/// The result of a failed run. The input is saved in the cache.
fn failure(engine: &Engine, consensus: &Consensus, stop: &StopCause, name: String) -> Result<CaseResult> {
    let Some(input) = &stop.input else {
        return Ok(CaseResult { evidence: None, ..CaseResult::of(stop.judgement.clone(), &name) });
    };
    let case = Case { name, ..FoundCase { by: "bench", input, answer: None }.keep_in_cache(engine)? };
    let mut result = engine.result(stop.judgement.clone(), &case);
    let against = stop.author.filter(|_| stop.judgement.outcome == Outcome::Rejected);
    let against = against.map(|author| format!("; the expected output is that of {}", consensus.solution(author).name));
    let origin = format!("the input has size {} and seed {}{}", stop.size, stop.seed, against.unwrap_or_default());
    result.message = Some(result.message.map_or(origin.clone(), |message| format!("{message}\n{origin}")));
    Ok(result)
}

fn permitted_verdicts(solution: &Solution) -> ExpectRule {
    let verdicts = [Verdict::Ac, Verdict::Ce].into_iter().chain(Verdict::REJECTIONS);
    let permitted = verdicts
        .filter(|verdict| *verdict == Verdict::Ac || solution.may_get(*verdict) || SIZE_TOO_LARGE.contains(verdict));
    ExpectRule { permitted: permitted.collect(), ..ExpectRule::anything() }
}
