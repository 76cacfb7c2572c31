//! The generated files in the cache. Each is kept with the fingerprint of the program that made it.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard};

use serde::{Deserialize, Serialize};

use crate::cache::{Digest, Fingerprint, Section};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files::{self, Existing, Stamp};

/// How many of a digest's 32 characters are used in a folder's name. People have to read the path.
const NAME_LENGTH: usize = 20;

pub struct GeneratedFile {
    pub path: PathBuf,
    pub digest: String,
}

#[derive(Serialize, Deserialize)]
struct CachedFile {
    /// The file's folder is named after its content, so the file never changes while another judge reads it.
    file: PathBuf,
    stamp: Option<Stamp>,
    digest: String,
    /// The digest of a fingerprint, which is kept once for all the files that share it.
    fingerprint: String,
}

pub struct Store<'a> {
    engine: &'a Engine,
    /// The fingerprints loaded so far, by digest. `None` means out of date.
    fingerprints: Mutex<HashMap<String, Option<Fingerprint>>>,
}

impl<'a> Store<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, fingerprints: Mutex::default() }
    }

    /// Returns the cached file for `key`, or calls `make` for the content and the fingerprint of its program.
    pub fn get_or_make(
        &self,
        key: impl Hash,
        name: &str,
        hash: Option<&str>,
        make: impl FnOnce() -> Result<(Vec<u8>, Fingerprint)>,
    ) -> Result<GeneratedFile> {
        let cache = &self.engine.cache;
        let entry = cache.claim(Section::Cases, &Digest::of((key, hash))[..NAME_LENGTH]);
        let record = cache.record_at(entry.join("manifest.json"));
        let mut reason = "it is not in the cache for this program, input and arguments";
        if let Some(CachedFile { file, stamp, digest, fingerprint }) = record.load() {
            let path = entry.join(file);
            let has_digest = || Digest::default().add_path(&path).is_ok_and(|now| now.finish() == digest);
            if !self.still_holds(&fingerprint) {
                reason = "a file that its program read has changed";
            } else if files::stamp(&path) != stamp && !has_digest() {
                reason = "the cached file was changed or removed";
            } else {
                log::debug!("{name} is reused from {}", path.display());
                return Ok(GeneratedFile { path, digest });
            }
        }
        log::debug!("{name} is generated: {reason}");

        let (bytes, fingerprint) = make()?;
        hash.map_or(Ok(()), |hash| check_hash(&bytes, hash, name))?;
        let digest = Digest::default().add_stream(&mut &bytes[..]).expect("memory can be read").finish();
        let file = PathBuf::from(&digest[..4]).join(name);
        let (mut path, maker_digest) = (entry.join(&file), fingerprint.digest());
        if fingerprint.is_complete() && files::write(&path, &bytes, Existing::Replace).is_ok() {
            cache.note_growth(&path);
            if self.fingerprints().get(&maker_digest).is_none_or(Option::is_none) {
                cache.record("maker", &maker_digest).save(&fingerprint);
            }
            let stamp = files::stamp(&path);
            record.save(&CachedFile { file, stamp, digest: digest.clone(), fingerprint: maker_digest.clone() });
        } else {
            log::debug!("{name} is not cached: its fingerprint is partial, or the cache cannot be written");
            path = self.engine.host.new_folder()?.join(name);
            files::write(&path, &bytes, Existing::Keep)?;
        }
        self.fingerprints().insert(maker_digest, Some(fingerprint));
        Ok(GeneratedFile { path, digest })
    }

    fn fingerprints(&self) -> MutexGuard<'_, HashMap<String, Option<Fingerprint>>> {
        self.fingerprints.lock().expect("storing does not panic")
    }

    fn still_holds(&self, digest: &str) -> bool {
        let load =
            || self.engine.cache.record("maker", digest).load::<Fingerprint>()?.if_it_holds_in(self.engine.scope());
        self.fingerprints().entry(digest.to_owned()).or_insert_with(load).is_some()
    }

    /// The combined fingerprint of all the files that the store has returned.
    pub fn into_fingerprint(self) -> Fingerprint {
        let mut all = Fingerprint::default();
        self.fingerprints().values().flatten().for_each(|one| all.include_files(one));
        all
    }
}

pub fn check_hash(bytes: &[u8], expected: &str, name: &str) -> Result<()> {
    let actual = String::from_iter(hmac_sha256::Hash::hash(bytes).iter().map(|byte| format!("{byte:02x}")));
    if actual.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    let [actual, expected] = [&actual, expected].map(|hash| String::from_iter(hash.chars().take(12)));
    Err(Error::message(format!("the SHA-256 of {name} starts with {actual}, but hash.json has {expected}")))
}
