//! Parses the value of `--sizes`.

const MOST_SIZES: usize = 100;

/// The most sizes taken from one range. A shorter range gives all its sizes.
const MOST_IN_RANGE: u64 = 16;

/// In a range that ends above `SMALL` and at least `WIDE` times its start, sizes grow by a factor instead of a step.
const SMALL: u64 = 64;
const WIDE: u64 = 8;
const FACTORS: u32 = 9;

/// Sizes in ascending order, with no duplicates.
#[derive(Clone, Debug, PartialEq)]
pub struct Sizes(pub Vec<u64>);

impl Sizes {
    /// Parses sizes and ranges that are separated by commas.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut sizes = Vec::new();
        for part in text.split(',') {
            match part.split_once("..") {
                None => sizes.push(parse_one(part)?),
                Some((from, to)) => match (parse_one(from)?, parse_one(to.trim_start_matches('='))?) {
                    (from, to) if from <= to => sizes.extend(sizes_in_range(from, to)),
                    _ => return Err(format!("`{part}` ends before it starts")),
                },
            }
        }
        sizes.sort_unstable();
        sizes.dedup();
        if sizes.len() > MOST_SIZES { Err(format!("that is more than {MOST_SIZES} sizes")) } else { Ok(Self(sizes)) }
    }
}

fn parse_one(text: &str) -> Result<u64, String> {
    let digits = text.trim().replace('_', "");
    let with_power = || {
        let value = digits.parse::<f64>().ok().filter(|value| value.fract() == 0.0 && *value < u64::MAX as f64);
        value.filter(|_| digits.contains(['e', 'E'])).map(|value| value as u64)
    };
    // A leading zero is refused, since it probably comes from a number such as `1,000`.
    let size = digits.parse().ok().or_else(with_power).filter(|&size| size > 0 && !digits.starts_with('0'));
    size.ok_or_else(|| format!("`{text}` is not a size of 1 or more; write 1000,2000,4000 or 1..8 or 1e3..1e6"))
}

fn sizes_in_range(from: u64, to: u64) -> Vec<u64> {
    let between = if to > SMALL && to / from >= WIDE {
        let size = |step| from as f64 * (to as f64 / from as f64).powf(f64::from(step) / f64::from(FACTORS));
        Vec::from_iter((1..FACTORS).map(|step| two_figures(size(step))))
    } else {
        let step = (to - from).div_ceil(MOST_IN_RANGE - 1).max(1);
        Vec::from_iter(std::iter::successors(Some(from), |size| size.checked_add(step).filter(|&next| next < to)))
    };
    [vec![from, to], between].concat()
}

/// The nearest whole number with no more than two significant figures.
pub fn two_figures(value: f64) -> u64 {
    let unit = 10u64.pow((value.log10() as u32).saturating_sub(1).min(18));
    ((value / unit as f64).round() as u64).saturating_mul(unit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_are_read() {
        for (text, sizes) in [
            ("4000, 1_000,2e3,1000", &[1000, 2000, 4000][..]),
            ("1..8", &[1, 2, 3, 4, 5, 6, 7, 8]),
            ("5..=5,9", &[5, 9]),
            ("10..30", &[10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30]),
            ("1000..1000000", &[1000, 2200, 4600, 10_000, 22_000, 46_000, 100_000, 220_000, 460_000, 1_000_000]),
        ] {
            assert_eq!(Sizes::parse(text), Ok(Sizes(sizes.to_vec())), "{text}");
        }
        assert_eq!(Sizes::parse("1..18446744073709551615").unwrap().0.len(), 10);
        for text in ["", "0", "1,000", "1,050", "-1", "1.5", "8..1", "1..", "..8", "1...8", "n", "1e99", "inf"] {
            assert!(Sizes::parse(text).is_err(), "{text}");
        }
    }
}
