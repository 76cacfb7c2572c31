//! The rankings in the JSON report of `judge bench`.

use serde::Serialize;

use crate::report::Metric;

/// What `judge bench` adds to the report.
#[derive(Serialize)]
pub struct BenchReport {
    pub bench: Vec<Ranking>,
}

#[derive(Serialize)]
pub struct Ranking {
    pub puzzle: String,
    pub rounds: usize,
    pub measure: Metric,
    /// Fastest first.
    pub ranked: Vec<Rank>,
    pub unranked: Vec<String>,
    pub flips: Vec<Flip>,
}

#[derive(Serialize)]
pub struct Rank {
    pub solution: String,
    pub median_ms: f64,
    pub spread_ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instructions: Option<u64>,
    pub memory_kib: u64,
    pub ratio: f64,
    /// Whether the difference from the solution ranked just above is too small to be sure of.
    pub within_noise: bool,
}

/// A case on which the solution that is slower overall is clearly the faster.
#[derive(Serialize)]
pub struct Flip {
    pub case: String,
    pub faster: String,
    pub faster_ms: f64,
    pub slower: String,
    pub slower_ms: f64,
}
