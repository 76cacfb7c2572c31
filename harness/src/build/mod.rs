//! From a source to something that can be run, through the cache.

mod blame;
mod commands;
mod compile;
mod crates;
mod defines;
mod java;
mod listing;
mod manifest;
mod python;
mod rust;
mod sources;
mod store;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::cache::Cache;
use crate::config::language::{Compiler, Language, Languages};
use crate::discover::SOLUTIONS;
use crate::fingerprint::{Digest, Fingerprint, Scope};
use crate::model::define::Define;
use crate::model::error::Error;
use crate::model::puzzle::{Recipe, Source};
use crate::process::sandbox::{self, Policy};
use crate::process::{Command, Runner};
use commands::Commands;
use compile::Compilation;
use crates::CrateBuilds;
use manifest::Manifest;
use sources::Sources;
use tools::{Tool, Tools};

/// A source, and the terms on which it is built.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct BuildRequest<'a> {
    pub source: &'a Source,
    pub sandbox: bool,
    pub debug: bool,
    pub defines: &'a [Define],
    /// The files beside it are other solutions, rather than its own modules.
    pub has_rivals: bool,
    /// The program's runs are to be traced, for a fingerprint.
    pub traced: bool,
    pub time_limit: Duration,
}

pub struct Build {
    pub program: Result<Arc<Program>, BuildError>,
    /// Of the build alone, whether or not it succeeded.
    fingerprint: Fingerprint,
}

#[derive(Clone)]
pub struct Program {
    pub command: Command,
    pub language: Arc<Language>,
    /// The files that it was made from.
    pub sources: Vec<PathBuf>,
    /// What to suggest if it fails.
    pub hint: Option<String>,
    /// It may load more code as it runs.
    is_script: bool,
}

impl Program {
    pub fn with_command(&self, command: Command) -> Self {
        Self { command, ..self.clone() }
    }
}

#[derive(Clone, Debug)]
pub enum BuildError {
    /// The source's fault: the compiler's message.
    Compile(String),
    NotInstalled(String),
    Judge(String),
}

impl From<Error> for BuildError {
    fn from(error: Error) -> Self {
        Self::Judge(crate::model::escape::block(error.to_string()))
    }
}

impl Build {
    /// Covers the build, and what the program's runs so far have read.
    pub fn fingerprint(&self, scope: &Scope) -> Fingerprint {
        let mut fingerprint = self.fingerprint.clone();
        let Ok(program) = &self.program else { return fingerprint };
        let is_traced = program.command.trace.as_ref().is_some_and(|trace| fingerprint.add_trace(trace, scope));
        if program.is_script && !is_traced {
            listing::add_likely_modules(&mut fingerprint, program, scope);
        }
        fingerprint
    }
}

pub struct Builder {
    pub scope: Scope,
    languages: Languages,
    cache: Cache,
    /// There if any request may ask for the sandbox.
    policy: Option<Policy>,
    tools: Tools,
    /// The root is a problem package, whose programs are built as its format says and not by a Cargo.toml.
    is_package: bool,
    crates: CrateBuilds,
    /// Why builds could not be cached, if any could not.
    cache_trouble: Mutex<Option<String>>,
}

impl Builder {
    pub fn new(scope: Scope, languages: Languages, cache: Cache, policy: Option<Policy>, is_package: bool) -> Self {
        let tools = Tools::new(&scope.root, &cache);
        Self {
            scope,
            languages,
            cache,
            policy,
            tools,
            is_package,
            crates: CrateBuilds::default(),
            cache_trouble: Mutex::default(),
        }
    }

    pub fn build(&self, runner: &mut Runner, request: &BuildRequest) -> Build {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_local((env!("CARGO_PKG_VERSION"), &self.scope.root, &request.source.path));
        let program = match &request.source.recipe {
            Recipe::Command(words) => self.ready_made(runner, request, words, &mut fingerprint),
            _ => self.compiled(runner, request, &mut fingerprint),
        };
        fingerprint.add_terms(request.defines);
        let program = program.map(|mut program| {
            defines::add_to_run(&mut program.command, request.defines, &program.language);
            program.command.filtered = request.sandbox;
            if request.traced {
                program.command = program.command.traced();
            }
            Arc::new(program)
        });
        Build { program, fingerprint }
    }

    /// The warning, if builds could not be cached since the last call.
    pub fn take_warning(&self) -> Option<String> {
        self.cache_trouble.lock().expect("storing does not panic").take()
    }

    fn note_cache_trouble(&self, error: &Error) {
        let warning = format!("some builds are not cached: {error}");
        self.cache_trouble.lock().expect("storing does not panic").get_or_insert(warning);
    }

    fn compiled(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        let mut sources = Sources::gather(request.source, &self.languages)?;
        let manifest = self.manifest_for(&sources)?;
        if let Some(edition) = manifest.as_ref().and_then(Manifest::edition) {
            edition.clone_into(&mut sources.edition);
        }
        let language = Arc::clone(&sources.language);
        let flags = if request.debug { &language.debug } else { &language.static_flags };
        fingerprint.add_terms((sources.digest(), flags, &language.env, request.sandbox));
        fingerprint.add_terms(defines::compiler_flags(request.defines, &language));
        self.add_command(fingerprint, &language.compile)?;
        // How it is run is no reason to build it again.
        let mut for_runs = Fingerprint::default();
        for_runs.add_terms((&language.run, &language.crash, &language.out_of_memory, language.time_factor));
        self.add_command(&mut for_runs, &language.run)?;

        let built = self.build_sources(runner, request, &sources, manifest.as_ref(), fingerprint);
        fingerprint.include(&for_runs);
        let hint = defines::hint(request.defines, &sources);
        let folder = built.map_err(|error| match (error, &hint) {
            (BuildError::Compile(message), Some(hint)) => BuildError::Compile(format!("{message}\nhint: {hint}")),
            (error, _) => error,
        })?;
        let runtime = self.find_tool(runner, &language.run, &language.name, fingerprint)?;

        let base = if sources.are_copied() { &folder.join(sources::COPIES) } else { &self.scope.root };
        let files: Vec<_> = sources.compiled(&self.scope.root).iter().map(|file| base.join(file)).collect();
        let argv = self.commands().expand(&language.run, runtime.as_ref(), &sources, &files, &folder);
        let is_interpreted = language.run.iter().any(|word| word.contains("{source}"));
        let mut command = self.command(request, argv, &language, || {
            let mut readable = vec![folder];
            if is_interpreted {
                readable.extend(self.readable_sources(&sources));
            }
            if request.debug {
                readable.push(sandbox::for_sanitizers());
            }
            readable.extend(self.commands().named_files(&language.run));
            readable
        });
        // Python finds a module by listing the script's folder, which may be withheld for the cases in it.
        if let Some(readable) = &mut command.readable
            && is_interpreted
            && !sources.origin.is_dir()
        {
            readable.extend(sources.origin.parent().map(sandbox::listing_of));
        }
        if request.has_rivals
            && let Some(folder) = python::folder_that_hides_a_module(&sources.origin, &language)
        {
            fingerprint.add_terms("the script's folder is searched last");
            python::search_last(&folder, &mut command, &runner.host)?;
        }
        let is_script = is_interpreted || language.run != ["{binary}"] && !language.compiles_in_isolation;
        Ok(Program { command, language, sources: sources.on_disk(), hint, is_script })
    }

    /// Returns the folder with the result.
    fn build_sources(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        sources: &Sources,
        manifest: Option<&Manifest>,
        fingerprint: &mut Fingerprint,
    ) -> Result<PathBuf, BuildError> {
        let language = &sources.language;
        sources.add_to(fingerprint, &self.scope);
        if request.sandbox {
            sources.check_links(&self.scope.root)?;
        }
        let compiler = self.find_tool(runner, &language.compile, &language.name, fingerprint)?;
        let compilation = Compilation { builder: self, request, sources, compiler: compiler.as_ref(), crates: None };
        match manifest {
            Some(manifest) => rust::get_or_build(runner, &compilation, manifest, fingerprint),
            None => store::get_or_build(runner, &compilation, fingerprint),
        }
    }

    fn manifest_for(&self, sources: &Sources) -> Result<Option<Manifest>, Error> {
        let is_rust = Compiler::of(&sources.language.compile) == Compiler::Rustc;
        let is_packaged = self.is_package && sources.origin.starts_with(&self.scope.root);
        match is_rust.then(|| Manifest::folder_above(&sources.origin)).flatten() {
            Some(folder) if !is_packaged || folder == self.library() => {
                Manifest::read(folder, &sources.origin).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn ready_made(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        words: &[String],
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        // It may be a front for anything, such as a server or another machine.
        fingerprint.mark_partial();
        self.add_command(fingerprint, words)?;
        let tool = self.tools.find(runner, &words[0], "the command")?;
        fingerprint.add_file(&tool.path, &self.scope);
        let commands = self.commands();
        let argv =
            [tool.path.into()].into_iter().chain(words[1..].iter().map(|word| commands.anchored(word))).collect();
        let language = Arc::<Language>::default();
        let sources = commands.named_files(words);
        Ok(Program {
            command: self.command(request, argv, &language, || sources.clone()),
            language,
            sources,
            hint: None,
            is_script: true,
        })
    }

    fn add_command(&self, fingerprint: &mut Fingerprint, words: &[String]) -> Result<(), Error> {
        let mut named = Digest::default();
        for path in self.commands().named_files(words) {
            named.add_path(&path)?;
        }
        fingerprint.add_terms((words, named.finish()));
        fingerprint.add_variables(&words.join(" "));
        Ok(())
    }

    /// `None` for a command that is empty, or that starts with a placeholder.
    fn find_tool(
        &self,
        runner: &mut Runner,
        words: &[String],
        purpose: &str,
        fingerprint: &mut Fingerprint,
    ) -> Result<Option<Tool>, BuildError> {
        let Some(name) = words.first().filter(|name| !name.contains('{')) else { return Ok(None) };
        let tool = self.tools.find(runner, name, purpose)?;
        fingerprint.add_local((&tool.path, &tool.version));
        fingerprint.add_file(&tool.path, &self.scope);
        Ok(Some(tool))
    }

    /// `own` gives what a sandboxed command may read besides its toolchain.
    fn command(
        &self,
        request: &BuildRequest,
        argv: Vec<std::ffi::OsString>,
        language: &Language,
        own: impl FnOnce() -> Vec<PathBuf>,
    ) -> Command {
        let environment = language.env.iter().map(|(name, value)| format!("{name}={value}").into()).collect();
        let mut command = Command { argv, environment, ..Command::default() };
        if request.sandbox {
            let tool = Path::new(&command.argv[0]);
            let policy = self.policy.as_ref().expect("a policy comes with a request for the sandbox");
            command.environment.extend(sandbox::environment(tool));
            command.readable = Some(policy.readable(&[tool], own()));
        }
        command
    }

    fn commands(&self) -> Commands<'_> {
        Commands { root: &self.scope.root }
    }

    fn library(&self) -> PathBuf {
        self.scope.root.join(SOLUTIONS)
    }

    /// What a sandboxed compiler or interpreter may read of the project.
    fn readable_sources(&self, sources: &Sources) -> Vec<PathBuf> {
        let is_in_library = sources.origin.starts_with(self.library());
        let mut readable = sources.neighbours();
        readable.extend(is_in_library.then(|| self.library()));
        readable.extend(sources.on_disk().into_iter().filter(|path| path.is_symlink()));
        readable.push(sources.origin.clone());
        readable
    }
}
