//! Finds the tests that a package's own tools would generate, and that are not in `data/` yet.

use std::fmt;
use std::path::Path;

use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::cases::{ReaderContext, unusable};
use crate::config::yaml;
use crate::error::Result;
use crate::files;
use crate::packages::submission::is_program;
use crate::puzzle::PuzzleDraft;
use crate::text::count;

/// In BAPCtools' list, a map with one of these keys is a case.
const KEYS_OF_CASES: [&str; 4] = ["generate", "copy", "in", "input"];

pub fn check(puzzle: &mut PuzzleDraft, package: &Path, context: &ReaderContext) -> Result<()> {
    let list = package.join("generators/generators.yaml");
    if list.is_file() {
        match yaml::read_as(&list).map(|list| missing_cases(&list, puzzle)) {
            Ok(0) => {}
            Ok(missing) => {
                let cause =
                    format!("data/ lacks {} that this file lists; run `bt generate` first", count(missing, "case"));
                unusable::add(puzzle, &list, &cause, context.places);
            }
            Err(error) => puzzle.add_fault(&list, error),
        }
    } else if !puzzle.cases.iter().any(|case| case.name.starts_with("secret/")) {
        let has_program =
            |folder: &Path| files::walk(folder).flatten().any(|file| is_program(&file, context.languages));
        let folders = [package.join("generators"), package.join("data")];
        if let Some(folder) = folders.iter().find(|folder| folder.is_dir() && has_program(folder)) {
            let cause = "it has a generator, but data/secret has no cases; generate them first";
            unusable::add(puzzle, folder, cause, context.places);
        }
    }
    Ok(())
}

/// A lower bound. BAPCtools adds numbers to names, so a part of a name is enough to match.
fn missing_cases(list: &KeyTree, puzzle: &PuzzleDraft) -> usize {
    let missing_in = |group: &str| {
        let mut listed = Vec::new();
        list.get("data").and_then(|data| data.get(group)).into_iter().for_each(|group| add_names(group, &mut listed));
        let names = puzzle.cases.iter().filter_map(|case| case.name.strip_prefix(group)?.rsplit('/').next());
        let present = Vec::from_iter(names);
        let all_names = present.join("/");
        let unmatched = listed.iter().filter(|name| !all_names.contains(**name)).count();
        unmatched.max(listed.len().saturating_sub(present.len()))
    };
    // A sample may be only for the statement, and then has no input.
    missing_in("secret") + if puzzle.cases.is_empty() { missing_in("sample") } else { 0 }
}

fn add_names<'a>(group: &'a KeyTree, names: &mut Vec<&'a str>) {
    for (name, entry) in group.get("data").into_iter().flat_map(|data| &data.0) {
        if entry.0.is_empty() || KEYS_OF_CASES.iter().any(|key| entry.get(key).is_some()) {
            names.push(name.trim_end_matches(".in"));
        } else {
            add_names(entry, names);
        }
    }
}

/// The keys of a map, or of a list of maps. A JSON value cannot hold generators.yaml, where a key may be `~` (null).
#[derive(Default)]
struct KeyTree(Vec<(String, KeyTree)>);

impl KeyTree {
    fn get(&self, key: &str) -> Option<&Self> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, node)| node)
    }
}

impl<'de> Deserialize<'de> for KeyTree {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for KeyTree {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a map, a list or a plain value")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((key, node)) = map.next_entry::<Option<String>, _>()? {
            self.0.push((key.unwrap_or_default(), node));
        }
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(Self(entries)) = list.next_element()? {
            self.0.extend(entries);
        }
        Ok(self)
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_str<E>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }
}
