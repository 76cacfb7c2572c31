//! Measures what the judge costs beyond starting the programs. docs/benchmark.md has the method.
//!
//! `cargo bench -p harness` runs every part; `cargo bench -p harness -- tiny one` runs those named.

#![allow(unsafe_code)]

#[cfg(unix)]
mod floor;
#[cfg(unix)]
mod parts;
#[cfg(unix)]
mod peers;
#[cfg(unix)]
mod race;
#[cfg(unix)]
mod regression;
#[cfg(unix)]
mod saves;
#[cfg(unix)]
mod workload;

#[cfg(unix)]
fn main() {
    parts::run();
}

#[cfg(not(unix))]
fn main() -> std::process::ExitCode {
    eprintln!("the benchmark needs a Unix: its baseline is a loop of posix_spawn");
    std::process::ExitCode::FAILURE
}
