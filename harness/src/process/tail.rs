//! The end of a stream of any length.

use memchr::memmem;

use crate::text::{escape, show_size};

/// Enough to hold the start of a long stack trace.
pub const KEPT: usize = 64 << 10;

const LINES_SHOWN: usize = 10;
const LONGEST_LINE: usize = 300;
const HALF_LINE: usize = LONGEST_LINE / 2;

#[derive(Debug)]
pub struct Tail {
    bytes: Vec<u8>,
    total: u64,
    kept: usize,
}

impl Default for Tail {
    fn default() -> Self {
        Self::keeping(KEPT)
    }
}

impl Tail {
    pub fn keeping(kept: usize) -> Self {
        Self { bytes: Vec::new(), total: 0, kept }
    }

    /// A copy without the last `length` bytes.
    pub fn before_last(&self, length: usize) -> Self {
        let bytes = self.bytes[..self.bytes.len() - length].to_vec();
        Self { bytes, total: self.total - length as u64, kept: self.kept }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        if bytes.len() > self.kept {
            self.bytes.clear();
        }
        self.bytes.extend_from_slice(&bytes[bytes.len().saturating_sub(self.kept)..]);
        if self.bytes.len() > 2 * self.kept {
            self.bytes.drain(..self.bytes.len() - self.kept);
        }
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The last lines, as text. An earlier line that has one of `markers` is shown too, with the next.
    pub fn show(&self, markers: &[String]) -> Option<String> {
        let lines: Vec<_> =
            self.bytes.trim_ascii_end().split(|&byte| byte == b'\n').skip_while(|line| line.is_empty()).collect();
        let (earlier, last) = lines.split_at(lines.len().saturating_sub(LINES_SHOWN));
        let clip = |line: &&[u8]| match line.len().checked_sub(LONGEST_LINE) {
            Some(cut @ 1..) => escape::block(&line[..HALF_LINE]) + "…" + &escape::block(&line[cut + HALF_LINE..]),
            _ => escape::block(line),
        };
        let is_marked = |line: &&[u8]| markers.iter().any(|marker| memmem::find(line, marker.as_bytes()).is_some());
        let marked = earlier.iter().rposition(is_marked).unwrap_or(earlier.len());
        let mut shown: Vec<_> = earlier[marked..].iter().take(2).map(clip).collect();
        if earlier.len() > shown.len() || self.total > self.bytes.len() as u64 {
            shown.push(format!("… the end of {}:", show_size(self.total)));
        }
        shown.extend(last.iter().map(clip));
        (!shown.is_empty()).then(|| shown.join("\n"))
    }
}
