//! The few lines around a difference, each cut to a readable length.

use std::io;

use memchr::{memchr_iter, memrchr};

use super::cursor::Cursor;
use super::token::is_space;
use crate::text::escape;

pub const LINES_BEFORE: usize = 2;

/// More lines are kept than are shown, so that the diff can align them.
const LINES_AFTER: usize = 24;
const LOOKAHEAD: usize = 16 << 10;

/// How much of a long line is kept on each side of the point of interest.
const REACH: usize = 100;

#[derive(Default)]
pub struct ExcerptLine {
    /// The text, including its line feed if it has one.
    pub bytes: Vec<u8>,
    cut_start: bool,
    cut_end: bool,
}

impl ExcerptLine {
    /// The part of `whole` around `at`, and the offset of `at` in that part.
    fn around(whole: &[u8], at: usize) -> (Self, usize) {
        let start = if whole.len() <= 2 * REACH { 0 } else { char_start(whole, at.saturating_sub(REACH)) };
        let end = char_start(whole, whole.len().min(start + 2 * REACH));
        (Self { bytes: whole[start..end].to_vec(), cut_start: start > 0, cut_end: end < whole.len() }, at - start)
    }

    fn from_start(whole: &[u8]) -> Self {
        Self::around(whole, 0).0
    }

    pub fn ellipses(&self) -> (&'static str, &'static str) {
        (if self.cut_start { "…" } else { "" }, if self.cut_end { "…" } else { "" })
    }
}

/// The start of the UTF-8 character that `at` is in.
pub fn char_start(bytes: &[u8], at: usize) -> usize {
    let is_start = |at: &usize| bytes.get(*at).is_none_or(|byte| byte & 0xc0 != 0x80);
    (at.saturating_sub(3)..=at).rev().find(is_start).unwrap_or(at)
}

pub struct Excerpt {
    /// The number of the line with the difference.
    pub line: u64,
    /// The lines before the difference, nearest first.
    pub before: Vec<ExcerptLine>,
    /// The line with the difference, and the lines after it. Empty if the stream has no such line.
    pub lines: Vec<ExcerptLine>,
    /// The byte offset of the difference in its line.
    pub at: usize,
}

impl Excerpt {
    pub fn pair(answer: &mut Cursor, output: &mut Cursor) -> io::Result<(Self, Self)> {
        answer.read_until(|ahead| ahead.len() >= LOOKAHEAD)?;
        output.read_until(|ahead| ahead.len() >= LOOKAHEAD)?;
        Ok((Self::take(answer, is_mid_line(output)), Self::take(output, is_mid_line(answer))))
    }

    /// A stream that has ended shows its last line if the other stream is in the middle of a line. It shows nothing if
    /// the other stream has started a new line.
    fn take(cursor: &Cursor, other_is_mid_line: bool) -> Self {
        let (behind, from_start) = cursor.behind();
        let ahead = &cursor.ahead()[..cursor.ahead().len().min(LOOKAHEAD)];
        let mut text = [behind, ahead].concat();
        let (mut at, mut line) = (behind.len(), cursor.line());
        if ahead.is_empty() && other_is_mid_line {
            at = text.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1);
            line -= memchr_iter(b'\n', &text[at..]).count() as u64;
        } else if ahead.is_empty() && is_mid_line(cursor) {
            text.push(b'\n');
            (at, line) = (at + 1, line + 1);
        }

        let start = memrchr(b'\n', &text[..at]).map_or(0, |line_end| line_end + 1);
        let earlier = text[..start].split_inclusive(|&byte| byte == b'\n').skip(usize::from(!from_start));
        let before =
            earlier.collect::<Vec<_>>().into_iter().rev().take(LINES_BEFORE).map(ExcerptLine::from_start).collect();
        let mut later = text[start..].split_inclusive(|&byte| byte == b'\n');
        let Some((current, at)) = later.next().map(|whole| ExcerptLine::around(whole, at - start)) else {
            return Self { line, before, lines: Vec::new(), at: 0 };
        };
        let whole = later.filter(|line| line.ends_with(b"\n") || line.len() > 2 * REACH || ahead.len() < LOOKAHEAD);
        let lines = [current].into_iter().chain(whole.take(LINES_AFTER).map(ExcerptLine::from_start)).collect();
        Self { line, before, lines, at }
    }

    pub fn current(&self) -> Option<&ExcerptLine> {
        self.lines.first()
    }

    pub fn is_cut(&self) -> bool {
        self.current().is_some_and(|line| line.cut_start || line.cut_end)
    }

    pub fn current_text(&self) -> String {
        self.current().map_or_else(String::new, |line| {
            let (start, end) = line.ellipses();
            format!("{start}{}{end}", escape::data(line.bytes.strip_suffix(b"\n").unwrap_or(&line.bytes)))
        })
    }
}

fn is_mid_line(cursor: &Cursor) -> bool {
    cursor.behind().0.iter().rev().take_while(|&&byte| byte != b'\n').any(|&byte| !is_space(byte))
}
