//! Just enough of Rust's grammar to cut a module into items, and to edit its text in place.

use std::ops::Range;
use std::path::Path;

use proc_macro2::{Delimiter, Group, Spacing, TokenStream, TokenTree};

use crate::error::{Error, Result};

pub fn tokens_of(text: &str, origin: &Path) -> Result<TokenStream> {
    text.parse().map_err(|error: proc_macro2::LexError| {
        Error::invalid(origin, format!("line {} is not valid Rust", error.span().start().line))
    })
}

pub fn range_of(token: &TokenTree) -> Range<usize> {
    token.span().byte_range()
}

/// Whether the token is this word or this punctuation mark.
pub fn is(token: Option<&TokenTree>, text: &str) -> bool {
    match token {
        Some(TokenTree::Ident(word)) => word == text,
        Some(TokenTree::Punct(mark)) => text.chars().eq([mark.as_char()]),
        _ => false,
    }
}

pub fn is_any(token: Option<&TokenTree>, texts: &[&str]) -> bool {
    texts.iter().any(|text| is(token, text))
}

/// Whether `::` starts at this index.
pub fn is_separator(tokens: &[TokenTree], at: usize) -> bool {
    matches!(tokens.get(at), Some(TokenTree::Punct(mark)) if mark.as_char() == ':' && mark.spacing() == Spacing::Joint)
        && is(tokens.get(at + 1), ":")
}

pub fn follows_separator(tokens: &[TokenTree], at: usize) -> bool {
    at >= 2 && is_separator(tokens, at - 2)
}

/// Visits the tokens of the stream, and then those of each group within it.
pub fn each_level(stream: TokenStream, visit: &mut impl FnMut(&[TokenTree])) {
    let tokens = Vec::from_iter(stream);
    visit(&tokens);
    for token in tokens {
        if let TokenTree::Group(group) = token {
            each_level(group.stream(), visit);
        }
    }
}

/// An attribute or a doc comment.
pub struct Attribute {
    pub range: Range<usize>,
    /// The contents of the brackets, with no spaces between the tokens.
    pub text: String,
}

/// The attribute that starts at this index, and how many tokens it has.
pub fn attribute_at(tokens: &[TokenTree], at: usize) -> Option<(Attribute, usize)> {
    let length = if is(tokens.get(at + 1), "!") { 3 } else { 2 };
    let TokenTree::Group(group) = tokens.get(at + length - 1)? else { return None };
    let text = || group.stream().into_iter().map(|token| token.to_string()).collect();
    let range = range_of(&tokens[at]).start..group.span().byte_range().end;
    (is(tokens.get(at), "#") && group.delimiter() == Delimiter::Bracket)
        .then(|| (Attribute { range, text: text() }, length))
}

pub struct Item {
    pub range: Range<usize>,
    pub attributes: Vec<Attribute>,
    pub is_public: bool,
    /// The tokens from the keyword on. An inner attribute is an item with no tokens.
    pub tokens: Vec<TokenTree>,
}

pub fn items_of(stream: TokenStream) -> Vec<Item> {
    let (tokens, mut at, mut items) = (Vec::from_iter(stream), 0, Vec::new());
    while at < tokens.len() {
        let (first, mut attributes, mut is_inner) = (at, Vec::new(), false);
        while !is_inner && let Some((attribute, length)) = attribute_at(&tokens, at) {
            attributes.push(attribute);
            (at, is_inner) = (at + length, length == 3);
        }
        let is_public = !is_inner && is(tokens.get(at), "pub");
        if is_public {
            at += 1 + usize::from(matches!(tokens.get(at + 1), Some(TokenTree::Group(_))));
        }
        let own = if is_inner { Vec::new() } else { tokens[at..at + length_of_item(&tokens[at..])].to_vec() };
        at += own.len();
        let range = range_of(&tokens[first]).start..range_of(&tokens[at - 1]).end;
        items.push(Item { range, attributes, is_public, tokens: own });
    }
    items
}

fn length_of_item(tokens: &[TokenTree]) -> usize {
    let is_function = tokens.iter().take(4).any(|token| is(Some(token), "fn"));
    let needs_semicolon =
        is_any(tokens.first(), &["use", "static", "type"]) || is(tokens.first(), "const") && !is_function;
    let is_last = |token| is(Some(token), ";") || !needs_semicolon && block(token).is_some();
    tokens.iter().position(is_last).map_or(tokens.len(), |last| last + 1)
}

fn block(token: &TokenTree) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => Some(group),
        _ => None,
    }
}

impl Item {
    pub fn is(&self, keyword: &str) -> bool {
        is(self.tokens.first(), keyword)
    }

    pub fn has_attribute(&self, start: &str) -> bool {
        self.attributes.iter().any(|attribute| attribute.text.starts_with(start))
    }

    /// The name that the item defines, if one is known.
    pub fn name(&self) -> Option<String> {
        const KEYWORDS: [&str; 10] =
            ["mod", "fn", "struct", "enum", "union", "trait", "type", "const", "static", "macro_rules"];
        const MODIFIERS: [&str; 5] = ["unsafe", "async", "extern", "mut", "!"];
        let is_keyword = |token| is_any(Some(token), &KEYWORDS);
        let is_in_heading =
            |token| is_keyword(token) || is_any(Some(token), &MODIFIERS) || matches!(token, TokenTree::Literal(_));
        let (heading, rest) = self.tokens.split_at(self.tokens.iter().position(|token| !is_in_heading(token))?);
        heading.iter().any(is_keyword).then(|| rest[0].to_string().trim_start_matches("r#").to_owned())
    }

    pub fn body(&self) -> Option<&Group> {
        block(self.tokens.last()?)
    }
}

/// Changes to a text. A change inside an earlier change is dropped.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, "");
    }

    pub fn applied_to(mut self, text: &str) -> String {
        self.0.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
        let (mut edited, mut copied) = (String::new(), 0);
        for (range, replacement) in self.0 {
            if range.start < copied {
                continue;
            }
            edited += &text[copied..range.start];
            edited += &replacement;
            copied = range.end;
            // Removing whole lines leaves no empty line.
            let kept = edited.trim_end_matches([' ', '\t']).len();
            let starts_line = kept == 0 || edited[..kept].ends_with('\n');
            if replacement.is_empty() && starts_line && text[copied..].starts_with('\n') {
                edited.truncate(kept);
                copied += 1 + usize::from(edited.ends_with("\n\n") && text[copied..].starts_with("\n\n"));
            }
        }
        edited + &text[copied..]
    }
}
