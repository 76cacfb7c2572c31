//! Plants one bug at a time in a solution that passes, to learn which bugs the cases would miss.

use std::sync::Arc;

use super::bounds::Bounds;
use super::copies::Copies;
use super::counterexamples::Hunt;
use super::original::{Mutation, Original};
use super::report::{Mutant, MutantOutcome, MutationReport};
use super::stored_cases::{Screen, Screening};
use super::survivors::{self, Survivor};
use super::{cross_check, extra_cases};
use crate::engine::plan::Plan;
use crate::engine::{Engine, inference};
use crate::error::Result;
use crate::judging::{Judgement, Worker, head};
use crate::puzzle::Case;
use crate::report::{CaseResult, VERSION};
use crate::scoring::Verdict;
use crate::search::found_cases::FoundCase;
use crate::text::units::count;

pub struct Options {
    pub bounds: Bounds,
    pub sandbox: bool,
    pub save: bool,
}

/// The plan is of one puzzle. Its first solution is mutated; the others check its answers.
pub fn mutate(engine: &Engine, plan: &mut Plan, options: &Options) -> Result<MutationReport> {
    engine.generate_cases(plan.puzzles.iter_mut().map(|selected| &mut selected.puzzle))?;
    inference::infer_time_limits(engine, plan)?;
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
    let (screen, unchanged) = Screen::set_up(&copies, &consensus.evaluator, &cases, original.efforts)?;
    consensus.solutions[extra_cases::ORIGINAL].1 = Arc::clone(&unchanged.program);
    let (consensus, bounds) = (&consensus, &options.bounds);
    let samples = extra_cases::generate(engine, consensus, bounds, &original.digest())?;
    let hunt = Hunt { engine, consensus, bounds, samples, remembered: Default::default() };

    let mutations = original.mutations();
    let (mut mutants, mut survivors, mut places) = (Vec::new(), Vec::new(), Vec::new());
    for (mutant, survivor) in try_all(&screen, &hunt, &mutations)? {
        places.extend(survivor.is_some().then_some(mutants.len()));
        survivors.extend(survivor);
        mutants.push(mutant);
    }
    survivors::share_proofs(&hunt, &mut survivors)?;
    for (survivor, &place) in survivors.iter().zip(&places) {
        if let Some(proof) = &survivor.proof {
            let mutant = &mut mutants[place];
            (mutant.outcome, mutant.input) = (MutantOutcome::Missed, Some(head(&mut &proof.sample.input.bytes[..])));
            note_failure(engine, mutant, proof.judgement.clone());
        }
    }

    let mut saved = Vec::new();
    let additions = if options.save { survivors::fewest_additions(&hunt, &survivors)? } else { Vec::new() };
    for addition in additions {
        let sample = &addition.sample;
        let found = FoundCase { by: "mutant", input: &sample.input.bytes, answer: sample.answer.as_deref() };
        let (case, is_new) = found.save(puzzle, &engine.places)?;
        addition.catches.iter().for_each(|&survivor| mutants[places[survivor]].case = Some(case.name.clone()));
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
        ok: false,
        elapsed_ms: 0.0,
        warnings: Vec::new(),
        puzzle: puzzle.name.clone(),
        solution: solution.name.clone(),
        sandboxed: options.sandbox,
        cases: puzzle.cases.len(),
        inputs: hunt.samples.len(),
        untried: mutations.len() - mutants.len(),
        saved,
        mutants,
    };
    Ok(MutationReport { ok: unsaved == 0 && !report.could_not_judge(), ..report })
}

/// Those that the bounds allow for, in their order.
fn try_all(screen: &Screen, hunt: &Hunt, mutations: &[Mutation]) -> Result<Vec<(Mutant, Option<Survivor>)>> {
    let Hunt { engine, bounds, .. } = *hunt;
    // Any start of this order is spread over the whole file.
    let mut order = Vec::from_iter(0..mutations.len());
    order.sort_by_key(|place| place.reverse_bits());
    order.truncate(bounds.mutants.unwrap_or(usize::MAX));
    engine.progress.begin("mutating", Some(order.len()));
    let tried = engine.workers.map(&order, |worker, &place| {
        let tried = (!bounds.is_over()).then(|| try_one(worker, screen, hunt, &mutations[place]));
        engine.progress.step(false);
        tried.map(|tried| (place, tried))
    })?;
    let mut tried = Vec::from_iter(tried.into_iter().flatten());
    tried.sort_by_key(|(place, _)| *place);
    tried.into_iter().map(|(_, tried)| tried).collect()
}

fn try_one(
    worker: &mut Worker,
    screen: &Screen,
    hunt: &Hunt,
    mutation: &Mutation,
) -> Result<(Mutant, Option<Survivor>)> {
    let report = |outcome| mutation.report(hunt.engine, outcome);
    let on_case = |outcome, case: &Case, judgement| {
        let mut mutant = Mutant { case: Some(case.name.clone()), ..report(outcome) };
        note_failure(hunt.engine, &mut mutant, judgement);
        (mutant, None)
    };
    Ok(match screen.judge(worker, (mutation.path(), &mutation.text()), hunt.bounds)? {
        Screening::Unbuilt => (report(MutantOutcome::Unbuilt), None),
        Screening::Caught(case, judgement) => on_case(MutantOutcome::Caught, case, judgement),
        Screening::NotJudged(case, judgement) => on_case(MutantOutcome::Undecided, case, judgement),
        Screening::CutOff(case) => {
            (Mutant { case: Some(case.name.clone()), cut_off: true, ..report(MutantOutcome::Undecided) }, None)
        }
        Screening::Passed(copy) => {
            let proof = hunt.find(worker, &copy.program)?;
            (report(MutantOutcome::Undecided), Some(Survivor { copy, proof }))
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
