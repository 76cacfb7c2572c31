//! Finds the size at which one solution becomes faster than another.

use super::fit::{Fit, error_of, least_size};
use super::report::Point;

/// A crossing is predicted only up to this many times the largest size that was timed.
const FURTHEST: f64 = 100.0;

/// One solution's times.
pub struct Series<'a> {
    /// If the solution timed out, the last point is at the time limit.
    pub points: &'a [Point],
    pub fit: &'a Fit,
}

#[derive(Debug, PartialEq)]
pub enum Overtaking {
    Measured(f64),
    Predicted(f64),
}

/// The size from which `chaser` stays faster than `leader`, if it was slower before.
pub fn overtaking(chaser: &Series, leader: &Series) -> Option<Overtaking> {
    let both = |ours: &Point| Some((*ours, *leader.points.iter().find(|theirs| theirs.size == ours.size)?));
    let pairs = Vec::from_iter(chaser.points.iter().filter_map(both));
    let is_clear =
        |slow: &Point, fast: &Point| slow.median_ms - fast.median_ms > 3.0 * error_of(slow).hypot(error_of(fast));
    let since_behind = &pairs[pairs.iter().rposition(|(ours, theirs)| is_clear(ours, theirs))?..];
    if !since_behind.iter().any(|(ours, theirs)| is_clear(theirs, ours)) {
        return predicted_crossing(chaser.fit, leader.fit, since_behind[0].0.size as f64).map(Overtaking::Predicted);
    }
    // Interpolate between the two sizes, along straight candidates on a log-log chart.
    let lag = |(ours, theirs): &(Point, Point)| (ours.median_ms.max(1e-3) / theirs.median_ms.max(1e-3)).ln();
    let [behind, ahead] = since_behind.windows(2).find(|step| lag(&step[1]) <= 0.0)? else { return None };
    let along = lag(behind) / (lag(behind) - lag(ahead));
    Some(Overtaking::Measured(behind.0.size as f64 * (ahead.0.size as f64 / behind.0.size as f64).powf(along)))
}

fn predicted_crossing(chaser: &Fit, leader: &Fit, from: f64) -> Option<f64> {
    let ([ours], [theirs]) = (&chaser.candidates[..], &leader.candidates[..]) else { return None };
    let are_unlike = matches!((&chaser.curve, &leader.curve), (Ok(one), Ok(other)) if one != other);
    least_size(from, FURTHEST * from, |size| ours.ms_at(size) < theirs.ms_at(size)).filter(|_| are_unlike)
}
