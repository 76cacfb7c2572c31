//! Ordering, matching and suggesting names.

use std::cmp::Ordering;
use std::ffi::OsStr;
use std::path::Path;

use super::escape;

/// Orders runs of digits by their value, so that `2` comes before `10`.
pub fn natural_order(left: &str, right: &str) -> Ordering {
    let (mut a, mut b) = (left.as_bytes(), right.as_bytes());
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        let order = if x.is_ascii_digit() && y.is_ascii_digit() {
            let (x, y) = (take_number(&mut a), take_number(&mut b));
            x.len().cmp(&y.len()).then(x.cmp(y))
        } else {
            (a, b) = (&a[1..], &b[1..]);
            x.cmp(y)
        };
        if order.is_ne() {
            return order;
        }
    }
    a.len().cmp(&b.len()).then_with(|| left.cmp(right))
}

/// The leading digits, without their leading zeros.
fn take_number<'a>(text: &mut &'a [u8]) -> &'a [u8] {
    let (mut start, mut end) = (0, 0);
    while end < text.len() && text[end].is_ascii_digit() {
        start += usize::from(start == end && text[end] == b'0');
        end += 1;
    }
    let number = &text[start..end];
    *text = &text[end..];
    number
}

/// `bfs` for `bfs.rs`.
pub fn without_ending(name: &str) -> &str {
    name.rsplit_once('.').filter(|(_, ending)| !ending.contains('/')).map_or(name, |(stem, _)| stem)
}

/// Whether a name can end at this byte: not between two letters, and not between two digits.
pub fn is_word_boundary(text: &str, at: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(at) else { return false };
    let is_inside = |is_alike: fn(char) -> bool| before.ends_with(is_alike) && after.starts_with(is_alike);
    !is_inside(char::is_alphabetic) && !is_inside(char::is_numeric)
}

/// Whether the Kattis format allows this file name. A judge must ignore other files.
pub fn is_kattis_name(name: &OsStr) -> bool {
    let name = name.as_encoded_bytes();
    !name.starts_with(b"-") && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte))
}

/// A few of the names, and how many more there are.
pub fn some_of(names: impl ExactSizeIterator<Item = String>) -> String {
    const NAMED: usize = 5;
    let more = names.len().saturating_sub(NAMED);
    let named = Vec::from_iter(names.take(NAMED)).join(", ");
    if more > 0 { format!("{named} and {} more", super::units::grouped(more)) } else { named }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    ranked(name, candidates).first().filter(|(likeness, _)| *likeness >= 0.8).map(|(_, candidate)| *candidate)
}

/// The three most similar candidates, for an error message.
pub fn nearest_few<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    ranked(name, candidates).iter().take(3).map(|(_, candidate)| *candidate).collect::<Vec<_>>().join(", ")
}

fn ranked<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<(f64, &'a str)> {
    let name: String = name.to_lowercase().chars().take(200).collect();
    let likeness = |candidate: &'a str| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate);
    let mut ranked: Vec<_> = candidates.into_iter().map(likeness).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    ranked.dedup_by_key(|(_, candidate)| *candidate);
    ranked
}

/// The file name in a command's first word, without `.exe` on Windows.
pub fn program_name(word: &str) -> &str {
    let name = word.rsplit(std::path::is_separator).next().unwrap_or(word);
    match name.rsplit_once('.') {
        Some((stem, ending)) if cfg!(windows) && ending.eq_ignore_ascii_case("exe") => stem,
        _ => name,
    }
}

/// Why the name cannot be used for a file on Windows. Always `None` on other systems.
pub fn fault_on_windows(name: &str) -> Option<&'static str> {
    cfg!(windows).then(|| windows_fault(name)).flatten()
}

fn windows_fault(name: &str) -> Option<&'static str> {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.chars().count() == 1 && "123456789¹²³".contains(number));
    if name.contains(['<', '>', ':', '"', '|', '?', '*']) {
        Some("Windows allows none of < > : \" | ? * in a file's name")
    } else if name.ends_with(['.', ' ']) {
        Some("Windows drops a dot or a space at the end of a file's name")
    } else if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str()) {
        Some("Windows reserves that name for a device")
    } else {
        None
    }
}

pub fn folder_name(path: &Path) -> String {
    escape::path(path.file_name().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value() {
        let mut names = ["b", "10", "a10", "2", "02", "a2", "a", "99999999999999999999999", "0"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["0", "02", "2", "10", "99999999999999999999999", "a", "a2", "a10", "b"]);
    }

    #[test]
    fn only_a_close_name_is_suggested() {
        assert_eq!(nearest("time_limt", ["memory_limit", "time_limit"]), Some("time_limit"));
        assert_eq!(nearest("zebra", ["memory_limit", "time_limit"]), None);
    }

    #[test]
    fn names_that_windows_would_misread_are_known() {
        for name in ["C:x", "a.in:b", ".. ", "a.", "nul", "Aux.in", "com1.tar.gz", "what?"] {
            assert!(windows_fault(name).is_some(), "{name}");
        }
        assert_eq!(["1.in", "console", "com10", "com", "卡 片.out"].map(windows_fault), [None; 5]);
    }
}
