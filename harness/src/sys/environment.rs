//! The environment variables that programs get.
//!
//! Programs inherit variables that say where something is installed. They do not inherit variables that change how a
//! compiler or a runtime behaves, so that every user gets the same verdict.

use std::ffi::{OsStr, OsString};

use super::message::Request;

/// Variables that programs do not inherit. A final `*` matches any ending.
#[rustfmt::skip]
const REMOVED: &[&str] = &[
    // Locale and time zone.
    "LANG", "LANGUAGE", "LC_*", "LOCPATH", "NLSPATH", "OUTPUT_CHARSET", "TZ",
    // Colours and the terminal.
    "TERM", "TERM_URLS", "COLORTERM", "COLUMNS", "LINES", "NO_COLOR", "FORCE_COLOR", "CLICOLOR*",
    // Shells, which run build scripts and wrappers.
    "BASH_ENV", "BASHOPTS", "SHELLOPTS", "CDPATH", "POSIXLY_CORRECT",
    // The loader, the C and C++ libraries, and the sanitizers.
    "LD_PRELOAD", "LD_AUDIT", "LD_DEBUG*", "DYLD_INSERT_LIBRARIES", "GLIBC_TUNABLES", "GLIBCXX_*", "MALLOC_*", "Malloc*",
    "ASAN_OPTIONS", "LSAN_OPTIONS", "MSAN_OPTIONS", "TSAN_OPTIONS", "UBSAN_OPTIONS", "OMP_*", "GOMP_*",
    // gcc and clang.
    "GCC_*", "CCC_*", "DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "SOURCE_DATE_EPOCH",
    // Rust.
    "RUST_*", "RUSTC_BOOTSTRAP", "RUSTC_LOG*", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS",
    "CARGO_BUILD_TARGET", "CARGO_PROFILE_*", "CARGO_TERM_*",
    // Python, Node.js, Java and Kotlin.
    "PYTHON*", "PYPY*", "NODE_*", "JAVA_TOOL_OPTIONS", "JAVA_OPTS", "JAVA_OPTIONS", "_JAVA_*", "JDK_JAVA_OPTIONS",
    "JDK_JAVAC_OPTIONS", "KOTLIN_OPTS", "KOTLIN_COMPILER", "KOTLIN_RUNNER",
    // Go.
    "GO111MODULE", "GO386", "GOAMD64", "GOARCH", "GOARM*", "GODEBUG", "GOEXPERIMENT", "GOFLAGS", "GOGC", "GOMAXPROCS",
    "GOMEMLIMIT", "GOOS", "GORACE", "GOTRACEBACK",
];

/// Exceptions to [`REMOVED`], which only say where something is installed.
const KEPT: &[&str] =
    &["GCC_EXEC_PREFIX", "PYTHONHOME", "PYTHONPATH", "PYTHONPLATLIBDIR", "PYTHONUSERBASE", "NODE_PATH"];

/// A compiler cannot start, or find its own files, without these.
#[rustfmt::skip]
const FOR_TOOLCHAIN: &[&str] = &[
    "PATH", "HOME", "LD_LIBRARY_PATH", "GCC_EXEC_PREFIX", "COMPILER_PATH", "RUSTUP_*", "SDKROOT", "DEVELOPER_DIR", "NIX_*",
    "CONDA_BUILD_SYSROOT", "PATHEXT", "COMSPEC", "SYSTEM*", "WINDIR", "PROGRAM*", "USERPROFILE", "LOCALAPPDATA", "LIB",
];

/// Every program gets these, unless its language's `env` sets them.
const FIXED: [&str; 2] = [if cfg!(target_os = "macos") { "LANG=en_US.UTF-8" } else { "LANG=C.UTF-8" }, "TZ=UTC"];

/// The user's variables that programs inherit.
pub fn inherited_variables() -> impl Iterator<Item = (OsString, OsString)> {
    // Windows keeps each drive's current folder under a name that starts with `=`.
    let variables = std::env::vars_os().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"="));
    variables.filter(|(name, _)| !is_among(name, REMOVED) || is_among(name, KEPT))
}

pub fn is_toolchain_variable(name: &OsStr) -> bool {
    is_among(name, FOR_TOOLCHAIN)
}

/// The program's whole environment, as `NAME=value`.
pub(super) fn for_request(request: &Request) -> Vec<OsString> {
    let is_wanted =
        |name: &OsStr| request.readable.is_none() && (!request.has_clean_environment || is_toolchain_variable(name));
    let inherited = inherited_variables().filter(|(name, _)| is_wanted(name));
    let inherited = inherited.map(|(name, value)| OsString::from_iter([name, "=".into(), value]));
    let is_set = |entry: &OsString| request.environment.iter().any(|own| is_same(name_in(own), name_in(entry)));
    let others = FIXED.into_iter().map(OsString::from).chain(inherited).filter(|entry| !is_set(entry));
    request.environment.iter().cloned().chain(others).collect()
}

fn name_in(entry: &OsStr) -> &[u8] {
    entry.as_encoded_bytes().split(|&byte| byte == b'=').next().unwrap_or_default()
}

fn is_same(first: &[u8], second: &[u8]) -> bool {
    if cfg!(windows) { first.eq_ignore_ascii_case(second) } else { first == second }
}

fn is_among(name: &OsStr, patterns: &[&str]) -> bool {
    let name = name.as_encoded_bytes();
    patterns.iter().any(|pattern| match pattern.strip_suffix('*') {
        Some(start) => name.get(..start.len()).is_some_and(|name| is_same(name, start.as_bytes())),
        None => is_same(name, pattern.as_bytes()),
    })
}
