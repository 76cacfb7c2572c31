//! The cache of builds.
//!
//! An entry is named by what is known before compiling. Its manifest lists a few builds, since two branches may have
//! the same source with different headers. Each has what the compiler turned out to read, and a folder with the result.
//! That folder never changes afterwards, so one judge can run a program from it while another builds the program again.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Builder;
use super::compile::{Compilation, Precompiled};
use super::program::BuildError;
use super::rebuild_log::{name_of, note_build, why_new};
use super::sources::Form;
use crate::cache::{Cache, CacheRecord, Digest, Fingerprint, Scope, Section};
use crate::error::{Error, IoContext, Result};
use crate::files::{self, Stamp};
use crate::process::{Cancel, Runner};

const LOCK_RETRY: Duration = Duration::from_millis(20);
const BUILDS_KEPT: usize = 3;

#[derive(Serialize, Deserialize)]
struct CachedBuild {
    folder: String,
    /// While these stay the same, the result need not be read to check it for damage.
    stamps: Vec<(PathBuf, Option<Stamp>)>,
    digest: String,
    fingerprint: Fingerprint,
}

/// Returns the folder with the result, and adds what the compiler read to `fingerprint`.
/// `find_header` is called only if the compiler has to run.
pub fn get_or_build(
    runner: &mut Runner,
    compilation: &Compilation,
    fingerprint: &mut Fingerprint,
    find_header: impl FnOnce(&mut Runner) -> Option<Arc<Precompiled>>,
) -> Result<PathBuf, BuildError> {
    let compile = |runner: &mut Runner, fingerprint: &mut Fingerprint| {
        let header = find_header(runner);
        compilation.run(runner, header.as_deref(), fingerprint)
    };
    if let Some(folder) = compilation.destination {
        log::debug!("{}: building outside the cache", name_of(compilation));
        let output = compile(runner, fingerprint)?;
        fs::create_dir_all(folder).file("make", folder)?;
        files::copy_folder(&output, folder)?;
        return Ok(folder.to_owned());
    }
    let Builder { cache, scope, .. } = compilation.builder;
    let entry = CacheEntry { folder: cache.claim(Section::Builds, &fingerprint.key()), cache, scope };
    let log_reuse = |_: &PathBuf| log::debug!("{}: reused from the cache", name_of(compilation));
    if let Ok(folder) = entry.get(fingerprint).inspect(log_reuse) {
        return Ok(folder);
    }
    let _lock = entry.lock(&runner.host.cancel)?;
    // Another judge may have built it while we waited.
    let why_stale = match entry.get(fingerprint).inspect(log_reuse) {
        Ok(folder) => return Ok(folder),
        Err(why_stale) => why_stale,
    };
    let why = || why_stale.unwrap_or_else(|| why_new(compilation, fingerprint));
    log::debug!("{}: building, because {}", name_of(compilation), why());
    let output = compile(runner, fingerprint)
        .inspect_err(|_| note_build(compilation, fingerprint, Some("the build failed".to_owned())))?;
    // A program with the project's path in it, as from `__FILE__`, could read that folder's files when it runs.
    for file in files::walk(&output).flatten().filter(|_| compilation.sources.form != Form::Generated) {
        fingerprint.tie_if_named(&fs::read(&file).file("read", &file)?, "the built program", scope);
    }
    let kept = match fingerprint.why_partial() {
        Some(why) => Err(why),
        None => entry.keep(&output, fingerprint).map_err(|error| {
            compilation.builder.note_cache_trouble(&error);
            error.to_string()
        }),
    };
    note_build(compilation, fingerprint, kept.clone().err());
    if let Ok(folder) = kept {
        return Ok(folder);
    }
    let for_this_run = runner.host.new_folder()?;
    files::copy_folder(&output, &for_this_run)?;
    Ok(for_this_run)
}

struct CacheEntry<'a> {
    folder: PathBuf,
    cache: &'a Cache,
    scope: &'a Scope,
}

impl CacheEntry<'_> {
    fn manifest(&self) -> CacheRecord {
        self.cache.record_at(self.folder.join("manifest.json"))
    }

    /// The latest build comes first.
    fn builds(&self) -> Vec<CachedBuild> {
        self.manifest().load().unwrap_or_default()
    }

    /// The error says why the latest build cannot be used. It is `None` if there is no build.
    fn get(&self, fingerprint: &mut Fingerprint) -> Result<PathBuf, Option<String>> {
        let mut why_not = None;
        for build in self.builds() {
            match self.check(build, fingerprint) {
                Ok(folder) => return Ok(folder),
                Err(why) => why_not = why_not.or(Some(why)),
            }
        }
        Err(why_not)
    }

    fn check(&self, build: CachedBuild, fingerprint: &mut Fingerprint) -> Result<PathBuf, String> {
        let checked = build.fingerprint.checked_in(self.scope)?;
        let folder = self.folder.join(&build.folder);
        let is_untouched = build.stamps.iter().all(|(path, stamp)| files::stamp(&folder.join(path)) == *stamp);
        if !is_untouched && !digest(&folder).is_ok_and(|now| now == build.digest) {
            return Err("its files in the cache are damaged".to_owned());
        }
        fingerprint.include_files(&checked);
        Ok(folder)
    }

    fn keep(&self, output: &Path, fingerprint: &Fingerprint) -> Result<PathBuf> {
        let kept = tempfile::Builder::new().prefix("build-").tempdir_in(&self.folder).file("write to", &self.folder)?;
        files::copy_folder(output, kept.path())?;
        let name = kept.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let stamped = |path: PathBuf| (files::below(&path, kept.path()).to_owned(), files::stamp(&path));
        let stamps =
            files::walk_sorted(kept.path())?.into_iter().chain([kept.path().to_owned()]).map(stamped).collect();
        let latest =
            CachedBuild { folder: name, stamps, digest: digest(kept.path())?, fingerprint: fingerprint.clone() };
        let builds = Vec::from_iter([latest].into_iter().chain(self.builds()).take(BUILDS_KEPT));
        self.manifest().try_save(&builds)?;
        self.cache.note_growth(kept.path());
        self.drop_all_but(&builds);
        Ok(kept.keep())
    }

    /// Each change to a header leaves an old build in the entry.
    fn drop_all_but(&self, builds: &[CachedBuild]) {
        let mut earlier = files::entries(&self.folder).unwrap_or_default();
        earlier.retain(|path| path.is_dir() && builds.iter().all(|build| !path.ends_with(&build.folder)));
        if !earlier.is_empty() && !self.cache.is_claimed_by_others(&self.folder) {
            earlier.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        }
    }

    /// If locking fails, the only harm is that two judges may do the same work twice.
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
