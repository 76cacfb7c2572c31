//! Tests the fitting on made-up timings with noise.

use super::crossings::{Overtaking, Series, overtaking};
use super::fit::Fit;
use super::report::{Curve, Point};
use crate::commands::bench::sizes::Sizes;
use crate::commands::bench::statistics::{median, spread};

type Time = fn(f64) -> f64;

/// Each curve with its sizes, and its time in ms without start-up.
const KNOWN: [(Curve, &str, Time); 6] = [
    (Curve::Constant, "1000..1000000000", |_| 0.0),
    (Curve::Linear, "1000..10000000", |n| n / 1e4),
    (Curve::Linearithmic, "1000..10000000", |n| n * n.log2() / 2e5),
    (Curve::Quadratic, "100..30000", |n| n * n / 1e6),
    (Curve::Cubic, "10..1000", |n| n * n * n / 1e6),
    (Curve::Exponential, "15..28", |n| n.exp2() / 3e5),
];

/// Seven runs at each size. Each is off by up to `noise` of its time, and one in ten takes up to three times as long.
fn timings(sizes: &str, start_ms: f64, time: Time, noise: f64, seed: u64) -> Vec<Point> {
    let mut draws =
        (0u64..).map(|draw| xxhash_rust::xxh3::xxh3_64_with_seed(&draw.to_le_bytes(), seed) as f64 / u64::MAX as f64);
    let mut random = || draws.next().unwrap();
    let point = |size: u64| {
        let mut run = || {
            let hiccup = if noise > 0.0 && random() < 0.1 { 1.0 + 2.0 * random() } else { 1.0 };
            (start_ms + time(size as f64)) * (1.0 + noise * (2.0 * random() - 1.0)) * hiccup
        };
        let runs = [(); 7].map(|()| run());
        Point { size, seeds: runs.len(), median_ms: median(&runs), spread_ms: spread(&runs), ..Point::default() }
    };
    Sizes::parse(sizes).unwrap().0.into_iter().map(point).collect()
}

/// How many of 100 fits give `curve`, and how many give another curve.
fn right_and_wrong(curve: Option<Curve>, sizes: &str, start_ms: f64, time: Time, noise: f64) -> (usize, usize) {
    let claims =
        Vec::from_iter((0..100).filter_map(|seed| Fit::of(&timings(sizes, start_ms, time, noise, seed)).curve.ok()));
    let right = claims.iter().filter(|&&claim| Some(claim) == curve).count();
    (right, claims.len() - right)
}

#[test]
fn each_curve_is_found_under_a_little_noise_and_a_cost_of_starting() {
    for (curve, sizes, time) in KNOWN {
        let (right, wrong) = right_and_wrong(Some(curve), sizes, 1.0, time, 0.08);
        assert!(right >= 90 && wrong == 0, "{curve:?}: {right} right, {wrong} wrong");
    }
}

#[test]
fn much_noise_or_a_slow_start_gives_no_claim_rather_than_a_wrong_one() {
    for (curve, sizes, time) in KNOWN {
        for (start_ms, noise) in [(1.0, 0.3), (60.0, 0.08), (60.0, 0.3)] {
            let (_, wrong) = right_and_wrong(Some(curve), sizes, start_ms, time, noise);
            assert!(wrong <= 1, "{curve:?} after {start_ms} ms with noise {noise}: {wrong} wrong");
        }
    }
}

#[test]
fn a_curve_that_has_no_name_is_not_given_one() {
    let others: [Time; 4] =
        [|n| n.powf(1.5) / 1e6, |n| n.sqrt(), |n| (n / 2e5).powi(4), |n| if n > 5e4 { 500.0 } else { 0.0 }];
    for time in others {
        assert_eq!(right_and_wrong(None, "1000..1000000", 1.0, time, 0.08), (0, 0));
    }
}

#[test]
fn it_says_why_it_cannot_tell() {
    let doubt = |sizes| Fit::of(&timings(sizes, 1.0, |n| n / 1e4, 0.0, 0)).curve.unwrap_err();
    assert!(doubt("1e5,1e6,1e7").contains("too few"));
    assert!(doubt("1..1000").starts_with("no growth shows"));
    assert!(doubt("1..10000").contains("cost of starting"));
    assert!(doubt("1e6,2e6,3e6,4e6").starts_with("n, n log n and n^1.5 fit equally well"));
}

#[test]
fn the_cost_of_starting_is_taken_off_and_the_largest_size_follows() {
    let fit = Fit::of(&timings("100..10000", 40.0, |n| n * n / 1e5, 0.0, 0));
    assert_eq!(
        (fit.candidates[0].start_ms.round(), fit.size_that_takes(4040.0).map(|size| (size / 10.0).round())),
        (40.0, Some(2000.0))
    );
    assert_eq!(fit.curve, Ok(Curve::Quadratic));
}

#[test]
fn a_crossing_is_measured_or_predicted_but_never_made_of_noise() {
    let crossing = |sizes, chaser: Time, leader: Time, noise| {
        let points = [(chaser, 1), (leader, 2)].map(|(time, seed)| timings(sizes, 1.0, time, noise, seed));
        let fits = points.each_ref().map(|points| Fit::of(points));
        overtaking(&Series { points: &points[0], fit: &fits[0] }, &Series { points: &points[1], fit: &fits[1] })
    };
    let (linear, quadratic): (Time, Time) = (|n| n / 100.0, |n| n * n / 3e6);
    let is_near = |size: f64| (size / 30_000.0 - 1.0).abs() < 0.02;
    assert!(
        matches!(crossing("100..100000", linear, quadratic, 0.0), Some(Overtaking::Measured(size)) if is_near(size))
    );
    assert!(
        matches!(crossing("10..20000", linear, quadratic, 0.0), Some(Overtaking::Predicted(size)) if is_near(size))
    );
    assert_eq!(crossing("100..100000", quadratic, linear, 0.0), None);
    assert_eq!(crossing("100..100000", linear, linear, 0.2), None);
}
