//! The source of new inputs: the puzzle's generator, or else a package's generator calls, used in turn.

use std::sync::Arc;

use crate::build::Program;
use crate::cases::unconfigured;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{self, Worker};
use crate::places::Places;
use crate::puzzle::{GeneratorCall, Puzzle};
use crate::text::escape;
use crate::{config, files};

const HOW_IT_IS_RUN: &str = "A generator is run as `generator SEED SIZE` and prints one input.";

pub struct Generators<'a> {
    puzzle: &'a Puzzle,
    calls: Vec<(GeneratorCall, Arc<Program>)>,
}

impl<'a> Generators<'a> {
    pub fn build(engine: &Engine, puzzle: &'a Puzzle) -> Result<Self> {
        let calls = match &puzzle.authoring.generator {
            Some(source) => vec![GeneratorCall {
                generator: Arc::new(source.clone()),
                args: ["{seed}", "{size}"].map(str::to_owned).into(),
                file: None,
            }],
            None if puzzle.authoring.seeded_calls.is_empty() => return Err(no_generator(puzzle, &engine.places)),
            None => puzzle.authoring.seeded_calls.clone(),
        };
        let built = engine.build_generators(puzzle, calls.iter().map(|call| &*call.generator))?;
        let programs =
            built.into_iter().map(|built| built.program.map_err(Error::Message)).collect::<Result<Vec<_>>>()?;
        Ok(Self { puzzle, calls: calls.into_iter().zip(programs).collect() })
    }

    /// A package's generators were not written for every seed, so it is not an error when one of them fails.
    pub fn accept_any_seed(&self) -> bool {
        self.puzzle.authoring.generator.is_some()
    }

    pub fn generate(&self, worker: &mut Worker, seed: u64, size: u64) -> Result<Vec<u8>> {
        let (call, program) = &self.calls[(seed % self.calls.len() as u64) as usize];
        let fill = |word: &String| word.replace("{seed}", &seed.to_string()).replace("{size}", &size.to_string());
        let args = Vec::from_iter(call.args.iter().map(fill));
        judging::generate(worker, self.puzzle, program, &args, call.file.as_deref()).map_err(|error| match error {
            Error::Message(fault) => Error::message(format!("with seed {seed} and size {size}, {fault}")),
            error => error,
        })
    }
}

fn no_generator(puzzle: &Puzzle, places: &Places) -> Error {
    if !places.is_project() {
        return Error::message(format!(
            "{} has no generator that takes a seed; give one with --generator FILE.\n{HOW_IT_IS_RUN}",
            puzzle.name
        ));
    }
    let usual = || escape::path(files::below(&puzzle.case_folder.path, &places.root).join("generator.rs"));
    let mut keys = format!("generator = \"{}\"", unconfigured(puzzle, "generator", places).unwrap_or_else(usual));
    if let ([], Some(path)) = (&puzzle.rules.validators[..], unconfigured(puzzle, "validator", places)) {
        keys += &format!(" and validator = \"{path}\"");
    }
    Error::message(format!(
        "{} has no generator: set {keys} under [puzzle.{}] in judge.toml.\n{HOW_IT_IS_RUN}",
        puzzle.name,
        config::key(&puzzle.name)
    ))
}
