//! A folder of cases, in any of the ways that judges and download tools name them.

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Places;
use crate::files::{self, Fingerprint};
use crate::model::comparison::Decoding;
use crate::model::error::Result;
use crate::model::escape;
use crate::model::names::natural_order;
use crate::model::puzzle::{Case, CaseOptions};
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

/// The cases in natural order, and warnings.
pub fn read(folder: &Path, places: &Places) -> Result<(Vec<Case>, Vec<String>)> {
    let paths = files::walk(folder).collect::<Result<Vec<_>>>()?;
    let skip = folder.join("").as_os_str().len();
    let names: Vec<_> = paths.iter().map(|path| escape::line(&path.as_os_str().as_encoded_bytes()[skip..])).collect();
    let mut folders: Vec<_> = names.iter().map(|name| split_last(name).0).collect();
    folders.dedup();
    let folders: HashSet<_> = folders.into_iter().collect();
    let member = |(name, path): (&String, PathBuf)| {
        let lost = || files::is_lost_folder(&path).then(|| (name.clone(), Role::Input));
        classify(name, &folders).or_else(lost).map(|(case, role)| Member { case, role, path })
    };
    let mut members: Vec<_> = names.iter().zip(paths).filter_map(member).collect();
    drop(names);
    members.sort_unstable_by(|a, b| {
        natural_order(&a.case, &b.case).then(a.role.cmp(&b.role)).then_with(|| a.path.cmp(&b.path))
    });

    let (mut cases, mut warnings) = (Vec::with_capacity(members.len() / 2), Vec::new());
    for group in members.chunk_by_mut(|a, b| a.case == b.case) {
        if group[0].role != Role::Input {
            warnings.push(format!("{} is an answer with no input", places.show(&group[0].path)));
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
    Ok((cases, warnings))
}

fn same_text(first: &Path, second: &Path) -> bool {
    let digest = |path| {
        let mut stream: Box<dyn Read> = text::open(path, Decoding::Text).ok()?.0;
        Some(Fingerprint::default().add_stream(&mut stream).ok()?.finish())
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

/// Where the answer to an input belongs, in the input's own layout.
pub fn answer_path(input: &Path) -> PathBuf {
    let folder = input.parent().unwrap_or(input);
    let file = input.file_name().unwrap_or_default().to_string_lossy();
    let twin = TWIN_FOLDERS
        .iter()
        .find(|(inputs, _)| folder.ends_with(inputs))
        .map(|(_, answers)| folder.with_file_name(answers));
    let text_stem = strip_ending(&file, ".txt");
    if let Some(stem) = strip_ending(text_stem.unwrap_or(&file), ".in") {
        return twin.filter(|twin| twin.is_dir()).unwrap_or(folder.to_owned()).join(format!("{stem}.out"));
    }
    let name = match file.split_at_checked("input".len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case("input") => format!("output{rest}"),
        _ if text_stem.is_some() => file.into_owned(),
        _ => return folder.join(format!("{file}.a")),
    };
    twin.unwrap_or(folder.to_owned()).join(name)
}
