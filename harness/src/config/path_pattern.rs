//! A glob over paths that can also capture, and be filled with, the names of a contest and a puzzle.

use std::ops::RangeInclusive;

const MOST_ALTERNATIVES: usize = 1000;
const LONGEST: usize = 1000;

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Character(char),
    /// `?`, or `[a-z]`, or with `is_negated` `[!a-z]`.
    Class {
        ranges: Vec<RangeInclusive<char>>,
        is_negated: bool,
    },
    Star,
    /// `**/`: any number of folders.
    Folders,
    Puzzle,
    Contest,
}

/// What `{contest}` and `{puzzle}` stand for. Each is empty until it is known.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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
    /// One for each choice among its `{a,b}`.
    alternatives: Vec<Vec<Part>>,
}

impl PathPattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > LONGEST {
            return Err(format!("it is longer than the limit of {LONGEST} bytes"));
        }
        let text = text.replace('\\', "/");
        let tidy = Vec::from_iter(
            text.split('/').enumerate().filter(|&(at, name)| name != "." && (at == 0 || !name.is_empty())),
        );
        let tidy = Vec::from_iter(tidy.into_iter().map(|(_, name)| name)).join("/");
        Ok(Self { alternatives: alternatives(&tidy)?, text })
    }

    /// The length of all its alternatives together.
    pub fn full_length(&self) -> usize {
        self.alternatives.iter().map(|parts| 1 + parts.len()).sum()
    }

    /// A pattern's text that matches just this path.
    pub fn escape(path: &str) -> String {
        path.chars().map(|c| if "*?[{}".contains(c) { format!("[{c}]") } else { c.to_string() }).collect()
    }

    fn always_has(&self, part: &Part) -> bool {
        self.alternatives.iter().all(|parts| parts.contains(part))
    }

    pub fn has_puzzle(&self) -> bool {
        self.always_has(&Part::Puzzle)
    }

    pub fn has_contest(&self) -> bool {
        self.always_has(&Part::Contest)
    }

    /// Whether it has any text of its own besides the slashes.
    pub fn has_fixed_text(&self) -> bool {
        self.alternatives.iter().flatten().any(|part| matches!(part, Part::Character(c) if *c != '/'))
    }

    /// The folders that everything it matches is in, with a slash at the end.
    pub fn fixed_start(&self) -> String {
        let first = &self.alternatives[0];
        let shared = (0..)
            .zip(first)
            .take_while(|&(at, part)| self.alternatives.iter().all(|parts| parts.get(at) == Some(part)));
        let start = String::from_iter(
            shared.map_while(|(_, part)| if let Part::Character(c) = part { Some(*c) } else { None }),
        );
        start[..start.rfind('/').map_or(0, |slash| slash + 1)].to_owned()
    }

    pub fn captures<'a>(&self, path: &'a str) -> Option<Names<'a>> {
        self.alternatives.iter().find_map(|parts| captures(parts, path, Names::default()))
    }

    /// A path for each alternative that can be filled. `star` stands for a `*` in the last name.
    pub fn filled(&self, names: Names, star: Option<&str>) -> Vec<String> {
        let fill = |parts: &Vec<Part>| {
            let last_slash = parts.iter().rposition(|part| *part == Part::Character('/'));
            let text = |(at, part): (usize, &Part)| match part {
                Part::Character(c) => Some(c.to_string()),
                Part::Puzzle => Some(names.puzzle.to_owned()),
                Part::Contest => (!names.contest.is_empty()).then(|| names.contest.to_owned()),
                Part::Folders => star.map(|_| String::new()),
                Part::Star if last_slash < Some(at) => star.map(str::to_owned),
                Part::Star | Part::Class { .. } => None,
            };
            parts.iter().enumerate().map(text).collect()
        };
        self.alternatives.iter().filter_map(fill).collect()
    }

    /// Whether names are all that it takes to fill it.
    pub fn is_definite(&self) -> bool {
        self.filled(Names { contest: "c", puzzle: "p" }, None).len() == self.alternatives.len()
    }
}

fn alternatives(mut text: &str) -> Result<Vec<Vec<Part>>, String> {
    let mut all = vec![Vec::new()];
    while let Some(first) = text.chars().next() {
        let (choices, length) = match first {
            '*' if text.starts_with("**/") => (vec![vec![Part::Folders]], 3),
            '*' if text == "**" => (vec![vec![Part::Folders, Part::Star]], 2),
            '*' => (vec![vec![Part::Star]], text.len() - text.trim_start_matches('*').len()),
            '?' => (vec![vec![Part::Class { ranges: Vec::new(), is_negated: true }]], 1),
            '[' => class(text).map(|(part, length)| (vec![vec![part]], length))?,
            '{' => braces(text)?,
            _ => (vec![vec![Part::Character(first)]], first.len_utf8()),
        };
        if all.len() * choices.len() > MOST_ALTERNATIVES {
            return Err(format!("it has more than {MOST_ALTERNATIVES} alternatives"));
        }
        if let [only] = &choices[..] {
            all.iter_mut().for_each(|parts| parts.extend_from_slice(only));
        } else {
            all =
                all.iter().flat_map(|start| choices.iter().map(move |choice| [&start[..], choice].concat())).collect();
        }
        text = &text[length..];
    }
    Ok(all)
}

/// The class at the start of `text`, and its length.
fn class(text: &str) -> Result<(Part, usize), String> {
    let end = text.char_indices().skip(2).find(|(_, c)| *c == ']').ok_or("a `[` is not closed; `[[]` matches one")?.0;
    let is_negated = text[1..].starts_with(['!', '^']);
    let members = Vec::from_iter(text[1 + usize::from(is_negated)..end].chars());
    let (mut ranges, mut rest) = (Vec::new(), &members[..]);
    while let Some((&first, after)) = rest.split_first() {
        let (last, after) = if let ['-', last, after @ ..] = after { (*last, after) } else { (first, after) };
        ranges.push(first..=last);
        rest = after;
    }
    Ok(match members[..] {
        [only] if !is_negated => (Part::Character(only), end + 1),
        _ => (Part::Class { ranges, is_negated }, end + 1),
    })
}

/// What the braces at the start of `text` can stand for, and their length.
fn braces(text: &str) -> Result<(Vec<Vec<Part>>, usize), String> {
    let (mut depth, mut cuts) = (0, Vec::new());
    for (at, c) in text.char_indices() {
        depth += i32::from(c == '{') - i32::from(c == '}');
        if at == 0 || depth == 0 || depth == 1 && c == ',' {
            cuts.push(at);
        }
        if depth > 0 {
            continue;
        }
        let choices = match &text[..=at] {
            "{puzzle}" => vec![vec![Part::Puzzle]],
            "{contest}" => vec![vec![Part::Contest]],
            other if cuts.len() == 2 => {
                return Err(format!("unknown placeholder `{other}`; there are {{puzzle}} and {{contest}}"));
            }
            _ => cuts
                .windows(2)
                .map(|cut| alternatives(&text[cut[0] + 1..cut[1]]))
                .collect::<Result<Vec<_>, _>>()?
                .concat(),
        };
        return Ok((choices, at + 1));
    }
    Err("a `{` is not closed; `[{]` matches one".to_owned())
}

/// A placeholder takes as much as it can. One that comes twice stands for the same text.
fn captures<'a>(parts: &[Part], path: &'a str, known: Names<'a>) -> Option<Names<'a>> {
    let Some((part, rest)) = parts.split_first() else { return path.is_empty().then_some(known) };
    let name_length = || path.find('/').unwrap_or(path.len());
    let cuts = |most: usize| (0..=most).rev().filter(|&at| path.is_char_boundary(at)).map(|at| path.split_at(at));
    match part {
        Part::Character(c) => captures(rest, path.strip_prefix(*c)?, known),
        Part::Class { ranges, is_negated } => {
            let is_member = |c: char| c != '/' && ranges.iter().any(|range| range.contains(&c)) != *is_negated;
            captures(rest, path.strip_prefix(is_member)?, known)
        }
        Part::Star => cuts(name_length()).find_map(|(_, after)| captures(rest, after, known)),
        Part::Folders => {
            let mut ends = cuts(path.len()).filter(|(taken, _)| taken.is_empty() || taken.ends_with('/'));
            ends.find_map(|(_, after)| captures(rest, after, known))
        }
        Part::Puzzle if !known.puzzle.is_empty() => captures(rest, path.strip_prefix(known.puzzle)?, known),
        Part::Contest if !known.contest.is_empty() => captures(rest, path.strip_prefix(known.contest)?, known),
        Part::Puzzle => {
            let mut names = cuts(name_length()).filter(|(puzzle, _)| !puzzle.is_empty());
            names.find_map(|(puzzle, after)| captures(rest, after, Names { puzzle, ..known }))
        }
        Part::Contest => {
            let mut names = cuts(path.len()).filter(|(contest, _)| !contest.is_empty() && !contest.ends_with('/'));
            names.find_map(|(contest, after)| captures(rest, after, Names { contest, ..known }))
        }
    }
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
    fn mistakes_are_refused() {
        assert!(["{problem}/a", "{puzzle", "[a"].iter().all(|text| PathPattern::parse(text).is_err()));
    }
}
