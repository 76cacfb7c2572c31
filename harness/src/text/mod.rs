//! Plain text: escaping, units, names, globs and source code. Nothing here touches a file.

pub mod escape;
pub mod glob;
pub mod names;
pub mod searchable;
pub mod shell;
pub mod source;
pub mod syntax;
pub mod units;
