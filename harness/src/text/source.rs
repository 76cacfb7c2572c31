//! Rough searches in the source code of any language. They are for hints and shortcuts, and never for a verdict.

use super::syntax::{Piece, Syntax, pieces};

/// The trimmed lines, without comments. A comment inside a line splits it in two. `ending` is the file's extension.
pub fn code_lines<'a>(source: &'a str, ending: &str) -> Vec<&'a str> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (_, span) in pieces(source.as_bytes(), Syntax::of_ending(ending)).filter(|(piece, _)| *piece == Piece::Comment)
    {
        lines.extend(source[start..span.start].lines());
        start = span.end;
    }
    // A language whose syntax is only guessed may have `#` comments.
    let is_code = |line: &&str| line.strip_prefix('#').is_none_or(is_directive);
    lines.into_iter().chain(source[start..].lines()).map(str::trim).filter(is_code).collect()
}

fn is_directive(rest: &str) -> bool {
    let word = rest.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    rest.starts_with(['[', '!'])
        || ["if", "ifdef", "ifndef", "elif", "else", "endif", "define", "include"].contains(&word)
}

/// The contents of the line's literals.
fn literals<'a>(line: &'a str, ending: &str) -> impl Iterator<Item = &'a str> {
    let literals = pieces(line.as_bytes(), Syntax::of_ending(ending)).filter(|(piece, _)| *piece == Piece::Literal);
    literals.map(|(_, span)| line[span].trim_start_matches(char::is_alphanumeric).trim_matches(['"', '\'', '#']))
}

/// The file names in the source's strings, including those that are put together, such as `task + ".in"`.
/// There `task` is the stem of `known`, a file that the program is known to use, or else the likeliest quoted word.
pub fn file_names(source: &str, ending: &str, known: Option<&String>) -> Vec<String> {
    let lines = code_lines(source, ending);
    let is_word = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let names_task =
        |line: &&&str| ["setio", "task", "file", "name", "prob"].iter().any(|word| line.to_lowercase().contains(word));
    let quoted_task = lines
        .iter()
        .filter(names_task)
        .flat_map(|line| literals(line, ending))
        .filter(is_word)
        .find(|word| word.len() > 1);
    let task = known.and_then(|name| Some(name.rsplit_once('.')?.0)).or(quoted_task);
    let name = |literal: &str| {
        let (stem, ending) = literal.rsplit_once('.').filter(|(_, ending)| is_word(ending))?;
        let is_put_together = stem.is_empty() || stem == "%s" || stem.starts_with('{') && stem.ends_with('}');
        Some(format!("{}.{ending}", if is_put_together { task? } else { stem.trim_start_matches("./") }))
    };
    lines.iter().flat_map(|line| literals(line, ending)).filter_map(name).collect()
}

pub fn has_word(text: &str, word: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word)
        .any(|(at, _)| !text[..at].ends_with(is_in_name) && !text[at + word.len()..].starts_with(is_in_name))
}

/// Replaces `old` wherever it starts a word or a path.
pub fn replace_word(text: &str, old: &str, new: &str) -> String {
    let mut pieces = text.split(old);
    let mut replaced = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let is_inside = replaced.ends_with(|c: char| c.is_alphanumeric() || "_-./\\".contains(c));
        replaced += if is_inside { old } else { new };
        replaced += piece;
    }
    replaced
}

/// Whether the source asks if the macro `name` is defined, and does not define it itself.
pub fn tests_for(source: &str, ending: &str, name: &str) -> bool {
    let defines_it = |line: &&str| line.trim_start_matches(['#', ' ']).split_whitespace().take(2).eq(["define", name]);
    let lines = Vec::from_iter(code_lines(source, ending).into_iter().filter(|line| has_word(line, name)));
    !lines.is_empty() && !lines.iter().any(defines_it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_found_however_they_are_put_together() {
        for (ending, source, names) in [
            ("c", r#"puts("//"); freopen("a.in", "r", stdin); // freopen("b.in", "r", stdin);"#, "a.in"),
            ("rb", "/* open('a.in') */\n# open('b.in')\nopen('./c.in')", "c.in"),
            ("py", "n = 4 // 2; open('a.in') # open('b.in')", "a.in"),
            ("cpp", "void setIO(string s) { freopen((s + \".in\").c_str(), \"r\", stdin); }\nsetIO(\"ab\");", "ab.in"),
            ("cpp", "#define TASK \"sum\"\nfreopen(TASK\".INP\", \"r\", stdin);", "sum.INP"),
        ] {
            assert_eq!(file_names(source, ending, None).join(" "), names, "{source}");
        }
        assert_eq!(file_names("open(f'{x}.in')", "py", Some(&"cow.out".to_owned())), ["cow.in"]);
    }

    #[test]
    fn a_macro_that_is_only_mentioned_is_not_tested() {
        assert!(tests_for("# ifndef LOCAL", "c", "LOCAL"));
        assert!(!tests_for("// #ifndef LOCAL\nint LOCALS;", "c", "LOCAL"));
        assert!(!tests_for("#define LOCAL\n#ifndef LOCAL", "c", "LOCAL"));
    }
}
