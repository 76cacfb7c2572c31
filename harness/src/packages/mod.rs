//! Readers of problem packages in the formats of other judges. `formats` has the table of them.

mod cms;
pub mod contest;
pub mod formats;
mod kattis;
mod library_checker;
mod polygon;
mod submission;

use crate::text::units::count;

/// Without such limits, a small file could ask for a very large number of results.
fn check_count(number: usize, limit: usize, noun: &str) -> Result<(), String> {
    if number > limit { Err(format!("it has more than the limit of {}", count(limit, noun))) } else { Ok(()) }
}
