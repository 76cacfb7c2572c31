//! The files of a repository.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::files;
use crate::text::escape;
use crate::text::names::folder_name;

/// `_name` is for code that solutions include.
pub fn is_shared_code(path: &Path) -> bool {
    folder_name(path).starts_with('_')
}

/// Each with its path from `folder` as text, but for shared code and what tools have generated.
pub fn files(folder: &Path, unreadable: &mut Vec<Error>) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    for path in files::walk_without(folder, |inner| is_shared_code(inner) || files::is_generated(inner)) {
        match path {
            Ok(path) if is_shared_code(&path) => {}
            Ok(path) => found.push((escape::path(files::below(&path, folder)), path)),
            Err(error @ Error::File { .. }) => unreadable.push(error),
            Err(error) => return Err(error),
        }
    }
    Ok(found)
}
