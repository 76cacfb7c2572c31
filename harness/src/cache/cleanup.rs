//! Emptying the cache, and keeping each project's entries within its `cache_size`.
//!
//! Each project has a list of the entries that it uses, with their sizes. So the cache need not be measured after
//! each run, and a project drops only what no other project uses.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, SystemTime};
use std::{fs, io};

use super::{Cache, Section, number_of};
use crate::error::{IoContext, Result};
use crate::files;
use crate::sys::{self, Claims};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);

/// An entry that has not been used for this long is dropped, or a deleted project's builds would stay for ever.
const LONGEST_UNUSED: Duration = DAY.saturating_mul(30);

/// The kind of record that holds a project's list.
const LIST: &str = "entries-of-project";

/// The size of each entry, by its path within the cache.
type Sizes = BTreeMap<PathBuf, u64>;

/// The entries that this process has used since the last trim, and whether it wrote to each. A process works on one
/// project, but may open the cache several times.
static USED: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());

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
            match remove_unless_claimed(&entry, claims.as_ref()).file("remove", &entry)? {
                Some(bytes) => cleaning.bytes_freed += bytes,
                None => cleaning.entries_in_use += 1,
            }
        }
        Ok(cleaning)
    }

    /// Drops what the project used least recently until the rest fits. Entries that another project or a running
    /// judge uses stay in the cache.
    pub fn trim(&self, project: &Path) -> Result<()> {
        super::fingerprint::digests_to_store().iter().for_each(|digests| self.digests().save(digests));
        let list = self.record(LIST, project);
        let before: Sizes = list.load().unwrap_or_default();
        let mut sizes = before.clone();
        let used = std::mem::take(&mut *USED.lock().expect("storing does not panic"));
        for (name, was_written) in used {
            let entry = self.root.join(&name);
            if (was_written || !sizes.contains_key(&name)) && entry != list.path && entry.exists() {
                sizes.insert(name, size_of(&entry));
            }
        }
        if sizes.values().sum::<u64>() > self.max_size {
            self.drop_oldest(&mut sizes, &list.path)?;
        }
        if sizes == before {
            _ = sys::touch(&list.path);
            return Ok(());
        }
        list.try_save(&sizes)?;
        self.drop_unused_once_a_day()
    }

    /// `own_list` is the file that `sizes` is kept in.
    fn drop_oldest(&self, sizes: &mut Sizes, own_list: &Path) -> Result<()> {
        let mut used_by_others = Sizes::new();
        for path in files::entries(&self.section(Section::Records))? {
            if path != own_list && path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(LIST)) {
                used_by_others.extend(self.record_at(path).load::<Sizes>().unwrap_or_default());
            }
        }
        // Entries that are gone sort first, and are taken off the list.
        let mut by_age = Vec::from_iter(sizes.keys().map(|name| (last_use(&self.root.join(name)), name.clone())));
        by_age.sort_unstable();
        let (mut total, claims) = (sizes.values().sum::<u64>(), Claims::on(&self.root).ok());
        for (last_use, name) in by_age {
            let is_removed = || {
                // A damaged list must not lead to a file that is not a cache entry.
                let Some(entry) = self.entry_with(&self.root.join(&name)) else { return true };
                remove_unless_claimed(&self.root.join(entry), claims.as_ref()).is_ok_and(|freed| freed.is_some())
            };
            if last_use.is_none() || total > self.max_size && (used_by_others.contains_key(&name) || is_removed()) {
                total -= sizes.remove(&name).unwrap_or(0);
            }
        }
        Ok(())
    }

    fn drop_unused_once_a_day(&self) -> Result<()> {
        let age = |path: &Path| last_use(path)?.elapsed().ok();
        let mark = self.section(Section::Records).join("last-sweep");
        if age(&mark).is_some_and(|age| age < DAY) {
            return Ok(());
        }
        fs::write(&mark, "\n").file("write", &mark)?;
        let claims = Claims::on(&self.root).ok();
        for entry in self.entries()?.iter().filter(|entry| age(entry).is_some_and(|age| age > LONGEST_UNUSED)) {
            _ = remove_unless_claimed(entry, claims.as_ref());
        }
        Ok(())
    }

    /// Call this for each file or folder that is written into the cache.
    pub fn note_growth(&self, written: &Path) {
        USED.lock().expect("storing does not panic").extend(self.entry_with(written).map(|name| (name, true)));
    }

    pub(super) fn note_use(&self, entry: &Path) {
        if let Some(name) = self.entry_with(entry) {
            USED.lock().expect("storing does not panic").entry(name).or_default();
        }
    }

    /// The entry that `path` is or lies in, as a path within the cache.
    fn entry_with(&self, path: &Path) -> Option<PathBuf> {
        let mut steps = path.strip_prefix(&self.root).ok()?.iter();
        let (section, name) = (steps.next()?, steps.next()?);
        let is_entry = Section::ALL.iter().any(|known| section == known.name()) && name != "..";
        is_entry.then(|| Path::new(section).join(name))
    }

    /// Whether something of this size would still be in the cache after this run.
    pub fn can_keep(&self, bytes: u64) -> bool {
        self.claims.is_some() && self.max_size >= bytes
    }

    pub fn is_claimed_by_others(&self, entry: &Path) -> bool {
        self.claims.as_ref().is_none_or(|claims| claims.is_claimed(number_of(entry)))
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

fn last_use(entry: &Path) -> Option<SystemTime> {
    fs::metadata(entry).and_then(|status| status.modified()).ok()
}

fn size_of(entry: &Path) -> u64 {
    let statuses = walkdir::WalkDir::new(entry).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    statuses.filter(|status| status.is_file()).map(|status| status.len()).sum()
}

/// Returns the bytes freed, unless the entry is in use.
fn remove_unless_claimed(entry: &Path, claims: Option<&Claims>) -> io::Result<Option<u64>> {
    let is_in_use = || claims.is_some_and(|claims| claims.is_claimed(number_of(entry)));
    if is_in_use() {
        return Ok(None);
    }
    // The entry is renamed first, so that a judge which claims it meanwhile finds all of it or nothing.
    let removed = entry.with_extension(format!("removed-{}", std::process::id()));
    match files::rename(entry, &removed) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(0)),
        renamed => renamed?,
    }
    if is_in_use() && files::rename(&removed, entry).is_ok() {
        return Ok(None);
    }
    let bytes = size_of(&removed);
    files::retry_while_busy(
        || if removed.is_dir() { fs::remove_dir_all(&removed) } else { fs::remove_file(&removed) },
    )?;
    Ok(Some(bytes))
}
