//! Searches a text for a phrase. A message that a program only copied from that text is not evidence of how it failed.

use memchr::memmem;

/// The letters and digits of some texts, so that no spacing, quoting or letter case hides a phrase.
pub struct SearchableText(Vec<u8>);

impl SearchableText {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let letters = texts.into_iter().flatten().filter(|byte| byte.is_ascii_alphanumeric());
        Self(letters.map(u8::to_ascii_lowercase).collect())
    }

    pub fn has(&self, phrase: &str) -> bool {
        memmem::find(&self.0, &Self::of([phrase.as_bytes()]).0).is_some()
    }
}
