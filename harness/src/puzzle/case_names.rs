//! A puzzle's own way of naming its cases' files.

use serde::Deserialize;

use crate::text::{Glob, Mode, Token};

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Patterns")]
pub struct CaseNames {
    pub input: NamePattern,
    pub answer: NamePattern,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table such as { input = \"*.q\", answer = \"*.r\" }")]
struct Patterns {
    input: String,
    answer: String,
}

impl TryFrom<Patterns> for CaseNames {
    type Error = String;

    fn try_from(patterns: Patterns) -> Result<Self, String> {
        Self::new(&patterns.input, &patterns.answer)
    }
}

impl CaseNames {
    pub fn new(input: &str, answer: &str) -> Result<Self, String> {
        if input.eq_ignore_ascii_case(answer) {
            return Err("the patterns for the input and for the answer must differ".to_owned());
        }
        Ok(Self { input: NamePattern::new(input)?, answer: NamePattern::new(answer)? })
    }
}

/// The text before and after a case's name. The pattern applies in every folder, and in any letter case.
#[derive(Clone, Debug, PartialEq)]
pub struct NamePattern {
    before: String,
    after: String,
    glob: Glob,
}

impl NamePattern {
    fn new(text: &str) -> Result<Self, String> {
        let text = text.replace('\\', "/");
        let stays_inside = text.split('/').all(|part| !part.is_empty() && !part.starts_with('.'));
        match text.split_once('*') {
            Some((before, after)) if stays_inside && !after.contains('*') && !text.contains(['?', '[', '{']) => {
                let tokens = text.chars().map(|c| if c == '*' { Token::CaptureName } else { Token::Character(c) });
                let glob = Glob::new(&Vec::from_iter([Token::Folders].into_iter().chain(tokens)), Mode::IgnoreCase);
                Ok(Self { before: before.to_owned(), after: after.to_owned(), glob })
            }
            _ => Err(format!("`{text}` must be a path among the cases with one `*` for the case's name, such as *.q")),
        }
    }

    /// If two patterns match a file, the longer one wins.
    pub fn length(&self) -> usize {
        self.before.len() + self.after.len()
    }

    /// The case that a file of this name belongs to.
    pub fn case_of(&self, file: &str) -> Option<String> {
        let name = self.glob.captures(file)?.pop()?;
        Some([&file[..name.start - self.before.len()], &file[name]].concat())
    }

    pub fn file_of(&self, case: &str) -> String {
        let (folder, name) = case.split_at(case.rfind('/').map_or(0, |slash| slash + 1));
        [folder, &self.before, name, &self.after].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_applies_in_every_folder() {
        for (pattern, file, case) in [
            ("*.q", "big/1.q", "big/1"),
            ("q_*", "big/q_1", "big/1"),
            ("asked/*.txt", "big/asked/1.txt", "big/1"),
            ("*/q", "big/1/q", "big/1"),
        ] {
            let pattern = NamePattern::new(pattern).unwrap();
            assert_eq!((pattern.case_of(file).as_deref(), pattern.file_of(case).as_str()), (Some(case), file));
            assert_eq!(pattern.case_of("big/other"), None);
        }
        assert!(["q", "*.*", "../*", "/*.q"].iter().all(|text| NamePattern::new(text).is_err()));
    }
}
