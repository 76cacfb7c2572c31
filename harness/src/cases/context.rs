//! What a reader needs to know besides its own folder.

use std::path::{Path, PathBuf};

use crate::config::{Config, Languages};
use crate::files;
use crate::places::Places;
use crate::text::{escape, folder_name};

pub struct ReaderContext<'a> {
    pub places: &'a Places,
    pub config: &'a Config,
    pub languages: &'a Languages,
}

/// A Polygon contest keeps its problems one folder down.
pub fn top_of_packages(folder: &Path) -> PathBuf {
    if folder.join("contest.xml").exists() { folder.join("problems") } else { folder.to_owned() }
}

/// In a folder of packages, a package is named by its path.
pub fn name_within(folder: &Path, package: &Path) -> String {
    if package == folder { folder_name(package) } else { escape::path(files::below(package, &top_of_packages(folder))) }
}

impl ReaderContext<'_> {
    pub fn name_of(&self, package: &Path) -> String {
        name_within(&self.places.root, package)
    }
}
