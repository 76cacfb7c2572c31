//! A type that is too narrow for the values in it.

use std::collections::BTreeMap;

use super::Edit;
use super::code::SourceTokens;
use super::tokens::TokenKind;
use crate::text::Syntax;

const IN_RUST: [(&str, &str); 5] = [("i128", "i64"), ("u128", "u64"), ("i64", "i32"), ("u64", "u32"), ("f64", "f32")];

/// A name comes before any shorter name that it starts with.
const IN_C: [(&str, &str); 13] = [
    ("long long int", "int"),
    ("long long", "int"),
    ("long double", "double"),
    ("long int", "int"),
    ("long", "int"),
    ("double", "float"),
    ("int64_t", "int32_t"),
    ("uint64_t", "uint32_t"),
    ("__int128_t", "long long"),
    ("__int128", "long long"),
    ("LLONG_MAX", "INT_MAX"),
    ("stoll", "stoi"),
    ("atoll", "atoi"),
];

pub fn narrowings(code: &SourceTokens) -> Vec<Edit> {
    match code.syntax {
        Syntax::Rust => code.indices().filter_map(|index| in_rust(code, index)).collect(),
        Syntax::C => in_c(code),
        _ => Vec::new(),
    }
}

/// For each type that occurs twice or more, the edits that narrow it everywhere. One edit alone often does not compile.
pub fn everywhere(edits: &[Edit]) -> Vec<Vec<Edit>> {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for edit in edits {
        let narrow_type = edit.new.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        by_type.entry(narrow_type).or_default().push(edit.clone());
    }
    by_type.into_values().filter(|edits| edits.len() > 1).collect()
}

fn in_rust(code: &SourceTokens, index: usize) -> Option<Edit> {
    IN_RUST.iter().find_map(|(wide, narrow)| {
        let start =
            code.at(index).strip_suffix(wide).filter(|start| start.is_empty() || code.is(index, TokenKind::Number))?;
        Some(Edit::of(code, index..index + 1, format!("{start}{narrow}")))
    })
}

fn in_c(code: &SourceTokens) -> Vec<Edit> {
    let aliases = Vec::from_iter(code.indices().filter_map(|index| alias_of_long_long(code, index)));
    let (mut edits, mut index) = (Vec::new(), 0);
    while index < code.tokens.len() {
        let text = code.at(index);
        let is_here = |wide: &str| wide.split(' ').zip(index..).all(|(word, index)| code.at(index) == word);
        let without_suffix =
            text.strip_suffix("LL").or(text.strip_suffix("ll")).filter(|_| code.is(index, TokenKind::Number));
        let is_alias = aliases.iter().any(|&named| code.at(named) == text && named != index);
        let found =
            IN_C.iter().find(|(wide, _)| is_here(wide)).map(|&(wide, narrow)| (wide.split(' ').count(), narrow));
        let found = found.or(without_suffix.map(|bare| (1, bare))).or(is_alias.then_some((1, "int")));
        let length = found.map_or(1, |(length, _)| length);
        edits.extend(found.map(|(_, narrow)| Edit::of(code, index..index + length, narrow)));
        index += length;
    }
    edits
}

/// The index of the new name, if a `typedef`, `using` or `#define` for `long long` starts here.
fn alias_of_long_long(code: &SourceTokens, start: usize) -> Option<usize> {
    let is_wide = |index| code.at(index) == "int64_t" || code.at(index) == "long" && code.at(index + 1) == "long";
    let name = match code.at(start) {
        "typedef" if is_wide(start + 1) => code.find(start, &[";"])? - 1,
        "using" if is_wide(start + 3) => start + 1,
        "define" if is_wide(start + 2) => start + 1,
        _ => return None,
    };
    Some(name).filter(|&name| code.is(name, TokenKind::Word) && code.at(name) != "int")
}
