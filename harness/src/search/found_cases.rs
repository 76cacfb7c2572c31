//! Saves a generated input that revealed a failure.

use crate::cache::{Digest, Section};
use crate::cases::{new_case, path_for_answer};
use crate::engine::Engine;
use crate::error::Result;
use crate::files::{self, Existing};
use crate::places::Places;
use crate::puzzle::{Case, Puzzle};

pub struct FoundCase<'a> {
    /// The command that found the case. The case's name starts with it.
    pub by: &'a str,
    pub input: &'a [u8],
    pub answer: Option<&'a [u8]>,
}

impl FoundCase<'_> {
    fn name(&self) -> String {
        format!("{}-{}", self.by, &Digest::default().add(self.input).finish()[..8])
    }

    pub fn keep_in_cache(&self, engine: &Engine) -> Result<Case> {
        let name = self.name();
        let folder = engine.cache.claim(Section::Cases, &name);
        let [input, answer] = ["in", "ans"].map(|ending| folder.join(format!("{name}.{ending}")));
        files::write(&input, self.input, Existing::Replace)?;
        self.answer.map_or(Ok(()), |bytes| files::write(&answer, bytes, Existing::Replace))?;
        engine.cache.note_growth(&folder);
        Ok(Case { name, input, answer: self.answer.map(|_| answer), options: None })
    }

    /// Returns the case, and whether it is new.
    pub fn save(&self, puzzle: &Puzzle, places: &Places) -> Result<(Case, bool)> {
        let input_of = |case: &Case| match case.embedded() {
            Some(embedded) => Some(embedded.input.clone().into_bytes()),
            None => files::read_bytes(&case.input, puzzle.rules.decoding, 4 * self.input.len() as u64 + 4).ok(),
        };
        let mut stored = puzzle.cases.iter().filter(|case| case.recipe().is_none());
        let known = stored.find(|case| input_of(case).as_deref() == Some(self.input));
        let mut case = known.cloned().map_or_else(|| new_case(puzzle, &self.name()), Ok)?;
        let answer_path = if case.answer.is_none() { path_for_answer(puzzle, &case, places).ok() } else { None };
        let answer = answer_path.as_deref().zip(self.answer);
        let input = known.is_none().then_some((case.input.as_path(), self.input));
        // The answer is written first: an answer alone gives only a warning, but an input alone fails the run.
        let files = Vec::from_iter(answer.into_iter().chain(input));
        files.iter().try_for_each(|(path, _)| Existing::Keep.check(path))?;
        files::write_together(&files, Existing::Keep)?;
        if answer.is_some() {
            case.answer = answer_path;
        }
        Ok((case, known.is_none()))
    }
}
