//! Decides what a sandboxed program may read. `sys` enforces it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::puzzle::Case;
use crate::sys::{self, SYSTEM_FILES};

/// Folders that have a `bin`, like a toolchain, but also hold unrelated files.
const NOT_TOOLCHAINS: [&str; 2] = [".local", ".cargo"];

pub struct ReadPolicy {
    /// Paths that must stay unreadable. A folder that contains one is not granted as a whole.
    secrets: HashSet<PathBuf>,
    /// A folder that contains one of these paths is never treated as a toolchain.
    private: Vec<PathBuf>,
    system: Vec<PathBuf>,
}

impl ReadPolicy {
    /// `case_places` are the folders and archives of cases, including those that were not read.
    pub fn new(root: &Path, cases: &[&Case], case_places: &[PathBuf], scratch: &Path) -> Self {
        let files = cases.iter().flat_map(|case| [Some(&case.input), case.answer.as_ref()]).flatten();
        let places: HashSet<_> =
            files.filter_map(|file| if file.is_symlink() { Some(file.as_path()) } else { file.parent() }).collect();
        let home = sys::home();
        let private: Vec<_> =
            [Some(root), Some(scratch), home.as_deref()].into_iter().flatten().filter_map(real).collect();
        let places = places.into_iter().chain(case_places.iter().map(PathBuf::as_path));
        let secrets = places.filter_map(real).chain(private.iter().cloned()).collect();

        // Debian keeps part of each Java installation in /etc.
        let settings = fs::read_dir("/etc").into_iter().flatten().flatten().map(|entry| entry.path());
        let java = settings.filter(|path| path.as_os_str().as_encoded_bytes().starts_with(b"/etc/java"));
        let mut policy = Self { secrets, private, system: Vec::new() };
        policy.system = policy.without_secrets(SYSTEM_FILES.iter().map(PathBuf::from).chain(java));
        policy
    }

    pub fn hide_secrets_of(&mut self, other: &Self) {
        self.secrets.extend(other.secrets.iter().cloned());
        self.private.extend(other.private.iter().cloned());
        self.system = self.without_secrets(self.system.clone());
    }

    /// The system's files, the installations of `tools`, and `own`.
    pub fn readable(&self, tools: &[&Path], own: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let tools = tools.iter().flat_map(|tool| [Some(tool.to_path_buf()), real(tool)]).flatten();
        let installations = tools.map(|tool| self.installation(tool));
        let mut readable = self.without_secrets(installations.chain(own));
        readable.retain(|path| !self.system.iter().any(|system| path.starts_with(system)));
        [self.system.clone(), readable].concat()
    }

    /// The folder `X` for a tool in `X/bin`, or only the tool if `X` holds more than a toolchain.
    fn installation(&self, tool: PathBuf) -> PathBuf {
        let prefix = tool.parent().filter(|bin| bin.ends_with("bin")).and_then(Path::parent).and_then(real);
        let is_toolchain = |prefix: &PathBuf| {
            !self.private.iter().any(|private| private.starts_with(prefix))
                && !NOT_TOOLCHAINS.iter().any(|name| prefix.ends_with(name))
        };
        prefix.filter(is_toolchain).unwrap_or(tool)
    }

    /// Landlock can only grant, so a folder with a secret in it is granted piece by piece.
    fn without_secrets(&self, paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut granted = Vec::new();
        let mut pending: Vec<_> = paths.into_iter().filter_map(|path| real(&path)).collect();
        while let Some(path) = pending.pop() {
            if !self.secrets.iter().any(|secret| secret.starts_with(&path)) {
                granted.push(path);
            } else if !self.secrets.contains(&path) {
                let entries = fs::read_dir(&path).into_iter().flatten().flatten();
                pending.extend(entries.map(|entry| entry.path()).filter(|path| !path.is_symlink()));
            }
        }
        granted.sort_unstable();
        granted.dedup();
        granted
    }
}

/// The `PATH` of a sandboxed program, which gets none of the user's variables.
pub fn search_path(tool: &Path) -> OsString {
    let own_folder = tool.parent().unwrap_or(tool).as_os_str();
    OsString::from_iter(["PATH=".as_ref(), own_folder, ":/usr/local/bin:/usr/bin:/bin".as_ref()])
}

/// The readable path that lets a program list a folder, but not read its files.
pub fn listing_of(folder: &Path) -> PathBuf {
    folder.join("")
}

/// What sanitizers must read in order to report what they found.
pub fn for_sanitizers() -> PathBuf {
    PathBuf::from("/proc")
}

pub fn require() -> Result<()> {
    sys::check_sandbox().map_err(|cause| Error::message(format!("the sandbox is not available: {cause}")))
}

fn real(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_that_holds_a_secret_is_granted_without_it() {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        for path in ["lib", "src/project/cases", "src/other"] {
            fs::create_dir_all(top.join(path)).unwrap();
        }
        let policy = ReadPolicy::new(&top.join("src/project"), &[], &[], &top.join("scratch"));
        assert_eq!(policy.without_secrets([top.clone()]), [top.join("lib"), top.join("src/other")]);
        assert_eq!(policy.installation(top.join("bin/tool")), top.join("bin/tool"));
        assert_eq!(policy.installation(top.join("lib/bin/tool")), top.join("lib"));
    }
}
