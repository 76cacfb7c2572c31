//! What a build depends on, if the compiler could not be traced. In simple cases the compiler's own list of files
//! is enough. Otherwise the fingerprint is marked as partial and the work is done again each time.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Builder;
use super::sources::{SIZE_LIMIT, Sources};
use crate::cache::Fingerprint;
use crate::config::Compiler;
use crate::files::{self, Decoding};

/// Flags that can bring in files which the compiler does not list.
const UNLISTED_FLAGS: [&str; 12] =
    ["-L", "-l", "-Wl", "-Wa,", "-X", "-B", "-T", "@", "-specs", "-fprofile", "--extern", "-Clink"];

/// Source text that can do the same.
const UNLISTED_TEXTS: [&str; 4] = [".incbin", ".include", "#[link", "pragma comment"];

/// Makes the compiler write down the files that it reads.
pub fn flags(command: &[String], makefile: &Path) -> Vec<OsString> {
    match Compiler::of(command) {
        Compiler::Gcc => vec!["-MD".into(), "-MP".into(), "-MF".into(), makefile.into()],
        // rustc would split the flag at a comma.
        Compiler::Rustc if !makefile.as_os_str().as_encoded_bytes().contains(&b',') => {
            vec![OsString::from_iter(["--emit=link,dep-info=".as_ref(), makefile.as_os_str()])]
        }
        _ => Vec::new(),
    }
}

/// `started` is when the compiler started.
pub fn add_listed(
    fingerprint: &mut Fingerprint,
    builder: &Builder,
    sources: &Sources,
    makefile: &Path,
    started: SystemTime,
) {
    let (words, scope) = (&sources.language.compile, &builder.scope);
    let mut listed = BTreeSet::from_iter(sources.on_disk());
    let mut is_complete = sources.language.compiles_in_isolation;
    if let Ok(makefile) = fs::read_to_string(makefile) {
        // Among copies, a relative name is another copy.
        let names = names_in(&makefile).filter(|name| name.is_absolute() || !sources.are_copied());
        listed.extend(names.map(|name| scope.root.join(name)).filter(|path| !scope.is_derived(path)));
        let brings_in_more = |word: &String| word != "-lm" && UNLISTED_FLAGS.iter().any(|flag| word.starts_with(flag));
        is_complete = sources.compiled(&scope.root).len() == 1 && !words.iter().any(brings_in_more);
    }

    let mut searched = [builder.include_folders(words), sources.include_folders.clone()].concat();
    for variable in ["CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"].into_iter().filter_map(std::env::var_os) {
        searched.extend(std::env::split_paths(&variable).map(|folder| scope.root.join(folder)));
    }
    let mut sought = BTreeSet::from_iter(builder.named_files(words));
    for path in &listed {
        is_complete &= path.exists();
        sought.extend(paths_that_would_hide(path, &searched));
        if !scope.is_installed(path) {
            let text = read_text(path);
            is_complete &= !may_bring_in_more(&text);
            if files::ending(path) == "rs" {
                sought.insert(other_path_of_module(path));
            }
            let folders = || searched.iter().map(PathBuf::as_path).chain(path.parent());
            sought.extend(included_names(&text).flat_map(|name| folders().map(move |folder| folder.join(name))));
        }
    }
    for path in listed.iter().chain(&sought) {
        fingerprint.add_file_read_since(path, started, scope);
        // gcc takes a precompiled header in place of the header, and lists neither.
        let precompiled = PathBuf::from(OsString::from_iter([path.as_os_str(), ".gch".as_ref()]));
        is_complete &= !precompiled.exists();
        fingerprint.add_file(&precompiled, scope);
    }
    // A compiler finds these on PATH.
    ["as", "ld", "cc"].into_iter().for_each(|name| fingerprint.add_program(name, scope));
    if !is_complete {
        fingerprint.mark_partial("the compiler could not be traced, and may have read files that it does not list");
    }
}

fn may_bring_in_more(source: &str) -> bool {
    let source = source.to_lowercase();
    let asks_by_macro = |rest: &str| !rest.trim_start_matches(['(', ' ']).starts_with(['"', '<']);
    UNLISTED_TEXTS.iter().any(|sign| source.contains(sign)) || source.split("__has_include").skip(1).any(asks_by_macro)
}

/// `a/mod.rs` for `a.rs`, and the other way round. It is an error to have both.
fn other_path_of_module(path: &Path) -> PathBuf {
    match path.parent() {
        Some(folder) if path.ends_with("mod.rs") => folder.with_extension("rs"),
        _ => path.with_extension("").join("mod.rs"),
    }
}

/// Whether rustc read a variable whose name is in no source. A fingerprint does not cover such a variable.
pub fn has_read_unnamed_variable(makefile: &Path, started_in: &Path) -> bool {
    let makefile = fs::read_to_string(makefile).unwrap_or_default();
    let mut variables = makefile.lines().filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next());
    variables.any(|name| !names_in(&makefile).any(|source| read_text(&started_in.join(source)).contains(name)))
}

/// In the compiler's Makefile, each file that it read has a rule of its own.
pub fn names_in(makefile: &str) -> impl Iterator<Item = PathBuf> {
    let rules = makefile.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.strip_suffix(':'));
    rules.map(|name| PathBuf::from(name.replace("\\ ", " ").replace("\\#", "#").replace("\\:", ":").replace("$$", "$")))
}

/// The `#include` may have named the last one, two or three parts of the header's path.
fn paths_that_would_hide(header: &Path, searched: &[PathBuf]) -> Vec<PathBuf> {
    let names = header.ancestors().skip(1).take(3).map(|folder| files::below(header, folder));
    names.flat_map(|name| searched.iter().map(move |folder| folder.join(name))).collect()
}

/// Includes the names in `__has_include`, which the compiler does not list if it finds nothing.
fn included_names(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.lines().filter(|line| line.contains("include"));
    lines.flat_map(|line| line.split(['"', '<', '>']).skip(1).step_by(2))
}

fn read_text(path: &Path) -> String {
    String::from_utf8_lossy(&files::read_bytes(path, Decoding::Raw, SIZE_LIMIT).unwrap_or_default()).into_owned()
}
