//! Guesses a source's role and its input and output files from its name and its text.

use std::path::Path;

use super::survey::split;
use crate::files::{self, Decoding};
use crate::puzzle::{NamedFiles, is_input_name, is_output_name};
use crate::text::{MIB, code_lines, file_names, has_word, without_ending};

#[rustfmt::skip]
const TOOL_NAMES: &[&str] = &[
    "gen", "generate", "generator", "check", "checker", "validator", "interactor", "judge", "grader", "stress",
    "template", "run", "runner", "tester", "testing_tool",
];

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&files::read_bytes(path, Decoding::Raw, MIB).unwrap_or_default()).into_owned()
}

/// Whether the source is named like a generator, a checker or a similar tool, while its folder is not.
pub fn is_tool(source: &str) -> bool {
    let (folder, file) = split(source);
    let stem = without_ending(file).to_lowercase();
    TOOL_NAMES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()))
        && !split(folder).1.eq_ignore_ascii_case(&stem)
}

/// Whether `source` is not a program, but a module that one of the `others` uses.
pub fn is_module(source: &Path, others: &[&Path]) -> bool {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    let imports_it =
        |line: &&str| ["import", "from", "require"].iter().any(|word| has_word(line, word)) && has_word(line, &stem);
    match files::ending(source).as_str() {
        "py" | "js" => {
            let is_program = ["input", "stdin", "print", "console"].iter().any(|word| has_word(&read(source), word));
            !is_program
                && others.iter().any(|other| code_lines(&read(other), &files::ending(other)).iter().any(imports_it))
        }
        _ => !has_word(&read(source), "main") && others.iter().any(|other| has_word(&read(other), &stem)),
    }
}

/// The input and output files that the source always opens. If it has a choice, it reads stdin on a judge.
pub fn named_files(source: &Path) -> NamedFiles {
    let text = read(source);
    let is_choice = |line: &&str| {
        let is_directive = line.starts_with('#')
            && (line.contains("if") && !line.contains("#ifdef ONLINE_JUDGE") && !line.contains("endif")
                || line.contains("open"));
        let is_test = line.starts_with("if")
            && ["fopen", "argc", "argv", "DEBUG", "LOCAL", "ONLINE_JUDGE"].iter().any(|word| has_word(line, word));
        is_directive || is_test || has_word(line, "exists") || line.contains("\"\"\"") || line.starts_with("#else")
    };
    let ending = files::ending(source);
    let mut names =
        if code_lines(&text, &ending).iter().any(is_choice) { Vec::new() } else { file_names(&text, &ending, None) };
    names.sort_unstable();
    names.dedup();
    let only = |is_named: fn(&str) -> bool| match Vec::from_iter(names.iter().filter(|name| is_named(name)))[..] {
        [name] => name.clone(),
        _ => String::new(),
    };
    let files = NamedFiles { input: only(is_input_name), output: only(is_output_name) };
    // If only one file is opened, that is usually left over from debugging.
    if files.input().is_some() && files.output().is_some() { files } else { NamedFiles::default() }
}
