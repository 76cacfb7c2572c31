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
    PackageFormat { name: "Kattis", owns: |folder| has(folder, kattis::MANIFEST), read: kattis::read },
    PackageFormat { name: "Polygon", owns: |folder| has(folder, polygon::MANIFEST), read: polygon::read },
    PackageFormat {
        name: "Library Checker",
        owns: |folder| owns_unless_project(folder, library_checker::owns),
        read: library_checker::read,
    },
    PackageFormat { name: "CMS", owns: |folder| owns_unless_project(folder, cms::owns), read: cms::read },
    PackageFormat {
        name: "Kattis",
        owns: |folder| owns_unless_project(folder, kattis::owns_without_manifest),
        read: kattis::read,
    },
];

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

/// For a format whose typical files could also be in a project.
fn owns_unless_project(folder: &Path, owns: fn(&Path) -> bool) -> bool {
    owns(folder) && !is_clearly_project(folder)
}
