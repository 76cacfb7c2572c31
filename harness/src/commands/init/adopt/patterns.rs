//! Describes where a source and its cases are, with the patterns of `[[layout]]` tables.

use std::collections::BTreeSet;
use std::path::Path;

use crate::cache::is_zip;
use crate::cases;
use crate::cases::editors::{self, CPH_FOLDER, CPH_NG_FOLDER};
use crate::config::PathPattern;
use crate::files;
use crate::project::survey::Claim;
use crate::project::survey::names::{home_of, is_source_folder, parts, split, stem};
use crate::text::{escape, without_ending};

const PUZZLE: &str = "{puzzle}";
const CONTEST: &str = "{contest}";

/// The subfolders in which files that are named after a source are looked for, even if there are none yet.
const USUAL_SUBFOLDERS: [&str; 2] = ["test", "tests"];

/// One `[[layout]]`.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct LayoutPatterns {
    pub solutions: String,
    pub cases: String,
}

/// Where a layout finds cases. Layouts that differ only in their details are joined.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum CasePattern {
    /// The puzzle's own folder. The details are its subfolders of cases.
    Home(String),
    /// The files with the puzzle's name in this folder, and those of CPH. The details are the subfolders that have such files.
    NamedFiles(String),
    /// A folder elsewhere. The one detail, `/*`, makes it a glob, in which letter case does not matter.
    Folder(String),
    Exactly(String),
}

/// The `solutions` pattern of a source, and its `cases` patterns with their details.
pub struct Description {
    pub solutions: String,
    pub cases: Vec<(CasePattern, Vec<String>)>,
}

impl CasePattern {
    pub fn text(&self, details: &BTreeSet<String>) -> String {
        let with_slash = |folder: &str| if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let details = Vec::from_iter(details.iter().map(|name| PathPattern::escape(name)));
        match self {
            Self::Home(home) if details.is_empty() => format!("{}{{test,.}}", with_slash(home)),
            Self::Home(home) => format!("{}{{{},.}}", with_slash(home), details.join(",")),
            Self::NamedFiles(folder) => {
                format!("{}{{,{}/,{CPH_FOLDER}/.}}{PUZZLE}*", with_slash(folder), details.join("/,"))
            }
            Self::Folder(folder) if !details.is_empty() => format!("{folder}/**"),
            Self::Folder(text) | Self::Exactly(text) => text.clone(),
        }
    }
}

/// The names that stand for a puzzle in the paths of its files.
struct Placeholders<'a> {
    contest: Vec<&'a str>,
    puzzle: &'a str,
}

pub fn describe(source: &str, claim: &Claim, root: &Path) -> Description {
    let folder = split(source).0;
    let home = home_of(folder);
    let editor_files =
        Vec::from_iter(claim.editor_files.iter().filter_map(|path| path.strip_prefix(root).ok()).map(escape::path));
    let inner = parts(&folder[home.len()..]).into_iter().map(PathPattern::escape);
    // What is above the puzzle's name in the source's path, that name, and the rest of the pattern.
    let (above, puzzle, end) = match &claim.name {
        Some(name) => {
            let is_cargo_compete = claim.elsewhere.iter().any(|place| cases::is_suite(Path::new(place)));
            let variant = PathPattern::escape(&stem(source)[name.len()..]);
            (folder, name.as_str(), format!("{PUZZLE}{variant}.{}", if is_cargo_compete { "rs" } else { "*" }))
        }
        None if home.is_empty() => (folder, "", format!("{PUZZLE}.*")),
        None => (
            split(home).0,
            split(home).1,
            Vec::from_iter([PUZZLE.to_owned()].into_iter().chain(inner)).join("/") + "/*",
        ),
    };
    let in_other_tree = editor_files.iter().find(|file| claim.name.is_some() && !Path::new(file).starts_with(folder));
    let (start, contest) =
        solutions_start(above, claim.elsewhere.first().or(in_other_tree).map(|place| split(place).0));
    let names = Placeholders { contest, puzzle };

    let mut cases = Vec::from_iter(claim.elsewhere.iter().map(|place| names.elsewhere(place)));
    let last_names = |paths: &[String]| Vec::from_iter(paths.iter().map(|path| split(path).1.to_owned()));
    let is_of_cph_ng = |file: &&String| file.split('/').any(|name| name == CPH_NG_FOLDER);
    if claim.name.is_none() {
        if claim.elsewhere.is_empty() || !claim.files.is_empty() || !claim.subfolders.is_empty() {
            let whole = claim.subfolders.iter().filter(|path| split(path).0 == home && !cases::is_half(split(path).1));
            cases.push((CasePattern::Home(names.of_own_folder(home)), last_names(&Vec::from_iter(whole.cloned()))));
        }
        let glob = |file: &String| {
            format!("{}/{}", names.of_own_folder(split(file).0), editors::glob_like(&root.join(file), ""))
        };
        cases.extend(
            editor_files
                .iter()
                .map(|file| (CasePattern::Exactly(glob(file).trim_start_matches('/').to_owned()), Vec::new())),
        );
    } else {
        let glob = |file: &String| {
            format!("{}/{}", names.of_folder(split(file).0), editors::glob_like(&root.join(file), "{puzzle}."))
        };
        cases.extend(
            editor_files.iter().filter(is_of_cph_ng).map(|file| (CasePattern::Exactly(glob(file)), Vec::new())),
        );
        let folders =
            BTreeSet::from_iter(claim.files.iter().map(|file| split(file).0).filter(|other| *other != folder));
        let (near, far): (Vec<_>, Vec<_>) = folders.into_iter().partition(|other| split(other).0 == folder);
        if claim.elsewhere.is_empty() || claim.files.len() + editor_files.len() > 0 {
            let subfolders = near.iter().map(|path| split(path).1).chain(USUAL_SUBFOLDERS).map(str::to_owned).collect();
            cases.insert(0, (CasePattern::NamedFiles(names.of_folder(folder)), subfolders));
        }
        cases.extend(
            far.iter().map(|other| (CasePattern::Exactly(format!("{}/{PUZZLE}*", names.of_folder(other))), Vec::new())),
        );
    }
    Description { solutions: Vec::from_iter(start.into_iter().chain([end])).join("/"), cases }
}

/// The start of the `solutions` pattern for the folder `ours`, and the names that `{contest}` stands for in it.
/// `theirs` is the folder above the cases, if those are elsewhere.
fn solutions_start<'a>(ours: &'a str, theirs: Option<&str>) -> (Vec<String>, Vec<&'a str>) {
    let (ours, theirs) = (parts(ours), parts(theirs.unwrap_or(ours)));
    let shared = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
    // Two trees may mirror each other, as `src/abc1/a.c` and `tests/abc1/a/` do.
    let mirrored = ours[shared..].iter().rev().zip(theirs[shared..].iter().rev()).take_while(|(a, b)| a == b).count();
    let leading = ours[..shared].iter().take_while(|name| is_source_folder(name)).count();
    let contest = if mirrored > 0 { ours.len() - mirrored..ours.len() } else { leading..shared };
    let mut start = Vec::from_iter(ours.iter().map(|name| PathPattern::escape(name)));
    if !contest.is_empty() {
        start.splice(contest.clone(), [CONTEST.to_owned()]);
    }
    (start, ours[contest].to_vec())
}

impl Placeholders<'_> {
    /// The pattern for a folder above the puzzle's name.
    fn of_folder(&self, folder: &str) -> String {
        let names = parts(folder);
        let mut pattern = Vec::from_iter(names.iter().map(|name| PathPattern::escape(name)));
        let length = self.contest.len();
        if length > 0
            && let Some(at) = names.windows(length).rposition(|run| run == self.contest)
        {
            pattern.splice(at..at + length, [CONTEST.to_owned()]);
        }
        pattern.join("/")
    }

    /// The pattern for a folder that has the puzzle's name in its path.
    fn of_own_folder(&self, folder: &str) -> String {
        let names = parts(folder);
        let Some(at) = names.iter().rposition(|name| *name == self.puzzle) else { return self.of_folder(folder) };
        let after = names[at + 1..].iter().map(|name| PathPattern::escape(name));
        let all = [self.of_folder(&names[..at].join("/")), PUZZLE.to_owned()].into_iter().chain(after);
        Vec::from_iter(all.filter(|part| !part.is_empty())).join("/")
    }

    fn elsewhere(&self, place: &str) -> (CasePattern, Vec<String>) {
        let (above, name) = split(place);
        let pattern = format!("{}/{PUZZLE}", self.of_folder(above)).trim_start_matches('/').to_owned();
        let path = Path::new(place);
        if (is_zip(path) || cases::is_suite(path)) && without_ending(name).eq_ignore_ascii_case(self.puzzle) {
            return (CasePattern::Exactly(format!("{pattern}.{}", files::ending(path))), Vec::new());
        }
        (CasePattern::Folder(pattern), Vec::from_iter((name != self.puzzle).then(|| "/*".to_owned())))
    }
}
