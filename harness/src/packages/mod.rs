//! TODO

pub mod cms;
pub mod kattis;
pub mod library_checker;
pub mod polygon;
mod submission;
