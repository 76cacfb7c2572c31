//! TODO

pub mod consensus;
pub mod found_cases;
pub mod generators;
pub mod shrink;
mod stored_cases;
