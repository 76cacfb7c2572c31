//! Turns untrusted bytes into text that is safe in a terminal, XML and HTML.

use std::fmt::Write;
use std::path::Path;

/// Controls, and characters that hide, or that reorder or break the text round them.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// One line of text: every invisible character and invalid byte is drawn as an escape.
pub fn line(bytes: impl AsRef<[u8]>) -> String {
    escaped(bytes.as_ref(), is_invisible)
}

/// A title. As [`line`], but the spaces and joiners that people set text with stay as they are.
pub fn prose(text: &str) -> String {
    escaped(text.as_bytes(), |c| is_invisible(c) && !"\u{a0}\u{ad}\u{200c}\u{200d}\u{202f}\u{2060}".contains(c))
}

fn escaped(bytes: &[u8], is_drawn: fn(char) -> bool) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                ' '..='~' => text.push(c),
                '\t' | '\r' | '\n' => text.extend(c.escape_default()),
                _ if c.is_ascii() => _ = write!(text, "\\x{:02x}", u32::from(c)),
                _ if is_drawn(c) => text.extend(c.escape_unicode()),
                _ => text.push(c),
            }
        }
        for byte in chunk.invalid() {
            _ = write!(text, "\\x{byte:02x}");
        }
    }
    text
}

/// A message of several lines: as [`line`], but line ends stay and tabs become spaces.
pub fn block(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n').map(|text| {
        let pieces = text.trim_ascii_end().split(|&byte| byte == b'\t');
        pieces.map(line).collect::<Vec<_>>().join("    ")
    });
    lines.skip_while(String::is_empty).collect::<Vec<_>>().join("\n")
}

pub fn path(path: impl AsRef<Path>) -> String {
    line(path.as_ref().as_os_str().as_encoded_bytes())
}

/// One word of a command that the user can paste into a shell.
pub fn shell_word(word: &str) -> String {
    let plain = |c: char| c.is_alphanumeric() || "-_./+=:,@".contains(c);
    if !word.is_empty() && word.chars().all(plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_and_invalid_bytes_are_drawn() {
        assert_eq!(line(b"\x1b[31m\xff\0\r\t"), r"\x1b[31m\xff\x00\r\t");
        assert_eq!(line("卡片\u{202e}\u{9b}"), r"卡片\u{202e}\u{9b}");
        assert_eq!(prose("Top\u{a0}scores\u{202e}\x1b"), "Top\u{a0}scores\\u{202e}\\x1b");
        assert_eq!(block("\na\r\n\tb\x07\n\n"), "a\n    b\\x07");
    }

    #[test]
    fn shell_words_are_quoted_only_when_needed() {
        assert_eq!(["a/b.rs", "it's here", ""].map(shell_word), ["a/b.rs", r"'it'\''s here'", "''"]);
    }
}
