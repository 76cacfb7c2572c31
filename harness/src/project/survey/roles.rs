//! Tells solutions from the other sources in their folder.

use std::path::Path;

use super::names::{is_one_of, split, stem};
use crate::files;
use crate::text::{code_lines, has_word};

#[rustfmt::skip]
const TOOL_WORDS: &[&str] = &[
    "gen", "generate", "generator", "maker", "rand", "random", "check", "checker", "chk", "spj", "validate", "validator",
    "verifier", "interactor", "judge", "grader", "stress", "duipai", "template", "run", "runner", "test", "tests",
    "tester", "testing", "unittest", "conftest", "upload", "download", "setup",
];

/// What only a generator, a validator, a checker or an interactor calls in testlib.
const TESTLIB_CALLS: [&str; 4] = ["registerGen", "registerValidation", "registerTestlibCmd", "registerInteraction"];

const TEST_FRAMEWORKS: [&str; 4] = ["unittest", "pytest", "junit", "testng"];

/// Why a source is not a solution.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Tool,
    /// The source has no entry point, or another source imports it.
    Module,
}

pub(super) fn text_of(path: &Path) -> String {
    files::read_source(path).unwrap_or_default()
}

/// The words of a name, without their numbers. `TwiceTest2` has two.
fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for mut run in name.split(|c: char| !c.is_ascii_alphabetic()) {
        while !run.is_empty() {
            let length = run.as_bytes().chunk_by(|a, b| a.is_ascii_uppercase() || b.is_ascii_lowercase()).next();
            let word;
            (word, run) = run.split_at(length.map_or(0, <[u8]>::len));
            words.push(word);
        }
    }
    words
}

/// Whether the source's name starts or ends like that of a test, a generator or a checker, and its folder's does not.
pub fn is_named_as_tool(source: &str) -> bool {
    let (own, of_folder) = (words(stem(source)), words(split(split(source).0).1));
    let is_tool_word = |word: &&str| is_one_of(TOOL_WORDS, word) && !is_one_of(&of_folder, word);
    own.first().into_iter().chain(own.last()).any(is_tool_word)
        || !of_folder.is_empty() && own == ["gen"] && of_folder != own
}

/// What the text shows. `others` are the sources in the same folder.
pub fn by_text(source: &Path, others: &[&Path]) -> Option<Role> {
    let (text, ending) = (text_of(source), files::ending(source));
    let code = code_lines(&text, &ending).join("\n");
    let has_any = |words: &[&str]| words.iter().any(|word| has_word(&code, word));
    let reads_input = has_any(&["input", "stdin", "System.in"]);
    if code.trim().is_empty() {
        None
    } else if has_any(&TESTLIB_CALLS) || has_any(&TEST_FRAMEWORKS) && !reads_input {
        Some(Role::Tool)
    } else if ["py", "js"].contains(&ending.as_str()) {
        let is_program = reads_input || has_any(&["print", "console"]);
        (ending == "py" && only_defines(&text) || !is_program && is_imported(source, others)).then_some(Role::Module)
    } else {
        // A header of the user's own may hold `main`.
        let in_header = || {
            let headers = code.lines().filter_map(|line| line.strip_prefix("#include")?.split('"').nth(1));
            headers.map(|name| text_of(&source.with_file_name(name))).any(|text| has_word(&text, "main"))
        };
        let needs_main = ["c", "cc", "cpp", "cxx", "c++", "java", "kt", "go", "rs"].contains(&ending.as_str());
        let defines_something = code.contains(['{', '(', ';']);
        (needs_main && defines_something && !has_word(&code, "main") && !in_header()).then_some(Role::Module)
    }
}

/// Whether a Python source has functions or classes, and nothing that calls them.
fn only_defines(text: &str) -> bool {
    let is_statement = |line: &&str| line.starts_with(|c: char| !c.is_whitespace() && !"#@)]}\"'".contains(c));
    let starts_with_any = |line: &str, words: &[&str]| words.iter().any(|word| line.starts_with(word));
    let (definitions, others): (Vec<_>, Vec<_>) =
        text.lines().filter(is_statement).partition(|line| starts_with_any(line, &["def ", "class "]));
    let does_nothing =
        |line: &&str| starts_with_any(line, &["import ", "from "]) || line.contains('=') && !line.contains(['(', ':']);
    !definitions.is_empty() && others.iter().all(does_nothing) && !text.contains("\n@")
}

fn is_imported(source: &Path, others: &[&Path]) -> bool {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let imports_it =
        |line: &&str| ["import", "from", "require"].iter().any(|word| has_word(line, word)) && has_word(line, &stem);
    let mut others = others.iter().filter(|other| **other != source);
    others.any(|other| code_lines(&text_of(other), &files::ending(other)).iter().any(imports_it))
}
