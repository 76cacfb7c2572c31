//! A layout's `cases`, where it is a glob of files. It is matched one name at a time, so that only the folders on its
//! way are listed.

use crate::text::glob::{Glob, Mode, Token};
use crate::text::is_word_boundary;

/// The part of a glob between two slashes.
pub enum Step {
    Exactly(String),
    /// `**/`.
    AnyFolders,
    Matching(Box<NameGlob>),
}

/// A glob for one name, which may have `{puzzle}` in it.
pub struct NameGlob {
    before: Side,
    /// `None` if there is no `{puzzle}`. Then `before` is the whole glob.
    after: Option<Side>,
}

/// What is on one side of `{puzzle}`.
struct Side {
    tokens: Vec<Token>,
    glob: Glob,
}

impl Side {
    fn new(tokens: &[Token]) -> Self {
        Self { tokens: tokens.to_vec(), glob: Glob::new(tokens, Mode::WithinNames) }
    }

    fn matches(&self, text: &str) -> bool {
        match self.tokens[..] {
            [] => text.is_empty(),
            [Token::Star] => true,
            _ => self.glob.captures(text).is_some(),
        }
    }
}

/// The steps of one alternative of a pattern, in which `{contest}` has been filled in.
pub(super) fn steps(tokens: &[Token]) -> Vec<Step> {
    let names = tokens.split(|token| *token == Token::Character('/'));
    let mut steps = Vec::new();
    for mut name in names {
        while let [Token::Folders, rest @ ..] = name {
            steps.push(Step::AnyFolders);
            name = rest;
        }
        let text = Option::<String>::from_iter(name.iter().map(Token::character));
        steps.push(text.map(Step::Exactly).unwrap_or_else(|| {
            let mut sides = name.splitn(2, |token| *token == Token::CaptureName).map(Side::new);
            Step::Matching(Box::new(NameGlob {
                before: sides.next().expect("a split has a part"),
                after: sides.next(),
            }))
        }));
    }
    steps
}

impl NameGlob {
    /// The text that every match starts with, in ASCII lower case.
    pub fn start(&self, puzzle: &str) -> String {
        let mut start = String::from_iter(self.before.tokens.iter().map_while(Token::character));
        if self.after.is_some() && start.chars().count() == self.before.tokens.len() {
            start += puzzle;
        }
        start.to_ascii_lowercase()
    }

    /// Whether it is only `{puzzle}` and plain text.
    pub fn is_definite(&self) -> bool {
        let mut tokens = self.before.tokens.iter().chain(self.after.iter().flat_map(|side| &side.tokens));
        tokens.all(|token| token.character().is_some())
    }

    /// `None` if the name does not match. Otherwise, whether it has the puzzle's name in the same letter case.
    /// A wildcard never continues that name: `A*` does not match `AB`, nor does `1*` match `10`.
    pub fn matches(&self, name: &str, puzzle: &str) -> Option<bool> {
        let Some(after) = &self.after else { return self.before.matches(name).then_some(true) };
        let is_wildcard = |token: Option<&Token>| token.is_some_and(|token| token.character().is_none());
        let is_at = |&start: &usize| {
            let end = start + puzzle.len();
            name.get(start..end).is_some_and(|found| found.eq_ignore_ascii_case(puzzle))
                && (!is_wildcard(self.before.tokens.last()) || is_word_boundary(name, start))
                && (!is_wildcard(after.tokens.first()) || is_word_boundary(name, end))
                && self.before.matches(&name[..start])
                && after.matches(&name[end..])
        };
        (0..name.len()).find(is_at).map(|start| name[start..].starts_with(puzzle))
    }
}
