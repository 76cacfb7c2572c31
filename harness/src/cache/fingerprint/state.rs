//! What is at a path, in enough detail to tell later whether that has changed.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::digest::{Digest, differences};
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
    /// A file or a folder that the user did not write. Its content is not read.
    Stamped(Stamp),
    /// The file changed while it was in use, so what was read is unknown.
    Unsettled,
}

impl PathState {
    /// `None` for a file that cannot be read.
    pub fn of_content(path: &Path, status: &Metadata) -> Option<Self> {
        let mut digest = Digest::default();
        digest.add_value(files::is_executable(status));
        if !status.is_file() {
            None
        } else if status.len() > LARGE {
            Some(Self::LargeContent { digest: digest.add_path(path).ok()?.finish(), stamp: Stamp::of(path, status) })
        } else {
            let bytes = fs::read(path).ok()?;
            Some(Self::Content { digest: digest.add(&bytes).finish(), variables: variables::named_in(&bytes) })
        }
    }

    /// Editors' temporary files are left out: they come and go, and no program imports them.
    pub fn of_listing(folder: &Path) -> Option<Self> {
        files::entries(folder).ok().map(|names| Self::Listing(Digest::of(names)))
    }

    pub fn content_digest(&self) -> Option<&String> {
        match self {
            Self::Content { digest, .. } | Self::LargeContent { digest, .. } => Some(digest),
            _ => None,
        }
    }

    pub fn holds_at(&self, path: &Path) -> bool {
        if let Self::Link(target) = self {
            return path.read_link().is_ok_and(|now| now == *target);
        }
        let Ok(status) = fs::metadata(path) else { return *self == Self::Missing };
        match self {
            Self::Missing | Self::Link(_) | Self::Unsettled => false,
            Self::Folder => status.is_dir(),
            Self::Listing(_) => Self::of_listing(path).as_ref() == Some(self),
            Self::Content { .. } => Self::of_content(path, &status).as_ref() == Some(self),
            Self::LargeContent { digest, stamp } => {
                *stamp == Stamp::of(path, &status)
                    || Self::of_content(path, &status).is_some_and(|now| now.content_digest() == Some(digest))
            }
            Self::Stamped(stamp) => *stamp == Stamp::of(path, &status),
        }
    }

    /// Says what happened at `path`, given that this state no longer holds there.
    pub fn describe_change(&self, path: &Path) -> String {
        let name = path.display();
        let now = fs::metadata(path).ok().map(|status| Self::of_content(path, &status));
        match (self, now) {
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
