//! `judge` builds solutions, runs them on their cases, and says what went wrong.
//!
//! The modules are listed by layer. Each imports only from its own layer and those before it, and
//! only the mechanisms import `sys`. docs/architecture.md has the table, and a test holds the code to it.

// Vocabulary.

// The operating system.
mod cases;
mod commands;
mod context;
mod engine;
mod error;
mod packages;
mod places;
mod project;
mod puzzle;
mod report;
mod scoring;
mod search;
mod sys;

// Mechanisms.
mod cache;
mod compare;
mod config;
mod files;
mod process;
mod text;

// Inputs.
mod build;

// One case.
mod judging;

// Many cases.

// Text for people, and files for programs.

// The command line.
mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
