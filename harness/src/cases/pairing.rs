//! Sorting a puzzle's files into cases: by its `case_names`, then by the standard names, then by the general rule.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Role;
use super::standard_names::{classify, split_last, strip_ending};
use super::words::{KeywordPath, Strictness};
use crate::puzzle::CaseNames;

/// Each file is given by its index in the list of names.
#[derive(Default)]
pub struct Pairing {
    pub cases: Vec<PairedCase>,
    /// Answers that have no input.
    pub orphans: Vec<usize>,
    pub strays: Vec<usize>,
    /// The answers that the general rule found, whichever rule found their inputs.
    general_answers: HashSet<usize>,
}

pub struct PairedCase {
    pub name: String,
    pub input: usize,
    /// The answers, and any further files that are named as this case's input.
    pub others: Vec<(Role, usize)>,
    /// Other cases' inputs that the answer matches equally well.
    pub rivals: Vec<usize>,
    rule: PairingRule,
}

#[derive(Clone, Copy, PartialEq)]
enum PairingRule {
    Configured,
    Standard,
    General,
}

impl PairedCase {
    pub fn answer(&self) -> Option<&(Role, usize)> {
        self.others.iter().find(|(role, _)| *role != Role::Input)
    }
}

/// `could_be_data` is asked about the files that have no standard name.
pub fn pair(names: &[String], patterns: Option<&CaseNames>, could_be_data: impl Fn(usize) -> bool) -> Pairing {
    let mut pairing = Pairing { strays: (0..names.len()).collect(), ..Pairing::default() };
    if let Some(CaseNames { input, answer }) = patterns {
        pairing.group(names, PairingRule::Configured, |file| {
            let matches = [(input, Role::Input), (answer, Role::Expected)].into_iter();
            let matches =
                matches.filter_map(|(pattern, role)| Some((pattern.length(), pattern.case_of(&names[file])?, role)));
            let (length, case, role) = matches.max()?;
            // A bare `*` would take the notes too.
            (length > 0 || could_be_data(file)).then_some((case, role))
        });
    }
    let folders: HashSet<_> = names.iter().map(|name| split_last(name).0).collect();
    pairing.group(names, PairingRule::Standard, |file| classify(&names[file], &folders));

    let (data, mut others): (_, Vec<_>) =
        std::mem::take(&mut pairing.strays).into_iter().partition(|&file| could_be_data(file));
    pairing.strays = data;
    let mut words_in_use = HashSet::new();
    for strictness in [Strictness::Folders, Strictness::Strict, Strictness::Loose] {
        pairing.pair_by_keywords(names, strictness, &mut words_in_use);
    }
    pairing.pair_by_endings(names, &mut others);
    pairing.take_lone_files(names, &words_in_use);
    pairing.strays.extend(others);
    pairing.rename_duplicates(names);
    pairing
}

/// A file that the general rule may make an input or an answer.
struct Candidate<'a> {
    file: usize,
    path: KeywordPath<'a>,
    /// The index of the case that already has this file as its input.
    case: Option<usize>,
    is_answered: bool,
    may_be_answer: bool,
}

impl Pairing {
    /// Logs which files are inputs and answers, and which rule decided it. `show` gives a file's path.
    pub fn log(&self, show: impl Fn(usize) -> String) {
        if !log::log_enabled!(log::Level::Debug) {
            return;
        }
        for case in &self.cases {
            for &(role, file) in [(Role::Input, case.input)].iter().chain(&case.others) {
                let rule = match if self.general_answers.contains(&file) { PairingRule::General } else { case.rule } {
                    PairingRule::Configured => "case_names",
                    PairingRule::Standard => "its standard name",
                    PairingRule::General => "the words for input and answer in its path",
                };
                let role = if role == Role::Input { "the input" } else { "an answer" };
                log::debug!("{} is {role} of the case {}, by {rule}", show(file), case.name);
            }
        }
        self.orphans.iter().for_each(|&file| log::debug!("{} is named as an answer, but has no input", show(file)));
    }

    /// Makes cases of the strays for which `read` gives a case name and a role.
    fn group(&mut self, names: &[String], rule: PairingRule, read: impl Fn(usize) -> Option<(String, Role)>) {
        let mut members = Vec::with_capacity(self.strays.len());
        self.strays.retain(|&file| read(file).map(|(case, role)| members.push((case, role, file))).is_none());
        members.sort_unstable_by(|a, b| (&a.0, a.1, &names[a.2]).cmp(&(&b.0, b.1, &names[b.2])));
        for group in members.chunk_by_mut(|a, b| a.0 == b.0) {
            let (name, role, input) = (std::mem::take(&mut group[0].0), group[0].1, group[0].2);
            if role == Role::Input {
                let others = group[1..].iter().map(|&(_, role, file)| (role, file)).collect();
                self.cases.push(PairedCase { name, input, others, rivals: Vec::new(), rule });
            } else {
                self.orphans.extend(group.iter().map(|&(.., file)| file));
            }
        }
    }

    /// The files that could be one another's inputs and answers, in groups.
    fn candidates<'a>(&self, names: &'a [String], strictness: Strictness) -> BTreeMap<String, Vec<Candidate<'a>>> {
        let candidate = |file: usize, case: Option<usize>, may_be_answer| {
            let is_answered = case.is_some_and(|case| self.cases[case].answer().is_some());
            Candidate { file, path: KeywordPath::of(&names[file], strictness), case, is_answered, may_be_answer }
        };
        // A name that is only a number was guessed to be an input, but may be in a folder of answers.
        let is_guess =
            |case: &PairedCase| case.others.is_empty() && split_last(&names[case.input]).1.parse::<u64>().is_ok();
        let inputs = |guessed: bool| {
            let cases = self.cases.iter().enumerate();
            let cases =
                cases.filter(move |(_, case)| case.rule != PairingRule::Configured && is_guess(case) == guessed);
            cases.map(move |(index, case)| candidate(case.input, Some(index), guessed))
        };
        let unpaired = self.strays.iter().chain(&self.orphans).map(|&file| candidate(file, None, true));
        let all = Vec::from_iter(unpaired.chain(inputs(true)));
        if !all.iter().any(|candidate| candidate.path.has_word_for_answer()) {
            return BTreeMap::new();
        }
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for candidate in all.into_iter().chain(inputs(false)) {
            if let Some(template) = candidate.path.template() {
                groups.entry(template).or_default().push(candidate);
            }
        }
        groups
    }

    fn pair_by_keywords(&mut self, names: &[String], strictness: Strictness, words_in_use: &mut HashSet<Vec<String>>) {
        let (mut new_cases, mut answers) = (HashMap::new(), HashSet::new());
        for group in self.candidates(names, strictness).values() {
            let inputs_of = |answer: &Candidate| {
                let inputs = if answer.may_be_answer { &group[..] } else { &[] };
                Vec::from_iter(
                    inputs.iter().filter_map(|input| Some((input, input.path.role_of_answer(&answer.path)?))),
                )
            };
            for answer in group {
                let mut inputs = inputs_of(answer);
                inputs.retain(|(input, _)| inputs_of(input).is_empty());
                // An input that already has an answer gets another only if no other input needs it. That gives a
                // warning.
                if inputs.iter().any(|(input, _)| !input.is_answered) {
                    inputs.retain(|(input, _)| !input.is_answered);
                }
                for &(input, role) in &inputs {
                    let case = input.case.unwrap_or_else(|| {
                        *new_cases
                            .entry(input.file)
                            .or_insert_with(|| self.add(input.file, input.path.case_name(Some(&answer.path))))
                    });
                    self.cases[case].others.push((role, answer.file));
                    if !input.is_answered {
                        let rivals = inputs.iter().map(|(other, _)| other.file).filter(|&file| file != input.file);
                        self.cases[case].rivals.extend(rivals);
                    }
                    answers.insert(answer.file);
                    words_in_use.extend([input.path.words(), answer.path.words()]);
                }
            }
        }
        self.cases.retain(|case| !answers.contains(&case.input));
        for files in [&mut self.strays, &mut self.orphans] {
            files.retain(|file| !answers.contains(file) && !new_cases.contains_key(file));
        }
        self.general_answers.extend(answers);
    }

    /// Pairs `x` with `x.ans` or `x.out`, and `x.dat` with `x.diff`, which is among the `others` that are not data.
    fn pair_by_endings(&mut self, names: &[String], others: &mut Vec<usize>) {
        let strays: HashMap<_, _> = self.strays.iter().map(|&file| (names[file].as_str(), file)).collect();
        let (mut cases, mut paired) = (HashMap::new(), HashSet::new());
        for answer in Vec::from_iter(self.orphans.iter().chain(&*others).copied()) {
            let Some((stem, ending)) = names[answer].rsplit_once('.') else { continue };
            let (input, role) = match ending {
                "diff" => (strays.get(format!("{stem}.dat").as_str()), Role::Expected),
                "ans" => (strays.get(stem), Role::Expected),
                "out" => (strays.get(stem), Role::Output),
                _ => continue,
            };
            if let Some(&input) = input {
                let case = *cases.entry(input).or_insert_with(|| self.add(input, stem.to_owned()));
                self.cases[case].others.push((role, answer));
                paired.extend([input, answer]);
            }
        }
        for files in [&mut self.strays, &mut self.orphans, others] {
            files.retain(|file| !paired.contains(file));
        }
    }

    fn add(&mut self, input: usize, name: String) -> usize {
        self.cases.push(PairedCase { name, input, others: Vec::new(), rivals: Vec::new(), rule: PairingRule::General });
        self.cases.len() - 1
    }

    /// An unpaired file is still an input or an answer if it is numbered, is clearly named as an answer, or has the
    /// same keywords as the paired files.
    fn take_lone_files(&mut self, names: &[String], words_in_use: &HashSet<Vec<String>>) {
        for file in std::mem::take(&mut self.strays) {
            let name = names[file].as_str();
            let [strict, loose] =
                [Strictness::Strict, Strictness::Loose].map(|strictness| KeywordPath::of(name, strictness));
            let is_numbered = name.contains(|c: char| c.is_ascii_digit());
            let is_plain = is_numbered && !strict.words().is_empty()
                || words_in_use.contains(&strict.words())
                || strict.is_clearly_answer();
            let is_alike = is_numbered && words_in_use.contains(&loose.words());
            let path = if is_plain { strict } else { loose };
            if !is_plain && !is_alike || has_unknown_ending(name, &path) {
                self.strays.push(file);
            } else if path.has_word_for_answer() {
                self.orphans.push(file);
            } else {
                self.add(file, path.case_name(None));
            }
        }
    }

    /// If two cases have the same name, the one with a standard name keeps it. The others are named after their inputs.
    fn rename_duplicates(&mut self, names: &[String]) {
        if self.cases.iter().all(|case| case.rule == PairingRule::Standard) {
            return;
        }
        let mut uses = HashMap::new();
        self.cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_insert(0) += 1);
        let (kept, mut renamed): (Vec<_>, Vec<_>) = self
            .cases
            .iter_mut()
            .partition(|case| case.rule == PairingRule::Standard || !case.name.is_empty() && uses[&case.name] == 1);
        let mut taken = kept.iter().map(|case| case.name.clone()).collect();
        renamed.sort_by_key(|case| &names[case.input]);
        for case in renamed {
            let name = &names[case.input];
            case.name = take_free_name(strip_ending(name, ".txt").unwrap_or(name), &mut taken);
        }
    }
}

/// The name, with a number after it if it is taken.
pub fn take_free_name(name: &str, taken: &mut HashSet<String>) -> String {
    let mut names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| taken.insert(name.clone())).expect("some number is free")
}

/// Whether the ending is neither `.txt` nor a keyword, as in `input1.json`.
fn has_unknown_ending(name: &str, path: &KeywordPath) -> bool {
    split_last(name).1.rsplit_once('.').is_some_and(|(_, ending)| {
        let ending = ending.to_lowercase();
        ending != "txt" && ending.chars().all(char::is_alphabetic) && !path.words().contains(&ending)
    })
}
