//! How a solution's time grows with the size of its input. The JSON form is public.

use serde::Serialize;

/// What `judge bench --sizes` adds to the report.
#[derive(Serialize)]
pub struct GrowthReport {
    pub growth: Vec<Growth>,
    #[serde(skip)]
    pub sizes: Vec<u64>,
}

#[derive(Serialize)]
pub struct Growth {
    pub puzzle: String,
    pub solution: String,
    /// The smallest size first.
    pub points: Vec<Point>,
    pub fit: Option<Curve>,
    /// Why there is no fit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub doubt: Option<String>,
    /// The part of each time that the fit counts as start-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_ms: Option<f64>,
    /// The largest size that would be within the time limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_size: Option<u64>,
    /// The sizes at which this solution becomes faster than others.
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
    /// Whether a wrong output would have been noticed.
    pub checked: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Constant,
    Linear,
    Linearithmic,
    Quadratic,
    Cubic,
    Exponential,
}

impl Serialize for Curve {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

#[derive(Serialize)]
pub struct Crossing {
    pub solution: String,
    pub size: u64,
    /// Whether the size is larger than all that were timed.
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
