//! Makes one file of a solution.

use super::Engine;
use super::consensus::CompileError;
use crate::build::{BuildError, Bundle};
use crate::model::error::{Error, Result};
use crate::model::puzzle::Puzzle;

pub enum Bundled {
    Done(Bundle),
    DoesNotCompile(CompileError),
}

/// The puzzle has one solution.
pub fn bundle(engine: &Engine, puzzle: &Puzzle) -> Result<Bundled> {
    let solution = &puzzle.solutions[0];
    match engine.build_bundle(puzzle, solution) {
        Ok(bundle) => Ok(Bundled::Done(bundle)),
        Err(BuildError::Compile(message)) => {
            Ok(Bundled::DoesNotCompile(CompileError { label: puzzle.label(solution), message }))
        }
        Err(BuildError::NotInstalled(cause) | BuildError::Judge(cause)) => {
            Err(Error::Message(engine.places.shorten(&cause)))
        }
    }
}
