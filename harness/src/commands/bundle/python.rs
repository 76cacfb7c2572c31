//! Bundles a Python program with the user's own modules that it imports.
//!
//! Each module stays a module, with names of its own: the bundle holds its text, and an importer that finds it there.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files;
use crate::text::{MIB, code_lines};

const SIZE_LIMIT: u64 = 16 * MIB;

/// Goes before the program, and after the table `_BUNDLED`.
const IMPORTER: &str = include_str!("importer.py");

struct Module {
    text: String,
    is_package: bool,
}

/// `folders` are searched for modules, in that order.
pub fn bundle(program: &Path, folders: &[PathBuf]) -> Result<String> {
    let text = files::read_string(program, SIZE_LIMIT)?;
    let folders = &[folders, &added_to_search_path(&text, program)].concat();
    let (mut modules, mut pending) = (BTreeMap::new(), imports(&text, ""));
    while let Some(name) = pending.pop() {
        let Some((path, is_package)) =
            find(&name, folders).filter(|(path, _)| path != program && !modules.contains_key(&name))
        else {
            continue;
        };
        let text = if path.is_dir() { String::new() } else { files::read_string(&path, SIZE_LIMIT)? };
        let parent = name.rsplit_once('.').map_or("", |(parent, _)| parent);
        pending.extend(imports(&text, if is_package { &name } else { parent }));
        // `from package import *` imports the modules that `__all__` lists.
        let listed =
            text.split_once("__all__").and_then(|(_, rest)| rest.split([']', ')']).next()).filter(|_| is_package);
        pending.extend(quoted(listed.unwrap_or_default()).map(|module| format!("{name}.{module}")));
        modules.insert(name, Module { text, is_package });
    }
    if modules.is_empty() {
        return Ok(text);
    }
    let mut table = "_BUNDLED: dict = {\n".to_owned();
    for (name, Module { text, is_package }) in modules {
        let quoted = text.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
        table += &format!(
            "    \"{name}\": ({}, '''\\\n{}\n'''),\n",
            if is_package { "True" } else { "False" },
            quoted.trim_end()
        );
    }
    // An import from `__future__` must be the first statement.
    let future = text.rfind("from __future__").filter(|&at| at == 0 || text[..at].ends_with('\n'));
    let (start, rest) =
        text.split_at(future.map_or(0, |at| text[at..].find('\n').map_or(text.len(), |end| at + end + 1)));
    Ok(format!(
        "{start}{table}}}\n{}\n\n{rest}",
        IMPORTER.split_once("# BUNDLE FROM HERE\n").map_or(IMPORTER, |(_, code)| code)
    ))
}

fn quoted(code: &str) -> impl Iterator<Item = &str> {
    code.split(['"', '\'']).skip(1).step_by(2)
}

/// The folders that the program's lines with `sys.path` name, taken as relative to the program.
fn added_to_search_path(text: &str, program: &Path) -> Vec<PathBuf> {
    let lines = code_lines(text, "py").into_iter().filter(|line| line.contains("sys.path"));
    let folder =
        |line| quoted(line).fold(program.with_file_name(""), |path, name| path.join(name.trim_start_matches('/')));
    lines.map(folder).collect()
}

/// The file of a module, and whether it is a package. A package with no `__init__.py` is given as its folder.
fn find(name: &str, folders: &[PathBuf]) -> Option<(PathBuf, bool)> {
    let paths = Vec::from_iter(folders.iter().map(|folder| folder.join(name.replace('.', "/"))));
    let mut files =
        paths.iter().flat_map(|path| [(path.join("__init__.py"), true), (path.with_extension("py"), false)]);
    let has_modules =
        |folder: &&PathBuf| folder.is_dir() && files::walk(folder).flatten().any(|path| files::ending(&path) == "py");
    files
        .find(|(path, _)| path.is_file())
        .or_else(|| paths.iter().find(has_modules).map(|folder| (folder.clone(), true)))
}

/// The full names of all that the text may import. `package` is the one that its relative imports start from.
fn imports(text: &str, package: &str) -> Vec<String> {
    let code = code_lines(text, "py").join("\n").replace("\\\n", " ");
    let mut names = Vec::new();
    for (at, _) in code.match_indices("import").filter(|&(at, _)| !code[..at].ends_with(char::is_alphanumeric)) {
        let before = code[..at].rsplit(['\n', ';', ':']).next().unwrap_or_default().trim();
        let after = code[at + "import".len()..].trim_start_matches(' ');
        let list = match after.strip_prefix('(') {
            Some(list) => list.split(')').next(),
            None => after.split(['\n', ';']).next(),
        };
        let items = list.unwrap_or_default().split(',').filter_map(|item| item.split_whitespace().next());
        if let Some(from) = before.strip_prefix("from").map(str::trim) {
            let own = from.trim_start_matches('.');
            let levels = from.len() - own.len();
            let above = package.rsplitn(levels, '.').last().unwrap_or_default();
            let from = Vec::from_iter([above, own].into_iter().filter(|part| !part.is_empty())).join(".");
            names.extend(items.map(|item| format!("{from}.{item}")));
        } else if before.is_empty() {
            names.extend(items.map(str::to_owned));
        }
    }
    // Importing `a.b` imports `a` too.
    let with_parents = |name: &String| {
        Vec::from_iter(name.match_indices('.').map(|(dot, _)| name[..dot].to_owned()).chain([name.clone()]))
    };
    let is_a_name = |name: &String| {
        name.split('.').all(|part| !part.is_empty() && part.chars().all(|c| c.is_alphanumeric() || c == '_'))
    };
    names.iter().flat_map(with_parents).filter(is_a_name).collect()
}
