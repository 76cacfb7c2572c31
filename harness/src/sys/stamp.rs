//! Detects that a file has changed, without reading it.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Changes whenever a file or a folder's list of names does. Each system has its own `Stamp::of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Stamp(pub(super) u64);

impl Stamp {
    /// The stamp of any folder, when only its existence matters.
    pub const FOLDER: Self = Self(0);

    pub(super) fn from_parts(parts: [u64; 4]) -> Self {
        Self(xxh3_64(parts.map(u64::to_ne_bytes).as_flattened()))
    }
}
