//! The files of one program, read into memory.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::layout::COPIES;
use crate::cache::{Digest, Fingerprint, Scope};
use crate::config::{Language, is_header};
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::text::{MIB, escape};

/// The limit for all the files of one program together.
pub const SIZE_LIMIT: u64 = 64 * MIB;

#[derive(Default)]
pub struct Sources {
    pub origin: PathBuf,
    pub language: Arc<Language>,
    /// The class to run, for a language that needs one.
    pub class: String,
    /// The Rust edition.
    pub edition: String,
    pub features: BTreeSet<String>,
    /// Folders to search for headers, besides any that the language's command names.
    pub include_folders: Vec<PathBuf>,
    /// Folders of shared code that the compiler or interpreter may read in the sandbox.
    pub libraries: Vec<PathBuf>,
    /// The program is compiled as a contest's judge would: in a folder of its own, and in a clean environment.
    pub is_bundle: bool,
    /// The folder that the names below are relative to.
    pub(super) folder: PathBuf,
    pub(super) contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Links that are kept as links, each with its target, because a build script may make or replace the target.
    pub(super) links: BTreeMap<PathBuf, PathBuf>,
    /// The files that the contents came from, each with a digest of what was read.
    pub(super) read: Vec<(PathBuf, String)>,
    /// The files that are given to the compiler.
    pub(super) named: Vec<PathBuf>,
    pub(super) form: Form,
    /// The user's file that each name came from.
    pub(super) origins: BTreeMap<PathBuf, PathBuf>,
    pub(super) of_grader: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Form {
    #[default]
    InPlace,
    /// The contents differ from what is on disk, so copies are compiled.
    Copied,
    /// The judge's own text. It is compiled from the project's folder, as a file in place is.
    Generated,
}

impl Sources {
    /// The first file is the one to compile.
    pub fn generated(language: Language, files: &[(&str, &[u8])]) -> Self {
        Self {
            language: Arc::new(language),
            contents: files.iter().map(|(name, text)| (name.into(), text.to_vec())).collect(),
            named: vec![files[0].0.into()],
            form: Form::Generated,
            ..Self::default()
        }
    }

    /// The same program with `text` in place of the solution's only file. Only the grader's files are beside it.
    pub fn with_text(&self, language: Language, text: &[u8]) -> Self {
        let content = |(name, bytes): (&PathBuf, &Vec<u8>)| {
            (name.clone(), if self.of_grader.contains(name) { bytes.clone() } else { text.to_vec() })
        };
        let contents = self.contents.iter().map(content).collect();
        Self { contents, named: self.named.clone(), ..Self::generated(language, &[("", text)]) }
    }

    /// Changes the text of the file that is compiled. The program is then built from copies.
    pub fn edit(&mut self, change: impl FnOnce(&mut Vec<u8>)) {
        if let Some(content) = self.named.first().and_then(|name| self.contents.get_mut(name)) {
            change(content);
            self.form = Form::Copied;
        }
    }

    /// The solution's only file, as it is on disk.
    pub fn without_grader(&self) -> Self {
        let named = vec![self.origin.file_name().unwrap_or_default().into()];
        let (origin, language, folder) = (self.origin.clone(), Arc::clone(&self.language), self.folder.clone());
        Self { origin, language, folder, named, ..Self::default() }
    }

    /// Each file by its name in the program, and where to find it as it was built. `build` is the build's folder.
    pub fn as_built(&self, build: &Path) -> Vec<(PathBuf, PathBuf)> {
        let locate = |(name, origin): (&PathBuf, &PathBuf)| {
            (name.clone(), if self.are_copied() { build.join(COPIES).join(name) } else { origin.clone() })
        };
        self.origins.iter().map(locate).collect()
    }

    /// The solution's files, without the grader's.
    pub fn own_files(&self) -> HashSet<&PathBuf> {
        self.origins.iter().filter(|(name, _)| !self.of_grader.contains(*name)).map(|(_, path)| path).collect()
    }

    /// Where a solution's own headers are, if it is compiled as a copy beside its grader.
    pub fn folder_left_behind(&self) -> Option<&Path> {
        (self.form == Form::Copied && !self.of_grader.is_empty()).then_some(&self.folder)
    }

    /// The name and the text of the file that is compiled, if there is just one.
    pub fn only_compiled(&self) -> Option<(PathBuf, &[u8])> {
        let [name] = &self.named[..] else { return None };
        Some((name.clone(), self.contents.get(name)?))
    }

    /// The program's file `other`, or the file on disk, in the folder of the file `name`.
    pub fn beside(&self, name: &Path, other: &str) -> Option<Vec<u8>> {
        let other = name.with_file_name(other);
        let on_disk = || fs::read(self.folder.join(&other)).ok().filter(|_| self.form == Form::InPlace);
        self.contents.get(&other).cloned().or_else(on_disk)
    }

    /// For a message about the copies: each one's name, and the path of the user's own file.
    pub fn originals(&self) -> Vec<(PathBuf, PathBuf)> {
        if self.form == Form::Copied { self.origins.clone().into_iter().collect() } else { Vec::new() }
    }

    pub fn are_copied(&self) -> bool {
        self.form == Form::Copied
    }

    /// The files for the compiler: relative to the copies, or to `root` so that messages are short.
    pub fn compiled(&self, root: &Path) -> Vec<PathBuf> {
        let locate = |name: &PathBuf| match self.form {
            Form::InPlace => files::below(&self.folder.join(name), root).to_owned(),
            Form::Copied | Form::Generated => name.clone(),
        };
        let not_a_flag = |path: PathBuf| {
            if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path) } else { path }
        };
        self.named.iter().map(locate).map(not_a_flag).collect()
    }

    /// Adds the contents, which are the same in any copy of the project, and the files, so that a later edit is seen.
    pub fn add_to(&self, fingerprint: &mut Fingerprint, scope: &Scope) {
        fingerprint.add_named_term("the list of files to compile", (&self.named, &self.links));
        fingerprint.add_named_term("the main class", &self.class);
        fingerprint.add_named_term("the edition or a feature in Cargo.toml", (&self.edition, &self.features));
        for (name, bytes) in &self.contents {
            let path = files::below(self.origins.get(name).unwrap_or(name), &scope.root);
            fingerprint.add_named_term(escape::path(path), (name, bytes));
        }
        for (path, digest) in &self.read {
            fingerprint.add_file(path, scope);
            if !fs::read(path).is_ok_and(|now| Digest::default().add(now).finish() == *digest) {
                fingerprint.mark_partial(&format!("{} was saved again just after it was read", path.display()));
            }
        }
    }

    pub fn on_disk(&self) -> Vec<PathBuf> {
        self.read.iter().map(|(path, _)| path.clone()).collect()
    }

    pub fn texts(&self) -> impl Iterator<Item = &[u8]> {
        self.contents.values().map(Vec::as_slice)
    }

    pub fn write_copies(&self, folder: &Path) -> Result<()> {
        for (name, bytes) in &self.contents {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| fs::write(&path, bytes))
                .file("write", &path)?;
            // Archives lose the permissions of scripts.
            if bytes.starts_with(b"#!")
                || name == Path::new("build")
                || fs::metadata(self.folder.join(name)).is_ok_and(|status| files::is_executable(&status))
            {
                files::make_executable(&path).file("write", &path)?;
            }
        }
        for (name, target) in &self.links {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap_or(folder))
                .and_then(|()| files::make_link(&folder.join(target), &path))
                .file("write", &path)?;
        }
        Ok(())
    }

    /// The parts of the project that a sandboxed compiler or interpreter may read. They include the code beside the
    /// program, except links, which could lead anywhere.
    pub fn readable(&self) -> Vec<PathBuf> {
        let mut readable = files::entries(&self.folder).unwrap_or_default();
        readable.retain(|path| self.is_code(path) && !path.is_symlink());
        readable.extend(self.on_disk().into_iter().filter(|path| path.is_symlink()));
        [readable, self.libraries.clone(), vec![self.origin.clone()]].concat()
    }

    fn is_code(&self, path: &Path) -> bool {
        self.language.owns(path) || is_header(path)
    }

    /// The judge reads sources for a sandboxed program, so a link among them must lead only to
    /// more of the project's code.
    pub fn check_links(&self, root: &Path) -> Result<()> {
        for path in self.on_disk().iter().filter(|path| path.ancestors().any(Path::is_symlink)) {
            let target = files::real(path).file("read", path)?;
            if !target.starts_with(root) || !self.is_code(&target) {
                return Err(Error::invalid(path, "the sandbox follows a link only to source code within the project"));
            }
        }
        Ok(())
    }
}
