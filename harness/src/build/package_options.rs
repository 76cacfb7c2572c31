//! Building a package's program as the package's own tools would.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::grader::ProgramFile;
use super::{BuildError, SIZE_LIMIT};
use crate::cache::{Cache, Digest, Section};
use crate::config::{Language, Languages};
use crate::error::{IoContext, Result};
use crate::files::{self, Existing};
use crate::puzzle::BuildOptions;
use crate::text::has_word;

/// PyPy comes without these.
const ONLY_FOR_CPYTHON: [&str; 3] = ["numpy", "scipy", "numba"];

/// Adapts a language to the package's options. A command from judge.toml stays as it is.
pub fn language(
    usual: Arc<Language>,
    build_options: &BuildOptions,
    own: &[ProgramFile],
    languages: &Languages,
) -> Arc<Language> {
    let needs_cpython = |part: &ProgramFile| {
        let text = files::read_string(&part.path, SIZE_LIMIT).unwrap_or_default();
        ONLY_FOR_CPYTHON.iter().any(|module| has_word(&text, module))
    };
    let usual = if build_options.links_gmp { with_gmp(&usual) } else { usual };
    match (usual.name.as_str(), &build_options.standard) {
        _ if usual.has_own_commands => usual,
        ("cpp", Some(standard)) => {
            let word =
                |word: &String| if word.starts_with("-std=") { format!("-std={standard}") } else { word.clone() };
            Arc::new(Language { compile: usual.compile.iter().map(word).collect(), ..Language::clone(&usual) })
        }
        ("python", _) if build_options.prefers_pypy && !own.iter().any(needs_cpython) => {
            match languages.named("pypy") {
                Some(pypy) if files::on_path(&pypy.run[0], Path::new("")).is_some() => {
                    let time_factor = pypy.time_factor.or(usual.time_factor);
                    Arc::new(Language { extensions: usual.extensions.clone(), time_factor, ..Language::clone(pypy) })
                }
                _ => usual,
            }
        }
        _ => usual,
    }
}

fn with_gmp(language: &Language) -> Arc<Language> {
    let libraries: &[&str] = if language.name == "cpp" { &["-lgmpxx", "-lgmp"] } else { &["-lgmp"] };
    let compile = language.compile.iter().cloned().chain(libraries.iter().map(|&flag| flag.to_owned())).collect();
    Arc::new(Language { compile, ..language.clone() })
}

/// If GMP is missing, a submission that needs it is treated like one whose compiler is not installed.
pub fn blame_missing_gmp(error: BuildError, build_options: &BuildOptions) -> BuildError {
    const SIGNS: [&str; 5] = [
        "gmp.h: No such file",
        "gmpxx.h: No such file",
        "'gmp.h' file not found",
        "'gmpxx.h' file not found",
        "find -lgmp",
    ];
    match error {
        BuildError::Compile(message) if build_options.links_gmp && SIGNS.iter().any(|sign| message.contains(sign)) => {
            BuildError::NotInstalled("the GMP library is not installed".to_owned())
        }
        error => error,
    }
}

/// The folders that a C compiler must search. The generated header is found by its name, and by `../NAME` as well.
pub fn include_folders(build_options: &BuildOptions, cache: &Cache) -> Result<Vec<PathBuf>> {
    let mut folders = build_options.include_folders.clone();
    if let Some((name, text)) = &build_options.header {
        let folder = cache.claim(Section::Builds, &format!("header-{}", Digest::of(&build_options.header)));
        let inner = folder.join("inner");
        fs::create_dir_all(&inner).file("make", &inner)?;
        if !fs::read(folder.join(name)).is_ok_and(|known| known == text.as_bytes()) {
            files::write(&folder.join(name), text, Existing::Replace)?;
        }
        folders.extend([folder, inner]);
    }
    Ok(folders)
}
