//! Where one solution becomes faster than another.

use super::fit::{Fit, error_of, least_size};
use super::report::Point;

/// How far past the largest size that was timed a crossing is still foretold.
const FURTHEST: f64 = 100.0;

/// One solution's times.
pub struct Course<'a> {
    /// With a last one at the time limit, if it passed that.
    pub points: &'a [Point],
    pub fit: &'a Fit,
}

#[derive(Debug, PartialEq)]
pub enum Overtaking {
    Seen(f64),
    Foretold(f64),
}

/// The size from which `chaser` is the faster for good, having been the slower.
pub fn overtaking(chaser: &Course, leader: &Course) -> Option<Overtaking> {
    let both = |ours: &Point| Some((*ours, *leader.points.iter().find(|theirs| theirs.size == ours.size)?));
    let pairs = Vec::from_iter(chaser.points.iter().filter_map(both));
    let is_clear =
        |slow: &Point, fast: &Point| slow.median_ms - fast.median_ms > 3.0 * error_of(slow).hypot(error_of(fast));
    let since_behind = &pairs[pairs.iter().rposition(|(ours, theirs)| is_clear(ours, theirs))?..];
    if !since_behind.iter().any(|(ours, theirs)| is_clear(theirs, ours)) {
        return foretold(chaser.fit, leader.fit, since_behind[0].0.size as f64).map(Overtaking::Foretold);
    }
    // Between two sizes, both run straight on a log-log chart.
    let lag = |(ours, theirs): &(Point, Point)| (ours.median_ms.max(1e-3) / theirs.median_ms.max(1e-3)).ln();
    let [behind, ahead] = since_behind.windows(2).find(|step| lag(&step[1]) <= 0.0)? else { return None };
    let along = lag(behind) / (lag(behind) - lag(ahead));
    Some(Overtaking::Seen(behind.0.size as f64 * (ahead.0.size as f64 / behind.0.size as f64).powf(along)))
}

fn foretold(chaser: &Fit, leader: &Fit, from: f64) -> Option<f64> {
    let ([ours], [theirs]) = (&chaser.lines[..], &leader.lines[..]) else { return None };
    let are_unlike = matches!((&chaser.curve, &leader.curve), (Ok(one), Ok(other)) if one != other);
    least_size(from, FURTHEST * from, |size| ours.ms_at(size) < theirs.ms_at(size)).filter(|_| are_unlike)
}
