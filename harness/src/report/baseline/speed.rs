//! What a measured ratio means: slower, faster, similar or unclear.

use std::collections::BTreeMap;

use crate::report::{Change, ChangeKind, Measure, Metric, Speed, to_three_decimals};

impl Speed {
    /// The conclusion, if the whole interval agrees with it.
    pub fn clear_kind(&self) -> Option<ChangeKind> {
        let Self { ratio_low, ratio_high, ratio_limit, .. } = *self;
        if ratio_low > ratio_limit {
            Some(ChangeKind::Slower)
        } else if ratio_high < 1.0 / ratio_limit {
            Some(ChangeKind::Faster)
        } else {
            (ratio_high <= ratio_limit && ratio_low >= 1.0 / ratio_limit).then_some(ChangeKind::Similar)
        }
    }

    /// Whether the ratio itself is outside the limits, however wide its interval is.
    pub fn is_outside_limits(&self) -> bool {
        !(1.0 / self.ratio_limit..=self.ratio_limit).contains(&self.ratio)
    }

    /// The conclusion when no more runs will be made. If the runs `are_paired`, the interval covers the noise of both
    /// programs, so a difference is real as soon as the interval leaves out 1.
    fn final_kind(&self, are_paired: bool) -> ChangeKind {
        self.clear_kind().unwrap_or(match self.is_outside_limits() {
            true if are_paired && self.ratio_low > 1.0 => ChangeKind::Slower,
            true if are_paired && self.ratio_high < 1.0 => ChangeKind::Faster,
            false if self.ratio_high <= self.ratio_limit => ChangeKind::Similar,
            _ => ChangeKind::Unclear,
        })
    }
}

/// Adds up each solution's totals, of which each shard gives one, and says what the sum means.
pub fn decide(totals: Vec<Change>, are_paired: bool) -> Vec<Change> {
    let mut by_solution = BTreeMap::<_, Vec<_>>::new();
    totals.into_iter().for_each(|total| by_solution.entry(total.label()).or_default().push(total));
    let sum = |parts: Vec<Change>| {
        let figures: Vec<_> = parts.iter().filter_map(|part| Some((part.before?, part.after?, part.speed?))).collect();
        let old_cost: f64 = figures.iter().map(|(before, ..)| before.cost()).sum();
        let new_cost = figures.iter().map(|(_, after, _)| after.cost()).sum();
        let mean = |figure: fn(&Speed) -> f64| {
            to_three_decimals(
                figures.iter().map(|(before, _, speed)| before.cost() * figure(speed)).sum::<f64>() / old_cost,
            )
        };
        let speed = Speed {
            ratio: mean(|speed| speed.ratio),
            ratio_low: mean(|speed| speed.ratio_low),
            ratio_high: mean(|speed| speed.ratio_high),
            ratio_limit: mean(|speed| speed.ratio_limit),
        };
        let metric = if figures.first()?.0.instructions.is_some() { Metric::Instructions } else { Metric::Time };
        let [before, after] = [old_cost, new_cost].map(|cost| Some(Measure::of_cost(cost, metric)));
        Some(Change {
            kind: speed.final_kind(are_paired),
            before,
            after,
            speed: Some(speed),
            ..parts.into_iter().next()?
        })
    };
    by_solution.into_values().filter_map(sum).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::SolutionReport;

    fn speed(ratio_low: f64, ratio: f64, ratio_high: f64) -> Speed {
        Speed { ratio, ratio_low, ratio_high, ratio_limit: 1.1 }
    }

    #[test]
    fn noise_is_never_called_similar() {
        for (speed, paired, stored) in [
            (speed(1.2, 1.3, 1.4), ChangeKind::Slower, ChangeKind::Slower),
            (speed(1.05, 1.2, 1.4), ChangeKind::Slower, ChangeKind::Unclear),
            (speed(0.95, 1.2, 1.4), ChangeKind::Unclear, ChangeKind::Unclear),
            (speed(0.8, 1.0, 1.2), ChangeKind::Unclear, ChangeKind::Unclear),
            (speed(1.02, 1.05, 1.08), ChangeKind::Similar, ChangeKind::Similar),
            (speed(0.4, 0.5, 0.6), ChangeKind::Faster, ChangeKind::Faster),
        ] {
            assert_eq!([true, false].map(|are_paired| speed.final_kind(are_paired)), [paired, stored], "{speed:?}");
        }
    }

    #[test]
    fn a_shard_counts_by_its_share_of_the_time() {
        let part = |old: f64, ratio: f64| Change {
            before: Some(Measure::of_cost(old, Metric::Time)),
            after: Some(Measure::of_cost(old * ratio, Metric::Time)),
            speed: Some(speed(ratio, ratio, ratio)),
            ..Change::new(ChangeKind::Unclear, &SolutionReport::default())
        };
        let [total] = &decide(vec![part(990.0, 1.0), part(10.0, 2.0)], true)[..] else { panic!("one solution") };
        assert_eq!((total.kind, total.speed.unwrap().ratio), (ChangeKind::Similar, 1.01));
    }
}
