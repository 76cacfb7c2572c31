//! One entry of the build cache.
//!
//! Its key covers what is known before compiling. Its manifest adds what the compiler turned out to
//! read, and names the folder with the result. Such a folder never changes once it is named, so a
//! judge can run from it while another builds anew.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Failure;
use super::compile::Compilation;
use super::dependencies::Dependencies;
use crate::cache::{Cache, Record, Shelf};
use crate::files::{self, Fingerprint};
use crate::model::error::{Context, Error, Result};
use crate::process::Runner;
use crate::sys::{self, Cancel, Interest};

pub const BINARY: &str = "program";

const LOCK_RETRY: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
struct Manifest {
    folder: String,
    digest: String,
    dependencies: Dependencies,
}

pub struct Built {
    pub folder: PathBuf,
    pub fingerprint: String,
}

pub struct Entry {
    key: String,
    folder: PathBuf,
}

impl Entry {
    pub fn new(cache: &Cache, key: String) -> Self {
        Self { folder: cache.shelf(Shelf::Builds).join(&key), key }
    }

    pub fn get_or_build(&self, runner: &mut Runner, compilation: &Compilation) -> Result<Built, Failure> {
        let root = &compilation.builder.places.root;
        if let Some(built) = self.get(root) {
            return Ok(built);
        }
        let _lock = self.lock(&runner.host.cancel)?;
        // Another judge may have built it while we waited.
        if let Some(built) = self.get(root) {
            return Ok(built);
        }
        let (output, dependencies) = compilation.run(runner)?;
        let kept = tempfile::Builder::new().prefix("build-").tempdir_in(&self.folder).file("write to", &self.folder)?;
        files::copy_folder(&output, kept.path())?;
        let digest = digest(kept.path())?;
        let folder = kept.keep();
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let Some(dependencies) = dependencies else {
            // Good for this run, but not to be trusted by the next.
            return Ok(Built { fingerprint: name, folder });
        };
        let manifest = Manifest { folder: name, digest, dependencies };
        self.manifest().save(&manifest);
        Ok(self.built(&manifest))
    }

    fn manifest(&self) -> Record {
        Record::at(&self.folder.join("manifest.json"))
    }

    fn built(&self, manifest: &Manifest) -> Built {
        let fingerprint =
            Fingerprint::default().add(&self.key).add(&manifest.digest).add_value(&manifest.dependencies).finish();
        Built { folder: self.folder.join(&manifest.folder), fingerprint }
    }

    /// A build that is out of date or damaged is simply not there.
    fn get(&self, root: &Path) -> Option<Built> {
        let manifest: Manifest = self.manifest().load()?;
        let built = self.built(&manifest);
        (manifest.dependencies.are_current(root) && digest(&built.folder).ok()? == manifest.digest).then_some(built)
    }

    fn lock(&self, cancel: &Cancel) -> Result<File> {
        if self.folder.is_file() {
            _ = fs::remove_file(&self.folder);
        }
        fs::create_dir_all(&self.folder).file("make", &self.folder)?;
        let lock = File::open(&self.folder).file("open", &self.folder)?;
        // Where locks do not work, two judges only do the same work twice.
        while !sys::lock(&lock).unwrap_or(true) {
            sys::wait_for([Interest::reading(Some(cancel))], Some(LOCK_RETRY)).system("wait for another judge")?;
            if cancel.is_set() {
                return Err(Error::Cancelled);
            }
        }
        Ok(lock)
    }
}

fn digest(folder: &Path) -> Result<String> {
    let mut digest = Fingerprint::default();
    for path in files::walk_sorted(folder)? {
        let executable = sys::is_executable(&fs::metadata(&path).file("read", &path)?);
        digest.add_value((files::below(&path, folder), executable)).add_path(&path)?;
    }
    Ok(digest.finish())
}
