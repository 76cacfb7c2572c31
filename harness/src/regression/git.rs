//! Asks the installed `git` about a repository. No command here changes the working tree, the index or any ref.

use std::ffi::OsStr;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::text::{escape, shell_word};

/// A hook sets these for its own repository, and they would mislead git in a submodule.
const HOOK_VARIABLES: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];
/// Without these settings, git would run hooks for a temporary index, or keep parts of it in the repository.
const FOR_TEMPORARY_INDEX: [&str; 5] = [
    "core.hooksPath=/dev/null",
    "core.splitIndex=false",
    "core.fsmonitor=",
    "core.sparseCheckout=false",
    "submodule.recurse=false",
];

pub struct Repository {
    /// The top folder of the working tree.
    pub top: PathBuf,
}

/// A file in a commit.
pub struct TreeEntry {
    /// Relative to the top folder.
    pub path: PathBuf,
    /// For a submodule, its commit.
    pub submodule_commit: Option<String>,
}

impl Repository {
    pub fn containing(folder: &Path) -> Result<Self> {
        let top = Self { top: folder.to_owned() }.output(&["rev-parse", "--show-toplevel"]);
        let top = top.map_err(|error| Error::message(format!("--against needs a git repository: {error}")))?;
        let top = PathBuf::from(files::os_string(top.strip_suffix(b"\n").unwrap_or(&top).to_vec()));
        Ok(Self { top: files::real(&top).file("open", &top)? })
    }

    fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.current_dir(&self.top).stdin(Stdio::null()).env("GIT_OPTIONAL_LOCKS", "0");
        HOOK_VARIABLES.iter().for_each(|name| _ = command.env_remove(name));
        command
    }

    fn output(&self, args: &[&str]) -> Result<Vec<u8>> {
        run(self.command().args(args))
    }

    fn line(&self, args: &[&str]) -> Option<String> {
        Some(String::from_utf8_lossy(&self.output(args).ok()?).trim().to_owned())
    }

    /// The items of a list that git printed with `-z`.
    fn items(&self, args: &[&str]) -> Result<Vec<Vec<u8>>> {
        Ok(self.output(args)?.split(|&byte| byte == 0).filter(|item| !item.is_empty()).map(<[u8]>::to_vec).collect())
    }

    fn paths(&self, args: &[&str]) -> Result<Vec<PathBuf>> {
        Ok(self.items(args)?.iter().map(|item| path_of(item)).collect())
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        self.line(&["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{revision}^{{commit}}")])
    }

    /// The revision's name, and the last commit that it shares with HEAD. As in `git switch`, `main` stands for
    /// `origin/main` if there is no such branch here.
    pub fn merge_base(&self, revision: &str) -> Result<(String, String)> {
        let is_shallow = || self.line(&["rev-parse", "--is-shallow-repository"]).is_some_and(|answer| answer == "true");
        let names = [revision.to_owned(), format!("origin/{revision}")];
        let found = names.into_iter().find_map(|name| Some((self.commit(&name)?, escape::line(name))));
        let shown = escape::line(revision);
        let cause = match found {
            _ if self.commit("HEAD").is_none() => "this repository has no commit yet".to_owned(),
            Some((commit, name)) => match self.line(&["merge-base", &commit, "HEAD"]) {
                Some(base) => return Ok((name, base)),
                None if is_shallow() => format!(
                    "this clone is shallow, and lacks the commit that `{name}` and HEAD share. {}",
                    self.how_to_fetch(revision, true)
                ),
                None => format!("`{name}` and HEAD have no commit in common"),
            },
            None if is_shallow() => {
                format!("this clone is shallow, and lacks `{shown}`. {}", self.how_to_fetch(revision, true))
            }
            None if self.line(&["remote", "get-url", "origin"]).is_some() => {
                format!("git knows no revision `{shown}`. Check its name. {}", self.how_to_fetch(revision, false))
            }
            None => format!("git knows no revision `{shown}`; `git branch` lists the branches"),
        };
        Err(Error::message(format!("--against {shown}: {cause}")))
    }

    fn how_to_fetch(&self, revision: &str, is_shallow: bool) -> String {
        let name = revision.split(['~', '^']).next().unwrap_or_default().trim_start_matches("origin/");
        let is_commit = name == "HEAD" || name.len() >= 7 && name.bytes().all(|byte| byte.is_ascii_hexdigit());
        let refspec = shell_word(&escape::line(format!("{name}:refs/remotes/origin/{name}")));
        let branch = if is_commit { String::new() } else { format!(" {refspec}") };
        match is_shallow {
            true => format!(
                "Fetch it with `git fetch --unshallow origin{branch}`. \
                 In GitHub Actions, give `fetch-depth: 0` to actions/checkout"
            ),
            false => format!("If it has not been fetched, run `git fetch origin{branch}`"),
        }
    }

    pub fn files_in(&self, commit: &str) -> Result<Vec<TreeEntry>> {
        let entry = |item: &Vec<u8>| {
            let tab = item.iter().position(|&byte| byte == b'\t')?;
            let submodule_commit =
                item[..tab].strip_prefix(b"160000 commit ").map(|id| String::from_utf8_lossy(id).into());
            Some(TreeEntry { path: path_of(&item[tab + 1..]), submodule_commit })
        };
        Ok(self.items(&["ls-tree", "-r", "-z", commit])?.iter().filter_map(entry).collect())
    }

    /// The tracked files that may differ between the commit and the working tree. Some of them may be the same.
    pub fn maybe_changed_since(&self, commit: &str) -> Result<Vec<PathBuf>> {
        let mut paths = self.paths(&["diff-index", "--name-only", "--ignore-submodules", "-z", commit, "--"])?;
        // Git does not look at a file that is marked as unchanged. Any other file has the tag `H`.
        let tagged = self.items(&["ls-files", "-v", "-z"])?;
        paths.extend(tagged.iter().filter(|item| !item.starts_with(b"H ")).map(|item| path_of(&item[2..])));
        Ok(paths)
    }

    /// The old and the present path of each tracked file that git takes for renamed.
    pub fn renamed_since(&self, commit: &str) -> Result<Vec<[PathBuf; 2]>> {
        let items =
            self.items(&["diff-index", "--find-renames", "--diff-filter=R", "--name-status", "-z", commit, "--"])?;
        Ok(items.chunks_exact(3).map(|rename| [path_of(&rename[1]), path_of(&rename[2])]).collect())
    }

    pub fn untracked(&self) -> Result<Vec<PathBuf>> {
        self.paths(&["ls-files", "--others", "--exclude-standard", "-z"])
    }

    /// An ignored folder is listed without its files.
    pub fn ignored(&self) -> Result<Vec<PathBuf>> {
        self.paths(&["ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"])
    }

    /// Writes these files of the commit into `folder`, as a checkout would. `scratch` is an empty folder.
    pub fn write_files(&self, commit: &str, paths: &[&Path], folder: &Path, scratch: &Path) -> Result<()> {
        let with_own_index = || {
            let mut command = self.command();
            command.env("GIT_INDEX_FILE", scratch.join("index"));
            command.args(FOR_TEMPORARY_INDEX.iter().flat_map(|setting| ["-c", setting]));
            command
        };
        run(with_own_index().args(["read-tree", commit]))?;
        let list = || -> io::Result<_> {
            let mut file = tempfile::tempfile_in(scratch)?;
            let names = paths.iter().flat_map(|path| [path.as_os_str().as_encoded_bytes(), b"\0"]);
            file.write_all(&Vec::from_iter(names).concat())?;
            file.rewind().map(|()| file)
        };
        let prefix = std::ffi::OsString::from_iter([OsStr::new("--prefix="), folder.as_os_str(), OsStr::new("/")]);
        let mut command = with_own_index();
        command.args(["checkout-index", "--force", "-z", "--stdin"]).arg(prefix);
        run(command.stdin(list().file("write to", scratch)?)).map(drop)
    }
}

fn path_of(bytes: &[u8]) -> PathBuf {
    files::os_string(bytes.strip_suffix(b"/").unwrap_or(bytes).to_vec()).into()
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    log::debug!("running {command:?}");
    let output = command.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => Error::message("`git` is not installed or not on PATH"),
        _ => Error::message(format!("cannot start `git`: {error}")),
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(Error::message(format!("git says: {}", escape::block(output.stderr.trim_ascii()))))
}
