//! Java ties a file's name to its public class, and contestants write `public class Main` in a
//! file of any name. This renames the copies, and finds the class to run.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// Returns the class to run: `entry`, or else one that has `main`, `Main` for choice.
pub fn arrange(contents: &mut BTreeMap<PathBuf, Vec<u8>>, entry: Option<&str>) -> String {
    let mut runnable = Vec::new();
    for (name, bytes) in std::mem::take(contents) {
        if crate::files::ending(&name) != "java" {
            contents.insert(name, bytes);
            continue;
        }
        // javac refuses a byte-order mark.
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).map(<[u8]>::to_vec).unwrap_or(bytes);
        let outline = Outline::of(&String::from_utf8_lossy(&bytes));
        let name =
            outline.public.map_or_else(|| name.with_extension("java"), |class| name.with_file_name(class + ".java"));
        runnable.extend(outline.runnable);
        contents.insert(name, bytes);
    }
    let preferred = runnable.iter().find(|class| class.rsplit('.').next() == Some("Main")).or(runnable.first());
    entry.or(preferred.map(String::as_str)).unwrap_or("Main").to_owned()
}

#[derive(Debug, Default, PartialEq)]
struct Outline {
    public: Option<String>,
    /// With their package.
    runnable: Vec<String>,
}

impl Outline {
    fn of(text: &str) -> Self {
        let words = words(text);
        let mut outline = Self::default();
        let (mut depth, mut is_public, mut package, mut class) = (0, false, String::new(), "");
        for pair in words.windows(2) {
            match (depth, pair[0], pair[1]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", name) => package = format!("{name}."),
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = name;
                    if std::mem::take(&mut is_public) {
                        outline.public = Some(name.to_owned());
                    }
                }
                (1, "void", "main") => outline.runnable.push(format!("{package}{class}")),
                _ => {}
            }
        }
        outline
    }
}

/// Names and braces, without comments and literals.
fn words(mut text: &str) -> Vec<&str> {
    const SKIPPED: [(&str, &str); 5] = [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];
    let in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let mut words = Vec::new();
    while let Some(first) = text.chars().next() {
        if let Some((opening, closing)) = SKIPPED.iter().find(|(opening, _)| text.starts_with(opening)) {
            let mut rest = text[opening.len()..].chars();
            while !rest.as_str().starts_with(closing)
                && let Some(c) = rest.next()
            {
                if c == '\\' && !opening.starts_with('/') {
                    rest.next();
                }
            }
            text = rest.as_str().strip_prefix(closing).unwrap_or_default();
            continue;
        }
        let length = if in_name(first) { text.find(|c| !in_name(c)).unwrap_or(text.len()) } else { first.len_utf8() };
        if in_name(first) || "{}".contains(first) {
            words.push(&text[..length]);
        }
        text = &text[length..];
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_literals_and_nested_classes_do_not_mislead() {
        let text = r#"package a.b; // public class No {
            class Helper { char c = '{'; String s = "\"{"; }
            public final class Yes { static class Inner {} /* } */ public static void main(String[] a) {} }"#;
        assert_eq!(Outline::of(text), Outline { public: Some("Yes".into()), runnable: vec!["a.b.Yes".into()] });
    }
}
