//! TODO

pub mod escape;
pub mod names;
pub mod searchable;
pub mod shell;
pub mod source;
pub mod units;
