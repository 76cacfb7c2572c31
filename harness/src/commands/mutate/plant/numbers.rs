//! Constants that are one off, or ten times too small.

use super::Edit;
use super::code::Code;
use super::tokens::Kind;

/// From here on, a constant is likely a size, a modulus or an infinity.
const LARGE: u128 = 1000;

/// A table of constants says little more with each further entry.
const MOST_IN_TABLE: usize = 8;

pub fn changes(code: &Code) -> Vec<Edit> {
    let is_of_table = |place: usize| {
        code.is(place, Kind::Number) || [",", "-", "&", "(", ")", "[", "]", "{", "}"].contains(&code.at(place))
    };
    let places = Vec::from_iter(code.places());
    let mut edits = Vec::new();
    for run in places.chunk_by(|&a, &b| is_of_table(a) && is_of_table(b)) {
        let numbers = Vec::from_iter(run.iter().copied().filter(|&place| code.is(place, Kind::Number)));
        let each = if numbers.len() > 2 { 1 } else { usize::MAX };
        for &place in numbers.iter().step_by(numbers.len().div_ceil(MOST_IN_TABLE).max(1)) {
            let others = others_than(code.at(place)).into_iter().take(each);
            edits.extend(others.map(|new| Edit::of(code, place..place + 1, new)));
        }
    }
    edits
}

fn others_than(literal: &str) -> Vec<String> {
    let literal = literal.replace(['_', '\''], "");
    let (prefix, radix) = match literal.get(..2) {
        Some(prefix @ ("0x" | "0X")) => (prefix, 16),
        Some(prefix @ ("0b" | "0B")) => (prefix, 2),
        Some(prefix @ ("0o" | "0O")) => (prefix, 8),
        _ => ("", 10),
    };
    let rest = &literal[prefix.len()..];
    let (digits, suffix) = rest.split_at(rest.find(|c: char| !c.is_digit(radix)).unwrap_or(rest.len()));
    if suffix.starts_with(['.', 'e', 'E']) {
        return others_than_fraction(digits, suffix);
    }
    let Ok(value) = u128::from_str_radix(digits, radix) else { return Vec::new() };
    let values = [value.checked_add(1), if value < LARGE { value.checked_sub(1) } else { Some(value / 10) }];
    let written = |value: u128| match radix {
        16 => format!("{prefix}{value:x}{suffix}"),
        8 => format!("{prefix}{value:o}{suffix}"),
        2 => format!("{prefix}{value:b}{suffix}"),
        _ => format!("{value}{suffix}"),
    };
    values.into_iter().flatten().map(written).collect()
}

/// A power of ten comes nearer to one, which makes an infinity too small and an epsilon too large.
fn others_than_fraction(whole: &str, rest: &str) -> Vec<String> {
    let Some((fraction, power)) = rest.split_once(['e', 'E']) else {
        return vec![format!("{}{rest}", whole.parse::<u128>().unwrap_or(0).saturating_add(1))];
    };
    let digits = power.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(power.len());
    let nearer = power[..digits].parse::<i32>().ok().map(|power| if power < 0 { power / 2 } else { power - 1 });
    Vec::from_iter(nearer.map(|nearer| format!("{whole}{fraction}e{nearer}{}", &power[digits..])))
}
