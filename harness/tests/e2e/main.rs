//! End-to-end tests: the real binary, on small projects that each test writes.

mod support;

mod baseline;
mod bench;
mod bombs;
mod building;
mod cases;
mod checkers;
mod comparing;
mod configuration;
mod crates;
mod crowding;
mod destinations;
mod everyday;
mod expectations;
mod formats;
mod incremental;
mod interactive;
mod languages;
mod limits;
mod listen;
mod named_files;
mod packages;
mod processes;
mod real_judges;
mod released;
mod report;
mod sandbox;
mod shards;
mod shipped;
mod stale;
mod stress;
mod watch;
mod words;
