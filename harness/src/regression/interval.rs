//! The median of some measurements, with an interval that assumes nothing about their distribution.

/// The chance that the true median is below the interval, and also the chance that it is above.
const RISK: f64 = 0.001;

/// With fewer samples, even the least and the greatest give a greater risk than [`RISK`].
pub const SAMPLES_FOR_CONFIDENCE: usize = 10;

/// The low end, the median and the high end. There must be at least one sample, and at most a thousand.
pub fn around_median(samples: impl Iterator<Item = f64>) -> [f64; 3] {
    let mut sorted = Vec::from_iter(samples);
    sorted.sort_unstable_by(f64::total_cmp);
    let (count, outside) = (sorted.len(), samples_outside(sorted.len()));
    [sorted[outside], (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0, sorted[count - 1 - outside]]
}

/// How many samples at each end the interval leaves out. The number of samples below the true median is binomial.
fn samples_outside(count: usize) -> usize {
    let (mut exactly, mut at_most) = (0.5f64.powi(count as i32), 0.0);
    for below in 0..count {
        at_most += exactly;
        if at_most > RISK {
            return below.saturating_sub(1);
        }
        exactly *= (count - below) as f64 / (below + 1) as f64;
    }
    0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_follows_the_binomial_distribution() {
        assert_eq!([1, 5, 10, 13, 14, 20, 100].map(samples_outside), [0, 0, 0, 0, 1, 2, 34]);
        assert_eq!(around_median((1..=20).rev().map(f64::from)), [3.0, 10.5, 18.0]);
    }
}
