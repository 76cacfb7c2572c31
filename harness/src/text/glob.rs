//! Matching names with globs.

use globset::{GlobBuilder, GlobSet};

/// A name or a glob. It covers what it matches and everything in a folder that it matches.
pub struct Pattern {
    text: String,
    glob: Option<GlobSet>,
}

impl Pattern {
    /// `*` also matches `/`.
    pub fn new(text: &str) -> Self {
        Self::build(text, false)
    }

    /// `*` stays within one name, as in problem packages.
    pub fn within_names(text: &str) -> Self {
        Self::build(text, true)
    }

    fn build(text: &str, literal_separator: bool) -> Self {
        let text = text.trim_end_matches('/');
        let compile =
            || GlobBuilder::new(text).literal_separator(literal_separator).empty_alternates(true).build().ok();
        let glob = text.contains(['*', '?', '[', '{']).then(compile).flatten();
        Self { text: text.to_owned(), glob: glob.and_then(|glob| GlobSet::new([glob]).ok()) }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.text == name || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }

    pub fn covers(&self, name: &str) -> bool {
        self.matches(name) || name.match_indices('/').any(|(at, _)| self.matches(&name[..at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_folders_and_literal_brackets() {
        assert!(Pattern::new("large").covers("large/03"));
        assert!(!Pattern::new("large").covers("larger/03"));
        assert!(Pattern::new("a[1]").covers("a[1]"));
        assert!(Pattern::new("*3").covers("large/03"));
        assert!(!Pattern::within_names("*3").covers("large/03"));
    }
}
