//! `judge` builds solutions, runs them on their cases, and says what went wrong.
//!
//! The modules are listed by layer, and each imports only from those above it.

// Vocabulary.
mod model;

// Mechanisms.
mod cache;
mod compare;
mod config;
mod files;
mod process;
mod sys;
mod text;

// Inputs.
mod build;
mod discover;

// One case, then many.
mod judging;
mod work;

// Reports, and the command line.
mod cli;
mod output;

fn main() -> std::process::ExitCode {
    cli::main()
}
