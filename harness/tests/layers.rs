//! Holds the imports to the table of layers in docs/architecture.md.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// The layer whose modules are the last that may touch the operating system.
const MECHANISMS: &str = "mechanisms";

const SYSTEM_PATHS: [&str; 7] =
    ["libc::", "windows_sys::", "rustix::", "signal_hook::", "landlock::", "std::os::", "unsafe "];

fn sources() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

/// Each module, with the number and the name of its row.
fn layers() -> BTreeMap<String, (usize, String)> {
    let page = fs::read_to_string(sources().join("../../docs/architecture.md")).unwrap();
    let rows = page.lines().skip_while(|line| !line.starts_with("| layer")).skip(2);
    let mut layers = BTreeMap::new();
    for (number, row) in rows.take_while(|line| line.starts_with('|')).enumerate() {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        for module in cells[2].split('`').skip(1).step_by(2) {
            layers.insert(module.to_owned(), (number, cells[1].to_owned()));
        }
    }
    layers
}

/// The code below a folder, without comments, by the file or folder directly in it.
fn code_by_module(folder: &Path) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::<_, String>::new();
    for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(folder).unwrap().to_str().unwrap();
        if let Some(path) = path.strip_suffix(".rs").filter(|path| !["main", "mod"].contains(path)) {
            let text = fs::read_to_string(entry.path()).unwrap();
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            modules
                .entry(path.split(std::path::is_separator).next().unwrap().to_owned())
                .or_default()
                .extend(code.flat_map(|line| [line, "\n"]));
        }
    }
    modules
}

/// The names that follow `prefix`, alone or in braces.
fn names_after(prefix: &str, code: &str) -> BTreeSet<String> {
    let first_name =
        |path: &str| path.trim().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap().to_owned();
    let mut names = BTreeSet::new();
    for rest in code.split(prefix).skip(1) {
        match rest.strip_prefix('{') {
            Some(group) => names.extend(group.split(';').next().unwrap().split(',').map(first_name)),
            None => _ = names.insert(first_name(rest)),
        }
    }
    names
}

#[test]
fn imports_are_found_in_every_form() {
    let code = "use crate::{a, b::{self}};\nuse crate::c::D;\nfn f() { crate::e::g() }";
    assert_eq!(Vec::from_iter(names_after("crate::", code)), ["a", "b", "c", "e"]);
}

#[test]
fn each_module_imports_only_from_its_own_layer_and_those_before_it() {
    let (layers, modules) = (layers(), code_by_module(&sources()));
    assert_eq!(Vec::from_iter(layers.keys()), Vec::from_iter(modules.keys()), "the table must list every module");
    for (module, code) in &modules {
        for import in names_after("crate::", code).iter().filter(|import| layers.contains_key(*import)) {
            assert!(layers[import].0 <= layers[module].0, "{module} imports {import}");
        }
    }
}

#[test]
fn the_operating_system_ends_at_the_mechanisms() {
    let layers = layers();
    for (module, code) in code_by_module(&sources()).iter().filter(|(module, _)| *module != "sys") {
        if layers[module].1 != MECHANISMS {
            assert!(!names_after("crate::", code).contains("sys"), "{module} imports sys");
        }
        for path in SYSTEM_PATHS {
            assert!(!code.contains(path), "{module} uses {path}");
        }
    }
}

#[test]
fn no_modules_import_one_another_in_a_circle() {
    let systems = ["sys/unix", "sys/linux", "sys/unix_host"].map(|folder| (folder, &["super::"][..]));
    for (folder, prefixes) in [("", &["crate::"][..]), ("sys", &["super::", "crate::sys::"])].into_iter().chain(systems)
    {
        let mut imports = BTreeMap::new();
        for (module, code) in code_by_module(&sources().join(folder)) {
            let names = prefixes.iter().flat_map(|prefix| names_after(prefix, &code));
            imports.insert(module.clone(), BTreeSet::from_iter(names.filter(|name| *name != module)));
        }
        assert!(imports.len() >= 5);
        while let Some(leaf) =
            imports.keys().find(|module| imports[*module].iter().all(|name| !imports.contains_key(name)))
        {
            imports.remove(&leaf.clone());
        }
        assert!(imports.is_empty(), "in src/{folder}: {:?}", imports.keys());
    }
}
