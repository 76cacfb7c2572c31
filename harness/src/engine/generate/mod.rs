//! Generates the cases that a puzzle only describes: runs the generator, validates the input, and takes the answer from
//! the reference.

mod store;

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::time::Duration;

use super::plan::run_terms;
use super::prepare::{BuiltHelper, BuiltPuzzle};
use super::{BuildList, Engine, Policy, Tracing, Validation};
use crate::cache::{Digest, Fingerprint};
use crate::error::{Error, Result};
use crate::files;
use crate::judging::{self, Outcome, Trial, Worker};
use crate::puzzle::{Case, CaseRecipe, GeneratorCall, Limits, Puzzle, Source};
use crate::report::CaseResult;
use crate::scoring::Verdict;
use crate::spec::{self, Size, Spec};
use crate::text::{GIB, escape};
use store::{GeneratedFile, Store};

/// A reference that is slow on this machine should fail when it is judged, but must still give the answers.
const LEAST_TIME_TO_ANSWER: Duration = Duration::from_secs(60);

struct CaseMaker<'a> {
    engine: &'a Engine,
    store: &'a Store<'a>,
    generators: &'a HashMap<&'a Source, BuiltHelper>,
    /// The validators, with the reference as the only solution.
    built: BuiltPuzzle<'a>,
}

impl Engine {
    /// A case that cannot be generated gets a fault. Returns the fingerprint of all the files that generating depends
    /// on.
    pub fn generate_cases<'p>(&self, puzzles: impl IntoIterator<Item = &'p mut Puzzle>) -> Result<Fingerprint> {
        let mut puzzles = Vec::from_iter(puzzles.into_iter().filter(|puzzle| !pending_cases(puzzle).is_empty()));
        if puzzles.is_empty() {
            return Ok(Fingerprint::default());
        }
        let mut seen = HashSet::new();
        let calls = puzzles.iter().flat_map(|puzzle| {
            puzzle.cases.iter().filter_map(move |case| Some((&**puzzle, &*case.generator_call()?.generator)))
        });
        let calls = Vec::from_iter(calls.filter(|(_, source)| seen.insert(*source) && !spec::is_spec(&source.path)));
        let traced = Policy { tracing: Tracing::On, ..Policy::default() };
        let requests = Vec::from_iter(calls.iter().map(|&(puzzle, source)| traced.helper_request(puzzle, source)));
        let lists = Vec::from_iter(puzzles.iter().map(|puzzle| build_list(puzzle)));
        let (built, generators) = self.prepare_all(&lists, &requests)?;
        let store = Store::new(self);
        let generators = HashMap::from_iter(calls.iter().map(|(_, source)| *source).zip(generators));
        let maker = |built| CaseMaker { engine: self, store: &store, generators: &generators, built };
        let makers = Vec::from_iter(built.into_iter().map(maker));

        let tasks = Vec::from_iter(
            (0..puzzles.len())
                .flat_map(|puzzle| pending_cases(puzzles[puzzle]).into_iter().map(move |case| (puzzle, case))),
        );
        self.progress.begin("making cases", Some(tasks.len()));
        let made = self.workers.map(&tasks, |worker, &(puzzle, case)| {
            let made = makers[puzzle].make(worker, &puzzles[puzzle].cases[case]);
            self.progress.step(made.is_err());
            made
        })?;
        let mut fingerprint = store.into_fingerprint();
        // Editing a generator may fix a case that failed, so every generator's files are included.
        generators.values().for_each(|generator| fingerprint.include_files(&generator.build.fingerprint(self.scope())));

        for ((puzzle, case), made) in tasks.into_iter().zip(made) {
            let case = &mut puzzles[puzzle].cases[case];
            match made {
                Ok(made) => *case = made,
                Err(error) => case.options_mut().fault = Some(format!("{} could not be made: {error}", case.name)),
            }
        }
        Ok(fingerprint)
    }
}

/// The indexes of the cases that still have to be generated.
fn pending_cases(puzzle: &Puzzle) -> Vec<usize> {
    let is_wanted = |&index: &usize| {
        let case = &puzzle.cases[index];
        let can_be_answered = puzzle.authoring.reference_solution.is_some() && puzzle.rules.needs_answers();
        case.fault().is_none() && case.recipe().is_some_and(|recipe| recipe.generator_call.is_some() || can_be_answered)
    };
    (0..puzzle.cases.len()).filter(|_| puzzle.unsupported.is_none()).filter(is_wanted).collect()
}

/// The reference, and the helpers that its runs need.
fn build_list(puzzle: &Puzzle) -> BuildList<'_> {
    // An input that has a known hash needs no validator.
    let mut recipes = puzzle.cases.iter().filter_map(Case::recipe);
    let has_unknown_input = recipes.any(|recipe| recipe.generator_call.is_some() && recipe.hashes.is_none());
    let policy = Policy {
        tracing: Tracing::On,
        limits: |Puzzle { rules, .. }| Limits {
            time: rules.limits.time.max(LEAST_TIME_TO_ANSWER),
            memory: rules.limits.memory.max(rules.helper_limits.run.memory),
            output: Some(GIB),
            ..rules.limits
        },
        validation: if has_unknown_input { Validation::Configured } else { Validation::None },
        // The answer to an interactive case is what the interactor writes for the checker.
        uses_checkers: puzzle.rules.interactor.is_some(),
        gives_scores: false,
        ..Policy::default()
    };
    BuildList::new(puzzle, puzzle.authoring.reference_solution.iter().filter(|_| puzzle.rules.needs_answers()), policy)
}

impl CaseMaker<'_> {
    fn make(&self, worker: &mut Worker, described: &Case) -> Result<Case> {
        let CaseRecipe { generator_call, lacks_answer, hashes } = described.recipe().cloned().unwrap_or_default();
        let [input_hash, answer_hash] = hashes.map_or([None, None], |hashes| hashes.map(Some));
        let mut case = described.clone();
        let digest = match &generator_call {
            Some(generator_call) => {
                let GeneratedFile { path, digest } =
                    self.generate(worker, generator_call, &case.name, input_hash.as_deref())?;
                case.input = path;
                self.validate(worker, &case, &digest)?;
                digest
            }
            None => {
                if let Some(hash) = input_hash {
                    let input = files::read_bytes(&case.input, self.puzzle().rules.decoding, GIB)?;
                    store::check_hash(&input, &hash, &file_name(&case.name, "in"))?;
                }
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

    fn generate(
        &self,
        worker: &mut Worker,
        call: &GeneratorCall,
        case: &str,
        hash: Option<&str>,
    ) -> Result<GeneratedFile> {
        let Some(BuiltHelper { program, build }) = self.generators.get(&*call.generator) else {
            return self.generate_from_spec(call, case);
        };
        let program = program.as_ref().map_err(Error::message)?;
        let key = (build.key(), &call.args, &call.file, self.puzzle().rules.decoding);
        self.store.get_or_make(key, &file_name(case, "in"), hash, || {
            let with_args =
                |fault: &str| Error::message(format!("with `{}`, {fault}", escape::line(call.args.join(" "))));
            let input = match judging::generate(worker, self.puzzle(), program, &call.args, call.file.as_deref()) {
                Err(Error::Message(fault)) => return Err(with_args(&fault)),
                input => input?,
            };
            // Every solution that prints nothing could pass such a case.
            if input.trim_ascii().is_empty() && hash.is_none() {
                return Err(with_args(
                    "the generator printed nothing; it must print the input to stdout. \
                     If the input is meant to be empty, store it as a file",
                ));
            }
            Ok((input, build.fingerprint(self.engine.scope())))
        })
    }

    fn generate_from_spec(&self, call: &GeneratorCall, case: &str) -> Result<GeneratedFile> {
        let spec = Spec::load(&call.generator.path)?;
        if spec.is_guessed() {
            let cause =
                format!("it is a guess, so it cannot make cases; check it, and delete its line `{}`", spec::GUESS_MARK);
            return Err(Error::invalid(&spec.path, cause));
        }
        let [seed, size] = [0, 1].map(|at| call.args.get(at).and_then(|number| number.parse().ok()).unwrap_or(1));
        self.store.get_or_make(
            (env!("CARGO_PKG_VERSION"), &spec.text, seed, size),
            &file_name(case, "in"),
            None,
            || {
                let mut fingerprint = Fingerprint::default();
                fingerprint.add_file(&spec.path, self.engine.scope());
                Ok((spec.generate(seed, Size::UpTo(size))?, fingerprint))
            },
        )
    }

    fn validate(&self, worker: &mut Worker, case: &Case, digest: &str) -> Result<()> {
        self.built.helper_fault.as_ref().map_or(Ok(()), |fault| Err(Error::message(fault)))?;
        let evaluator = &self.built.evaluator;
        if !evaluator.has_validators() {
            return Ok(());
        }
        let key = (self.built.key_of_helpers(), digest, case.options.as_ref().map(|options| &options.validator_args));
        let check = || match evaluator.why_invalid(worker, &Trial::standalone(case))? {
            Some(why) => Err(Error::message(format!("{} is not a valid input: {why}", escape::path(&case.input)))),
            None => Ok((Vec::new(), self.built.fingerprint_of_helpers(self.engine.scope()))),
        };
        // An empty file records that the input is valid.
        self.store.get_or_make(key, &file_name(&case.name, "valid"), None, check).map(drop)
    }

    fn answer(&self, worker: &mut Worker, case: &Case, digest: &str, hash: Option<&str>) -> Result<GeneratedFile> {
        let (puzzle, reference) = (self.puzzle(), &self.built.solutions[0]);
        let name = &reference.solution.name;
        let program = reference.program.as_ref().map_err(|not_run| match not_run.verdict {
            Verdict::Ce => Error::message(format!("the reference {name} does not compile:\n{}", not_run.cause)),
            _ => Error::message(format!("the reference {name} cannot be run: {}", not_run.cause)),
        })?;
        let with_interactor = puzzle.rules.interactor.as_ref().map(|_| self.built.key_of_helpers());
        let key = (
            reference.key(),
            with_interactor,
            digest,
            puzzle.rules.decoding,
            (puzzle.named_files(), puzzle.rules.are_files_optional),
            run_terms(case),
        );
        self.store.get_or_make(key, &file_name(&case.name, "out"), hash, || {
            let judgement =
                self.built.evaluator.evaluate(worker, program, &Trial::standalone(case).keeping_output())?;
            if case.generator_call().is_none() && Digest::default().add_path(&case.input)?.finish() != digest {
                return Err(Error::invalid(&case.input, "it changed while the reference was answering it; run again"));
            }
            if let (Outcome::NoAnswer, Some(output)) = (judgement.outcome, &judgement.output) {
                let mut fingerprint = reference.fingerprint(self.engine.scope());
                if puzzle.rules.interactor.is_some() {
                    fingerprint.include(&self.built.fingerprint_of_helpers(self.engine.scope()));
                }
                return Ok((output.clone(), fingerprint));
            }
            let result = CaseResult::of(judgement, &case.name);
            let said = result.message.into_iter().chain(result.evidence.and_then(|evidence| evidence.stderr));
            let said = Vec::from_iter(said).join("\n");
            Err(Error::message(format!("the reference {name} got {}: {said}", result.verdict)))
        })
    }
}

/// The name is only for people to read, so it may be shorter than the case's name.
fn file_name(case: &str, ending: &str) -> String {
    let stem = Path::new(case).file_name().unwrap_or_default().to_string_lossy();
    let stem = String::from_iter(stem.chars().filter(|c| c.is_alphanumeric() || "-_".contains(*c)).take(40));
    format!("{stem}.{ending}")
}
