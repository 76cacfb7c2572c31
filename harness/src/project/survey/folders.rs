//! A folder's own cases: those beside its sources or in a subfolder such as `test`. They are for all the folder's
//! solutions, but only if those solve one problem.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::names::{self, home_of, is_entry_name, label, problem_name, split, stem, subject};
use super::roles::{self, Role};
use super::{Claim, Survey};
use crate::cases::{is_scratch_name, is_suite};
use crate::puzzle::FilesInSource;
use crate::text::folder_name;

/// Up to this many differently named sources may share cases such as `small.in` and `large.in`.
const MOST_WITH_NAMED_CASES: usize = 3;

/// Whether one source imports another is checked only among this many.
const MOST_IMPORTERS: usize = 20;

/// Why a source gets no cases.
#[derive(Clone, Copy, PartialEq)]
pub enum Doubt {
    NoCases,
    NotASolution(Role),
    /// The folder has cases, but seems to hold several problems.
    SeveralProblems,
}

/// What it means if all the answers in a folder are empty files.
#[derive(Clone, Copy, PartialEq)]
pub enum BlankAnswers {
    /// A tool has made the files, and nobody has filled them in.
    AreUnfinished,
    /// They are answers, as they may be for a checker.
    Count,
}

impl Survey {
    /// The cases of each source in the folder.
    pub fn claims_in(&self, folder: &str) -> BTreeMap<&String, Result<Claim, Doubt>> {
        let sources = &self.sources[folder];
        let mut results: BTreeMap<_, _> = sources.iter().map(|source| (source, Err(Doubt::NoCases))).collect();
        let (mut named, own) = (self.named_claims(folder), self.own_claim(folder, BlankAnswers::AreUnfinished));
        if named.is_empty() && own.is_empty() {
            return results;
        }
        let paths = Vec::from_iter(sources.iter().map(|source| self.root.join(source)));
        let importers = Vec::from_iter(paths.iter().map(PathBuf::as_path).take(MOST_IMPORTERS));
        let mut solutions = Vec::new();
        for (source, path) in sources.iter().zip(&paths) {
            // A problem may well be called `checker`. Its cases then have that name too.
            let is_tool =
                roles::is_named_as_tool(source) && (!named.contains_key(source) || names::is_case_folder(stem(source)));
            match if is_tool { Some(Role::Tool) } else { roles::by_text(path, &importers) } {
                Some(role) => _ = results.insert(source, Err(Doubt::NotASolution(role))),
                None => solutions.push(source),
            }
        }
        named.retain(|source, _| solutions.contains(source));

        let has_own_cases = !own.is_empty();
        let (members, own) = self.sharing_own_cases(folder, &solutions, &named, own);
        for source in solutions {
            let doubt = if has_own_cases { Doubt::SeveralProblems } else { Doubt::NoCases };
            let claim = if members.contains(&source) { Some(own.clone()) } else { named.remove(source) };
            results.insert(source, claim.ok_or(doubt));
        }
        results
    }

    /// The folder's own cases, whoever they are for.
    pub fn own_claim(&self, folder: &str, blank_answers: BlankAnswers) -> Claim {
        let home = home_of(folder);
        let mut data = self.data_of(home);
        data.extend(if home == folder { Vec::new() } else { self.data_of(folder) });
        let data = self.without_scratch(data, folder, &Vec::from_iter(&self.sources[folder]));
        let mut claim = Claim { elsewhere: self.places_named_like(home), ..Claim::default() };
        claim.elsewhere.retain(|place| place != home);
        let is_blank = |file: &String| self.root.join(file).metadata().is_ok_and(|status| status.len() == 0);
        let mut cases = self.cases_in(&data);
        // A cargo-compete file is always named after its source.
        cases.retain(|(input, _)| !is_suite(input.as_ref()));
        let has_any_answer = cases.iter().any(|(_, answer)| answer.is_some_and(|answer| !is_blank(answer)));
        for (input, answer) in cases {
            let base =
                [folder, home].into_iter().find(|base| input.starts_with(&names::join(base, ""))).unwrap_or(home);
            let start = names::join(base, "").len();
            let paths = [input].into_iter().chain(answer);
            let is_unfinished = match answer {
                Some(answer) => {
                    let may_be_blank = has_any_answer || blank_answers == BlankAnswers::Count && !is_blank(input);
                    is_blank(answer) && (is_scratch_name(input) || !may_be_blank)
                }
                None => is_scratch_name(input) || !has_any_answer && !split(input).1.contains(char::is_numeric),
            };
            if input[start..].contains('/') {
                let subfolder = |path: &String| Some(path[..start + path.get(start..)?.find('/')?].to_owned());
                claim.subfolders.extend(paths.filter_map(subfolder));
            } else if !is_unfinished {
                claim.files.extend(paths.cloned());
            }
        }
        for list in [&mut claim.subfolders, &mut claim.files] {
            list.sort_unstable();
            list.dedup();
        }
        claim
    }

    /// The solutions that make one puzzle with the folder's own cases, and the claim of that puzzle.
    fn sharing_own_cases<'a>(
        &self,
        folder: &str,
        solutions: &[&'a String],
        named: &BTreeMap<&String, Claim>,
        mut own: Claim,
    ) -> (Vec<&'a String>, Claim) {
        let folder_name = split(home_of(folder)).1;
        let is_for_the_folder = |name: &str| is_same_name(name, folder_name) || is_entry_name(name);
        let named_claims: BTreeMap<_, _> =
            named.values().map(|claim| (claim.name.as_deref().unwrap_or_default(), claim)).collect();
        let problems = problems_in(solutions, folder_name);
        let scratch_cases = self.cases_in(&own.files).into_iter().filter(|(input, _)| is_scratch_name(input));
        let scratch = Vec::from_iter(scratch_cases.flat_map(|(input, answer)| [input].into_iter().chain(answer)));
        let is_one_puzzle = match Vec::from_iter(&named_claims)[..] {
            [] => true,
            [(name, claim)] if is_for_the_folder(name) => claim.elsewhere.is_empty() || !own.is_empty(),
            // One problem, which has more cases than those with its name.
            [(name, claim)] => {
                let mut unnamed = self
                    .files_of(&own)
                    .into_iter()
                    .filter(|file| !claim.files.contains(file) && !scratch.contains(&file))
                    .peekable();
                problems.iter().all(|problem| is_same_name(problem, name))
                    && claim.elsewhere.is_empty()
                    && unnamed.peek().is_some()
                    && unnamed.all(|file| subject(&file).is_none())
            }
            _ => false,
        };
        let may_share = labels_among(&problems).len() < 2
            && !own.is_empty()
            && !self.is_scratch(&own, solutions)
            && !self.has_cases_of_each(&own, solutions, folder_name);
        own.editor_files = named_claims.values().flat_map(|claim| claim.editor_files.clone()).collect();
        if !is_one_puzzle || own.is_empty() || self.is_for_several_problems(&own) {
            return (Vec::new(), own);
        }
        let is_member = |source: &&String| {
            let problem = problem_name(stem(source));
            let is_alone = solutions.iter().all(|other| is_same_name(problem_name(stem(other)), problem));
            may_share
                || is_alone
                || if problem.is_empty() { problems.is_empty() } else { is_same_name(problem, folder_name) }
        };
        (solutions.iter().copied().filter(is_member).collect(), own)
    }

    /// The single files of the claim, and those in its subfolders.
    pub(super) fn files_of(&self, claim: &Claim) -> Vec<String> {
        claim.files.iter().chain(claim.subfolders.iter().flat_map(|folder| self.below(folder))).cloned().collect()
    }

    /// Whether the only case is one that any of the sources may have been run on last.
    fn is_scratch(&self, own: &Claim, sources: &[&String]) -> bool {
        let [(input, _)] = self.cases_in(&own.files)[..] else { return false };
        let mentions_it = |source: &&String| roles::text_of(&self.root.join(source)).contains(split(input).1);
        own.subfolders.is_empty()
            && own.elsewhere.is_empty()
            && (is_scratch_name(input) || sources.iter().any(mentions_it))
    }

    /// Whether the sources open different files, or there are many of them and the cases have names of their own.
    fn has_cases_of_each(&self, own: &Claim, sources: &[&String], folder_name: &str) -> bool {
        let inputs = sources.iter().map(|source| FilesInSource::of(&[self.root.join(source)]).inputs);
        let own_inputs = BTreeSet::from_iter(inputs.flatten().filter(|name| subject(name).is_some()));
        let has_names = own.files.iter().filter_map(|file| subject(file)).any(|name| !is_same_name(name, folder_name));
        own_inputs.len() > 1 || has_names && problems_in(sources, folder_name).len() > MOST_WITH_NAMED_CASES
    }

    /// Whether the cases are named after a contest's letters, as `A1.in` and `B1.in` or `test/A` and `test/B` are.
    fn is_for_several_problems(&self, own: &Claim) -> bool {
        let is_letter = |name: &&str| name.len() == 1 && name.starts_with(char::is_alphabetic);
        let of_files =
            own.files.iter().filter_map(|file| subject(file)).filter(|name| name.starts_with(char::is_uppercase));
        let of_subfolders = own.subfolders.iter().flat_map(|folder| {
            self.below(folder).filter_map(|file| match file[folder.len() + 1..].split_once('/') {
                Some((inner, _)) => Some(inner),
                None => subject(file).filter(|name| name.starts_with(char::is_uppercase)),
            })
        });
        BTreeSet::from_iter(of_files.chain(of_subfolders).filter(is_letter)).len() > 1
    }

    /// Whether each solution in the folder is named after this problem, or after none.
    pub(super) fn has_only_sources_for(&self, problem: &str, folder: &str) -> bool {
        let solutions = Vec::from_iter(self.sources[folder].iter().filter(|source| !roles::is_named_as_tool(source)));
        problems_in(&solutions, "").iter().all(|other| is_same_name(other, problem_name(problem)))
    }

    /// Whether the folder's own cases may be meant for another source than those that the user `named`.
    pub fn may_be_for_others(&self, folder: &str, own: &Claim, named: &[PathBuf]) -> bool {
        let is_named = |source: &String| named.contains(&self.root.join(source));
        let is_solution = |source: &&String| is_named(source) || !roles::is_named_as_tool(source);
        let solutions = Vec::from_iter(self.sources[folder].iter().filter(is_solution));
        let folder_name = folder_name(&self.root.join(home_of(folder)));
        let problems = problems_in(&solutions, &folder_name);
        let labels = labels_among(&problems);
        // `a.py` and `b.py` are as likely two tries at one problem.
        let is_a_contest =
            labels.len() > 2 || labels.len() == 2 && !labels.iter().all(|label| ["a", "b"].contains(label));
        let has_others = !solutions.iter().all(|source| is_named(source));
        self.is_for_several_problems(own)
            || has_others
                && (is_a_contest
                    || problems.len() > 1
                        && (self.is_scratch(own, &solutions) || self.has_cases_of_each(own, &solutions, &folder_name)))
    }
}

/// Compares names without their letter case and punctuation.
fn is_same_name(one: &str, other: &str) -> bool {
    let [one, other] =
        [one, other].map(|name| name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase));
    one.eq(other)
}

/// The names of the problems that the sources are named after, other than that of their folder.
fn problems_in<'a>(sources: &[&'a String], folder_name: &str) -> BTreeSet<&'a str> {
    let names = sources.iter().map(|source| problem_name(stem(source)));
    names.filter(|name| !name.is_empty() && !is_same_name(name, folder_name)).collect()
}

fn labels_among<'a>(problems: &BTreeSet<&'a str>) -> BTreeSet<&'a str> {
    problems.iter().filter_map(|name| label(name)).collect()
}
