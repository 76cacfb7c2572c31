//! Writes a short `exclude` list, by finding what the excluded sources have in common.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use std::sync::LazyLock;

use crate::config::{Languages, PathPattern};
use crate::project::survey::names::{split, stem};

/// A pattern also hides the sources that are added later, so it must replace at least this many paths.
const LEAST_REPLACED: usize = 3;

/// Patterns that match every source of `unwanted`, and none of `wanted`.
pub fn shortest(unwanted: &BTreeSet<String>, wanted: &[&str]) -> Vec<String> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for source in unwanted {
        let patterns =
            by_folder(source).map(|pattern| (pattern, false)).chain(by_name(source).map(|pattern| (pattern, true)));
        patterns.for_each(|pattern| groups.entry(pattern).or_default().push(source));
    }
    let mut groups = Vec::from_iter(groups.into_iter().filter(|(_, sources)| sources.len() >= LEAST_REPLACED));
    // Of two patterns for the same sources, the longer one hides less.
    groups.sort_by_key(|((pattern, _), sources)| (Reverse(sources.len()), Reverse(pattern.len())));

    let wanted_folders: HashSet<_> = wanted.iter().flat_map(|source| by_folder(source)).collect();
    let wanted_names: HashSet<_> = wanted.iter().flat_map(|source| source.split('/')).collect();
    let hides_wanted = |pattern: &str, is_by_name: bool| match is_by_name {
        true => PathPattern::parse(pattern)
            .map_or(true, |glob| wanted_names.iter().any(|name| glob.captures(name).is_some())),
        false => wanted_folders.contains(pattern),
    };
    let (mut patterns, mut left) = (Vec::new(), BTreeSet::from_iter(unwanted));
    for ((pattern, is_by_name), sources) in groups {
        if sources.iter().filter(|source| left.contains(*source)).count() >= LEAST_REPLACED
            && !hides_wanted(&pattern, is_by_name)
        {
            sources.iter().for_each(|source| _ = left.remove(source));
            patterns.push(pattern);
        }
    }
    patterns.extend(left.into_iter().map(|source| PathPattern::escape(source)));
    patterns
}

/// Each folder that the source is in, and `FOLDER/*.*` where that matches the source or one of those folders.
fn by_folder(source: &str) -> impl Iterator<Item = String> {
    let paths = source.match_indices('/').map(|(slash, _)| &source[..slash]);
    let dotted =
        paths.clone().chain([source]).map(split).filter(|(folder, name)| !folder.is_empty() && name.contains('.'));
    paths.map(PathPattern::escape).chain(dotted.map(|(folder, _)| format!("{}/*.*", PathPattern::escape(folder))))
}

/// Patterns for the whole name, for its last word, for its first word and for its ending.
fn by_name(source: &str) -> impl Iterator<Item = String> {
    let (name, stem) = (split(source).1, stem(source));
    let ending = PathPattern::escape(&name[stem.len()..]);
    let unnumbered = stem.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = if unnumbered == stem { "" } else { "*" };
    let last_word = unnumbered.rfind(|c: char| c.is_ascii_uppercase() || "_-".contains(c)).filter(|&at| at > 0);
    let by_last = last_word.map(|at| format!("*{}{number}{ending}", PathPattern::escape(&unnumbered[at..])));
    let by_first = stem.find(['_', '-']).map(|at| format!("{}*{ending}", PathPattern::escape(&stem[..=at])));
    // A later solution may be in any language that the judge has.
    static LANGUAGES: LazyLock<Languages> = LazyLock::new(Languages::built_in);
    let by_ending = LANGUAGES.for_file(name.as_ref()).is_none().then(|| format!("*{ending}"));
    let patterns = [Some(PathPattern::escape(name)), by_last, by_first, by_ending];
    patterns.into_iter().flatten().map(|pattern| format!("**/{pattern}"))
}

#[cfg(test)]
mod tests {
    use super::shortest;

    #[test]
    fn what_is_common_becomes_a_pattern_unless_that_hides_a_solution() {
        let unwanted =
            "a/gen.py b/gen.py c/gen.py a/ATest.java b/BTest.java c/CTest.java old/x.c old/y.c old/z.c d/e[1].c";
        let unwanted = unwanted.split(' ').map(str::to_owned).collect();
        let wanted = ["a/main.py", "b/B.java", "c/c.c", "old/kept/main.c"];
        assert_eq!(shortest(&unwanted, &wanted), ["**/*Test.java", "**/gen.py", "old/*.*", "d/e[[]1].c"]);
        assert!(!shortest(&unwanted, &["gen.py/main.py"]).contains(&"**/gen.py".to_owned()));
    }
}
