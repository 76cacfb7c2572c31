//! What one case can score, and what a checker's number means for it.

use serde::Serialize;

use super::score::Score;

/// A number that a checker gave.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CheckerScore {
    /// A fraction of the case's full score, from 0 to 1.
    Share(f64),
    Points(f64),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub enum PointsRule {
    /// The puzzle has no scores. Partial credit is WA.
    #[default]
    Unscored,
    /// The checker's number is ignored.
    Nothing,
    /// The score, if there is one, depends only on the verdict. A number from the checker is JE.
    Fixed {
        accepted: Option<f64>,
        rejected: Option<f64>,
    },
    UpTo {
        most: f64,
        points_are_percent: bool,
        accepts_partial: bool,
    },
    /// The checker gives the score. It may give none only if there is a default, which is `usual`.
    Unbounded {
        least: f64,
        usual: Option<f64>,
        rejected: Option<f64>,
    },
}

/// The result of applying a [`PointsRule`] to a checker's number.
#[derive(Debug, PartialEq)]
pub struct Credit {
    pub score: Option<f64>,
    pub is_accepted: bool,
}

impl PointsRule {
    /// problemtools ignores such a number in a legacy package. Later versions of the format make it an error.
    pub fn ignores_score_of_rejection(self) -> bool {
        matches!(self, Self::Unscored | Self::Nothing | Self::Unbounded { least: f64::NEG_INFINITY, .. })
    }

    /// The rule for a case in judge.toml's groups. The case scores from 0 to 1, and the group has the points.
    pub const SHARE: Self = Self::UpTo { most: 1.0, points_are_percent: false, accepts_partial: false };

    pub const PASS_OR_FAIL: Self = Self::Fixed { accepted: None, rejected: None };

    /// The error says what is wrong with the checker's number.
    pub fn credit(self, checker_score: CheckerScore) -> Result<Credit, String> {
        let (CheckerScore::Share(number) | CheckerScore::Points(number)) = checker_score;
        let fault = |why: String| Err(format!("gave the score {number}, {why}"));
        let (most, score) = match (self, checker_score) {
            (Self::Nothing, _) => return Ok(Credit { score: None, is_accepted: true }),
            _ if !number.is_finite() => return fault("which is not a number".to_owned()),
            (Self::Fixed { .. }, _) => return fault("but the package allows no score for this case".to_owned()),
            (Self::Unbounded { .. }, CheckerScore::Share(_)) => {
                return fault("as a share of the full score, but there is no full score".to_owned());
            }
            (Self::Unbounded { least, .. }, _) if number < least => return fault(format!("which is under {least}")),
            (Self::Unbounded { .. }, _) => return Ok(Credit { score: Some(number), is_accepted: true }),
            // The scale is unknown, so 1 point does not mean the full score.
            (Self::Unscored, CheckerScore::Points(points)) if points >= 1.0 => {
                return fault("but the puzzle has no groups and no objective".to_owned());
            }
            (Self::Unscored, _) => (1.0, number),
            (Self::UpTo { most, .. }, CheckerScore::Share(_)) => (1.0, number * most),
            (Self::UpTo { most, points_are_percent: true, .. }, _) => (100.0, number / 100.0 * most),
            (Self::UpTo { most, .. }, _) => (most, number),
        };
        if number < 0.0 || Score(number).is_above(Score(most)) {
            return fault(format!("which is not from 0 to {}", Score(most)));
        }
        let is_full = Score::rounded(number) >= Score::rounded(most);
        Ok(Credit {
            score: if is_full { self.of_accepted()? } else { Some(score) },
            is_accepted: is_full || matches!(self, Self::UpTo { accepts_partial: true, .. }),
        })
    }

    /// The score of an accepted case for which the checker gave no number.
    pub fn of_accepted(self) -> Result<Option<f64>, String> {
        match self {
            Self::Unscored | Self::Nothing => Ok(None),
            Self::Fixed { accepted, .. } => Ok(accepted),
            Self::UpTo { most, .. } => Ok(Some(most)),
            Self::Unbounded { usual, .. } => {
                usual.map(Some).ok_or("accepted the output, but gave it no score".to_owned())
            }
        }
    }

    pub fn of_rejected(self) -> Option<f64> {
        match self {
            Self::Unscored | Self::Nothing => None,
            Self::Fixed { rejected, .. } | Self::Unbounded { rejected, .. } => rejected,
            Self::UpTo { .. } => Some(0.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CheckerScore::{Points, Share};
    use super::*;

    #[test]
    fn a_checker_score_must_fit_the_points_rule() {
        let up_to =
            |most, points_are_percent, accepts_partial| PointsRule::UpTo { most, points_are_percent, accepts_partial };
        let unbounded = PointsRule::Unbounded { least: 0.0, usual: None, rejected: None };
        for (points_rule, checker_score, credit) in [
            (PointsRule::SHARE, Share(0.5), Some((Some(0.5), false))),
            (PointsRule::SHARE, Points(1.0), Some((Some(1.0), true))),
            (PointsRule::SHARE, Share(0.9999999), Some((Some(0.9999999), false))),
            (PointsRule::SHARE, Points(1.5), None),
            (PointsRule::SHARE, Share(-0.1), None),
            (PointsRule::SHARE, Share(f64::NAN), None),
            (PointsRule::Unscored, Share(1.0), Some((None, true))),
            (PointsRule::Unscored, Points(1.0), None),
            (up_to(20.0, false, false), Points(5.0), Some((Some(5.0), false))),
            (up_to(20.0, true, false), Points(50.0), Some((Some(10.0), false))),
            (up_to(0.0, true, false), Points(50.0), Some((Some(0.0), false))),
            (up_to(20.0, false, true), Share(0.25), Some((Some(5.0), true))),
            (up_to(100.0 / 3.0, false, true), Points(33.333334), Some((Some(100.0 / 3.0), true))),
            (unbounded, Points(1e15), Some((Some(1e15), true))),
            (unbounded, Points(f64::INFINITY), None),
            (unbounded, Share(1.0), None),
            (PointsRule::PASS_OR_FAIL, Points(0.0), None),
        ] {
            let given =
                points_rule.credit(checker_score).ok().map(|Credit { score, is_accepted }| (score, is_accepted));
            assert_eq!(given, credit, "{points_rule:?} {checker_score:?}");
        }
    }
}
