//! The command that starts a program.

use std::path::PathBuf;
use std::sync::Arc;

use super::layout::{COPIES, WARNINGS};
use super::{BuildError, BuildRequest, Builder, Program, Sources, defines, python};
use crate::cache::Fingerprint;
use crate::config::Language;
use crate::error::Error;
use crate::process::{Command, Runner, sandbox};

impl Builder {
    /// Covers the settings that say how a language's programs are run.
    pub(super) fn fingerprint_for_runs(&self, language: &Language) -> Result<Fingerprint, Error> {
        let Language { run, crash, out_of_memory, time_factor, debug_env, runtime_memory, .. } = language;
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_terms((crash, out_of_memory, time_factor.map(f64::to_bits), debug_env, runtime_memory));
        let values = String::from_iter(language.env.values().cloned());
        fingerprint.tie_if_named(values.as_bytes(), "the language's `env` setting", &self.scope);
        self.add_command(&mut fingerprint, "the run command", run)?;
        Ok(fingerprint)
    }

    /// `folder` holds the result of building `sources`.
    pub(super) fn runnable(
        &self,
        runner: &mut Runner,
        request: &BuildRequest,
        sources: &Sources,
        folder: PathBuf,
        fingerprint: &mut Fingerprint,
    ) -> Result<Program, BuildError> {
        let language = Arc::clone(&sources.language);
        let runtime = self.find_tool(runner, &language.run, &language.name, fingerprint)?;
        let warnings = std::fs::read_to_string(folder.join(WARNINGS)).ok();
        let both_names =
            |(copy, own): (PathBuf, PathBuf)| [(folder.join(COPIES).join(&copy), own.clone()), (copy, own)];
        let build_options = &request.source.build_options;
        let mut working_files = if build_options.runs_with_own_files { sources.as_built(&folder) } else { Vec::new() };
        for (name, path) in &build_options.working_files {
            fingerprint.add_file(path, &self.scope);
            working_files.push((name.clone(), path.clone()));
        }
        let originals = sources.originals().into_iter().flat_map(both_names).collect();
        let base = if sources.are_copied() { &folder.join(COPIES) } else { &self.scope.root };
        let files: Vec<_> = sources.compiled(&self.scope.root).iter().map(|file| base.join(file)).collect();
        let argv = self.expand(&language.run, runtime.as_ref(), sources, &files, &folder);
        let is_interpreted = language.run.iter().any(|word| word.contains("{source}"));
        let mut command = self.command(request, argv, &language, || {
            let mut readable = vec![folder];
            if is_interpreted {
                readable.extend(sources.readable());
            }
            if request.debug {
                readable.push(sandbox::for_sanitizers());
            }
            readable.extend(self.named_files(&language.run));
            readable
        });
        // Python finds a module by listing the script's folder, which the sandbox hides if it holds cases.
        if let Some(readable) = &mut command.readable
            && is_interpreted
            && !sources.origin.is_dir()
        {
            readable.extend(sources.origin.parent().map(sandbox::listing_of));
        }
        if request.is_among_solutions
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
            command: as_requested(command, request, &language),
            language,
            sources: sources.on_disk(),
            originals,
            working_files,
            warnings,
            checked,
            is_script,
            ..Program::default()
        })
    }

    pub(super) fn ready_made(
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
        log::debug!("`{}` is a ready-made command, so nothing is built", words[0]);
        fingerprint.mark_partial("a ready-made command may depend on anything, such as a server");
        self.add_command(fingerprint, "the command", words)?;
        let tool = self.tool_named(runner, &words[0], "the command")?;
        fingerprint.add_file(&tool.path, &self.scope);
        let argv = [tool.path.into()].into_iter().chain(words[1..].iter().map(|word| self.anchored(word))).collect();
        let language = Arc::<Language>::default();
        let sources = self.named_files(words);
        Ok(Program {
            command: as_requested(self.command(request, argv, &language, || sources.clone()), request, &language),
            language,
            sources,
            is_script: true,
            ..Program::default()
        })
    }
}

/// Applies the request's defines, sandbox and tracing to a command that runs a program.
fn as_requested(mut command: Command, request: &BuildRequest, language: &Language) -> Command {
    defines::add_to_run(&mut command, request.defines, language);
    command.filtered = request.sandbox;
    if request.traced { command.traced() } else { command }
}
