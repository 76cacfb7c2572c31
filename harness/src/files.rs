//! Writing files whole or not at all, and fingerprinting them.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;
use xxhash_rust::xxh3::Xxh3;

use crate::model::error::{Context, Error, Result};
use crate::text;

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

impl Existing {
    pub fn from_flag(overwrite: bool) -> Self {
        if overwrite { Self::Replace } else { Self::Keep }
    }

    /// Fails early, before the first of several files is written.
    pub fn check(self, path: &Path) -> Result<()> {
        if self == Self::Keep && path.symlink_metadata().is_ok() { Err(already_exists(path)) } else { Ok(()) }
    }
}

fn already_exists(path: &Path) -> Error {
    Error::invalid(path, "it already exists; --overwrite replaces it")
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>, existing: Existing) -> Result<()> {
    write_with(path, existing, |file| file.write_all(bytes.as_ref()))
}

/// Fills a hidden file beside `path`, then renames it.
pub fn write_with(path: &Path, existing: Existing, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Replacing a link would cut it; what it points to is what the user means.
    let target = if existing == Existing::Replace { path.canonicalize().ok() } else { None };
    let target = target.as_deref().unwrap_or(path);
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).file("make", folder)?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path)).file("write", path)?;
    if let Ok(old) = fs::metadata(target) {
        draft.as_file().set_permissions(old.permissions()).file("write", path)?;
    }
    let mut buffered = BufWriter::new(draft.as_file_mut());
    fill(&mut buffered).and_then(|()| buffered.flush()).file("write", path)?;
    drop(buffered);
    match if existing == Existing::Replace { draft.persist(target) } else { draft.persist_noclobber(target) } {
        Err(failure) if failure.error.kind() == io::ErrorKind::AlreadyExists => Err(already_exists(path)),
        other => other.map(drop).map_err(|failure| failure.error).file("write", path),
    }
}

/// Hidden files and editors' leavings.
pub fn is_ignored(name: &std::ffi::OsStr) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(b".")
        || name.starts_with(b"#") && name.ends_with(b"#")
        || name.ends_with(b"~")
        || name == b"__MACOSX"
        || name == b"__pycache__"
}

/// A link to nothing, named as a folder would be. Passing over it could drop cases in silence.
pub fn is_lost_folder(path: &Path) -> bool {
    path.extension().is_none() && path.is_symlink() && !path.exists()
}

/// What a folder holds directly, in order, without what is ignored. A missing folder holds nothing.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listing = match fs::read_dir(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound && !folder.is_symlink() => return Ok(Vec::new()),
        other => other.file("list", folder)?,
    };
    let mut paths = listing.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>().file("list", folder)?;
    paths.retain(|path| !path.file_name().is_some_and(is_ignored));
    paths.sort();
    Ok(paths)
}

/// Every file below a folder, in no order. A dangling link counts, so that using it can fail aloud.
pub fn walk(folder: &Path) -> impl Iterator<Item = Result<PathBuf>> {
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true).into_iter();
    entries.filter_entry(|entry| !is_ignored(entry.file_name())).filter_map(move |entry| match entry {
        Ok(entry) => (!entry.file_type().is_dir()).then(|| Ok(entry.into_path())),
        Err(error) => match error.path() {
            Some(path) if path.is_symlink() && !path.exists() => {
                (!path.file_name().is_some_and(is_ignored)).then(|| Ok(path.to_owned()))
            }
            path => {
                let path = path.unwrap_or(folder).to_owned();
                let source = error.into_io_error().unwrap_or_else(|| io::Error::other("it links to a folder above it"));
                Some(Err(Error::File { action: "list", path, source }))
            }
        },
    })
}

pub fn walk_sorted(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = walk(folder).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// `path` without `folder` in front, if it is there.
pub fn below<'a>(path: &'a Path, folder: &Path) -> &'a Path {
    path.strip_prefix(folder).unwrap_or(path)
}

/// A file's ending, in lower case.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Copies one folder's files into another.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for path in walk(from) {
        let path = path?;
        let target = to.join(below(&path, from));
        let folder = target.parent().unwrap_or(to);
        fs::create_dir_all(folder).file("make", folder)?;
        fs::copy(&path, &target).file("write", &target)?;
    }
    Ok(())
}

/// Builds a 128-bit digest from parts that cannot run into each other.
#[derive(Clone, Default)]
pub struct Fingerprint(Xxh3);

impl Fingerprint {
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        self.0.update(bytes.as_ref());
        self.0.update(&bytes.as_ref().len().to_le_bytes());
        self
    }

    pub fn add_value(&mut self, value: impl std::fmt::Debug) -> &mut Self {
        self.add(format!("{value:?}"))
    }

    /// A file's content, or the names and contents of a folder's files.
    pub fn add_path(&mut self, path: &Path) -> Result<&mut Self> {
        if !path.is_dir() {
            return self.add_stream(&mut text::open_regular(path)?.0).file("read", path);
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
