//! A glob over paths that can also capture, and be filled with, the names of a contest and a puzzle.

use std::collections::HashSet;

use super::file_glob::{self, Step};
use crate::text::{Glob, Mode, Token, glob};

const MAX_ALTERNATIVES: usize = 1000;
const MAX_LENGTH: usize = 1000;

const PUZZLE: Token = Token::CaptureName;
const CONTEST: Token = Token::CapturePath;

/// What `{contest}` and `{puzzle}` stand for. Each is empty until it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Names<'a> {
    pub contest: &'a str,
    pub puzzle: &'a str,
}

impl<'a> Names<'a> {
    pub fn of(puzzle: &'a str) -> Self {
        let (contest, puzzle) = puzzle.rsplit_once('/').unwrap_or(("", puzzle));
        Self { contest, puzzle }
    }

    pub fn joined(self) -> String {
        if self.contest.is_empty() { self.puzzle.to_owned() } else { format!("{}/{}", self.contest, self.puzzle) }
    }
}

#[derive(Clone, Debug)]
pub struct PathPattern {
    pub text: String,
    /// The pattern with each `{a,b}` written out.
    alternatives: Vec<Vec<Token>>,
    /// One glob for each alternative.
    globs: Vec<Glob>,
}

impl PathPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_LENGTH {
            return Err(format!("it is longer than the limit of {MAX_LENGTH} bytes"));
        }
        let text = text.replace('\\', "/");
        let names = text.split('/').enumerate().filter(|&(at, name)| name != "." && (at == 0 || !name.is_empty()));
        let tidy = Vec::from_iter(names.map(|(_, name)| name)).join("/");
        let tokens = glob::tokenize(&tidy, &[("{puzzle}", PUZZLE), ("{contest}", CONTEST)])?;
        let (alternatives, _) = expand(&mut tokens.into_iter())?;
        let globs = alternatives.iter().map(|tokens| Glob::new(tokens, Mode::WithinNames)).collect();
        Ok(Self { text, alternatives, globs })
    }

    /// The length of all its alternatives together.
    pub fn full_length(&self) -> usize {
        self.alternatives.iter().map(|tokens| 1 + tokens.len()).sum()
    }

    /// The text of a pattern that matches only this path.
    pub fn escape(path: &str) -> String {
        path.chars().map(|c| if "*?[{}".contains(c) { format!("[{c}]") } else { c.to_string() }).collect()
    }

    fn always_has(&self, token: &Token) -> bool {
        self.alternatives.iter().all(|tokens| tokens.contains(token))
    }

    pub fn has_puzzle(&self) -> bool {
        self.always_has(&PUZZLE)
    }

    pub fn has_contest(&self) -> bool {
        self.always_has(&CONTEST)
    }

    /// Whether it has any text of its own besides the slashes.
    pub fn has_fixed_text(&self) -> bool {
        self.alternatives.iter().flatten().any(|token| matches!(token, Token::Character(c) if *c != '/'))
    }

    /// The folders that everything it matches is in, with a slash at the end.
    pub fn fixed_start(&self) -> String {
        let first = &self.alternatives[0];
        let shared = (0..)
            .zip(first)
            .take_while(|&(at, token)| self.alternatives.iter().all(|tokens| tokens.get(at) == Some(token)));
        let start = String::from_iter(shared.map_while(|(_, token)| token.character()));
        start[..start.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
    }

    pub fn captures<'a>(&self, path: &'a str) -> Option<Names<'a>> {
        self.alternatives
            .iter()
            .zip(&self.globs)
            .find_map(|(tokens, glob)| captures(tokens, glob, path, Names::default()))
    }

    /// A path for each alternative that can be filled. `star` stands for a `*` in the last name.
    pub fn filled(&self, names: Names, star: Option<&str>) -> Vec<String> {
        let fill = |tokens: &Vec<Token>| {
            let last_slash = tokens.iter().rposition(|token| *token == Token::Character('/'));
            let text = |(at, token): (usize, &Token)| match *token {
                Token::Character(c) => Some(c.to_string()),
                PUZZLE => Some(names.puzzle.to_owned()),
                CONTEST => (!names.contest.is_empty()).then(|| names.contest.to_owned()),
                Token::Folders => star.map(|_| String::new()),
                Token::Star if last_slash < Some(at) => star.map(str::to_owned),
                _ => None,
            };
            tokens.iter().enumerate().map(text).collect()
        };
        self.alternatives.iter().filter_map(fill).collect()
    }

    /// The one path that it matches, if it has no wildcard, placeholder or braces.
    pub fn plain_path(&self) -> Option<String> {
        let [only] = &self.alternatives[..] else { return None };
        only.iter().map(Token::character).collect()
    }

    /// For each alternative, the way from the root to the files that it matches in this contest.
    pub fn steps(&self, contest: &str) -> Vec<Vec<Step>> {
        let fill = |token: &Token| match *token {
            CONTEST => contest.chars().map(Token::Character).collect(),
            _ => vec![token.clone()],
        };
        self.alternatives.iter().map(|tokens| file_glob::steps(&Vec::from_iter(tokens.iter().flat_map(fill)))).collect()
    }

    /// Whether it has placeholders and braces only, and no wildcards.
    pub fn is_definite(&self) -> bool {
        self.filled(Names { contest: "c", puzzle: "p" }, None).len() == self.alternatives.len()
    }
}

/// Writes out the braces, up to the end of the current choice. Also returns whether a comma ended it.
fn expand(tokens: &mut impl Iterator<Item = Token>) -> Result<(Vec<Vec<Token>>, bool), String> {
    let mut all = vec![Vec::new()];
    while let Some(token) = tokens.next() {
        match token {
            Token::Comma | Token::CloseBrace => return Ok((all, token == Token::Comma)),
            Token::OpenBrace => {
                let (mut choices, mut has_more) = (Vec::new(), true);
                while has_more {
                    let (choice, ends_in_comma) = expand(tokens)?;
                    choices.extend(choice);
                    has_more = ends_in_comma;
                    if all.len() * choices.len() > MAX_ALTERNATIVES {
                        return Err(format!("it has more than {MAX_ALTERNATIVES} alternatives"));
                    }
                }
                all = all.iter().flat_map(|start| choices.iter().map(move |end| [&start[..], end].concat())).collect();
            }
            _ => all.iter_mut().for_each(|tokens| tokens.push(token.clone())),
        }
    }
    Ok((all, false))
}

/// A placeholder that comes twice must stand for the same text, which a regular expression cannot require. So if its
/// captures differ, each of their prefixes is tried in its place, longest first.
fn captures<'a>(tokens: &[Token], glob: &Glob, path: &'a str, known: Names<'a>) -> Option<Names<'a>> {
    let ranges = glob.captures(path)?;
    let mut names = known;
    for placeholder in [CONTEST, PUZZLE] {
        let with = |text| match placeholder {
            PUZZLE => Names { puzzle: text, ..names },
            _ => Names { contest: text, ..names },
        };
        let found = tokens.iter().filter(|token| [CONTEST, PUZZLE].contains(token)).zip(&ranges);
        let texts = found.filter(|(token, _)| **token == placeholder).map(|(_, range)| &path[range.clone()]);
        let texts: HashSet<_> = texts.collect();
        if texts.len() > 1 {
            let prefixes = texts.iter().flat_map(|text| (1..=text.len()).filter_map(|end| text.get(..end)));
            let repeated = prefixes.filter(|text| !text.ends_with('/') && path.matches(text).nth(1).is_some());
            let mut by_length = Vec::from_iter(repeated.map(|text| (text.len(), text)));
            by_length.sort_unstable();
            by_length.dedup();
            return by_length.iter().rev().find_map(|&(_, text)| {
                let fill = |token: &Token| match *token == placeholder {
                    true => text.chars().map(Token::Character).collect(),
                    false => vec![token.clone()],
                };
                let tokens = Vec::from_iter(tokens.iter().flat_map(fill));
                captures(&tokens, &Glob::new(&tokens, Mode::WithinNames), path, with(text))
            });
        }
        names = texts.iter().next().map_or(names, |text| with(text));
    }
    Some(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn name_by(pattern: &str, path: &str) -> Option<String> {
        PathPattern::parse(pattern).unwrap().captures(path).map(Names::joined)
    }

    #[test]
    fn a_puzzle_is_one_name_and_a_contest_may_be_several() {
        for (pattern, path, name) in [
            ("{contest}/src/bin/{puzzle}.rs", "atcoder/abc300/src/bin/a.rs", Some("atcoder/abc300/a")),
            ("{contest}/src/bin/{puzzle}.rs", "src/bin/a.rs", None),
            ("./{puzzle}/*.{cpp,py}", "卡片/main.py", Some("卡片")),
            ("{puzzle}/*", "a/b/main.py", None),
            ("{puzzle}/**/*.c", "a/main.c", Some("a")),
            ("{puzzle}/**", "a/b/c/main.c", Some("a")),
            ("{contest}/{puzzle}/{puzzle}*.cpp", "1/a/a_2.cpp", Some("1/a")),
            ("{contest}/{puzzle}/{puzzle}*.cpp", "1/a/gen.cpp", None),
            ("{contest}_{puzzle}.[b-d]?", "abc_300_a.cc", Some("abc_300/a")),
            ("{puzzle}/{main,{puzzle}}.[!c]", "a/a.d", Some("a")),
            ("{puzzle}_{puzzle}.c", "a_b_a_b.c", Some("a_b")),
            ("{puzzle}*/{puzzle}_*.c", "卡片游戏/卡片_x_y.c", Some("卡片")),
            ("{contest}/{puzzle}/{contest}{puzzle}.c", "12/ab/12ab.c", Some("12/ab")),
        ] {
            assert_eq!(name_by(pattern, path).as_deref(), name, "{pattern} on {path}");
        }
    }

    #[test]
    fn an_escaped_path_matches_itself_alone() {
        let pattern = PathPattern::escape("a[1]*/{x}");
        assert!(name_by(&pattern, "a[1]*/{x}").is_some() && name_by(&pattern, "a[1]b/{x}").is_none());
    }

    #[test]
    fn hostile_patterns_end() {
        for start in ["*a", "{puzzle}", "{contest}{puzzle}*"] {
            assert_eq!(name_by(&(start.repeat(20) + "b"), &"a".repeat(100)), None);
        }
        assert_eq!(name_by("{puzzle}*a*a*a*a*a*/{puzzle}", &format!("{0}/{0}b", "a".repeat(100))), None);
    }

    #[test]
    fn mistakes_are_refused() {
        assert!(
            ["{problem}/a", "{puzzle", "[a", &"{a,b}".repeat(10)].iter().all(|text| PathPattern::parse(text).is_err())
        );
    }
}
