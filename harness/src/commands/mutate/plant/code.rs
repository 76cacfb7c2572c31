//! A file's tokens, with what can be told of their structure without parsing them.

use std::ops::Range;

use super::Syntax;
use super::tokens::{Kind, Token, tokens};

/// After one of these, a sign starts an expression rather than joins two.
const KEYWORDS: &str = "return if else elif while for in and or not is case match let mut ref move as const yield \
    lambda operator break print unsigned int long char short void double float bool auto dyn impl";

/// The types among them are plain names in Python, and the others in the rest.
const ONLY_OF_C: [&str; 11] =
    ["operator", "unsigned", "int", "long", "char", "short", "void", "double", "float", "bool", "auto"];

pub struct Code<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    pub tokens: Vec<Token>,
    /// For each bracket, the other of its pair.
    partners: Vec<Option<usize>>,
    /// For each token, the opening bracket of the pair that it stands in.
    parents: Vec<Option<usize>>,
}

impl<'a> Code<'a> {
    pub fn new(text: &'a str, syntax: Syntax) -> Self {
        let tokens = tokens(text, syntax);
        let (mut partners, mut parents, mut open) = (vec![None; tokens.len()], Vec::new(), Vec::new());
        for (at, token) in tokens.iter().enumerate() {
            let sign = &text[token.span.clone()];
            if [")", "]", "}"].contains(&sign)
                && let Some(start) = open.pop()
            {
                (partners[start], partners[at]) = (Some(at), Some(start));
            }
            parents.push(open.last().copied());
            open.extend(["(", "[", "{"].contains(&sign).then_some(at));
        }
        Self { text, syntax, tokens, partners, parents }
    }

    pub fn places(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    /// Empty past the end.
    pub fn at(&self, place: usize) -> &'a str {
        self.tokens.get(place).map_or("", |token| &self.text[token.span.clone()])
    }

    pub fn before(&self, place: usize) -> &'a str {
        place.checked_sub(1).map_or("", |place| self.at(place))
    }

    pub fn is(&self, place: usize, kind: Kind) -> bool {
        self.tokens.get(place).is_some_and(|token| token.kind == kind)
    }

    pub fn partner(&self, place: usize) -> Option<usize> {
        *self.partners.get(place)?
    }

    pub fn parent(&self, place: usize) -> Option<usize> {
        *self.parents.get(place)?
    }

    pub fn has(&self, places: Range<usize>, words: &[&str]) -> bool {
        places.into_iter().any(|place| words.contains(&self.at(place)))
    }

    pub fn count(&self, word: &str) -> usize {
        self.places().filter(|&place| self.at(place) == word).count()
    }

    /// The bytes of some tokens, with the gaps between them.
    pub fn span(&self, places: Range<usize>) -> Range<usize> {
        self.tokens[places.start].span.start..self.tokens[places.end - 1].span.end
    }

    /// The tokens from `start` to the end of the brackets that it is in, without what further brackets hold.
    pub fn onwards(&self, start: usize) -> impl Iterator<Item = usize> {
        let parent = self.parent(start);
        let next = |&place: &usize| Some(self.partner(place).filter(|&end| end > place).unwrap_or(place) + 1);
        std::iter::successors(Some(start), next)
            .take_while(move |&place| place < self.tokens.len() && self.parent(place) == parent)
    }

    pub fn find(&self, start: usize, signs: &[&str]) -> Option<usize> {
        self.onwards(start).find(|&place| signs.contains(&self.at(place)))
    }

    /// The tokens of each line. In Python, a line goes on while a bracket is open.
    pub fn lines(&self) -> Vec<Range<usize>> {
        let is_in_brackets =
            |place| self.parent(place).is_some() || self.partner(place).is_some_and(|start| start < place);
        let starts = Vec::from_iter(self.places().filter(|&place| {
            self.tokens[place].starts_line && !(self.syntax == Syntax::Python && is_in_brackets(place))
        }));
        let ends = starts.iter().skip(1).copied().chain([self.tokens.len()]);
        starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
    }

    /// Whether the token before it ends an expression.
    pub fn follows_value(&self, place: usize) -> bool {
        let Some(last) = place.checked_sub(1) else { return false };
        let text = self.at(last);
        match self.tokens[last].kind {
            Kind::Word if ONLY_OF_C.contains(&text) => self.syntax != Syntax::C,
            Kind::Word => KEYWORDS.split(' ').all(|keyword| keyword != text),
            Kind::Number | Kind::Quoted => true,
            Kind::Lifetime => false,
            Kind::Sign => [")", "]", "++", "--"].contains(&text) || text == "?" && self.syntax == Syntax::Rust,
        }
    }

    /// With a space on both sides or on neither, unlike the star of a pointer or the bar of a closure.
    pub fn is_evenly_spaced(&self, place: usize) -> bool {
        let span = &self.tokens[place].span;
        self.text[..span.start].ends_with(char::is_whitespace) == self.text[span.end..].starts_with(char::is_whitespace)
    }

    /// The `>` that closes the list of types which a `<` opens, if it does open one.
    pub fn end_of_generics(&self, start: usize) -> Option<usize> {
        const IN_TYPES: [&str; 14] = ["::", ",", "&", "*", "(", "[", "->", "=", "+", "-", "?", ":", "...", "/"];
        if self.syntax == Syntax::Python || self.at(start) != "<" {
            return None;
        }
        let mut depth = 0;
        for place in self.onwards(start) {
            match self.at(place) {
                "<" => depth += 1,
                ">" => depth -= 1,
                ">>" => depth -= 2,
                "?" if self.syntax == Syntax::C => return None,
                sign if self.is(place, Kind::Sign) && !IN_TYPES.contains(&sign) => return None,
                "and" | "or" => return None,
                _ => {}
            }
            if depth <= 0 {
                return Some(place);
            }
        }
        None
    }
}
