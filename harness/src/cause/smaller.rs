//! Shrinks the failing input further. That needs a reference for the answers, and a spec or a validator.

use std::time::{Duration, Instant};

use super::finding::Notes;
use super::subject::{Build, Subject};
use crate::error::Result;
use crate::judging::{Example, Outcome, Worker};
use crate::puzzle::Solution;
use crate::scoring::Verdict;
use crate::search::is_named_brute_force;
use crate::search::shrink::{Ending, shrink_input};
use crate::spec::Spec;
use crate::text::show_size;

const MOST_ATTEMPTS: usize = 2000;
const TIME: Duration = Duration::from_secs(10);

/// Also gives the `example` its answer, if it lacks one.
pub fn look(
    subject: &Subject,
    build: &Build,
    verdict: Verdict,
    example: &mut Example,
    notes: &mut Notes,
) -> Result<()> {
    let (engine, puzzle) = (subject.engine, subject.failure.puzzle);
    // A guess must not lead from a valid input to one that breaks an unseen rule.
    let spec =
        puzzle.authoring.spec.as_deref().and_then(|path| Spec::load(path).ok()).filter(|spec| !spec.is_guessed());
    let can_shrink = verdict != Verdict::Tle && (spec.is_some() || puzzle.all_validators().next().is_some());
    if !subject.has_time() || !can_shrink && example.answer.is_some() || puzzle.rules.interactor.is_some() {
        return Ok(());
    }
    let is_reference = |other: &Solution| puzzle.authoring.reference.is_some() || is_named_brute_force(other);
    let Some(reference) = subject.passing_solution(is_reference)? else { return Ok(()) };
    engine.progress.begin("shrinking", None);
    let (evaluator, (solution, program)) = (&reference.evaluator, &reference.solutions[0]);
    let failing = |worker: &mut Worker, input: &[u8]| {
        let generated = crate::judging::GeneratedInput::new(input.to_vec());
        let answered = evaluator.evaluate(worker, program, &generated.trial(0).keeping_output().once()).ok()?;
        let is_answered = [Outcome::NoAnswer, Outcome::Accepted].contains(&answered.outcome);
        let example = is_answered.then_some(Example { input: generated.bytes, answer: answered.output })?;
        let attempt = subject.run(worker, (&build.evaluator, &build.program), &example, Duration::MAX).ok()?;
        (attempt.judgement.verdict() == verdict).then_some(example)
    };
    let (first, deadline) = (example.input.clone(), subject.deadline.min(Instant::now() + TIME));
    let ending = engine.workers.alone(|worker| {
        if example.answer.is_none() {
            example.answer = failing(worker, &first).and_then(|answered| answered.answer);
        }
        shrink_input(&first, spec.as_ref(), evaluator.has_validators(), MOST_ATTEMPTS, &mut |candidate| {
            engine.progress.step(false);
            let may_go_on = can_shrink && Instant::now() < deadline && !engine.host.cancel.is_set();
            may_go_on.then(|| failing(worker, candidate.as_bytes()).map(|smaller| *example = smaller).is_some())
        })
    });
    if example.input != first {
        notes.doubt = None;
        let [from, to] = [&first, &example.input].map(|input| show_size(input.len() as u64));
        let cut = if ending == Ending::CutShort { ", and then cut short" } else { "" };
        notes.shrinking = Some(format!("from {from} to {to}{cut}; the expected output is that of {}", solution.name));
    }
    Ok(())
}
