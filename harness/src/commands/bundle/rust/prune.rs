//! Drops the modules that a program does not use.
//!
//! Only names are compared: a module stays if the code that stays mentions its name, or a name that it provides.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::Path;

use proc_macro2::{Group, TokenStream, TokenTree};

use super::items::{Edits, Item, each_level, follows_separator, is, is_any, is_separator, items_of, tokens_of};
use crate::error::Result;

type Names = HashSet<String>;

/// A module without its inner modules, or one `pub use` in it.
#[derive(Default)]
struct Unit {
    range: Range<usize>,
    parent: Option<usize>,
    /// The module's name. A `pub use` has none.
    name: Option<String>,
    /// The unit stays if code that stays mentions one of these names.
    provides: Names,
    /// The modules whose items a `pub use` re-exports with `*`.
    globs: Names,
    /// The unit adds to what others define, so it stays whenever its parent does.
    is_implicit: bool,
    mentions: Mentions,
}

#[derive(Default)]
struct Mentions {
    words: Names,
    in_paths: Names,
}

#[derive(Default)]
struct ModuleTree {
    units: Vec<Unit>,
    /// The items of each module, and the methods of each trait: a trait can be used without its name.
    members: HashMap<String, Names>,
    /// For each macro that adds methods to a type, the words in the heading of its `impl`.
    method_macros: HashMap<String, Names>,
}

pub fn pruned(text: &str, origin: &Path) -> Result<String> {
    let mut tree = ModuleTree { method_macros: method_macros(tokens_of(text, origin)?), ..ModuleTree::default() };
    tree.add_module(tokens_of(text, origin)?, Unit { is_implicit: true, ..Unit::default() });
    let mut edits = Edits::default();
    for (unit, _) in tree.units.iter().zip(tree.kept()).filter(|(_, is_kept)| !is_kept) {
        edits.remove(unit.range.clone());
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

impl ModuleTree {
    fn add_module(&mut self, body: TokenStream, unit: Unit) {
        let (index, is_root) = (self.units.len(), unit.parent.is_none());
        self.units.push(unit);
        let items = items_of(body);
        let defined = Names::from_iter(items.iter().filter_map(Item::name));
        let mut members = Names::new();
        for item in &items {
            let inner = Unit { range: item.range.clone(), parent: Some(index), ..Unit::default() };
            members.extend(item.name().filter(|_| item.is_public));
            if let Some(body) = item.body().filter(|_| item.is("mod")) {
                self.add_module(body.stream(), Unit { name: item.name(), ..inner });
            } else if item.is("use") && item.is_public && !is_root {
                let export = export_of(item, inner);
                members.extend(export.provides.iter().chain(&export.globs).cloned());
                self.units.push(export);
            } else {
                self.add_item(index, item, &defined);
            }
        }
        let unit = &mut self.units[index];
        // All of the module's items may come from macros.
        unit.is_implicit |= defined.is_empty() && items.iter().any(|item| is(item.tokens.get(1), "!"));
        self.members.entry(unit.name.clone().unwrap_or_default()).or_default().extend(members);
    }

    fn add_item(&mut self, module: usize, item: &Item, defined: &Names) {
        let unit = &mut self.units[module];
        unit.mentions.add(&item.tokens, item.is("use"));
        if item.is("macro_rules") {
            unit.provides.extend(item.name());
        } else if item.is("impl") {
            let mut heading = Mentions::default();
            heading.add(&item.tokens[..item.tokens.len() - 1], false);
            unit.is_implicit |= heading.words.is_disjoint(defined);
        } else if let Some(heading) = item.tokens.iter().find_map(|name| self.method_macros.get(&name.to_string())) {
            // If such a method were dropped, a trait's method of the same name could be called with no error.
            let mut given = Mentions::default();
            given.add(&item.tokens, false);
            unit.is_implicit |= (heading | &given.words).is_disjoint(defined);
        } else if let (true, Some(name), Some(body)) = (item.is("trait"), item.name(), item.body()) {
            self.members.entry(name).or_default().extend(items_of(body.stream()).iter().filter_map(Item::name));
        }
        unit.is_implicit |= ["no_mangle", "unsafe(", "global_allocator"].iter().any(|start| item.has_attribute(start));
    }

    /// The names, and the members of each module or trait among them.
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
        let provided = Vec::from_iter(self.units.iter().map(|unit| match unit.name {
            Some(_) => unit.provides.clone(),
            None => self.with_members(&(&unit.provides | &unit.globs)),
        }));
        let (mut is_kept, mut used) = (vec![false; self.units.len()], Mentions::default());
        loop {
            let is_needed = |&index: &usize| {
                let unit = &self.units[index];
                let is_reached = unit.is_implicit
                    || unit.name.as_ref().is_some_and(|name| used.in_paths.contains(name))
                    || unit.name.is_none() && !provided[index].is_disjoint(&used.words);
                // An exported macro is reached without its module's name.
                let has_used_macro = unit.name.is_some() && !provided[index].is_disjoint(&used.words);
                !is_kept[index] && (has_used_macro || is_reached && unit.parent.is_none_or(|parent| is_kept[parent]))
            };
            let needed = Vec::from_iter((0..self.units.len()).filter(is_needed));
            if needed.is_empty() {
                return is_kept;
            }
            let with_parents = |index| std::iter::successors(Some(index), |&index: &usize| self.units[index].parent);
            for index in needed.into_iter().flat_map(with_parents) {
                is_kept[index] = true;
                used.words.extend(self.units[index].mentions.words.iter().cloned());
                used.in_paths.extend(self.units[index].mentions.in_paths.iter().cloned());
            }
        }
    }
}

fn method_macros(stream: TokenStream) -> HashMap<String, Names> {
    let mut found = HashMap::<_, Names>::new();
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

fn export_of(item: &Item, mut unit: Unit) -> Unit {
    unit.mentions.add(&item.tokens, true);
    each_level(item.tokens.iter().cloned().collect(), &mut |tokens| {
        for (at, token) in tokens.iter().enumerate().filter(|(_, token)| matches!(token, TokenTree::Ident(_))) {
            let is_last = !is_separator(tokens, at + 1);
            // In `a::{self, *}`, the braces alone do not show what is re-exported.
            let is_wide = |group: &Group| group.stream().into_iter().any(|token| is_any(Some(&token), &["self", "*"]));
            let has_own = matches!(tokens.get(at + 3), Some(TokenTree::Group(group)) if is_wide(group));
            if !is_last && (is(tokens.get(at + 3), "*") || has_own) {
                unit.globs.insert(token.to_string());
            } else if is_last && !is_any(Some(token), &["use", "as", "self"]) {
                unit.provides.insert(token.to_string());
            }
        }
    });
    unit
}
