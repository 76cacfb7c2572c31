//! The table of package formats.

use std::path::Path;

use super::{cms, kattis, library_checker, polygon};
use crate::cases::ReaderContext;
use crate::config::{self, Config};
use crate::error::Result;
use crate::places::{CASES, SOLUTIONS};
use crate::puzzle::PuzzleDraft;

pub struct PackageFormat {
    pub name: &'static str,
    /// Whether a folder is a package in this format.
    owns: fn(&Path) -> bool,
    pub read: fn(&Path, &ReaderContext) -> Result<PuzzleDraft>,
}

/// The first format that owns a folder reads it.
const FORMATS: &[PackageFormat] = &[
    PackageFormat {
        name: "Kattis",
        owns: |folder| has(folder, kattis::MANIFEST) && !is_from_hydro(folder),
        read: kattis::read,
    },
    PackageFormat { name: "Polygon", owns: |folder| has(folder, polygon::MANIFEST), read: polygon::read },
    // The typical files of the formats below could also be in a project.
    PackageFormat {
        name: "Library Checker",
        owns: |folder| library_checker::owns(folder) && !is_clearly_project(folder),
        read: library_checker::read,
    },
    PackageFormat { name: "CMS", owns: |folder| cms::owns(folder) && !is_clearly_project(folder), read: cms::read },
    PackageFormat {
        name: "Kattis",
        owns: |folder| kattis::owns_without_manifest(folder) && !is_clearly_project(folder),
        read: kattis::read,
    },
];

/// Hydro exports a problem with a problem.yaml of its own. Its `testdata` is an ordinary folder of cases.
fn is_from_hydro(folder: &Path) -> bool {
    has(folder, "testdata") && !has(folder, "data")
}

pub fn format_of(folder: &Path) -> Option<&'static PackageFormat> {
    FORMATS.iter().find(|format| (format.owns)(folder))
}

pub fn is_package(folder: &Path) -> bool {
    format_of(folder).is_some()
}

pub fn has(folder: &Path, name: &str) -> bool {
    folder.join(name).symlink_metadata().is_ok()
}

pub fn is_clearly_project(folder: &Path) -> bool {
    if has(folder, config::FILE_NAME) {
        has(folder, SOLUTIONS) || Config::load(folder).is_ok_and(|(config, _)| !config.layouts.is_empty())
    } else {
        has(folder, SOLUTIONS) && has(folder, CASES)
    }
}
