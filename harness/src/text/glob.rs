//! Globs. Each is translated to a regular expression, which `regex-lite` matches in linear time.

use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use regex_lite::Regex;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Character(char),
    /// `[a-z]` or `[!a-z]`. `?` is a negated class with no ranges.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
    Star,
    /// `**/`: any number of folders.
    Folders,
    OpenBrace,
    Comma,
    CloseBrace,
    /// Captures as much of one name as it can.
    CaptureName,
    /// Captures as much as it can, slashes included.
    CapturePath,
}

impl Token {
    pub fn character(&self) -> Option<char> {
        if let Self::Character(c) = self { Some(*c) } else { None }
    }
}

/// If there are `placeholders`, such as `{puzzle}`, any other braces must have a comma.
pub fn tokenize(text: &str, placeholders: &[(&str, Token)]) -> Result<Vec<Token>, String> {
    // For each open brace: where it starts, and whether it has a comma so far.
    let mut braces = Vec::new();
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let starts_name = matches!(tokens.last(), None | Some(Token::Character('/') | Token::OpenBrace | Token::Comma));
        let (token, length) = match first {
            '*' if starts_name && rest.starts_with("**/") => (Token::Folders, 3),
            '*' if starts_name && (rest == "**" || rest.starts_with("**,") || rest.starts_with("**}")) => {
                tokens.push(Token::Folders);
                (Token::Star, 2)
            }
            '*' => (Token::Star, rest.len() - rest.trim_start_matches('*').len()),
            '?' => (Token::Class { ranges: Vec::new(), is_negated: true }, 1),
            '[' => class(rest).ok_or("a `[` is not closed; `[[]` matches one")?,
            '{' => match placeholders.iter().find(|(name, _)| rest.starts_with(name)) {
                Some((name, token)) => (token.clone(), name.len()),
                None => {
                    braces.push((at, false));
                    (Token::OpenBrace, 1)
                }
            },
            ',' if !braces.is_empty() => {
                braces.last_mut().expect("a brace is open").1 = true;
                (Token::Comma, 1)
            }
            '}' => match braces.pop() {
                Some((start, false)) if !placeholders.is_empty() => {
                    let known = Vec::from_iter(placeholders.iter().map(|(name, _)| *name)).join(" and ");
                    return Err(format!("unknown placeholder `{}`; there are {known}", &text[start..=at]));
                }
                Some(_) => (Token::CloseBrace, 1),
                None => (Token::Character('}'), 1),
            },
            _ => (Token::Character(first), first.len_utf8()),
        };
        tokens.push(token);
        at += length;
    }
    if braces.is_empty() { Ok(tokens) } else { Err("a `{` is not closed; `[{]` matches one".to_owned()) }
}

/// The class at the start of `text`, and its length. Its first member may be `]`.
fn class(text: &str) -> Option<(Token, usize)> {
    let is_negated = text[1..].starts_with(['!', '^']);
    let start = 1 + usize::from(is_negated);
    let (mut ranges, mut rest) = (Vec::new(), &text[start..]);
    while ranges.is_empty() || !rest.starts_with(']') {
        // A named class, such as `[:digit:]`.
        if let Some((name, after)) = rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) {
            let members = Regex::new(&format!("[[:{name}:]]")).ok()?;
            ranges.extend(('\0'..='\x7f').filter(|c| members.is_match(&c.to_string())).map(|c| c..=c));
            rest = after;
            continue;
        }
        let (first, last, length) = match Vec::from_iter(rest.chars().take(3))[..] {
            [first, '-', last] if last != ']' => (first, last, first.len_utf8() + 1 + last.len_utf8()),
            [only, ..] => (only, only, only.len_utf8()),
            [] => return None,
        };
        ranges.push(first..=last);
        rest = &rest[length..];
    }
    let token = match &ranges[..] {
        [only] if !is_negated && only.start() == only.end() => Token::Character(*only.start()),
        _ => Token::Class { ranges, is_negated },
    };
    Some((token, text.len() - rest.len() + 1))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// `*`, `?` and classes also match `/`.
    AcrossNames,
    WithinNames,
    /// Within names, and ASCII letters match in either case.
    IgnoreCase,
}

#[derive(Clone, Debug)]
pub struct Glob {
    /// The text that every match starts with. Most of a long list of paths is ruled out by it, and never compiled.
    prefix: String,
    expression: String,
    /// `None` if the expression is refused, as for `[z-a]`. The glob then matches nothing.
    regex: OnceLock<Option<Regex>>,
}

impl PartialEq for Glob {
    fn eq(&self, other: &Self) -> bool {
        self.expression == other.expression
    }
}

impl Glob {
    pub fn new(tokens: &[Token], mode: Mode) -> Self {
        let (flags, prefix) = match mode {
            Mode::IgnoreCase => ("si", String::new()),
            _ => ("s", tokens.iter().map_while(Token::character).collect()),
        };
        let body = String::from_iter(tokens.iter().map(|token| translate(token, mode)));
        Self { prefix, expression: format!("^(?{flags}:{body})$"), regex: OnceLock::new() }
    }

    fn regex_for(&self, path: &str) -> Option<&Regex> {
        path.starts_with(&self.prefix).then(|| self.regex.get_or_init(|| Regex::new(&self.expression).ok()))?.as_ref()
    }

    /// Where each capturing token matched, if the glob matches the whole path.
    pub fn captures(&self, path: &str) -> Option<Vec<Range<usize>>> {
        Some(self.regex_for(path)?.captures(path)?.iter().skip(1).flatten().map(|found| found.range()).collect())
    }
}

fn translate(token: &Token, mode: Mode) -> String {
    let escape = |c: char| regex_lite::escape(c.encode_utf8(&mut [0; 4]));
    let is_within_names = mode != Mode::AcrossNames;
    let fixed = match token {
        Token::Character(c) => return escape(*c),
        Token::Class { ranges, .. } if ranges.is_empty() && !is_within_names => ".",
        Token::Class { ranges, is_negated } => {
            // Within names, each range is cut in two around `/`, which lies between `.` and `0`.
            let below_slash = if is_within_names { '.' } else { '/' };
            let ends = ranges.iter().map(|range| (*range.start(), *range.end()));
            let halves = ends.flat_map(|(first, last)| [(first, last.min(below_slash)), (first.max('0'), last)]);
            let halves = halves.filter(|(first, last)| first <= last);
            let members = String::from_iter(halves.map(|(first, last)| escape(first) + "-" + &escape(last)));
            return match (is_negated, is_within_names) {
                (false, _) => format!("[{members}]"),
                (true, false) => format!("[^{members}]"),
                (true, true) => format!("[^/{members}]"),
            };
        }
        Token::Star if is_within_names => "[^/]*",
        Token::Star => ".*",
        Token::Folders => "(?:.*/)?",
        Token::OpenBrace => "(?:",
        Token::Comma => "|",
        Token::CloseBrace => ")",
        Token::CaptureName => "([^/]+)",
        Token::CapturePath => "(.*[^/])",
    };
    fixed.to_owned()
}

/// A name or a glob. It always matches its own text, even if that is not a valid glob.
pub struct Pattern {
    names: HashSet<String>,
    glob: Option<Glob>,
}

impl Pattern {
    /// `*` also matches `/`.
    pub fn new(text: &str) -> Self {
        Self::build(text, Mode::AcrossNames)
    }

    /// `*` stays within one name, as in problem packages.
    pub fn within_names(text: &str) -> Self {
        Self::build(text, Mode::WithinNames)
    }

    fn build(text: &str, mode: Mode) -> Self {
        let text = text.trim_end_matches('/');
        let is_plain = |text: &str| !text.contains(['*', '?', '[', '{', '}']);
        // Package readers list thousands of cases as `{a,b,c}`, for which a set is much faster.
        let list = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).filter(|list| is_plain(list));
        let names = list.iter().flat_map(|list| list.split(',')).chain([text]).map(str::to_owned).collect();
        let tokens = if list.is_some() || is_plain(text) { None } else { tokenize(text, &[]).ok() };
        Self { names, glob: tokens.map(|tokens| Glob::new(&tokens, mode)) }
    }

    pub fn matches(&self, name: &str) -> bool {
        self.names.contains(name)
            || self.glob.as_ref().and_then(|glob| glob.regex_for(name)).is_some_and(|regex| regex.is_match(name))
    }

    /// Whether it matches the name, or a folder that the name is in.
    pub fn covers(&self, name: &str) -> bool {
        self.matches(name) || name.match_indices('/').any(|(at, _)| self.matches(&name[..at]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_covers_folders_and_only_some_wildcards_match_a_slash() {
        assert!(Pattern::new("large").covers("large/03") && !Pattern::new("large").covers("larger/03"));
        for text in ["*3", "large?03", "large[!a]03", "large[+-9]03"] {
            assert!(Pattern::new(text).covers("large/03") && !Pattern::within_names(text).covers("large/03"), "{text}");
        }
    }

    #[test]
    fn each_kind_of_wildcard_matches() {
        for (text, matching, other) in [
            ("**/a", "x/y/a", "xa"),
            ("x/**/a", "x/a", "xa"),
            ("{x/**,y}", "x/y/a", "y/a"),
            ("卡?", "卡片", "卡片片"),
            ("[a-z][!a][一-龥]", "bb卡", "ba卡"),
            ("[[:digit:]x][![:alpha:]]", "x7", "7x"),
            ("[[][]-][!]]", "[-a", "[-]"),
            ("a{,b,{c,d}e}", "a", "ac"),
            ("{a,,b}", "", "a,"),
            ("a.(b)+*", "a.(b)+\n", "ax(b)+"),
            ("a[1]", "a[1]", "a2"),
            ("[a{", "[a{", "a"),
            ("[z-a]", "[z-a]", "b"),
            ("!a*", "!ab", "b"),
        ] {
            let pattern = Pattern::within_names(text);
            assert!(pattern.matches(matching) && !pattern.matches(other), "{text}");
        }
    }

    #[test]
    fn braces_may_hold_thousands_of_alternatives() {
        let names = Vec::from_iter((0..5000).map(|number| format!("tests/{number}")));
        let list = Pattern::within_names(&format!("{{{}}}", names.join(",")));
        assert!(names.iter().all(|name| list.covers(name)) && !list.covers("tests/5000"));
        assert!(Pattern::within_names(&format!("{{{}}}.*", names.join(","))).matches("tests/4999.in"));
    }

    #[test]
    fn hostile_patterns_end() {
        for text in ["*a".repeat(50), "{a,a}".repeat(100), "**/".repeat(50), "{".repeat(9999) + &"}".repeat(9999)] {
            let pattern = Pattern::new(&(text + "b"));
            assert!(!pattern.matches(&"a".repeat(200)) && !pattern.matches(&"a/".repeat(100)));
        }
    }
}
