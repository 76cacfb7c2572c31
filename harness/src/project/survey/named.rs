//! Cases that are named after a source: files such as `A1.in`, a folder such as `tests/A`, or an editor's file.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::names::{self, home_of, is_case_folder, problem_name, split, stem};
use super::{Claim, Survey};
use crate::cases::editors;
use crate::text::{is_word_boundary, without_ending};

impl Survey {
    /// The claim of each source in the folder that has such cases.
    pub fn named_claims(&self, folder: &str) -> BTreeMap<&String, Claim> {
        let sources = &self.sources[folder];
        let mut files = self.files_by_name(folder);
        let mut editor_files = self.editor_files_by_name(folder);
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for source in sources {
            for name in [stem(source), problem_name(stem(source))].into_iter().filter(|name| !name.is_empty()) {
                by_name.entry(name).or_default().push(source);
            }
        }
        let mut claims = HashMap::new();
        for (&name, owners) in &by_name {
            // If two sources differ only in letter case, the exact spelling wins.
            let is_its = |file: &&String| {
                let spelled = &split(file).1[..name.len()];
                spelled == name || !by_name.contains_key(spelled)
            };
            let own = files.entry(name.to_ascii_lowercase()).or_default().iter().filter(is_its).cloned().collect();
            let mut own = self.without_scratch(own, folder, owners);
            if self.cases_in(&own).is_empty() {
                own.clear();
            }
            let claim = Claim {
                name: Some(name.to_owned()),
                subfolders: Vec::new(),
                files: own,
                elsewhere: self.places_named_like(&names::join(folder, name)),
                editor_files: editor_files.remove(name).unwrap_or_default(),
            };
            claims.extend((!claim.is_empty()).then_some((name, claim)));
        }
        let claim_of = |source| claims.get(stem(source)).or_else(|| claims.get(problem_name(stem(source))));
        sources.iter().filter_map(|source| Some((source, claim_of(source)?.clone()))).collect()
    }

    /// Gives each file to the longest name of a source that it starts with. The names are in lower case.
    pub(super) fn files_by_name(&self, folder: &str) -> HashMap<String, Vec<String>> {
        let start = names::join(folder, "");
        let others = &self.in_other_languages[self.in_other_languages.partition_point(|source| *source < start)..];
        let others =
            others.iter().take_while(|source| source.starts_with(&start)).filter(|source| split(source).0 == folder);
        let stems = self.sources[folder].iter().chain(others).map(|source| stem(source));
        let known: HashSet<_> =
            stems.flat_map(|stem| [stem, problem_name(stem)]).map(str::to_ascii_lowercase).collect();

        let home = home_of(folder);
        let is_near = |file: &String| {
            let (above, name) = split(split(file).0);
            split(file).0 == folder || [folder, home].contains(&above) && is_case_folder(name)
        };
        let mut near = self.data_of(folder);
        near.extend(if home == folder { Vec::new() } else { self.data_of(home) });
        let mut files = HashMap::<_, Vec<_>>::new();
        for file in near.into_iter().filter(|file| is_near(file) && !self.is_packed(file)) {
            let name = split(&file).1.to_ascii_lowercase();
            let mut ends = (1..=name.len()).rev().filter(|&end| is_word_boundary(&name, end));
            if let Some(end) = ends.find(|&end| known.contains(&name[..end])) {
                files.entry(name[..end].to_owned()).or_default().push(file);
            }
        }
        files
    }

    /// The editors' files for the folder's sources, by the sources' stems.
    fn editor_files_by_name(&self, folder: &str) -> HashMap<String, Vec<PathBuf>> {
        let full = self.root.join(folder);
        let hidden =
            editors::hidden_folders(&full).flat_map(|hidden| hidden.read_dir().into_iter().flatten().flatten());
        let paths =
            hidden.map(|entry| entry.path()).chain(self.editor_files.get(folder).into_iter().flatten().cloned());
        let mut files = HashMap::<_, Vec<_>>::new();
        for path in paths {
            if let Some(source) =
                editors::source_of(&path).filter(|source| self.sources[folder].contains(&names::join(folder, source)))
            {
                files.entry(without_ending(source).to_owned()).or_default().push(path.clone());
            }
        }
        files.values_mut().for_each(|paths| paths.sort_unstable());
        files
    }
}
