//! How a solution's time grows with the size of its input. The JSON form is public.

use serde::Serialize;

/// What `judge bench --sizes` adds to the report.
#[derive(Serialize)]
pub struct GrowthReport {
    pub growth: Vec<Growth>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Growth {
    pub puzzle: String,
    pub solution: String,
    /// The smallest size first.
    pub points: Vec<Point>,
    pub fit: Option<Curve>,
    /// Why there is no fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The part of each time that the fit puts down to starting.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    /// The largest that would be within the time limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_size: Option<u64>,
    /// Where it becomes faster than another.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub overtakes: Vec<Crossing>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Point {
    pub size: u64,
    pub seeds: usize,
    pub median_ms: f64,
    pub spread_ms: f64,
    pub memory_kib: u64,
    /// A wrong output would have shown.
    pub checked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub enum Curve {
    #[serde(rename = "1")]
    Constant,
    #[serde(rename = "n")]
    Linear,
    #[serde(rename = "n log n")]
    Linearithmic,
    #[serde(rename = "n^2")]
    Quadratic,
    #[serde(rename = "n^3")]
    Cubic,
    #[serde(rename = "exponential")]
    Exponential,
}

#[derive(Clone, Debug, Serialize)]
pub struct Crossing {
    pub solution: String,
    pub size: u64,
    /// It lies beyond the sizes that were timed.
    pub estimated: bool,
}

impl Curve {
    pub fn name(self) -> &'static str {
        match self {
            Self::Constant => "1",
            Self::Linear => "n",
            Self::Linearithmic => "n log n",
            Self::Quadratic => "n^2",
            Self::Cubic => "n^3",
            Self::Exponential => "exponential",
        }
    }
}

impl Growth {
    pub fn at(&self, size: u64) -> Option<&Point> {
        self.points.iter().find(|point| point.size == size)
    }
}

/// In the report, each size is a case.
pub fn case_of_size(size: u64) -> String {
    format!("size {size}")
}

pub fn size_of_case(case: &str) -> Option<u64> {
    case.strip_prefix("size ")?.parse().ok()
}
