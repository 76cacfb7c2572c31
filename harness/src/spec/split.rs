//! Splits an input that holds several tests.

use std::ops::Range;

use super::read::read;
use super::syntax::{Item, Kind, Line, Syntax};

/// The tests of one input, from which a whole input with only some of them can be made.
pub struct Tests<'a> {
    input: &'a [u8],
    pub ranges: Vec<Range<usize>>,
    /// The input starts with the number of tests.
    pub is_counted: bool,
}

/// The spec must be one `repeat`, after its own count or before a last line such as `0 0`.
pub fn split<'a>(syntax: &Syntax, input: &'a [u8]) -> Option<Tests<'a>> {
    let is_counted = match &syntax.lines[..] {
        [Line::Items(first), Line::Repeat(repeat)] => {
            let [Item { kind: Kind::Number(number), .. }] = &first[..] else { return None };
            let mut is_only_a_count = repeat.count.as_ref()?.low == super::expression::Expression::Name(number.name?);
            // In a matrix of n rows and n columns, a row is not a test.
            Line::walk(&repeat.body, &mut |line| {
                is_only_a_count &= line.counts().iter().all(|count| count.counter() != number.name)
            });
            is_only_a_count.then_some(true)?
        }
        [Line::Repeat(repeat)] | [Line::Repeat(repeat), Line::Items(_)] if repeat.count.is_none() => false,
        _ => return None,
    };
    let ranges = read(syntax, input).ok()?.turns;
    (!ranges.is_empty()).then_some(Tests { input, ranges, is_counted })
}

impl Tests<'_> {
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// The lines of one test, counted from 0, without any blank lines before them.
    pub fn text(&self, index: usize) -> &[u8] {
        let text = &self.input[self.ranges[index].clone()];
        let blank = text.split_inclusive(|&byte| byte == b'\n').take_while(|line| matches!(*line, b"\n" | b"\r\n"));
        &text[blank.map(<[u8]>::len).sum::<usize>()..]
    }

    /// A whole input with only these tests.
    pub fn only(&self, indexes: &[usize]) -> Vec<u8> {
        let mut input = if self.is_counted { format!("{}\n", indexes.len()).into_bytes() } else { Vec::new() };
        for (position, &index) in indexes.iter().enumerate() {
            // A blank line between tests may be part of the format. After the count, it is so only if the first test has one.
            let is_first = position == 0 && self.text(0).len() == self.ranges[0].len();
            input.extend(if is_first { self.text(index) } else { &self.input[self.ranges[index].clone()] });
            input.extend((input.last() != Some(&b'\n')).then_some(b'\n'));
        }
        let ending = &self.input[self.ranges[self.count() - 1].end..];
        input.extend(if ending.trim_ascii().is_empty() { &[] } else { ending });
        input
    }
}
