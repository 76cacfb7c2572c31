//! Where the compiler finds headers. The compiler itself is asked, because flags, variables and wrappers all matter.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::build::{BuildError, Compilation};
use crate::files;
use crate::process::Runner;

/// A contest site is assumed to have the libraries in these folders, even if a flag must name them.
const SYSTEM_FOLDERS: [&str; 2] = ["/usr/include", "/usr/lib"];

/// Compilers search this folder by default, but only the user puts headers there.
const LOCAL_FOLDER: &str = "/usr/local/include";

pub struct HeaderSearch {
    /// The folders, in the order in which they are searched.
    folders: Vec<SearchFolder>,
    /// For each file and line, the names in its `#include` after macros were expanded.
    names: HashMap<(PathBuf, usize), HashSet<String>>,
}

struct SearchFolder {
    path: PathBuf,
    is_only_for_quotes: bool,
    is_own: bool,
}

impl HeaderSearch {
    pub fn ask(runner: &mut Runner, compilation: &Compilation) -> Result<Self, BuildError> {
        let root = &compilation.builder.scope.root;
        let (text, messages) = compilation.preprocess(runner, &["-v", "-dI"])?;
        // With `-nostdinc`, only the folders that were added to the compiler's defaults are listed.
        let added = folders_in(&compilation.preprocess(runner, &["-v", "-nostdinc"])?.1, root);
        let folder = |(path, is_only_for_quotes): (PathBuf, bool)| {
            let was_added = added.iter().any(|(other, _)| *other == path);
            let is_own = was_added && !is_system_folder(&path) || path == Path::new(LOCAL_FOLDER);
            SearchFolder { path, is_only_for_quotes, is_own }
        };
        let folders = folders_in(&messages, root).into_iter().map(folder).collect();
        Ok(Self { folders, names: included_names(&text, root) })
    }

    /// The user's own header that `#include name` finds from `folder`. `name` includes its quotes or brackets.
    pub fn own_header(&self, name: &str, folder: &Path) -> Option<PathBuf> {
        let quoted = name.strip_prefix('"').and_then(|name| name.strip_suffix('"'));
        let name = quoted.or_else(|| name.strip_prefix('<')?.strip_suffix('>'))?;
        let beside = (quoted.is_some() || Path::new(name).is_absolute()).then(|| (folder.join(name), true));
        let searched = self.folders.iter().filter(|folder| quoted.is_some() || !folder.is_only_for_quotes);
        let mut candidates = beside.into_iter().chain(searched.map(|folder| (folder.path.join(name), folder.is_own)));
        candidates.find(|(path, _)| path.is_file()).and_then(|(path, is_own)| is_own.then_some(path))
    }

    /// The name in the `#include` on these lines of `file`, if the compiler reached it and it was always the same.
    pub fn expanded_name(&self, file: &Path, lines: Range<usize>) -> Option<&str> {
        let file = files::resolved(file);
        let names = lines.into_iter().find_map(|line| self.names.get(&(file.clone(), line)))?;
        names.iter().next().filter(|_| names.len() == 1).map(String::as_str)
    }

    /// Whether a file is among the compiler's own headers or those of the system.
    pub fn is_installed(&self, file: &Path) -> bool {
        let file = files::resolved(file);
        let holders = self.folders.iter().filter(|folder| file.starts_with(&folder.path));
        holders.max_by_key(|folder| folder.path.as_os_str().len()).is_some_and(|folder| !folder.is_own)
    }
}

pub fn is_system_folder(folder: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|system| folder.starts_with(system))
}

/// The folders that `-v` lists, and whether each is only for names in quotes.
fn folders_in(messages: &str, root: &Path) -> Vec<(PathBuf, bool)> {
    let list = messages.lines().skip_while(|line| !line.starts_with("#include \"...\""));
    let (mut folders, mut is_only_for_quotes) = (Vec::new(), true);
    for line in list.take_while(|line| !line.starts_with("End of search list")) {
        is_only_for_quotes &= !line.starts_with("#include <...>");
        let folder = line.strip_prefix(' ').map(|folder| folder.trim_end_matches(" (framework directory)"));
        folders.extend(folder.map(|folder| (files::resolved(&root.join(folder)), is_only_for_quotes)));
    }
    folders
}

/// Reads the output of `-E -dI`, which has each `#include` that was reached, and lines such as `# 7 "a.h"` that say
/// where the next line comes from.
fn included_names(text: &str, root: &Path) -> HashMap<(PathBuf, usize), HashSet<String>> {
    let (mut names, mut file, mut number) = (HashMap::<_, HashSet<_>>::new(), "", 0);
    for line in text.lines() {
        let marker = line.strip_prefix("# ").and_then(|rest| {
            let (number, rest) = rest.split_once(" \"")?;
            Some((rest.rsplit_once('"')?.0, number.parse().ok()?))
        });
        if let Some(position) = marker {
            (file, number) = position;
            continue;
        }
        if let Some(name) = line.strip_prefix("#include ") {
            let path = files::resolved(&root.join(file.replace("\\\\", "\\").replace("\\\"", "\"")));
            names.entry((path, number)).or_default().insert(name.trim_end_matches(" /* clang -E -dI */").to_owned());
        }
        number += 1;
    }
    names
}
