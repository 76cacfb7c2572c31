//! The dependencies in solutions/Cargo.toml, built once by cargo for `rustc` to link against.
//!
//! Cargo builds a stand-in package in the cache that has those dependencies and no solutions, so
//! one broken solution cannot stop the others, and nothing is written into the project.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::Value as Json;
use toml::{Table, Value};

use super::compile::shorten;
use super::tools::Tools;
use crate::cache::{Cache, Shelf};
use crate::files::{self, Existing, Fingerprint};
use crate::model::error::{Error, Result};
use crate::model::escape;
use crate::model::puzzle::Limits;
use crate::model::units::{GIB, MIB};
use crate::process::{Command, Job, Runner};
use crate::{config, sys, text};

const LIMITS: Limits = Limits { time: Duration::from_secs(1800), memory: 16 * GIB, output: None };

#[derive(Default)]
pub struct Crates {
    externs: Vec<OsString>,
    pub folders: BTreeSet<PathBuf>,
    pub fingerprint: String,
}

impl Crates {
    pub fn flags(&self) -> impl Iterator<Item = OsString> {
        let folders =
            self.folders.iter().map(|folder| OsString::from_iter(["-Ldependency=".as_ref(), folder.as_os_str()]));
        self.externs.iter().cloned().chain(folders)
    }
}

pub fn build(runner: &mut Runner, solutions: &Path, cache: &Cache, tools: &Tools) -> Result<Crates, String> {
    let mut build = || {
        let Some((manifest, lock_file)) = stand_in(solutions)? else { return Ok(Crates::default()) };
        let package = cache.shelf(Shelf::Crates).join(Fingerprint::default().add(&manifest).add(&lock_file).finish());
        for (name, content) in [("Cargo.lock", &lock_file), ("lib.rs", &String::new()), ("Cargo.toml", &manifest)] {
            let path = package.join(name);
            // Cargo keeps the lock file up to date itself.
            let is_good = fs::read_to_string(&path).is_ok_and(|now| now == *content || name == "Cargo.lock");
            if !is_good {
                files::write(&path, content, Existing::Replace)?;
            }
        }
        let cargo = tools.on_path("cargo").ok_or_else(|| Error::message("`cargo` is not installed or not on PATH"))?;
        let mut run = |args: &[&str]| run_cargo(runner, &cargo, args, &package, solutions);
        let artifacts = run(&["build", "--release", "--quiet", "--message-format=json-render-diagnostics"])?;
        Ok(collect(&artifacts, &run(&["metadata", "--quiet", "--format-version=1"])?))
    };
    build().map_err(|error: Error| {
        format!("the crates in solutions/Cargo.toml could not be built: {}", escape::block(error.to_string()))
    })
}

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
fn stand_in(solutions: &Path) -> Result<Option<(String, String)>> {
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

/// Starts in the project, so that its toolchain and cargo settings apply.
fn run_cargo(runner: &mut Runner, cargo: &Path, args: &[&str], package: &Path, solutions: &Path) -> Result<Vec<Json>> {
    let mut argv: Vec<OsString> = [cargo.into()].into_iter().chain(args.iter().map(OsString::from)).collect();
    argv.extend(["--manifest-path".into(), package.join("Cargo.toml").into()]);
    let target = OsString::from_iter(["CARGO_TARGET_DIR=".as_ref(), package.join("target").as_os_str()]);
    let command = Command { argv, environment: vec![target], readable: None };
    let job = Job::for_tool(&command, LIMITS, solutions.parent().unwrap_or(solutions));
    let (execution, output) = runner.stage(false)?.capture(&job, &mut std::io::empty(), 64 * MIB)?;
    if execution.outcome() != Ok(0) {
        return Err(Error::message(format!(
            "\n{}",
            shorten(&execution.stderr.show(&["error".to_owned()]).unwrap_or_default())
        )));
    }
    Ok(output.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
}

fn collect(artifacts: &[Json], metadata: &[Json]) -> Crates {
    let items = |list: &Json| list.as_array().cloned().unwrap_or_default();
    let graph = metadata.first().map_or(&Json::Null, |metadata| &metadata["resolve"]);
    let direct: Vec<_> = items(&graph["nodes"])
        .iter()
        .filter(|node| node["id"] == graph["root"])
        .flat_map(|node| items(&node["deps"]))
        .collect();
    let mut crates = Crates::default();
    let mut stamps = BTreeSet::new();
    for artifact in artifacts.iter().filter(|artifact| artifact["package_id"] != graph["root"]) {
        let outputs = items(&artifact["filenames"]).into_iter().filter_map(|name| name.as_str().map(PathBuf::from));
        for library in outputs.filter(|path| ["rlib", "so", "dylib"].contains(&files::ending(path).as_str())) {
            // A crate that a macro uses too is built a second time, unoptimised, for the compiler's use.
            let is_for_programs =
                artifact["profile"]["opt_level"] != "0" || artifact["target"]["kind"][0] == "proc-macro";
            let names =
                direct.iter().filter(|dependency| is_for_programs && dependency["pkg"] == artifact["package_id"]);
            crates.externs.extend(names.filter_map(|dependency| {
                Some(format!("--extern={}={}", dependency["name"].as_str()?, library.display()).into())
            }));
            stamps.insert(sys::stamp(&library));
            crates.folders.extend(library.parent().map(Path::to_owned));
        }
    }
    crates.externs.sort();
    Crates { fingerprint: Fingerprint::default().add_value((stamps, &crates.externs)).finish(), ..crates }
}
