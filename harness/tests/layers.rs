//! Checks the imports against the map in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// Only `sys` may use these.
const SYSTEM_PATHS: [&str; 6] = ["libc", "windows_sys", "rustix", "signal_hook", "landlock", "std::os"];

/// Only these may import `sys`.
const SYSTEM_USERS: [&str; 4] = ["sys", "files", "process", "cache"];

/// The names in a path such as `engine::plan::Plan`.
type Names = Vec<String>;

/// The paths that a file mentions in imports or in code, as they are written.
#[derive(Default)]
struct Mentions {
    paths: Vec<Names>,
    /// Those of `pub use`.
    exports: Vec<Names>,
    has_unsafe: bool,
}

impl Mentions {
    fn of(code: &str) -> Self {
        let mut mentions = Self::default();
        mentions.scan(code.parse().unwrap(), &[], false);
        mentions
    }

    /// `prefix` is the path before the braces that the tokens are in.
    fn scan(&mut self, tokens: TokenStream, prefix: &[String], mut is_export: bool) {
        let tokens = Vec::from_iter(tokens);
        let is = |at: usize, text: &str| {
            tokens.get(at).is_some_and(|token| match token {
                TokenTree::Group(_) => false,
                token => token.to_string() == text,
            })
        };
        let mut path = prefix.to_vec();
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(_) if at >= 2 && is(at - 2, "mod") && is(at - 1, "tests") => {}
                TokenTree::Group(group) => {
                    let is_import_list = group.delimiter() == Delimiter::Brace && path.len() > prefix.len();
                    self.scan(group.stream(), if is_import_list { &path } else { &[] }, is_export);
                    path = prefix.to_vec();
                }
                TokenTree::Ident(name) => {
                    self.has_unsafe |= name == "unsafe";
                    is_export |= name == "pub" && is(at + 1, "use");
                    path.push(name.to_string());
                    if !(is(at + 1, ":") && is(at + 2, ":")) {
                        let whole = std::mem::replace(&mut path, prefix.to_vec());
                        self.exports.extend(is_export.then(|| whole.clone()));
                        self.paths.extend((whole.len() > 1).then_some(whole));
                    }
                }
                _ if is(at, ":") => {}
                // As in `module::*` or `function::<T>`.
                _ => {
                    self.paths.extend((path.len() > prefix.len()).then(|| path.clone()));
                    is_export &= !is(at, ";");
                    path = prefix.to_vec();
                }
            }
        }
    }
}

/// The crate's modules, without their tests.
struct Crate(BTreeMap<Names, Mentions>);

impl Crate {
    fn read() -> Self {
        let mut modules = BTreeMap::new();
        for entry in walkdir::WalkDir::new(sources()).into_iter().map(Result::unwrap) {
            let file = entry.path().strip_prefix(sources()).unwrap();
            let mut module = Names::from_iter(file.with_extension("").iter().map(|name| name.display().to_string()));
            if file.extension().is_some_and(|ending| ending == "rs") && !file.ends_with("tests.rs") {
                module.pop_if(|name| name == "mod" || name == "main");
                modules.insert(module, Mentions::of(&fs::read_to_string(entry.path()).unwrap()));
            }
        }
        Self(modules)
    }

    /// The module that defines what `path` names in `module`. `None` for a path outside the crate.
    fn resolve(&self, module: &[String], path: &[String]) -> Option<Names> {
        let mut found = module.to_vec();
        for (at, name) in path.iter().enumerate() {
            let child = [&found[..], std::slice::from_ref(name)].concat();
            match name.as_str() {
                "crate" => found.clear(),
                "super" => _ = found.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => found = child,
                _ if at == 0 => return None,
                // An export from another folder is followed no further: `process` offers parts of `sys` as its own.
                _ => {
                    let export = self.0[&found].exports.iter().find(|export| export.last() == Some(name));
                    let origin = export.and_then(|export| self.resolve(&found, export));
                    return Some(origin.filter(|origin| origin.starts_with(&found)).unwrap_or(found));
                }
            }
        }
        Some(found)
    }

    /// Each module with each module that it uses.
    fn imports(&self) -> BTreeSet<(Names, Names)> {
        let mut imports = BTreeSet::new();
        for (module, mentions) in self.0.iter().filter(|(module, _)| !module.is_empty()) {
            let used = mentions.paths.iter().filter_map(|path| self.resolve(module, path));
            imports.extend(used.filter(|used| !used.is_empty()).map(|used| (module.clone(), used)));
        }
        imports
    }
}

fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// The modules in the map, from the top.
fn map() -> Vec<String> {
    let page = fs::read_to_string(sources().join("../../docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| module")).skip(2);
    rows.take_while(|line| line.starts_with('|')).map(|row| row.split('`').nth(1).unwrap().to_owned()).collect()
}

/// The imports between the files and folders of one folder that lead back to where they started.
fn circles(imports: &BTreeSet<(Names, Names)>) -> Vec<String> {
    let between_siblings = |(user, used): &(Names, Names)| {
        let depth = user.iter().zip(used).position(|(a, b)| a != b)?;
        Some((user[..=depth].join("/"), used[..=depth].join("/")))
    };
    let mut edges = BTreeSet::from_iter(imports.iter().filter_map(between_siblings));
    loop {
        let before = edges.clone();
        edges.retain(|(user, used)| {
            before.iter().any(|edge| edge.0 == *used) && before.iter().any(|edge| edge.1 == *user)
        });
        if edges == before {
            return edges.iter().map(|(user, used)| format!("{user} → {used}")).collect();
        }
    }
}

fn assert_no_import(is_forbidden: impl Fn(&[String], &[String]) -> bool) {
    let imports = Crate::read().imports().into_iter().filter(|(user, used)| is_forbidden(user, used));
    let found = Vec::from_iter(imports.map(|(user, used)| format!("{} imports {}", user.join("/"), used.join("/"))));
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn paths_are_found_in_code_and_not_in_comments_strings_or_tests() {
    let code = "use crate::{a, b::{self, C as D}}; pub use e::*; // crate::no\n\
                fn f() { super::g::h::<u8>(\"crate::no\") } mod tests { use crate::no; }";
    let paths = Vec::from_iter(Mentions::of(code).paths.iter().map(|path| path.join("::")));
    for expected in ["crate::a", "crate::b::self", "crate::b::C", "e", "super::g::h"] {
        assert!(paths.contains(&expected.to_owned()), "{expected} is not in {paths:?}");
    }
    assert!(!paths.contains(&"crate::no".to_owned()));
}

#[test]
fn a_circle_is_found_through_an_export() {
    let files = [
        ("", ""),
        ("m", "pub use a::A;"),
        ("m/a", "use super::b::B;"),
        ("m/b", "use super::A;"),
        ("m/c", "use super::A;"),
    ];
    let module = |path: &str| Names::from_iter(path.split_terminator('/').map(str::to_owned));
    let modules = Crate(files.iter().map(|(path, code)| (module(path), Mentions::of(code))).collect());
    assert_eq!(circles(&modules.imports()), ["m/a → m/b", "m/b → m/a"]);
}

#[test]
fn each_module_imports_only_those_below_it_in_the_map() {
    let (map, modules) = (map(), Crate::read().0);
    let top_level = BTreeSet::from_iter(modules.keys().filter_map(|module| module.first()));
    assert_eq!(BTreeSet::from_iter(&map), top_level, "the map must list every module");
    let row = |module: &[String]| map.iter().position(|name| *name == module[0]);
    assert_no_import(|user, used| row(used) < row(user));
}

#[test]
fn no_command_imports_another() {
    assert_no_import(|user, used| {
        user[0] == "commands" && used[0] == "commands" && user.len() > 1 && used.get(1) != user.get(1)
    });
}

#[test]
fn only_sys_calls_the_operating_system() {
    assert_no_import(|user, used| used[0] == "sys" && !SYSTEM_USERS.contains(&user[0].as_str()));
    for (module, mentions) in Crate::read().0.iter().filter(|(module, _)| !module.starts_with(&["sys".to_owned()])) {
        assert!(!mentions.has_unsafe, "{module:?} has unsafe code");
        for path in mentions.paths.iter().map(|path| path.join("::") + "::") {
            assert!(
                !SYSTEM_PATHS.iter().any(|start| path.starts_with(&format!("{start}::"))),
                "{module:?} uses {path}"
            );
        }
    }
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    let circles = circles(&Crate::read().imports());
    assert!(circles.is_empty(), "{circles:#?}");
}
