//! Which environment variables could change what a program does.
//!
//! If all of them counted, nothing would be reused in CI, where some differ in every job.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem;

use super::digest::Digest;
use crate::sys;

/// The variables that compilers, linkers and runtimes read. For PATH, the programs that it leads to count instead.
#[rustfmt::skip]
const NAMES: [&str; 15] = [
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "COMPILER_PATH", "SDKROOT", "CLASSPATH",
    "CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS", "HOME", "VIRTUAL_ENV",
];

#[rustfmt::skip]
const PREFIXES: [&str; 14] = [
    "LD_", "DYLD_", "GCC_", "RUSTC", "CARGO_BUILD_", "PYTHON", "NODE_", "JAVA", "JDK_", "KOTLIN", "CGO_", "PERL", "RUBY",
    "LUA_",
];

/// A shell sets the first to the command, and the judge sets the others for each run.
const IGNORED: &[&str] = if cfg!(windows) { &["_", "TMPDIR", "TEMP", "TMP"] } else { &["_", "TMPDIR"] };

static ENVIRONMENT: LazyLock<Vec<(String, OsString)>> = LazyLock::new(|| {
    let named = sys::inherited_variables().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    // Windows ignores their case, and spells the most important one `Path`.
    let named = named.map(|(name, value)| (if cfg!(windows) { name.to_uppercase() } else { name }, value));
    let mut variables: Vec<_> = named.filter(|(name, _)| !IGNORED.contains(&name.as_str())).collect();
    variables.sort_unstable();
    variables
});

/// A digest of each variable's value, by the variable's name. A value may be a secret, so it is never kept.
pub type VariableDigests = BTreeMap<String, String>;

pub fn for_toolchains(root: &Path) -> VariableDigests {
    digests_where(root, |name| {
        let is_for_go = name.starts_with("GO") && !name.contains('_');
        is_for_go || NAMES.contains(&name) || PREFIXES.iter().any(|start| name.starts_with(start))
    })
}

/// The variables whose names appear as words in `text`.
pub fn named_in(text: &[u8], root: &Path) -> VariableDigests {
    let upper = cfg!(windows).then(|| text.to_ascii_uppercase());
    let text = upper.as_deref().unwrap_or(text);
    let is_in_word = |at: Option<usize>| {
        at.and_then(|at| text.get(at)).is_some_and(|&byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    digests_where(root, |name| {
        memmem::find_iter(text, name).any(|at| !is_in_word(at.checked_sub(1)) && !is_in_word(Some(at + name.len())))
    })
}

/// A path in the project has the same digest in every copy of the project.
fn digests_where(root: &Path, matters: impl Fn(&str) -> bool) -> VariableDigests {
    let digest = |name: &String, value: &OsString| match value.to_str().zip(root.parent().and(root.to_str())) {
        Some((value, root)) => Digest::of((name, Vec::from_iter(value.split(root)))),
        None => Digest::of((name, value)),
    };
    let variables = ENVIRONMENT.iter().filter(|(name, _)| matters(name));
    variables.map(|(name, value)| (name.clone(), digest(name, value))).collect()
}
