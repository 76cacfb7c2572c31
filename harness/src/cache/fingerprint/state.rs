//! What is at a path, in enough detail to tell later whether that has changed.

use std::env;
use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::digest::{Digest, differences};
use super::installed;
use super::variables::{self, VariableDigests};
use crate::files;
use crate::sys::Stamp;
use crate::text::MIB;

/// A larger file is not read again for as long as its stamp stays the same.
pub const LARGE: u64 = MIB;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PathState {
    Missing,
    Folder,
    /// A folder, with a digest of the names in it.
    Listing(String),
    Link(PathBuf),
    /// A small file, with the environment variables that it names.
    Content {
        digest: String,
        variables: VariableDigests,
    },
    LargeContent {
        digest: String,
        stamp: Stamp,
    },
    /// A file or a folder that the user did not write. The digest is compared only if the stamp differs.
    Stamped {
        stamp: Stamp,
        digest: Option<String>,
    },
    /// A search on PATH. The "path" of this state is the program's name.
    Program {
        /// While PATH stays the same, the paths that the search looked at have their own states.
        search_path: String,
        found: Option<PathBuf>,
    },
    /// The file changed while it was in use, so what was read is unknown.
    Unsettled,
}

impl PathState {
    pub fn of_installed(path: &Path, status: &Metadata) -> Self {
        Self::Stamped { stamp: Stamp::of(path, status), digest: installed::digest_of(path, status) }
    }

    pub fn of_program(name: &str, root: &Path) -> Self {
        Self::Program { search_path: Digest::of(env::var_os("PATH")), found: find_program(name, root) }
    }

    /// `None` for a file that cannot be read. `inspect` is given the bytes of a small file.
    pub fn of_content(path: &Path, status: &Metadata, root: &Path, inspect: impl FnOnce(&[u8])) -> Option<Self> {
        let mut digest = Digest::default();
        digest.add_value(files::is_executable(status));
        if !status.is_file() {
            None
        } else if status.len() > LARGE {
            Some(Self::LargeContent { digest: digest.add_path(path).ok()?.finish(), stamp: Stamp::of(path, status) })
        } else {
            let bytes = fs::read(path).ok()?;
            inspect(&bytes);
            Some(Self::Content { digest: digest.add(&bytes).finish(), variables: variables::named_in(&bytes, root) })
        }
    }

    /// Editors' temporary files are left out: they come and go, and no program imports them.
    pub fn of_listing(folder: &Path) -> Option<Self> {
        let entries = files::entries(folder).ok()?;
        Some(Self::Listing(Digest::of(Vec::from_iter(entries.iter().map(|path| path.file_name())))))
    }

    pub fn content_digest(&self) -> Option<&String> {
        match self {
            Self::Content { digest, .. } | Self::LargeContent { digest, .. } => Some(digest),
            _ => None,
        }
    }

    pub fn holds_at(&self, path: &Path, root: &Path) -> bool {
        if let Self::Link(target) = self {
            return path.read_link().is_ok_and(|now| now == *target);
        } else if let Self::Program { search_path, found } = self {
            return *search_path == Digest::of(env::var_os("PATH"))
                || *found == find_program(&path.to_string_lossy(), root);
        }
        let Ok(status) = fs::metadata(path) else { return *self == Self::Missing };
        match self {
            Self::Missing | Self::Link(_) | Self::Program { .. } | Self::Unsettled => false,
            Self::Folder => status.is_dir(),
            Self::Listing(_) => Self::of_listing(path).as_ref() == Some(self),
            Self::Content { .. } => Self::of_content(path, &status, root, |_| ()).as_ref() == Some(self),
            Self::LargeContent { digest, stamp } => {
                *stamp == Stamp::of(path, &status)
                    || Self::of_content(path, &status, root, |_| ())
                        .is_some_and(|now| now.content_digest() == Some(digest))
            }
            Self::Stamped { stamp, digest } => {
                *stamp == Stamp::of(path, &status) || digest.is_some() && *digest == installed::digest_of(path, &status)
            }
        }
    }

    /// Says what happened at `path`, given that this state no longer holds there.
    pub fn describe_change(&self, path: &Path, root: &Path) -> String {
        let name = path.display();
        let now = fs::metadata(path).ok().map(|status| Self::of_content(path, &status, root, |_| ()));
        match (self, now) {
            (Self::Program { .. }, _) => format!("PATH now leads to another `{name}`"),
            (Self::Missing, _) => format!("{name} was added"),
            (_, None) => format!("{name} was removed"),
            (Self::Content { digest, variables: before }, Some(Some(Self::Content { digest: new, variables })))
                if *digest == new =>
            {
                let changes = differences(before, &variables).join(" and the variable ");
                format!("the variable {changes} ({name} mentions it)")
            }
            _ if path.is_dir() => format!("the list of files in {name} changed"),
            _ => format!("{name} changed"),
        }
    }
}

fn find_program(name: &str, root: &Path) -> Option<PathBuf> {
    files::on_path(name, root).map(|path| files::below(&files::resolved(&path), root).to_owned())
}
