//! Hashing values, files and folders.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::Path;

use serde::Serialize;
use xxhash_rust::xxh3::Xxh3;

use crate::error::{IoContext, Result};
use crate::files::{self, below, walk_sorted};

/// Builds a 128-bit digest from parts. Each part's length is hashed too, so "ab", "c" differs from "a", "bc".
#[derive(Clone, Default)]
pub struct Digest(Xxh3);

/// Compares two sets of named digests. Returns a phrase for each name that differs, such as "NAME changed".
pub fn differences(before: &BTreeMap<String, String>, now: &BTreeMap<String, String>) -> Vec<String> {
    let describe = |(name, old): (&String, &String)| match now.get(name) {
        None => Some(format!("{name} was removed")),
        Some(new) => (old != new).then(|| format!("{name} changed")),
    };
    let added = now.keys().filter(|name| !before.contains_key(*name)).map(|name| format!("{name} was added"));
    before.iter().filter_map(describe).chain(added).collect()
}

/// Adds each piece of a hashed value as a part of the digest.
struct PartHasher<'a>(&'a mut Digest);

impl Hasher for PartHasher<'_> {
    fn write(&mut self, bytes: &[u8]) {
        self.0.add(bytes);
    }

    fn finish(&self) -> u64 {
        self.0.0.digest()
    }
}

impl Digest {
    pub fn of(value: impl Hash) -> String {
        Self::default().add_value(value).finish()
    }

    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(bytes.as_ref());
        self.0.update(&bytes.as_ref().len().to_le_bytes());
        self
    }

    pub fn add_value(&mut self, value: impl Hash) -> &mut Self {
        value.hash(&mut PartHasher(self));
        self
    }

    /// Adds a value with floats in it, which have no `Hash`.
    pub fn add_json(&mut self, value: &impl Serialize) -> &mut Self {
        self.add(serde_json::to_vec(value).expect("the value has a JSON form"))
    }

    /// Adds a file's content, or the names and contents of a folder's files.
    pub fn add_path(&mut self, path: &Path) -> Result<&mut Self> {
        if !path.is_dir() {
            return self.add_stream(&mut files::open_regular(path)?.0).file("read", path);
        }
        for file in walk_sorted(path)? {
            self.add_value(below(&file, path)).add_path(&file)?;
        }
        Ok(self)
    }

    pub fn add_stream(&mut self, stream: &mut dyn Read) -> io::Result<&mut Self> {
        let (mut buffer, mut total) = ([0; 32 << 10], 0);
        loop {
            match stream.read(&mut buffer)? {
                0 => return Ok(self.add(usize::to_le_bytes(total))),
                length => {
                    self.0.update(&buffer[..length]);
                    total += length;
                }
            }
        }
    }

    pub fn finish(&self) -> String {
        format!("{:032x}", self.0.digest128())
    }
}
