//! Statistics for timings, which a few outliers cannot change.

pub fn median(samples: &[f64]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    (sorted[(sorted.len() - 1) / 2] + sorted[sorted.len() / 2]) / 2.0
}

/// The median absolute deviation, scaled to match the standard deviation of a normal distribution.
pub fn spread(samples: &[f64]) -> f64 {
    let centre = median(samples);
    1.4826 * median(&samples.iter().map(|sample| (sample - centre).abs()).collect::<Vec<_>>())
}

/// How certain and how large a difference must be to count as real.
#[derive(Clone, Copy)]
pub struct Significance {
    z_score: f64,
    ratio: f64,
}

/// The z score for one comparison: about one false alarm in a hundred.
pub const ONE_TEST: Significance = Significance { z_score: 2.58, ratio: 1.05 };

/// The z score for each of many comparisons, where false alarms would add up.
pub const MANY_TESTS: Significance = Significance { z_score: 3.3, ratio: 1.1 };

/// The Mann-Whitney U test. Very few runs can never pass it, so winning every pair at twice the speed also counts.
pub fn is_clearly_faster(fast: &[f64], slow: &[f64], needed: Significance) -> bool {
    let (m, n) = (fast.len() as f64, slow.len() as f64);
    let wins = fast.iter().map(|a| slow.iter().filter(|b| a < b).count()).sum::<usize>() as f64;
    let z_score = (wins - m * n / 2.0) / (m * n * (m + n + 1.0) / 12.0).sqrt();
    let ratio = median(slow) / median(fast);
    z_score >= needed.z_score && ratio >= needed.ratio || wins == m * n && ratio >= 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outlier_moves_neither_the_median_nor_the_spread() {
        let samples = [9.0, 10.0, 11.0, 10.0, 900.0];
        assert_eq!((median(&samples), spread(&samples)), (10.0, 1.4826));
    }

    #[test]
    fn only_a_steady_and_sizeable_difference_is_real() {
        let runs = |start: f64, step: f64| (0..10).map(|run| start + step * f64::from(run)).collect::<Vec<_>>();
        assert!(is_clearly_faster(&runs(100.0, 1.0), &runs(120.0, 1.0), ONE_TEST));
        assert!(!is_clearly_faster(&runs(120.0, 1.0), &runs(100.0, 1.0), ONE_TEST));
        assert!(!is_clearly_faster(&runs(100.0, 10.0), &runs(120.0, 10.0), ONE_TEST));
        assert!(!is_clearly_faster(&runs(100.0, 0.01), &runs(101.0, 0.01), ONE_TEST));
        assert!(is_clearly_faster(&[1.0, 1.1, 1.2], &[9.0, 9.1, 9.2], MANY_TESTS));
    }
}
