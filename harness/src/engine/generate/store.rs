//! The made files in the cache. Each is kept with the fingerprint of the program that made it.

use std::collections::HashMap;
use std::hash::Hash;
use std::path::PathBuf;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::cache::Section;
use crate::cache::fingerprint::{Digest, Fingerprint};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::files::{self, Existing, Stamp};

/// Of a digest's 32 characters, this many name a folder. People have to read the path.
const NAME_LENGTH: usize = 20;

pub struct Made {
    pub path: PathBuf,
    pub digest: String,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    /// In a folder named by its content, so that it never changes under a judge that is reading it.
    file: PathBuf,
    stamp: Option<Stamp>,
    digest: String,
    /// The digest of a fingerprint, which is kept once for all the files that share it.
    fingerprint: String,
}

pub struct Store<'a> {
    engine: &'a Engine,
    /// By digest. `None` for one that no longer holds.
    fingerprints: Mutex<HashMap<String, Option<Fingerprint>>>,
}

impl<'a> Store<'a> {
    pub fn new(engine: &'a Engine) -> Self {
        Self { engine, fingerprints: Mutex::default() }
    }

    /// `key` is what is known beforehand, and `make` gives the rest with the content.
    pub fn get_or_make(
        &self,
        key: impl Hash,
        name: &str,
        hash: Option<&str>,
        make: impl FnOnce() -> Result<(Vec<u8>, Fingerprint)>,
    ) -> Result<Made> {
        let cache = &self.engine.cache;
        let entry = cache.claim(Section::Cases, &Digest::of((key, hash))[..NAME_LENGTH]);
        let record = cache.record_at(entry.join("manifest.json"));
        if let Some(Manifest { file, stamp, digest, fingerprint }) = record.load() {
            let path = entry.join(file);
            let is_unharmed = || {
                files::stamp(&path) == stamp
                    || Digest::default().add_path(&path).is_ok_and(|now| now.finish() == digest)
            };
            if self.still_holds(&fingerprint) && is_unharmed() {
                return Ok(Made { path, digest });
            }
        }

        let (bytes, fingerprint) = make()?;
        hash.map_or(Ok(()), |hash| check_hash(&bytes, hash, name))?;
        let digest = Digest::default().add_stream(&mut &bytes[..]).expect("memory can be read").finish();
        let file = PathBuf::from(&digest[..4]).join(name);
        let (mut path, of_maker) = (entry.join(&file), fingerprint.digest());
        if fingerprint.is_whole() && files::write(&path, &bytes, Existing::Replace).is_ok() {
            cache.note_growth(&path);
            if !self.is_known(&of_maker) {
                cache.record("maker", &of_maker).save(&fingerprint);
            }
            record.save(&Manifest {
                file,
                stamp: files::stamp(&path),
                digest: digest.clone(),
                fingerprint: of_maker.clone(),
            });
        } else {
            path = self.engine.host.new_folder()?.join(name);
            files::write(&path, &bytes, Existing::Keep)?;
        }
        self.fingerprints.lock().expect("storing does not panic").insert(of_maker, Some(fingerprint));
        Ok(Made { path, digest })
    }

    fn is_known(&self, digest: &str) -> bool {
        self.fingerprints.lock().expect("storing does not panic").get(digest).is_some_and(Option::is_some)
    }

    fn still_holds(&self, digest: &str) -> bool {
        let load = || self.engine.cache.record("maker", digest).load().filter(Fingerprint::still_holds);
        self.fingerprints
            .lock()
            .expect("storing does not panic")
            .entry(digest.to_owned())
            .or_insert_with(load)
            .is_some()
    }

    /// Of all the files that it has given out.
    pub fn into_fingerprint(self) -> Fingerprint {
        let mut all = Fingerprint::default();
        self.fingerprints
            .into_inner()
            .expect("storing does not panic")
            .into_values()
            .flatten()
            .for_each(|one| all.include_files(&one));
        all
    }
}

pub fn check_hash(bytes: &[u8], expected: &str, name: &str) -> Result<()> {
    let actual = String::from_iter(Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")));
    if actual.eq_ignore_ascii_case(expected) {
        return Ok(());
    }
    let [actual, expected] = [&actual, expected].map(|hash| String::from_iter(hash.chars().take(12)));
    Err(Error::message(format!("the SHA-256 of {name} starts with {actual}, but hash.json has {expected}")))
}
