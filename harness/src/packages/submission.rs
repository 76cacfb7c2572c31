//! Detects the language of a package's program.

use std::io::Read;
use std::path::{Path, PathBuf};

use crate::config::Languages;
use crate::error::Result;
use crate::files;
use crate::puzzle::{Recipe, Solution, Source};

/// The language of a file or a folder. The inner error says why it has no usable language.
pub fn detect(path: &Path, languages: &Languages) -> Result<Result<String, String>> {
    Ok(detect_among(&if path.is_dir() { files::walk_sorted(path)? } else { vec![path.to_owned()] }, languages))
}

/// Whether the file is in a known language, even one that is not configured.
pub fn is_program(file: &Path, languages: &Languages) -> bool {
    languages.for_file(file).is_some() || languages.missing_for(file).is_some()
}

/// A helper that is not in a configured language may have a `#!` line, or may be an executable.
pub fn helper_source(path: PathBuf, languages: &Languages) -> Source {
    let recipe = match (language_of(&path, languages), first_line(&path).strip_prefix("#!"), path.to_str()) {
        (Some(language), ..) => Recipe::Language(language),
        (None, Some(command), Some(file)) => {
            Recipe::Command(command.split_whitespace().chain([file]).map(str::to_owned).collect())
        }
        (None, None, Some(file)) if path.extension().is_none() && path.is_file() => {
            Recipe::Command(vec![file.to_owned()])
        }
        _ => Recipe::Detect,
    };
    Source { recipe, ..Source::at(path) }
}

/// The language of a program that consists of these files.
pub fn detect_among(paths: &[PathBuf], languages: &Languages) -> Result<String, String> {
    let mut known = Vec::from_iter(paths.iter().filter_map(|path| language_of(path, languages)));
    known.sort_unstable();
    known.dedup();
    match &known[..] {
        [language] => Ok(language.clone()),
        [] => Err(paths
            .iter()
            .find_map(|path| languages.missing_for(path))
            .map_or("its file extension belongs to no known language".to_owned(), not_installed)),
        several => Err(format!("it mixes languages: {}", several.join(", "))),
    }
}

pub fn not_installed(language: &str) -> String {
    format!("{language} is not a built-in language; judge.toml can add it")
}

fn language_of(path: &Path, languages: &Languages) -> Option<String> {
    if path.extension().is_some_and(|ending| ending == "C") {
        return Some("cpp".to_owned());
    }
    let name = &languages.for_file(path)?.name;
    let asks_for_python2 = || first_line(path).strip_prefix("#!").is_some_and(|command| command.contains("python2"));
    Some(if name == "python" && asks_for_python2() { "python2".to_owned() } else { name.clone() })
}

fn first_line(path: &Path) -> String {
    let mut start = Vec::new();
    _ = files::open_regular(path).map(|(file, _)| file.take(200).read_to_end(&mut start));
    String::from_utf8_lossy(&start).lines().next().unwrap_or_default().to_owned()
}

/// A package's submission, which is skipped if it has no language.
pub fn submission(name: String, source: Source, language: Result<String, String>) -> Solution {
    let skip = language.as_ref().err().cloned();
    let source = Source { recipe: language.map_or(Recipe::Detect, Recipe::Language), ..source };
    Solution { name, source, skip, optional: true, ..Solution::default() }
}
