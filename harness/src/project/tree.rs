//! The files of a repository.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;
use crate::text::{escape, folder_name};

/// `_name` is for code that solutions include.
pub fn is_shared_code(path: &Path) -> bool {
    folder_name(path).starts_with('_')
}

/// Whether the path is shared code or a folder that a tool fills. Solutions are not looked for there.
pub fn is_skipped(path: &Path) -> bool {
    if is_shared_code(path) {
        log::debug!("{} is skipped: its name starts with _", path.display());
    } else if files::is_generated(path) {
        log::debug!("{} is skipped: a tool generates this folder", path.display());
    } else {
        return false;
    }
    true
}

/// Each file, with its path relative to `folder` as text. Shared code and generated folders are left out.
pub fn files(folder: &Path, unreadable: &mut Vec<Error>) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for path in files::walk_without(folder, is_skipped) {
        match path {
            Ok(path) if is_shared_code(&path) && is_skipped(&path) => {}
            Ok(path) => found.push((escape::path(files::below(&path, folder)), path)),
            Err(error @ Error::File { .. }) => unreadable.push(error),
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}
