//! The table of languages: the built-in ones, changed or extended by judge.toml.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;

use super::ConfigError;
use super::language::{Language, LanguageTable};
use crate::error::Error;
use crate::files;

/// File endings of languages that are not built in. Such a solution is reported, not silently ignored.
const OTHER_LANGUAGES: &[(&str, &str)] = &[
    ("adb", "Ada"),
    ("bash", "Bash"),
    ("cl", "Common Lisp"),
    ("cob", "COBOL"),
    ("cr", "Crystal"),
    ("cs", "C#"),
    ("d", "D"),
    ("dart", "Dart"),
    ("erl", "Erlang"),
    ("ex", "Elixir"),
    ("f90", "Fortran"),
    ("fs", "F#"),
    ("hs", "Haskell"),
    ("jl", "Julia"),
    ("lisp", "Common Lisp"),
    ("lua", "Lua"),
    ("m", "Objective-C"),
    ("ml", "OCaml"),
    ("nim", "Nim"),
    ("pas", "Pascal"),
    ("php", "PHP"),
    ("pl", "Perl or Prolog"),
    ("pm", "Perl"),
    ("rb", "Ruby"),
    ("rkt", "Racket"),
    ("scala", "Scala"),
    ("sh", "Bash"),
    ("swift", "Swift"),
    ("ts", "TypeScript"),
    ("vb", "Visual Basic"),
    ("zig", "Zig"),
];

/// If languages share a file ending, the first wins. Those whose `extensions` judge.toml sets come first, then the
/// others that it changes.
#[derive(Clone)]
pub struct Languages(Vec<Arc<Language>>);

impl Languages {
    pub fn built_in() -> Self {
        Self::built_in_for(std::env::consts::OS)
    }

    fn built_in_for(system: &str) -> Self {
        let differences = match system {
            "windows" => Some(include_str!("languages.windows.toml")),
            "macos" => Some(include_str!("languages.macos.toml")),
            _ => None,
        };
        let mut languages = Self(Vec::new());
        for text in [include_str!("languages.toml")].into_iter().chain(differences) {
            let table = toml::from_str(text).expect("the built-in languages parse");
            languages = languages.changed(table).expect("the built-in languages are valid");
        }
        for language in languages.0.iter_mut().map(Arc::make_mut) {
            language.has_own_commands = false;
            language.allocation_failures = allocation_failures(&language.name);
            language.compiles_in_isolation =
                ["python", "pypy", "java", "kotlin", "javascript"].contains(&language.name.as_str());
        }
        languages
    }

    pub(super) fn changed(mut self, table: BTreeMap<Spanned<String>, LanguageTable>) -> Result<Self, ConfigError> {
        let (with_endings, others): (Vec<_>, Vec<_>) =
            table.into_iter().partition(|(_, changes)| changes.extensions.is_some());
        for (name, changes) in others.into_iter().chain(with_endings) {
            let known = self.0.iter().position(|language| language.name == *name.get_ref());
            let mut language = known.map(|index| Arc::unwrap_or_clone(self.0.remove(index))).unwrap_or_default();
            // A project that sets PyPy up in full may have it somewhere that the built-in check does not look.
            if name.get_ref() == "pypy" && changes.run.is_some() {
                language.compile.clear();
            }
            language.apply(changes)?;
            if known.is_none() && language.extensions.is_empty() || language.run.is_empty() {
                let names = self.0.iter().map(|language| language.name.as_str());
                let fault = ConfigError::new(name.span(), "a language needs `extensions`, and `compile` or `run`");
                return Err(fault.suggest(name.get_ref(), names));
            }
            language.name = name.into_inner();
            self.0.insert(0, Arc::new(language));
        }
        Ok(self)
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.name == name)
    }

    /// The usual file ending of the language that has this name, or this file ending.
    pub fn ending_for(&self, name: &str) -> Result<String, Error> {
        let name = name.trim_start_matches('.').to_lowercase();
        let ending = match (self.named(&name), self.for_file(format!("main.{name}").as_ref())) {
            (_, Some(_)) if name != "c++" => Some(&name),
            (language, by_ending) => language.or(by_ending).and_then(|language| language.extensions.first()),
        };
        ending.cloned().ok_or_else(|| {
            let mut names = Vec::from_iter(self.0.iter().map(|language| language.name.as_str()));
            names.sort_unstable();
            Error::message(format!("there is no language `{name}`; the choices are {}", names.join(", ")))
        })
    }

    pub fn for_file(&self, file: &Path) -> Option<&Arc<Language>> {
        self.0.iter().find(|language| language.owns(file))
    }

    /// The name of the file's language, if that language is known but not set up.
    pub fn missing_for(&self, file: &Path) -> Option<&'static str> {
        let ending = files::ending(file);
        OTHER_LANGUAGES
            .iter()
            .find(|(other, _)| *other == ending && self.for_file(file).is_none())
            .map(|(_, name)| *name)
    }
}

fn allocation_failures(language: &str) -> &'static [&'static [&'static str]] {
    const TRACEBACK: &str = "Traceback (most recent call last)";
    match language {
        "rust" => &[&["memory allocation of ", " bytes failed"]],
        "cpp" => &[&["after throwing an instance of 'std::bad_alloc'"], &["uncaught exception of type std::bad_alloc"]],
        "python" | "python2" | "pypy" => &[&[TRACEBACK, "\nMemoryError"], &[TRACEBACK, "._ArrayMemoryError: "]],
        "java" | "kotlin" => &[&["java.lang.OutOfMemoryError: "], &["java.lang.OutOfMemoryError thrown from"]],
        "go" => &[&["runtime: out of memory"]],
        "javascript" => &[&["FATAL ERROR: ", "heap out of memory"], &["\nRangeError: Array buffer allocation failed"]],
        _ => &[],
    }
}

pub fn no_language(file: &Path) -> Error {
    Error::invalid(file, "no language has this file ending; a [language.NAME] table in judge.toml adds one")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_system_changes_only_the_flags_that_it_cannot_take() {
        let [linux, macos, windows] = ["linux", "macos", "windows"]
            .map(|system| Arc::clone(Languages::built_in_for(system).named("cpp").unwrap()));
        assert!(linux.compile == macos.compile && linux.compile == windows.compile);
        assert!(macos.static_flags.is_empty() && windows.static_flags == ["-static"]);
        assert!(linux.reports_crashes() && macos.reports_crashes() && !windows.reports_crashes());
    }
}
