//! Precompiled headers for gcc: one for each compiler, set of flags and preamble, made only when it will save time.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::compile::{Compilation, Precompiled};
use super::layout::{COPIES, PRECOMPILED_HEADER};
use super::once::OncePerKey;
use super::preamble::{Preamble, STANDARD, TESTLIB};
use super::sources::{Form, SIZE_LIMIT, Sources};
use super::{BuildRequest, Builder, guard_of, lines_of, store};
use crate::cache::Fingerprint;
use crate::config::Language;
use crate::files::{self, Decoding};
use crate::process::Runner;
use crate::puzzle::HelperLimits;
use crate::text::MIB;

/// A header takes over 100 MiB, so in a smaller cache it would be dropped and made again and again.
const MIN_CACHE_SIZE: u64 = 512 * MIB;

/// Making a header takes as long as two plain builds, during which the other workers wait.
const MIN_FILES_PER_WORKER: usize = 3;

/// The compiler finds this text in place of the standard header, and so does not open its hundred parts again.
const SKIP_ONCE: &str = "#pragma GCC system_header\n#ifdef _JUDGE_PRECOMPILED\n#include_next <bits/stdc++.h>\n\
                         #endif\n#define _JUDGE_PRECOMPILED\n";

#[derive(Default)]
pub struct PrecompiledHeaders {
    /// By the header's key, and whether it is for uncached builds. A decision holds for the rest of the run.
    decided: OncePerKey<(String, bool), Option<Arc<Precompiled>>>,
    /// The sources that this run builds, and how many at a time.
    expected: Mutex<(Vec<PathBuf>, usize)>,
}

impl Builder {
    /// Announces the builds that will run next, `jobs` at a time, so that they can share a precompiled header.
    pub fn expect(&self, requests: &[BuildRequest], jobs: usize) {
        let sources = requests.iter().map(|request| request.source.path.clone()).collect();
        *self.headers.expected.lock().expect("storing does not panic") = (sources, jobs);
    }
}

impl PrecompiledHeaders {
    pub fn find(&self, runner: &mut Runner, compilation: &Compilation) -> Option<Arc<Precompiled>> {
        let Compilation { builder, request, sources, .. } = *compilation;
        if sources.form == Form::Generated || !compilation.is_plain_gcc() || !builder.cache.can_keep(MIN_CACHE_SIZE) {
            return None;
        }
        let flags = &request.flags(&sources.language);
        let (path, text) = sources.only_compiled()?;
        let preamble = Preamble::of(&String::from_utf8_lossy(text))?;
        let start = start_of(&preamble, compilation, &path)?;
        let fingerprint = key_of(compilation, flags, preamble.header, &start);
        // A program that is not cached is compiled each time that it is needed, so a header soon saves time.
        let is_uncached = compilation.destination.is_some();
        let key = (fingerprint.key(), is_uncached);
        let decide = || {
            let saves_time =
                is_uncached || was_wanted_before(builder, &fingerprint) || self.is_shared_by_many(&preamble);
            saves_time.then(|| make(runner, compilation, flags, preamble.header, start, fingerprint))?.map(Arc::new)
        };
        self.decided.get(key, decide).filter(|header| fits(header, compilation, &preamble))
    }

    fn is_shared_by_many(&self, preamble: &Preamble) -> bool {
        let (sources, jobs) = &*self.expected.lock().expect("storing does not panic");
        let has_it = |path: &&PathBuf| {
            let text = files::read_bytes(path, Decoding::Raw, SIZE_LIMIT).unwrap_or_default();
            Preamble::of(&String::from_utf8_lossy(&text))
                .is_some_and(|other| (other.header, &other.lines) == (preamble.header, &preamble.lines))
        };
        sources.iter().filter(has_it).nth(MIN_FILES_PER_WORKER * jobs - 1).is_some()
    }
}

/// Whether a plain compile would read the same files as the header did, with the same result.
fn fits(header: &Precompiled, compilation: &Compilation, preamble: &Preamble) -> bool {
    let Compilation { builder, sources, compiler, .. } = compilation;
    // The header was made without the folders that a package adds, so a file in one could hide a file that it read.
    let added = sources.include_folders.iter().flat_map(|folder| files::entries(folder).unwrap_or_default());
    let names = Vec::from_iter(added.filter_map(|path| Some(path.file_name()?.to_owned())));
    // A compiler may be installed anywhere, and the files that come with it are not the user's.
    let installation = compiler.and_then(|tool| Some(files::resolved(&tool.path).parent()?.parent()?.to_owned()));
    let installation = installation.filter(|folder| !builder.scope.root.starts_with(folder));
    let mut own_files = header.fingerprint.files_read();
    own_files.retain(|path| installation.as_ref().is_none_or(|folder| !path.starts_with(folder)));
    let is_harmless = |path: &Path| fs::read(path).is_ok_and(|text| preamble.can_precede(&text));
    // Copies are compiled from another folder, where a relative `-I` leads elsewhere.
    (own_files.is_empty() || !sources.are_copied())
        && header.fingerprint.paths().filter(|path| path.is_file()).all(|path| {
            // Users also add to the installed bits/stdc++.h.
            let may_be_edited = own_files.contains(&files::normalized(path)) || path.ends_with(STANDARD);
            !path.iter().any(|part| names.iter().any(|name| name == part)) && (!may_be_edited || is_harmless(path))
        })
}

/// Also records that the header is wanted now.
fn was_wanted_before(builder: &Builder, header: &Fingerprint) -> bool {
    let record = builder.cache.record("header", header.key());
    let was_wanted = record.load().unwrap_or(false);
    if !was_wanted {
        record.save(&true);
    }
    was_wanted
}

/// The text to precompile. `path` is the source's name among its program's files.
fn start_of(preamble: &Preamble, Compilation { builder, sources, .. }: &Compilation, path: &Path) -> Option<String> {
    let Preamble { lines, header, is_quoted } = preamble;
    let in_folders =
        |folders: &[PathBuf]| Vec::from_iter(folders.iter().filter_map(|folder| fs::read(folder.join(header)).ok()));
    let left_behind = || in_folders(&[sources.folder_left_behind()?.to_owned()]).pop();
    let beside = is_quoted.then(|| sources.beside(path, header).or_else(left_behind)).flatten();
    if *header == STANDARD {
        return beside.is_none().then(|| format!("{lines}#include <{STANDARD}>\n"));
    }
    // Each package has its own copy of testlib, and they are mostly the same.
    let is_in_command = || !in_folders(&builder.include_folders(&sources.language.compile)).is_empty();
    let of_package =
        || in_folders(&sources.include_folders).into_iter().next().filter(|_| *is_quoted && !is_in_command());
    let text = String::from_utf8(beside.or_else(of_package)?).ok()?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    // Its guard makes the file's own `#include` do nothing.
    let is_guarded = guard_of(&lines_of(text.as_bytes())).is_some();
    (is_guarded && !text.contains("#include \"") && preamble.can_precede(text.as_bytes()))
        .then(|| format!("{lines}#line 1 \"{TESTLIB}\"\n{text}"))
}

/// Projects share a header, unless their command could lead it to their own files.
fn key_of(compilation: &Compilation, flags: &[String], header: &str, start: &str) -> Fingerprint {
    let Compilation { builder, request, sources, compiler, .. } = compilation;
    let Language { compile, env, .. } = &*sources.language;
    let has_own_files =
        !builder.include_folders(compile).is_empty() || compile.iter().any(|word| word.contains(['/', '.']));
    let mut fingerprint = Fingerprint::default();
    fingerprint.add_named_term("the judge's version", env!("CARGO_PKG_VERSION"));
    fingerprint.add_named_term("the compile command or its settings", (compile, env, flags, request.sandbox));
    fingerprint.add_named_term("the text to precompile", (header, start));
    fingerprint.add_named_local("the compiler's path", compiler.map(|tool| &tool.path));
    fingerprint.add_local(has_own_files.then_some(&builder.scope.root));
    fingerprint.add_local(&builder.variables);
    fingerprint.add_variables(&compile.join(" "), &builder.scope);
    fingerprint
}

/// `None` if the header cannot be made. The program's own compile will then say what is wrong, if anything is.
fn make(
    runner: &mut Runner,
    program: &Compilation,
    flags: &[String],
    header: &str,
    start: String,
    mut fingerprint: Fingerprint,
) -> Option<Precompiled> {
    let language = &program.sources.language;
    let for_header = |word: &String| match word.as_str() {
        "{source}" => vec!["-c".to_owned(), "-xc++-header".to_owned(), word.clone()],
        "{binary}" => vec![format!("{{folder}}/{COPIES}/{PRECOMPILED_HEADER}.gch")],
        _ => vec![word.clone()],
    };
    let compile = language.compile.iter().flat_map(for_header).chain(flags.iter().cloned()).collect();
    let header_language = Language { compile, env: language.env.clone(), ..Language::default() };
    let mut files = vec![(PRECOMPILED_HEADER, start.as_bytes())];
    files.extend((header == STANDARD).then_some((STANDARD, SKIP_ONCE.as_bytes())));
    let sources = Sources::generated(header_language, &files);
    let request = BuildRequest {
        defines: &[],
        variant: None,
        time_limit: HelperLimits::default().compile_time,
        ..program.request.clone()
    };
    // The header for an uncached build stays out of the cache too, but later builds of this run use it.
    let destination = program.destination.map(|_| runner.host.new_folder()).transpose().ok()?;
    let compilation =
        Compilation { sources: &sources, request: &request, destination: destination.as_deref(), ..*program };
    let folder = store::get_or_build(runner, &compilation, &mut fingerprint, |_| None).ok()?;
    Some(Precompiled { folder, fingerprint })
}
