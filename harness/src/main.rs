//! `judge` builds solutions, runs them on their cases, and shows what went wrong.
//!
//! docs/architecture.md has a map of these modules, and says which may import which.

mod build;
mod cache;
mod cases;
mod cause;
mod cli;
mod commands;
mod compare;
mod config;
mod context;
mod engine;
mod error;
mod files;
mod judging;
mod packages;
mod places;
mod process;
mod project;
mod puzzle;
mod regression;
mod report;
mod scoring;
mod search;
mod spec;
mod sys;
mod text;

fn main() -> std::process::ExitCode {
    cli::main()
}
