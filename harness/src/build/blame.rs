//! Whose fault it is when a compiler fails: the source's, or the machine's.

use std::ffi::OsString;
use std::path::Path;

use super::messages::shorten;
use super::{BuildError, Sources, hints};
use crate::files;
use crate::process::AbnormalEnd;
use crate::text::SearchableText;

const OUT_OF_SPACE: [&str; 5] = [
    "There is not enough space on the disk",
    "No space left on device",
    "Disk quota exceeded",
    "File size limit exceeded",
    "File too large",
];

const OTHER_MACHINE_FAULTS: [&str; 8] = [
    "Killed signal terminated program",
    "Too many open files",
    "Resource temporarily unavailable",
    "Read-only file system",
    "Input/output error",
    "error: linker `",
    "fatal error: cannot execute",
    "error while loading shared libraries",
];

/// A Mac has placeholders for the compilers and for Java, which print these messages until the real ones are installed.
const NOT_INSTALLED: [&str; 5] = [
    "xcrun: error: ",
    "No developer tools were found",
    "You have not agreed to the Xcode",
    "Unable to locate a Java Runtime",
    "No Java runtime present",
];

const CODE_PAGE_HINT: &str = "hint: an old gcc cannot open a folder whose path is not in the system's code page. \
    Give -I a path from the project's folder, without {root}, or update gcc";

/// `folder` is where the compiler wrote.
pub fn check(
    argv: &[OsString],
    exit_code: Result<i32, AbnormalEnd>,
    messages: &str,
    sources: &Sources,
    folder: &Path,
) -> Result<(), BuildError> {
    let with = |headline: &str| format!("{headline}\n{}", shorten(messages)).trim().to_owned();
    let is_out_of_space =
        || OUT_OF_SPACE.iter().any(|sign| messages.contains(sign)) && files::is_low_on_disk_space(folder);
    let says = |signs: &[&str]| compiler_says(signs, messages, || SearchableText::of(sources.texts()));
    match exit_code {
        Ok(0) => Ok(()),
        _ if says(&NOT_INSTALLED) => Err(BuildError::NotInstalled(with(&format!(
            "the compiler for {} is not installed:",
            sources.language.name
        )))),
        _ if is_out_of_space() || says(&OUT_OF_SPACE) || says(&OTHER_MACHINE_FAULTS) => {
            Err(BuildError::Judge(with("the compiler could not do its work:")))
        }
        Ok(_) if cfg!(windows) && cannot_spell_name(messages) => Err(BuildError::Judge(with(
            "the compiler cannot open a name that is not in the system's code page; rename the file, or update gcc:",
        ))),
        Ok(code @ (126 | 127)) => {
            Err(BuildError::Judge(with(&format!("the compile command could not be run (exit code {code}):"))))
        }
        Ok(code) if messages.is_empty() => {
            Err(BuildError::Compile(format!("the compiler exited with code {code} and no message")))
        }
        Ok(_) if cfg!(windows) && may_not_spell_folder(argv, messages) => {
            Err(BuildError::Compile(format!("{}\n{CODE_PAGE_HINT}", shorten(messages))))
        }
        Ok(_) => {
            let source = || sources.texts().flatten().copied().collect();
            let hint =
                hints::for_failure(&sources.language.name, messages, &source).map(|hint| format!("\nhint: {hint}"));
            Err(BuildError::Compile(shorten(messages) + &hint.unwrap_or_default()))
        }
        Err(end @ (AbnormalEnd::Signal(_) | AbnormalEnd::Killed | AbnormalEnd::FileSize)) => {
            Err(BuildError::Judge(with(&format!("the compiler {end}"))))
        }
        Err(end) => Err(BuildError::Compile(with(&format!("the compiler {end}")))),
    }
}

/// Windows gives an old gcc a `?` for each letter outside the code page, and no file name can contain `?`.
fn cannot_spell_name(messages: &str) -> bool {
    let is_about_name = |line: &str| line.contains('?') && line.ends_with(": Invalid argument");
    messages.lines().next().is_some_and(is_about_name)
}

/// An old gcc silently skips a folder whose name is outside the code page, so the header may also simply be missing.
fn may_not_spell_folder(argv: &[OsString], messages: &str) -> bool {
    let is_odd_folder = |word: &OsString| word.as_encoded_bytes().starts_with(b"-I") && !word.is_ascii();
    messages.contains(": No such file or directory") && argv.iter().any(is_odd_folder)
}

/// A source can make a compiler say anything. So a sign counts only in a line that neither quotes
/// the source nor points into it, and only if the source does not contain it.
fn compiler_says(signs: &[&str], messages: &str, source: impl Fn() -> SearchableText) -> bool {
    let lines: Vec<_> = messages.lines().collect();
    let is_about_source = |index: usize| {
        let names_a_line = lines[index].split(':').skip(1).any(|part| part.parse::<u32>().is_ok());
        let points_below = lines.get(index + 1).is_some_and(|next| next.trim_start().starts_with("--> "));
        // rustc passes on what the linker said as an indented note.
        let is_quotation = lines[index].starts_with(' ') && !lines[index].trim_start().starts_with("= note: ");
        names_a_line || points_below || is_quotation
    };
    signs.iter().any(|sign| {
        (0..lines.len()).any(|index| lines[index].contains(sign) && !is_about_source(index)) && !source().has(sign)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_compilers_own_words_blame_the_machine() {
        for (messages, source, blamed) in [
            ("ld: final link failed: No space left on device", "", true),
            ("a.c:1:2: warning: unused\ng++: fatal error: Killed signal terminated program cc1plus", "", true),
            ("error: linking with `cc` failed\n  = note: ld: Too many open files", "", true),
            ("xcrun: error: invalid active developer path (/Library/Developer/CommandLineTools)", "", true),
            ("a.c:1:2: error: #error Input/output error", "", false),
            ("error: Input/output error\n --> a.rs:1:1", "", false),
            ("  File \"a.py\", line 1\n    print(\"Input/output error\"\nSyntaxError", "", false),
            ("ld: undefined reference to `Too many open files'", "asm(\"Too many \" \"open files\")", false),
        ] {
            let signs = [&OUT_OF_SPACE[..], &OTHER_MACHINE_FAULTS, &NOT_INSTALLED].concat();
            assert_eq!(
                compiler_says(&signs, messages, || SearchableText::of([source.as_bytes()])),
                blamed,
                "{messages}"
            );
        }
    }
}
