//! Plants one bug at a time in a solution that passes, to learn which bugs the cases would miss.

use std::sync::Arc;

use super::bounds::WorkBounds;
use super::copies::Copies;
use super::counterexamples::Finder;
use super::original::{Mutation, Original};
use super::report::{Mutant, MutantOutcome, MutationReport};
use super::stored_cases::{StoredCases, StoredResult};
use super::survivors::{self, Survivor};
use super::{cross_check, extra_cases};
use crate::engine::{Engine, Plan, infer_time_limits};
use crate::error::Result;
use crate::judging::{Judgement, Worker, head};
use crate::puzzle::Case;
use crate::report::{CaseResult, VERSION};
use crate::scoring::Verdict;
use crate::search::FoundCase;
use crate::spec::Spec;
use crate::text::count;

pub struct MutateOptions {
    pub bounds: WorkBounds,
    pub sandbox: bool,
    pub save: bool,
}

/// The plan has one puzzle. Its first solution is mutated, and the others check that solution's answers.
pub fn mutate(engine: &Engine, plan: &mut Plan, options: &MutateOptions) -> Result<MutationReport> {
    engine.generate_cases(plan.puzzles.iter_mut().map(|selected| &mut selected.puzzle))?;
    infer_time_limits(engine, plan)?;
    let puzzle = &plan.puzzles[0].puzzle;
    let solution = &puzzle.solutions[0];
    let original = Original::examine(engine, puzzle, solution)?;
    let request = engine.policy.solution_request(puzzle, solution);
    let copies = Copies { engine, request, files: original.files.clone(), sandbox: options.sandbox };
    let mut consensus = cross_check::gather(engine, puzzle)?;
    if options.save {
        cross_check::require_confirmation(&consensus)?;
    }
    let cases = Vec::from_iter(original.cases.iter().map(|&index| &puzzle.cases[index]));
    let (stored, unchanged) = StoredCases::set_up(&copies, &consensus.evaluator, &cases, original.efforts)?;
    consensus.solutions[extra_cases::ORIGINAL].1 = Arc::clone(&unchanged.program);
    let (consensus, bounds) = (&consensus, &options.bounds);
    let extras = extra_cases::generate(engine, consensus, bounds, &original.digest())?;
    let spec = consensus.evaluator.puzzle.spec_path().map(Spec::load).transpose()?;
    // A guess must not lead from a generator's valid input to one that breaks an unseen rule.
    let spec = spec.filter(|spec| !spec.is_guessed() || !options.save);
    let finder = Finder { engine, consensus, bounds, extras, spec, cache: Default::default() };

    let mutations = original.mutations();
    let (mut mutants, mut survivors, mut indices) = (Vec::new(), Vec::new(), Vec::new());
    for (mutant, survivor) in try_all(&stored, &finder, &mutations)? {
        indices.extend(survivor.is_some().then_some(mutants.len()));
        survivors.extend(survivor);
        mutants.push(mutant);
    }
    survivors::share_failures(&finder, &mut survivors)?;
    for (survivor, &index) in survivors.iter().zip(&indices) {
        if let Some(failure) = &survivor.failure {
            let mutant = &mut mutants[index];
            (mutant.outcome, mutant.input) = (MutantOutcome::Missed, Some(head(&mut &failure.extra.input.bytes[..])));
            note_failure(engine, mutant, failure.judgement.clone());
        }
    }

    let mut saved = Vec::new();
    let additions = if options.save { survivors::fewest_additions(&finder, &survivors)? } else { Vec::new() };
    for addition in additions {
        let extra = &addition.extra;
        let found = FoundCase { by: "mutant", input: &extra.input.bytes, answer: extra.answer.as_deref() };
        let (case, is_new) = found.save(puzzle, &engine.places)?;
        addition.catches.iter().for_each(|&survivor| mutants[indices[survivor]].case = Some(case.name.clone()));
        saved.extend(is_new.then(|| engine.places.show(&case.input)));
    }
    explain_judge_errors(engine, &mutants);
    let unsaved =
        mutants.iter().filter(|mutant| mutant.outcome == MutantOutcome::Missed && mutant.case.is_none()).count();
    if options.save && unsaved > 0 {
        let mutants = count(unsaved, "missed mutant");
        engine.warn(format!("no case is saved for {mutants}: no other solution confirmed the answer"));
    }
    let report = MutationReport {
        version: VERSION,
        puzzle: puzzle.name.clone(),
        solution: solution.name.clone(),
        sandboxed: options.sandbox,
        cases: puzzle.cases.len(),
        inputs: finder.extras.len(),
        untried: mutations.len() - mutants.len(),
        saved,
        mutants,
        ..MutationReport::default()
    };
    Ok(MutationReport { ok: unsaved == 0 && !report.could_not_judge(), ..report })
}

/// Tries as many mutations as the bounds allow, and returns the results in the order of the source.
fn try_all(stored: &StoredCases, finder: &Finder, mutations: &[Mutation]) -> Result<Vec<(Mutant, Option<Survivor>)>> {
    let Finder { engine, bounds, .. } = *finder;
    // Every prefix of this order is spread over the whole file.
    let mut order = Vec::from_iter(0..mutations.len());
    order.sort_unstable_by_key(|index| index.reverse_bits());
    order.truncate(bounds.mutants.unwrap_or(usize::MAX));
    engine.progress.begin("mutating", Some(order.len()));
    let tried = engine.workers.map(&order, |worker, &index| {
        let tried = (!bounds.is_over()).then(|| try_one(worker, stored, finder, &mutations[index]));
        engine.progress.step(false);
        tried.map(|tried| (index, tried))
    })?;
    let mut tried = Vec::from_iter(tried.into_iter().flatten());
    tried.sort_unstable_by_key(|(index, _)| *index);
    tried.into_iter().map(|(_, tried)| tried).collect()
}

fn try_one(
    worker: &mut Worker,
    stored: &StoredCases,
    finder: &Finder,
    mutation: &Mutation,
) -> Result<(Mutant, Option<Survivor>)> {
    let report = |outcome| mutation.report(finder.engine, outcome);
    let on_case = |outcome, case: &Case, judgement| {
        let mut mutant = Mutant { case: Some(case.name.clone()), ..report(outcome) };
        note_failure(finder.engine, &mut mutant, judgement);
        (mutant, None)
    };
    let text = mutation.bug.planted_in(&mutation.file.text);
    Ok(match stored.judge(worker, (&mutation.file.path, &text), finder.bounds)? {
        StoredResult::Unbuilt => (report(MutantOutcome::Unbuilt), None),
        StoredResult::Caught(case, judgement) => on_case(MutantOutcome::Caught, case, judgement),
        StoredResult::NotJudged(case, judgement) => on_case(MutantOutcome::Undecided, case, judgement),
        StoredResult::CutOff(case) => {
            (Mutant { case: Some(case.name.clone()), cut_off: true, ..report(MutantOutcome::Undecided) }, None)
        }
        StoredResult::Passed(copy) => {
            let failure = finder.find(worker, &copy.program)?;
            (report(MutantOutcome::Undecided), Some(Survivor { copy, failure }))
        }
    })
}

fn note_failure(engine: &Engine, mutant: &mut Mutant, judgement: Judgement) {
    let result = CaseResult::of(judgement, "");
    (mutant.verdict, mutant.mismatch) = (Some(result.verdict), result.mismatch);
    mutant.message = result.message.map(|message| engine.places.shorten(&message));
}

fn explain_judge_errors(engine: &Engine, mutants: &[Mutant]) {
    let errors = Vec::from_iter(mutants.iter().filter(|mutant| mutant.verdict == Some(Verdict::Je)));
    if let Some(Mutant { line, message, .. }) = errors.first() {
        let (mutants, message) = (count(errors.len(), "mutant"), message.as_deref().unwrap_or_default());
        engine.warn(format!("{mutants} could not be judged (JE); for the one on line {line}, {message}"));
    }
}
