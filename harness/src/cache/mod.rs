//! The cache folder. Everything in it can be made again, so damage to it is never an error.

pub mod archive;
mod cleanup;
mod fingerprint;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{env, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, IoContext, Result};
use crate::files::{self, Existing};
use crate::sys::{self, Claims};
use crate::text::GIB;

pub use archive::{Archives, is_packed, is_zip};
pub use fingerprint::{Digest, Fingerprint, Fingerprints, Scope, differences};

pub const USUAL_SIZE: u64 = 2 * GIB;

#[derive(Clone, Copy)]
pub enum Section {
    Builds,
    Crates,
    Records,
    Archives,
    Cases,
}

impl Section {
    const ALL: [Self; 5] = [Self::Builds, Self::Crates, Self::Records, Self::Archives, Self::Cases];

    /// The names have a prefix, because `JUDGE_CACHE_DIR` may be a folder that holds other things.
    fn name(self) -> &'static str {
        match self {
            Self::Builds => "judge-builds",
            Self::Crates => "judge-crates",
            Self::Records => "judge-records",
            Self::Archives => "judge-archives",
            Self::Cases => "judge-cases",
        }
    }
}

#[derive(Clone)]
pub struct Cache {
    pub root: PathBuf,
    pub max_size: u64,
    /// Locks on the entries that this judge is using, so that no other removes them.
    claims: Option<Arc<Claims>>,
}

impl Cache {
    pub fn locate() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let usual = || Some(variable("XDG_CACHE_HOME").or_else(sys::user_cache)?.join("judge"));
        let root = variable("JUDGE_CACHE_DIR").or_else(usual);
        let root =
            root.ok_or_else(|| Error::message("there is no home folder to cache builds in; set JUDGE_CACHE_DIR"))?;
        Ok(Self::at(files::resolved(&root)))
    }

    pub fn at(root: PathBuf) -> Self {
        Self { root, max_size: USUAL_SIZE, claims: None }
    }

    /// Finds the cache, and checks that builds can be written to it.
    pub fn open() -> Result<Self> {
        let cache = Self::locate()?;
        // The root may hold other people's files too, so only the sections are made private.
        for section in cache.sections() {
            sys::make_private_folder(&section).file("write to", &section)?;
        }
        let builds = cache.section(Section::Builds);
        sys::check_writable(&builds).file("write to", &builds)?;
        fingerprint::load_digests_with(|| {
            Self::locate().ok().and_then(|cache| cache.digests().load()).unwrap_or_default()
        });
        Ok(Self { claims: Claims::on(&cache.root).ok().map(Arc::new), ..cache })
    }

    pub fn section(&self, section: Section) -> PathBuf {
        self.root.join(section.name())
    }

    pub fn sections(&self) -> [PathBuf; 5] {
        Section::ALL.map(|section| self.section(section))
    }

    /// The sections whose files are made from inputs that a fingerprint covers. Unpacked archives are inputs themselves.
    pub fn derived_sections(&self) -> [PathBuf; 3] {
        [Section::Builds, Section::Crates, Section::Records].map(|section| self.section(section))
    }

    /// The folder of an entry, which stays for as long as this cache is open. It may not exist yet.
    pub fn claim(&self, section: Section, name: &str) -> PathBuf {
        let entry = self.section(section).join(name);
        // Where locks do not work, `judge clean` cannot tell what is in use.
        _ = self.claims.as_ref().map(|claims| claims.claim(number_of(&entry)));
        // An entry's modification time records its last use.
        if sys::touch(&entry).is_err() {
            // The whole cache may have been removed since it was opened.
            _ = sys::make_private_folder(&self.section(section));
        }
        self.note_use(&entry);
        entry
    }

    /// Where facts of one `kind` about one subject are kept.
    pub fn record(&self, kind: &str, subject: impl Hash) -> CacheRecord {
        self.record_at(self.section(Section::Records).join(format!("{kind}-{}.json", Digest::of(subject))))
    }

    /// The record with the digests of installed files.
    fn digests(&self) -> CacheRecord {
        self.record("installed", ())
    }

    /// A record that is stored inside an entry.
    pub fn record_at(&self, path: PathBuf) -> CacheRecord {
        CacheRecord { path, cache: self.clone() }
    }
}

fn number_of(entry: &Path) -> u32 {
    xxhash_rust::xxh3::xxh3_64(entry.file_name().unwrap_or_default().as_encoded_bytes()) as u32
}

/// A JSON file in the cache.
pub struct CacheRecord {
    path: PathBuf,
    cache: Cache,
}

impl CacheRecord {
    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&fs::read(&self.path).ok()?).ok()
    }

    /// Marks the record as used, so that it is not dropped for its age.
    pub fn keep(&self) {
        if sys::touch(&self.path).is_ok() {
            self.cache.note_use(&self.path);
        }
    }

    /// Losing a record only costs time later.
    pub fn save(&self, value: &impl Serialize) {
        _ = self.try_save(value);
    }

    pub fn try_save(&self, value: &impl Serialize) -> Result<()> {
        for section in self.cache.sections().iter().filter(|section| self.path.starts_with(section)) {
            sys::make_private_folder(section).file("write to", section)?;
        }
        files::write_with(&self.path, Existing::Replace, |file| Ok(serde_json::to_writer(file, value)?))?;
        self.cache.note_growth(&self.path);
        Ok(())
    }
}
