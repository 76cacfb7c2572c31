//! What the names of sources, folders and case files say about them.

use std::sync::LazyLock;

use regex_lite::Regex;

use crate::cache::is_packed;
use crate::text::without_ending;

#[rustfmt::skip]
const CASE_WORDS: &[&str] = &[
    "test", "testcase", "testdata", "sample", "case", "data", "example", "io", "resource", "in", "inp", "input", "stdin",
    "out", "output", "stdout", "ans", "answer", "expected", "secret", "subtask", "stress", "why",
];

#[rustfmt::skip]
const SOURCE_FOLDERS: &[&str] = &[
    "src", "bin", "source", "sources", "code", "sol", "solution", "solutions", "contests", "problems", "solver",
    "submissions", "main", "java", "kotlin",
];

/// Names that a source has when its folder says which problem it solves.
#[rustfmt::skip]
const ENTRY_NAMES: &[&str] = &[
    "main", "sol", "soln", "solution", "solve", "solver", "code", "ans", "answer", "program", "std", "index", "sub",
    "submission", "submit",
];

/// Words that tell several solutions of one problem apart.
#[rustfmt::skip]
const VARIANT_WORDS: &[&str] = &[
    "dfs", "bfs", "dp", "greedy", "brute", "bruteforce", "force", "bf", "naive", "slow", "fast", "simple", "opt",
    "optimal", "optimized", "recursive", "iterative", "ac", "wa", "tle", "mle", "good", "bad", "right", "wrong",
    "correct", "old", "new", "alt", "my", "mine", "ref", "reference", "v", "copy", "fixed",
];

pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

pub fn parts(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

pub fn stem(path: &str) -> &str {
    without_ending(split(path).1)
}

pub(super) fn is_one_of(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

fn is_case_word(word: &str) -> bool {
    is_one_of(CASE_WORDS, word) || word.strip_suffix(['s', 'S']).is_some_and(|word| is_one_of(CASE_WORDS, word))
}

/// Whether the name only says that a folder holds cases, as `test_data` does.
pub fn is_case_folder(name: &str) -> bool {
    let mut words = name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).peekable();
    words.peek().is_some() && words.all(is_case_word)
}

/// Whether the file is an archive whose name only says that it holds cases, as `tests.tar.gz` does.
pub fn is_archive_of_cases(name: &str) -> bool {
    is_packed(name.as_ref()) && is_case_folder(name.split('.').next().unwrap_or_default())
}

pub fn is_source_folder(name: &str) -> bool {
    is_one_of(SOURCE_FOLDERS, name)
}

/// The folder of a puzzle whose sources are in `folder`. That is `a` for `a/src`.
pub fn home_of(mut folder: &str) -> &str {
    while is_source_folder(split(folder).1) {
        folder = split(folder).0;
    }
    folder
}

/// The path without the folders that only say what kind of file they hold. It is the same for `src/abc/A` and
/// `tests/abc/a`.
pub(super) fn essence(path: &str) -> String {
    let names = parts(path).into_iter().filter(|name| !is_case_folder(name) && !is_source_folder(name));
    Vec::from_iter(names).join("/").to_ascii_lowercase()
}

pub fn is_entry_name(stem: &str) -> bool {
    is_one_of(ENTRY_NAMES, stem.trim_matches('_'))
}

/// The start of a source's stem that names the problem: `maze` for `maze_dfs`, and nothing for `brute` or `main2`.
pub fn problem_name(stem: &str) -> &str {
    let is_gap = |c: char| "_-. ()".contains(c);
    let mut name = stem.trim_end_matches(is_gap);
    loop {
        let before = name.trim_end_matches(|c: char| !is_gap(c));
        let word = name[before.len()..].trim_end_matches(|c: char| c.is_ascii_digit());
        if !is_one_of(VARIANT_WORDS, word) && !is_entry_name(word) {
            return name;
        }
        name = before.trim_end_matches(is_gap);
    }
}

/// The code by which a contest or a site lists a problem, if the name starts with one: `A`, `1352B` or `P1001`.
/// A longer number is the number of a submission.
pub fn label(name: &str) -> Option<&str> {
    static LABEL: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?i)^(?:([a-z]{0,3}_?\d{3,5}_?[a-z]?|\d{1,2}[a-z]?|[a-z])\d?)(?:$|[^a-z\d])";
        Regex::new(pattern).expect("the pattern is valid")
    });
    Some(LABEL.captures(name)?.get(1)?.as_str())
}

/// The word that a case's file starts with, unless that only says that it is a case. It is `maze` for `maze1.in`.
pub fn subject(file: &str) -> Option<&str> {
    let name = split(file).1;
    let word = name.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_short_for_a_role =
        is_one_of(&["i", "o"], word) && !is_case_word(name.rsplit('.').next().unwrap_or_default());
    (!word.is_empty() && !is_case_word(word) && !is_short_for_a_role).then_some(word)
}

#[cfg(test)]
mod tests {
    use super::{label, problem_name};

    #[test]
    fn a_source_is_named_after_its_problem_and_perhaps_its_algorithm() {
        let names =
            [("maze_dfs", "maze"), ("I (TLE)", "I"), ("brute_force", ""), ("Main2", ""), ("two_sum", "two_sum")];
        names.iter().for_each(|(stem, name)| assert_eq!(problem_name(stem), *name));
    }

    #[test]
    fn labels_of_problems_are_told_from_names_and_from_numbers_of_submissions() {
        let labels =
            [("a2", "a"), ("1352B", "1352B"), ("P_1001_x", "P_1001_x"), ("C. Rooks", "C"), ("abc300_a", "abc300_a")];
        labels.iter().for_each(|(name, found)| assert_eq!(label(name), Some(*found)));
        ["alice", "41234567", "dijkstra"].iter().for_each(|name| assert_eq!(label(name), None));
    }
}
