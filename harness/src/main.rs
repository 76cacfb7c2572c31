//! `judge` builds solutions, runs them on their cases, and says what went wrong.
//!
//! The modules are listed by layer. Each imports only from its own layer and those before it, and
//! only the mechanisms import `sys`. docs/architecture.md has the table, and a test holds the code to it.

// Vocabulary.
mod model;

// The operating system.
mod sys;

// Mechanisms.
mod archive;
mod cache;
mod compare;
mod config;
mod files;
mod fingerprint;
mod process;
mod text;

// Inputs.
mod build;
mod discover;
mod plan;

// One case.
mod judging;

// Many cases.
mod work;

// Text for people, and files for programs.
mod output;

// The command line.
mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
