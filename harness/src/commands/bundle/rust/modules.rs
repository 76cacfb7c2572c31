//! Turns a crate into one text: its `mod` and `include!` files are inserted, and its tests are removed.

use std::path::{Path, PathBuf};

use proc_macro2::{Literal, TokenStream, TokenTree};

use super::items::{Edits, Item, each_level, is, items_of, range_of, tokens_of};
use crate::build::SIZE_LIMIT;
use crate::error::{Error, Result};
use crate::files::{self, Decoding};

/// Only a module that includes itself is nested this deeply.
const DEEPEST: usize = 64;

pub fn expanded(root: &Path) -> Result<String> {
    expand(root, &folder_of(root), 0)
}

fn folder_of(file: &Path) -> PathBuf {
    file.with_file_name("")
}

/// `modules_folder` has the files of this file's modules.
fn expand(file: &Path, modules_folder: &Path, depth: usize) -> Result<String> {
    if depth > DEEPEST {
        return Err(Error::invalid(file, "its modules are nested endlessly"));
    }
    let text = files::read_string(file, SIZE_LIMIT)?;
    let (stream, mut edits) = (tokens_of(&text, file)?, Edits::default());
    add_modules(stream.clone(), &folder_of(file), modules_folder, depth, &mut edits)?;

    let mut inclusions = Vec::new();
    each_level(stream, &mut |tokens| inclusions.extend((0..tokens.len()).filter_map(|at| inclusion_at(tokens, at))));
    for Inclusion { kind, name, range, semicolon_end } in inclusions {
        // A missing file may be named in code that is not compiled.
        let Some(path) = Some(folder_of(file).join(name)).filter(|path| path.is_file()) else { continue };
        let bytes = || files::read_bytes(&path, Decoding::Raw, SIZE_LIMIT);
        match kind.as_str() {
            "include_str" => edits.replace(range, Literal::string(&String::from_utf8_lossy(&bytes()?)).to_string()),
            "include_bytes" => edits.replace(range, Literal::byte_string(&bytes()?).to_string()),
            _ => match (expand(&path, &folder_of(&path), depth + 1)?, semicolon_end) {
                (items, Some(end)) => edits.replace(range.start..end, items + "\n"),
                (value, None) => edits.replace(range, format!("({value}\n)")),
            },
        }
    }
    Ok(edits.applied_to(&text))
}

/// A `#[path]` starts from `paths_folder`.
fn add_modules(
    stream: TokenStream,
    paths_folder: &Path,
    modules_folder: &Path,
    depth: usize,
    edits: &mut Edits,
) -> Result<()> {
    for item in items_of(stream) {
        if is_for_tests(&item) {
            edits.remove(item.range);
            continue;
        }
        let Some(name) = item.name().filter(|_| item.is("mod")) else { continue };
        let attribute = item.attributes.iter().find(|attribute| attribute.text.starts_with("path="));
        let given = attribute.map(|attribute| paths_folder.join(unquoted(&attribute.text["path=".len()..])));
        if let Some(body) = item.body() {
            let inner = given.unwrap_or_else(|| modules_folder.join(name));
            add_modules(body.stream(), &inner, &inner, depth, edits)?;
            continue;
        }
        let own_folder = modules_folder.join(&name);
        let (file, inner) = match given {
            Some(file) => (file.clone(), folder_of(&file)),
            None if own_folder.join("mod.rs").is_file() => (own_folder.join("mod.rs"), own_folder),
            None => (modules_folder.join(name + ".rs"), own_folder),
        };
        if file.is_file() {
            attribute.iter().for_each(|attribute| edits.remove(attribute.range.clone()));
            let body = expand(&file, &inner, depth + 1)?;
            edits.replace(item.range.end - 1..item.range.end, format!(" {{\n{}\n}}", body.trim_end()));
        }
    }
    Ok(())
}

fn is_for_tests(item: &Item) -> bool {
    let says_so = |text: &str| {
        ["test", "bench", "cfg(test)"].contains(&text) || text.replace(' ', "").starts_with("cfg(all(test,")
    };
    !item.tokens.is_empty() && item.attributes.iter().any(|attribute| says_so(&attribute.text))
}

fn unquoted(literal: &str) -> &str {
    literal.trim_start_matches('r').trim_matches('#').trim_matches('"')
}

/// A call of `include!`, `include_str!` or `include_bytes!`.
struct Inclusion {
    kind: String,
    name: String,
    range: std::ops::Range<usize>,
    /// The end of the semicolon, if the call stands for items rather than a value.
    semicolon_end: Option<usize>,
}

fn inclusion_at(tokens: &[TokenTree], at: usize) -> Option<Inclusion> {
    let kind = ["include", "include_str", "include_bytes"].into_iter().find(|kind| is(tokens.get(at), kind))?;
    let TokenTree::Group(arguments) = tokens.get(at + 2).filter(|_| is(tokens.get(at + 1), "!"))? else { return None };
    let TokenTree::Literal(name) = arguments.stream().into_iter().next()? else { return None };
    let before = at.checked_sub(1).and_then(|before| tokens.get(before));
    let is_item = before.is_none_or(|before| is(Some(before), ";") || matches!(before, TokenTree::Group(_)));
    Some(Inclusion {
        kind: kind.to_owned(),
        name: unquoted(&name.to_string()).to_owned(),
        range: range_of(&tokens[at]).start..arguments.span().byte_range().end,
        semicolon_end: tokens.get(at + 3).filter(|next| is_item && is(Some(next), ";")).map(|next| range_of(next).end),
    })
}
