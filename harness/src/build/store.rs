//! The cache of builds.
//!
//! An entry is named by what is known before compiling. Its manifest adds what the compiler turned out
//! to read, and names the folder with the result. Such a folder never changes once it is named, so a
//! judge can run from it while another builds anew.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::compile::Compilation;
use super::program::BuildError;
use super::sources::Form;
use crate::cache::fingerprint::{Digest, Fingerprint};
use crate::cache::{Cache, Record, Section};
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Stamp};
use crate::process::{Cancel, Runner};

pub const BINARY: &str = if cfg!(windows) { "program.exe" } else { "program" };
/// The compiler's list of the files that it read. Only a bundle's build keeps it.
pub const DEPENDENCIES: &str = "dependencies";
pub const WARNINGS: &str = "compiler-warnings";

const LOCK_RETRY: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
struct Manifest {
    folder: String,
    /// While these stay the same, the result need not be read to tell that it is unharmed.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    digest: String,
    fingerprint: Fingerprint,
}

/// Returns the folder with the result, and adds what the compiler read to `fingerprint`.
pub fn get_or_build(
    runner: &mut Runner,
    compilation: &Compilation,
    fingerprint: &mut Fingerprint,
) -> Result<PathBuf, BuildError> {
    if let Some(draft) = compilation.request.draft {
        let output = compilation.run(runner, fingerprint)?;
        // A precompiled header serves the drafts that follow too.
        let is_shared = compilation.sources.form() == Form::Generated;
        let folder = if is_shared { runner.host.new_folder()? } else { draft.folder.join("build") };
        fs::create_dir_all(&folder).file("make", &folder)?;
        files::copy_folder(&output, &folder)?;
        return Ok(folder);
    }
    let cache = &compilation.builder.cache;
    let entry = CacheEntry { folder: cache.claim(Section::Builds, &fingerprint.key()), cache };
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

struct CacheEntry<'a> {
    folder: PathBuf,
    cache: &'a Cache,
}

impl CacheEntry<'_> {
    fn manifest(&self) -> Record {
        self.cache.record_at(self.folder.join("manifest.json"))
    }

    /// A build that is out of date or damaged is simply not there.
    fn get(&self, fingerprint: &mut Fingerprint) -> Option<PathBuf> {
        let manifest: Manifest = self.manifest().load()?;
        let folder = self.folder.join(&manifest.folder);
        let is_untouched = manifest.stamps.iter().all(|(path, stamp)| files::stamp(&folder.join(path)) == *stamp);
        if !manifest.fingerprint.still_holds() || !is_untouched && digest(&folder).ok()? != manifest.digest {
            return None;
        }
        fingerprint.include_files(&manifest.fingerprint);
        Some(folder)
    }

    fn keep(&self, output: &Path, fingerprint: &Fingerprint) -> Result<PathBuf> {
        let kept = tempfile::Builder::new().prefix("build-").tempdir_in(&self.folder).file("write to", &self.folder)?;
        files::copy_folder(output, kept.path())?;
        let name = kept.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let stamped = |path: PathBuf| (files::below(&path, kept.path()).to_owned(), files::stamp(&path));
        let stamps =
            files::walk_sorted(kept.path())?.into_iter().chain([kept.path().to_owned()]).map(stamped).collect();
        let manifest =
            Manifest { folder: name, stamps, digest: digest(kept.path())?, fingerprint: fingerprint.clone() };
        self.manifest().try_save(&manifest)?;
        self.cache.note_growth(kept.path());
        self.drop_earlier_builds(kept.path());
        Ok(kept.keep())
    }

    /// Each change to a header leaves one behind.
    fn drop_earlier_builds(&self, latest: &Path) {
        let earlier = Vec::from_iter(
            files::entries(&self.folder).unwrap_or_default().into_iter().filter(|path| path.is_dir() && path != latest),
        );
        if !earlier.is_empty() && !self.cache.is_claimed_by_others(&self.folder) {
            earlier.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        }
    }

    /// Where no lock can be had, two judges only do the same work twice.
    fn lock(&self, cancel: &Cancel) -> Result<Option<File>> {
        if self.folder.is_file() {
            _ = fs::remove_file(&self.folder);
        }
        let Ok(lock) = fs::create_dir_all(&self.folder).and_then(|()| files::open_lock(&self.folder)) else {
            return Ok(None);
        };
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
        let status = fs::metadata(&path).file("read", &path)?;
        digest.add_value((files::below(&path, folder), files::is_executable(&status))).add_path(&path)?;
    }
    Ok(digest.finish())
}
