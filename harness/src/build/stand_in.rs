//! The package that cargo builds in place of the user's: it has the same dependencies, and no solutions.

use std::fs;
use std::path::Path;

use toml::{Table, Value};

use crate::model::error::{Error, Result};
use crate::{config, text};

fn read_manifest(folder: &Path) -> Result<Table> {
    let path = folder.join("Cargo.toml");
    if !path.exists() {
        return Ok(Table::new());
    }
    text::read_string(&path, config::SIZE_LIMIT)?
        .parse()
        .map_err(|error: toml::de::Error| Error::invalid(&path, error.message()))
}

/// The stand-in's manifest and lock file, unless there are no dependencies.
pub fn stand_in(solutions: &Path) -> Result<Option<(String, String)>> {
    let Some(Value::Table(mut dependencies)) = read_manifest(solutions)?.remove("dependencies") else {
        return Ok(None);
    };
    if dependencies.is_empty() {
        return Ok(None);
    }
    let workspace =
        solutions.ancestors().find_map(|folder| Some((folder, read_manifest(folder).ok()?.remove("workspace")?)));
    for (name, dependency) in &mut dependencies {
        anchor(dependency, solutions);
        if let Some((folder, workspace)) = workspace.as_ref().filter(|_| dependency.get("workspace").is_some())
            && let Some(shared) = workspace.get("dependencies").and_then(|shared| shared.get(name))
        {
            let mut shared = if shared.is_str() {
                Table::from_iter([("version".to_owned(), shared.clone())]).into()
            } else {
                shared.clone()
            };
            anchor(&mut shared, folder);
            let features: Vec<_> = [&shared, &*dependency]
                .iter()
                .filter_map(|entry| entry.get("features")?.as_array())
                .flatten()
                .cloned()
                .collect();
            shared.as_table_mut().map(|table| table.insert("features".to_owned(), features.into()));
            *dependency = shared;
        }
    }
    let header = "[package]\nname = \"judge-crates\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";
    let lock_file =
        fs::read_to_string(workspace.map_or(solutions, |(folder, _)| folder).join("Cargo.lock")).unwrap_or_default();
    Ok(Some((format!("{header}{}", Table::from_iter([("dependencies".to_owned(), dependencies.into())])), lock_file)))
}

fn anchor(dependency: &mut Value, folder: &Path) {
    if let Some(Value::String(path)) = dependency.get_mut("path") {
        *path = folder.join(&path).to_string_lossy().into_owned();
    }
}
