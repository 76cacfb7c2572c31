//! input.spec: a few lines that describe a puzzle's input. One description generates inputs, checks them, shrinks them
//! and splits them into tests. Nothing here runs a program.

mod expression;
mod generate;
mod guess;
mod parse;
mod read;
mod shrink;
mod split;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;
mod write;

use std::path::{Path, PathBuf};

use crate::error::{Error, Located, Result};
use crate::files;
use crate::text::KIB;
use syntax::{Mistake, Syntax};

pub use generate::{Size, has_large_values};
pub use guess::{Sample, guess, guesses, start_for};
pub use read::Misfit;
pub use split::Tests;

pub const FILE_NAME: &str = "input.spec";
/// The first line of a spec that the judge guessed. The user deletes it after checking the spec.
pub const GUESS_MARK: &str = "# guessed";
const SIZE_LIMIT: u64 = 64 * KIB;

pub struct Spec {
    pub path: PathBuf,
    pub text: String,
    syntax: Syntax,
}

/// Notepad adds `.txt` to a name whose ending it does not know.
pub fn is_spec(path: &Path) -> bool {
    files::ending(path) == "spec" || files::ending(path) == "txt" && files::ending(&path.with_extension("")) == "spec"
}

impl Spec {
    pub fn load(path: &Path) -> Result<Self> {
        Self::parse(path, files::read_string(path, SIZE_LIMIT)?)
    }

    /// `path` is only for messages.
    pub fn parse(path: &Path, text: String) -> Result<Self> {
        match parse::parse(&text) {
            Ok(syntax) => Ok(Self { path: path.to_owned(), text, syntax }),
            Err(mistake) => Err(located(path, &text, mistake)),
        }
    }

    pub fn is_guessed(&self) -> bool {
        let is_mark =
            |line: &str| line.trim().strip_prefix('#').is_some_and(|rest| rest.trim().eq_ignore_ascii_case("guessed"));
        self.text.lines().any(is_mark)
    }

    /// The same seed and size give the same input on every system.
    pub fn generate(&self, seed: u64, size: Size) -> Result<Vec<u8>> {
        generate::generate(&self.syntax, seed, size).map_err(|mistake| located(&self.path, &self.text, mistake))
    }

    /// Whether the bounds allow inputs that are clearly larger than those of this size.
    pub fn allows_more_than(&self, size: u64) -> bool {
        let length = |size| self.generate(1, Size::Exactly(size)).map(|input| input.len());
        length(size).is_ok_and(|usual| length(size.saturating_mul(2)).is_ok_and(|larger| larger > usual + usual / 2))
    }

    pub fn check(&self, input: &[u8]) -> Result<(), Misfit> {
        read::read(&self.syntax, input).map(drop)
    }

    /// The misfit in words, with the line of the spec that the input breaks.
    pub fn explain(&self, Misfit { line, column, message, rule }: &Misfit) -> String {
        let name = crate::text::folder_name(&self.path);
        let place = rule.map(|at| format!(" ({name}:{})", self.text[..at].matches('\n').count() + 1));
        format!("line {line}, column {column}: {message}{}", place.unwrap_or_default())
    }

    /// Gives `still_fails` ever smaller inputs that fit the spec, until it returns `None` or nothing smaller fails.
    /// Returns whether that end was reached, or `None` if the input does not fit.
    pub fn shrink(&self, input: &[u8], still_fails: &mut dyn FnMut(&str) -> Option<bool>) -> Option<bool> {
        shrink::shrink(&self.syntax, input, still_fails)
    }

    /// `None` unless the input fits, and has the form of several tests.
    pub fn split<'a>(&self, input: &'a [u8]) -> Option<Tests<'a>> {
        split::split(&self.syntax, input)
    }
}

fn located(path: &Path, text: &str, Mistake { span, message, help }: Mistake) -> Error {
    Error::Located(Box::new(Located { path: path.to_owned(), text: text.to_owned(), span, message, help }))
}
