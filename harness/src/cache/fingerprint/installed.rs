//! The digests of installed files, such as compilers and system headers.
//!
//! Another machine with the same tools has other stamps, so only a digest can show that a tool is the same. These
//! files are large, so each is read once, and its digest is kept in the cache under its stamp.

use std::collections::HashMap;
use std::fs::Metadata;
use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard};

use super::digest::Digest;
use crate::sys::Stamp;
use crate::text::GIB;

/// A larger file is known only by its stamp.
const LARGEST_READ: u64 = GIB;
/// Above this many digests the list starts again, since each upgrade leaves old ones in it.
const MOST_KEPT: usize = 50_000;

#[derive(Default)]
struct KnownDigests {
    by_stamp: HashMap<Stamp, String>,
    /// Reads the digests that earlier runs stored. It is called when the first digest is needed.
    load: Option<LoadDigests>,
    has_grown: bool,
}

type LoadDigests = fn() -> Vec<(Stamp, String)>;

static KNOWN: LazyLock<Mutex<KnownDigests>> = LazyLock::new(Mutex::default);

fn known() -> MutexGuard<'static, KnownDigests> {
    KNOWN.lock().expect("storing does not panic")
}

pub fn load_with(load: fn() -> Vec<(Stamp, String)>) {
    known().load = Some(load);
}

/// All the digests, if there are new ones to store.
pub fn take_if_grown() -> Option<Vec<(Stamp, String)>> {
    let mut known = known();
    std::mem::take(&mut known.has_grown).then(|| known.by_stamp.clone().into_iter().collect())
}

/// The digest of a file's content, or of the names in a folder. `None` if it cannot be read.
pub fn digest_of(path: &Path, status: &Metadata) -> Option<String> {
    let (stamp, mut known) = (Stamp::of(path, status), known());
    if let Some(stored) = known.load.take().map(|load| load()).filter(|stored| stored.len() <= MOST_KEPT) {
        known.by_stamp.extend(stored);
    }
    if let Some(digest) = known.by_stamp.get(&stamp) {
        return Some(digest.clone());
    }
    // The lock is held while the file is read, so that several workers do not all read the same compiler.
    let digest = if status.is_dir() {
        let names = path.read_dir().ok()?.map(|entry| Some(entry.ok()?.file_name()));
        Digest::of(names.collect::<Option<std::collections::BTreeSet<_>>>()?)
    } else if status.len() <= LARGEST_READ {
        Digest::default().add_value(crate::files::is_executable(status)).add_path(path).ok()?.finish()
    } else {
        return None;
    };
    known.by_stamp.insert(stamp, digest.clone());
    known.has_grown = true;
    Some(digest)
}
