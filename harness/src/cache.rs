//! The cache folder. All that it holds can be made again, so damage to it is never an error.

use std::env;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{self, Existing, Fingerprint};
use crate::model::error::{Context, Error, Result};

#[derive(Clone, Copy)]
pub enum Shelf {
    Builds,
    Crates,
    Records,
}

impl Shelf {
    const ALL: [Self; 3] = [Self::Builds, Self::Crates, Self::Records];

    /// Prefixed, since `JUDGE_CACHE_DIR` may be a folder that holds other things.
    fn name(self) -> &'static str {
        match self {
            Self::Builds => "judge-builds",
            Self::Crates => "judge-crates",
            Self::Records => "judge-records",
        }
    }
}

#[derive(Clone)]
pub struct Cache {
    pub root: PathBuf,
}

impl Cache {
    pub fn locate() -> Result<Self> {
        let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        let in_home = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        let usual = || Some(variable("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(in_home)))?.join("judge"));
        let root = variable("JUDGE_CACHE_DIR").or_else(usual);
        let root =
            root.ok_or_else(|| Error::message("there is no home folder to cache builds in; set JUDGE_CACHE_DIR"))?;
        Ok(Self { root: std::path::absolute(&root).file("find", &root)? })
    }

    /// The cache, once it is known to take builds.
    pub fn open() -> Result<Self> {
        let cache = Self::locate()?;
        let builds = cache.shelf(Shelf::Builds);
        fs::create_dir_all(&builds).and_then(|()| crate::sys::check_writable(&builds)).file("write to", &builds)?;
        Ok(cache)
    }

    pub fn shelf(&self, shelf: Shelf) -> PathBuf {
        self.root.join(shelf.name())
    }

    pub fn holds(&self, path: &Path) -> bool {
        Shelf::ALL.iter().any(|&shelf| path.starts_with(self.shelf(shelf)))
    }

    /// Where facts of one `kind` about one subject are kept.
    pub fn record(&self, kind: &str, subject: impl std::fmt::Debug) -> Record {
        Record(
            self.shelf(Shelf::Records)
                .join(format!("{kind}-{}.json", Fingerprint::default().add_value(subject).finish())),
        )
    }

    /// Removes what the judge put there, and nothing else. Returns the bytes freed.
    pub fn clean(&self) -> Result<u64> {
        let mut freed = 0;
        for folder in Shelf::ALL.map(|shelf| self.shelf(shelf)) {
            let sizes = walkdir::WalkDir::new(&folder).into_iter().filter_map(|entry| entry.ok()?.metadata().ok());
            freed += sizes.filter(|status| status.is_file()).map(|status| status.len()).sum::<u64>();
            match fs::remove_dir_all(&folder) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                other => other.file("remove", &folder)?,
            }
        }
        Ok(freed)
    }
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
        _ = files::write_with(&self.0, Existing::Replace, |file| Ok(serde_json::to_writer(file, value)?));
    }
}
