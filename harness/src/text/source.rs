//! Rough readings of source code in any language. They are for hints and shortcuts, and never for a verdict.

/// The lines that are not comments, without any comment at their ends.
pub fn code_lines(source: &str) -> Vec<&str> {
    let mut pieces = source.split("/*");
    let before_blocks = pieces.next().into_iter();
    let after_blocks = pieces.map(|piece| piece.split_once("*/").map_or("", |(_, after)| after));
    let lines = before_blocks.chain(after_blocks).flat_map(str::lines);
    let lines = lines.map(|line| line.split("//").next().unwrap_or_default().trim());
    lines.filter(|line| line.strip_prefix('#').is_none_or(is_directive)).collect()
}

/// What follows a `#` that starts no comment.
fn is_directive(rest: &str) -> bool {
    let word = rest.trim_start().split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    rest.starts_with(['[', '!'])
        || ["if", "ifdef", "ifndef", "elif", "else", "endif", "define", "include"].contains(&word)
}

fn literals(line: &str) -> impl Iterator<Item = &str> {
    line.split(['"', '\'']).skip(1).step_by(2)
}

/// The names with an ending that it quotes, also those that it puts together, as `task + ".in"` does.
/// The task is then the stem of a file that it is `known` to use, or else the likeliest word in quotes.
pub fn file_names(source: &str, known: Option<&String>) -> Vec<String> {
    let lines = code_lines(source);
    let is_word = |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_');
    let names_task =
        |line: &&&str| ["setio", "task", "file", "name", "prob"].iter().any(|word| line.to_lowercase().contains(word));
    let quoted_task =
        lines.iter().filter(names_task).flat_map(|line| literals(line)).filter(is_word).find(|word| word.len() > 1);
    let task = known.and_then(|name| Some(name.rsplit_once('.')?.0)).or(quoted_task);
    let name = |literal: &str| {
        let (stem, ending) = literal.rsplit_once('.').filter(|(_, ending)| is_word(ending))?;
        let is_put_together = stem.is_empty() || stem == "%s" || stem.starts_with('{') && stem.ends_with('}');
        Some(format!("{}.{ending}", if is_put_together { task? } else { stem.trim_start_matches("./") }))
    };
    lines.iter().flat_map(|line| literals(line)).filter_map(name).collect()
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

/// Whether it asks if `name` is defined, and does not define it itself.
pub fn tests_for(source: &str, name: &str) -> bool {
    let defines_it = |line: &&str| line.trim_start_matches(['#', ' ']).split_whitespace().take(2).eq(["define", name]);
    let lines = Vec::from_iter(code_lines(source).into_iter().filter(|line| has_word(line, name)));
    !lines.is_empty() && !lines.iter().any(defines_it)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_found_however_they_are_put_together() {
        for (source, names) in [
            (r#"freopen("a.in", "r", stdin); // freopen("b.in", "r", stdin);"#, "a.in"),
            ("/* open('a.in') */\n# open('b.in')\nopen('./c.in')", "c.in"),
            ("void setIO(string s) { freopen((s + \".in\").c_str(), \"r\", stdin); }\nsetIO(\"fence\");", "fence.in"),
            ("#define TASK \"sum\"\nfreopen(TASK\".INP\", \"r\", stdin);", "sum.INP"),
        ] {
            assert_eq!(file_names(source, None).join(" "), names, "{source}");
        }
        assert_eq!(file_names("open(f'{x}.in')", Some(&"cow.out".to_owned())), ["cow.in"]);
    }

    #[test]
    fn a_macro_that_is_only_mentioned_is_not_tested() {
        assert!(tests_for("# ifndef LOCAL", "LOCAL"));
        assert!(!tests_for("// #ifndef LOCAL\nint LOCALS;", "LOCAL"));
        assert!(!tests_for("#define LOCAL\n#ifndef LOCAL", "LOCAL"));
    }
}
