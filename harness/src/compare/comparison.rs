//! The rules for comparing an output with an answer.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::Deserialize;

/// Which differences in white space are ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Spacing {
    /// Ignore line-ending style, spaces at line ends and blank lines at the end
    #[default]
    Lines,
    /// Ignore all white space between tokens
    Tokens,
    /// Compare bytes
    Exact,
    /// Each line must have the same tokens, as in CMS.
    #[serde(skip)]
    #[value(skip)]
    TokensByLine,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    pub relative: f64,
    pub numbers: Numbers,
}

/// Which tokens a tolerance applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Numbers {
    /// Decimal numbers, unless both are integers.
    Fractions,
    Decimal,
    DecimalOrHexadecimal,
}

impl Hash for Tolerance {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.absolute.to_bits(), self.relative.to_bits(), self.numbers).hash(hasher);
    }
}

impl Tolerance {
    pub fn either(error: f64) -> Self {
        Self { absolute: error, relative: error, numbers: Numbers::Fractions }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct Comparison {
    pub spacing: Spacing,
    pub ignore_case: bool,
    pub tolerance: Option<Tolerance>,
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self.spacing {
            Spacing::Lines => "lines",
            Spacing::Tokens => "tokens",
            Spacing::Exact => "exact",
            Spacing::TokensByLine => "tokens in each line",
        })?;
        if self.ignore_case {
            formatter.write_str(", any case")?;
        }
        match self.tolerance {
            Some(Tolerance { absolute, relative, .. }) => write!(formatter, ", within {:e}", absolute.max(relative)),
            None => Ok(()),
        }
    }
}
