//! Drops the modules that a program does not use.
//!
//! It goes by names alone: a module stays if the code that stays has its name, or a name that it provides.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

use super::items::{Edits, Item, each_level, follows_separator, is, is_separator, items_of, tokens_of};
use crate::error::Result;

type Names = BTreeSet<String>;

/// A module without its inner modules, or one `pub use` in it.
#[derive(Default)]
struct Part {
    range: Range<usize>,
    parent: Option<usize>,
    /// A module's own, as it stands in a path.
    name: Option<String>,
    /// Any one of these, in code that stays, keeps it.
    provides: Names,
    /// The modules whose items a `pub use` passes on with `*`.
    globs: Names,
    /// It adds to what others define, so it stays with its parent.
    is_implicit: bool,
    mentions: Mentions,
}

#[derive(Default)]
struct Mentions {
    words: Names,
    in_paths: Names,
}

#[derive(Default)]
struct Tree {
    parts: Vec<Part>,
    /// By the name of a module, its items; by that of a trait, its methods, through which it is used unnamed.
    members: BTreeMap<String, Names>,
    /// By the name of a macro that gives a type methods, the words in that `impl`'s heading.
    method_macros: BTreeMap<String, Names>,
}

pub fn pruned(text: &str, origin: &Path) -> Result<String> {
    let mut tree = Tree { method_macros: method_macros(tokens_of(text, origin)?), ..Tree::default() };
    tree.add_module(tokens_of(text, origin)?, Part { is_implicit: true, ..Part::default() });
    let mut edits = Edits::default();
    for (part, _) in tree.parts.iter().zip(tree.kept()).filter(|(_, is_kept)| !is_kept) {
        edits.remove(part.range.clone());
    }
    Ok(edits.applied_to(text))
}

impl Mentions {
    fn add(&mut self, tokens: &[TokenTree], is_in_use: bool) {
        let mut is_in_std = false;
        for (at, token) in tokens.iter().enumerate() {
            let follows = follows_separator(tokens, at);
            match token {
                TokenTree::Group(group) if !(is_in_std && follows) => {
                    self.add(&Vec::from_iter(group.stream()), is_in_use)
                }
                TokenTree::Ident(word) => {
                    is_in_std = is_in_std && follows || word == "std" || word == "core";
                    let word = word.to_string().trim_start_matches("r#").to_owned();
                    if !is_in_std && (is_in_use || follows || is_separator(tokens, at + 1)) {
                        self.in_paths.insert(word.clone());
                    }
                    self.words.extend((!is_in_std).then_some(word));
                }
                _ => {}
            }
        }
    }
}

impl Tree {
    fn add_module(&mut self, body: TokenStream, part: Part) {
        let (index, is_root) = (self.parts.len(), part.parent.is_none());
        self.parts.push(part);
        let items = items_of(body);
        let defined = Names::from_iter(items.iter().filter_map(Item::name));
        let mut members = Names::new();
        for item in &items {
            let inner = Part { range: item.range.clone(), parent: Some(index), ..Part::default() };
            members.extend(item.name().filter(|_| item.is_public));
            if let Some(body) = item.body().filter(|_| item.is("mod")) {
                self.add_module(body.stream(), Part { name: item.name(), ..inner });
            } else if item.is("use") && item.is_public && !is_root {
                let export = export_of(item, inner);
                members.extend(export.provides.iter().chain(&export.globs).cloned());
                self.parts.push(export);
            } else {
                self.add_item(index, item, &defined);
            }
        }
        let part = &mut self.parts[index];
        // All that it has may come from macros.
        part.is_implicit |= defined.is_empty() && items.iter().any(|item| is(item.tokens.get(1), "!"));
        self.members.entry(part.name.clone().unwrap_or_default()).or_default().extend(members);
    }

    fn add_item(&mut self, module: usize, item: &Item, defined: &Names) {
        let part = &mut self.parts[module];
        part.mentions.add(&item.tokens, item.is("use"));
        if item.is("macro_rules") {
            part.provides.extend(item.name());
        } else if item.is("impl") {
            let mut heading = Mentions::default();
            heading.add(&item.tokens[..item.tokens.len() - 1], false);
            part.is_implicit |= heading.words.is_disjoint(defined);
        } else if let Some(heading) = item.tokens.iter().find_map(|name| self.method_macros.get(&name.to_string())) {
            // Without such a method, a trait's of the same name would be called, and nothing would fail to compile.
            let mut given = Mentions::default();
            given.add(&item.tokens, false);
            part.is_implicit |= (heading | &given.words).is_disjoint(defined);
        } else if let (true, Some(name), Some(body)) = (item.is("trait"), item.name(), item.body()) {
            self.members.entry(name).or_default().extend(items_of(body.stream()).iter().filter_map(Item::name));
        }
        part.is_implicit |= ["no_mangle", "unsafe(", "global_allocator"].iter().any(|start| item.has_attribute(start));
    }

    /// With the members of each that is a module or a trait.
    fn with_members(&self, names: &Names) -> Names {
        let (mut all, mut pending) = (Names::new(), Vec::from_iter(names));
        while let Some(name) = pending.pop() {
            if all.insert(name.clone()) {
                pending.extend(self.members.get(name).into_iter().flatten());
            }
        }
        all
    }

    fn kept(&self) -> Vec<bool> {
        let provided = Vec::from_iter(self.parts.iter().map(|part| match part.name {
            Some(_) => part.provides.clone(),
            None => self.with_members(&(&part.provides | &part.globs)),
        }));
        let (mut is_kept, mut used) = (vec![false; self.parts.len()], Mentions::default());
        loop {
            let is_needed = |&index: &usize| {
                let part = &self.parts[index];
                let is_reached = part.is_implicit
                    || part.name.as_ref().is_some_and(|name| used.in_paths.contains(name))
                    || part.name.is_none() && !provided[index].is_disjoint(&used.words);
                // An exported macro is reached without its module's name.
                let has_used_macro = part.name.is_some() && !provided[index].is_disjoint(&used.words);
                !is_kept[index] && (has_used_macro || is_reached && part.parent.is_none_or(|parent| is_kept[parent]))
            };
            let needed = Vec::from_iter((0..self.parts.len()).filter(is_needed));
            if needed.is_empty() {
                return is_kept;
            }
            for index in needed
                .into_iter()
                .flat_map(|index| std::iter::successors(Some(index), |&index| self.parts[index].parent))
            {
                is_kept[index] = true;
                used.words.extend(self.parts[index].mentions.words.iter().cloned());
                used.in_paths.extend(self.parts[index].mentions.in_paths.iter().cloned());
            }
        }
    }
}

fn method_macros(stream: TokenStream) -> BTreeMap<String, Names> {
    let mut found = BTreeMap::<_, Names>::new();
    each_level(stream, &mut |tokens| {
        for definition in tokens.windows(4).filter(|four| is(four.first(), "macro_rules")) {
            each_level(definition[3].clone().into(), &mut |body| {
                for start in (0..body.len()).filter(|&at| is(body.get(at), "impl")) {
                    let words =
                        body[start..].iter().map(TokenTree::to_string).take_while(|word| !word.starts_with('{'));
                    let heading = Names::from_iter(words);
                    if !heading.contains("for") {
                        found.entry(definition[2].to_string()).or_default().extend(heading);
                    }
                }
            });
        }
    });
    found
}

/// The part for a `pub use`.
fn export_of(item: &Item, mut part: Part) -> Part {
    part.mentions.add(&item.tokens, true);
    each_level(item.tokens.iter().cloned().collect(), &mut |tokens| {
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| matches!(token, TokenTree::Ident(_))) {
            let is_last = !is_separator(tokens, at + 1);
            // In `a::{self, *}`, what is passed on cannot be told from the braces alone.
            let has_own = matches!(tokens.get(at + 3), Some(TokenTree::Group(group)) if group.stream().into_iter().any(|token| is(Some(&token), "self") || is(Some(&token), "*")));
            if !is_last && (is(tokens.get(at + 3), "*") || has_own) {
                part.globs.insert(token.to_string());
            } else if is_last && !["use", "as", "self"].iter().any(|word| is(Some(token), word)) {
                part.provides.insert(token.to_string());
            }
        }
    });
    part
}
