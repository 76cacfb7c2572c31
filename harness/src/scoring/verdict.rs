//! The verdict of one run.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Wa,
    Tle,
    Mle,
    Ole,
    Re,
    Ce,
    NoAns,
    Je,
    #[default]
    Skip,
}

impl Verdict {
    /// The ways in which a solution that runs can be wrong.
    pub const REJECTIONS: [Self; 5] = [Self::Wa, Self::Tle, Self::Mle, Self::Ole, Self::Re];

    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Ac | Self::Skip)
    }

    /// Joins the verdicts, as in `WA or TLE`.
    pub fn any_of(verdicts: &[Self]) -> String {
        verdicts.iter().map(Self::to_string).collect::<Vec<_>>().join(" or ")
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}
