//! The file operations that the standard library lacks.

use std::ffi::OsString;
use std::fs::{self, File, Metadata};
use std::io::{self, Seek};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;
use rustix::process::{Resource, getrlimit};

use super::io::checked;
use crate::sys::stamp::Stamp;
use crate::text::units::MIB;

impl Stamp {
    pub fn of(_: &Path, status: &Metadata) -> Self {
        Self::from_parts([status.ino(), status.len(), status.ctime() as u64, status.ctime_nsec() as u64])
    }
}

/// When a file last changed. Unlike the modification time, no program can set this back.
pub fn changed_at(_: &Path, status: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(status.ctime().max(0) as u64, status.ctime_nsec() as u32)
}

/// The absolute path, without links.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    path.canonicalize()
}

/// On Unix, an open file can still be changed, so there is no need to retry.
pub fn retry_while_busy<T>(mut change: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    change()
}

/// Sets the modification time of a file or a folder to now.
pub fn touch(path: &Path) -> io::Result<()> {
    File::open(path)?.set_modified(SystemTime::now())
}

/// The files that could be run by the name `path`, in the order to try them.
pub fn program_files(path: PathBuf) -> impl Iterator<Item = PathBuf> {
    fs::metadata(&path).is_ok_and(|status| is_executable(&status)).then_some(path).into_iter()
}

pub fn is_executable(status: &Metadata) -> bool {
    status.is_file() && status.mode() & 0o111 != 0
}

pub fn make_executable(path: &Path) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(0o755))
}

pub fn make_link(target: &Path, link: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, link)
}

/// Makes a folder that only its owner can enter. An existing folder is made private.
pub fn make_private_folder(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(status) if status.mode() & 0o077 == 0 => Ok(()),
        Ok(status) => fs::set_permissions(path, fs::Permissions::from_mode(status.mode() & 0o700)),
        Err(_) => fs::DirBuilder::new().recursive(true).mode(0o700).create(path),
    }
}

/// Whether the program gains privileges when it starts, as `sudo` and every snap do.
pub fn needs_privileges(program: &Path) -> bool {
    let is_snap = program.canonicalize().is_ok_and(|real| real.ends_with("snap"));
    is_snap || fs::metadata(program).is_ok_and(|status| status.mode() & 0o6000 != 0)
}

/// A file's name from its bytes, which need not be text.
pub fn os_string(bytes: Vec<u8>) -> OsString {
    OsString::from_vec(bytes)
}

/// `None` unless both files exist.
pub fn is_same_file(first: &Path, second: &Path) -> Option<bool> {
    let identity = |path| fs::metadata(path).ok().map(|status| (status.dev(), status.ino()));
    Some(identity(first)? == identity(second)?)
}

/// Whether `stream`, such as stdout, goes to the file at `path`.
pub fn leads_to(stream: impl AsFd, path: &Path) -> bool {
    let (Ok(stream), Ok(file)) = (rustix::fs::fstat(stream), rustix::fs::stat(path)) else { return false };
    (stream.st_dev, stream.st_ino) == (file.st_dev, file.st_ino)
}

/// Whether the path stands for something that is already open, as `/dev/fd/3` does.
pub fn names_open_file(path: &Path) -> bool {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    let mut links = std::iter::successors(Some(path.to_owned()), next).take(8);
    links.any(|link| link.starts_with("/dev/fd") || link.starts_with("/proc"))
}

pub fn is_null_device(path: &Path) -> bool {
    path == Path::new("/dev/null")
}

/// A nameless file to copy an input into, so that a program never holds the case itself.
pub fn input_file(scratch: &Path) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{MemfdFlags, memfd_create};
        match memfd_create(c"input", MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING) {
            Err(Errno::NOSYS | Errno::PERM) => {}
            made => return Ok(made?.into()),
        }
    }
    tempfile::tempfile_in(scratch)
}

/// Makes a filled [`input_file`] ready to be read.
pub fn seal(mut file: File) -> io::Result<File> {
    // A program must not use this file as memory that no limit counts. Sealing fails harmlessly for a file on disk.
    #[cfg(target_os = "linux")]
    let _ = rustix::fs::fcntl_add_seals(&file, rustix::fs::SealFlags::GROW | rustix::fs::SealFlags::WRITE);
    file.rewind().map(|()| file)
}

/// Opens a file for reading, without blocking if it is a named pipe.
pub fn open_without_waiting(path: &Path) -> io::Result<File> {
    File::options().read(true).custom_flags(libc::O_NONBLOCK).open(path)
}

/// Opens the file to [`lock`] for exclusive use of a folder.
pub fn open_lock(folder: &Path) -> io::Result<File> {
    File::open(folder)
}

/// Takes a lock that lasts until the file is closed. False if another process has it.
pub fn lock(file: &File) -> io::Result<bool> {
    match flock(file, FlockOperation::NonBlockingLockExclusive) {
        Err(Errno::WOULDBLOCK) => Ok(false),
        other => Ok(other.map(|()| true)?),
    }
}

/// Claims on numbers, which other processes can see. They last until this is dropped or its process dies.
///
/// Each is a shared lock on one byte of a folder, so any number of them take one descriptor and no file.
pub struct Claims(File);

impl Claims {
    pub fn on(folder: &Path) -> io::Result<Self> {
        File::open(folder).map(Self)
    }

    pub fn claim(&self, number: u32) -> io::Result<()> {
        self.control(libc::F_OFD_SETLK, libc::F_RDLCK as _, number).map(drop)
    }

    /// Whether another `Claims` on the same folder has claimed the number.
    pub fn is_claimed(&self, number: u32) -> bool {
        self.control(libc::F_OFD_GETLK, libc::F_WRLCK as _, number)
            .is_ok_and(|kind| kind != libc::F_UNLCK as libc::c_short)
    }

    fn control(&self, command: libc::c_int, kind: libc::c_short, number: u32) -> io::Result<libc::c_short> {
        // SAFETY: all zeros is a valid `flock`, which outlives the call.
        unsafe {
            let mut range: libc::flock = std::mem::zeroed();
            (range.l_type, range.l_start, range.l_len) = (kind, (number >> 1) as _, 1);
            checked(libc::fcntl(self.0.as_raw_fd(), command, &mut range)).map(|_| range.l_type)
        }
    }
}

/// Removes a folder's contents, even if a program has removed their permissions.
pub fn empty_folder(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = entry.path();
        if !entry.file_type()?.is_dir() {
            fs::remove_file(path)?;
        } else if fs::remove_dir_all(&path).is_err() {
            fs::set_permissions(&path, fs::Permissions::from_mode(0o700))?;
            empty_folder(&path)?;
            fs::remove_dir(path)?;
        }
    }
    Ok(())
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    Ok(rustix::fs::access(path, rustix::fs::Access::WRITE_OK)?)
}

/// Whether a full disk or a limit on file size is likely to stop a compiler that writes in `folder`.
pub fn is_low_on_disk_space(folder: &Path) -> bool {
    const AMPLE: u64 = 256 * MIB;
    let is_full = rustix::fs::statvfs(folder).is_ok_and(|disk| disk.f_bavail.saturating_mul(disk.f_frsize) < AMPLE);
    is_full || getrlimit(Resource::Fsize).maximum.is_some_and(|limit| limit < AMPLE)
}
