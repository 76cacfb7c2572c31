//! Puts two excerpts side by side, and marks what differs.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, capture_diff_slices_deadline};

use super::cursor::Cursor;
use super::excerpt::{Excerpt, ExcerptLine, LINES_BEFORE, char_start};
use super::scan::{Difference, scan};
use super::token::{common_prefix, gap_end, is_space, token_end};
use super::{Comparison, DiffLine, DiffRow, Spacing};
use crate::text::escape;

const MOST_ROWS: usize = 6;
const MATCHING_ROWS_AFTER: usize = 2;
const ALIGNMENT_DEADLINE: Duration = Duration::from_millis(200);

/// A token up to this long is marked whole; in a longer one, only the part that differs is.
const SHORT_TOKEN: usize = 12;

type Marks = (Range<usize>, Range<usize>);

/// With `realign`, added and missing lines are detected. Without it, the lines are paired in order.
pub fn rows(
    expected: &Excerpt,
    actual: &Excerpt,
    rules: Comparison,
    difference: Difference,
    realign: bool,
) -> Vec<DiffRow> {
    let mut rows: Vec<_> = pairs(expected, actual, realign)
        .into_iter()
        .take(MOST_ROWS)
        .map(|(a, b)| {
            let (left, right) = (a.map(|a| &expected.lines[a]), b.map(|b| &actual.lines[b]));
            let is_first = a.unwrap_or(0) == 0 && b.unwrap_or(0) == 0;
            let marks = match (left, right) {
                (Some(left), Some(right)) if is_first => {
                    Some(mark(&left.bytes, expected.at, &right.bytes, actual.at, difference))
                }
                (Some(left), Some(right)) => compare_lines(left, right, rules),
                _ => {
                    let is_blank = left.or(right).is_some_and(|line| line.bytes.trim_ascii().is_empty());
                    (is_first || !is_blank || rules.spacing == Spacing::Exact).then(|| (whole(left), whole(right)))
                }
            };
            let differs = marks.is_some();
            let (left_mark, right_mark) = marks.unwrap_or_default();
            DiffRow {
                differs,
                expected: a.map(|a| draw(&expected.lines[a], expected.line + a as u64, left_mark)),
                actual: b.map(|b| draw(&actual.lines[b], actual.line + b as u64, right_mark)),
            }
        })
        .collect();
    rows.truncate(rows.iter().rposition(|row| row.differs).map_or(0, |last| last + 1 + MATCHING_ROWS_AFTER));
    context(expected, actual, rules.spacing).chain(rows).collect()
}

fn context<'a>(expected: &'a Excerpt, actual: &'a Excerpt, spacing: Spacing) -> impl Iterator<Item = DiffRow> + 'a {
    let furthest = expected.line.max(actual.line);
    let side = move |excerpt: &Excerpt, back: usize| {
        // If line breaks matter, a side that ended a few blank lines earlier stays aligned with the other side.
        let lag = if spacing == Spacing::Tokens { 0 } else { (furthest - excerpt.line) as usize };
        let index = back.checked_sub(lag)?;
        Some(draw(excerpt.before.get(index)?, excerpt.line - 1 - index as u64, 0..0))
    };
    let rows = (0..LINES_BEFORE).rev().map(move |back| DiffRow {
        differs: false,
        expected: side(expected, back),
        actual: side(actual, back),
    });
    rows.filter(|row| row.expected.is_some() || row.actual.is_some())
}

fn pairs(expected: &Excerpt, actual: &Excerpt, realign: bool) -> Vec<(Option<usize>, Option<usize>)> {
    let pair_off = |(a, b): (Range<usize>, Range<usize>)| {
        (0..a.len().max(b.len())).map(move |at| (a.clone().nth(at), b.clone().nth(at)))
    };
    if !realign {
        return pair_off((0..expected.lines.len(), 0..actual.lines.len())).collect();
    }
    let [left, right] =
        [expected, actual].map(|side| side.lines.iter().map(|line| line.bytes.trim_ascii_end()).collect::<Vec<_>>());
    let steps =
        capture_diff_slices_deadline(Algorithm::Myers, &left, &right, Some(Instant::now() + ALIGNMENT_DEADLINE));
    steps.iter().map(|step| (step.old_range(), step.new_range())).flat_map(pair_off).collect()
}

/// The range to mark in a line that has no counterpart. The line feed is marked only if the line is empty.
fn whole(line: Option<&ExcerptLine>) -> Range<usize> {
    0..line.map_or(0, |line| line.bytes.len() - usize::from(line.bytes.len() > 1 && line.bytes.ends_with(b"\n")))
}

fn compare_lines(left: &ExcerptLine, right: &ExcerptLine, rules: Comparison) -> Option<Marks> {
    let (mut a, mut b) = (&left.bytes[..], &right.bytes[..]);
    let (mut a, mut b) = (Cursor::new(&mut a), Cursor::new(&mut b));
    let difference = scan(&mut a, &mut b, rules).ok()??;
    Some(mark(&left.bytes, a.behind().0.len(), &right.bytes, b.behind().0.len(), difference))
}

fn mark(left: &[u8], left_at: usize, right: &[u8], right_at: usize, difference: Difference) -> Marks {
    let (mut a, mut b) = (left_at..token_end(left, left_at), right_at..token_end(right, right_at));
    if difference == Difference::Gap {
        let gap = |line: &[u8], at: usize| {
            at - line[..at].iter().rev().take_while(|&&byte| is_space(byte)).count()..gap_end(line, at)
        };
        return (gap(left, left_at), gap(right, right_at));
    }
    if a.len().max(b.len()) > SHORT_TOKEN {
        let prefix = common_prefix(&left[a.clone()], &right[b.clone()]);
        (a.start, b.start) = (a.start + prefix, b.start + prefix);
        let suffix =
            left[a.clone()].iter().rev().zip(right[b.clone()].iter().rev()).take_while(|(a, b)| a == b).count();
        (a.end, b.end) = (a.end - suffix, b.end - suffix);
    }
    (a, b)
}

fn draw(line: &ExcerptLine, number: u64, mark: Range<usize>) -> DiffLine {
    let bytes = &line.bytes;
    let start = char_start(bytes, mark.start);
    let end = (mark.end..bytes.len()).find(|&at| char_start(bytes, at) == at).unwrap_or(bytes.len());
    let unmarked = |part: &[u8]| escape::data(part.strip_suffix(b"\n").unwrap_or(part));
    let mut marked = unmarked(&bytes[start..end]);
    if bytes[start..end].iter().all(|&byte| is_space(byte)) {
        marked = marked.replace(' ', "·") + if bytes[start..end].ends_with(b"\n") { "↵" } else { "" };
    }
    let (opening, closing) = line.ellipses();
    DiffLine {
        line: number,
        before: opening.to_owned() + &unmarked(&bytes[..start]),
        marked,
        after: unmarked(&bytes[end..]) + closing,
    }
}
