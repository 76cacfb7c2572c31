//! Readers of problem packages in the formats of other judges. `formats` has the table of them.

mod cms;
mod contest;
mod formats;
mod kattis;
mod library_checker;
mod polygon;
mod submission;

use crate::text::count;

pub use contest::{DEEPEST_PACKAGE, has_packages, read_packages};
pub use formats::{has, is_clearly_project, is_package};

/// Without such limits, a small file could ask for a very large number of results.
fn check_count(number: usize, limit: usize, noun: &str) -> Result<(), String> {
    if number > limit { Err(format!("it has more than the limit of {}", count(limit, noun))) } else { Ok(()) }
}
