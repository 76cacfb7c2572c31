//! Turns untrusted bytes into text that is safe in a terminal, XML and HTML.

use std::fmt::Write;
use std::path::Path;

use super::shell;

/// Control characters, and characters that are hidden, or that reorder or break the text around them.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{a0}' | '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202f}')
        || matches!(c, '\u{2060}'..='\u{2069}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

/// The ASCII character that this one is easily taken for, as in text that was pasted from a web page.
/// Full-width commas, colons and brackets are not among them, since they are ordinary in Chinese text.
pub fn look_alike(c: char) -> Option<char> {
    match c {
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => Some(' '),
        '\u{2212}' => Some('-'),
        '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ' | '＃' | '＊' | '＋' | '－' | '．' => {
            char::from_u32(u32::from(c) - 0xfee0)
        }
        _ => None,
    }
}

/// Escapes one line of a case or an output like [`line`], and also each [`look_alike`].
pub fn data(bytes: impl AsRef<[u8]>) -> String {
    escaped(bytes.as_ref(), |c| is_invisible(c) || look_alike(c).is_some())
}

/// Escapes one line of text. Every invisible character and invalid byte becomes an escape sequence.
pub fn line(bytes: impl AsRef<[u8]>) -> String {
    escaped(bytes.as_ref(), is_invisible)
}

/// Escapes a title like [`line`], but keeps the special spaces and joiners of normal typography.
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

/// Escapes a message of several lines like [`line`], but keeps line ends and turns tabs into spaces.
pub fn block(bytes: impl AsRef<[u8]>) -> String {
    let lines = bytes.as_ref().trim_ascii_end().split(|&byte| byte == b'\n').map(|text| {
        let pieces = text.trim_ascii_end().split(|&byte| byte == b'\t');
        pieces.map(line).collect::<Vec<_>>().join("    ")
    });
    lines.skip_while(String::is_empty).collect::<Vec<_>>().join("\n")
}

/// Escapes a path, with `/` as the separator on every system so that reports agree. Windows accepts that form too.
pub fn path(path: impl AsRef<Path>) -> String {
    path_bytes(path.as_ref().as_os_str().as_encoded_bytes())
}

/// Escapes a part of a path like [`path`].
pub fn path_bytes(bytes: &[u8]) -> String {
    if cfg!(windows) {
        line(Vec::from_iter(bytes.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte })))
    } else {
        line(bytes)
    }
}

/// A path in a message that is escaped later as a whole.
pub fn display(path: &Path) -> String {
    if cfg!(windows) { path.to_string_lossy().replace('\\', "/") } else { path.to_string_lossy().into_owned() }
}

/// Rewrites the path `given` in a program's message to the form that [`path`] uses.
pub fn normalize_path(message: &str, given: &Path) -> String {
    if !cfg!(windows) {
        return message.to_owned();
    }
    let ours = path(given);
    message.replace(&line(given.as_os_str().as_encoded_bytes()), &ours).replace(&ours.replace('/', "\\"), &ours)
}

/// One word of a command that the user can paste into a shell.
pub fn shell_word(word: &str) -> String {
    if cfg!(windows) { shell::for_powershell(word) } else { shell::for_unix(word) }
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
}
