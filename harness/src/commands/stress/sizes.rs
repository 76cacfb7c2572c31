//! The size to ask the generator for in each round.

use std::time::Duration;

use crate::spec::Size;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub seed: u64,
    pub runs: Option<usize>,
    pub duration: Option<Duration>,
    pub max_size: u64,
    /// The size of every input, if the sizes do not grow from round to round.
    pub size: Option<Size>,
}

/// Sizes grow from 1 to the largest over this many rounds, or over all rounds if there are fewer, and then repeat.
pub const ROUNDS_PER_SWEEP: usize = 250;

/// With slow rounds, the largest size is reached when this much of the time is used.
const SHARE_OF_TIME: f64 = 0.8;

/// `time_used` estimates the time that will have passed when the round ends. It affects only slow rounds, so the
/// sizes of quick rounds depend only on `bounds`.
pub fn size_of_round(bounds: &Bounds, round: usize, time_used: Duration) -> u64 {
    let sweep = bounds.runs.map_or(ROUNDS_PER_SWEEP, |runs| runs.min(ROUNDS_PER_SWEEP));
    let last = sweep - 1;
    let mut step = round % sweep;
    if round < sweep
        && let Some(duration) = bounds.duration
    {
        let by_time = time_used.div_duration_f64(duration) / SHARE_OF_TIME * last as f64;
        step = step.max(by_time as usize).min(last);
    }
    let along = if last == 0 { 1.0 } else { step as f64 / last as f64 };
    (bounds.max_size as f64).powf(along).round() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(round_time: Duration, rounds: u32) -> Vec<u64> {
        let bounds = Bounds { seed: 1, runs: None, duration: Some(Duration::from_secs(5)), max_size: 200, size: None };
        (0..rounds).map(|round| size_of_round(&bounds, round as usize, round_time * round)).collect()
    }

    #[test]
    fn slow_rounds_still_reach_the_largest_size() {
        assert_eq!(sizes(Duration::from_secs(1), 5), [1, 4, 14, 52, 200]);
    }

    #[test]
    fn the_sizes_of_quick_rounds_do_not_depend_on_the_clock() {
        let sizes_at = |milliseconds| sizes(Duration::from_millis(milliseconds), 300);
        assert_eq!(sizes_at(1), sizes_at(15));
        assert_eq!(sizes_at(1)[248..252], [196, 200, 1, 1]);
    }
}
