//! The user's shell: a Unix one, or PowerShell on Windows.

/// The keys that end the input at a terminal.
pub const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// The separator between two commands. The PowerShell that comes with Windows has no `&&`.
pub const THEN: &str = if cfg!(windows) { "; " } else { " && " };

fn is_plain(word: &str, marks: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || marks.contains(c))
}

pub fn for_unix(word: &str) -> String {
    if is_plain(word, "-_./+=:,@") { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

pub fn for_powershell(word: &str) -> String {
    // PowerShell would split a word such as `-a.b` in two.
    if is_plain(word, "-_./+=:") && !word.starts_with('-') {
        return word.to_owned();
    }
    // PowerShell treats curly quotes as straight quotes.
    let doubled = word.chars().flat_map(|c| std::iter::repeat_n(c, 1 + usize::from("'‘’‚‛".contains(c))));
    format!("'{}'", String::from_iter(doubled))
}

/// The words of a command. `None` if a quote is not closed. On Windows a backslash is part of a path.
pub fn split(command: &str) -> Option<Vec<String>> {
    if !cfg!(windows) {
        return shlex::split(command);
    }
    // No argument can contain a NUL, so NUL can replace the backslash during the split.
    Some(shlex::split(&command.replace('\\', "\0"))?.iter().map(|word| word.replace('\0', "\\")).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_only_when_needed() {
        assert_eq!(["a/b.rs", "it's here", ""].map(for_unix), ["a/b.rs", r"'it'\''s here'", "''"]);
        assert_eq!(
            ["C:/a/b.rs", "it's $here’", "", "a,b", "@a", "-a.b"].map(for_powershell),
            ["C:/a/b.rs", "'it''s $here’’'", "''", "'a,b'", "'@a'", "'-a.b'"]
        );
    }

    #[test]
    fn a_backslash_is_an_escape_only_on_a_unix() {
        let expected = if cfg!(windows) { [r".\a.exe", r"b c\d"] } else { [".a.exe", r"b c\d"] };
        assert_eq!(split(r#".\a.exe "b c\d""#).unwrap(), expected);
    }
}
