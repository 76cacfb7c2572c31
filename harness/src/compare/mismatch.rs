//! How an output differs from its answer. These types are part of the JSON report.

use serde::{Deserialize, Serialize};

/// The first difference between an answer and an output.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Mismatch {
    /// The line number in the answer, from 1.
    pub line: u64,
    pub expected: String,
    pub actual: String,
    /// The token's number in its line, from 1. Set if the line is too long to show.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub token: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DiffRow {
    pub differs: bool,
    pub expected: Option<DiffLine>,
    pub actual: Option<DiffLine>,
}

/// A line, split around the part that differs.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct DiffLine {
    pub line: u64,
    pub before: String,
    pub marked: String,
    pub after: String,
}
