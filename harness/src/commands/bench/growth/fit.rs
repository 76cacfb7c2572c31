//! Fits `start + scale × curve(size)` to a solution's times, to find how they grow.

use super::report::{Curve, Point};

/// The start and the scale are two unknowns, so a fit needs more points than two.
const FEWEST_SIZES: usize = 4;
const FEWEST_ABOVE_START: usize = 3;

/// Even steady runs have errors: CPU caches change a time by this fraction, and a clock is off by this many ms.
const LEAST_RELATIVE_ERROR: f64 = 0.05;
const LEAST_ERROR_MS: f64 = 0.1;

/// A misfit is the sum of the squared errors, in standard deviations. A fit may have at most this much for each size.
const WORST_MISFIT: f64 = 9.0;
/// Two curves fit equally well if their misfits differ by less than this.
const CLEAR_MARGIN: f64 = 8.0;

/// Equal times mean constant time only if the sizes span this factor, and even this little work per item would show.
const RANGE_FOR_CONSTANT: u64 = 100;
const QUICKEST_ITEM_MS: f64 = 0.25e-6;

/// Unusual powers, such as 1.5, are included so that they are not mistaken for the nearest usual curve.
const SHAPES: [Shape; 10] = [
    Shape::Log,
    Shape::Power(0.5),
    Shape::Power(1.0),
    Shape::NLogN,
    Shape::Power(1.5),
    Shape::Power(2.0),
    Shape::Power(2.5),
    Shape::Power(3.0),
    Shape::Power(4.0),
    Shape::Power(5.0),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Log,
    NLogN,
    Power(f64),
    /// Holds the rate `r` of `exp(r × size)`.
    Exponential(f64),
}

impl Shape {
    /// The value at `size` divided by the value at `largest`. The division keeps it finite.
    fn at(self, size: f64, largest: f64) -> f64 {
        match self {
            Self::Log => size.ln_1p() / largest.ln_1p(),
            Self::NLogN => size / largest * Self::Log.at(size, largest),
            Self::Power(power) => (size / largest).powf(power),
            Self::Exponential(rate) => (rate * (size - largest)).exp(),
        }
    }

    fn curve(self) -> Option<Curve> {
        match self {
            Self::Power(1.0) => Some(Curve::Linear),
            Self::NLogN => Some(Curve::Linearithmic),
            Self::Power(2.0) => Some(Curve::Quadratic),
            Self::Power(3.0) => Some(Curve::Cubic),
            Self::Exponential(_) => Some(Curve::Exponential),
            Self::Log | Self::Power(_) => None,
        }
    }

    fn name(self) -> String {
        match (self.curve(), self) {
            (Some(curve), _) => curve.name().to_owned(),
            (None, Self::Power(power)) => format!("n^{power}"),
            (None, _) => "log n".to_owned(),
        }
    }
}

/// A shape with the start and the scale that fit the times best.
#[derive(Clone, Copy, Debug)]
pub struct FittedCurve {
    shape: Shape,
    largest: f64,
    pub start_ms: f64,
    scale: f64,
    misfit: f64,
}

impl FittedCurve {
    pub fn ms_at(&self, size: f64) -> f64 {
        self.start_ms + self.scale * self.shape.at(size, self.largest)
    }

    /// Fits by weighted least squares. The start is never negative.
    fn through(points: &[Point], shape: Shape) -> Self {
        let largest = points[points.len() - 1].size as f64;
        let (x, y) = (|point: &Point| shape.at(point.size as f64, largest), |point: &Point| point.median_ms);
        let sum = |term: &dyn Fn(&Point) -> f64| {
            points.iter().map(|point| term(point) / error_of(point).powi(2)).sum::<f64>()
        };
        let [mean_x, mean_y] = [sum(&x), sum(&y)].map(|total| total / sum(&|_| 1.0));
        let slope = sum(&|point| (x(point) - mean_x) * (y(point) - mean_y)) / sum(&|point| (x(point) - mean_x).powi(2));
        let (start_ms, scale) = match mean_y - slope * mean_x {
            _ if slope.is_nan() || slope <= 0.0 => (mean_y, 0.0),
            start if start >= 0.0 => (start, slope),
            _ => (0.0, sum(&|point| x(point) * y(point)) / sum(&|point| x(point).powi(2))),
        };
        let misfit = sum(&|point| (y(point) - start_ms - scale * x(point)).powi(2));
        Self { shape, largest, start_ms, scale, misfit }
    }

    /// Only fast rates are tried, since a slow exponential looks like a low power.
    fn best_exponential(points: &[Point]) -> Self {
        let range = (points[points.len() - 1].size - points[0].size) as f64;
        let rates = std::iter::successors(Some(3.0), |growth| Some(growth * 1.01)).take_while(|&growth| growth < 100.0);
        let candidates = rates.map(|growth| Self::through(points, Shape::Exponential(growth / range)));
        candidates.min_by(|a, b| a.misfit.total_cmp(&b.misfit)).expect("there are rates")
    }

    fn size_that_takes(&self, ms: f64) -> Option<f64> {
        least_size(1.0, 1e18, |size| self.ms_at(size) > ms)
    }
}

/// The standard deviation of a point's median.
pub fn error_of(point: &Point) -> f64 {
    let of_median = 1.25 * point.spread_ms / (point.seeds as f64).sqrt();
    of_median.hypot(LEAST_RELATIVE_ERROR * point.median_ms).hypot(LEAST_ERROR_MS)
}

/// Finds by binary search the size at which `holds` becomes true, if that is between `low` and `high`.
pub fn least_size(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> Option<f64> {
    if holds(low) || !holds(high) {
        return None;
    }
    while high / low > 1.0001 {
        let middle = (low * high).sqrt();
        if holds(middle) { high = middle } else { low = middle }
    }
    Some(high)
}

pub struct Fit {
    /// The error says why no curve was chosen.
    pub curve: Result<Curve, String>,
    /// The curves that fit about equally well, the best first.
    pub candidates: Vec<FittedCurve>,
}

impl Fit {
    /// `points` must be sorted by size.
    pub fn of(points: &[Point]) -> Self {
        let unknown = |why: &str| Self { curve: Err(why.to_owned()), candidates: Vec::new() };
        if points.len() < FEWEST_SIZES {
            return unknown(&format!("too few sizes to tell; at least {FEWEST_SIZES} are needed"));
        }
        let quickest = points.iter().map(|point| point.median_ms).fold(f64::INFINITY, f64::min);
        let above = |factor: f64| {
            points.iter().filter(|point| point.median_ms > factor * quickest + 3.0 * LEAST_ERROR_MS).count()
        };
        let (first, last) = (&points[0], &points[points.len() - 1]);
        let would_show =
            last.size / first.size >= RANGE_FOR_CONSTANT && last.size as f64 * QUICKEST_ITEM_MS > quickest / 4.0;
        if above(1.25) == 0 && would_show && last.median_ms < 1.15 * first.median_ms + LEAST_ERROR_MS {
            return Self { curve: Ok(Curve::Constant), candidates: Vec::new() };
        } else if above(1.25) == 0 {
            return unknown("no growth shows, but the sizes are too small or too close together to rule it out");
        } else if above(1.5) < FEWEST_ABOVE_START {
            return unknown("the sizes are too small to tell: most of the time is the cost of starting");
        }

        let mut candidates = Vec::from_iter(SHAPES.map(|shape| FittedCurve::through(points, shape)));
        candidates.push(FittedCurve::best_exponential(points));
        candidates.sort_by(|a, b| a.misfit.total_cmp(&b.misfit));
        // If even the best curve is further off than expected, the errors were underestimated by `excess`.
        let (best, excess) = (candidates[0], (candidates[0].misfit / (points.len() - 2) as f64).max(1.0));
        if excess > WORST_MISFIT {
            return unknown("no curve fits its times");
        }
        candidates.retain(|fitted| fitted.misfit - best.misfit < CLEAR_MARGIN * excess);
        let curve = match &candidates[..] {
            [only] => {
                only.shape.curve().ok_or_else(|| format!("none of the usual curves; {} fits best", only.shape.name()))
            }
            _ => Err(format!("{} fit equally well; try a wider range of sizes", names_of(&candidates))),
        };
        Self { curve, candidates }
    }

    /// The smallest size at which a candidate curve reaches `ms`, if the candidates roughly agree.
    pub fn size_that_takes(&self, ms: f64) -> Option<f64> {
        let sizes = self.candidates.iter().map(|fitted| fitted.size_that_takes(ms)).collect::<Option<Vec<_>>>()?;
        let least = sizes.iter().copied().reduce(f64::min)?;
        sizes.iter().all(|&size| size < 2.0 * least).then_some(least)
    }
}

fn names_of(candidates: &[FittedCurve]) -> String {
    let mut names = Vec::from_iter(candidates.iter().map(|fitted| fitted.shape.name()));
    let last = names.pop().unwrap_or_default();
    format!("{} and {last}", names.join(", "))
}
