//! A file's tokens, and the structure that can be found without parsing.

use std::ops::Range;

use super::tokens::{Token, TokenKind, tokens};
use crate::text::Syntax;

/// After one of these words, an operator is unary.
const KEYWORDS: &str = "return if else elif while for in and or not is case match let mut ref move as const yield \
    lambda break print dyn impl";

/// Keywords of C and C++ that are plain names in Rust and Python.
const ONLY_OF_C: [&str; 11] =
    ["operator", "unsigned", "int", "long", "char", "short", "void", "double", "float", "bool", "auto"];

pub struct SourceTokens<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    pub tokens: Vec<Token>,
    /// For each bracket, the index of the matching bracket.
    partners: Vec<Option<usize>>,
    /// For each token, the index of the innermost bracket that is open there.
    parents: Vec<Option<usize>>,
}

impl<'a> SourceTokens<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        let tokens = tokens(text, syntax);
        let (mut partners, mut parents, mut open) = (vec![None; tokens.len()], Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            let symbol = &text[token.span.clone()];
            if [")", "]", "}"].contains(&symbol)
                && let Some(start) = open.pop()
            {
                (partners[start], partners[at]) = (Some(at), Some(start));
            }
            parents.push(open.last().copied());
            open.extend(["(", "[", "{"].contains(&symbol).then_some(at));
        }
        Self { text, syntax, tokens, partners, parents }
    }

    pub fn indices(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// The token's text, which is empty past the last token.
    pub fn at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.clone()])
    }

    pub fn before(&self, index: usize) -> &'a str {
        index.checked_sub(1).map_or("", |index| self.at(index))
    }

    pub fn is(&self, index: usize, kind: TokenKind) -> bool {
        self.tokens.get(index).is_some_and(|token| token.kind == kind)
    }

    pub fn partner(&self, index: usize) -> Option<usize> {
        *self.partners.get(index)?
    }

    pub fn parent(&self, index: usize) -> Option<usize> {
        *self.parents.get(index)?
    }

    pub fn has(&self, indices: Range<usize>, words: &[&str]) -> bool {
        indices.into_iter().any(|index| words.contains(&self.at(index)))
    }

    pub fn count(&self, word: &str) -> usize {
        self.indices().filter(|&index| self.at(index) == word).count()
    }

    /// The tokens from `start` to the end of the enclosing brackets, without the contents of inner brackets.
    pub fn onwards(&self, start: usize) -> impl Iterator<Item = usize> {
        let parent = self.parent(start);
        let next = |&index: &usize| Some(self.partner(index).filter(|&end| end > index).unwrap_or(index) + 1);
        std::iter::successors(Some(start), next)
            .take_while(move |&index| index < self.tokens.len() && self.parent(index) == parent)
    }

    pub fn find(&self, start: usize, symbols: &[&str]) -> Option<usize> {
        self.onwards(start).find(|&index| symbols.contains(&self.at(index)))
    }

    /// The tokens of each line. In Python, a line continues while a bracket is open.
    pub fn lines(&self) -> Vec<Range<usize>> {
        let is_in_brackets =
            |index| self.parent(index).is_some() || self.partner(index).is_some_and(|start| start < index);
        let starts = Vec::from_iter(self.indices().filter(|&index| {
            self.tokens[index].starts_line && !(self.syntax == Syntax::Python && is_in_brackets(index))
        }));
        let ends = starts.iter().skip(1).copied().chain([self.tokens.len()]);
        starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
    }

    /// Whether the previous token ends an expression.
    pub fn follows_value(&self, index: usize) -> bool {
        let Some(last) = index.checked_sub(1) else { return false };
        let text = self.at(last);
        match self.tokens[last].kind {
            TokenKind::Word if ONLY_OF_C.contains(&text) => self.syntax != Syntax::C,
            TokenKind::Word => KEYWORDS.split(' ').all(|keyword| keyword != text),
            TokenKind::Number | TokenKind::Literal => true,
            TokenKind::Lifetime => false,
            TokenKind::Symbol => [")", "]", "++", "--"].contains(&text) || text == "?" && self.syntax == Syntax::Rust,
        }
    }

    /// Whether the token has a space on both sides or on neither, unlike a pointer's `*` or a closure's `|`.
    pub fn is_evenly_spaced(&self, index: usize) -> bool {
        let span = &self.tokens[index].span;
        self.text[..span.start].ends_with(char::is_whitespace) == self.text[span.end..].starts_with(char::is_whitespace)
    }

    /// The matching `>`, if the token at `start` opens a list of generic arguments.
    pub fn end_of_generics(&self, start: usize) -> Option<usize> {
        const IN_TYPES: [&str; 14] = ["::", ",", "&", "*", "(", "[", "->", "=", "+", "-", "?", ":", "...", "/"];
        if self.syntax == Syntax::Python || self.at(start) != "<" {
            return None;
        }
        let mut depth = 0;
        for index in self.onwards(start) {
            match self.at(index) {
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "?" if self.syntax == Syntax::C => return None,
                symbol if self.is(index, TokenKind::Symbol) && !IN_TYPES.contains(&symbol) => return None,
                "and" | "or" => return None,
                _ => {}
            }
            if depth <= 0 {
                return Some(index);
            }
        }
        None
    }
}
