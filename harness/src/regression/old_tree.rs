//! A temporary copy of the repository as it was at an older commit.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Component, Path, PathBuf};

use super::git::{Repository, TreeEntry};
use crate::cache::Digest;
use crate::error::{Error, IoContext, Result};
use crate::files;
use crate::process::Host;
use crate::text::{MIB, escape, shell_word};

/// A larger file is test data. If it has not changed, the copy has only a link to it.
const LARGEST_COPIED: u64 = MIB;

/// How far above the repository a relative path may lead.
const FOLDERS_ABOVE: usize = 3;

pub struct OldTree {
    /// The top folder of the working tree.
    pub top: PathBuf,
    pub copy: PathBuf,
    /// The working tree's paths that differ from the copy's, or that only one of the two has.
    pub changed: HashSet<PathBuf>,
    changed_names: HashSet<OsString>,
    /// The files and folders that git ignores. They belong to no commit, so the copy has links to the present ones.
    ignored: HashSet<PathBuf>,
}

impl OldTree {
    pub fn new(repository: &Repository, commit: &str, host: &Host) -> Result<Self> {
        let (top, scratch) = (repository.top.clone(), host.new_folder()?);
        // A puzzle can be named after the project's folder, so the copy has the same name. So do the folders above it,
        // for the relative paths that leave the repository.
        let above = top.ancestors().take(1 + FOLDERS_ABOVE).last().and_then(Path::parent);
        let own = above
            .map_or(top.components().filter(|part| matches!(part, Component::Normal(_))).collect(), |above| {
                files::below(&top, above).to_owned()
            });
        let copy = files::resolved(&scratch).join("old").join(own);
        let mut tree =
            Self { top, copy, changed: HashSet::new(), changed_names: HashSet::new(), ignored: HashSet::new() };
        tree.add(repository, commit, host)?;
        tree.changed_names = tree.changed.iter().filter_map(|path| Some(path.file_name()?.to_owned())).collect();
        Ok(tree)
    }

    /// The copy's path for a path in the working tree. Any other path stays as it is.
    pub fn old_path(&self, path: &Path) -> PathBuf {
        path.strip_prefix(&self.top)
            .map_or_else(|_| path.to_owned(), |rest| self.copy.components().chain(rest.components()).collect())
    }

    /// Links these files beside the copy, if they are beside the repository, so that relative paths reach them.
    pub fn link_neighbours<'p>(&self, paths: impl Iterator<Item = &'p Path>) {
        let paths = Vec::from_iter(paths.map(files::normalized).filter(|path| !path.starts_with(&self.top)));
        let folders = self.top.ancestors().zip(self.copy.ancestors()).skip(1).take(FOLDERS_ABOVE);
        for (present, old) in folders {
            let names: HashSet<_> =
                paths.iter().filter_map(|path| path.strip_prefix(present).ok()?.iter().next()).collect();
            // The link is refused where the copy itself is in the way.
            names.into_iter().for_each(|name| _ = files::make_link(&present.join(name), &old.join(name)));
        }
    }

    /// The changed file of the working tree that this path leads to, perhaps through links.
    pub fn changed_file_at(&self, path: &Path) -> Option<PathBuf> {
        let is_own = path.starts_with(&self.top) || path.starts_with(&self.copy);
        let may_be_one =
            path.file_name().is_some_and(|name| self.changed_names.contains(name)) || is_own && path.is_symlink();
        may_be_one.then(|| files::resolved(path)).filter(|real| self.changed.contains(real))
    }

    /// Whether git cannot say what the old commit had at this path of the working tree.
    pub fn is_unknown_to_git(&self, path: &Path) -> bool {
        !path.starts_with(&self.top) || path.ancestors().any(|folder| self.ignored.contains(folder))
    }

    /// Adds the files of the repository, or of a submodule.
    fn add(&mut self, repository: &Repository, commit: &str, host: &Host) -> Result<()> {
        let (top, copy) = (&repository.top, self.old_path(&repository.top));
        fs::create_dir_all(&copy).file("make", &copy)?;
        let (entries, maybe_changed) = (repository.files_in(commit)?, repository.maybe_changed_since(commit)?);
        let maybe_changed: HashSet<_> = maybe_changed.into_iter().collect();
        let mut from_git = Vec::new();
        for TreeEntry { path, submodule_commit } in &entries {
            if host.cancel.is_set() {
                return Err(Error::Cancelled);
            }
            match submodule_commit {
                Some(commit) => self.add_submodule(&top.join(path), commit, host)?,
                None if maybe_changed.contains(path) || top.join(path).is_symlink() => from_git.push(path.as_path()),
                // The working tree's file has already been through git's filters, such as those for line ends and LFS.
                None => copy_or_link(&top.join(path), &copy.join(path))?,
            }
        }
        repository.write_files(commit, &from_git, &copy, &host.new_folder()?)?;
        let differs = |path: &PathBuf| !is_same_content(&top.join(path), &copy.join(path));
        self.changed.extend(
            maybe_changed.into_iter().chain(repository.untracked()?).filter(differs).map(|path| top.join(path)),
        );
        for path in repository.ignored()?.iter().filter(|path| !path.ends_with("__pycache__")) {
            let (present, link) = (top.join(path), copy.join(path));
            if link.parent().is_some_and(Path::is_dir) && !link.exists() {
                // On Windows few users may make links. An old program that then cannot be built is reported.
                _ = files::make_link(&present, &link);
            }
            self.ignored.insert(present);
        }
        Ok(())
    }

    fn add_submodule(&mut self, folder: &Path, commit: &str, host: &Host) -> Result<()> {
        // A submodule that is not checked out is empty in the working tree too.
        if !folder.join(".git").exists() {
            return Ok(());
        }
        let submodule = Repository { top: folder.to_owned() };
        if submodule.commit(commit).is_none() {
            let command = format!("git -C {} fetch origin {commit}", shell_word(&escape::path(folder)));
            return Err(Error::invalid(
                folder,
                format!("this submodule lacks its old commit; fetch it with `{command}`"),
            ));
        }
        self.add(&submodule, commit, host)
    }
}

fn copy_or_link(file: &Path, target: &Path) -> Result<()> {
    let folder = target.parent().unwrap_or(target);
    fs::create_dir_all(folder).file("make", folder)?;
    if fs::metadata(file).file("read", file)?.len() > LARGEST_COPIED && files::make_link(file, target).is_ok() {
        return Ok(());
    }
    fs::copy(file, target).map(drop).file("copy", file)
}

fn is_same_content(first: &Path, second: &Path) -> bool {
    let digest = |path: &Path| Some(Digest::default().add_path(path).ok()?.finish());
    first.exists() && second.exists() && digest(first) == digest(second)
}
