//! Writing files whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, IoContext, Result};
use crate::sys::{Cancel, NamelessFile, retry_while_busy};
use crate::text::escape;

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Keep,
    Replace,
}

impl Existing {
    /// Fails early, before the first of several files is written.
    pub fn check(self, path: &Path) -> Result<()> {
        self.check_all([path])
    }

    /// Checks several files. The error names every file that `--overwrite` would replace.
    pub fn check_all(self, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<()> {
        let existing = paths.into_iter().filter(|path| self == Self::Keep && path.as_ref().symlink_metadata().is_ok());
        match &Vec::from_iter(existing)[..] {
            [] => Ok(()),
            [only] => Err(already_exists(only.as_ref())),
            several => {
                let names = String::from_iter(several.iter().map(|path| format!("\n  {}", escape::path(path))));
                Err(Error::message(format!("these files already exist; --overwrite replaces all of them:{names}")))
            }
        }
    }
}

fn already_exists(path: &Path) -> Error {
    Error::invalid(path, "it already exists; --overwrite replaces it")
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>, existing: Existing) -> Result<()> {
    write_with(path, existing, |file| file.write_all(bytes.as_ref()))
}

pub fn write_with(path: &Path, existing: Existing, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    PendingWrite::new(path, existing, fill)?.commit()
}

/// Writes several files. If the disk fills up, none of them is written.
pub fn write_together(files: &[(&Path, &[u8])], existing: Existing) -> Result<()> {
    let pending = files.iter().map(|(path, bytes)| PendingWrite::new(path, existing, |file| file.write_all(bytes)));
    pending.collect::<Result<Vec<_>>>()?.into_iter().try_for_each(PendingWrite::commit)
}

/// Fails if the folder's disk is full, or the user's quota on it is used up.
pub fn check_disk_space(folder: &Path) -> io::Result<()> {
    match tempfile::tempfile_in(folder).and_then(|mut probe| probe.write_all(&[1; 16 << 10])) {
        Err(error) if matches!(error.kind(), io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded) => Err(error),
        _ => Ok(()),
    }
}

/// Either kind of file is removed when it is dropped.
enum TemporaryFile {
    Nameless(NamelessFile),
    Hidden(NamedTempFile),
}

impl TemporaryFile {
    fn create_in(folder: &Path) -> io::Result<Self> {
        // Ctrl-C would end some commands at once, and leave the hidden file behind. This handler lets them finish.
        static SIGNALS: LazyLock<Option<Cancel>> = LazyLock::new(|| Cancel::on_signals().ok());
        if let Some(file) = NamelessFile::create_in(folder) {
            return Ok(Self::Nameless(file));
        }
        LazyLock::force(&SIGNALS);
        tempfile::Builder::new().make_in(folder, |path| File::create_new(path)).map(Self::Hidden)
    }

    fn file(&self) -> &File {
        match self {
            Self::Nameless(NamelessFile(file)) => file,
            Self::Hidden(file) => file.as_file(),
        }
    }

    fn into_hidden_path(self, folder: &Path) -> io::Result<TempPath> {
        Ok(match self {
            Self::Nameless(file) => tempfile::Builder::new().make_in(folder, |path| file.name(path))?.into_temp_path(),
            Self::Hidden(file) => file.into_temp_path(),
        })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's new content, written in the folder of its target.
struct PendingWrite<'a> {
    file: TemporaryFile,
    path: &'a Path,
    target: PathBuf,
    existing: Existing,
}

impl<'a> PendingWrite<'a> {
    fn new(path: &'a Path, existing: Existing, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<Self> {
        // Write to a link's target, and keep the link.
        let target = if existing == Existing::Replace { super::real(path).ok() } else { None };
        let target = target.unwrap_or_else(|| path.to_owned());
        let folder = folder_of(&target);
        fs::create_dir_all(folder).file("make", folder)?;
        let file = TemporaryFile::create_in(folder).file("write", path)?;
        if let Ok(old) = fs::metadata(&target) {
            file.file().set_permissions(old.permissions()).file("write", path)?;
        }
        let mut buffered = BufWriter::new(file.file());
        fill(&mut buffered).and_then(|()| buffered.flush()).file("write", path)?;
        drop(buffered);
        Ok(Self { file, path, target, existing })
    }

    fn commit(self) -> Result<()> {
        let Self { file, path, target, existing } = self;
        let mut temporary = file.into_hidden_path(folder_of(&target)).file("write", path)?;
        let moved = match existing {
            Existing::Replace => super::rename(&temporary, &target).inspect(|()| temporary.disable_cleanup(true)),
            Existing::Keep => move_if_absent(temporary, &target),
        };
        match moved {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Err(already_exists(path)),
            other => other.file("write", path),
        }
    }
}

fn move_if_absent(temporary: TempPath, target: &Path) -> io::Result<()> {
    let mut temporary = Some(temporary);
    retry_while_busy(|| {
        temporary.take().expect("each failure gives it back").persist_noclobber(target).map_err(|failure| {
            temporary = Some(failure.path);
            failure.error
        })
    })
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_file_has_no_name_that_a_killed_judge_could_leave_behind() {
        let folder = tempfile::tempdir_in("/dev/shm").unwrap();
        let names = || fs::read_dir(folder.path()).unwrap().count();
        let fill = |file: &mut dyn Write| file.write_all(names().to_string().as_bytes());
        write_with(&folder.path().join("new"), Existing::Keep, fill).unwrap();
        assert_eq!((fs::read_to_string(folder.path().join("new")).unwrap().as_str(), names()), ("0", 1));
    }
}
