//! The general rule: an input and its answer have paths that differ only where one has a word for input and the
//! other a word for answer.

use super::Role;
use super::standard_names::{split_last, strip_ending};

const INPUT: [&str; 4] = ["in", "inp", "input", "stdin"];
const EXPECTED: [&str; 9] = ["ans", "answer", "correct", "exp", "expect", "expected", "ok", "sol", "solution"];
const OUTPUT: [&str; 5] = ["out", "output", "res", "result", "stdout"];

/// The words for input and output in Chinese, traditional Chinese and Japanese, which need no gap around them.
const IN_OTHER_SCRIPTS: [(&str, &str); 3] = [("输入", "输出"), ("輸入", "輸出"), ("入力", "出力")];

/// Words that often mean something else, such as the problems `i` and `o`.
const AMBIGUOUS: [(&str, Role); 3] = [("i", Role::Input), ("dat", Role::Input), ("o", Role::Output)];

/// Which words of a path count as keywords. Pairing tries these in order.
#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// Only the words in its folders count, since a case in `in/` may well be called `no_solution`.
    Folders,
    Strict,
    /// Also counts ambiguous words and parts of words, and takes `expected_output` as one word. Letter case and `.txt`
    /// are ignored.
    Loose,
}

/// A path with its keywords: the words for input and for answer.
pub struct KeywordPath<'a> {
    path: &'a str,
    strictness: Strictness,
    words: Vec<Keyword>,
}

#[derive(Clone, Copy)]
struct Keyword {
    start: usize,
    end: usize,
    role: Role,
}

fn role_of(word: &str) -> Option<Role> {
    let singular = strip_ending(word, "s").filter(|singular| singular.len() > 3).unwrap_or(word);
    let lists = [(&INPUT[..], Role::Input), (&EXPECTED, Role::Expected), (&OUTPUT, Role::Output)];
    lists.iter().find(|(list, _)| list.iter().any(|known| known.eq_ignore_ascii_case(singular))).map(|(_, role)| *role)
}

/// The runs of letters, each with where it starts. `sampleInput` is two.
fn runs(path: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_one_run = |a: &u8, b: &u8| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    };
    let mut end = 0;
    path.as_bytes().chunk_by(is_one_run).filter_map(move |run| {
        end += run.len();
        run[0].is_ascii_alphabetic().then(|| (end - run.len(), &path[end - run.len()..end]))
    })
}

fn word_in(start: usize, run: &str, strictness: Strictness) -> Option<Keyword> {
    let part = |from: usize, to: usize| {
        role_of(&run[from..to]).map(|role| Keyword { start: start + from, end: start + to, role })
    };
    let whole = part(0, run.len());
    if whole.is_some() || strictness != Strictness::Loose {
        return whole;
    }
    match AMBIGUOUS.iter().find(|(word, _)| word.eq_ignore_ascii_case(run)) {
        Some(&(_, role)) => Some(Keyword { start, end: start + run.len(), role }),
        None => (1..run.len()).find_map(|cut| part(cut, run.len()).or_else(|| part(0, run.len() - cut))),
    }
}

impl<'a> KeywordPath<'a> {
    pub fn of(path: &'a str, strictness: Strictness) -> Self {
        let searched = if strictness == Strictness::Folders { split_last(path).0 } else { path };
        let mut words = Vec::from_iter(runs(searched).filter_map(|(start, run)| word_in(start, run, strictness)));
        if !searched.is_ascii() {
            let known =
                IN_OTHER_SCRIPTS.iter().flat_map(|&(input, output)| [(input, Role::Input), (output, Role::Output)]);
            for (word, role) in known {
                words.extend(searched.match_indices(word).map(|(start, _)| Keyword {
                    start,
                    end: start + word.len(),
                    role,
                }));
            }
            words.sort_by_key(|word| word.start);
            // `输入力` holds two of the words, and only the first counts.
            words.dedup_by(|next, word| next.start < word.end);
        }
        words.dedup_by(|next, word| {
            let is_one = strictness == Strictness::Loose
                && ["", "_", "-", " ", "."].contains(&&path[word.end..next.start])
                && word.role != Role::Input
                && next.role != Role::Input;
            if is_one {
                (word.end, word.role) = (next.end, word.role.min(next.role));
            }
            is_one
        });
        Self { path, strictness, words }
    }

    fn text(&self, word: &Keyword) -> &'a str {
        &self.path[word.start..word.end]
    }

    /// The path with each word replaced.
    fn with(&self, mut replace: impl FnMut(usize, &Keyword) -> String) -> String {
        let (mut text, mut copied) = (String::new(), 0);
        for (index, word) in self.words.iter().enumerate() {
            text += &self.path[copied..word.start];
            text += &replace(index, word);
            copied = word.end;
        }
        text + &self.path[copied..]
    }

    /// The path with its keywords blanked out, which is the same for an input and its answer. `None` if it has none.
    pub fn template(&self) -> Option<String> {
        self.words.first()?;
        let template = self.with(|_, _| "\0".to_owned());
        Some(match self.strictness {
            Strictness::Folders | Strictness::Strict => template,
            Strictness::Loose => strip_ending(&template, ".txt").unwrap_or(&template).to_lowercase(),
        })
    }

    /// The role of `other`, which has the same template, if it is an answer to this file.
    pub fn role_of_answer(&self, other: &Self) -> Option<Role> {
        let differing = self
            .words
            .iter()
            .zip(&other.words)
            .filter(|(ours, theirs)| !self.text(ours).eq_ignore_ascii_case(other.text(theirs)));
        let roles = differing
            .map(|(ours, theirs)| (ours.role == Role::Input && theirs.role != Role::Input).then_some(theirs.role));
        roles.collect::<Option<Vec<_>>>()?.into_iter().min()
    }

    pub fn has_word_for_answer(&self) -> bool {
        self.words.iter().any(|word| word.role != Role::Input)
    }

    pub fn has_word_for_expected(&self) -> bool {
        self.words.iter().any(|word| word.role == Role::Expected)
    }

    /// Whether the name ends in a word that can only mean an answer, or is in a folder of that name. `solution.txt` and
    /// `results.txt` do not count, since they may be notes.
    pub fn is_clearly_answer(&self) -> bool {
        self.words.iter().any(|word| {
            let (before, after) = (&self.path[..word.start], &self.path[word.end..]);
            let is_folder = after.starts_with('/') && (before.is_empty() || before.ends_with('/'));
            let is_last = after.is_empty() || after.eq_ignore_ascii_case(".txt");
            let text = self.text(word).to_lowercase();
            let is_ending = before.ends_with('.') && is_last && word.role != Role::Input;
            is_ending || (is_folder || is_last) && ["ans", "expect", "out"].iter().any(|start| text.starts_with(start))
        })
    }

    /// The keywords, in lower case.
    pub fn words(&self) -> Vec<String> {
        self.words.iter().map(|word| self.text(word).to_lowercase()).collect()
    }

    /// The input's path without its words for input, except those that its `answer` has too.
    pub fn case_name(&self, answer: Option<&Self>) -> String {
        let marked = self.with(|index, word| {
            let is_shared = answer.is_some_and(|answer| answer.words[index].role == Role::Input);
            if word.role == Role::Input && !is_shared { "\0" } else { self.text(word) }.to_owned()
        });
        let is_gap = |c: char| "._- ".contains(c);
        let close_up = |name: &str| {
            let pieces = Vec::from_iter(name.split('\0'));
            let Some((last, before)) = pieces.split_last().filter(|_| pieces.len() > 1) else { return name.to_owned() };
            let joined = String::from_iter(before.iter().map(|piece| piece.trim_end_matches(is_gap)).chain([*last]));
            joined.trim_start_matches(is_gap).to_owned()
        };
        let names = strip_ending(&marked, ".txt").unwrap_or(&marked).split('/').map(close_up);
        Vec::from_iter(names.filter(|name| !name.is_empty())).join("/")
    }

    /// The path of this input's answer. It takes the keywords of `model`, which is another case's answer, or else the
    /// usual ones.
    pub fn answer_like(&self, model: Option<&Self>) -> String {
        self.with(|index, word| {
            let ours = self.text(word);
            match model {
                Some(model) => model.text(&model.words[index]).to_owned(),
                None if word.role != Role::Input => ours.to_owned(),
                None => counterpart(ours),
            }
        })
    }
}

fn counterpart(word: &str) -> String {
    if let Some((_, output)) = IN_OTHER_SCRIPTS.iter().find(|(input, _)| *input == word) {
        return (*output).to_owned();
    }
    let lower = word.to_lowercase();
    let theirs = match lower.as_str() {
        "i" => "o".to_owned(),
        "inp" | "dat" => "out".to_owned(),
        _ => lower.replacen("in", "out", 1),
    };
    if word == word.to_uppercase() {
        theirs.to_uppercase()
    } else if word == lower {
        theirs
    } else {
        theirs[..1].to_uppercase() + &theirs[1..]
    }
}
