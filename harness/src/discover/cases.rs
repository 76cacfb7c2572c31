//! A folder of cases, in any of the ways that judges and download tools name them.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Places;
use crate::files;
use crate::fingerprint::Digest;
use crate::model::comparison::Decoding;
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Case, CaseOptions, Puzzle};
use crate::text;

/// Folders of inputs, and the folders of answers that go with them.
const TWIN_FOLDERS: [(&str, &str); 2] = [("in", "out"), ("input", "output")];

/// Answers come in order of preference.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Role {
    Input,
    Answer,
    Output,
}

struct Member {
    case: String,
    role: Role,
    path: PathBuf,
}

/// Gives a puzzle what is in its folder of cases, in natural order.
pub fn add(puzzle: &mut Puzzle, places: &Places) -> Result<()> {
    let Puzzle { cases_dir: folder, cases, strays, orphans, warnings, .. } = puzzle;
    let paths = files::walk(folder).collect::<Result<Vec<_>>>()?;
    let skip = folder.join("").as_os_str().len();
    let names: Vec<_> = paths.iter().map(|path| escape::line(&path.as_os_str().as_encoded_bytes()[skip..])).collect();
    let mut folders: Vec<_> = names.iter().map(|name| split_last(name).0).collect();
    folders.dedup();
    let folders: HashSet<_> = folders.into_iter().collect();
    let mut members = Vec::with_capacity(paths.len());
    for (name, path) in names.iter().zip(paths) {
        match classify(name, &folders) {
            Some((case, role)) => members.push(Member { case, role, path }),
            None if files::is_lost_folder(&path) => {
                members.push(Member { case: name.clone(), role: Role::Input, path })
            }
            None => strays.push(path),
        }
    }
    drop(names);
    members.sort_unstable_by(|a, b| {
        natural_order(&a.case, &b.case).then(a.role.cmp(&b.role)).then_with(|| a.path.cmp(&b.path))
    });

    cases.reserve(members.len() / 2);
    for group in members.chunk_by_mut(|a, b| a.case == b.case) {
        if group[0].role != Role::Input {
            orphans.push(std::mem::take(&mut group[0].path));
            continue;
        }
        let mut fault = None;
        for pair in group.windows(2).filter(|pair| pair[0].role != Role::Input || pair[1].role == Role::Input) {
            let [first, second] = [&pair[0], &pair[1]].map(|member| places.show(&member.path));
            if same_text(&pair[0].path, &pair[1].path) {
            } else if pair[0].role == pair[1].role {
                fault = Some(format!("{first} and {second} differ, and both belong to this case; remove one"));
            } else {
                warnings.push(format!("{first} and {second} differ; the first is the answer"));
            }
        }
        cases.push(Case {
            answer: group
                .iter_mut()
                .find(|member| member.role != Role::Input)
                .map(|member| std::mem::take(&mut member.path)),
            name: std::mem::take(&mut group[0].case),
            input: std::mem::take(&mut group[0].path),
            options: fault.map(|fault| Arc::new(CaseOptions { fault: Some(fault), ..CaseOptions::default() })),
        });
    }
    Ok(())
}

fn same_text(first: &Path, second: &Path) -> bool {
    let digest = |path| {
        let mut stream: Box<dyn Read> = text::open(path, Decoding::Text).ok()?.0;
        Some(Digest::default().add_stream(&mut stream).ok()?.finish())
    };
    digest(first).is_some_and(|first| Some(first) == digest(second))
}

/// The folder, with its slash, and the last name.
fn split_last(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn strip_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}

/// The case that a file belongs to, and what it is to that case.
fn classify(path: &str, folders: &HashSet<&str>) -> Option<(String, Role)> {
    let (folder, file) = split_last(path);
    let (above, folder_name) = split_last(folder.trim_end_matches('/'));
    let twin = TWIN_FOLDERS.iter().find_map(|&(inputs, answers)| match folder_name {
        _ if folder_name == inputs => Some((Role::Input, answers)),
        _ if folder_name == answers => Some((Role::Output, inputs)),
        _ => None,
    });
    let has_twin = twin.is_some_and(|(_, twin)| folders.contains(format!("{above}{twin}/").as_str()));

    // Windows hides `.txt`, so `1.in.txt` looks like `1.in` there.
    let text_stem = strip_ending(file, ".txt");
    let name = text_stem.unwrap_or(file);
    let endings = [(".in", Role::Input), (".out", Role::Output), (".ans", Role::Answer), (".a", Role::Answer)];
    let by_ending = endings.iter().find_map(|&(ending, role)| Some((strip_ending(name, ending)?, role)));
    let by_prefix = || {
        [("input", Role::Input), ("output", Role::Output)].into_iter().find_map(|(prefix, role)| {
            let (start, rest) = text_stem?.split_at_checked(prefix.len())?;
            let rest = rest.trim_start_matches(['_', '-', '.']);
            start.eq_ignore_ascii_case(prefix).then_some((if rest.is_empty() { "input" } else { rest }, role))
        })
    };
    let by_folder = || text_stem.zip(twin.map(|(role, _)| role));
    let is_numbered = file.bytes().all(|byte| byte.is_ascii_digit());
    let by_number = || is_numbered.then_some((file, twin.filter(|_| has_twin).map_or(Role::Input, |(role, _)| role)));
    let (stem, role) = by_ending.or_else(by_prefix).or_else(by_folder).or_else(by_number)?;

    let folder_is_role = has_twin || twin.is_some() && by_ending.is_none() && text_stem.is_some();
    Some(([if folder_is_role { above } else { folder }, stem].concat(), role))
}

/// Where to write a case's answer. It is an error for another file to look as if it were that answer.
pub fn place_for_answer(puzzle: &Puzzle, case: &Case) -> Result<PathBuf> {
    if let Some(answer) = &case.answer {
        return Ok(answer.clone());
    }
    let place = answer_path(&case.input);
    let is_lookalike = |stray: &&PathBuf| {
        stray.with_extension("") == case.input.with_extension("") || telling_words(stray) == telling_words(&case.input)
    };
    match puzzle.strays.iter().chain(&puzzle.orphans).find(is_lookalike) {
        None => Ok(place),
        Some(stray) => {
            let (input, place) = (escape::path(&case.input), escape::path(place));
            Err(Error::invalid(
                stray,
                format!("it looks like the answer to {input}; rename it to {place}, or remove it"),
            ))
        }
    }
}

/// The runs of letters and of digits in a path, without those that only say what kind of file it is.
fn telling_words(path: &Path) -> Vec<String> {
    #[rustfmt::skip]
    const KINDS: &[&str] = &[
        "i", "in", "inp", "input", "o", "out", "output", "ans", "answer", "sol", "solution",
        "ok", "exp", "expect", "expected", "res", "result", "correct", "txt", "dat",
    ];
    let letters: Vec<char> = escape::path(path).to_lowercase().chars().collect();
    let runs = letters.chunk_by(|a, b| (a.is_alphabetic(), a.is_numeric()) == (b.is_alphabetic(), b.is_numeric()));
    let words = runs.filter(|run| run[0].is_alphanumeric()).map(String::from_iter);
    let is_kind =
        |word: &str| KINDS.contains(&word) || word.strip_suffix('s').is_some_and(|word| KINDS.contains(&word));
    words.filter(|word| !is_kind(word)).map(|word| word.trim_start_matches('0').to_owned()).collect()
}

/// Where the answer to an input belongs, in the input's own layout.
pub fn answer_path(input: &Path) -> PathBuf {
    let folder = input.parent().unwrap_or(input);
    let twin = TWIN_FOLDERS.iter().find(|(inputs, _)| folder.ends_with(inputs));
    let twin = twin.map(|(_, answers)| folder.with_file_name(answers));
    // A name need not be text.
    let file = input.file_name().unwrap_or_default().as_encoded_bytes();
    let lower = file.to_ascii_lowercase();
    let named = |folder: &Path, parts: [&[u8]; 2]| folder.join(files::os_string(parts.concat()));
    if let Some(stem) = lower.strip_suffix(b".txt").unwrap_or(&lower).strip_suffix(b".in") {
        named(twin.as_deref().filter(|twin| twin.is_dir()).unwrap_or(folder), [&file[..stem.len()], b".out"])
    } else if lower.starts_with(b"input") {
        named(twin.as_deref().unwrap_or(folder), [b"output", &file["input".len()..]])
    } else if lower.ends_with(b".txt") {
        named(twin.as_deref().unwrap_or(folder), [file, b""])
    } else {
        named(folder, [file, b".a"])
    }
}
