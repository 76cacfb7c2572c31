//! Compares an output with an answer as both are read, in constant memory.
//!
//! [`scan`] alone decides the verdict. The rest only explains a difference that it found.

mod comparison;
mod cursor;
mod diff;
mod excerpt;
mod leniency;
mod mismatch;
mod scan;
#[cfg(test)]
mod tests;
mod token;

use std::io::{self, Read};

use crate::text::{count, grouped};
use cursor::Cursor;
use excerpt::Excerpt;
use scan::{Difference, scan};

pub use comparison::{Comparison, Numbers, Spacing, Tolerance};
pub use mismatch::{DiffLine, DiffRow, Mismatch};

/// Counting the lines that differ is slow, and a larger count would not help the user.
const MOST_LINES_COUNTED: u64 = 100_000;

pub struct Explanation {
    pub mismatch: Mismatch,
    pub hint: Option<String>,
    pub diff: Vec<DiffRow>,
    pub left_out: Option<String>,
}

/// Reads both streams to their ends. `None` means that they match.
pub fn compare(answer: &mut dyn Read, output: &mut dyn Read, rules: Comparison) -> io::Result<Option<Explanation>> {
    let (mut answer, mut output) = (Cursor::counting_tokens(answer), Cursor::new(output));
    scan(&mut answer, &mut output, rules)?
        .map(|difference| explain(&mut answer, &mut output, rules, difference))
        .transpose()
}

fn explain(
    answer: &mut Cursor,
    output: &mut Cursor,
    rules: Comparison,
    difference: Difference,
) -> io::Result<Explanation> {
    let (expected, actual) = Excerpt::pair(answer, output)?;
    let token = (expected.is_cut() || actual.is_cut()).then(|| answer.token_number());
    let lines_at_difference = (answer.line(), output.line());

    let looser = leniency::looser_rules(answer, output, rules, difference)?;
    let in_step =
        looser.is_none() && rules.spacing != Spacing::Tokens && lines_at_difference == (answer.line(), output.line());
    let differing = if in_step { Some(count_differing_lines(answer, output, rules)?) } else { None };
    let lengths = (answer.finish()?, output.finish()?);

    let hint = match (looser, expected.current(), actual.current()) {
        (Some(looser), ..) => Some(leniency::hint(rules, looser)),
        _ if lengths.1 == 0 => Some("the output is empty".to_owned()),
        (_, _, None) => Some("the output ends early".to_owned()),
        (_, None, _) => Some("the output continues after the answer has ended".to_owned()),
        _ => None,
    };
    let diff = diff::rows(&expected, &actual, rules, difference, lengths.0 != lengths.1);
    let mismatch =
        Mismatch { line: expected.line, expected: expected.current_text(), actual: actual.current_text(), token };
    Ok(Explanation { mismatch, hint, left_out: left_out(&diff, differing, lengths), diff })
}

/// Both cursors must be at a difference, which is included in the count.
fn count_differing_lines(answer: &mut Cursor, output: &mut Cursor, rules: Comparison) -> io::Result<u64> {
    for counted in 1..MOST_LINES_COUNTED {
        answer.skip_line()?;
        output.skip_line()?;
        if scan(answer, output, rules)?.is_none() {
            return Ok(counted);
        }
    }
    Ok(MOST_LINES_COUNTED)
}

fn left_out(diff: &[DiffRow], differing: Option<u64>, (answer_lines, output_lines): (u64, u64)) -> Option<String> {
    let last_shown = |line: fn(&DiffRow) -> Option<u64>| diff.iter().filter_map(line).max().unwrap_or(0);
    let unshown = answer_lines.saturating_sub(last_shown(|row| Some(row.expected.as_ref()?.line)));
    let unshown = unshown.max(output_lines.saturating_sub(last_shown(|row| Some(row.actual.as_ref()?.line))));
    if unshown == 0 {
        return None;
    }
    let shown = diff.iter().filter(|row| row.differs).count() as u64;
    let detail = match differing {
        _ if answer_lines != output_lines => {
            format!("; the answer has {} in all, the output {}", grouped(answer_lines), grouped(output_lines))
        }
        Some(MOST_LINES_COUNTED) => format!(", at least {} of them wrong", grouped(MOST_LINES_COUNTED - shown)),
        Some(differing) if differing <= shown => ", none of them wrong".to_owned(),
        Some(differing) => format!(", {} of them wrong", grouped(differing - shown)),
        None => String::new(),
    };
    Some(count(unshown, "more line") + &detail)
}
