//! The dependencies in a Cargo.toml, built once by cargo for `rustc` to link against.
//!
//! Cargo builds a stand-in package in the cache that has those dependencies and no solutions, so
//! one broken solution cannot stop the others, and nothing is written into the project.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Builder;
use super::manifest::StandIn;
use super::messages::shorten;
use super::tools::command_of;
use crate::cache::{Digest, Fingerprint, Section};
use crate::error::{Error, Result};
use crate::files::{self, Existing, stamp};
use crate::process::{Job, Runner};
use crate::puzzle::Limits;
use crate::text::{GIB, MIB, escape};

const LIMITS: Limits = Limits::new(Duration::from_secs(1800), 16 * GIB, None);

#[derive(Default, Serialize, Deserialize)]
pub struct Crates {
    /// Each direct dependency's name, and its library.
    externs: BTreeSet<(String, PathBuf)>,
    libraries: BTreeSet<PathBuf>,
    /// The names of the crates that come from a path.
    local: Vec<String>,
    /// While the libraries' stamps stay the same, they need not be read.
    stamps: String,
    /// A digest of the libraries' contents.
    pub identity: String,
    pub fingerprint: Fingerprint,
    /// Why cargo could not build them.
    pub failure: Option<String>,
}

impl Crates {
    pub fn folders(&self) -> BTreeSet<PathBuf> {
        self.libraries.iter().filter_map(|library| Some(library.parent()?.to_owned())).collect()
    }

    pub fn flags(&self) -> Vec<OsString> {
        let flag = |start: &str, path: &Path| OsString::from_iter([start.as_ref(), path.as_os_str()]);
        let externs = self.externs.iter().map(|(name, library)| flag(&format!("--extern={name}="), library));
        externs.chain(self.folders().iter().map(|folder| flag("-Ldependency=", folder))).collect()
    }

    fn stamp(&self) -> String {
        Digest::of(Vec::from_iter(self.libraries.iter().map(|library| stamp(library))))
    }

    fn identify(&self) -> String {
        let content = |library: &PathBuf| Some(Digest::default().add_path(library).ok()?.finish());
        let names = Vec::from_iter(self.externs.iter().map(|(name, library)| (name, library.file_name())));
        Digest::of((names, Vec::from_iter(self.libraries.iter().map(content))))
    }
}

/// Builds each set of crates once, however many solutions wait for it.
pub fn get(builder: &Builder, runner: &mut Runner, stand_in: &StandIn) -> Arc<Crates> {
    builder.crates.get(stand_in.clone(), || {
        let mut fingerprint = Fingerprint::default();
        fingerprint.add_variables("", &builder.scope);
        let crates = get_or_build(builder, runner, stand_in, &mut fingerprint)
            .unwrap_or_else(|error| Crates { failure: Some(escape::block(error.to_string())), ..Crates::default() });
        Arc::new(Crates { fingerprint, ..crates })
    })
}

fn get_or_build(
    builder: &Builder,
    runner: &mut Runner,
    stand_in: &StandIn,
    fingerprint: &mut Fingerprint,
) -> Result<Crates> {
    let package = builder.cache.claim(Section::Crates, &Digest::of((&stand_in.manifest, &stand_in.lock_file)));
    fingerprint.add_local((&package, stand_in.is_trusted));
    let record = builder.cache.record_at(package.join("crates.json"));
    let mut stale = Vec::new();
    if let Some(known) = record.load::<Crates>() {
        if known.fingerprint.key() == fingerprint.key()
            && let Some(checked) = known.fingerprint.clone().if_it_holds_in(&builder.scope)
            && (known.stamp() == known.stamps || known.identify() == known.identity)
        {
            fingerprint.include_files(&checked);
            log::debug!("the crates in {}: reused from the cache", package.display());
            return Ok(known);
        } else if known.fingerprint.has_edited_files() {
            stale = known.local;
        }
    }
    log::debug!("the crates in {}: running cargo", package.display());
    let cargo = builder.on_path("cargo").ok_or_else(|| Error::message("`cargo` is not installed or not on PATH"))?;
    let mut cargo = Cargo { builder, program: cargo, package, stand_in };
    let mut built = cargo.build(runner, &stale, fingerprint);
    builder.cache.note_growth(&cargo.package);
    if let Err(error) = &built
        && files::is_low_on_disk_space(&builder.cache.root)
    {
        builder.note_cache_trouble(error);
        cargo.package = runner.host.new_folder()?;
        built = cargo.build(runner, &[], fingerprint);
    }
    let crates = Crates { fingerprint: fingerprint.clone(), ..built? };
    record.save(&crates);
    Ok(crates)
}

struct Cargo<'a> {
    builder: &'a Builder,
    program: PathBuf,
    package: PathBuf,
    stand_in: &'a StandIn,
}

impl Cargo<'_> {
    /// The `stale` crates are cleaned first: cargo compares modification times, which an edit can leave the same.
    fn build(&self, runner: &mut Runner, stale: &[String], fingerprint: &mut Fingerprint) -> Result<Crates> {
        let StandIn { manifest, lock_file, is_trusted } = self.stand_in;
        for (name, content) in [("Cargo.lock", lock_file.as_str()), ("lib.rs", ""), ("Cargo.toml", manifest)] {
            let path = self.package.join(name);
            // Cargo keeps the lock file up to date itself.
            if !fs::read_to_string(&path).is_ok_and(|now| now == content || name == "Cargo.lock") {
                files::write(&path, content, Existing::Replace)?;
            }
        }
        let metadata = self.run(runner, &["metadata", "--quiet", "--format-version=1"], fingerprint)?;
        let metadata = metadata.first().unwrap_or(&Json::Null);
        if !is_trusted && let Some(name) = runs_own_code(metadata) {
            let cause = "has a build script or is a macro, which would run outside the sandbox";
            return Err(Error::message(format!("`{name}` {cause}")));
        }
        for name in stale {
            _ = self.run(runner, &["clean", "--release", "--quiet", "--package", name], &mut Fingerprint::default());
        }
        let building = ["build", "--release", "--quiet", "--message-format=json-render-diagnostics"];
        let artifacts = self.run(runner, &building, fingerprint)?;
        Ok(collect(&artifacts, metadata))
    }

    /// Starts in the project, so that its toolchain and cargo settings apply.
    fn run(&self, runner: &mut Runner, args: &[&str], fingerprint: &mut Fingerprint) -> Result<Vec<Json>> {
        let scope = &self.builder.scope;
        let mut command = command_of(&self.program, args).traced();
        command.argv.extend(["--manifest-path".into(), self.package.join("Cargo.toml").into()]);
        let target = OsString::from_iter(["CARGO_TARGET_DIR=".as_ref(), self.package.join("target").as_os_str()]);
        command.environment.push(target);
        let job = Job::for_tool(&command, LIMITS, &scope.root);
        let (execution, output) = runner.folder()?.capture(&job, &mut std::io::empty(), 64 * MIB)?;
        if !command.trace.as_ref().is_some_and(|trace| fingerprint.add_trace(trace, scope)) {
            fingerprint.mark_partial("cargo could not be traced");
        }
        if !execution.succeeded() {
            let said = execution.stderr.show(&["error".to_owned()]).unwrap_or_default();
            return Err(Error::message(format!("\n{}", shorten(&said))));
        }
        Ok(output.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()).collect())
    }
}

fn items(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

/// A crate from a path or a repository whose code runs while it is built.
fn runs_own_code(metadata: &Json) -> Option<&str> {
    let is_published = |package: &Json| package["source"].as_str().is_some_and(|source| !source.starts_with("git+"));
    let runs = |target: &Json| target["kind"][0] == "custom-build" || target["kind"][0] == "proc-macro";
    let is_untrusted = |package: &&Json| !is_published(package) && items(&package["targets"]).any(runs);
    items(&metadata["packages"]).find(is_untrusted)?["name"].as_str()
}

fn collect(artifacts: &[Json], metadata: &Json) -> Crates {
    let graph = &metadata["resolve"];
    let roots = items(&graph["nodes"]).filter(|node| node["id"] == graph["root"]);
    let direct = Vec::from_iter(roots.flat_map(|node| items(&node["deps"])));
    let mut crates = Crates::default();
    for artifact in artifacts.iter().filter(|artifact| artifact["package_id"] != graph["root"]) {
        let outputs = items(&artifact["filenames"]).filter_map(|name| name.as_str().map(PathBuf::from));
        for library in outputs.filter(|path| ["rlib", "so", "dylib", "dll"].contains(&files::ending(path).as_str())) {
            // A crate that a macro uses too is built a second time, unoptimised, for the compiler's use.
            let is_for_programs =
                artifact["profile"]["opt_level"] != "0" || artifact["target"]["kind"][0] == "proc-macro";
            for dependency in direct.iter().filter(|dependency| dependency["pkg"] == artifact["package_id"]) {
                if is_for_programs && let Some(name) = dependency["name"].as_str() {
                    crates.externs.insert((name.to_owned(), library.clone()));
                }
            }
            crates.libraries.insert(library);
        }
    }
    let packages = items(&metadata["packages"]);
    let local = packages.filter(|package| package["source"].is_null() && package["id"] != graph["root"]);
    crates.local = local.filter_map(|package| Some(package["name"].as_str()?.to_owned())).collect();
    Crates { stamps: crates.stamp(), identity: crates.identify(), ..crates }
}
