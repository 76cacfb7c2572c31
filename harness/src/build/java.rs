//! Java ties a file's name to its public class, and contestants write `public class Main` in a
//! file of any name. This renames the copies, and finds the class to run and the classes that it uses.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::{BuildError, SIZE_LIMIT};
use crate::error::Result;
use crate::files::{self, Decoding};
use crate::text::{Piece, Syntax, escape, pieces};

/// Java names the class of a file with `main` outside any class after the file, whose own name may not be a valid one.
const IMPLICIT_CLASS: &str = "ImplicitMain";

/// Returns the class to run: `entry`, or else a class with `main`. The grader's is preferred, then `Main`.
pub fn arrange(
    contents: &mut BTreeMap<PathBuf, Vec<u8>>,
    origins: &mut BTreeMap<PathBuf, PathBuf>,
    of_grader: &BTreeSet<PathBuf>,
    entry: Option<&str>,
) -> Result<String, BuildError> {
    let (mut runnable, mut declared, before) = (Vec::new(), Vec::new(), std::mem::take(origins));
    for (name, mut bytes) in std::mem::take(contents) {
        let mut copy = name.clone();
        if files::ending(&name) == "java" {
            bytes = without_mark(bytes);
            let outline = Outline::of(&String::from_utf8_lossy(&bytes));
            declared.extend(outline.public.iter().chain(&outline.classes).map(|class| outline.full_name(class)));
            copy = outline
                .public
                .map_or_else(|| name.with_extension("java"), |class| name.with_file_name(class + ".java"));
            runnable.extend(outline.runnable.into_iter().map(|class| (!of_grader.contains(&name), class)));
        }
        if let Some(other) = origins.insert(copy.clone(), before[&name].clone()) {
            let [first, second, copy] = [&other, &before[&name], &copy].map(escape::path);
            return Err(BuildError::Compile(format!("{first} and {second} both have the public class of {copy}")));
        }
        contents.insert(copy, bytes);
    }
    let preferred = runnable.iter().min_by_key(|(is_own, class)| (is_own, class.rsplit('.').next() != Some("Main")));
    // A class may inherit its `main` from another file.
    let found = preferred.map(|(_, class)| class).or(declared.first());
    Ok(entry.or(found.map(String::as_str)).unwrap_or("Main").to_owned())
}

/// False if it is certain that no class compiled into `folder` has a method `main`.
pub fn has_main(folder: &Path) -> Result<bool> {
    // A class file stores each name as the byte 1, two bytes of length, and the text.
    const MAIN: &[u8] = b"\x01\x00\x04main";
    let mut classes = files::walk_sorted(folder)?;
    classes.retain(|path| files::ending(path) == "class");
    for path in &classes {
        if memchr::memmem::find(&files::read_bytes(path, Decoding::Raw, SIZE_LIMIT)?, MAIN).is_some() {
            return Ok(true);
        }
    }
    // A command of the user's own may have put the classes in a jar.
    Ok(classes.is_empty())
}

/// javac refuses a byte-order mark.
pub fn without_mark(bytes: Vec<u8>) -> Vec<u8> {
    bytes.strip_prefix("\u{feff}".as_bytes()).map(<[u8]>::to_vec).unwrap_or(bytes)
}

/// The files around `folder` that hold classes which the program names, directly or through others. Each comes
/// with its name among the copies and its content. javac's own search would also take a neighbouring
/// solution, such as `Stack.java`, for the library's class.
pub fn helpers(own: &BTreeMap<PathBuf, Vec<u8>>, folder: &Path) -> Result<Vec<(PathBuf, PathBuf, Vec<u8>)>> {
    let texts = own
        .iter()
        .filter(|(name, _)| files::ending(name) == "java")
        .map(|(_, bytes)| String::from_utf8_lossy(bytes).into_owned());
    let mut pending = Vec::from_iter(texts);
    let outlines = Vec::from_iter(pending.iter().map(|text| Outline::of(text)));
    let mut seen = BTreeSet::from_iter(outlines.iter().flat_map(Outline::files));
    // A file in the package `a.b` may lie in `a/b`, and then other packages start above that.
    let package = outlines.first().map(|outline| outline.package.clone()).unwrap_or_default();
    let top = folder.ancestors().nth(package.iter().count()).filter(|_| folder.ends_with(&package)).unwrap_or(folder);

    let mut found = Vec::new();
    while let Some(text) = pending.pop() {
        for name in possible_files(&text) {
            let path = top.join(&name);
            if seen.insert(name.clone()) && path.is_file() {
                let bytes = files::read_bytes(&path, Decoding::Raw, SIZE_LIMIT)?;
                let text = String::from_utf8_lossy(&bytes).into_owned();
                let outline = Outline::of(&text);
                let is_other_solution = path.parent() == Some(folder) && !outline.runnable.is_empty();
                if !is_other_solution && outline.files().any(|file| file == name) {
                    pending.push(text);
                    found.push((name, path, bytes));
                }
            }
        }
    }
    Ok(found)
}

/// Where each name in the text would be declared, if it were a class's.
fn possible_files(text: &str) -> BTreeSet<PathBuf> {
    let words = words(text);
    let imported_whole = words.windows(2).filter(|pair| pair[0] == "import" && pair[1].ends_with('.'));
    let packages = imported_whole.map(|pair| PathBuf::from_iter(pair[1].split('.'))).chain([Outline::of(text).package]);
    let names = BTreeSet::from_iter(words.iter().map(|word| PathBuf::from_iter(word.split('.'))));
    let unqualified =
        packages.flat_map(|package| names.iter().filter_map(move |name| Some(package.join(name.iter().next()?))));
    let qualified =
        names.iter().flat_map(|name| name.ancestors().filter(|start| start.iter().count() > 1).map(Path::to_owned));
    unqualified.chain(qualified).map(|name| name.with_extension("java")).collect()
}

#[derive(Debug, Default, PartialEq)]
struct Outline {
    /// The package, as a relative path.
    package: PathBuf,
    /// The top-level classes.
    classes: Vec<String>,
    public: Option<String>,
    /// The full names of the classes that have `main`.
    runnable: Vec<String>,
}

impl Outline {
    fn of(text: &str) -> Self {
        let words = words(text);
        let mut outline = Self::default();
        let (mut depth, mut is_public, mut class, mut parents) = (0, false, "", Vec::new());
        for pair in words.windows(2) {
            match (depth, pair[0], pair[1]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", name) => outline.package = name.split('.').collect(),
                (0, "public", _) => is_public = true,
                (0, "class" | "interface" | "enum" | "record", name) => {
                    class = name;
                    outline.classes.push(name.to_owned());
                    if std::mem::take(&mut is_public) {
                        outline.public = Some(name.to_owned());
                    }
                }
                (0, "extends" | "implements", parent) => parents.push((class, parent)),
                (0, "void", "main") => {
                    let class = IMPLICIT_CLASS.to_owned();
                    return Self { public: Some(class.clone()), runnable: vec![class], ..Self::default() };
                }
                (1, "void", "main") => outline.runnable.push(outline.full_name(class)),
                _ => {}
            }
        }
        // A `main` that is not static may be in an abstract class, and then only the class that inherits it can run.
        for (class, parent) in parents {
            if outline.runnable.contains(&outline.full_name(parent)) {
                outline.runnable.push(outline.full_name(class));
            }
        }
        outline
    }

    fn full_name(&self, class: &str) -> String {
        Vec::from_iter(self.package.iter().map(|part| part.to_string_lossy()).chain([class.into()])).join(".")
    }

    /// Where javac would look for its classes.
    fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.classes.iter().map(|class| self.package.join(format!("{class}.java")))
    }
}

/// Names and braces, without comments and literals.
fn words(text: &str) -> Vec<&str> {
    let in_name = |c: char| c.is_alphanumeric() || "_$.".contains(c);
    let mut words = Vec::new();
    for (_, span) in pieces(text.as_bytes(), Syntax::JavaLike).filter(|(piece, _)| *piece == Piece::Code) {
        let mut code = &text[span];
        while let Some(first) = code.chars().next() {
            let length =
                if in_name(first) { code.find(|c| !in_name(c)).unwrap_or(code.len()) } else { first.len_utf8() };
            if in_name(first) || "{}".contains(first) {
                words.push(&code[..length]);
            }
            code = &code[length..];
        }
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
        let outline = Outline::of(text);
        assert_eq!(Vec::from_iter(outline.files()), ["a/b/Helper.java", "a/b/Yes.java"].map(PathBuf::from));
        assert_eq!((outline.public, outline.runnable), (Some("Yes".into()), vec!["a.b.Yes".into()]));
    }
}
