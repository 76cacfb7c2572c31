//! The standard names, such as `NAME.in`, by which a file belongs to a case even when it is alone. They are tried
//! before the general rule. They must not change, since baselines store the case names that they give.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Role;
use crate::files;

/// Folders of inputs, and the folders of answers that go with them.
const FOLDER_PAIRS: [(&str, &str); 2] = [("in", "out"), ("input", "output")];

/// Whether a folder of this name holds only inputs, or only answers.
pub fn is_half(name: &str) -> bool {
    let halves = ["in", "input", "stdin", "out", "output", "stdout", "ans", "answer", "expected"];
    halves
        .iter()
        .any(|half| [Some(name), strip_ending(name, "s")].iter().flatten().any(|name| name.eq_ignore_ascii_case(half)))
}

/// Splits a path into its folder, with the slash, and its last name.
pub fn split_last(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

pub fn strip_ending<'a>(name: &'a str, ending: &str) -> Option<&'a str> {
    let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
    end.eq_ignore_ascii_case(ending).then_some(stem)
}

/// The case that a file belongs to, and its role in that case.
pub fn classify(path: &str, folders: &HashSet<&str>) -> Option<(String, Role)> {
    let (folder, file) = split_last(path);
    let (above, folder_name) = split_last(folder.trim_end_matches('/'));
    let partner = FOLDER_PAIRS.iter().find_map(|&(inputs, answers)| match folder_name {
        _ if folder_name == inputs => Some((Role::Input, answers)),
        _ if folder_name == answers => Some((Role::Output, inputs)),
        _ => None,
    });
    let has_partner = partner.is_some_and(|(_, partner)| folders.contains(format!("{above}{partner}/").as_str()));

    // Windows hides `.txt`, so `1.in.txt` looks like `1.in` there.
    let text_stem = strip_ending(file, ".txt");
    let name = text_stem.unwrap_or(file);
    let endings = [(".in", Role::Input), (".out", Role::Output), (".ans", Role::Expected), (".a", Role::Expected)];
    let by_ending = endings.iter().find_map(|&(ending, role)| Some((strip_ending(name, ending)?, role)));
    let by_prefix = || {
        [("input", Role::Input), ("output", Role::Output)].into_iter().find_map(|(prefix, role)| {
            let (start, rest) = text_stem?.split_at_checked(prefix.len())?;
            let rest = rest.trim_start_matches(['_', '-', '.']);
            start.eq_ignore_ascii_case(prefix).then_some((if rest.is_empty() { "input" } else { rest }, role))
        })
    };
    let by_folder = || text_stem.zip(partner.map(|(role, _)| role));
    let is_numbered = file.bytes().all(|byte| byte.is_ascii_digit());
    let by_number =
        || is_numbered.then_some((file, partner.filter(|_| has_partner).map_or(Role::Input, |(role, _)| role)));
    let (stem, role) = by_ending.or_else(by_prefix).or_else(by_folder).or_else(by_number)?;

    let folder_is_role = has_partner || partner.is_some() && by_ending.is_none() && text_stem.is_some();
    Some(([if folder_is_role { above } else { folder }, stem].concat(), role))
}

/// Where the answer to an input belongs, in the input's own layout.
pub fn answer_path(input: &Path) -> PathBuf {
    let folder = input.parent().unwrap_or(input);
    let partner = FOLDER_PAIRS.iter().find(|(inputs, _)| folder.ends_with(inputs));
    let partner = partner.map(|(_, answers)| folder.with_file_name(answers));
    // A file name need not be valid UTF-8.
    let file = input.file_name().unwrap_or_default().as_encoded_bytes();
    let lower = file.to_ascii_lowercase();
    let named = |folder: &Path, parts: [&[u8]; 2]| folder.join(files::os_string(parts.concat()));
    if let Some(stem) = lower.strip_suffix(b".txt").unwrap_or(&lower).strip_suffix(b".in") {
        let folder = partner.as_deref().filter(|partner| partner.is_dir()).unwrap_or(folder);
        let usual = named(folder, [&file[..stem.len()], b".out"]);
        // A compiler may have taken the name `a.out`.
        if files::is_program(&usual) { usual.with_extension("ans") } else { usual }
    } else if lower.starts_with(b"input") {
        named(partner.as_deref().unwrap_or(folder), [b"output", &file["input".len()..]])
    } else if lower.ends_with(b".txt") {
        named(partner.as_deref().unwrap_or(folder), [file, b""])
    } else {
        named(folder, [file, b".a"])
    }
}
