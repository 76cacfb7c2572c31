//! A position in a stream, with a little of what came before it and after it.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memrchr};

use super::token::{count_token_ends, is_space};

/// How many bytes are kept before the position, as context for a diff.
const HISTORY: usize = 4 << 10;

/// Most outputs are tiny, so the buffer grows only on demand.
const FIRST_SIZE: usize = 2 << 10;
const FULL_SIZE: usize = 128 << 10;

pub struct Cursor<'a> {
    source: &'a mut dyn Read,
    buffer: Vec<u8>,
    position: usize,
    filled: usize,
    exhausted: bool,
    dropped: u64,
    line: u64,
    /// The number of tokens in the dropped part of the buffer's first line. `None` if tokens are not counted.
    dropped_tokens: Option<u64>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a mut dyn Read) -> Self {
        let buffer = vec![0; FIRST_SIZE];
        Self { source, buffer, position: 0, filled: 0, exhausted: false, dropped: 0, line: 1, dropped_tokens: None }
    }

    pub fn counting_tokens(source: &'a mut dyn Read) -> Self {
        Self { dropped_tokens: Some(0), ..Self::new(source) }
    }

    pub fn ahead(&self) -> &[u8] {
        &self.buffer[self.position..self.filled]
    }

    /// The bytes before the position, and whether they reach back to the start.
    pub fn behind(&self) -> (&[u8], bool) {
        let start = self.position.saturating_sub(HISTORY);
        (&self.buffer[start..self.position], start == 0 && self.dropped == 0)
    }

    pub fn advance(&mut self, length: usize) {
        self.line += count_lines(&self.ahead()[..length]);
        self.position += length;
    }

    /// Advances both cursors over bytes that are the same in each, so that the lines are counted only once.
    pub fn advance_with(&mut self, other: &mut Cursor, length: usize) {
        let lines = count_lines(&self.ahead()[..length]);
        (self.line, other.line) = (self.line + lines, other.line + lines);
        (self.position, other.position) = (self.position + length, other.position + length);
    }

    /// Reads until the stream ends or `enough` is true for the bytes ahead, which must happen before the buffer fills.
    pub fn read_until(&mut self, enough: impl Fn(&[u8]) -> bool) -> io::Result<()> {
        while !self.exhausted && !enough(self.ahead()) {
            if self.filled == self.buffer.len() {
                self.make_room();
            }
            let length = self.source.read(&mut self.buffer[self.filled..])?;
            self.filled += length;
            self.exhausted = length == 0;
        }
        Ok(())
    }

    fn make_room(&mut self) {
        if self.buffer.len() < FULL_SIZE {
            return self.buffer.resize(self.buffer.len() * 4, 0);
        }
        let cut = self.position - HISTORY;
        self.dropped_tokens = self.tokens_ended_in_line(cut);
        self.dropped += cut as u64;
        self.buffer.copy_within(cut..self.filled, 0);
        self.position -= cut;
        self.filled -= cut;
    }

    pub fn peek(&mut self) -> io::Result<Option<u8>> {
        self.read_until(|ahead| !ahead.is_empty())?;
        Ok(self.ahead().first().copied())
    }

    pub fn skip_while(&mut self, skip: impl Fn(u8) -> bool) -> io::Result<()> {
        while self.peek()?.is_some_and(&skip) {
            self.advance(self.ahead().iter().take_while(|&&byte| skip(byte)).count());
        }
        Ok(())
    }

    pub fn skip_line(&mut self) -> io::Result<()> {
        while self.peek()?.is_some() {
            let end = memchr(b'\n', self.ahead());
            self.advance(end.map_or(self.ahead().len(), |end| end + 1));
            if end.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// The position, in bytes from the start of the stream.
    pub fn offset(&self) -> u64 {
        self.dropped + self.position as u64
    }

    /// The line number, from 1.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The number, from 1 in its line, of the token at or after the position.
    pub fn token_number(&self) -> u64 {
        1 + self.tokens_ended_in_line(self.position).unwrap_or(0)
    }

    fn tokens_ended_in_line(&self, at: usize) -> Option<u64> {
        let dropped = self.dropped_tokens?;
        let (earlier, start) = memrchr(b'\n', &self.buffer[..at]).map_or((dropped, 0), |line_end| (0, line_end + 1));
        Some(earlier + count_token_ends(&self.buffer[start..self.filled.min(at + 1)]))
    }

    /// Reads to the end, and returns the number of lines up to the last that is not blank.
    pub fn finish(&mut self) -> io::Result<u64> {
        while self.peek()?.is_some() {
            self.advance(self.ahead().len());
        }
        let (behind, from_start) = self.behind();
        let blank_end = behind.iter().rev().take_while(|&&byte| is_space(byte));
        let all_blank = from_start && blank_end.clone().count() == behind.len();
        Ok(if all_blank { 0 } else { self.line() - blank_end.filter(|&&byte| byte == b'\n').count() as u64 })
    }
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr_iter(b'\n', bytes).count() as u64
}
