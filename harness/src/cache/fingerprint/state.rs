//! What is at a path, in enough detail to tell later whether that has changed.

use std::fs::{self, Metadata};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::digest::Digest;
use super::variables;
use crate::files;
use crate::sys::Stamp;
use crate::text::units::MIB;

/// A larger file is not read again for as long as its stamp stays the same.
pub const LARGE: u64 = MIB;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum State {
    Missing,
    Folder,
    /// A folder, with a digest of the names in it.
    Listing(String),
    Link(PathBuf),
    /// A small file, with a digest of the environment variables that it names.
    Content {
        digest: String,
        variables: String,
    },
    LargeContent {
        digest: String,
        stamp: Stamp,
    },
    /// A file or a folder that is not the user's work, and so is not read.
    Stamped(Stamp),
    /// It changed while it was in use, so there is no telling what was read.
    Unsettled,
}

impl State {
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

    /// Editors' leavings come and go, and no program imports them.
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
}
