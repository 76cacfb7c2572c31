//! What the commands that look for failing inputs share: making inputs, comparing solutions, and shrinking.

mod consensus;
mod found_cases;
mod generators;
mod samples;
pub mod shrink;
mod stored_cases;

pub use consensus::{Agreement, Consensus, Disagreement, is_named_brute_force};
pub use found_cases::FoundCase;
pub use generators::Generators;
pub use samples::samples;
