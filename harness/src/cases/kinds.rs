//! Telling what kind of file something is, mostly by its name.

use std::path::Path;

use super::{cargo_compete, editors, hydro};
use crate::cache::archive;
use crate::config::{self, Languages, language};
use crate::files;

#[rustfmt::skip]
const NOTE_ENDINGS: &[&str] = &[
    "md", "markdown", "rst", "adoc", "org", "tex", "pdf", "html", "htm", "doc", "docx", "url",
    "png", "jpg", "jpeg", "gif", "svg", "desc", "hint",
];

/// Names of notes, with `.txt` or with no ending.
#[rustfmt::skip]
const NOTE_NAMES: &[&str] = &[
    "readme", "notes", "note", "todo", "license", "licence", "copying", "authors", "credits",
    "statement", "description", "editorial",
];

/// Endings of old copies of cases, and of copies that are only for display.
#[rustfmt::skip]
const COPY_ENDINGS: &[&str] = &[
    "bak", "orig", "old", "tmp", "swp", "rej", "log", "diff",
    "statement", "download", "disabled", "off", "skip", "ignore", "ignored",
];

/// What compilers, editors and download tools leave beside a source.
#[rustfmt::skip]
const TOOL_ENDINGS: &[&str] = &[
    "exe", "obj", "class", "jar", "pyc", "pdb", "gch", "json", "toml", "lock", "iml", "xml", "cmake", "prob", "cbp",
    "testcases",
];

/// A shell script with one of these words in its name is a tool, not a solution.
#[rustfmt::skip]
const SCRIPT_WORDS: &[&str] = &[
    "run", "test", "build", "make", "compile", "stress", "gen", "check", "bench", "submit", "download", "clean", "setup",
];

const TOOL_FILES: &[&str] = &["makefile", "cmakelists.txt", "go.mod", "go.sum"];

pub fn is_code(path: &Path, languages: &Languages) -> bool {
    languages.for_file(path).is_some() || language::is_header(path)
}

pub fn is_note(path: &Path) -> bool {
    let (ending, name) = (files::ending(path), path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
    let is_named_so = ["", "txt"].contains(&ending.as_str()) && NOTE_NAMES.contains(&name.as_str());
    is_named_so || NOTE_ENDINGS.contains(&ending.as_str()) || path.ends_with(config::FILE_NAME) || is_input_spec(path)
}

pub fn is_input_spec(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.ends_with("input.spec") || name.ends_with("input.spec.txt")
}

pub fn could_be_data(path: &Path) -> bool {
    !is_note(path) && !archive::is_packed(path) && !COPY_ENDINGS.contains(&files::ending(path).as_str())
}

/// Whether a file that lies among sources could be a case's file, or hold cases or their settings.
pub fn could_hold_a_case(path: &Path, languages: &Languages) -> bool {
    if editors::source_of(path).is_some() {
        true
    } else if cargo_compete::is_suite(path) {
        cargo_compete::seems_to_be_suite(path) || hydro::is_config(path)
    } else {
        (could_be_data(path) || archive::is_packed(path) || files::ending(path) == "diff")
            && !belongs_with_sources(path, languages)
    }
}

/// Whether the file is a source or a tool's file. Used in folders that hold both sources and cases.
pub fn belongs_with_sources(path: &Path, languages: &Languages) -> bool {
    let (ending, name) = (files::ending(path), path.file_name().unwrap_or_default().to_string_lossy().to_lowercase());
    is_code(path, languages)
        || languages.missing_for(path).is_some()
        || TOOL_ENDINGS.contains(&ending.as_str())
        || TOOL_FILES.contains(&name.as_str())
        || editors::source_of(path).is_some()
        || ["bak", "orig", "bin"].contains(&ending.as_str()) && is_code(&path.with_extension(""), languages)
        || (name == "a.out" || ["", "o", "bin"].contains(&ending.as_str())) && files::is_program(path)
}

/// Why a solution in a language that is not set up cannot be judged. `None` for any other file.
pub fn missing_language(path: &Path, languages: &Languages) -> Option<String> {
    let language = languages.missing_for(path).filter(|_| !path.is_dir())?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_tool = match files::ending(path).as_str() {
        "sh" | "bash" => SCRIPT_WORDS.iter().any(|word| stem.contains(word)),
        // A compiler lists the headers of `main.cpp` in `main.d`.
        "d" => ["c", "cc", "cpp", "rs"].iter().any(|ending| path.with_extension(ending).exists()),
        _ => false,
    };
    (!is_tool).then(|| {
        format!("{language} needs a [language.NAME] table in judge.toml; to leave the file out, start its name with _")
    })
}

/// Whether the name has a digit just before its ending, as `test2.in` does.
pub fn is_numbered(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem.as_encoded_bytes().last().is_some_and(u8::is_ascii_digit))
}
