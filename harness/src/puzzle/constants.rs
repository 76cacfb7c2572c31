//! A package's `{{name}}` constants.

use std::collections::BTreeMap;

use memchr::memmem;

/// The longest name of a constant, in bytes, including its `.variant`.
pub const LONGEST_NAME: usize = 200;

/// Values by name, without the braces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    /// The text with each constant replaced by its value, or `None` if the result has more than `limit` bytes.
    /// Constants inside a value are not replaced.
    pub fn fill(&self, mut text: &[u8], limit: u64) -> Option<Vec<u8>> {
        let mut filled = Vec::new();
        while !self.0.is_empty()
            && let Some(start) = memmem::find(text, b"{{")
        {
            let (value, length) = self.at(&text[start..]).unwrap_or(("{", 1));
            filled.extend_from_slice(&text[..start]);
            filled.extend_from_slice(value.as_bytes());
            text = &text[start + length..];
            if filled.len() as u64 > limit {
                return None;
            }
        }
        filled.extend_from_slice(text);
        (filled.len() as u64 <= limit).then_some(filled)
    }

    /// The value of the constant that `text` starts with, and the length of its `{{name}}`.
    fn at(&self, text: &[u8]) -> Option<(&str, usize)> {
        let end = memmem::find(&text[..text.len().min(LONGEST_NAME + 4)], b"}}")?;
        Some((self.0.get(str::from_utf8(&text[2..end]).ok()?)?, end + 2))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_constant_is_filled_in_once_and_within_the_limit() {
        let constants = Constants([("a", "{{b}}"), ("b", "7")].map(|(name, value)| (name.into(), value.into())).into());
        assert_eq!(constants.fill(b"{{{b}}} {{a}} {{c}} {{", 99).unwrap(), b"{7} {{b}} {{c}} {{");
        assert_eq!(constants.fill(b"{{a}}{{a}}", 9), None);
    }
}
