//! The source of new inputs: the puzzle's generator or input.spec, or else a package's generator calls, used in turn.

use std::sync::Arc;

use crate::build::Program;
use crate::cases::unconfigured;
use crate::config;
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::judging::{self, Worker};
use crate::places::Places;
use crate::puzzle::{GeneratorCall, Puzzle};
use crate::spec::{self, Size, Spec};

pub struct Generators<'a> {
    puzzle: &'a Puzzle,
    /// Empty if the spec gives the inputs.
    calls: Vec<(GeneratorCall, Arc<Program>)>,
    /// Beside a generator program, the spec only shrinks inputs.
    pub spec: Option<Spec>,
}

impl<'a> Generators<'a> {
    pub fn build(engine: &Engine, puzzle: &'a Puzzle) -> Result<Self> {
        let calls = match &puzzle.authoring.generator {
            Some(source) if spec::is_spec(&source.path) => return Ok(Self::of_spec(puzzle, Spec::load(&source.path)?)),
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
        // A guess must not lead from a valid input to one that breaks an unseen rule.
        let spec = puzzle.authoring.spec.as_deref().map(Spec::load).transpose()?.filter(|spec| !spec.is_guessed());
        Ok(Self { puzzle, calls: calls.into_iter().zip(programs).collect(), spec })
    }

    pub fn of_spec(puzzle: &'a Puzzle, spec: Spec) -> Self {
        Self { puzzle, calls: Vec::new(), spec: Some(spec) }
    }

    /// The spec, if it is what gives the inputs.
    pub fn generating_spec(&self) -> Option<&Spec> {
        self.spec.as_ref().filter(|_| self.calls.is_empty())
    }

    pub fn is_guessed(&self) -> bool {
        self.generating_spec().is_some_and(Spec::is_guessed)
    }

    pub fn take_a_size(&self) -> bool {
        self.calls.is_empty() || self.puzzle.authoring.generator.is_some()
    }

    /// A package's generators were not written for every seed, and a guess may be wrong. So it is not an error when
    /// one of those gives no valid input.
    pub fn may_fail(&self) -> bool {
        !self.take_a_size() || self.is_guessed()
    }

    pub fn generate(&self, worker: &mut Worker, seed: u64, size: Size) -> Result<Vec<u8>> {
        let size = match (self.generating_spec(), size) {
            (Some(spec), _) => return spec.generate(seed, size),
            (None, Size::UpTo(size) | Size::Exactly(size)) => size,
            (None, Size::Max) => {
                let spec = self.spec.as_ref().ok_or_else(|| {
                    Error::message(format!(
                        "--max needs the bounds in {}, since a generator states none; give --size N",
                        spec::FILE_NAME
                    ))
                })?;
                return spec.generate(seed, size);
            }
        };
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
    let (name, path) = (&puzzle.name, places.show(&puzzle.case_folder.spec_path()));
    let advice = match unconfigured(puzzle, "generator", places).filter(|_| places.is_project()) {
        Some(found) => {
            format!("if {found} is one, set generator = \"{found}\" under [puzzle.{}] in judge.toml", config::key(name))
        }
        None => {
            format!("describe its input in {path}, which `judge stress` can guess for you, or give --generator FILE")
        }
    };
    Error::message(format!(
        "{name} has no generator: {advice}.\nA generator is run as `generator SEED SIZE` and prints one input."
    ))
}
