//! Readers of problem packages in the formats of other judges. `formats` has the table of them.

mod cms;
pub mod contest;
pub mod formats;
mod kattis;
mod library_checker;
mod polygon;
mod submission;
