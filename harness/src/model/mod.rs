//! The vocabulary: plain values that every other layer speaks in.

pub mod case_names;
pub mod comparison;
pub mod constants;
pub mod define;
pub mod error;
pub mod escape;
pub mod expectation;
pub mod finding;
pub mod grader;
pub mod growth;
pub mod mutant;
pub mod named_files;
pub mod names;
pub mod puzzle;
pub mod report;
pub mod scoring;
mod settle;
pub mod shell;
pub mod sizes;
pub mod source_text;
pub mod units;
pub mod verdict;
pub mod words;
