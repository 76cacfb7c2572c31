//! The judge.toml that adoption is working out.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::exclusions;
use super::patterns::{CasePattern, Description, LayoutPatterns};
use crate::config::PathPattern;
use crate::error::{Error, Result};
use crate::project::survey::roles;
use crate::puzzle::ONLINE_JUDGE;

/// A longer list has a line for each item.
const LONGEST_LINE: usize = 100;

pub struct DraftLayout {
    pub patterns: LayoutPatterns,
    solutions: PathPattern,
    /// The sources that the layout was made for.
    pub sources: BTreeSet<String>,
    excluded: BTreeSet<String>,
}

pub struct ConfigDraft {
    /// The most common layout comes first, since a new puzzle goes into the first layout.
    pub layouts: Vec<DraftLayout>,
    /// The name of the puzzle that each source is meant to be a solution of.
    pub puzzle_of: HashMap<String, String>,
    pub has_named_files: bool,
}

impl ConfigDraft {
    pub fn new<'a>(descriptions: impl Iterator<Item = (&'a String, Description)>) -> Result<Self> {
        let mut groups = BTreeMap::<(String, CasePattern), BTreeSet<String>>::new();
        let mut details = BTreeMap::<CasePattern, BTreeSet<String>>::new();
        for (source, Description { solutions, cases }) in descriptions {
            for (pattern, more) in cases {
                details.entry(pattern.clone()).or_default().extend(more);
                groups.entry((solutions.clone(), pattern)).or_default().insert(source.clone());
            }
        }
        let mut draft = Self { layouts: Vec::new(), puzzle_of: HashMap::new(), has_named_files: false };
        for ((solutions, cases), sources) in groups {
            let patterns = LayoutPatterns { solutions, cases: cases.text(&details[&cases]) };
            let solutions = PathPattern::parse(&patterns.solutions).map_err(Error::Message)?;
            let names =
                sources.iter().filter_map(|source| Some((source.clone(), solutions.captures(source)?.joined())));
            draft.puzzle_of.extend(names);
            draft.layouts.push(DraftLayout { patterns, solutions, sources, excluded: BTreeSet::new() });
        }
        draft.layouts.sort_by_key(|layout| Reverse(layout.sources.len()));
        Ok(draft)
    }

    /// Keeps the layouts from making the source a solution of this puzzle. Returns whether that changed anything.
    pub fn exclude(&mut self, source: &str, puzzle: &str) -> bool {
        let mut is_new = false;
        for layout in &mut self.layouts {
            if layout.solutions.captures(source).is_some_and(|names| names.joined() == puzzle) {
                layout.sources.remove(source);
                is_new |= layout.excluded.insert(source.to_owned());
            }
        }
        self.layouts.retain(|layout| !layout.sources.is_empty());
        is_new
    }

    /// `sources` are all those in the repository.
    pub fn text(&self, sources: &[&String]) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut text =
            "# {puzzle} is one name, and {contest} one or more folders. `judge list` shows what these find.\n"
                .to_owned();
        for DraftLayout { patterns, solutions, excluded, sources: own } in &self.layouts {
            text += &format!(
                "\n[[layout]]\nsolutions = {}\ncases = {}\n",
                quoted(&patterns.solutions),
                quoted(&patterns.cases)
            );
            if excluded.is_empty() {
                continue;
            }
            // A source with no cases is wanted too, since it may get some later.
            let may_be_solution = |source: &str| {
                !self.puzzle_of.contains_key(source) && !excluded.contains(source) && !roles::is_named_as_tool(source)
            };
            let wanted = sources.iter().map(|source| source.as_str());
            let wanted = wanted.filter(|source| {
                own.contains(*source) || may_be_solution(source) && solutions.captures(source).is_some()
            });
            let items =
                Vec::from_iter(exclusions::shortest(excluded, &Vec::from_iter(wanted)).iter().map(|item| quoted(item)));
            let line = format!("exclude = [{}]\n", items.join(", "));
            text += &if line.len() <= LONGEST_LINE {
                line
            } else {
                format!("exclude = [\n    {},\n]\n", items.join(",\n    "))
            };
        }
        text += &format!("\n[defaults]\ndefine = [\"{ONLINE_JUDGE}\"]\n");
        text += "skip_unstarted = true  # an empty source, or an untouched template, is skipped\n";
        if self.has_named_files {
            text += "named_files = \"optional\"  # a solution may use the files that it names, or stdin and stdout\n";
        }
        text
    }
}
