//! A program of several files as one file, ready to submit.

mod c;
mod rust;

use std::path::PathBuf;

use super::manifest::Manifest;
use super::sources::Sources;
use super::{BuildError, BuildRequest, Builder};
use crate::config::language::{Compiler, Language};
use crate::files;
use crate::fingerprint::Fingerprint;
use crate::model::error::Error;
use crate::model::source_text::has_word;
use crate::process::Runner;

pub struct Bundle {
    pub text: Vec<u8>,
    /// The crates from a registry that it still needs.
    pub crates: Vec<String>,
}

impl Builder {
    /// The result is known to compile by itself.
    pub fn bundle(&self, runner: &mut Runner, request: &BuildRequest) -> Result<Bundle, BuildError> {
        let sources = Sources::gather(request.source, &self.languages)?;
        let language = &*sources.language;
        if sources.own_files().len() != 1 {
            return Err(Error::invalid(
                &sources.origin,
                "it is several files that are compiled together, which cannot be bundled",
            )
            .into());
        }
        let bundled = match Compiler::of(&language.compile) {
            Compiler::Gcc => self.bundle_c(runner, request, &sources),
            Compiler::Rustc => self.bundle_rust(runner, request, &sources),
            Compiler::Other => {
                let cause = format!("only C, C++ and Rust can be bundled, and this is {}", language.name);
                return Err(Error::invalid(&sources.origin, cause).into());
            }
        };
        // A fault that was there before is better told in the user's own files.
        bundled.or_else(|error| self.build(runner, request).program.and(Err(error)))
    }

    fn bundle_c(&self, runner: &mut Runner, request: &BuildRequest, sources: &Sources) -> Result<Bundle, BuildError> {
        let mut own_folders = self.commands().include_folders(&sources.language.compile);
        own_folders.retain(|folder| !["/usr/include", "/usr/lib"].iter().any(|system| folder.starts_with(system)));
        let text = c::bundle(&sources.origin, &own_folders)?;
        let compile = self.commands().without_include_folders(&sources.language.compile, &own_folders);
        self.check(
            runner,
            request,
            &alone(sources, Language { compile, ..Language::clone(&sources.language) }, &text),
            None,
        )?;
        Ok(Bundle { text, crates: Vec::new() })
    }

    fn bundle_rust(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        sources: &Sources,
    ) -> Result<Bundle, BuildError> {
        let (manifest, mut bundler) = (self.manifest_for(sources, &sources.origin)?, rust::Bundler::default());
        let whole = bundler.bundle(&sources.origin, manifest.as_ref())?;
        let mut checked = |text: &str| {
            let mut bundled = alone(sources, Language::clone(&sources.language), text.as_bytes());
            bundled.edition = manifest.as_ref().and_then(Manifest::edition).unwrap_or(&sources.edition).to_owned();
            let others = manifest.clone().map(|manifest| manifest.with_only(bundler.others.clone()));
            self.check(runner, request, &bundled, others.as_ref())?;
            let crates =
                bundler.others.keys().filter(|name| has_word(text, &name.replace('-', "_"))).cloned().collect();
            Ok(Bundle { text: text.into(), crates })
        };
        // Pruning goes by names, so it can drop too much.
        let pruned = rust::pruned(&whole, &sources.origin)?;
        checked(&pruned).or_else(|error| if pruned == whole { Err(error) } else { checked(&whole) })
    }

    fn check(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        sources: &Sources,
        manifest: Option<&Manifest>,
    ) -> Result<PathBuf, BuildError> {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_terms((sources.digest(), &sources.language, request.defines, request.sandbox));
        fingerprint.add_local(&self.scope.root);
        fingerprint.add_variables("");
        self.build_sources(runner, request, sources, manifest, &mut fingerprint)
    }
}

/// The bundle, with none of the user's files beside it but a grader's.
fn alone(of: &Sources, language: Language, text: &[u8]) -> Sources {
    if of.folder_left_behind().is_some() {
        return of.with_text(language, text);
    }
    Sources::generated(language, &[(&format!("bundle.{}", files::ending(&of.origin)), text)])
}
