//! What the commands that look for failing inputs share: making inputs, comparing solutions, and shrinking.

pub mod consensus;
pub mod found_cases;
pub mod generators;
pub mod shrink;
mod stored_cases;
