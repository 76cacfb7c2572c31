//! Makes the cases that a puzzle only describes: generates their inputs, validates them, and has the reference answer.

mod store;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use super::Engine;
use super::plan::run_terms;
use super::prepare::{BuiltHelper, BuiltPuzzle, Tracing};
use crate::cache::fingerprint::{Digest, Fingerprint};
use crate::error::{Error, Result};
use crate::files::decode;
use crate::judging::{self, Outcome, Trial, Worker};
use crate::puzzle::{Case, Generation, Making, Puzzle, Source};
use crate::scoring::verdict::Verdict;
use crate::text::escape;
use crate::text::units::GIB;
use store::{Made, Store};

/// A reference that is slow on this machine should fail when it is judged, and not leave the others without cases.
const LEAST_TIME_TO_ANSWER: Duration = Duration::from_secs(60);

/// What makes one puzzle's cases.
struct Maker<'a> {
    engine: &'a Engine,
    store: &'a Store<'a>,
    generators: &'a HashMap<&'a Source, BuiltHelper>,
    /// With the validators, and the reference as its only solution.
    built: BuiltPuzzle<'a>,
}

impl Engine {
    /// A case that cannot be made becomes a faulty one. Returns all the files that the making depends on.
    pub fn make_cases<'p>(&self, puzzles: impl IntoIterator<Item = &'p mut Puzzle>) -> Result<Fingerprint> {
        let mut puzzles = Vec::from_iter(puzzles.into_iter().filter(|puzzle| !wanted(puzzle).is_empty()));
        if puzzles.is_empty() {
            return Ok(Fingerprint::default());
        }
        let copies = Vec::from_iter(puzzles.iter().map(|puzzle| for_making(puzzle)));
        let mut seen = HashSet::new();
        let calls = copies.iter().flat_map(|puzzle| {
            puzzle.cases.iter().filter_map(move |case| Some((puzzle, &*case.generation()?.generator)))
        });
        let calls = Vec::from_iter(calls.filter(|(_, source)| seen.insert(*source)));
        let (built, generators) = self.prepare_with_generators(&Vec::from_iter(&copies), &calls, Tracing::On)?;
        let (store, generators) =
            (Store::new(self), HashMap::from_iter(calls.iter().map(|(_, source)| *source).zip(generators)));
        let makers = Vec::from_iter(built.into_iter().map(|built| Maker {
            engine: self,
            store: &store,
            generators: &generators,
            built,
        }));

        let tasks = Vec::from_iter(
            (0..puzzles.len()).flat_map(|puzzle| wanted(puzzles[puzzle]).into_iter().map(move |case| (puzzle, case))),
        );
        self.progress.begin("making cases", Some(tasks.len()));
        let made = self.workers.map(&tasks, |worker, &(puzzle, case)| {
            let made = makers[puzzle].make(worker, &copies[puzzle].cases[case]);
            self.progress.step(made.is_err());
            made
        })?;
        for ((puzzle, case), made) in tasks.into_iter().zip(made) {
            let case = &mut puzzles[puzzle].cases[case];
            match made {
                Ok(made) => *case = made,
                Err(error) => case.options_mut().fault = Some(format!("{} could not be made: {error}", case.name)),
            }
        }
        let mut fingerprint = store.into_fingerprint();
        // What failed may be mended by a save to one of these.
        generators.values().for_each(|generator| fingerprint.include_files(&generator.build.fingerprint(self.scope())));
        Ok(fingerprint)
    }
}

/// The places of its cases that are still to be made.
fn wanted(puzzle: &Puzzle) -> Vec<usize> {
    let is_wanted = |&index: &usize| {
        let case = &puzzle.cases[index];
        let can_be_answered = puzzle.answerer.is_some() && puzzle.needs_answers();
        case.fault().is_none() && case.making().is_some_and(|making| making.generation.is_some() || can_be_answered)
    };
    (0..puzzle.cases.len()).filter(|_| puzzle.unsupported.is_none()).filter(is_wanted).collect()
}

fn for_making(puzzle: &Puzzle) -> Puzzle {
    let solutions = Vec::from_iter(puzzle.answerer.clone().filter(|_| puzzle.needs_answers()));
    let mut copy = Puzzle { solutions, debug: false, group_grader: None, ..puzzle.clone() };
    copy.limits.time = LEAST_TIME_TO_ANSWER.max(puzzle.limits.time);
    (copy.limits.memory, copy.limits.output) = (puzzle.limits.memory.max(puzzle.helper_limits.run.memory), Some(GIB));
    // With an interactor, only a checker makes the answer out of what that wrote.
    if copy.interactor.is_none() {
        copy.checkers.clear();
    }
    copy.validate_every_input();
    // A hash says more than a validator can.
    if !puzzle
        .cases
        .iter()
        .filter_map(Case::making)
        .any(|making| making.generation.is_some() && making.hashes.is_none())
    {
        copy.validators.clear();
    }
    copy
}

impl Maker<'_> {
    fn make(&self, worker: &mut Worker, described: &Case) -> Result<Case> {
        let Making { generation, lacks_answer, hashes } = described.making().cloned().unwrap_or_default();
        let [input_hash, answer_hash] = hashes.map_or([None, None], |hashes| hashes.map(Some));
        let mut case = described.clone();
        let digest = match &generation {
            Some(generation) => {
                let Made { path, digest } = self.generate(worker, generation, &case.name, input_hash.as_deref())?;
                case.input = path;
                self.validate(worker, &case, &digest)?;
                digest
            }
            None => {
                input_hash.map_or(Ok(()), |hash| {
                    store::check_hash(
                        &decode::read_bytes(&case.input, self.puzzle().decoding, GIB)?,
                        &hash,
                        &file_name(&case.name, "in"),
                    )
                })?;
                Digest::default().add_path(&case.input)?.finish()
            }
        };
        if lacks_answer && !self.built.solutions.is_empty() {
            case.answer = Some(self.answer(worker, &case, &digest, answer_hash.as_deref())?.path);
        }
        Ok(case)
    }

    fn puzzle(&self) -> &Puzzle {
        self.built.evaluator.puzzle
    }

    fn generate(&self, worker: &mut Worker, call: &Generation, case: &str, hash: Option<&str>) -> Result<Made> {
        let BuiltHelper { program, build } = &self.generators[&*call.generator];
        let program = program.as_ref().map_err(Error::message)?;
        let key = (build.key(), &call.args, &call.file, self.puzzle().decoding);
        self.store.get_or_make(key, &file_name(case, "in"), hash, || {
            let input = judging::generate(worker, self.puzzle(), program, &call.args, call.file.as_deref());
            let input = input.map_err(|error| match error {
                Error::Message(fault) => {
                    Error::message(format!("with `{}`, {fault}", escape::line(call.args.join(" "))))
                }
                error => error,
            })?;
            // Every solution that prints nothing could pass such a case.
            if input.trim_ascii().is_empty() && hash.is_none() {
                return Err(Error::message(format!(
                    "with `{}`, the generator printed nothing; it must print the input to stdout. \
                     If the input is meant to be empty, store it as a file",
                    escape::line(call.args.join(" "))
                )));
            }
            Ok((input, build.fingerprint(self.engine.scope())))
        })
    }

    fn validate(&self, worker: &mut Worker, case: &Case, digest: &str) -> Result<()> {
        self.built.helper_fault.as_ref().map_or(Ok(()), |fault| Err(Error::message(fault)))?;
        let evaluator = &self.built.evaluator;
        if !evaluator.has_validators() {
            return Ok(());
        }
        let key = (self.built.key_of_helpers(), digest, case.options.as_ref().map(|options| &options.validator_args));
        let check = || match evaluator.why_invalid(worker, &Trial::apart(case))? {
            Some(why) => Err(Error::message(format!("{} is not a valid input: {why}", escape::path(&case.input)))),
            None => Ok((Vec::new(), self.built.fingerprint_of_helpers(self.engine.scope()))),
        };
        self.store.get_or_make(key, "valid", None, check).map(drop)
    }

    fn answer(&self, worker: &mut Worker, case: &Case, digest: &str, hash: Option<&str>) -> Result<Made> {
        let (puzzle, reference) = (self.puzzle(), &self.built.solutions[0]);
        let name = &reference.solution.name;
        let program = reference.program.as_ref().map_err(|not_run| match not_run.verdict {
            Verdict::Ce => Error::message(format!("the reference {name} does not compile:\n{}", not_run.cause)),
            _ => Error::message(format!("the reference {name} cannot be run: {}", not_run.cause)),
        })?;
        let with_interactor = puzzle.interactor.as_ref().map(|_| self.built.key_of_helpers());
        let key = (reference.key(), with_interactor, digest, puzzle.decoding, puzzle.named_files(), run_terms(case));
        self.store.get_or_make(key, &file_name(&case.name, "out"), hash, || {
            let judgement = self.built.evaluator.evaluate(worker, program, &Trial::apart(case).seeking_answer())?;
            if case.generation().is_none() && Digest::default().add_path(&case.input)?.finish() != digest {
                return Err(Error::invalid(&case.input, "it changed while the reference was answering it; run again"));
            }
            if let (Outcome::NoAnswer, Some(output)) = (judgement.outcome, &judgement.output) {
                return Ok((output.clone(), self.fingerprint_of_answers()));
            }
            let result = judgement.into_result(&case.name);
            let said = result.message.into_iter().chain(result.evidence.and_then(|evidence| evidence.stderr));
            Err(Error::message(format!(
                "the reference {name} got {}: {}",
                result.verdict,
                Vec::from_iter(said).join("\n")
            )))
        })
    }

    fn fingerprint_of_answers(&self) -> Fingerprint {
        let scope = self.engine.scope();
        let mut fingerprint = self.built.solutions[0].fingerprint(scope);
        if self.puzzle().interactor.is_some() {
            fingerprint.include(&self.built.fingerprint_of_helpers(scope));
        }
        fingerprint
    }
}

/// Only for people, so it need not be the case's name in full.
fn file_name(case: &str, ending: &str) -> String {
    let stem = Path::new(case).file_name().unwrap_or_default().to_string_lossy();
    format!(
        "{}.{ending}",
        String::from_iter(stem.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).take(40))
    )
}
