//! Splits a compile command into what a contest site also has, and what only the user has.

use super::search::is_system_folder;
use crate::build::Builder;
use crate::puzzle::ONLINE_JUDGE;
use crate::text::shell;

/// Each flag takes a value: attached, after `=`, or as the next word. A flag comes before any that is its prefix.
const FOLDER_FLAGS: [&str; 7] =
    ["-I", "-isystem", "-iquote", "-idirafter", "--include-directory", "-L", "--library-directory"];
const HEADER_FLAGS: [&str; 4] = ["-include", "--include", "-imacros", "--imacros"];
const MACRO_FLAGS: [&str; 2] = ["-D", "--define-macro"];

/// A command of gcc or clang.
#[derive(Default)]
pub struct SplitCommand {
    /// The command without the user's folders, files and macros.
    pub alone: Vec<String>,
    /// The headers that the command includes before the source.
    pub forced_headers: Vec<String>,
    /// The macros that the command defines, as `NAME` or `NAME=value`.
    pub macros: Vec<String>,
}

impl SplitCommand {
    pub fn of(command: &[String], builder: &Builder) -> Self {
        let mut split = Self { alone: command[..1].to_vec(), ..Self::default() };
        let mut words = command[1..].iter().flat_map(|word| unpacked(word, builder));
        while let Some(word) = words.next() {
            let flags = FOLDER_FLAGS.iter().chain(&HEADER_FLAGS).chain(&MACRO_FLAGS);
            let Some(flag) = flags.copied().find(|flag| word.starts_with(flag)) else {
                // A file in the project is another source or a library, which the site lacks.
                if builder.named_file(&word).is_none() {
                    split.alone.push(word);
                }
                continue;
            };
            let value = match &word[flag.len()..] {
                "" => words.next().unwrap_or_default(),
                joined => joined.trim_start_matches('=').to_owned(),
            };
            if HEADER_FLAGS.contains(&flag) {
                split.forced_headers.push(value.replace("{root}", &builder.scope.root.to_string_lossy()));
            } else if MACRO_FLAGS.contains(&flag) && value.split('=').next() != Some(ONLINE_JUDGE) {
                split.macros.push(value);
            } else if MACRO_FLAGS.contains(&flag) || is_system_folder(value.as_ref()) {
                split.alone.extend([flag.to_owned(), value]);
            }
        }
        split
    }
}

/// A command of rustc without the user's libraries and `cfg` options.
pub fn for_rustc_alone(command: &[String]) -> Vec<String> {
    const OWN: [&str; 3] = ["--extern", "-L", "--cfg"];
    let (mut kept, mut words) = (Vec::new(), command.iter());
    while let Some(word) = words.next() {
        let Some(flag) = OWN.iter().find(|flag| word.starts_with(*flag)) else {
            kept.push(word.clone());
            continue;
        };
        let value = if word == flag { words.next().map_or("", String::as_str) } else { &word[flag.len()..] };
        if value.trim_start_matches('=') == ONLINE_JUDGE {
            kept.push(format!("--cfg={ONLINE_JUDGE}"));
        }
    }
    kept
}

/// The flags that a word stands for: `@FILE` and `-Wp,A,B` each hold several.
fn unpacked(word: &str, builder: &Builder) -> Vec<String> {
    let of_file = || shell::split(&std::fs::read_to_string(builder.named_file(word.strip_prefix('@')?)?).ok()?);
    let for_preprocessor = || Some(word.strip_prefix("-Wp,")?.split(',').map(str::to_owned).collect());
    of_file().or_else(for_preprocessor).unwrap_or_else(|| vec![word.to_owned()])
}
