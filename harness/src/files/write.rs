//! Writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::model::error::{Context, Error, Result};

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

pub fn write_with(path: &Path, existing: Existing, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    Draft::new(path, existing, fill)?.put_in_place()
}

/// On a full disk, none of them is written.
pub fn write_together(files: &[(&Path, &[u8])], existing: Existing) -> Result<()> {
    let drafts = files.iter().map(|(path, bytes)| Draft::new(path, existing, |file| file.write_all(bytes)));
    drafts.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(Draft::put_in_place)
}

/// A hidden file beside its target. It is removed if it is dropped.
struct Draft<'a> {
    file: NamedTempFile,
    path: &'a Path,
    target: PathBuf,
    existing: Existing,
}

impl<'a> Draft<'a> {
    fn new(path: &'a Path, existing: Existing, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        // Replacing a link would cut it; what it points to is what the user means.
        let target = if existing == Existing::Replace { super::real(path).ok() } else { None };
        let target = target.unwrap_or_else(|| path.to_owned());
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder).file("make", folder)?;
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).file("write", path)?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions()).file("write", path)?;
        }
        let mut buffered = BufWriter::new(file.as_file_mut());
        fill(&mut buffered).and_then(|()| buffered.flush()).file("write", path)?;
        drop(buffered);
        Ok(Self { file, path, target, existing })
    }

    fn put_in_place(self) -> Result<()> {
        let Self { file, path, target, existing } = self;
        let mut draft = file.into_temp_path();
        let moved = match existing {
            Existing::Replace => super::rename(&draft, &target).inspect(|()| draft.disable_cleanup(true)),
            Existing::Keep => move_if_absent(draft, &target),
        };
        match moved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(already_exists(path)),
            other => other.file("write", path),
        }
    }
}

fn move_if_absent(draft: TempPath, target: &Path) -> io::Result<()> {
    let mut draft = Some(draft);
    super::patiently(|| {
        draft.take().expect("each failure gives it back").persist_noclobber(target).map_err(|failure| {
            draft = Some(failure.path);
            failure.error
        })
    })
}
