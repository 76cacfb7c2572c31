//! The files of cases that are named after no source, in a folder where other cases are.

use std::collections::{BTreeMap, HashSet};

use super::names::{self, label, split, subject};
use super::{Claim, Survey};
use crate::cache::is_packed;
use crate::cases::{is_named_as_expected, is_scratch_name};

impl Survey {
    /// If the folder holds one problem, adds cases such as `2.in` and `test/1.in` to the `named` claims. Returns the
    /// inputs that no source gets, except those that are clearly for another problem, such as `b1.in`.
    pub fn add_unnamed_cases(&self, folder: &str, own: &Claim, named: &mut BTreeMap<String, Claim>) -> Vec<String> {
        let Some(owner) = named.values().next().and_then(|claim| claim.name.clone()) else { return Vec::new() };
        let is_one_problem = named.values().all(|claim| claim.name.as_ref() == Some(&owner))
            && self.has_only_sources_for(&owner, folder);
        let is_claimed = |file: &String| {
            let is_in = |place: &String| file == place || file.starts_with(&names::join(place, ""));
            named.values().any(|claim| claim.files.contains(file) || claim.elsewhere.iter().any(is_in))
        };
        let is_number = |name: &str| name.bytes().all(|byte| byte.is_ascii_digit());
        // `2.in` is a case of `a.cpp`, but beside `1.cpp` it is for the next problem.
        let is_another_problem = |name: &&str| label(name).is_some_and(|label| !is_number(label) || is_number(&owner));

        let mut files = self.files_of(own);
        files.retain(|file| !is_claimed(file));
        let (mut added, mut unused) = (Vec::new(), Vec::new());
        for (input, answer) in self.cases_in(&files) {
            let parts = &names::parts(input)[names::parts(names::home_of(folder)).len()..];
            if parts.iter().any(is_another_problem) || parts.len() == 1 && is_scratch_name(input) {
                continue;
            } else if is_one_problem && parts.iter().all(|name| subject(name).is_none()) {
                added.extend([input].into_iter().chain(answer).cloned());
            } else {
                unused.push(input.clone());
            }
        }
        added.dedup();
        if added.iter().any(|file| split(file).0 == folder) {
            added.extend(self.unpaired_files(folder));
        }
        named.values_mut().for_each(|claim| claim.files.extend(added.iter().cloned()));
        unused
    }

    /// The folder's files that seem to be meant for a case but are in none, such as an answer with no input. The reader
    /// of cases must see them, so that it can say what is wrong.
    pub fn unpaired_files(&self, folder: &str) -> Vec<String> {
        let beside = self.below(folder).filter(|file| split(file).0 == folder).cloned().collect();
        let beside = self.without_scratch(beside, folder, &Vec::from_iter(&self.sources[folder]));
        let paired = self.cases_in(&beside).into_iter().flat_map(|(input, answer)| [input].into_iter().chain(answer));
        let mut known: HashSet<String> = paired.cloned().collect();
        known.extend(self.files_by_name(folder).into_values().flatten());
        let is_meant_for_a_case = |name: &str| match is_packed(name.as_ref()) {
            true => names::is_archive_of_cases(name),
            false => name.contains(|c: char| c.is_ascii_digit()) || is_named_as_expected(name),
        };
        beside.into_iter().filter(|file| !known.contains(file) && is_meant_for_a_case(split(file).1)).collect()
    }
}
