//! Running a compiler.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use memchr::memmem;

use super::crates::Crates;
use super::layout::{BINARY, COPIES, DEPENDENCIES, PRECOMPILED_HEADER, WARNINGS};
use super::preamble::TESTLIB;
use super::sources::{Form, Sources};
use super::standard_header;
use super::tools::Tool;
use super::{BuildError, BuildRequest, Builder, blame, defines, java, listing, messages, stack};
use crate::cache::Fingerprint;
use crate::config::{Compiler, is_header};
use crate::error::{Error, IoContext};
use crate::files;
use crate::process::{Command, Job, Runner};
use crate::puzzle::{Limits, Recipe};
use crate::text::{GIB, KIB, escape, program_name};

const MEMORY_LIMIT: u64 = 4 * GIB;
const BYTES_KEPT: u64 = 256 * KIB;

/// Messages which suggest that linking failed.
const LINK_FAULTS: [&str; 4] = ["linking with", "ld returned", "linker command failed", "-static"];

#[derive(Clone, Copy)]
pub struct Compilation<'a> {
    pub builder: &'a Builder,
    pub request: &'a BuildRequest<'a>,
    pub sources: &'a Sources,
    pub compiler: Option<&'a Tool>,
    pub crates: Option<&'a Crates>,
    /// The folder for the result, if the build is not to be cached.
    pub destination: Option<&'a Path>,
}

/// Huge pages for the heaps of the compiler and the linker, which otherwise spend a tenth of their time on page faults.
const MALLOC_TUNING: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");

/// How the sources are named to a C or C++ compiler.
#[derive(Clone, Copy, PartialEq)]
enum Paths {
    Relative,
    Whole,
}

/// What an attempt changes, after an earlier one has failed for want of it.
#[derive(Clone, Copy)]
struct Remedies {
    paths: Paths,
    supplies_standard_header: bool,
}

pub struct Precompiled {
    pub folder: PathBuf,
    /// The files that the header was made from. A compiler that uses the header does not read them again.
    pub fingerprint: Fingerprint,
}

impl Compilation<'_> {
    /// Returns the folder with the result, which lasts until the runner is next used. What the compiler
    /// read is added to `fingerprint`, even if it failed.
    pub fn run(
        &self,
        runner: &mut Runner,
        header: Option<&Precompiled>,
        fingerprint: &mut Fingerprint,
    ) -> Result<PathBuf, BuildError> {
        let (request, language) = (self.request, &self.sources.language);
        let (flags, defines) = (request.flags(language), defines::compiler_flags(request.defines, language));
        let may_be_static = flags.len() > defines.len() && !request.debug && request.variant.is_none();
        let mut remedies = Remedies { paths: Paths::Relative, supplies_standard_header: false };
        let mut compile = |flags, header| loop {
            match self.attempt(runner, flags, header, remedies, fingerprint) {
                // Relative paths keep the program the same in any copy of the project. But `#include __FILE__` looks
                // in the file's own folder, so it needs the whole path.
                Err(BuildError::Compile(message))
                    if message.contains("__FILE__") && remedies.paths == Paths::Relative =>
                {
                    remedies.paths = Paths::Whole;
                }
                Err(BuildError::Compile(message))
                    if standard_header::is_missing(&message) && !remedies.supplies_standard_header =>
                {
                    remedies.supplies_standard_header = true;
                }
                outcome => break outcome,
            }
        };
        // Only a plain compile can show that the fault is the source's.
        if header.is_some()
            && let Ok(folder) = compile(&flags, header)
        {
            return Ok(folder);
        }
        match compile(&flags, None) {
            Err(BuildError::Compile(message))
                if may_be_static && LINK_FAULTS.iter().any(|sign| message.contains(sign)) =>
            {
                compile(&defines, None)
            }
            Err(BuildError::Compile(message)) if request.debug && !language.debug.is_empty() => {
                compile(&defines, None)?;
                Err(BuildError::Judge(format!(
                    "it compiles, but not with the flags that --debug adds. If the compiler lacks the sanitizers, \
                     install them, or change `debug` under [language.{}] in judge.toml:\n{message}",
                    language.name
                )))
            }
            outcome => outcome,
        }
    }

    /// Runs only the preprocessor of gcc or clang, on a source in place. Returns the text and the messages, even if
    /// it fails.
    pub fn preprocess(&self, runner: &mut Runner, more_flags: &[&str]) -> Result<(String, String), BuildError> {
        let mut flags = defines::compiler_flags(self.request.defines, &self.sources.language);
        flags.extend(["-E"].iter().chain(more_flags).map(|&flag| flag.to_owned()));
        let folder = runner.folder()?;
        let output = folder.path().to_owned();
        let command = self.command(&flags, None, Paths::Whole, &output, &output.join(DEPENDENCIES));
        let job = Job { merges_errors: true, ..Job::for_tool(&command, self.limits(), &self.builder.scope.root) };
        let (_, messages) = folder.capture(&job, &mut std::io::empty(), BYTES_KEPT)?;
        let text = fs::read(output.join(BINARY)).unwrap_or_default();
        Ok((String::from_utf8_lossy(&text).into_owned(), String::from_utf8_lossy(&messages).into_owned()))
    }

    /// Whether the command is gcc itself, with one source and nothing that it reads ahead of that source.
    pub fn is_plain_gcc(&self) -> bool {
        let Self { builder, sources, compiler, .. } = self;
        let words = &sources.language.compile;
        let reads_more = |word: &String| {
            ["-include", "--include", "-imacros", "-iquote", "-I-", "@", "-Wp,", "-Xpre"]
                .iter()
                .any(|flag| word.starts_with(flag))
        };
        let is_gcc = compiler.is_some_and(|tool| {
            tool.version.is_none() && !files::resolved(&tool.path).to_string_lossy().contains("clang")
        });
        Compiler::of(words) == Compiler::Gcc
            && is_gcc
            && ["{source}", "{binary}"].iter().all(|needed| words.iter().any(|word| word == needed))
            && !words.iter().any(reads_more)
            && builder.named_files(words).is_empty()
    }

    fn limits(&self) -> Limits {
        Limits::new(self.request.time_limit, MEMORY_LIMIT, Some(GIB))
    }

    fn attempt(
        &self,
        runner: &mut Runner,
        flags: &[String],
        header: Option<&Precompiled>,
        remedies: Remedies,
        fingerprint: &mut Fingerprint,
    ) -> Result<PathBuf, BuildError> {
        let Self { builder, request, sources, .. } = *self;
        let (language, scope) = (&sources.language, &builder.scope);
        let folder = runner.folder()?;
        let output = folder.path().join("output");
        let makefile = if sources.is_bundle { &output } else { folder.path() }.join(DEPENDENCIES);
        fs::create_dir(&output).file("make", &output)?;
        let copies = output.join(COPIES);
        if sources.form != Form::InPlace {
            sources.write_copies(&copies)?;
        }
        if language.compile.is_empty() {
            return Ok(output);
        }

        let mut command = self.command(flags, header, remedies.paths, &output, &makefile);
        if remedies.supplies_standard_header {
            let supplied = folder.path().join("include");
            standard_header::write(&supplied)?;
            command.argv.extend(["-isystem".into(), supplied.into()]);
        }
        let start_in = if sources.are_copied() || sources.is_bundle { &copies } else { &scope.root };
        let job = Job { merges_errors: true, ..Job::for_tool(&command, self.limits(), start_in) };
        let started = SystemTime::now();
        let (execution, messages) = folder.capture(&job, &mut std::io::empty(), BYTES_KEPT)?;
        let messages = messages::in_users_terms(&messages, sources, scope, &copies);

        header.iter().for_each(|header| fingerprint.include_files(&header.fingerprint));
        let mut traced = Fingerprint::default();
        let is_traced = command.trace.as_ref().is_some_and(|trace| traced.add_trace(trace, scope));
        fingerprint.include_files(&traced);
        // A compiler that never looked at the source has left the work to a server.
        let saw_source = sources.form != Form::InPlace || sources.on_disk().iter().any(|path| traced.mentions(path));
        if !is_traced || !saw_source {
            listing::add_listed(fingerprint, builder, sources, &makefile, started);
        }
        if listing::has_read_unnamed_variable(&makefile, start_in) {
            fingerprint.mark_partial("rustc read a variable whose name is not written in any source");
        }

        blame::check(&command.argv, execution.exit_code(), &messages, sources, &output)?;
        if let Some(warnings) = messages::warnings_in(&messages) {
            fs::write(output.join(WARNINGS), warnings).file("write to", &output)?;
        }
        if language.uses("{class}") && !java::has_main(&output)? {
            let source = escape::path(files::below(&sources.origin, &scope.root));
            let advice = "add `public static void main(String[] args)` to its class";
            return Err(BuildError::Compile(format!("{source}: error: there is no method `main`; {advice}")));
        }
        if request.sandbox || request.source.recipe == Recipe::Scripts {
            make_all_executable(&output)?;
        }
        if language.run.first().is_some_and(|word| word == "{binary}") && !output.join(BINARY).is_file() {
            let cause = format!("the {} compile command succeeded but made no {{binary}}", language.name);
            return Err(BuildError::Judge(cause));
        }
        // Go's runtime refuses to start with so large a stack.
        if cfg!(windows) && Compiler::started_by(&language.compile) != Compiler::Other && output.join(BINARY).is_file()
        {
            stack::deepen(&output.join(BINARY)).file("set the stack size of", &output.join(BINARY))?;
        }
        Ok(output)
    }

    fn command(
        &self,
        flags: &[String],
        header: Option<&Precompiled>,
        paths: Paths,
        output: &Path,
        makefile: &Path,
    ) -> Command {
        let Self { builder, request, sources, .. } = *self;
        let (words, root) = (&sources.language.compile, &builder.scope.root);
        let mut files = sources.compiled(root);
        if sources.form == Form::Generated {
            files.iter_mut().for_each(|file| *file = output.join(COPIES).join(&file));
        } else if (paths == Paths::Whole || sources.is_bundle) && Compiler::started_by(words) == Compiler::Gcc {
            // An old gcc on Windows cannot open every whole path.
            let start = if sources.are_copied() { &output.join(COPIES) } else { root };
            let can_open = !cfg!(windows) || start.as_os_str().is_ascii();
            let is_in_subfolder = |file: &&mut PathBuf| file.iter().count() > 1;
            files.iter_mut().filter(is_in_subfolder).filter(|_| can_open).for_each(|file| *file = start.join(&file));
        }
        let mut argv = builder.expand(words, self.compiler, sources, &files, output);
        if let Some(copies) = header.map(|header| header.folder.join(COPIES)) {
            let start = copies.join(PRECOMPILED_HEADER);
            // These flags go before the command's own.
            argv.splice(1..1, ["-pipe".into(), "-I".into(), copies.into(), "-include".into(), start.into()]);
        }
        argv.extend(flags.iter().map(OsString::from));
        // Most of the time goes on the parts of testlib that a checker does not call.
        let uses_testlib = |text: &[u8]| memmem::find(text, format!("\"{TESTLIB}\"").as_bytes()).is_some();
        if sources.form != Form::Generated
            && sources.only_compiled().is_some_and(|(_, text)| uses_testlib(text))
            && self.is_plain_gcc()
        {
            argv.push("-fwhole-program".into());
        }
        // Without this, a validator would require CRLF, which the judge removes from a case.
        if cfg!(windows) && Compiler::of(words) == Compiler::Gcc && sources.texts().any(mentions_testlib) {
            argv.push("-DFOR_LINUX".into());
        }
        if cfg!(target_os = "macos") {
            argv.extend(stack::flags_for_macos(&[words, flags].concat()).map(OsString::from));
        }
        if let Some(folder) = sources.folder_left_behind().filter(|_| Compiler::of(words) == Compiler::Gcc) {
            argv.extend(["-iquote".into(), folder.into()]);
        }
        argv.extend(sources.include_folders.iter().flat_map(|folder| ["-I".into(), folder.into()]));
        argv.extend(sources.features.iter().map(|feature| format!("--cfg=feature={feature:?}").into()));
        argv.extend(self.crates.into_iter().flat_map(Crates::flags));
        argv.extend(listing::flags(words, makefile));
        let mut command = builder.command(request, argv, &sources.language, || {
            let crates = self.crates.iter().flat_map(|crates| crates.folders()).collect();
            let searched = builder.include_folders(words);
            let headers = searched.iter().chain(&sources.include_folders).flat_map(|path| headers_in(path)).collect();
            let precompiled = Vec::from_iter(header.map(|header| header.folder.clone()));
            let own = if sources.form == Form::Generated { Vec::new() } else { sources.readable() };
            [own, crates, headers, precompiled, go_module_files(words, root), builder.named_files(words)].concat()
        });
        if header.is_some() {
            command.set_variable(MALLOC_TUNING.0, MALLOC_TUNING.1);
        }
        command.has_clean_environment = sources.is_bundle;
        Command { filtered: request.sandbox, is_compiler: request.source.recipe != Recipe::Scripts, ..command }.traced()
    }
}

/// Go looks for these in the folder where it starts and in those above it. A link could lead to an answer.
fn go_module_files(command: &[String], root: &Path) -> Vec<PathBuf> {
    const NAMES: [&str; 5] = ["go.mod", "go.sum", "go.work", "go.work.sum", "vendor/modules.txt"];
    let folders = root.ancestors().filter(|_| command.first().is_some_and(|tool| program_name(tool) == "go"));
    let paths = folders.flat_map(|folder| NAMES.map(|name| folder.join(name)));
    paths.filter(|path| path.is_file() && files::real(path).is_ok_and(|real| real == *path)).collect()
}

fn mentions_testlib(text: &[u8]) -> bool {
    [TESTLIB, "_TESTLIB_H_"].iter().any(|name| memmem::find(text, name.as_bytes()).is_some())
}

/// The sandbox hides the folder itself if it is the project's root or holds cases. So this also lists
/// the entries that a compiler may need.
fn headers_in(folder: &Path) -> Vec<PathBuf> {
    let mut entries = files::entries(folder).unwrap_or_default();
    let is_code = |path: &Path| is_header(path) || ["c", "cc", "cpp", "cxx"].contains(&files::ending(path).as_str());
    entries.retain(|path| !path.is_symlink() && (path.is_dir() || is_code(path)));
    entries.push(folder.to_owned());
    entries
}

/// `chmod` does nothing in the sandbox. A link that leads out is removed, or copying the build would follow it.
fn make_all_executable(folder: &Path) -> Result<(), Error> {
    for entry in walkdir::WalkDir::new(folder) {
        let path = entry.file("list", folder)?.into_path();
        let leads_out = || !files::real(&path).is_ok_and(|target| target.starts_with(folder));
        if path.is_symlink() && leads_out() { fs::remove_file(&path) } else { files::make_executable(&path) }
            .file("write", &path)?;
    }
    Ok(())
}
