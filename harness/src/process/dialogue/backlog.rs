//! Output of one side that has not yet been written to the other.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

/// A backlog keeps anything more in a file.
const MOST_IN_MEMORY: usize = 256 << 10;

pub struct Backlog<'a> {
    scratch: &'a Path,
    front: VecDeque<u8>,
    overflow: Option<Overflow>,
}

struct Overflow {
    file: File,
    taken: u64,
    written: u64,
}

impl<'a> Backlog<'a> {
    pub fn new(scratch: &'a Path) -> Self {
        Self { scratch, front: VecDeque::new(), overflow: None }
    }

    pub fn len(&self) -> u64 {
        self.front.len() as u64 + self.overflow.as_ref().map_or(0, |overflow| overflow.written - overflow.taken)
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.overflow.is_none() && self.front.len() + bytes.len() > MOST_IN_MEMORY {
            self.overflow = Some(Overflow { file: tempfile::tempfile_in(self.scratch)?, taken: 0, written: 0 });
        }
        let Some(Overflow { file, written, .. }) = &mut self.overflow else { return self.front.write_all(bytes) };
        file.seek(SeekFrom::Start(*written))?;
        *written += bytes.len() as u64;
        file.write_all(bytes)
    }

    /// Some of the oldest bytes.
    pub fn oldest(&mut self) -> io::Result<&[u8]> {
        if self.front.is_empty()
            && let Some(Overflow { file, taken, written }) = &mut self.overflow
        {
            file.seek(SeekFrom::Start(*taken))?;
            *taken += io::copy(&mut file.take(MOST_IN_MEMORY as u64), &mut self.front)?;
            if taken == written {
                self.overflow = None;
            }
        }
        Ok(self.front.as_slices().0)
    }

    pub fn consume(&mut self, length: usize) {
        self.front.drain(..length);
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.scratch);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bytes_keep_their_order_through_the_file() {
        let scratch = tempfile::tempdir().unwrap();
        let mut backlog = Backlog::new(scratch.path());
        let said: Vec<u8> = (0..3_000_000u32).map(|number| (number % 251) as u8).collect();
        let mut heard = Vec::new();
        let mut hear = |backlog: &mut Backlog| {
            let oldest = backlog.oldest().unwrap();
            let length = oldest.len().min(20_000);
            heard.extend_from_slice(&oldest[..length]);
            backlog.consume(length);
        };
        for piece in said.chunks(50_000) {
            backlog.push(piece).unwrap();
            hear(&mut backlog);
        }
        assert!(backlog.len() > 4 * MOST_IN_MEMORY as u64 && backlog.front.len() <= MOST_IN_MEMORY);
        while !backlog.is_empty() {
            hear(&mut backlog);
        }
        assert!(heard == said);
    }
}
