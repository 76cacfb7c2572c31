//! What a build depends on besides its own source.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::sources::SIZE_LIMIT;
use crate::config::language::Language;
use crate::files::{self, Fingerprint};
use crate::model::comparison::Decoding;
use crate::{sys, text};

/// Files and variables, each with its state at the time of a build.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Dependencies {
    /// Relative to the root where they are below it. `None` is a file that must not appear.
    files: Vec<(PathBuf, Option<String>)>,
    variables: Vec<(String, Option<String>)>,
}

/// Installed headers are many and seldom change, so they are not read.
fn is_installed(path: &Path) -> bool {
    ["/usr/include", "/usr/lib", "/usr/local/include"].iter().any(|folder| path.starts_with(folder))
}

fn state(path: &Path) -> Option<String> {
    if is_installed(path) { sys::stamp(path) } else { Some(Fingerprint::default().add_path(path).ok()?.finish()) }
}

fn read_text(path: &Path) -> String {
    String::from_utf8_lossy(&text::read_bytes(path, Decoding::Raw, SIZE_LIMIT).unwrap_or_default()).into_owned()
}

impl Dependencies {
    /// Reads the Makefile that a compiler wrote, in which each file read has a rule of its own.
    /// `None` if it names a file that cannot be found, since then a change could be missed.
    pub fn from_makefile(makefile: &str, sources: &[PathBuf], root: &Path, staged: bool) -> Option<Self> {
        let rules = makefile.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.strip_suffix(':'));
        let mut listed: BTreeSet<_> =
            rules.map(|name| PathBuf::from(name.replace("\\ ", " ").replace("\\#", "#").replace("$$", "$"))).collect();
        listed.extend(sources.iter().cloned());
        listed.retain(|path| !staged || path.is_absolute());
        // A copy of the project shares this build, and must check its own files.
        let listed: BTreeSet<_> = listed.iter().map(|path| files::below(path, root).to_owned()).collect();
        let mut files = listed
            .iter()
            .map(|path| Some((path.clone(), Some(state(&root.join(path))?))))
            .collect::<Option<Vec<_>>>()?;

        // A header that appears beside its includer would hide another, or satisfy `__has_include`.
        for path in listed.iter().filter(|path| !is_installed(path)) {
            let text = read_text(&root.join(path));
            let names = text
                .lines()
                .filter(|line| line.contains("include"))
                .flat_map(|line| line.split(['"', '<', '>']).skip(1).step_by(2));
            let places = names.flat_map(|name| [path.with_file_name(name), PathBuf::from(name)]);
            files.extend(places.filter(|place| !root.join(place).exists()).map(|place| (place, None)));
        }
        let variables = makefile.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
        Some(Self { files, variables: variables.map(|name| (name.to_owned(), std::env::var(name).ok())).collect() })
    }

    pub fn are_current(&self, root: &Path) -> bool {
        self.files.iter().all(|(path, then)| state(&root.join(path)) == *then)
            && self.variables.iter().all(|(name, then)| std::env::var(name).ok() == *then)
    }

    /// Whether any was saved while the compiler ran, which may then have read the older content.
    pub fn changed_since(&self, start: SystemTime, root: &Path) -> bool {
        let during = start..=SystemTime::now();
        self.files.iter().any(|(path, _)| {
            fs::metadata(root.join(path)).is_ok_and(|status| during.contains(&sys::changed_at(&status)))
        })
    }
}

/// For a language whose compiler does not say what it read: the files that `sources` seem to
/// refer to, by a quoted path or by a neighbour's name. Too many is safe.
pub fn mentioned(sources: Vec<PathBuf>, language: &Language) -> BTreeSet<PathBuf> {
    let mut found: BTreeSet<_> = sources.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let own = found.clone();
    let mut pending = sources;
    while let Some(path) = pending.pop() {
        let text = read_text(&path);
        let folder = path.parent().unwrap_or(&path);
        let words: HashSet<_> = text.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let is_mentioned =
            |path: &PathBuf| path.file_stem().and_then(|stem| stem.to_str()).is_some_and(|stem| words.contains(stem));
        let neighbours = |folder: &Path| files::entries(folder).unwrap_or_default().into_iter().filter(is_mentioned);
        let modules = |path: PathBuf| if path.is_dir() { files::walk(&path).flatten().collect() } else { vec![path] };

        let quoted = text.lines().flat_map(|line| line.split(['"', '\''])).map(str::trim);
        let quoted = quoted.filter(|name| name.len() < 200 && name.contains(['.', '/']) && !name.starts_with('/'));
        let (folders, named): (Vec<_>, Vec<_>) =
            quoted.collect::<BTreeSet<_>>().into_iter().map(|name| folder.join(name)).partition(|path| path.is_dir());
        let searched = [folder].into_iter().chain(folders.iter().map(PathBuf::as_path));
        let imported = searched.flat_map(neighbours).flat_map(modules).filter(|path| language.owns(path));
        for path in
            named.into_iter().chain(imported).filter(|path| path.is_file()).filter_map(|path| path.canonicalize().ok())
        {
            if found.insert(path.clone()) {
                pending.push(path);
            }
        }
    }
    &found - &own
}
