//! Finding tokens, and telling whether two are the same.

use super::comparison::{Comparison, Numbers, Tolerance};

/// A token of this length or more is always compared as text.
pub const LONGEST_NUMBER: usize = 4096;

/// White space as in C's `isspace`, which includes the vertical tab.
#[inline(always)]
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// Where the white space at `from` ends.
#[inline(always)]
pub fn gap_end(bytes: &[u8], mut from: usize) -> usize {
    while from < bytes.len() && is_space(bytes[from]) {
        from += 1;
    }
    from
}

/// Where the token at `from` ends.
#[inline(always)]
pub fn token_end(bytes: &[u8], mut from: usize) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    // Eight bytes at a time: the lowest bit set marks the first byte that is a space or a control.
    while let Some(word) = bytes[from..].first_chunk() {
        let word = u64::from_le_bytes(*word);
        let low = word.wrapping_sub(ONES * 0x21) & !word & (ONES * 0x80);
        if low == 0 {
            from += 8;
            continue;
        }
        from += low.trailing_zeros() as usize / 8;
        if is_space(bytes[from]) {
            return from;
        }
        from += 1;
    }
    while from < bytes.len() && !is_space(bytes[from]) {
        from += 1;
    }
    from
}

/// If both slices start with one byte of white space, the same short token and more white space, returns the offset
/// where the token ends. The code does not branch on the token's length, which a processor could not predict.
#[inline(always)]
pub fn same_short_token(answer: &[u8], output: &[u8]) -> Option<usize> {
    const ONES: u128 = u128::MAX / 0xff;
    let (answer, output): (&[u8; 17], &[u8; 17]) = (answer.first_chunk()?, output.first_chunk()?);
    let [a, b] = [answer, output].map(|bytes| u128::from_le_bytes(*bytes.last_chunk().expect("16 of 17")));
    let low = a.wrapping_sub(ONES * 0x21) & !a & (ONES * 0x80);
    let end = 1 + low.trailing_zeros() as usize / 8;
    let same = (2..17).contains(&end) && (a ^ b).trailing_zeros() as usize / 8 >= end - 1;
    (same && is_space(answer[0]) & is_space(output[0]) & is_space(answer[end]) & is_space(output[end])).then_some(end)
}

pub fn count_token_ends(bytes: &[u8]) -> u64 {
    // The sums fit in a byte, so the compiler can vectorise the loop.
    let blocks = bytes.chunks(128).zip(bytes.get(1..).unwrap_or_default().chunks(128));
    let ends = |(these, next): (&[u8], &[u8])| {
        these.iter().zip(next).fold(0u8, |sum, (&a, &b)| sum.wrapping_add(u8::from(!is_space(a) & is_space(b))))
    };
    blocks.map(ends).map(u64::from).sum()
}

pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let length = a.len().min(b.len());
    let mut same = 0;
    // Comparing slices is very fast, so narrow the search with smaller and smaller slices.
    for step in [16 << 10, 512, 16, 1] {
        while same + step <= length && a[same..same + step] == b[same..same + step] {
            same += step;
        }
    }
    same
}

#[inline(always)]
pub fn same_text(expected: &[u8], actual: &[u8], ignore_case: bool) -> bool {
    expected == actual || ignore_case && expected.eq_ignore_ascii_case(actual)
}

#[inline(always)]
pub fn same_token(expected: &[u8], actual: &[u8], rules: &Comparison) -> bool {
    same_text(expected, actual, rules.ignore_case)
        || rules.tolerance.is_some_and(|tolerance| near(expected, actual, tolerance))
}

fn near(expected: &[u8], actual: &[u8], tolerance: Tolerance) -> bool {
    let fractions_only = tolerance.numbers == Numbers::Fractions;
    if fractions_only && is_integer(expected) && is_integer(actual) {
        return integer_value(expected) == integer_value(actual);
    }
    let (Some(expected), Some(actual)) = (number(expected, tolerance.numbers), number(actual, tolerance.numbers))
    else {
        return false;
    };
    let allowed = tolerance.absolute.max(tolerance.relative * expected.abs());
    // An error of exactly the tolerance must pass however the decimals round to binary. Packages
    // specify plain floating-point arithmetic instead.
    let rounding =
        if fractions_only { (2.0 * f64::EPSILON * expected.abs().max(actual.abs())).min(allowed / 1e3) } else { 0.0 };
    (expected - actual).abs() <= allowed + rounding
}

fn unsigned(token: &[u8]) -> &[u8] {
    if let [b'+' | b'-', rest @ ..] = token { rest } else { token }
}

fn is_integer(token: &[u8]) -> bool {
    !unsigned(token).is_empty() && unsigned(token).iter().all(u8::is_ascii_digit)
}

/// Whether the integer is negative, and its digits without leading zeros. It may be too long for any number type.
fn integer_value(token: &[u8]) -> (bool, &[u8]) {
    let digits = unsigned(token);
    let digits = &digits[digits.iter().take_while(|&&digit| digit == b'0').count()..];
    (token.starts_with(b"-") && !digits.is_empty(), digits)
}

/// Returns `None` for infinity and NaN, which match only as text.
fn number(token: &[u8], numbers: Numbers) -> Option<f64> {
    let text = str::from_utf8(token).ok().filter(|text| text.len() < LONGEST_NUMBER)?;
    let value =
        text.parse().ok().or_else(|| if numbers == Numbers::DecimalOrHexadecimal { hexadecimal(text) } else { None });
    value.filter(|value| value.is_finite())
}

/// Parses a hexadecimal float as in C, such as `0x1.8p3`.
fn hexadecimal(text: &str) -> Option<f64> {
    let lower = text.to_ascii_lowercase();
    let body = lower.strip_prefix(['+', '-']).unwrap_or(&lower).strip_prefix("0x")?;
    let (digits, exponent) = body.split_once('p').unwrap_or((body, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let mantissa = digits.try_fold(0.0, |value, digit| Some(value * 16.0 + f64::from(digit.to_digit(16)?)))?;
    let value = mantissa * 2f64.powi(exponent.parse::<i32>().ok()?.saturating_sub(4 * fraction.len() as i32));
    Some(if text.starts_with('-') { -value } else { value })
}
