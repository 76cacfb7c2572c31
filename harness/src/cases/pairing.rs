//! Sorting a puzzle's files into cases: by its `case_names`, then by the customary names, then by the general rule.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::Role;
use super::standard_names::{classify, split_last, strip_ending};
use super::words::{Reading, Wording};
use crate::puzzle::CaseNames;

/// Files are known by their places in the list of names.
#[derive(Default)]
pub struct Pairing {
    pub cases: Vec<Paired>,
    /// Answers that have no input.
    pub orphans: Vec<usize>,
    pub strays: Vec<usize>,
}

pub struct Paired {
    pub name: String,
    pub input: usize,
    /// Its answers, and any further files that claim to be its input.
    pub others: Vec<(Role, usize)>,
    /// Other cases' inputs that its answer could as well belong to.
    pub rivals: Vec<usize>,
    by: Rule,
}

#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Configured,
    Customary,
    General,
}

impl Paired {
    fn is_answered(&self) -> bool {
        self.others.iter().any(|(role, _)| *role != Role::Input)
    }
}

/// `could_be_data` is asked about the files that have no customary name.
pub fn pair(names: &[String], patterns: Option<&CaseNames>, could_be_data: impl Fn(usize) -> bool) -> Pairing {
    let mut pairing = Pairing { strays: (0..names.len()).collect(), ..Pairing::default() };
    if let Some(CaseNames { input, answer }) = patterns {
        pairing.group(names, Rule::Configured, |file| {
            let readings = [(input, Role::Input), (answer, Role::Expected)].into_iter();
            let readings =
                readings.filter_map(|(pattern, role)| Some((pattern.length(), pattern.case_of(&names[file])?, role)));
            let (length, case, role) = readings.max()?;
            // A bare `*` would take the notes too.
            (length > 0 || could_be_data(file)).then_some((case, role))
        });
    }
    let folders: HashSet<_> = names.iter().map(|name| split_last(name).0).collect();
    pairing.group(names, Rule::Customary, |file| classify(&names[file], &folders));

    let (data, others) = std::mem::take(&mut pairing.strays).into_iter().partition(|&file| could_be_data(file));
    pairing.strays = data;
    let mut words_in_use = HashSet::new();
    for reading in [Reading::Folders, Reading::Strict, Reading::Loose] {
        pairing.match_up(names, reading, &mut words_in_use);
    }
    pairing.take_lone_files(names, &words_in_use);
    pairing.strays.extend::<Vec<_>>(others);
    pairing.tell_apart(names);
    pairing
}

/// A file that the general rule may give a part.
struct Candidate<'a> {
    file: usize,
    wording: Wording<'a>,
    /// The case whose input it is so far.
    case: Option<usize>,
    is_answered: bool,
    may_be_answer: bool,
}

impl Pairing {
    /// Takes from the strays those that `read` gives a case and a role.
    fn group(&mut self, names: &[String], by: Rule, read: impl Fn(usize) -> Option<(String, Role)>) {
        let mut members = Vec::with_capacity(self.strays.len());
        self.strays.retain(|&file| read(file).map(|(case, role)| members.push((case, role, file))).is_none());
        members.sort_unstable_by(|a, b| (&a.0, a.1, &names[a.2]).cmp(&(&b.0, b.1, &names[b.2])));
        for group in members.chunk_by_mut(|a, b| a.0 == b.0) {
            let (name, role, input) = (std::mem::take(&mut group[0].0), group[0].1, group[0].2);
            if role == Role::Input {
                let others = group[1..].iter().map(|&(_, role, file)| (role, file)).collect();
                self.cases.push(Paired { name, input, others, rivals: Vec::new(), by });
            } else {
                self.orphans.extend(group.iter().map(|&(.., file)| file));
            }
        }
    }

    /// The files that could be one another's inputs and answers, in groups.
    fn candidates<'a>(&self, names: &'a [String], reading: Reading) -> BTreeMap<String, Vec<Candidate<'a>>> {
        let candidate = |file: usize, case: Option<usize>, may_be_answer| {
            let is_answered = case.is_some_and(|case| self.cases[case].is_answered());
            Candidate { file, wording: Wording::of(&names[file], reading), case, is_answered, may_be_answer }
        };
        let inputs = || self.cases.iter().enumerate().filter(|(_, case)| case.by != Rule::Configured);
        // A bare number was only taken for an input, and may be in a folder of answers.
        let is_guess =
            |case: &Paired| case.others.is_empty() && split_last(&names[case.input]).1.parse::<u64>().is_ok();
        let mut all = Vec::from_iter(self.strays.iter().chain(&self.orphans).map(|&file| candidate(file, None, true)));
        all.extend(
            inputs().filter(|(_, case)| is_guess(case)).map(|(index, case)| candidate(case.input, Some(index), true)),
        );
        if !all.iter().any(|candidate| candidate.wording.has_word_for_answer()) {
            return BTreeMap::new();
        }
        all.extend(
            inputs().filter(|(_, case)| !is_guess(case)).map(|(index, case)| candidate(case.input, Some(index), false)),
        );
        let mut groups = BTreeMap::<_, Vec<_>>::new();
        for candidate in all {
            if let Some(frame) = candidate.wording.frame() {
                groups.entry(frame).or_default().push(candidate);
            }
        }
        groups
    }

    fn match_up(&mut self, names: &[String], reading: Reading, words_in_use: &mut HashSet<Vec<String>>) {
        let (mut new_cases, mut answers) = (HashMap::new(), HashSet::new());
        for group in self.candidates(names, reading).values() {
            let inputs_of = |answer: &Candidate| {
                let inputs = if answer.may_be_answer { &group[..] } else { &[] };
                Vec::from_iter(
                    inputs.iter().filter_map(|input| Some((input, input.wording.role_of_answer(&answer.wording)?))),
                )
            };
            for answer in group {
                let mut inputs = inputs_of(answer);
                inputs.retain(|(input, _)| inputs_of(input).is_empty());
                // An input that has its answer gets another only as a second reading, to be warned of.
                if inputs.iter().any(|(input, _)| !input.is_answered) {
                    inputs.retain(|(input, _)| !input.is_answered);
                }
                for &(input, role) in &inputs {
                    let case = input.case.unwrap_or_else(|| {
                        *new_cases
                            .entry(input.file)
                            .or_insert_with(|| self.add(input.file, input.wording.case_name(Some(&answer.wording))))
                    });
                    self.cases[case].others.push((role, answer.file));
                    if !input.is_answered {
                        self.cases[case]
                            .rivals
                            .extend(inputs.iter().map(|(other, _)| other.file).filter(|&file| file != input.file));
                    }
                    answers.insert(answer.file);
                    words_in_use.extend([input.wording.words(), answer.wording.words()]);
                }
            }
        }
        self.cases.retain(|case| !answers.contains(&case.input));
        for files in [&mut self.strays, &mut self.orphans] {
            files.retain(|file| !answers.contains(file) && !new_cases.contains_key(file));
        }
    }

    fn add(&mut self, input: usize, name: String) -> usize {
        self.cases.push(Paired { name, input, others: Vec::new(), rivals: Vec::new(), by: Rule::General });
        self.cases.len() - 1
    }

    /// A file with no partner is an input or an answer if it is numbered, plainly named as an answer, or worded
    /// as those with partners are.
    fn take_lone_files(&mut self, names: &[String], words_in_use: &HashSet<Vec<String>>) {
        for file in std::mem::take(&mut self.strays) {
            let name = names[file].as_str();
            let [strict, loose] = [Reading::Strict, Reading::Loose].map(|reading| Wording::of(name, reading));
            let is_numbered = name.contains(|c: char| c.is_ascii_digit());
            let is_plain = is_numbered && !strict.words().is_empty()
                || words_in_use.contains(&strict.words())
                || strict.is_plainly_answer();
            let is_alike = is_numbered && words_in_use.contains(&loose.words());
            let wording = if is_plain { strict } else { loose };
            if !is_plain && !is_alike || has_foreign_ending(name, &wording) {
                self.strays.push(file);
            } else if wording.has_word_for_answer() {
                self.orphans.push(file);
            } else {
                self.add(file, wording.case_name(None));
            }
        }
    }

    /// Where two cases have one name, the customary one keeps it, and the others go by their inputs' names.
    fn tell_apart(&mut self, names: &[String]) {
        if self.cases.iter().all(|case| case.by == Rule::Customary) {
            return;
        }
        let mut uses = HashMap::new();
        self.cases.iter().for_each(|case| *uses.entry(case.name.clone()).or_insert(0) += 1);
        let (kept, mut renamed): (Vec<_>, Vec<_>) = self
            .cases
            .iter_mut()
            .partition(|case| case.by == Rule::Customary || !case.name.is_empty() && uses[&case.name] == 1);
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

/// As `input1.json` has.
fn has_foreign_ending(name: &str, wording: &Wording) -> bool {
    split_last(name).1.rsplit_once('.').is_some_and(|(_, ending)| {
        let ending = ending.to_lowercase();
        ending != "txt" && ending.chars().all(char::is_alphabetic) && !wording.words().contains(&ending)
    })
}
