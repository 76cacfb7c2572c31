//! Compiling a Rust file with the crates that it needs.

use std::path::PathBuf;

use super::manifest::{CargoManifest, Wanted};
use super::{BuildError, Compilation, crates, store};
use crate::cache::Fingerprint;
use crate::process::Runner;
use crate::text::{escape, has_word};

/// The error codes of rustc for a crate that it was not given.
const UNRESOLVED: [&str; 3] = ["E0432", "E0433", "E0463"];

/// Crates can take minutes to build, so they are built only if a source names one or rustc cannot find one.
pub fn get_or_build(
    runner: &mut Runner,
    compilation: &Compilation,
    manifest: &CargoManifest,
    fingerprint: &mut Fingerprint,
) -> Result<PathBuf, BuildError> {
    let named = manifest
        .wanted_by(|word| compilation.sources.texts().any(|text| has_word(&String::from_utf8_lossy(text), word)));
    let mut first_try = fingerprint.clone();
    let built = with_crates(runner, compilation, manifest, named, &mut first_try);
    if let Err(BuildError::Compile(message)) = &built
        && UNRESOLVED.iter().any(|code| message.contains(code))
    {
        let own_library = named.own_library || manifest.wanted_by(|word| has_word(message, word)).own_library;
        let more = Wanted { dependencies: true, own_library };
        if manifest.stand_in(more) != manifest.stand_in(named) {
            return with_crates(runner, compilation, manifest, more, fingerprint);
        }
    }
    *fingerprint = first_try;
    built
}

fn with_crates(
    runner: &mut Runner,
    compilation: &Compilation,
    manifest: &CargoManifest,
    wanted: Wanted,
    fingerprint: &mut Fingerprint,
) -> Result<PathBuf, BuildError> {
    let Some(mut stand_in) = manifest.stand_in(wanted) else {
        return store::get_or_build(runner, compilation, fingerprint, |_| None);
    };
    let builder = compilation.builder;
    if compilation.request.debug || compilation.request.variant.is_some() {
        let checks = compilation.request.debug;
        stand_in.manifest +=
            &format!("[profile.release]\ndebug = true\noverflow-checks = {checks}\ndebug-assertions = {checks}\n");
    }
    let crates = crates::get(builder, runner, &stand_in);
    fingerprint.add_named_local("the set of built crates", &crates.identity);
    let compilation = Compilation { crates: Some(&crates), ..*compilation };
    let built = store::get_or_build(runner, &compilation, fingerprint, |_| None);
    fingerprint.include_files(&crates.fingerprint);
    fingerprint.add_file(&manifest.path(), &builder.scope);
    fingerprint.add_file(&manifest.lock_path(), &builder.scope);
    match (built, &crates.failure) {
        (Err(BuildError::Compile(message)), Some(cause)) => Err(BuildError::Judge(format!(
            "the crates in {} could not be built: {cause}\nwithout its crates the solution does not compile:\n{message}",
            escape::path(manifest.path())
        ))),
        (built, _) => built,
    }
}
