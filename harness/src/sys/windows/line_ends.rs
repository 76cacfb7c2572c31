//! Undoes what runtimes on Windows do to printed text: they put a CR before each line feed.

use memchr::memchr_iter;

#[derive(Default)]
pub struct LineEnds {
    /// The last piece ended in a CR, whose meaning depends on what follows.
    holds_return: bool,
}

impl LineEnds {
    pub fn push(&mut self, piece: &[u8], text: &mut Vec<u8>) {
        let Some(&first) = piece.first() else { return };
        if std::mem::take(&mut self.holds_return) && first != b'\n' {
            text.push(b'\r');
        }
        let mut copied = 0;
        for at in memchr_iter(b'\r', piece).filter(|&at| matches!(piece.get(at + 1), None | Some(b'\n'))) {
            text.extend_from_slice(&piece[copied..at]);
            copied = at + 1;
        }
        text.extend_from_slice(&piece[copied..]);
        self.holds_return = piece.ends_with(b"\r");
    }

    pub fn finish(&mut self, text: &mut Vec<u8>) {
        text.extend(std::mem::take(&mut self.holds_return).then_some(b'\r'));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_return_before_a_line_feed_goes_however_the_stream_is_cut() {
        for size in 1..8 {
            let (mut ends, mut text) = (LineEnds::default(), Vec::new());
            b"a\r\n\r\r\nb\rc\n\r\r".chunks(size).for_each(|piece| ends.push(piece, &mut text));
            ends.finish(&mut text);
            assert_eq!(text, b"a\n\r\nb\rc\n\r\r");
        }
    }
}
