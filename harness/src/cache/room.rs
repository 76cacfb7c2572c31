//! Emptying the cache, and keeping it to its size.
//!
//! Measuring a large cache takes longer than judging a case. So each judge adds what it writes to a ledger, and the
//! cache is measured only once the ledger's sum is over the limit.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Cache, Section, number_of};
use crate::files;
use crate::model::error::{Context, Result};
use crate::sys::Claims;

/// A cache of more entries is cut a tenth below its limit, so that the next save need not measure it again.
const QUICK_TO_MEASURE: usize = 200;

/// What `judge clean` did.
#[derive(Default)]
pub struct Cleaning {
    pub bytes_freed: u64,
    pub entries_in_use: usize,
}

impl Cache {
    /// Removes what the judge put there and no running judge needs, and nothing else.
    pub fn clean(&self) -> Result<Cleaning> {
        let (claims, mut cleaning) = (Claims::on(&self.root).ok(), Cleaning::default());
        for entry in self.entries()? {
            match remove_unless(&entry, |entry| is_claimed(&claims, entry)).file("remove", &entry)? {
                Some(bytes) => cleaning.bytes_freed += bytes,
                None => cleaning.entries_in_use += 1,
            }
        }
        Ok(cleaning)
    }

    /// Drops what was used least lately until the rest fits, but nothing that a running judge needs.
    pub fn trim(&self) -> Result<()> {
        let amounts = fs::read_to_string(self.ledger()).ok();
        let sum =
            amounts.and_then(|amounts| amounts.lines().map(|amount| amount.parse::<u64>().ok()).sum::<Option<u64>>());
        if sum.is_some_and(|sum| sum <= self.max_size) || !self.root.is_dir() {
            return Ok(());
        }
        // Emptied first, so that what others add meanwhile is counted twice rather than not at all.
        fs::create_dir_all(self.section(Section::Records))
            .and_then(|()| File::create(self.ledger()))
            .file("write", &self.ledger())?;
        let last_use =
            |entry: &Path| fs::metadata(entry).and_then(|status| status.modified()).unwrap_or(SystemTime::UNIX_EPOCH);
        let entries = self.entries()?.into_iter().filter(|entry| *entry != self.ledger());
        let mut entries = Vec::from_iter(entries.map(|entry| (last_use(&entry), size_of(&entry), entry)));
        entries.sort();

        let mut size: u64 = entries.iter().map(|(_, size, _)| size).sum();
        let is_slow = size > self.max_size && entries.len() > QUICK_TO_MEASURE;
        let (goal, claims) =
            (self.max_size - if is_slow { self.max_size / 10 } else { 0 }, Claims::on(&self.root).ok());
        for (_, bytes, entry) in entries {
            if size > goal
                && remove_unless(&entry, |entry| is_claimed(&claims, entry)).is_ok_and(|freed| freed.is_some())
            {
                size -= bytes;
            }
        }
        self.add_to_ledger(size);
        Ok(())
    }

    /// To be called for a file or a folder that has been written into the cache.
    pub fn note_growth(&self, written: &Path) {
        self.add_to_ledger(size_of(written));
    }

    /// Whether something of this size would stay, and outlast this run.
    pub fn can_keep(&self, bytes: u64) -> bool {
        self.claims.is_some() && self.max_size >= bytes
    }

    pub fn is_claimed_by_others(&self, entry: &Path) -> bool {
        self.claims.as_ref().is_none_or(|claims| claims.is_claimed(number_of(entry)))
    }

    fn ledger(&self) -> PathBuf {
        self.section(Section::Records).join("sizes")
    }

    /// Without a ledger, the next trim measures.
    fn add_to_ledger(&self, bytes: u64) {
        _ = File::options()
            .append(true)
            .open(self.ledger())
            .and_then(|mut ledger| ledger.write_all(format!("{bytes}\n").as_bytes()));
    }

    fn entries(&self) -> Result<Vec<PathBuf>> {
        let mut entries = Vec::new();
        for section in self.sections() {
            match fs::read_dir(&section) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                listing => entries.extend(listing.file("list", &section)?.flatten().map(|entry| entry.path())),
            }
        }
        Ok(entries)
    }
}

fn is_claimed(claims: &Option<Claims>, entry: &Path) -> bool {
    claims.as_ref().is_some_and(|claims| claims.is_claimed(number_of(entry)))
}

fn size_of(entry: &Path) -> u64 {
    let statuses = walkdir::WalkDir::new(entry).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    statuses.filter(|status| status.is_file()).map(|status| status.len()).sum()
}

/// Returns the bytes freed, unless the entry is in use.
fn remove_unless(entry: &Path, is_in_use: impl Fn(&Path) -> bool) -> io::Result<Option<u64>> {
    if is_in_use(entry) {
        return Ok(None);
    }
    // It goes out of sight in one step, so that a judge which claims it meanwhile finds all of it or nothing.
    let removed = entry.with_extension(format!("removed-{}", std::process::id()));
    match files::rename(entry, &removed) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(0)),
        renamed => renamed?,
    }
    if is_in_use(entry) && files::rename(&removed, entry).is_ok() {
        return Ok(None);
    }
    let bytes = size_of(&removed);
    files::patiently(|| if removed.is_dir() { fs::remove_dir_all(&removed) } else { fs::remove_file(&removed) })?;
    Ok(Some(bytes))
}
