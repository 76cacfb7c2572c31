//! The cache of builds.
//!
//! An entry is named by what is known before compiling. Its manifest adds what the compiler turned out
//! to read, and names the folder with the result. Such a folder never changes once it is named, so a
//! judge can run from it while another builds anew.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::BuildError;
use super::compile::Compilation;
use crate::cache::{Record, Section};
use crate::files;
use crate::fingerprint::{Digest, Fingerprint};
use crate::model::error::{Context, Error, Result};
use crate::process::{Cancel, Runner};

pub const BINARY: &str = "program";

const LOCK_RETRY: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
struct Manifest {
    folder: String,
    digest: String,
    fingerprint: Fingerprint,
}

/// Returns the folder with the result, and adds what the compiler read to `fingerprint`.
pub fn get_or_build(
    runner: &mut Runner,
    compilation: &Compilation,
    fingerprint: &mut Fingerprint,
) -> Result<PathBuf, BuildError> {
    let entry = CacheEntry(compilation.builder.cache.claim(Section::Builds, &fingerprint.key()));
    if let Some(folder) = entry.get(fingerprint) {
        return Ok(folder);
    }
    let _lock = entry.lock(&runner.host.cancel)?;
    // Another judge may have built it while we waited.
    if let Some(folder) = entry.get(fingerprint) {
        return Ok(folder);
    }
    let output = compilation.run(runner, fingerprint)?;
    if fingerprint.is_whole() {
        match entry.keep(&output, fingerprint) {
            Ok(folder) => return Ok(folder),
            Err(error) => compilation.builder.note_cache_trouble(&error),
        }
    }
    let for_this_run = runner.host.new_folder()?;
    files::copy_folder(&output, &for_this_run)?;
    Ok(for_this_run)
}

struct CacheEntry(PathBuf);

impl CacheEntry {
    fn manifest(&self) -> Record {
        Record::at(&self.0.join("manifest.json"))
    }

    /// A build that is out of date or damaged is simply not there.
    fn get(&self, fingerprint: &mut Fingerprint) -> Option<PathBuf> {
        let manifest: Manifest = self.manifest().load()?;
        let folder = self.0.join(&manifest.folder);
        if !manifest.fingerprint.still_holds() || digest(&folder).ok()? != manifest.digest {
            return None;
        }
        fingerprint.include_files(&manifest.fingerprint);
        Some(folder)
    }

    fn keep(&self, output: &Path, fingerprint: &Fingerprint) -> Result<PathBuf> {
        let kept = tempfile::Builder::new().prefix("build-").tempdir_in(&self.0).file("write to", &self.0)?;
        files::copy_folder(output, kept.path())?;
        let name = kept.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let manifest = Manifest { folder: name, digest: digest(kept.path())?, fingerprint: fingerprint.clone() };
        self.manifest().try_save(&manifest)?;
        Ok(kept.keep())
    }

    /// Where no lock can be had, two judges only do the same work twice.
    fn lock(&self, cancel: &Cancel) -> Result<Option<File>> {
        if self.0.is_file() {
            _ = fs::remove_file(&self.0);
        }
        let Ok(lock) = fs::create_dir_all(&self.0).and_then(|()| File::open(&self.0)) else { return Ok(None) };
        while !files::lock(&lock).unwrap_or(true) {
            if cancel.wait(LOCK_RETRY) {
                return Err(Error::Cancelled);
            }
        }
        Ok(Some(lock))
    }
}

fn digest(folder: &Path) -> Result<String> {
    let mut digest = Digest::default();
    for path in files::walk_sorted(folder)? {
        let executable = files::is_executable(&fs::metadata(&path).file("read", &path)?);
        digest.add_value((files::below(&path, folder), executable)).add_path(&path)?;
    }
    Ok(digest.finish())
}
