//! Turns a source into a program that can be run, and caches the result.

mod blame;
mod commands;
mod compile;
mod crates;
mod defines;
mod directives;
mod gather;
mod global_arrays;
mod grader;
pub mod hints;
mod java;
mod launch;
mod layout;
pub mod listing;
mod manifest;
mod messages;
mod once;
pub mod package_options;
mod preamble;
mod precompiled;
mod program;
mod python;
mod rebuild_log;
mod request;
mod rust;
mod sources;
mod stack;
mod standard_header;
mod stoppable;
mod store;
mod tools;
mod wide_integers;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::cache::{Cache, Digest, Fingerprint, Scope};
use crate::config::{Compiler, Language, Languages};
use crate::error::Error;
use crate::files;
use crate::places::{Kind, SOLUTIONS};
use crate::process::{Command, ReadPolicy, Runner, sandbox};
use crate::puzzle::{Recipe, Source};
use crates::Crates;
use manifest::StandIn;
use once::OncePerKey;
use precompiled::PrecompiledHeaders;
use tools::Tool;

pub use compile::Compilation;
pub use directives::{LogicalLine, guard_of, lines_of};
pub use layout::{COPIES, DEPENDENCIES};
pub use manifest::CargoManifest;
pub use program::{Build, BuildError, Program, with_hint};
pub use request::{BuildRequest, Variant};
pub use sources::{SIZE_LIMIT, Sources};

pub struct Builder {
    pub scope: Scope,
    pub languages: Languages,
    pub cache: Cache,
    /// The folder whose settings choose among installed tools, as rust-toolchain.toml does.
    pub tool_folder: PathBuf,
    /// `NAME=value` entries that replace the user's variables, for compilers and programs.
    pub variables: Vec<OsString>,
    /// Must be set if any request asks for the sandbox.
    pub policy: Option<ReadPolicy>,
    tools: OncePerKey<String, Result<Tool, BuildError>>,
    kind: Kind,
    crates: OncePerKey<StandIn, Arc<Crates>>,
    headers: PrecompiledHeaders,
    /// Why builds could not be cached, if any could not.
    cache_trouble: Mutex<Option<String>>,
}

impl Builder {
    pub fn new(scope: Scope, languages: Languages, cache: Cache, policy: Option<ReadPolicy>, kind: Kind) -> Self {
        Self {
            tool_folder: scope.root.clone(),
            variables: Vec::new(),
            scope,
            languages,
            cache,
            policy,
            kind,
            tools: OncePerKey::default(),
            crates: OncePerKey::default(),
            headers: PrecompiledHeaders::default(),
            cache_trouble: Mutex::default(),
        }
    }

    /// Builds the request's source, or takes the build from the cache.
    pub fn build(&self, runner: &mut Runner, request: &BuildRequest) -> Build {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_named_local("the judge's version", env!("CARGO_PKG_VERSION"));
        fingerprint.add_local((files::below(&request.source.path, &self.scope.root), &self.variables));
        let program = match &request.source.recipe {
            Recipe::Command(words) => self.ready_made(runner, request, words, &mut fingerprint),
            _ => self.build_cached(runner, request, &mut fingerprint),
        };
        fingerprint.add_terms(request.defines);
        Build { program: program.map(Arc::new), fingerprint }
    }

    fn build_cached(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        let mut sources = self.gather(request.source)?;
        match (request.variant, Compiler::of(&sources.language.compile)) {
            (Some(Variant::Stoppable), Compiler::Rustc) => sources.edit(|text| text.extend(stoppable::RUST.as_bytes())),
            (Some(Variant::WideIntegers), _) => sources.edit(wide_integers::widen),
            _ => {}
        }
        let manifest = self.manifest_for(request, &sources)?;
        let hint = defines::hint(request.defines, &sources);
        let built = self.build_sources(runner, request, sources, manifest.as_ref(), None, fingerprint);
        with_hint(built.map_err(|error| package_options::blame_missing_gmp(error, &request.source.build_options)), hint)
    }

    /// Builds sources that the caller has made or changed. The result goes into `folder`, and not into the cache.
    pub fn build_uncached(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        sources: Sources,
        manifest: Option<&CargoManifest>,
        folder: &Path,
    ) -> Result<Program, BuildError> {
        self.build_sources(runner, request, sources, manifest, Some(folder), &mut Fingerprint::default())
    }

    /// Reads a program's files, and finds the folders that it may take more code from.
    pub fn gather(&self, source: &Source) -> Result<Sources, BuildError> {
        let mut sources = Sources::gather(source, &self.languages)?;
        if Compiler::of(&sources.language.compile) == Compiler::Gcc {
            sources.include_folders = package_options::include_folders(&source.build_options, &self.cache)?;
        }
        sources.libraries.extend(Some(self.library()).filter(|library| source.path.starts_with(library)));
        Ok(sources)
    }

    /// The Cargo.toml that applies to the request's source, if `sources` are in Rust.
    pub fn manifest_for(&self, request: &BuildRequest, sources: &Sources) -> Result<Option<CargoManifest>, Error> {
        let is_rust = Compiler::of(&sources.language.compile) == Compiler::Rustc;
        let (root, path) = (&self.scope.root, &request.source.path);
        // A project must build the same in any parent folder, and a package's format says how to build its programs.
        let applies = |folder: &&Path| match self.kind {
            Kind::Project if path.starts_with(root) => folder.starts_with(root),
            Kind::Packages if path.starts_with(root) => *folder == self.library(),
            _ => true,
        };
        let Some(folder) = is_rust.then(|| CargoManifest::folder_above(path)).flatten().filter(applies) else {
            return Ok(None);
        };
        let mut manifest = CargoManifest::read(folder, path)?;
        // Any other manifest may have come with the code that the sandbox confines.
        manifest.is_trusted = !request.sandbox || folder == self.library();
        Ok(Some(manifest))
    }

    fn build_sources(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        mut sources: Sources,
        manifest: Option<&CargoManifest>,
        destination: Option<&Path>,
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        let for_runs = self.describe(request, &mut sources, manifest, fingerprint)?;
        let (sources, language) = (&sources, &*sources.language);
        if request.debug {
            check_debug_support(language, &request.source.recipe)?;
        }
        if request.sandbox {
            sources.check_links(&self.scope.root)?;
        }

        let compiler = self.find_tool(runner, &language.compile, &language.name, fingerprint)?;
        let compiler = compiler.as_ref();
        let compilation = Compilation { builder: self, request, sources, compiler, crates: None, destination };
        let built = match manifest {
            Some(manifest) => rust::get_or_build(runner, &compilation, manifest, fingerprint),
            None => store::get_or_build(runner, &compilation, fingerprint, |run| self.headers.find(run, &compilation)),
        };
        // This is added after the build, because a change in how a program is run needs no new build.
        fingerprint.include(&for_runs);
        self.runnable(runner, request, sources, built?, fingerprint)
    }

    /// Applies the manifest, and adds what is known before the build. Returns the fingerprint of how it is run.
    fn describe(
        &self,
        request: &BuildRequest,
        sources: &mut Sources,
        manifest: Option<&CargoManifest>,
        fingerprint: &mut Fingerprint,
    ) -> Result<Fingerprint, Error> {
        if let Some(manifest) = manifest {
            sources.edition = manifest.edition().unwrap_or(&sources.edition).to_owned();
            sources.features = manifest.default_features();
        }
        if !sources.include_folders.is_empty() {
            let options = &request.source.build_options;
            let folders = options.include_folders.iter().map(|folder| files::below(folder, &self.scope.root));
            fingerprint.add_named_term("the package's generated header", &options.header);
            fingerprint.add_named_local("the package's include folders", Vec::from_iter(folders));
        }
        sources.add_to(fingerprint, &self.scope);
        request.add_to(fingerprint, &sources.language);
        self.add_command(fingerprint, "the compile command", &sources.language.compile)?;
        self.fingerprint_for_runs(&sources.language)
    }

    /// A digest of a program's sources, commands and flags, without building it. `None` if they cannot be read.
    pub fn terms(&self, request: &BuildRequest) -> Option<String> {
        let (mut sources, mut fingerprint) = (self.gather(request.source).ok()?, Fingerprint::default());
        let manifest = self.manifest_for(request, &sources).ok()?;
        let for_runs = self.describe(request, &mut sources, manifest.as_ref(), &mut fingerprint).ok()?;
        Some(Digest::of((fingerprint.terms(), for_runs.terms(), request.defines)))
    }

    /// The warning, if builds could not be cached since the last call.
    pub fn take_warning(&self) -> Option<String> {
        self.cache_trouble.lock().expect("storing does not panic").take()
    }

    fn note_cache_trouble(&self, error: &Error) {
        let warning = format!("some builds are not cached: {error}");
        self.cache_trouble.lock().expect("storing does not panic").get_or_insert(warning);
    }

    fn add_command(&self, fingerprint: &mut Fingerprint, name: &str, words: &[String]) -> Result<(), Error> {
        fingerprint.add_named_term(name, words);
        for path in self.named_files(words) {
            let name = format!("{} (named in {name})", path.display());
            fingerprint.add_named_term(name, Digest::default().add_path(&path)?.finish());
        }
        fingerprint.tie_if_named(words.join(" ").as_bytes(), name, &self.scope);
        fingerprint.add_variables(&words.join(" "), &self.scope);
        Ok(())
    }

    /// `own` gives what a sandboxed command may read besides its toolchain.
    fn command(
        &self,
        request: &BuildRequest,
        argv: Vec<OsString>,
        language: &Language,
        own: impl FnOnce() -> Vec<PathBuf>,
    ) -> Command {
        let is_set = |entry: &&OsString| {
            language.env.keys().any(|name| entry.to_string_lossy().starts_with(&format!("{name}=")))
        };
        let replaced = self.variables.iter().filter(|entry| !request.sandbox && !is_set(entry)).cloned();
        let environment =
            language.env.iter().map(|(name, value)| format!("{name}={value}").into()).chain(replaced).collect();
        let mut command = Command { argv, environment, runtime_memory: language.runtime_memory, ..Command::default() };
        if request.sandbox {
            let tool = Path::new(&command.argv[0]);
            let policy = self.policy.as_ref().expect("a policy comes with a request for the sandbox");
            command.environment.push(sandbox::search_path(tool));
            command.readable = Some(policy.readable(&[tool], own()));
        }
        command
    }

    /// The folder of solutions, which may share code with one another.
    pub fn library(&self) -> PathBuf {
        self.scope.root.join(SOLUTIONS)
    }
}

/// Without this, a program could pass under `--debug` though nothing had checked it.
fn check_debug_support(language: &Language, recipe: &Recipe) -> Result<(), BuildError> {
    let name = &language.name;
    let cause = if *recipe == Recipe::Scripts {
        "a program that its own scripts build and run; leave --debug out, or select the other solutions".to_owned()
    } else if !language.supports_debug {
        format!(
            "the commands of {name}; set `debug` under [language.{name}] in judge.toml to the compiler's flags for \
             them, or to [] if it needs none"
        )
    } else if language.compile.is_empty() && !language.debug.is_empty() {
        format!("{name}, which has `debug` flags but no `compile` command; use `debug_env`, or set `debug` to []")
    } else {
        return Ok(());
    };
    Err(BuildError::Judge(format!("--debug cannot add its checks to {cause}")))
}
