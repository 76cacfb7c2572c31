//! A score, and whether higher or lower is better.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// A float of this size or more cannot hold the decimals that [`Score::rounded`] keeps.
const TOO_LARGE_TO_ROUND: f64 = 1e6;

/// A float can hold every integer up to this one exactly.
const LARGEST_EXACT: f64 = (1u64 << 53) as f64;

/// Scores that are this close count as equal. Kattis's graders print six decimals.
const MARGIN: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Deserialize)]
pub struct Score(pub f64);

impl Score {
    /// Removes the rounding error from a sum of fractions, so that three thirds of 100 are 100.
    pub fn rounded(value: f64) -> Self {
        // Adding zero turns -0 into 0.
        Self(0.0 + if value.abs() < TOO_LARGE_TO_ROUND { (value * 1e9).round() / 1e9 } else { value })
    }

    pub fn is_above(self, other: Self) -> bool {
        self.0 > other.0 + MARGIN
    }
}

impl Serialize for Score {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() <= LARGEST_EXACT {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// Shows four decimals, or more if a fraction would otherwise look like an integer.
impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self(value) = Self::rounded(self.0);
        let brief = format!("{value:.4}");
        match brief.trim_end_matches('0') {
            whole if whole.ends_with('.') => write!(formatter, "{value}"),
            brief => formatter.write_str(brief),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    #[default]
    Max,
    Min,
}

impl Objective {
    pub fn prefers(self, score: Score, to: Score) -> bool {
        match self {
            Self::Max => score.is_above(to),
            Self::Min => to.is_above(score),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_score_prints_as_whole_only_if_it_is() {
        let shown = [[100.0 / 7.0; 7].iter().sum(), 100.0 / 3.0, 99.99999, -0.0, 12.5, 123456789012345.0];
        assert_eq!(
            shown.map(|value| Score(value).to_string()),
            ["100", "33.3333", "99.99999", "0", "12.5", "123456789012345"]
        );
        assert_eq!(serde_json::to_string(&[Score(100.0), Score(0.5)]).unwrap(), "[100,0.5]");
    }
}
