//! Which files make up a program, and in which language.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::grader::{self, Part};
use super::program::BuildError;
use super::{java, package_options};
use crate::cache::fingerprint::{Digest, Fingerprint, Scope};
use crate::config::language::{Language, Languages, is_header, no_language};
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Decoding};
use crate::puzzle::{Grader, Recipe, Source};
use crate::text::escape;
use crate::text::names::is_kattis_name;
use crate::text::units::{MIB, show_size};

/// For all the files of one program together.
pub const SIZE_LIMIT: u64 = 64 * MIB;

/// Where changed copies of the sources go, inside a build.
pub const COPIES: &str = "source";

const USUAL_EDITION: &str = "2021";

pub struct Sources {
    pub origin: PathBuf,
    pub language: Arc<Language>,
    /// The class to run, for a language that needs one.
    pub class: String,
    /// Rust's.
    pub edition: String,
    pub features: BTreeSet<String>,
    /// Searched for headers, besides any that the language's command names.
    pub include_folders: Vec<PathBuf>,
    /// It is compiled as a contest's judge would: in a folder of its own, and in a clean environment.
    pub is_bundle: bool,
    /// The folder that the names below are relative to.
    folder: PathBuf,
    contents: BTreeMap<PathBuf, Vec<u8>>,
    /// Links that are kept as links, each with its target, because a build script may make or replace the target.
    links: BTreeMap<PathBuf, PathBuf>,
    /// The files that the contents came from, each with a digest of what was read.
    read: Vec<(PathBuf, String)>,
    /// The files that are given to the compiler.
    named: Vec<PathBuf>,
    form: Form,
    /// The user's file that each came from.
    origins: BTreeMap<PathBuf, PathBuf>,
    of_grader: BTreeSet<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    InPlace,
    /// The contents differ from what is on disk, so copies are compiled.
    Copied,
    /// The judge's own text. It is compiled from the project's folder, as a file in place is.
    Generated,
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// The result needs only the standard library.
fn converted_by_pyctd(python: &str) -> Language {
    Language {
        name: "ctd".to_owned(),
        compile: words(&["pyctd", "--convert", "{folder}/validator.py", "{source}"]),
        run: words(&[python, "-I", "-S", "{folder}/validator.py"]),
        compiles_in_isolation: true,
        ..Language::default()
    }
}

/// A package's program with `build` and `run` scripts, as a language.
fn scripts() -> Language {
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

/// The name of the program's file that this part links to, whether or not that file exists yet.
fn target_within_program(part: &Part) -> Option<PathBuf> {
    let target = files::tidied(&part.name.with_file_name("").join(part.path.read_link().ok()?));
    target.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)).then_some(target)
}

impl Sources {
    pub fn gather(source: &Source, languages: &Languages) -> Result<Self, BuildError> {
        let origin = source.path.clone();
        let folder = if origin.is_dir() { &origin } else { origin.parent().unwrap_or(&origin) }.to_owned();
        let mut own = grader::parts_at(&origin)?;
        own.retain(|part| {
            !source.build_options.has_kattis_names || !origin.is_dir() || part.name.iter().all(is_kattis_name)
        });
        let language = match &source.recipe {
            Recipe::Scripts => Some(Arc::new(scripts())),
            Recipe::Script(tool) => {
                let run = vec![tool.clone(), "{source}".to_owned()];
                Some(Arc::new(Language {
                    name: files::ending(&origin),
                    run,
                    compiles_in_isolation: true,
                    ..Language::default()
                }))
            }
            Recipe::Pyctd { python } => Some(Arc::new(converted_by_pyctd(python))),
            Recipe::Language(name) => languages.named(name).cloned(),
            _ => own.iter().find_map(|part| languages.for_file(&part.path)).cloned(),
        };
        let language =
            language.ok_or_else(|| BuildError::NotInstalled(escape::block(no_language(&origin).to_string())))?;
        let language = package_options::language(language, &source.build_options, &own, languages);

        let mut links = BTreeMap::new();
        if source.recipe == Recipe::Scripts {
            links.extend(own.iter().filter_map(|part| Some((part.name.clone(), target_within_program(part)?))));
            own.retain(|part| !links.contains_key(&part.name));
        }

        let mut added = Vec::new();
        if let Some(grader) = &source.grader {
            added = grader::parts_for(grader, &language, languages)?;
            if !added.is_empty() && !origin.is_dir() {
                own = grader::rename(own.remove(0), grader, &added, &language)?;
            }
        }
        let mut copied = !added.is_empty() || source.recipe == Recipe::Scripts;
        let of_grader = BTreeSet::from_iter(added.iter().map(|part| part.name.clone()));
        let mut origins = BTreeMap::new();
        let (mut contents, mut read, mut room) = (BTreeMap::new(), Vec::new(), SIZE_LIMIT);
        for Part { name, path } in own.into_iter().chain(added) {
            let bytes = files::read_bytes(&path, Decoding::Raw, SIZE_LIMIT)?;
            let filled = source.constants.fill(&bytes, room).ok_or_else(|| {
                Error::invalid(&origin, format!("its sources come to more than the limit of {}", show_size(SIZE_LIMIT)))
            })?;
            room -= filled.len() as u64;
            copied |= filled != bytes;
            origins.insert(name.clone(), path.clone());
            read.push((path, Digest::default().add(bytes).finish()));
            contents.insert(name, filled);
        }
        let mut class = String::new();
        if language.uses("{class}") {
            class = java::arrange(&mut contents, &mut origins, &of_grader, source.entry.as_deref())?;
            for (name, path, bytes) in java::helpers(&contents, &folder)? {
                origins.entry(name.clone()).or_insert(path.clone());
                read.push((path, Digest::default().add(&bytes).finish()));
                contents.entry(name).or_insert(java::without_mark(bytes));
            }
            copied = true;
        }
        let mut sources = Self {
            origin,
            language,
            class,
            edition: USUAL_EDITION.to_owned(),
            features: BTreeSet::new(),
            include_folders: Vec::new(),
            is_bundle: false,
            folder,
            contents,
            links,
            read,
            named: Vec::new(),
            form: if copied { Form::Copied } else { Form::InPlace },
            origins,
            of_grader,
        };
        sources.named =
            if source.recipe == Recipe::Scripts { vec!["run".into()] } else { sources.choose_named(source)? };
        Ok(sources)
    }

    /// The first file is the one to compile.
    pub fn generated(language: Language, files: &[(&str, &[u8])]) -> Self {
        Self {
            origin: PathBuf::new(),
            language: Arc::new(language),
            class: String::new(),
            edition: String::new(),
            features: BTreeSet::new(),
            include_folders: Vec::new(),
            is_bundle: false,
            folder: PathBuf::new(),
            contents: files.iter().map(|(name, text)| (name.into(), text.to_vec())).collect(),
            links: BTreeMap::new(),
            read: Vec::new(),
            named: vec![files[0].0.into()],
            form: Form::Generated,
            origins: BTreeMap::new(),
            of_grader: BTreeSet::new(),
        }
    }

    /// With `text` in place of the solution's only file, and none of the user's files beside it but the grader's.
    pub fn with_text(&self, language: Language, text: &[u8]) -> Self {
        let content = |(name, bytes): (&PathBuf, &Vec<u8>)| {
            (name.clone(), if self.of_grader.contains(name) { bytes.clone() } else { text.to_vec() })
        };
        let contents = self.contents.iter().map(content).collect();
        Self { contents, named: self.named.clone(), ..Self::generated(language, &[("", text)]) }
    }

    /// The solution's only file, as it is on disk.
    pub fn without_grader(&self) -> Self {
        let name = PathBuf::from(self.origin.file_name().unwrap_or_default());
        Self {
            origin: self.origin.clone(),
            language: Arc::clone(&self.language),
            folder: self.folder.clone(),
            named: vec![name],
            form: Form::InPlace,
            ..Self::generated(Language::default(), &[("", b"")])
        }
    }

    /// Each file by its name in the program, and where to find it as it was built. `build` is the build's folder.
    pub fn as_built(&self, build: &Path) -> Vec<(PathBuf, PathBuf)> {
        let place = |(name, origin): (&PathBuf, &PathBuf)| {
            (name.clone(), if self.are_copied() { build.join(COPIES).join(name) } else { origin.clone() })
        };
        self.origins.iter().map(place).collect()
    }

    /// The solution's own, without its grader's.
    pub fn own_files(&self) -> BTreeSet<&PathBuf> {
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

    fn choose_named(&self, source: &Source) -> Result<Vec<PathBuf>, BuildError> {
        let entry = source.entry.as_deref();
        let mut own: Vec<_> = self
            .contents
            .keys()
            .filter(|name| self.language.owns(name) || name.extension().is_some_and(|ending| ending == "C"))
            .cloned()
            .collect();
        if own.is_empty() {
            own = self.contents.keys().cloned().collect();
        }
        // A grader may take in the solution's text, rather than be linked with it.
        let is_included = |name: &PathBuf| {
            let line = format!("#include \"{}\"", name.display());
            self.of_grader
                .iter()
                .filter_map(|part| self.contents.get(part))
                .any(|text| memmem::find(text, line.as_bytes()).is_some())
        };
        own.retain(|name| !is_included(name));
        let (Some(usual), 2..) = (&self.language.entry, own.len()) else { return Ok(own) };
        let is_entry = |name: &&PathBuf| match entry {
            Some(entry) => name.as_os_str() == entry,
            None => {
                name.as_os_str() == usual.as_str()
                    || name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("main"))
            }
        };
        let (of_grader, of_solution): (Vec<_>, Vec<_>) = own.iter().partition(|name| self.of_grader.contains(*name));
        let by_name = |names: &[&PathBuf]| {
            names.iter().copied().filter(is_entry).min_by_key(|name| name.as_os_str() != usual.as_str()).cloned()
        };
        let only = |names: &[&PathBuf]| (names.len() == 1 && entry.is_none()).then(|| names[0].clone());
        let found = match source.grader.as_deref() {
            // What a Kattis package includes may be a library as well as a driver.
            Some(Grader::At { .. } | Grader::Files { .. }) if !of_grader.is_empty() => {
                let is_called_so =
                    |name: &&&PathBuf| name.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("grader"));
                by_name(&of_grader)
                    .or_else(|| of_grader.iter().find(is_called_so).map(|&name| name.clone()))
                    .or_else(|| only(&of_grader))
            }
            _ => by_name(&of_grader).or_else(|| by_name(&of_solution)).or_else(|| only(&of_solution)),
        };
        let missing = || {
            BuildError::Compile(format!(
                "a program of several files starts from {}, which is not there",
                entry.unwrap_or(usual)
            ))
        };
        Ok(vec![found.ok_or_else(missing)?])
    }

    pub fn form(&self) -> Form {
        self.form
    }

    pub fn are_copied(&self) -> bool {
        self.form == Form::Copied
    }

    /// The files for the compiler: relative to the copies, or to `root` so that messages are short.
    pub fn compiled(&self, root: &Path) -> Vec<PathBuf> {
        let place = |name: &PathBuf| {
            if self.form != Form::InPlace {
                name.clone()
            } else {
                files::below(&self.folder.join(name), root).to_owned()
            }
        };
        let not_a_flag = |path: PathBuf| {
            if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path) } else { path }
        };
        self.named.iter().map(place).map(not_a_flag).collect()
    }

    /// The same wherever the files are.
    pub fn digest(&self) -> String {
        let mut digest = Digest::default();
        digest.add_value((&self.named, &self.class, &self.edition, &self.features, &self.links));
        for (name, bytes) in &self.contents {
            digest.add_value(name).add(bytes);
        }
        digest.finish()
    }

    /// Takes in the files themselves, so that a later change to one is seen.
    pub fn add_to(&self, fingerprint: &mut Fingerprint, scope: &Scope) {
        for (path, digest) in &self.read {
            fingerprint.add_file(path, scope);
            // It was saved again in the moment since it was read.
            if !fs::read(path).is_ok_and(|now| Digest::default().add(now).finish() == *digest) {
                fingerprint.mark_partial();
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

    /// The source files and headers beside the program's own. Links are left out: one could lead anywhere.
    pub fn neighbours(&self) -> Vec<PathBuf> {
        files::entries(&self.folder)
            .unwrap_or_default()
            .into_iter()
            .filter(|path| self.is_code(path) && !path.is_symlink())
            .collect()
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
