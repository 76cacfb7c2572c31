//! Filling in a language's commands.

use std::ffi::OsString;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use super::layout::BINARY;
use super::tools::Tool;
use super::{Builder, Sources};

const INCLUDE_FLAGS: [&str; 4] = ["-I", "-isystem", "-iquote", "-idirafter"];

impl Builder {
    /// `{source}` as a word of its own stands for all the `files`. `folder` is the build's folder.
    pub fn expand(
        &self,
        words: &[String],
        tool: Option<&Tool>,
        sources: &Sources,
        files: &[PathBuf],
        folder: &Path,
    ) -> Vec<OsString> {
        let values = [
            ("{source}", files.first().cloned().unwrap_or_default()),
            ("{binary}", folder.join(BINARY)),
            ("{folder}", folder.to_owned()),
            ("{class}", PathBuf::from(&sources.class)),
            ("{edition}", PathBuf::from(&sources.edition)),
            ("{root}", self.scope.root.to_owned()),
        ];
        let mut argv = Vec::from_iter(tool.map(|tool| OsString::from(&tool.path)));
        for word in &words[argv.len()..] {
            match word.as_str() {
                "{source}" => argv.extend(files.iter().map(OsString::from)),
                _ if word.contains('{') => argv.push(fill(word, &values)),
                _ => argv.push(self.anchored(word)),
            }
        }
        argv
    }

    /// Programs run in a folder of their own, so a word that names one of the project's files is
    /// made absolute.
    pub fn anchored(&self, word: &str) -> OsString {
        self.named_file(word).map_or_else(|| word.into(), OsString::from)
    }

    pub fn named_files(&self, words: &[String]) -> Vec<PathBuf> {
        words.iter().skip(1).filter_map(|word| self.named_file(word.trim_start_matches('@'))).collect()
    }

    pub fn named_file(&self, word: &str) -> Option<PathBuf> {
        let path = self.scope.root.join(word.trim_start_matches("{root}/"));
        (!word.starts_with('-') && word.contains(['.', '/', MAIN_SEPARATOR]) && path.is_file()).then_some(path)
    }

    /// The folders that a C compiler is told to search for headers.
    pub fn include_folders(&self, words: &[String]) -> Vec<PathBuf> {
        let (root, mut folders) = (&self.scope.root, Vec::new());
        for (index, word) in words.iter().enumerate() {
            let rest = INCLUDE_FLAGS.iter().find_map(|flag| word.strip_prefix(flag));
            let folder = match rest {
                Some("") => words.get(index + 1).map(String::as_str),
                joined => joined,
            };
            folders.extend(folder.map(|folder| root.join(fill(folder, &[("{root}", root.clone())]))));
        }
        folders
    }
}

fn fill(word: &str, values: &[(&str, PathBuf)]) -> OsString {
    for (name, value) in values {
        if let Some((before, after)) = word.split_once(name) {
            return OsString::from_iter([fill(before, values), value.into(), fill(after, values)]);
        }
    }
    word.into()
}
