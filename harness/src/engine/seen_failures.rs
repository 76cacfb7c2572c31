//! The cases that a program has ever failed. If the same program also passes one of them, its result varies, so
//! `--incremental` must not reuse it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::cache::{Cache, CacheRecord, Fingerprints};

/// How many versions of a program's headers and modules are remembered.
const VERSIONS_KEPT: usize = 16;

#[derive(Serialize, Deserialize)]
struct Failures {
    /// The user's files that the program and its helpers used, with their digests.
    files: BTreeMap<String, String>,
    /// The digests of the cases.
    cases: BTreeSet<String>,
}

fn record(cache: &Cache, label: &str, fingerprints: &Fingerprints) -> CacheRecord {
    cache.record("failures", (label, fingerprints.key()))
}

pub fn add(cache: &Cache, label: &str, fingerprints: &Fingerprints, root: &Path, mut cases: BTreeSet<String>) {
    let (record, files) = (record(cache, label, fingerprints), fingerprints.own_files(root));
    let mut all: Vec<Failures> = record.load().unwrap_or_default();
    cases.extend(all.extract_if(.., |failures| failures.files == files).flat_map(|failures| failures.cases));
    all.insert(0, Failures { files, cases });
    all.truncate(VERSIONS_KEPT);
    record.save(&all);
}

/// The digests of the cases that this program has failed. A failure counts unless some file is known to differ.
pub fn load(cache: &Cache, label: &str, fingerprints: &Fingerprints, root: &Path) -> BTreeSet<String> {
    let record = record(cache, label, fingerprints);
    let Some(all) = record.load::<Vec<Failures>>() else { return BTreeSet::new() };
    record.keep();
    let files = fingerprints.own_files(root);
    let is_same = |failures: &Failures| {
        failures.files.iter().all(|(name, digest)| files.get(name).is_none_or(|now| now == digest))
    };
    all.into_iter().filter(is_same).flat_map(|failures| failures.cases).collect()
}
