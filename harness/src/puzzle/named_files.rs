//! Files in a solution's working folder that replace its stdin and stdout.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::files;
use crate::text::{escape, fault_on_windows, file_names};

/// An empty name means the standard stream.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamedFiles {
    pub input: String,
    pub output: String,
}

impl NamedFiles {
    pub fn output(&self) -> Option<&str> {
        (!self.output.is_empty()).then_some(&self.output)
    }

    pub fn are_streams(&self) -> bool {
        *self == Self::default()
    }
}

/// The input and output files that a program's source names. It need not open any of them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FilesInSource {
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
}

impl FilesInSource {
    pub fn of(sources: &[PathBuf]) -> Self {
        let names_in =
            |path: &PathBuf| file_names(&files::read_source(path).unwrap_or_default(), &files::ending(path), None);
        let names = BTreeSet::from_iter(sources.iter().flat_map(names_in));
        let (outputs, others): (Vec<_>, Vec<_>) = names.into_iter().partition(|name| is_output_name(name));
        Self { inputs: others.into_iter().filter(|name| is_input_name(name)).collect(), outputs }
    }
}

/// A name must stay inside the working folder. Contest systems call the streams `stdin` and `stdout`.
pub fn parse_file_name(name: &str) -> Result<String, String> {
    let bare = name.replace("{puzzle}", "p");
    if ["stdin", "stdout"].contains(&name) {
        Ok(String::new())
    } else if bare.contains(['{', '}']) {
        Err(format!("`{name}` has a placeholder other than {{puzzle}}"))
    } else if bare.contains(|c: char| c.is_control() || "/\\".contains(c))
        || [".", ".."].contains(&name)
        || name.len() > 200
    {
        Err(format!("`{}` is not the plain name of a file, such as input.txt", escape::line(name)))
    } else if let Some(fault) = fault_on_windows(&bare) {
        Err(format!("`{name}` cannot be used: {fault}"))
    } else {
        Ok(name.to_owned())
    }
}

pub fn is_input_name(name: &str) -> bool {
    is_named_for(name, &["in", "inp", "input", "dat"])
}

pub fn is_output_name(name: &str) -> bool {
    is_named_for(name, &["out", "output", "ans", "res", "sol"])
}

/// Whether one of the words is the extension, as in `fence.in`, or the name of a text file, as in `input.txt`.
fn is_named_for(name: &str, words: &[&str]) -> bool {
    let lower = name.to_lowercase();
    let Some((stem, ending)) = lower.rsplit_once('.').filter(|(stem, _)| !stem.is_empty()) else { return false };
    let says_so = ending == "txt" && stem.split(|c: char| !c.is_alphabetic()).any(|word| words.contains(&word));
    parse_file_name(name).is_ok() && !name.contains(['%', ' ']) && (says_so || words.contains(&ending))
}
