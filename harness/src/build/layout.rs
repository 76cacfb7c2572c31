//! The names of the files in a build's folder.

pub const BINARY: &str = if cfg!(windows) { "program.exe" } else { "program" };

/// The compiler's list of the files that it read. Only a bundle's build keeps it.
pub const DEPENDENCIES: &str = "dependencies";

pub const WARNINGS: &str = "compiler-warnings";

/// The folder for changed copies of the sources.
pub const COPIES: &str = "source";

/// The source of a precompiled header, in the folder [`COPIES`].
pub const PRECOMPILED_HEADER: &str = "precompiled-start.h";
