//! Precompiled headers for gcc: one for each compiler, set of flags and preamble, made only once it will pay.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::compile::Compilation;
use super::once::OncePerKey;
use super::preamble::{Preamble, STANDARD, TESTLIB};
use super::sources::{COPIES, SIZE_LIMIT, Sources};
use super::store::{self, BINARY};
use super::{BuildRequest, Builder};
use crate::config::language::{Compiler, Language};
use crate::files;
use crate::fingerprint::Fingerprint;
use crate::model::comparison::Decoding;
use crate::model::puzzle::HelperLimits;
use crate::model::units::MIB;
use crate::process::{Command, Job, Runner};
use crate::text;

/// One takes over 100 MiB, so in a smaller cache it would be dropped and made again and again.
const LEAST_CACHE: u64 = 512 * MIB;

/// Making one takes as long as two plain builds, during which the other workers wait.
const FILES_EACH_WORKER: usize = 3;

pub const START: &str = "precompiled-start.h";

/// Found in place of the standard header, so that its hundred parts are not opened again for nothing.
const SKIP_ONCE: &str = "#pragma GCC system_header\n#ifdef _JUDGE_PRECOMPILED\n#include_next <bits/stdc++.h>\n\
                         #endif\n#define _JUDGE_PRECOMPILED\n";

/// Static linking takes gold less than half the time. It is used only where this passes with it.
const QUICK_LINKER: [&str; 3] = ["-fuse-ld=gold", "-fno-use-linker-plugin", "-Wl,--build-id=none"];
const LINKER_TEST: &str = "#include <pthread.h>\n#include <math.h>\n#include <stdio.h>\n#include <string.h>\n\
    thread_local int own = 1;\n\
    void *work(void *text) { try { throw own; } catch (int one) { sprintf((char *)text, \"%g\", exp(one - 1)); } return 0; }\n\
    int main() { char text[9]; pthread_t id; pthread_create(&id, 0, work, text); pthread_join(id, 0); return strcmp(text, \"1\"); }\n";

/// Huge pages for the heaps of the compiler and the linker, which otherwise spend a tenth of their time on page faults.
const MALLOC_TUNING: (&str, &str) = ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");

pub struct Precompiled {
    pub folder: PathBuf,
    /// What it was made from, which the compiler no longer looks at.
    pub fingerprint: Fingerprint,
    linker_flags: Vec<&'static str>,
}

impl Precompiled {
    /// They go ahead of the command's own.
    pub fn flags(&self) -> Vec<OsString> {
        let copies = self.folder.join(COPIES);
        let mut flags =
            vec!["-pipe".into(), "-I".into(), copies.clone().into(), "-include".into(), copies.join(START).into()];
        flags.extend(self.linker_flags.iter().map(OsString::from));
        flags
    }

    pub fn tune(command: &mut Command) {
        let (name, value) = MALLOC_TUNING;
        if std::env::var_os(name).is_none() {
            command.set_variable(name, value);
        }
    }
}

#[derive(Default)]
pub struct PrecompiledHeaders {
    /// By key, and whether it is for drafts. What is decided holds for the rest of the run.
    decided: OncePerKey<(String, bool), Option<Arc<Precompiled>>>,
    /// The sources that this run builds, and how many at a time.
    expected: Mutex<(Vec<PathBuf>, usize)>,
}

impl PrecompiledHeaders {
    pub fn expect(&self, requests: &[BuildRequest], jobs: usize) {
        let sources = requests.iter().map(|request| request.source.path.clone()).collect();
        *self.expected.lock().expect("storing does not panic") = (sources, jobs);
    }

    /// `flags` are those that the program is compiled with, besides its command.
    pub fn find(&self, runner: &mut Runner, compilation: &Compilation, flags: &[String]) -> Option<Arc<Precompiled>> {
        let Compilation { builder, sources, .. } = *compilation;
        let (path, text) = sources.only_compiled()?;
        let preamble = Preamble::of(&String::from_utf8_lossy(text)).filter(|_| can_precompile(compilation))?;
        let start = start_of(&preamble, sources, &path)?;
        let fingerprint = key_of(compilation, flags, &start);
        // Drafts come by the dozen.
        let is_draft = compilation.request.draft.is_some();
        let key = (fingerprint.key(), is_draft);
        let decide = || {
            let will_pay = is_draft || was_wanted_before(builder, &fingerprint) || self.is_shared_by_many(&preamble);
            will_pay.then(|| make(runner, compilation, flags, start, fingerprint)).flatten().map(Arc::new)
        };
        self.decided.get(key, decide)
    }

    fn is_shared_by_many(&self, preamble: &Preamble) -> bool {
        let (sources, jobs) = &*self.expected.lock().expect("storing does not panic");
        let has_it = |path: &&PathBuf| {
            let text = text::read_bytes(path, Decoding::Raw, SIZE_LIMIT).unwrap_or_default();
            Preamble::of(&String::from_utf8_lossy(&text))
                .is_some_and(|other| (other.header, &other.lines) == (preamble.header, &preamble.lines))
        };
        sources.iter().filter(has_it).nth(FILES_EACH_WORKER * jobs - 1).is_some()
    }
}

/// From now on, it was.
fn was_wanted_before(builder: &Builder, header: &Fingerprint) -> bool {
    let record = builder.cache.record("header", header.key());
    let was_wanted = record.load().unwrap_or(false);
    if !was_wanted {
        record.save(&true);
    }
    was_wanted
}

/// Whether the command is gcc itself, with one source and nothing that it reads ahead of that source.
pub fn is_plain_gcc(Compilation { builder, sources, compiler, .. }: &Compilation) -> bool {
    let words = &sources.language.compile;
    let reads_more = |word: &String| {
        ["-include", "--include", "-imacros", "-iquote", "-I-", "@", "-Wp,", "-Xpre"]
            .iter()
            .any(|flag| word.starts_with(flag))
    };
    let is_gcc = compiler
        .is_some_and(|tool| tool.version.is_none() && !files::resolved(&tool.path).to_string_lossy().contains("clang"));
    Compiler::of(words) == Compiler::Gcc
        && is_gcc
        && ["{source}", "{binary}"].iter().all(|needed| words.iter().any(|word| word == needed))
        && !words.iter().any(reads_more)
        && builder.commands().named_files(words).is_empty()
}

fn can_precompile(compilation: &Compilation) -> bool {
    is_plain_gcc(compilation) && compilation.builder.cache.can_keep(LEAST_CACHE)
}

/// The text to precompile. `path` is the source's name among its program's files.
fn start_of(preamble: &Preamble, sources: &Sources, path: &Path) -> Option<String> {
    let Preamble { lines, header, is_quoted } = preamble;
    match (*header, is_quoted.then(|| sources.beside(path, header)).flatten()) {
        (STANDARD, None) => Some(format!("{lines}#include <{STANDARD}>\n")),
        // Each package has its own copy, and they are mostly the same. Its guard makes the file's own line do nothing.
        (TESTLIB, Some(text)) => {
            let text = String::from_utf8(text)
                .ok()
                .filter(|text| text.contains("#ifndef _TESTLIB_H_") && !text.contains("#include \""))?;
            Some(format!("{lines}#line 1 \"{TESTLIB}\"\n{}", text.trim_start_matches('\u{feff}')))
        }
        _ => None,
    }
}

/// Projects share a header, unless their command could lead it to their own files.
fn key_of(
    Compilation { builder, request, sources, compiler, .. }: &Compilation,
    flags: &[String],
    start: &str,
) -> Fingerprint {
    let Language { compile, env, .. } = &*sources.language;
    let has_own_files =
        !builder.commands().include_folders(compile).is_empty() || compile.iter().any(|word| word.contains(['/', '.']));
    let mut fingerprint = Fingerprint::default();
    fingerprint.add_terms((env!("CARGO_PKG_VERSION"), compile, env, flags, start, request.sandbox));
    fingerprint.add_local((compiler.map(|tool| &tool.path), has_own_files.then_some(&builder.scope.root)));
    fingerprint.add_variables(&compile.join(" "));
    fingerprint
}

/// `None` if it cannot be made. The program's own compile will then say what is wrong, if anything is.
fn make(
    runner: &mut Runner,
    of_program: &Compilation,
    flags: &[String],
    start: String,
    mut fingerprint: Fingerprint,
) -> Option<Precompiled> {
    let language = &of_program.sources.language;
    let for_header = |word: &String| match word.as_str() {
        "{source}" => vec!["-c".to_owned(), "-xc++-header".to_owned(), word.clone()],
        "{binary}" => vec![format!("{{folder}}/{COPIES}/{START}.gch")],
        _ => vec![word.clone()],
    };
    let compile = language.compile.iter().flat_map(for_header).chain(flags.iter().cloned()).collect();
    let header_language = Language { compile, env: language.env.clone(), ..Language::default() };
    let sources = Sources::generated(header_language, &[(START, start.as_bytes()), (STANDARD, SKIP_ONCE.as_bytes())]);
    let request = BuildRequest {
        defines: &[],
        symbols: None,
        time_limit: HelperLimits::default().compile_time,
        ..of_program.request.clone()
    };
    let compilation = Compilation { sources: &sources, request: &request, ..*of_program };
    let folder = store::get_or_build(runner, &compilation, &mut fingerprint).ok()?;
    let has_own_way = language
        .compile
        .iter()
        .chain(flags)
        .any(|word| ["-fuse-ld", "-Wl,", "-flto", "-B", "-l"].iter().any(|flag| word.starts_with(flag)));
    let mut linker_flags = Vec::new();
    if !has_own_way && quick_linker_works(runner, &compilation, language) {
        linker_flags.extend(QUICK_LINKER);
        linker_flags.extend(flags.iter().any(|flag| flag == "-static").then_some("-s"));
    }
    Some(Precompiled { folder, fingerprint, linker_flags })
}

fn quick_linker_works(runner: &mut Runner, like: &Compilation, language: &Language) -> bool {
    let Builder { tools, cache, .. } = like.builder;
    let Some(linker) = tools.on_path("ld.gold") else { return false };
    let stamps = like.compiler.map(|tool| &tool.path).into_iter().chain([&linker]).map(|path| files::stamp(path));
    let record = cache.record("linker", (Vec::from_iter(stamps), &language.compile));
    record.load().unwrap_or_else(|| {
        let flags = ["-static", "-pthread"].into_iter().chain(QUICK_LINKER).map(str::to_owned);
        let compile = language.compile.iter().cloned().chain(flags).collect();
        let sources =
            Sources::generated(Language { compile, ..Language::default() }, &[("test.cpp", LINKER_TEST.as_bytes())]);
        let works = passes(runner, &Compilation { sources: &sources, ..*like }) == Some(true);
        if !runner.host.cancel.is_set() {
            record.save(&works);
        }
        works
    })
}

fn passes(runner: &mut Runner, test: &Compilation) -> Option<bool> {
    let kept = runner.host.new_folder().ok()?;
    files::copy_folder(&test.run(runner, &mut Fingerprint::default()).ok()?, &kept).ok()?;
    let command = Command { argv: vec![kept.join(BINARY).into()], ..Command::default() };
    let job = Job::for_tool(&command, HelperLimits::default().run, &kept);
    Some(runner.folder().ok()?.capture(&job, &mut std::io::empty(), 0).ok()?.0.succeeded())
}
