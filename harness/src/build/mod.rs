//! From a source to something that can be run, through the cache.

mod blame;
pub mod commands;
pub mod compile;
mod crates;
mod defines;
pub mod directives;
mod grader;
mod java;
pub mod listing;
pub mod manifest;
mod messages;
mod once;
pub mod package_options;
mod preamble;
mod precompiled;
mod program;
mod python;
mod request;
mod rust;
pub mod sources;
mod stack;
pub mod store;
mod tools;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::cache::Cache;
use crate::cache::fingerprint::{Digest, Fingerprint, Scope};
use crate::config::language::{Compiler, Language, Languages};
use crate::error::Error;
use crate::places::{Kind, SOLUTIONS};
use crate::process::sandbox::{self, ReadPolicy};
use crate::process::{Command, Runner};
use crate::puzzle::Recipe;
use commands::Commands;
use compile::Compilation;
use crates::{Crates, CratesRequest};
use manifest::Manifest;
use once::OncePerKey;
use precompiled::PrecompiledHeaders;
use sources::Sources;
use tools::{Tool, Tools};

pub use program::{Build, BuildError, Program};
pub use request::{BuildRequest, Draft, Symbols};

pub struct Builder {
    pub scope: Scope,
    pub languages: Languages,
    pub cache: Cache,
    /// There if any request may ask for the sandbox.
    pub policy: Option<ReadPolicy>,
    tools: Tools,
    kind: Kind,
    crates: OncePerKey<CratesRequest, Arc<Crates>>,
    headers: PrecompiledHeaders,
    /// Why builds could not be cached, if any could not.
    cache_trouble: Mutex<Option<String>>,
}

impl Builder {
    pub fn new(scope: Scope, languages: Languages, cache: Cache, policy: Option<ReadPolicy>, kind: Kind) -> Self {
        let tools = Tools::new(&scope, &cache);
        Self {
            scope,
            languages,
            cache,
            policy,
            tools,
            kind,
            crates: OncePerKey::default(),
            headers: PrecompiledHeaders::default(),
            cache_trouble: Mutex::default(),
        }
    }

    /// Tells of the builds that are about to be asked for, `jobs` at a time.
    pub fn expect(&self, requests: &[BuildRequest], jobs: usize) {
        self.headers.expect(requests, jobs);
    }

    pub fn build(&self, runner: &mut Runner, request: &BuildRequest) -> Build {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_local((env!("CARGO_PKG_VERSION"), &self.scope.root, &request.source.path));
        let program = match &request.source.recipe {
            Recipe::Command(words) => self.ready_made(runner, request, words, &mut fingerprint),
            _ => self
                .compiled(runner, request, &mut fingerprint)
                .map_err(|error| package_options::blame_missing_gmp(error, &request.source.build_options)),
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
        let manifest = self.manifest_for(&sources, request.draft.map_or(&sources.origin, |draft| draft.original))?;
        if let Some(manifest) = &manifest {
            sources.edition = manifest.edition().map_or(sources.edition, str::to_owned);
            sources.features = manifest.default_features();
        }
        let language = Arc::clone(&sources.language);
        if request.debug {
            check_debug_support(&language, &request.source.recipe)?;
        }
        let build_options = &request.source.build_options;
        if Compiler::of(&language.compile) == Compiler::Gcc {
            sources.include_folders = package_options::include_folders(build_options, &self.cache)?;
            fingerprint.add_terms(&build_options.header);
            fingerprint.add_local(&build_options.include_folders);
        }
        fingerprint.add_terms((sources.digest(), request.flags(&language), &language.env, request.sandbox));
        fingerprint.add_terms(defines::compiler_flags(request.defines, &language));
        self.add_command(fingerprint, &language.compile)?;
        // How it is run is no reason to build it again.
        let mut for_runs = Fingerprint::default();
        for_runs.add_terms((
            &language.run,
            &language.crash,
            &language.out_of_memory,
            language.time_factor.map(f64::to_bits),
            &language.debug_env,
            language.runtime_memory,
        ));
        self.add_command(&mut for_runs, &language.run)?;

        let built = self.build_sources(runner, request, &sources, manifest.as_ref(), fingerprint);
        fingerprint.include(&for_runs);
        let hint = defines::hint(request.defines, &sources);
        let folder = built.map_err(|error| match (error, &hint) {
            (BuildError::Compile(message), Some(hint)) => BuildError::Compile(format!("{message}\nhint: {hint}")),
            (error, _) => error,
        })?;
        let program = self.runnable(runner, request, &sources, folder, fingerprint)?;
        Ok(Program { hint, ..program })
    }

    /// `folder` has what was built of the sources.
    pub fn runnable(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        sources: &Sources,
        folder: PathBuf,
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        let language = Arc::clone(&sources.language);
        let runtime = self.find_tool(runner, &language.run, &language.name, fingerprint)?;
        let warnings = std::fs::read_to_string(folder.join(store::WARNINGS)).ok();
        let both_names =
            |(copy, own): (PathBuf, PathBuf)| [(folder.join(sources::COPIES).join(&copy), own.clone()), (copy, own)];
        let build_options = &request.source.build_options;
        let mut working_files = if build_options.brings_its_files { sources.as_built(&folder) } else { Vec::new() };
        for (name, path) in &build_options.working_files {
            fingerprint.add_file(path, &self.scope);
            working_files.push((name.clone(), path.clone()));
        }
        let originals = sources.originals().into_iter().flat_map(both_names).collect();
        let base = if sources.are_copied() { &folder.join(sources::COPIES) } else { &self.scope.root };
        let files: Vec<_> = sources.compiled(&self.scope.root).iter().map(|file| base.join(file)).collect();
        let argv = self.commands().expand(&language.run, runtime.as_ref(), sources, &files, &folder);
        let is_interpreted = language.run.iter().any(|word| word.contains("{source}"));
        let mut command = self.command(request, argv, &language, || {
            let mut readable = vec![folder];
            if is_interpreted {
                readable.extend(self.readable_sources(sources));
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
        if request.debug {
            language.debug_env.iter().for_each(|(name, value)| command.set_variable(name, value));
        }
        let checked = request.debug.then(|| self.scope.clone());
        Ok(Program {
            command,
            language,
            sources: sources.on_disk(),
            originals,
            working_files,
            warnings,
            checked,
            hint: None,
            is_script,
        })
    }

    /// Returns the folder with the result.
    pub fn build_sources(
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

    pub fn manifest_for(&self, sources: &Sources, origin: &Path) -> Result<Option<Manifest>, Error> {
        let is_rust = Compiler::of(&sources.language.compile) == Compiler::Rustc;
        let root = &self.scope.root;
        // A project does not change with the folder that it is put in, and a package's format says how to build.
        let applies = |folder: &&Path| match self.kind {
            Kind::Project if origin.starts_with(root) => folder.starts_with(root),
            Kind::Packages if origin.starts_with(root) => *folder == self.library(),
            _ => true,
        };
        let folder = is_rust.then(|| Manifest::folder_above(origin)).flatten().filter(applies);
        folder.map(|folder| Manifest::read(folder, origin)).transpose()
    }

    fn ready_made(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        words: &[String],
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        if request.debug {
            let cause =
                "--debug cannot add its checks to a ready-made command; give the source file, or leave --debug out";
            return Err(BuildError::Judge(cause.to_owned()));
        }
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
            is_script: true,
            ..Program::default()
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
    pub fn find_tool(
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
        let mut command = Command { argv, environment, runtime_memory: language.runtime_memory, ..Command::default() };
        if request.sandbox {
            let tool = Path::new(&command.argv[0]);
            let policy = self.policy.as_ref().expect("a policy comes with a request for the sandbox");
            command.environment.push(sandbox::search_path(tool));
            let of_draft = request.draft.into_iter().flat_map(|draft| [draft.folder.to_owned(), self.library()]);
            command.readable = Some(policy.readable(&[tool], own().into_iter().chain(of_draft)));
        }
        command
    }

    pub fn commands(&self) -> Commands<'_> {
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
