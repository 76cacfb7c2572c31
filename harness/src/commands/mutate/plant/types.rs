//! A type that is too narrow for the values in it.

use std::collections::BTreeMap;

use super::code::Code;
use super::tokens::Kind;
use super::{Edit, Syntax};

const IN_RUST: [(&str, &str); 5] = [("i128", "i64"), ("u128", "u64"), ("i64", "i32"), ("u64", "u32"), ("f64", "f32")];

/// Longest first.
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

pub fn narrowings(code: &Code) -> Vec<Edit> {
    match code.syntax {
        Syntax::Rust => code.places().filter_map(|place| in_rust(code, place)).collect(),
        Syntax::C => in_c(code),
        _ => Vec::new(),
    }
}

/// For each type that is there more than once, the edits that narrow it everywhere. One alone often does not compile.
pub fn throughout(edits: &[Edit]) -> Vec<Vec<Edit>> {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for edit in edits {
        by_type
            .entry(edit.new.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'))
            .or_default()
            .push(edit.clone());
    }
    by_type.into_values().filter(|edits| edits.len() > 1).collect()
}

fn in_rust(code: &Code, place: usize) -> Option<Edit> {
    IN_RUST.iter().find_map(|(wide, narrow)| {
        let start =
            code.at(place).strip_suffix(wide).filter(|start| start.is_empty() || code.is(place, Kind::Number))?;
        Some(Edit::of(code, place..place + 1, format!("{start}{narrow}")))
    })
}

fn in_c(code: &Code) -> Vec<Edit> {
    let aliases = Vec::from_iter(code.places().filter_map(|place| alias_of_long_long(code, place)));
    let (mut edits, mut place) = (Vec::new(), 0);
    while place < code.tokens.len() {
        let text = code.at(place);
        let is_here = |wide: &str| wide.split(' ').zip(place..).all(|(word, place)| code.at(place) == word);
        let without_suffix =
            text.strip_suffix("LL").or(text.strip_suffix("ll")).filter(|_| code.is(place, Kind::Number));
        let is_alias = aliases.iter().any(|&named| code.at(named) == text && named != place);
        let found =
            IN_C.iter().find(|(wide, _)| is_here(wide)).map(|&(wide, narrow)| (wide.split(' ').count(), narrow));
        let found = found.or(without_suffix.map(|bare| (1, bare))).or(is_alias.then_some((1, "int")));
        let length = found.map_or(1, |(length, _)| length);
        edits.extend(found.map(|(_, narrow)| Edit::of(code, place..place + length, narrow)));
        place += length;
    }
    edits
}

/// The place of the name that a `typedef`, `using` or `#define` which starts here gives to `long long`.
fn alias_of_long_long(code: &Code, start: usize) -> Option<usize> {
    let is_wide = |place| code.at(place) == "int64_t" || code.at(place) == "long" && code.at(place + 1) == "long";
    let name = match code.at(start) {
        "typedef" if is_wide(start + 1) => code.find(start, &[";"])? - 1,
        "using" if is_wide(start + 3) => start + 1,
        "define" if is_wide(start + 2) => start + 1,
        _ => return None,
    };
    Some(name).filter(|&name| code.is(name, Kind::Word) && code.at(name) != "int")
}
