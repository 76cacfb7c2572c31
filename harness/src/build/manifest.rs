//! The Cargo.toml nearest to a Rust file, and the package that cargo builds in place of that one.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::{config, files};

const FILE_NAME: &str = "Cargo.toml";

#[derive(Clone)]
pub struct CargoManifest {
    pub folder: PathBuf,
    /// Whether its crates' build scripts and macros may run outside the sandbox.
    pub is_trusted: bool,
    table: Table,
    /// The folder of the workspace's root, and its `[workspace]`.
    workspace: Option<(PathBuf, Value)>,
    /// Cargo would give the source file the `[dev-dependencies]` too.
    is_for_development: bool,
}

/// Which of a manifest's crates a program is linked with.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Wanted {
    pub dependencies: bool,
    pub own_library: bool,
}

/// A package with the same dependencies as the user's package, and no solutions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StandIn {
    pub manifest: String,
    pub lock_file: String,
    /// Whether code from outside a registry may run while it is built.
    pub is_trusted: bool,
}

fn read_table(folder: &Path) -> Result<Table> {
    let path = folder.join(FILE_NAME);
    let text = files::read_string(&path, config::SIZE_LIMIT)?;
    text.parse().map_err(|error: toml::de::Error| Error::invalid(&path, error.message()))
}

impl CargoManifest {
    pub fn folder_above(source: &Path) -> Option<&Path> {
        source.ancestors().find(|folder| folder.join(FILE_NAME).is_file())
    }

    pub fn read(folder: &Path, source: &Path) -> Result<Self> {
        let table = read_table(folder)?;
        let with_workspace = |folder: &Path| Some((folder.to_owned(), read_table(folder).ok()?.remove("workspace")?));
        let is_for_development =
            ["examples", "tests", "benches"].iter().any(|name| source.starts_with(folder.join(name)));
        Ok(Self {
            folder: folder.to_owned(),
            is_trusted: false,
            table,
            workspace: folder.ancestors().find_map(with_workspace),
            is_for_development,
        })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(FILE_NAME)
    }

    pub fn lock_path(&self) -> PathBuf {
        self.workspace.as_ref().map_or(&self.folder, |(folder, _)| folder).join("Cargo.lock")
    }

    pub fn edition(&self) -> Option<&str> {
        let own = self.table.get("package")?.get("edition")?;
        own.as_str().or_else(|| self.workspace.as_ref()?.1.get("package")?.get("edition")?.as_str())
    }

    /// The crates that are worth building for a text with these words in it.
    pub fn wanted_by(&self, has_word: impl Fn(&str) -> bool) -> Wanted {
        let is_named = |name: &str| has_word(&name.replace('-', "_"));
        Wanted {
            dependencies: self.for_any_target().any(|(name, _)| is_named(name)),
            own_library: self.library_name().is_some_and(is_named),
        }
    }

    fn package_name(&self) -> Option<&str> {
        self.table.get("package")?.get("name")?.as_str()
    }

    fn library_name(&self) -> Option<&str> {
        match self.table.get("lib") {
            Some(library) => library.get("name").and_then(Value::as_str).or(self.package_name()),
            None => self.package_name().filter(|_| self.folder.join("src/lib.rs").is_file()),
        }
    }

    fn dependencies(&self) -> impl Iterator<Item = (&String, &Value)> {
        let kinds = &["dependencies", "dev-dependencies"][..1 + usize::from(self.is_for_development)];
        kinds.iter().filter_map(|kind| self.table.get(*kind)?.as_table()).flatten()
    }

    /// The `[target.NAME.dependencies]` tables.
    fn for_targets(&self) -> impl Iterator<Item = (&String, &Table)> {
        let targets = self.table.get("target").and_then(Value::as_table).into_iter().flatten();
        targets.filter_map(|(target, tables)| Some((target, tables.get("dependencies")?.as_table()?)))
    }

    fn for_any_target(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.dependencies().chain(self.for_targets().flat_map(|(_, own)| own))
    }

    /// The package's own features that `default` turns on.
    pub fn default_features(&self) -> BTreeSet<String> {
        self.features_from(vec!["default"])
    }

    /// These features, and those that they turn on.
    pub fn features_from<'a>(&'a self, mut pending: Vec<&'a str>) -> BTreeSet<String> {
        let mut enabled = BTreeSet::new();
        while let Some(feature) = pending.pop() {
            let more = self.table.get("features").and_then(|features| features.get(feature)?.as_array());
            if !feature.contains([':', '/'])
                && (feature != "default" || more.is_some())
                && enabled.insert(feature.to_owned())
            {
                pending.extend(more.into_iter().flatten().filter_map(Value::as_str));
            }
        }
        enabled
    }

    /// The name that code knows its library by, and that library's first file.
    pub fn library(&self) -> Option<(String, PathBuf)> {
        let path = self.table.get("lib").and_then(|library| library.get("path")?.as_str());
        Some((self.library_name()?.replace('-', "_"), self.folder.join(path.unwrap_or("src/lib.rs"))))
    }

    pub fn is_macro(&self) -> bool {
        self.table.get("lib").and_then(|library| library.get("proc-macro")?.as_bool()) == Some(true)
    }

    /// The dependencies for every target, with absolute paths.
    pub fn all_dependencies(&self, with_own_library: bool) -> Table {
        self.resolved_all(self.for_any_target(), with_own_library)
    }

    fn resolved_all<'a>(&self, entries: impl Iterator<Item = (&'a String, &'a Value)>, with_own: bool) -> Table {
        let as_dependency = |name: &str| (name.to_owned(), anchored(&table_of("path", "".into()), &self.folder));
        let own = self.package_name().filter(|_| with_own).map(as_dependency);
        entries.map(|(name, entry)| (name.clone(), self.resolved(name, entry))).chain(own).collect()
    }

    /// The same package, with these dependencies and no code of its own.
    pub fn with_only(mut self, mut dependencies: Table) -> Self {
        let tables = dependencies.iter_mut().filter_map(|(_, entry)| entry.as_table_mut());
        tables.for_each(|entry| _ = entry.remove("optional"));
        self.table = Table::from_iter([("dependencies".to_owned(), dependencies.into())]);
        self
    }

    /// `None` if the package would have no dependencies.
    pub fn stand_in(&self, wanted: Wanted) -> Option<StandIn> {
        if wanted == Wanted::default() {
            return None;
        }
        let dependencies = self.resolved_all(self.dependencies(), wanted.own_library);
        let for_target = |(target, own): (&String, &Table)| {
            (target.clone(), table_of("dependencies", self.resolved_all(own.iter(), false).into()))
        };
        let targets: Table = self.for_targets().map(for_target).collect();
        if dependencies.is_empty() && targets.is_empty() {
            return None;
        }
        // Without the user's own packages, many contests have one lock file, and so share one build.
        let lock_file = fs::read_to_string(self.lock_path()).unwrap_or_default();
        let entries = lock_file.split("[[package]]").enumerate();
        let shared = entries.filter(|(index, entry)| *index == 0 || entry.contains("\nsource = "));
        let lock_file = Vec::from_iter(shared.map(|(_, entry)| entry.trim().to_owned() + "\n")).join("[[package]]\n");

        let header = "[package]\nname = \"judge-crates\"\nedition = \"2021\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n";
        let features = self.table.get("features").and_then(Value::as_table).cloned().unwrap_or_default();
        let tables = [("dependencies", dependencies), ("target", targets), ("features", features)];
        let tables = Table::from_iter(tables.map(|(name, table)| (name.to_owned(), table.into())));
        Some(StandIn { manifest: format!("{header}{tables}"), lock_file, is_trusted: self.is_trusted })
    }

    /// A dependency as it can be written in any folder, and outside the workspace.
    fn resolved(&self, name: &str, entry: &Value) -> Value {
        let inherited = self.workspace.as_ref().filter(|_| entry.get("workspace").is_some());
        let Some((folder, shared)) =
            inherited.and_then(|(folder, workspace)| Some((folder, workspace.get("dependencies")?.get(name)?)))
        else {
            return anchored(entry, &self.folder);
        };
        let mut shared = if shared.is_str() { table_of("version", shared.clone()) } else { anchored(shared, folder) };
        let features = [&shared, entry].into_iter().filter_map(|entry| entry.get("features")?.as_array());
        let features = Vec::from_iter(features.flatten().cloned());
        if let Some(table) = shared.as_table_mut() {
            table.insert("features".to_owned(), features.into());
        }
        shared
    }
}

fn table_of(key: &str, value: Value) -> Value {
    Table::from_iter([(key.to_owned(), value)]).into()
}

fn anchored(dependency: &Value, folder: &Path) -> Value {
    let mut dependency = dependency.clone();
    if let Some(Value::String(path)) = dependency.get_mut("path") {
        *path = files::normalized(&folder.join(&path)).to_string_lossy().into_owned();
    }
    dependency
}
