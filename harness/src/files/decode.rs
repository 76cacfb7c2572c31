//! Reading files as people save them: with a byte-order mark, as UTF-16, or with CRLF.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr_iter};
use serde::Deserialize;

use crate::error::{Error, IoContext, Result};
use crate::sys;
use crate::text::{MIB, show_size};

/// How a case's files are decoded before use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Hash)]
#[serde(rename_all = "lowercase")]
pub enum Decoding {
    #[default]
    Text,
    Raw,
}

/// Opens a regular file, and also returns its size.
pub fn open_regular(path: &Path) -> Result<(File, u64)> {
    let file = sys::open_without_waiting(path).map_err(|source| match path.read_link() {
        Ok(target) if source.kind() == io::ErrorKind::NotFound => {
            Error::invalid(path, format!("it is a link to {}, which does not exist", target.display()))
        }
        _ => Error::File { action: "read", path: path.to_owned(), source },
    })?;
    let status = file.metadata().file("read", path)?;
    if status.is_file() { Ok((file, status.len())) } else { Err(Error::invalid(path, "it is not a regular file")) }
}

/// A stream of the decoded file, and the file's size on disk.
pub fn open_decoded(path: &Path, decoding: Decoding) -> Result<(Box<dyn Read>, u64)> {
    let (file, size) = open_regular(path)?;
    Ok((decoded(file, decoding), size))
}

/// Text is UTF-16 only if its byte-order mark says so. The mark is dropped, and CRLF becomes LF.
pub fn decoded<'a>(source: impl Read + 'a, decoding: Decoding) -> Box<dyn Read + 'a> {
    if decoding == Decoding::Raw {
        return Box::new(source);
    }
    // The inner buffer saves the system call that would read only the mark.
    let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(BufReader::new(source));
    Box::new(LineFeeds { source: BufReader::new(text) })
}

/// Reads a file that a program wrote in the same way as its stdout: on Windows, CRLF in text becomes LF.
pub fn as_printed(file: File, is_text: bool) -> Box<dyn Read> {
    if cfg!(windows) && is_text { Box::new(LineFeeds { source: BufReader::new(file) }) } else { Box::new(file) }
}

/// The whole of a file that the judge parses, which may have at most `limit` bytes.
pub fn read_bytes(path: &Path, decoding: Decoding, limit: u64) -> Result<Vec<u8>> {
    let (mut stream, size) = open_decoded(path, decoding)?;
    if size > limit {
        let cause = format!("it is {}; the limit for such a file is {}", show_size(size), show_size(limit));
        return Err(Error::invalid(path, cause));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    stream.read_to_end(&mut bytes).file("read", path)?;
    Ok(bytes)
}

/// The text of a source, for guessing what the program does. Bytes that are not UTF-8 are replaced.
pub fn read_source(path: &Path) -> Result<String> {
    Ok(String::from_utf8_lossy(&read_bytes(path, Decoding::Text, MIB)?).into_owned())
}

pub fn read_string(path: &Path, limit: u64) -> Result<String> {
    String::from_utf8(read_bytes(path, Decoding::Text, limit)?).map_err(|error| {
        let line = 1 + memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
        Error::invalid(path, format!("line {line} is not UTF-8 text; save the file as UTF-8"))
    })
}

/// Turns each CRLF into LF. Any other CR is data.
struct LineFeeds<R> {
    source: BufReader<R>,
}

impl<R: Read> Read for LineFeeds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        let (mut kept, mut next) = (0, 0);
        while let Some(offset) = memchr(b'\r', &buffer[next..length]) {
            buffer.copy_within(next..next + offset, kept);
            kept += offset;
            next += offset + 1;
            let before_line_feed = if next < length {
                let found = buffer[next] == b'\n';
                next += usize::from(found);
                found
            } else {
                let found = self.source.fill_buf()?.starts_with(b"\n");
                self.source.consume(found.into());
                found
            };
            buffer[kept] = if before_line_feed { b'\n' } else { b'\r' };
            kept += 1;
        }
        if kept < next {
            buffer.copy_within(next..length, kept);
        }
        Ok(kept + length - next)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn decoded(bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        super::decoded(bytes, Decoding::Text).read_to_end(&mut text).unwrap();
        text
    }

    fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(unit).collect()
    }

    #[test]
    fn every_saved_form_gives_the_same_text() {
        // Shifting a long text puts a line end and a surrogate pair on every buffer's edge.
        for shift in 0..12 {
            let clean = " ".repeat(shift) + &"卡 😀 \n\n".repeat(3000) + "end ";
            let windows = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
            for form in [utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes), windows.into()] {
                assert_eq!(decoded(&form), clean.as_bytes());
            }
        }
    }

    #[test]
    fn a_byte_order_mark_alone_is_an_empty_text() {
        for mark in [&b"\xef\xbb\xbf"[..], b"\xff\xfe", b"\xfe\xff"] {
            assert_eq!(decoded(mark), b"");
        }
    }

    #[test]
    fn nothing_else_is_changed() {
        for bytes in [&b""[..], b"1", b"a\rb", b"\r", b" a\rb\n", b"A\0B\0", b"\0\x01\x02\xff", b"caf\xe9\n"] {
            assert_eq!(decoded(bytes), bytes);
        }
    }
}
