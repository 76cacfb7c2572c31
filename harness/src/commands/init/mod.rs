//! TODO

pub mod adopt;
mod print;
