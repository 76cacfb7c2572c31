//! Telling what kind of file something is, mostly by its name.

use std::io::Read;
use std::path::Path;

use crate::config::language::{self, Languages};
use crate::{config, files, text};

#[rustfmt::skip]
const NOTE_ENDINGS: &[&str] = &[
    "md", "markdown", "rst", "adoc", "org", "tex", "pdf", "html", "htm", "doc", "docx", "url",
    "png", "jpg", "jpeg", "gif", "svg", "desc", "hint",
];

/// With `.txt`, or with no ending.
#[rustfmt::skip]
const NOTE_NAMES: &[&str] = &[
    "readme", "notes", "note", "todo", "license", "licence", "copying", "authors", "credits",
    "statement", "description", "editorial",
];

/// Old, packed or illustrative copies of cases.
#[rustfmt::skip]
const COPY_ENDINGS: &[&str] = &[
    "bak", "orig", "old", "tmp", "swp", "rej", "log", "diff", "gz", "xz", "bz2", "zst", "7z", "rar", "tar", "zip",
    "statement", "download", "disabled", "off", "skip", "ignore", "ignored",
];

/// What compilers, editors and download tools leave beside a source.
#[rustfmt::skip]
const TOOL_ENDINGS: &[&str] = &[
    "exe", "obj", "class", "jar", "pyc", "pdb", "gch", "json", "toml", "lock", "iml", "xml", "cmake", "prob", "cbp",
];

const TOOL_FILES: &[&str] = &["makefile", "cmakelists.txt", "go.mod", "go.sum"];

pub fn is_code(path: &Path, languages: &Languages) -> bool {
    languages.for_file(path).is_some() || language::is_header(path)
}

pub fn is_note(path: &Path) -> bool {
    let (ending, name) = (files::ending(path), path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase());
    let is_named_so = ["", "txt"].contains(&ending.as_str()) && NOTE_NAMES.contains(&name.as_str());
    is_named_so || NOTE_ENDINGS.contains(&ending.as_str()) || path.ends_with(config::FILE_NAME)
}

pub fn could_be_data(path: &Path) -> bool {
    !is_note(path) && !COPY_ENDINGS.contains(&files::ending(path).as_str())
}

/// In a folder that holds both sources and cases: whether the file is there for the sources.
pub fn belongs_with_sources(path: &Path, languages: &Languages) -> bool {
    let (ending, name) = (files::ending(path), path.file_name().unwrap_or_default().to_string_lossy().to_lowercase());
    is_code(path, languages)
        || languages.missing_for(path).is_some()
        || TOOL_ENDINGS.contains(&ending.as_str())
        || TOOL_FILES.contains(&name.as_str())
        || (name == "a.out" || ["", "o", "bin"].contains(&ending.as_str())) && is_program(path)
}

fn is_program(path: &Path) -> bool {
    const MARKS: [&[u8]; 5] = [b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\0", b"#!/"];
    let mut start = Vec::new();
    _ = text::open_regular(path).map(|(file, _)| file.take(4).read_to_end(&mut start));
    MARKS.iter().any(|mark| start.starts_with(mark))
}
