//! Where the files of a new case or a new answer go, so that they are read back as that case.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::standard_names::{self, classify};
use super::words::{KeywordPath, Strictness};
use crate::error::{Error, Result};
use crate::files;
use crate::places::Places;
use crate::puzzle::{Case, NewCases, Puzzle};
use crate::text::escape;

/// Fails for a case that has no files of its own.
pub fn check_writable(case: &Case, places: &Places) -> Result<()> {
    if let Some(origin) = places.archives.origin(&case.input) {
        Err(Error::invalid(&origin, "the judge does not write into an archive; unpack it to change this case"))
    } else if case.embedded().is_some() {
        let cause = format!("the judge does not write into this file; edit the case `{}` in it", case.name);
        Err(Error::invalid(&case.input, cause))
    } else {
        Ok(())
    }
}

/// A case that the puzzle does not have yet, with no answer.
pub fn new_case(puzzle: &Puzzle, name: &str) -> Result<Case> {
    check_room(puzzle)?;
    let prefix = puzzle.case_folder.prefix();
    let name = &format!("{prefix}{}", name.strip_prefix(prefix).unwrap_or(name));
    if !prefix.is_empty() && name.contains('/') {
        return Err(Error::message(format!(
            "the cases of {} are single files, so a case's name cannot have a /",
            puzzle.name
        )));
    }
    let file = match &puzzle.case_folder.names {
        Some(names) => names.input.file_of(name),
        None => numbered_like_the_others(puzzle, name).unwrap_or_else(|| format!("{name}.in")),
    };
    Ok(Case { name: name.to_owned(), input: puzzle.case_folder.path.join(file), ..Case::default() })
}

/// Fails if a new file would not be found among the puzzle's cases.
fn check_room(puzzle: &Puzzle) -> Result<()> {
    if puzzle.case_folder.new_cases != NewCases::Nowhere {
        return Ok(());
    }
    Err(Error::message(format!(
        "{} has no place for a new file; add a [[layout]] whose `cases` matches names such as {{puzzle}}_1.in and \
         {{puzzle}}_1.out",
        puzzle.name
    )))
}

/// Gives `in3.txt` beside `in1.txt` and `in2.txt`, so that the tool which made those files finds it too.
fn numbered_like_the_others(puzzle: &Puzzle, name: &str) -> Option<String> {
    let is_number = |name: &str| name.parse::<u32>().is_ok();
    let files =
        puzzle.cases.iter().map(|case| name_among_cases(puzzle, &case.input).filter(|file| !has_standard_name(file)));
    let (model, case) = (files.collect::<Option<Vec<_>>>()?.pop()?, puzzle.cases.last()?);
    (is_number(name) && is_number(&case.name)).then(|| model.replacen(&case.name, name, 1))
}

fn name_among_cases(puzzle: &Puzzle, path: &Path) -> Option<String> {
    let folders = puzzle.case_folder.places.iter().map(|answer_path| super::folder_of(answer_path));
    let folders = folders.chain([puzzle.case_folder.path.clone()]);
    let names = folders.filter_map(|folder| path.strip_prefix(folder).ok()?.to_str()).filter(|name| !name.is_empty());
    names.min_by_key(|name| name.len()).map(|name| escape::display(name.as_ref()))
}

fn has_standard_name(file: &str) -> bool {
    classify(file, &HashSet::new()).is_some()
}

/// Where the answer to an input belongs, according to the input's name and the names of the other cases.
pub fn usual_answer_path(puzzle: &Puzzle, input: &Path) -> PathBuf {
    let Some(file) = &name_among_cases(puzzle, input) else { return standard_names::answer_path(input) };
    let folder = input.ancestors().nth(Path::new(file).iter().count()).unwrap_or(input);
    if let Some(names) = &puzzle.case_folder.names
        && let Some(case) = names.input.case_of(file)
    {
        return folder.join(names.answer.file_of(&case));
    } else if has_standard_name(file) {
        return standard_names::answer_path(input);
    }
    let strictness = if KeywordPath::of(file, Strictness::Strict).words().is_empty() {
        Strictness::Loose
    } else {
        Strictness::Strict
    };
    let ours = KeywordPath::of(file, strictness);
    let model = puzzle.cases.iter().find_map(|case| {
        let names = [name_among_cases(puzzle, &case.input)?, name_among_cases(puzzle, case.answer.as_deref()?)?];
        let [input, answer] = names.each_ref().map(|name| KeywordPath::of(name, strictness));
        (input.words() == ours.words() && input.template() == answer.template()).then(|| names[1].clone())
    });
    folder.join(ours.answer_like(model.as_ref().map(|name| KeywordPath::of(name, strictness)).as_ref()))
}

/// Where to write a case's answer. Fails if an unpaired file looks like that answer.
pub fn path_for_answer(puzzle: &Puzzle, case: &Case, places: &Places) -> Result<PathBuf> {
    check_writable(case, places)?;
    if let Some(fault) = case.fault() {
        return Err(Error::message(fault));
    } else if let Some(answer) = &case.answer {
        return Ok(answer.clone());
    }
    check_room(puzzle)?;
    let answer_path = usual_answer_path(puzzle, &case.input);
    let is_lookalike = |stray: &&PathBuf| {
        let is_numbered = files::ending(stray).starts_with(|c: char| c.is_ascii_digit());
        stray.with_extension("") == case.input.with_extension("") && !is_numbered
            || stray.with_extension("") == answer_path
            || identifying_words(stray) == identifying_words(&case.input)
    };
    let Some(stray) = puzzle.case_folder.unpaired_files.iter().find(is_lookalike) else { return Ok(answer_path) };
    let (input, answer_path) = (escape::path(&case.input), escape::path(answer_path));
    Err(Error::invalid(stray, format!("it looks like the answer to {input}; rename it to {answer_path}, or remove it")))
}

/// The runs of letters and of digits in a path, without those that only say what kind of file it is.
fn identifying_words(path: &Path) -> Vec<String> {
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
