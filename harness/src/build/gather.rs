//! Finding the files that make up a program, and their language.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use memchr::memmem;

use super::grader::{self, ProgramFile};
use super::sources::{Form, SIZE_LIMIT, Sources};
use super::{BuildError, java, package_options};
use crate::cache::Digest;
use crate::config::{Language, Languages, no_language};
use crate::error::Error;
use crate::files::{self, Decoding};
use crate::puzzle::{Grader, Recipe, Source};
use crate::text::{escape, is_kattis_name, show_size};

const DEFAULT_EDITION: &str = "2021";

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
                let (name, run) = (files::ending(&origin), words(&[tool, "{source}"]));
                Some(Arc::new(Language { name, run, compiles_in_isolation: true, ..Language::default() }))
            }
            Recipe::Pyctd { python } => Some(Arc::new(converted_by_pyctd(python))),
            Recipe::Language(name) => languages.named(name).cloned(),
            _ => own.iter().find_map(|part| languages.for_file(&part.path)).cloned(),
        };
        let language =
            language.ok_or_else(|| BuildError::NotInstalled(escape::block(no_language(&origin).to_string())))?;
        let language = package_options::language(language, &source.build_options, &own, languages);

        let mut sources = Self { origin, language, folder, edition: DEFAULT_EDITION.to_owned(), ..Self::default() };
        let Self { origin, language, folder, class, contents, links, read, origins, of_grader, .. } = &mut sources;
        if source.recipe == Recipe::Scripts {
            links.extend(own.iter().filter_map(|part| Some((part.name.clone(), target_within_program(part)?))));
            own.retain(|part| !links.contains_key(&part.name));
        }

        let mut added = Vec::new();
        if let Some(grader) = &source.grader {
            added = grader::parts_for(grader, language, languages)?;
            if !added.is_empty() && !origin.is_dir() {
                own = grader::rename(own.remove(0), grader, &added, language)?;
            }
        }
        let mut copied = !added.is_empty() || source.recipe == Recipe::Scripts;
        of_grader.extend(added.iter().map(|part| part.name.clone()));
        let mut bytes_left = SIZE_LIMIT;
        for ProgramFile { name, path } in own.into_iter().chain(added) {
            let bytes = files::read_bytes(&path, Decoding::Raw, SIZE_LIMIT)?;
            let filled = source.constants.fill(&bytes, bytes_left).ok_or_else(|| {
                Error::invalid(origin, format!("its sources come to more than the limit of {}", show_size(SIZE_LIMIT)))
            })?;
            bytes_left -= filled.len() as u64;
            copied |= filled != bytes;
            origins.insert(name.clone(), path.clone());
            read.push((path, Digest::default().add(bytes).finish()));
            contents.insert(name, filled);
        }
        if language.uses("{class}") {
            *class = java::arrange(contents, origins, of_grader, source.entry.as_deref())?;
            for (name, path, bytes) in java::helpers(contents, folder)? {
                origins.entry(name.clone()).or_insert(path.clone());
                read.push((path, Digest::default().add(&bytes).finish()));
                contents.entry(name).or_insert(java::without_mark(bytes));
            }
            copied = true;
        }
        sources.form = if copied { Form::Copied } else { Form::InPlace };
        sources.named =
            if source.recipe == Recipe::Scripts { vec!["run".into()] } else { sources.choose_named(source)? };
        Ok(sources)
    }

    fn choose_named(&self, source: &Source) -> Result<Vec<PathBuf>, BuildError> {
        let entry = source.entry.as_deref();
        let is_code = |name: &&PathBuf| self.language.owns(name) || name.extension() == Some("C".as_ref());
        let mut own = Vec::from_iter(self.contents.keys().filter(is_code).cloned());
        if own.is_empty() {
            own = self.contents.keys().cloned().collect();
        }
        // A grader may `#include` the solution, rather than be linked with it.
        let is_included = |name: &PathBuf| {
            let line = format!("#include \"{}\"", name.display());
            let mut texts = self.of_grader.iter().filter_map(|part| self.contents.get(part));
            texts.any(|text| memmem::find(text, line.as_bytes()).is_some())
        };
        own.retain(|name| !is_included(name));
        let (Some(usual), 2..) = (&self.language.entry, own.len()) else { return Ok(own) };
        let has_stem = |name: &Path, stem: &str| name.file_stem().is_some_and(|own| own.eq_ignore_ascii_case(stem));
        let is_entry = |name: &&PathBuf| match entry {
            Some(entry) => name.as_os_str() == entry,
            None => name.as_os_str() == usual.as_str() || has_stem(name, "main"),
        };
        let (of_grader, of_solution): (Vec<_>, Vec<_>) = own.iter().partition(|name| self.of_grader.contains(*name));
        let by_name = |names: &[&PathBuf]| {
            names.iter().copied().filter(is_entry).min_by_key(|name| name.as_os_str() != usual.as_str()).cloned()
        };
        let only = |names: &[&PathBuf]| (names.len() == 1 && entry.is_none()).then(|| names[0].clone());
        let found = match source.grader.as_deref() {
            // What a Kattis package includes may be a library as well as a driver.
            Some(Grader::At { .. } | Grader::Files { .. }) if !of_grader.is_empty() => {
                let named_grader = of_grader.iter().find(|name| has_stem(name, "grader")).map(|&name| name.clone());
                by_name(&of_grader).or(named_grader).or_else(|| only(&of_grader))
            }
            _ => by_name(&of_grader).or_else(|| by_name(&of_solution)).or_else(|| only(&of_solution)),
        };
        let missing = format!("a program of several files starts from {}, which is not there", entry.unwrap_or(usual));
        Ok(vec![found.ok_or(BuildError::Compile(missing))?])
    }
}

fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// The converted validator needs only the standard library.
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
        // A shell is used because it also runs a script that has no `#!` line.
        run: words(&["sh", "-c", "exec \"$0\" \"$@\"", "{source}"]),
        ..Language::default()
    }
}

/// The name of the program's file that this part links to, whether or not that file exists yet.
fn target_within_program(part: &ProgramFile) -> Option<PathBuf> {
    let target = files::normalized(&part.name.with_file_name("").join(part.path.read_link().ok()?));
    target.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir)).then_some(target)
}
