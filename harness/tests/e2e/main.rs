//! End-to-end tests: the real binary, on small projects that each test writes.

// Elsewhere, the tests that are for Linux alone leave their helpers unused.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, unused_imports))]

mod support;

mod adopting;
mod against;
mod attention;
mod baseline;
mod bench;
mod bombs;
mod building;
mod bundle;
mod cache;
mod cache_travels;
mod cargo_compete;
mod case_names;
mod cases;
mod checkers;
mod cms;
mod comparing;
mod configuration;
mod contest_loop;
mod crashes;
mod crates;
mod crowding;
mod destinations;
mod editors;
mod everyday;
mod everywhere;
mod exec;
mod expectations;
mod formats;
mod generated;
mod graders;
mod growth;
mod helpful;
mod hydro;
mod incremental;
mod interactive;
mod kattis_customs;
mod languages;
mod layouts;
mod library_checker;
mod limits;
mod listen;
mod loose_files;
mod mutate;
mod named_files;
mod objectives;
mod packages;
mod passes;
mod polygon;
#[cfg(not(target_os = "macos"))]
mod precompiled;
#[cfg(unix)]
mod processes;
mod real_judges;
mod rebuild_log;
mod released;
mod report;
#[cfg(target_os = "linux")]
mod sandbox;
mod scored_packages;
mod scores;
mod shards;
mod shipped;
mod specs;
mod stale;
mod stress;
mod toolchains;
mod unusable_data;
mod verify;
mod watch;
mod why;
mod words;
mod zips;

#[cfg(not(target_os = "linux"))]
mod sandbox {
    pub fn is_available() -> bool {
        crate::support::skip("the sandbox needs Linux")
    }
}
