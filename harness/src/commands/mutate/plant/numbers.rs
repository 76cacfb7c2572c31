//! Constants that are off by one, or ten times too small.

use super::Edit;
use super::code::SourceTokens;
use super::tokens::TokenKind;

/// A constant this large is probably a size, a modulus or an infinity.
const LARGE: u128 = 1000;

/// Only a few entries of a table of constants are changed, because more would show nothing new.
const MOST_IN_TABLE: usize = 8;

pub fn changes(code: &SourceTokens) -> Vec<Edit> {
    let is_of_table = |index: usize| {
        code.is(index, TokenKind::Number) || [",", "-", "&", "(", ")", "[", "]", "{", "}"].contains(&code.at(index))
    };
    let indices = Vec::from_iter(code.indices());
    let mut edits = Vec::new();
    for run in indices.chunk_by(|&a, &b| is_of_table(a) && is_of_table(b)) {
        let numbers = Vec::from_iter(run.iter().copied().filter(|&index| code.is(index, TokenKind::Number)));
        let each = if numbers.len() > 2 { 1 } else { usize::MAX };
        for &index in numbers.iter().step_by(numbers.len().div_ceil(MOST_IN_TABLE).max(1)) {
            let others = wrong_values(code.at(index)).into_iter().take(each);
            edits.extend(others.map(|new| Edit::of(code, index..index + 1, new)));
        }
    }
    edits
}

fn wrong_values(literal: &str) -> Vec<String> {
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
        return wrong_floats(digits, suffix);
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

/// An exponent moves towards zero, which makes an infinity too small and an epsilon too large.
fn wrong_floats(whole: &str, rest: &str) -> Vec<String> {
    let Some((fraction, power)) = rest.split_once(['e', 'E']) else {
        return vec![format!("{}{rest}", whole.parse::<u128>().unwrap_or(0).saturating_add(1))];
    };
    let digits = power.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(power.len());
    let nearer = power[..digits].parse::<i32>().ok().map(|power| if power < 0 { power / 2 } else { power - 1 });
    Vec::from_iter(nearer.map(|nearer| format!("{whole}{fraction}e{nearer}{}", &power[digits..])))
}
