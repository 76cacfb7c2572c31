//! The cache folder. All that it holds can be made again, so damage to it is never an error.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Existing};
use crate::fingerprint::Digest;
use crate::model::error::{Context, Error, Result};
use crate::sys::{self, Claims};

#[derive(Clone, Copy)]
pub enum Section {
    Builds,
    Crates,
    Records,
    Archives,
}

impl Section {
    const ALL: [Self; 4] = [Self::Builds, Self::Crates, Self::Records, Self::Archives];

    /// Prefixed, since `JUDGE_CACHE_DIR` may be a folder that holds other things.
    fn name(self) -> &'static str {
        match self {
            Self::Builds => "judge-builds",
            Self::Crates => "judge-crates",
            Self::Records => "judge-records",
            Self::Archives => "judge-archives",
        }
    }
}

#[derive(Clone)]
pub struct Cache {
    pub root: PathBuf,
    /// On the entries that this judge is using, so that no other removes them.
    claims: Option<Arc<Claims>>,
}

/// What `judge clean` did.
#[derive(Default)]
pub struct Cleaning {
    pub bytes_freed: u64,
    pub entries_in_use: usize,
}

impl Cache {
    pub fn locate() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let usual = || Some(variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(in_home)))?.join("judge"));
        let root = variable("JUDGE_CACHE_DIR").or_else(usual);
        let root =
            root.ok_or_else(|| Error::message("there is no home folder to cache builds in; set JUDGE_CACHE_DIR"))?;
        Ok(Self::at(files::resolved(&root)))
    }

    pub fn at(root: PathBuf) -> Self {
        Self { root, claims: None }
    }

    /// The cache, once it is known to take builds.
    pub fn open() -> Result<Self> {
        let cache = Self::locate()?;
        let builds = cache.section(Section::Builds);
        fs::create_dir_all(&builds).and_then(|()| sys::check_writable(&builds)).file("write to", &builds)?;
        Ok(Self { claims: Claims::on(&cache.root).ok().map(Arc::new), ..cache })
    }

    pub fn section(&self, section: Section) -> PathBuf {
        self.root.join(section.name())
    }

    pub fn sections(&self) -> [PathBuf; 4] {
        Section::ALL.map(|section| self.section(section))
    }

    /// Those whose files follow from things that a fingerprint has. An unpacked package's are sources themselves.
    pub fn derived_sections(&self) -> [PathBuf; 3] {
        [Section::Builds, Section::Crates, Section::Records].map(|section| self.section(section))
    }

    /// The folder of an entry, which stays for as long as this cache is open. It may not exist yet.
    pub fn claim(&self, section: Section, name: &str) -> PathBuf {
        let entry = self.section(section).join(name);
        // Where locks do not work, `judge clean` cannot tell what is in use.
        _ = self.claims.as_ref().map(|claims| claims.claim(number_of(&entry)));
        entry
    }

    /// Where facts of one `kind` about one subject are kept.
    pub fn record(&self, kind: &str, subject: impl std::fmt::Debug) -> Record {
        Record(self.section(Section::Records).join(format!("{kind}-{}.json", Digest::of(subject))))
    }

    /// Removes what the judge put there and no running judge needs, and nothing else.
    pub fn clean(&self) -> Result<Cleaning> {
        let claims = Claims::on(&self.root).ok();
        let is_in_use = |entry: &Path| claims.as_ref().is_some_and(|claims| claims.is_claimed(number_of(entry)));
        let mut cleaning = Cleaning::default();
        for section in self.sections() {
            let listing = match fs::read_dir(&section) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                listing => listing.file("list", &section)?,
            };
            for entry in listing.flatten().map(|entry| entry.path()).collect::<Vec<_>>() {
                match remove_unless(&entry, is_in_use).file("remove", &entry)? {
                    Some(bytes) => cleaning.bytes_freed += bytes,
                    None => cleaning.entries_in_use += 1,
                }
            }
        }
        Ok(cleaning)
    }
}

fn number_of(entry: &Path) -> u32 {
    xxhash_rust::xxh3::xxh3_64(entry.file_name().unwrap_or_default().as_encoded_bytes()) as u32
}

/// Returns the bytes freed, unless the entry is in use.
fn remove_unless(entry: &Path, is_in_use: impl Fn(&Path) -> bool) -> io::Result<Option<u64>> {
    if is_in_use(entry) {
        return Ok(None);
    }
    // It goes out of sight in one step, so that a judge which claims it meanwhile finds all of it or nothing.
    let removed = entry.with_extension(format!("removed-{}", std::process::id()));
    match fs::rename(entry, &removed) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Some(0)),
        renamed => renamed?,
    }
    if is_in_use(entry) && fs::rename(&removed, entry).is_ok() {
        return Ok(None);
    }
    let statuses = walkdir::WalkDir::new(&removed).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
    let bytes = statuses.filter(|status| status.is_file()).map(|status| status.len()).sum();
    if removed.is_dir() { fs::remove_dir_all(&removed) } else { fs::remove_file(&removed) }.map(|()| Some(bytes))
}

pub struct Record(PathBuf);

impl Record {
    pub fn at(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn load<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_slice(&fs::read(&self.0).ok()?).ok()
    }

    /// Losing a record only costs time later.
    pub fn save(&self, value: &impl Serialize) {
        _ = self.try_save(value);
    }

    pub fn try_save(&self, value: &impl Serialize) -> Result<()> {
        files::write_with(&self.0, Existing::Replace, |file| Ok(serde_json::to_writer(file, value)?))
    }
}
