//! Reading files as people save them: any byte-order mark, UTF-16, any line ends.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE};
use memchr::{memchr, memchr_iter};

use crate::model::comparison::Decoding;
use crate::model::error::{Context, Error, Result};
use crate::model::units::show_size;
use crate::sys;

/// Opens a regular file, and tells its size.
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
pub fn open(path: &Path, decoding: Decoding) -> Result<(Box<dyn Read>, u64)> {
    let (file, size) = open_regular(path)?;
    Ok((decoded(file, decoding).file("read", path)?, size))
}

pub fn decoded<'a>(source: impl Read + 'a, decoding: Decoding) -> io::Result<Box<dyn Read + 'a>> {
    match decoding {
        Decoding::Raw => Ok(Box::new(source)),
        Decoding::Text => Ok(Box::new(decode(source)?)),
    }
}

/// A file that a program wrote, as its output would be read: on Windows, text has CRLF for a line feed.
pub fn as_printed(file: File, is_text: bool) -> Box<dyn Read> {
    if cfg!(windows) && is_text {
        Box::new(LineFeeds { source: Box::new(BufReader::new(file)), lone_cr_ends_lines: false })
    } else {
        Box::new(file)
    }
}

/// The whole of a file that the judge parses, which may have at most `limit` bytes.
pub fn read_bytes(path: &Path, decoding: Decoding, limit: u64) -> Result<Vec<u8>> {
    let (mut stream, size) = open(path, decoding)?;
    if size > limit {
        return Err(Error::invalid(
            path,
            format!("it is {}; the limit for such a file is {}", show_size(size), show_size(limit)),
        ));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    stream.read_to_end(&mut bytes).file("read", path)?;
    Ok(bytes)
}

pub fn read_string(path: &Path, limit: u64) -> Result<String> {
    String::from_utf8(read_bytes(path, Decoding::Text, limit)?).map_err(|error| {
        let line = 1 + memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count();
        Error::invalid(path, format!("line {line} is not UTF-8 or UTF-16 text; save the file as UTF-8"))
    })
}

fn undecodable(cause: &str) -> io::Error {
    io::Error::new(
        io::ErrorKind::InvalidData,
        format!("{cause}; save it as UTF-8, or set input = \"raw\" for a binary case"),
    )
}

fn decode<'a>(source: impl Read + 'a) -> io::Result<LineFeeds<'a>> {
    let mut source = BufReader::new(source);
    let (encoding, mark_length) = sniff(source.fill_buf()?)?;
    source.consume(mark_length);
    let mut source: Box<dyn BufRead + 'a> = if encoding == UTF_8 {
        Box::new(source)
    } else {
        Box::new(BufReader::new(Utf16 { source, decoder: Some(encoding.new_decoder_without_bom_handling()) }))
    };
    // Among line feeds a lone CR is data; where there are none, it is the line end.
    let start = source.fill_buf()?;
    let lone_cr_ends_lines = memchr(b'\n', start).is_none();
    Ok(LineFeeds { source, lone_cr_ends_lines })
}

/// The encoding that a file's first bytes show, and the length of its byte-order mark.
fn sniff(start: &[u8]) -> io::Result<(&'static Encoding, usize)> {
    if start.starts_with(b"\xff\xfe\0\0") || start.starts_with(b"\0\0\xfe\xff") {
        return Err(undecodable("it is UTF-32"));
    }
    if let Some(marked) = Encoding::for_bom(start) {
        return Ok(marked);
    }
    if memchr(0, start).is_none() || start.len() % 2 == 1 {
        return Ok((UTF_8, 0));
    }
    let is_text = |unit: u16| matches!(unit, 0x20..0x7f | 0x09 | 0x0a | 0x0d);
    let mut suspect = false;
    for (encoding, unit) in [(UTF_16LE, u16::from_le_bytes as fn([u8; 2]) -> u16), (UTF_16BE, u16::from_be_bytes)] {
        let units = || start.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
        if units().all(is_text) {
            return Ok((encoding, 0));
        }
        suspect |= units().any(|unit| unit == 0x0a) && units().all(|unit| unit > 0x7f || is_text(unit));
    }
    if suspect { Err(undecodable("it could be UTF-16 with no byte-order mark, or binary")) } else { Ok((UTF_8, 0)) }
}

struct Utf16<R> {
    source: R,
    /// Gone once the end has been decoded.
    decoder: Option<Decoder>,
}

impl<R: BufRead> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.source.fill_buf()?;
            let last = bytes.is_empty();
            let (outcome, read, written) = decoder.decode_to_utf8_without_replacement(bytes, buffer, last);
            self.source.consume(read);
            if let DecoderResult::Malformed(..) = outcome {
                return Err(undecodable("it starts as UTF-16 but does not go on so"));
            }
            if last {
                self.decoder = None;
            }
            if written > 0 {
                return Ok(written);
            }
        }
        Ok(0)
    }
}

struct LineFeeds<'a> {
    source: Box<dyn BufRead + 'a>,
    lone_cr_ends_lines: bool,
}

impl Read for LineFeeds<'_> {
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
            buffer[kept] = if before_line_feed || self.lone_cr_ends_lines { b'\n' } else { b'\r' };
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

    fn decoded(bytes: &[u8]) -> io::Result<Vec<u8>> {
        let mut text = Vec::new();
        decode(io::Cursor::new(bytes.to_vec()))?.read_to_end(&mut text).map(|_| text)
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
            let mac = clean.replace('\n', "\r");
            for form in
                [utf16(&windows, u16::to_le_bytes), utf16(&windows, u16::to_be_bytes), windows.into(), mac.into()]
            {
                assert_eq!(decoded(&form).unwrap(), clean.as_bytes());
            }
        }
        assert_eq!(decoded(&utf16("1 2\r\n", u16::to_le_bytes)).unwrap(), b"1 2\n");
    }

    #[test]
    fn nothing_else_is_changed() {
        for bytes in [&b""[..], b" a\rb\n", b"\0\x01\x02\xff", b"caf\xe9\n"] {
            assert_eq!(decoded(bytes).unwrap(), bytes);
        }
    }

    #[test]
    fn ambiguous_files_are_refused_with_the_cause() {
        let cause = |bytes: &[u8]| decoded(bytes).unwrap_err().to_string();
        assert!(cause(&utf16("卡片 1\n", u16::to_le_bytes)).contains("no byte-order mark"));
        assert!(cause(b"\xff\xfe1\0\n").contains("does not go on"));
        assert!(cause(b"\xff\xfe\0\x001\0\0\0").contains("UTF-32"));
    }
}
