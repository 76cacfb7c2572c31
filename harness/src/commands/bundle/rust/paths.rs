//! Rewrites a crate's paths, now that its libraries are modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

use super::items::{
    Edits, Item, attribute_at, each_level, follows_separator, is, is_separator, items_of, range_of, tokens_of,
};
use crate::error::Result;

/// The module that holds the libraries.
pub const LIBRARIES: &str = "bundled";

pub struct Rewriting<'a> {
    /// The crate's own module, if it is a library.
    pub own: Option<&'a str>,
    /// The module of each library, by the name that this crate uses for it.
    pub libraries: &'a BTreeMap<String, String>,
    pub features: &'a BTreeSet<String>,
}

impl Rewriting<'_> {
    pub fn apply(&self, text: &str, origin: &Path) -> Result<String> {
        let (stream, mut edits) = (tokens_of(text, origin)?, Edits::default());
        self.rewrite_all(stream.clone(), &BTreeSet::new(), &mut edits);
        let of_crate = items_of(stream).into_iter().filter(|item| item.tokens.is_empty() && self.own.is_some());
        of_crate.filter(|item| !item.has_attribute("allow")).for_each(|item| edits.remove(item.range));
        Ok(edits.applied_to(text))
    }

    /// `hidden` lists the libraries whose names are shadowed around these tokens.
    fn rewrite_all(&self, stream: TokenStream, hidden: &BTreeSet<String>, edits: &mut Edits) {
        let tokens = Vec::from_iter(stream);
        let hidden =
            hidden | &names_brought_in(&tokens).into_iter().filter(|name| self.libraries.contains_key(name)).collect();
        for (at, token) in tokens.iter().enumerate() {
            if !hidden.contains(&token_name(token)) || follows_separator(&tokens, at) {
                self.rewrite(&tokens, at, edits);
            }
            if let TokenTree::Group(group) = token {
                let is_new_scope = at >= 2
                    && is(tokens.get(at - 2), "mod")
                    && !group.to_string().replace(' ', "").contains("usesuper::*");
                self.rewrite_all(group.stream(), &if is_new_scope { BTreeSet::new() } else { hidden.clone() }, edits);
            }
        }
    }

    fn rewrite(&self, tokens: &[TokenTree], at: usize, edits: &mut Edits) {
        let (range, before) = (range_of(&tokens[at]), |back: usize| at.checked_sub(back).and_then(|at| tokens.get(at)));
        if let Some((attribute, length)) = attribute_at(tokens, at) {
            let is_on_library = is(tokens.get(at + length), "extern")
                && tokens.get(at + length + 2).is_some_and(|name| self.libraries.contains_key(&name.to_string()));
            if self.own.is_some() && attribute.text.starts_with("doc=")
                || is_on_library && attribute.text == "macro_use"
            {
                edits.remove(attribute.range);
            }
        }
        let TokenTree::Ident(word) = &tokens[at] else { return };
        if let Some(own) = self.own.filter(|_| word == "crate" && is_separator(tokens, at + 1)) {
            edits.replace(range, format!("crate::{LIBRARIES}::{own}"));
        } else if word == "cfg" || word == "cfg_attr" {
            if let Some(TokenTree::Group(condition)) = tokens.get(at + 1 + usize::from(is(tokens.get(at + 1), "!"))) {
                self.resolve_features(condition.stream(), edits);
            }
        } else if let Some(module) = self.libraries.get(&word.to_string()) {
            let path = format!("crate::{LIBRARIES}::{module}");
            let renamed =
                if word == module || is(tokens.get(at + 1), "as") { String::new() } else { format!(" as {word}") };
            // In `a::name`, the name is an item of `a`, and not the library.
            let is_inner = follows_separator(tokens, at) && continues_path(before(3));
            let is_method = is(before(1), ".") && !is(before(2), ".");
            if is(before(1), "crate") && is(before(2), "extern") {
                edits.replace(range_of(&tokens[at - 2]).start..range.end, format!("use {path}{renamed}"));
            } else if is(before(1), "use") && !is_separator(tokens, at + 1) {
                edits.replace(range, path + &renamed);
            } else if is_separator(tokens, at + 1) && !is_inner && !is(before(1), "$") && !is_method {
                let start = if follows_separator(tokens, at) { range_of(&tokens[at - 2]).start } else { range.start };
                edits.replace(start..range.end, path);
            }
        }
    }

    /// The bundle is compiled with no features, so each test of a feature is replaced by its current value.
    fn resolve_features(&self, condition: TokenStream, edits: &mut Edits) {
        each_level(condition, &mut |tokens| {
            for test in tokens.windows(3).filter(|test| is(test.first(), "feature") && is(test.get(1), "=")) {
                let is_on = self.features.contains(test[2].to_string().trim_matches('"'));
                edits.replace(range_of(&test[0]).start..range_of(&test[2]).end, if is_on { "all()" } else { "any()" });
            }
        });
    }
}

/// The token's text if it is an identifier, or else nothing.
fn token_name(token: &TokenTree) -> String {
    if let TokenTree::Ident(word) = token { word.to_string() } else { String::new() }
}

/// The names of the modules that these tokens declare, and of their imports with `as`.
fn names_brought_in(tokens: &[TokenTree]) -> Vec<String> {
    let is_new = |&at: &usize| {
        let is_alias = is(tokens.get(at - 1), "as") && is(tokens.get(at + 1), ";");
        is(tokens.get(at - 1), "mod") || is_alias && !is(at.checked_sub(3).and_then(|at| tokens.get(at)), "crate")
    };
    (1..tokens.len()).filter(is_new).map(|at| token_name(&tokens[at])).collect()
}

/// Whether a `::` after this token continues a path, rather than starts one.
fn continues_path(token: Option<&TokenTree>) -> bool {
    const KEYWORDS: [&str; 12] =
        ["use", "return", "in", "as", "impl", "for", "dyn", "if", "match", "let", "mut", "while"];
    matches!(token, Some(TokenTree::Ident(word)) if !KEYWORDS.iter().any(|keyword| word == keyword))
}

/// The names of the macros that have `#[macro_export]`.
pub fn exported_macros(stream: TokenStream) -> Vec<String> {
    let of_item = |item: Item| match item.body() {
        _ if item.has_attribute("macro_export") => Vec::from_iter(item.name()),
        Some(body) if item.is("mod") => exported_macros(body.stream()),
        _ => Vec::new(),
    };
    items_of(stream).into_iter().flat_map(of_item).collect()
}

/// An exported macro is already at the top of the bundle. Importing it there by name is an error, but by glob is not.
pub fn import_macros_by_glob(text: &str, macros: &BTreeSet<String>, origin: &Path) -> Result<String> {
    let mut edits = Edits::default();
    for (number, item) in items_of(tokens_of(text, origin)?).into_iter().filter(|item| item.is("use")).enumerate() {
        let (mut names_one, mut is_from_library) = (false, false);
        each_level(item.tokens.iter().cloned().collect(), &mut |tokens| {
            let is_leaf = |at: usize| !is_separator(tokens, at + 1) && !is(tokens.get(at + 1), "as");
            names_one |= (0..tokens.len()).any(|at| is_leaf(at) && macros.contains(&tokens[at].to_string()));
            is_from_library |= tokens.iter().any(|token| is(Some(token), LIBRARIES));
        });
        if names_one && is_from_library {
            let statement = range_of(&item.tokens[0]).start..item.range.end;
            let import = &text[statement.clone()];
            let module = format!("#[allow(unused_imports)]\nmod imports_{number} {{ pub(crate) {import} }}");
            edits.replace(statement, format!("use imports_{number}::*;\n{module}"));
        }
    }
    Ok(edits.applied_to(text))
}
