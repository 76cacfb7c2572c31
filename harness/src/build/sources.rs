//! Which files make up a program, and in which language.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::{Failure, dependencies, java};
use crate::config::language::{Family, Language, Languages, no_language};
use crate::files::{self, Fingerprint};
use crate::model::comparison::Decoding;
use crate::model::error::{Context, Error, Result};
use crate::model::puzzle::{Recipe, Source};
use crate::model::units::MIB;
use crate::{sys, text};

pub const SIZE_LIMIT: u64 = 64 * MIB;

/// Where changed copies of the sources go, inside a build.
pub const STAGE: &str = "source";

const HEADERS: [&str; 6] = ["h", "hh", "hpp", "hxx", "inc", "tcc"];

pub struct Sources {
    pub origin: PathBuf,
    pub language: Arc<Language>,
    /// The class to run, for a language that needs one.
    pub class: String,
    /// The folder that the names below are relative to.
    folder: PathBuf,
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// The files that are given to the compiler.
    named: Vec<PathBuf>,
    /// The contents differ from what is on disk, so copies are compiled.
    staged: bool,
}

/// A package's program with `build` and `run` scripts, as a language.
fn scripts() -> Language {
    let words = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let build = "if [ -f build ]; then ./build || exit; fi; [ -f run ] || { echo there is no run script; exit 1; }";
    Language {
        name: "scripts".to_owned(),
        entry: Some("run".to_owned()),
        compile: words(&["sh", "-c", build]),
        // Through a shell, which also runs a script that has no `#!` line.
        run: words(&["sh", "-c", "exec \"$0\" \"$@\"", "{source}"]),
        ..Language::default()
    }
}

impl Sources {
    pub fn gather(source: &Source, languages: &Languages) -> Result<Self, Failure> {
        let origin = source.path.clone();
        let (folder, paths) = if origin.is_dir() {
            (origin.clone(), files::walk_sorted(&origin)?)
        } else {
            (origin.parent().unwrap_or(&origin).to_owned(), vec![origin.clone()])
        };
        let language = match &source.recipe {
            Recipe::Scripts => Some(Arc::new(scripts())),
            Recipe::Language(name) => languages.named(name).cloned(),
            _ => paths.iter().find_map(|path| languages.for_file(path)).cloned(),
        };
        let language = language.ok_or_else(|| no_language(&origin))?;

        let mut contents = read_all(&folder, &paths)?;
        let included = [language.name.as_str(), "default"]
            .iter()
            .find_map(|name| source.includes.iter().find(|(language, _)| language == name));
        if let Some((_, overlay)) = included {
            contents.extend(read_all(overlay, &files::walk_sorted(overlay)?)?);
        }
        let mut staged = included.is_some() || source.recipe == Recipe::Scripts;
        for bytes in contents.values_mut() {
            staged |= substitute(bytes, &source.constants);
        }
        let mut class = String::new();
        if language.uses("{class}") {
            class = java::arrange(&mut contents, source.entry.as_deref());
            staged = true;
        }
        let mut sources = Self { origin, language, class, folder, contents, named: Vec::new(), staged };
        sources.named = if source.recipe == Recipe::Scripts {
            vec!["run".into()]
        } else {
            sources.choose_named(source.entry.as_deref())?
        };
        Ok(sources)
    }

    fn choose_named(&self, entry: Option<&str>) -> Result<Vec<PathBuf>, Failure> {
        let mut own: Vec<_> = self
            .contents
            .keys()
            .filter(|name| self.language.owns(name) || name.extension().is_some_and(|ending| ending == "C"))
            .cloned()
            .collect();
        if own.is_empty() {
            own = self.contents.keys().cloned().collect();
        }
        let (Some(usual), 2..) = (&self.language.entry, own.len()) else { return Ok(own) };
        let is_entry = |name: &&PathBuf| match entry {
            Some(entry) => name.as_os_str() == entry,
            None => {
                name.as_os_str() == usual.as_str()
                    || name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
            }
        };
        let found = own.iter().filter(is_entry).min_by_key(|name| name.as_os_str() != usual.as_str());
        let missing = || {
            Failure::Compile(format!(
                "a program of several files starts from {}, which is not there",
                entry.unwrap_or(usual)
            ))
        };
        Ok(vec![found.ok_or_else(missing)?.clone()])
    }

    pub fn is_staged(&self) -> bool {
        self.staged
    }

    /// The files for the compiler: relative to the stage, or to `root` so that messages are short.
    pub fn compiled(&self, root: &Path) -> Vec<PathBuf> {
        let place = |name: &PathBuf| {
            if self.staged { name.clone() } else { files::below(&self.folder.join(name), root).to_owned() }
        };
        let not_a_flag = |path: PathBuf| {
            if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path) } else { path }
        };
        self.named.iter().map(place).map(not_a_flag).collect()
    }

    /// Whether the compiler itself says all that it read.
    pub fn compiler_lists_dependencies(&self) -> bool {
        Family::of(&self.language.compile) != Family::Other && self.named.len() == 1
    }

    pub fn fingerprint(&self, mut key: Fingerprint, root: &Path) -> Result<String> {
        key.add_value((self.compiled(root), &self.class));
        for (name, bytes) in &self.contents {
            key.add_value(name).add(bytes);
        }
        if !self.compiler_lists_dependencies() && !self.staged {
            for path in dependencies::mentioned(self.on_disk().collect(), &self.language) {
                key.add_value(files::below(&path, root)).add_path(&path)?;
            }
        }
        Ok(key.finish())
    }

    pub fn on_disk(&self) -> impl Iterator<Item = PathBuf> {
        self.contents.keys().map(|name| self.folder.join(name))
    }

    /// Whether a compiler that read the files just now saw what was fingerprinted.
    pub fn are_unchanged(&self) -> bool {
        self.staged
            || self
                .on_disk()
                .zip(self.contents.values())
                .all(|(path, bytes)| fs::read(path).is_ok_and(|now| now == *bytes))
    }

    pub fn write_stage(&self, stage: &Path) -> Result<()> {
        for (name, bytes) in &self.contents {
            let path = stage.join(name);
            fs::create_dir_all(path.parent().unwrap_or(stage))
                .and_then(|()| fs::write(&path, bytes))
                .file("write", &path)?;
            // Archives lose the permissions of scripts.
            if bytes.starts_with(b"#!")
                || name == Path::new("build")
                || fs::metadata(self.folder.join(name)).is_ok_and(|status| sys::is_executable(&status))
            {
                sys::make_executable(&path).file("write", &path)?;
            }
        }
        Ok(())
    }

    /// The source files and headers beside the program's own. Links are left out: one could lead anywhere.
    pub fn neighbours(&self) -> Vec<PathBuf> {
        files::entries(&self.folder)
            .unwrap_or_default()
            .into_iter()
            .filter(|path| self.is_code(path) && !path.is_symlink())
            .collect()
    }

    fn is_code(&self, path: &Path) -> bool {
        self.language.owns(path) || HEADERS.contains(&files::ending(path).as_str())
    }

    /// The judge reads sources for a sandboxed program, so a link among them must lead only to
    /// more of the project's code.
    pub fn check_links(&self, root: &Path) -> Result<()> {
        let paths = if self.origin.is_dir() { files::walk_sorted(&self.origin)? } else { vec![self.origin.clone()] };
        for path in paths.iter().filter(|path| path.ancestors().any(Path::is_symlink)) {
            let target = path.canonicalize().file("read", path)?;
            if !target.starts_with(root) || !self.is_code(&target) {
                return Err(Error::invalid(path, "the sandbox follows a link only to source code within the project"));
            }
        }
        Ok(())
    }
}

fn read_all(folder: &Path, paths: &[PathBuf]) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
    paths
        .iter()
        .map(|path| Ok((files::below(path, folder).to_owned(), text::read_bytes(path, Decoding::Raw, SIZE_LIMIT)?)))
        .collect()
}

/// Whether anything was replaced.
fn substitute(bytes: &mut Vec<u8>, constants: &[(String, String)]) -> bool {
    let mut changed = false;
    for (name, value) in constants {
        for at in memmem::find_iter(bytes, name).collect::<Vec<_>>().into_iter().rev() {
            bytes.splice(at..at + name.len(), value.bytes());
            changed = true;
        }
    }
    changed
}
